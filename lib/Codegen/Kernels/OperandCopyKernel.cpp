// Copies operands to an aligned pitch in 16-byte chunks. What lands in a line's padding is never
// read, since every kernel stops at the logical extent.
#include "Families.h"
#include "Instructions.h"
#include "Words.h"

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

int64_t spanBytes(const Layout &layout) {
  return layout.elementBytes() * ((layout.count - 1) * layout.batchStride +
                                  (layout.outer - 1) * layout.pitch + layout.inner);
}

class CopyJob {
public:
  CopyJob(const OperandCopy &copy, int64_t firstBlock, Signature &signature)
      : from(copy.from, copy.fromBuffer, signature), to(copy.to, copy.toBuffer, signature),
        aligned(signature.fix(copy.from.isAligned())), batched(signature.fix(copy.from.count > 1)),
        first(signature.pass32(firstBlock)), chunks(signature.pass(chunksOf(copy.from))),
        lineChunks(signature.pass(chunksPerLine(copy.from))),
        end(signature.pass(Address{copy.fromBuffer, spanBytes(copy.from)})) {}

  void operator()(KernelBuilder &b) const {
    Val block = b.block() - b[first];
    Val firstChunk = block.wide() * (kThreads * kChunksPerThread) + b.thread();
    b.when((block >= 0) & (firstChunk < b[chunks]), [&] {
      std::vector<Chunk> own;
      Val inside = b.constant(b.getI1Type(), 1);
      for (int i = 0; i < kChunksPerThread; ++i) {
        own.push_back(locate(firstChunk + i * kThreads));
        inside = inside & (own.back().source + 2 * kChunkBytes <= b[end]);
      }
      b.when(
          inside, [&] { copyWhole(own); },
          [&] {
            b.loop(firstChunk, firstChunk + kChunksPerThread * kThreads, kThreads,
                   [&](Val index) { copyBytes(locate(index)); });
          });
    });
  }

private:
  struct Chunk {
    Val source;
    Val destination;
    Val exists;
  };

  Chunk locate(Val index) const {
    KernelBuilder &b = index.owner();
    Val clamped = min(index, b[chunks] - 1);
    Val line = clamped / b[lineChunks];
    Val element = (clamped - line * b[lineChunks]) * (kChunkBytes / from.elementBytes());
    Val batch = batched ? line / b[from.outer] : b.i32(0);
    line = line - batch * b[from.outer].wide();
    return {from.address(batch, line, element), to.address(batch, line, element),
            index < b[chunks]};
  }

  void copyWhole(llvm::ArrayRef<Chunk> own) const {
    KernelBuilder &b = own.front().source.owner();
    std::vector<Vals> loaded;
    for (const Chunk &chunk : own) {
      Val start = chunk.source & -kChunkBytes;
      Vals words = b.load(start, b.getI32Type(), 4);
      loaded.push_back(aligned ? words
                               : realign(words, b.load(start + kChunkBytes, b.getI32Type(), 4),
                                         chunk.source.resized(32) % kChunkBytes));
    }
    for (auto [chunk, words] : llvm::zip(own, loaded))
      write(chunk, words);
  }

  /// For the end of the source, which a wide load would run past.
  void copyBytes(const Chunk &chunk) const {
    KernelBuilder &b = chunk.source.owner();
    Vals bytes;
    for (int i = 0; i < kChunkBytes; ++i)
      bytes.push_back(b.load(min(chunk.source + i, b[end] - 1), b.getI8Type()));
    write(chunk, packWords(bytes));
  }

  void write(const Chunk &chunk, Vals words) const {
    KernelBuilder &b = chunk.source.owner();
    if (from.type != to.type)
      for (Val word : std::exchange(words, {}))
        words.append(widen(word, from.type, to.type));
    b.when(chunk.exists, [&] {
      for (size_t word = 0; word < words.size(); word += 4)
        b.store(chunk.destination + 4 * word, llvm::ArrayRef(words).slice(word, 4));
    });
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
