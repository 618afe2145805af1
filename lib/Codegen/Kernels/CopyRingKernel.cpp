// All of a block's threads fill a ring of stages with `cp.async`, and all of them multiply.
#include "BlockProduct.h"
#include "Families.h"
#include "Instructions.h"

namespace ah {
namespace {

struct CopiedOperand {
  CopiedOperand(const OperandPlan &operand, int buffer, Signature &signature)
      : matrix(operand.layout, buffer, signature), format(operand, signature) {}

  /// Starts the copy of the tile from row or column `first`, and from `k`. Zeros fill what lies
  /// outside the matrix.
  void load(Val batch, Val first, Val k, Val tile, int threads) const {
    KernelBuilder &b = tile.owner();
    constexpr int kLineChunks = kLineBytes / kChunkBytes;
    int bytes = matrix.elementBytes();
    Val ownLine = b.thread() / kLineChunks;
    Val ownByte = b.thread() % kLineChunks * kChunkBytes;
    TileCursor cursor(format.tile, ownLine, ownByte);
    Val firstLine = (format.kMajor ? first : k) + ownLine;
    Val firstElement = (format.kMajor ? k : first) + ownByte / bytes;
    Val start = matrix.address(batch, firstLine, firstElement);
    for (int box = 0; box < format.tile.boxes; ++box) {
      Val left = b[matrix.inner] - firstElement - box * kLineBytes / bytes;
      Val valid = max(min(left, kChunkBytes / bytes), 0) * bytes;
      for (int line = 0; line < format.tile.lines; line += threads / kLineChunks)
        copyAsync(cursor.at(tile, line, box * kLineBytes),
                  start + b[matrix.pitchBytes] * line + box * kLineBytes,
                  select(firstLine + line < b[matrix.outer], valid, 0));
    }
  }

  GlobalMatrix matrix;
  TileFormat format;
};

class CopyRingKernel {
public:
  explicit CopyRingKernel(const ProductInputs &in)
      : config(in.signature.fix(in.plan.config)),
        dependent(in.signature.fix(in.plan.launch.dependent)),
        stepK(in.signature.fix(in.plan.stepK)), stageBytes(in.signature.fix(in.plan.stageBytes())),
        lhs(in.plan.lhs, in.lhsBuffer, in.signature), rhs(in.plan.rhs, in.rhsBuffer, in.signature),
        order(in.plan, in.signature), epilogue(in.epilogue),
        steps(in.signature.pass32(in.plan.steps())) {}

  void operator()(KernelBuilder &b) const {
    Position origin = order.origin(b, b.block());
    std::unique_ptr<BlockProduct> product = makeBlockProduct(b, config, lhs.format, rhs.format);
    auto lhsTile = [&](Val step) { return b.shared() + step % config.stages * stageBytes; };
    auto rhsTile = [&](Val step) { return lhsTile(step) + lhs.format.tile.bytes(); };
    auto load = [&](Val step) {
      b.when(step < b[steps], [&] {
        int threads = config.warps * kWarpThreads;
        lhs.load(origin.batch, origin.m, step * stepK, lhsTile(step), threads);
        rhs.load(origin.batch, origin.n, step * stepK, rhsTile(step), threads);
      });
      commitCopies(b);
    };

    // The next kernel is not let in early: its blocks would crowd some multiprocessors.
    if (dependent)
      waitForPreviousKernel(b);
    b.loop(b.i32(0), config.stages - 1, 1, load);
    b.loop(b.i32(0), b[steps], 1, [&](Val step) {
      waitForCopies(b, config.stages - 2);
      // This step has arrived for all threads, and all are done with the one before.
      syncBlock(b);
      load(step + (config.stages - 1));
      product->multiply(lhsTile(step), rhsTile(step));
    });
    product->store(origin, epilogue);
  }

private:
  KernelConfig config;
  bool dependent;
  int stepK;
  int stageBytes;
  CopiedOperand lhs;
  CopiedOperand rhs;
  TileOrder order;
  Epilogue epilogue;
  Parameter steps;
};

} // namespace

KernelBody copyRingKernel(const ProductInputs &inputs) { return CopyRingKernel(inputs); }

} // namespace ah
