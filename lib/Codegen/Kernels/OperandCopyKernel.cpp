// Copies operands to an aligned pitch, ahead of the product. It also dequantises narrow weights,
// and transposes f32.
#include "ChunkCopy.h"
#include "Families.h"
#include "Instructions.h"
#include "Words.h"

namespace ah {
namespace {

constexpr int kThreads = 256;
/// A plain copy is fastest with one chunk for each thread, but narrow chunks are too few bytes.
int chunksPerThread(ElementType source) { return isNarrow(source) ? 4 : 1; }
/// About as many blocks as start together.
constexpr int kFirstBlocks = 1024;
constexpr int kWeightsPerChunk = 8;

int chunkElements(ElementType source) {
  return isNarrow(source) ? kWeightsPerChunk : kChunkBytes / bytesOf(source);
}

int64_t chunksPerLine(const Layout &source) {
  return ceilDiv(source.inner, chunkElements(source.type));
}

int64_t chunksOf(const Layout &source) {
  return source.count * source.outer * chunksPerLine(source);
}

/// A block turns a square of f32, and a warp an eighth of it in whole sectors on both sides.
class TransposeJob {
public:
  static int64_t blocks(const Layout &from) {
    return from.count * ceilDiv(from.outer, kSide) * ceilDiv(from.inner, kSide);
  }

  TransposeJob(const OperandCopy &copy, int64_t firstBlock, Signature &signature)
      : from(copy.from, copy.fromBuffer, signature), to(copy.to, copy.toBuffer, signature),
        first(signature.pass32(firstBlock)), count(signature.pass32(blocks(copy.from))) {}

  void operator()(KernelBuilder &b) const {
    Val block = b.block() - b[first];
    Val across = (b[from.inner] + (kSide - 1)) / kSide;
    Val down = (b[from.outer] + (kSide - 1)) / kSide;
    Val batch = block / across / down;
    Val element = block % across * kSide + b.warp() % 4 * 8 + b.lane() % 8;
    Val line = block / across % down * kSide + b.warp() / 4 * 16 + b.lane() / 8 * 4;
    b.when((block >= 0) & (block < b[count]) & (element < b[from.inner]), [&] {
      Vals words;
      for (int i = 0; i < 4; ++i)
        words.push_back(
            b.load(from.address(batch, min(line + i, b[from.outer] - 1), element), b.getI32Type()));
      // The copy's pitch is whole squares, so nothing is written past a line.
      b.store(to.address(batch, element, line), words);
    });
  }

private:
  static constexpr int kSide = kLineBytes / 4;

  GlobalMatrix from;
  GlobalMatrix to;
  Parameter first;
  Parameter count;
};

class CopyJob {
public:
  CopyJob(const OperandCopy &copy, int64_t firstBlock, Signature &signature)
      : from(copy.from, copy.fromBuffer, signature), to(copy.to, copy.toBuffer, signature),
        dequantizer(copy.dequantizer), aligned(signature.fix(copy.from.isAligned())),
        wholeBytes(signature.fix(copy.from.linesStartOnBytes())),
        batched(signature.fix(copy.from.count > 1)), first(signature.pass32(firstBlock)),
        chunks(signature.pass(chunksOf(copy.from))),
        lineChunks(signature.pass(chunksPerLine(copy.from))),
        end(signature.pass(Address{copy.fromBuffer, copy.from.spanBytes()})),
        pitch(signature.pass(copy.from.pitch)), batchStride(signature.pass(copy.from.batchStride)) {
  }

  void operator()(KernelBuilder &b) const {
    Val block = b.block() - b[first];
    Val firstChunk = block.wide() * (kThreads * chunksPerThread(from.type)) + b.thread();
    b.when((block >= 0) & (firstChunk < b[chunks]),
           [&] { dequantizer ? widen(firstChunk) : copy(firstChunk); });
  }

  void prefetch(KernelBuilder &b) const {
    Val block = b.block() - b[first];
    Val own =
        b.thread() * static_cast<int>(kLineBytes / bytesOf(from.type, chunkElements(from.type)));
    Val chunk = block.wide() * (kThreads * chunksPerThread(from.type)) + own;
    b.when((block >= 0) & (own < kThreads * chunksPerThread(from.type)) & (chunk < b[chunks]), [&] {
      Place place = locate(chunk);
      ah::prefetch(from.address(place.batch, place.line, place.element), Cache::L2);
    });
  }

private:
  struct Place {
    Val batch;
    Val line;
    Val element;
    Val exists;
  };

