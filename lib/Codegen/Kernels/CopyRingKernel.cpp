// All of a block's threads fill a ring of stages with `cp.async`, and all of them multiply.
#include "BlockProduct.h"
#include "Families.h"
#include "Instructions.h"
#include "PartialSums.h"
#include "Schedule.h"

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
        order(in.plan, in.signature), schedule(in.plan, in.signature), epilogue(in.epilogue) {}

  void operator()(KernelBuilder &b) const {
    Segment segment = schedule.segment(schedule.worker(b));
    Position origin = order.origin(b, segment.tile);
    std::unique_ptr<BlockProduct> product = makeBlockProduct(b, config, lhs.format, rhs.format);
    auto lhsTile = [&](Val step) { return b.shared() + step % config.stages * stageBytes; };
    auto rhsTile = [&](Val step) { return lhsTile(step) + lhs.format.tile.bytes(); };
    auto load = [&](Val step) {
      b.when(step < segment.steps, [&] {
        Val k = (segment.firstStep + step) * stepK;
        int threads = config.warps * kWarpThreads;
        lhs.load(origin.batch, origin.m, k, lhsTile(step), threads);
        rhs.load(origin.batch, origin.n, k, rhsTile(step), threads);
      });
      commitCopies(b);
    };

    // The next kernel is not let in early: its blocks would crowd some multiprocessors.
    if (dependent)
      waitForPreviousKernel(b);
    b.loop(b.i32(0), config.stages - 1, 1, load);
    b.loop(b.i32(0), segment.steps, 1, [&](Val step) {
      waitForCopies(b, config.stages - 2);
      // This step has arrived for all threads, and all are done with the one before.
      syncBlock(b);
      load(step + (config.stages - 1));
      product->multiply(lhsTile(step), rhsTile(step));
    });
    if (config.splitK != 0)
      return reduce(*product, origin);
    product->forEachRun([&](Val row, Val column, llvm::ArrayRef<Val> sums) {
      epilogue.store(origin.shifted(row, column), sums);
    });
  }

private:
  void reduce(const BlockProduct &product, const Position &origin) const {
    KernelBuilder &b = origin.m.owner();
    PartialSums partial(config, /*swapped=*/false, /*ofWarps=*/false);
    // The partial sums take the ring's place, and have to outlive the neighbours' reads.
    syncBlock(b);
    product.forEachRun(
        [&](Val row, Val column, llvm::ArrayRef<Val> sums) { partial.write(row, column, sums); });
    syncCluster(b);
    partial.reduce(origin, epilogue);
    meetCluster(b);
  }

  KernelConfig config;
  bool dependent;
  int stepK;
  int stageBytes;
  CopiedOperand lhs;
  CopiedOperand rhs;
  TileOrder order;
  Schedule schedule;
  Epilogue epilogue;
};

} // namespace

KernelBody copyRingKernel(const ProductInputs &inputs) { return CopyRingKernel(inputs); }

} // namespace ah
