// Copies operands to an aligned pitch, ahead of the product.
#include "ChunkCopy.h"
#include "Families.h"
#include "Instructions.h"

namespace ah {
namespace {

constexpr int kThreads = 256;
constexpr int kChunksPerThread = 4;

int64_t chunksPerLine(const Layout &layout) {
  return ceilDiv(layout.inner * layout.elementBytes(), kChunkBytes);
}

int64_t chunksOf(const Layout &layout) {
  return layout.count * layout.outer * chunksPerLine(layout);
}

class CopyJob {
public:
  CopyJob(const OperandCopy &copy, int64_t firstBlock, Signature &signature)
      : from(copy.from, copy.fromBuffer, signature), to(copy.to, copy.toBuffer, signature),
        aligned(signature.fix(copy.from.isAligned())), batched(signature.fix(copy.from.count > 1)),
        first(signature.pass32(firstBlock)), chunks(signature.pass(chunksOf(copy.from))),
        lineChunks(signature.pass(chunksPerLine(copy.from))),
        end(signature.pass(Address{copy.fromBuffer, copy.from.spanBytes()})) {}

  void operator()(KernelBuilder &b) const {
    Val block = b.block() - b[first];
    Val firstChunk = block.wide() * (kThreads * kChunksPerThread) + b.thread();
    b.when((block >= 0) & (firstChunk < b[chunks]), [&] {
      ChunkCopy{from.type, to.type, aligned}(
          kChunksPerThread, [&](Val i) { return locate(firstChunk + i * kThreads); }, b[end],
          [] {});
    });
  }

private:
  ChunkCopy::Chunk locate(Val index) const {
    KernelBuilder &b = index.owner();
    Val clamped = min(index, b[chunks] - 1);
    Val line = clamped / b[lineChunks];
    Val element = (clamped - line * b[lineChunks]) * (kChunkBytes / from.elementBytes());
    Val batch = batched ? line / b[from.outer] : b.i32(0);
    line = line - batch * b[from.outer].wide();
    return {from.address(batch, line, element), to.address(batch, line, element),
            index < b[chunks]};
  }

  GlobalMatrix from;
  GlobalMatrix to;
  bool aligned;
  bool batched;
  Parameter first;
  Parameter chunks;
  Parameter lineChunks;
  Parameter end;
};

} // namespace

KernelBody operandCopyKernel(llvm::ArrayRef<OperandCopy> copies, Signature &signature,
                             LaunchShape &shape) {
  std::vector<CopyJob> jobs;
  shape.threads = kThreads;
  shape.grid[0] = 0;
  for (const OperandCopy &copy : copies) {
    jobs.emplace_back(copy, shape.grid[0], signature);
    shape.grid[0] += ceilDiv(chunksOf(copy.from), int64_t{kThreads} * kChunksPerThread);
  }
  return [jobs, dependent = signature.fix(shape.dependent)](KernelBuilder &b) {
    if (dependent) {
      letNextKernelStart(b);
      waitForPreviousKernel(b);
    }
    for (const CopyJob &job : jobs)
      job(b);
  };
}

} // namespace ah