  Place locate(Val index) const {
    KernelBuilder &b = index.owner();
    Val clamped = min(index, b[chunks] - 1);
    Val line = clamped / b[lineChunks];
    Val element = (clamped - line * b[lineChunks]) * chunkElements(from.type);
    Val batch = batched ? line / b[from.outer] : b.i32(0);
    return {batch, line - batch * b[from.outer].wide(), element, index < b[chunks]};
  }

  void copy(Val firstChunk) const {
    auto chunk = [&](Val i) {
      auto [batch, line, element, exists] = locate(firstChunk + i * kThreads);
      return ChunkCopy::Chunk{from.address(batch, line, element), to.address(batch, line, element),
                              exists};
    };
    ChunkCopy{aligned}(chunksPerThread(from.type), chunk, firstChunk.owner()[end], [] {});
  }

  /// A byte at a time, which works at any alignment and is still faster than the stores.
  Vals loadWeights(const Place &place) const {
    KernelBuilder &b = place.line.owner();
    Val index = place.batch * b[batchStride] + place.line * b[pitch] + place.element;
    Val address = b[from.base] + from.bytesBefore(index);
    Val room = min(b[end] - 1 - address, kWeightsPerChunk).resized(32);
    auto byte = [&](int i) { return b.load(address + min(room, i), b.getI8Type()); };
    Vals bytes;
    for (int i = 0; i < bytesOf(from.type, kWeightsPerChunk); ++i)
      bytes.push_back(byte(i));
    Vals words = packWords(bytes);
    if (!wholeBytes)
      words[0] = select(index % 2 > 0, words[0] >> 4 | byte(4).resized(32) << 28, words[0]);
    return words;
  }

  Vals dequantized(const Place &place) const {
    auto group = [&](int i) {
      Val line = place.line.resized(32);
      Val element = place.element.resized(32);
      return from.kMajor ? dequantizer->load(place.batch, line, element)
                         : dequantizer->load(place.batch, element + i, line);
    };
    Vals words;
    int i = 0;
    for (Val word : loadWeights(place))
      for (int pair = 0; pair < 16 / bitsOf(from.type); ++pair, i += 2)
        words.append(dequantizer->apply(dequantizer->widener.neighbours(word, pair), group(i),
                                        group(i + 1)));
    return words;
  }

  void widen(Val firstChunk) const {
    KernelBuilder &b = firstChunk.owner();
    std::vector<std::pair<Place, Vals>> loaded;
    for (int i = 0; i < chunksPerThread(from.type); ++i) {
      Place place = locate(firstChunk + i * kThreads);
      loaded.emplace_back(place, dequantized(place));
    }
    // A chunk that does not exist repeats the last one.
    for (const auto &[place, words] : loaded)
      for (size_t word = 0; word < words.size(); word += 4)
        b.store(to.address(place.batch, place.line, place.element) + 4 * word,
                llvm::ArrayRef(words).slice(word, 4));
  }

  GlobalMatrix from;
  GlobalMatrix to;
  std::optional<Dequantizer> dequantizer;
  bool aligned;
  bool wholeBytes;
  bool batched;
  Parameter first;
  Parameter chunks;
  Parameter lineChunks;
  Parameter end;
  /// In elements.
  Parameter pitch;
  Parameter batchStride;
};

} // namespace

KernelBody operandCopyKernel(llvm::ArrayRef<OperandCopy> copies, Signature &signature,
                             LaunchShape &shape) {
  std::vector<CopyJob> jobs;
  std::vector<TransposeJob> transposes;
  shape.threads = kThreads;
  shape.grid[0] = 0;
  for (const OperandCopy &copy : copies) {
    if (signature.fix(copy.from.kMajor != copy.to.kMajor)) {
      transposes.emplace_back(copy, shape.grid[0], signature);
      shape.grid[0] += TransposeJob::blocks(copy.from);
      continue;
    }
    jobs.emplace_back(copy, shape.grid[0], signature);
    shape.grid[0] +=
        ceilDiv(chunksOf(copy.from), int64_t{kThreads} * chunksPerThread(copy.from.type));
  }
  return [jobs, transposes, dependent = signature.fix(shape.dependent)](KernelBuilder &b) {
    if (dependent) {
      letNextKernelStart(b);
      b.when(b.block() < kFirstBlocks, [&] {
        for (const CopyJob &job : jobs)
          job.prefetch(b);
      });
      waitForPreviousKernel(b);
    }
    for (const CopyJob &job : jobs)
      job(b);
    for (const TransposeJob &job : transposes)
      job(b);
  };
}

} // namespace ah
