#include "LineReader.h"

#include "Fragments.h"
#include "Instructions.h"
#include "Words.h"

namespace ah {

LineReader::LineReader(const GlobalMatrix &matrix, Val batch, Val firstLine, const Options &options)
    : b(batch.owner()), matrix(matrix), batch(batch), firstLine(firstLine), options(options),
      chunks(static_cast<int>(bytesOf(matrix.type, options.stepK / 4)) / kChunkBytes),
      chunkWords(options.realigns ? 8 : 4),
      ring(b, b.getI32Type(), options.stages * options.lines * chunks * chunkWords) {
  // Lines past the end repeat the last one, and their sums are never stored.
  for (int line = 0; line < options.lines; ++line)
    starts.push_back(
        matrix.lineAddress(batch, min(firstLine + b.lane() / 4 + 8 * line, b[matrix.outer] - 1)));
}

int LineReader::slot(int stage, int line, int chunk) const {
  return ((stage * options.lines + line) * chunks + chunk) * chunkWords;
}

Val LineReader::chunkAddress(int line, int chunk, Val step) const {
  Val start = options.realigns ? starts[line] & -kChunkBytes : starts[line];
  return start + b.lane() % 4 * (kChunkBytes * (options.adjacent ? chunks : 1)) +
         step.wide() * stepBytes() + chunk * kChunkBytes * (options.adjacent ? 1 : 4);
}

Val LineReader::sharedAddress(int stage, Val ofLane, int further) const {
  SharedTile tile{1, options.lines * 8 * stepBytes() / kLineBytes};
  return TileCursor(tile, ofLane / kLineBytes, ofLane % kLineBytes)
      .at(*options.sharedRing + stage * tile.bytes(), further / kLineBytes, further % kLineBytes);
}

// Neighbouring lanes take neighbouring chunks, so that L1 looks each cache line up once.
void LineReader::copyToShared(int stage, Val step) const {
  Val own = b.lane() * kChunkBytes;
  Val ownLine = firstLine + own / stepBytes();
  Val start = matrix.lineAddress(batch, ownLine) + own % stepBytes() + step.wide() * stepBytes();
  for (int line = 0; line < options.lines * 8; line += 8 / chunks)
    copyAsync(sharedAddress(stage, own, line * stepBytes()), start + b[matrix.pitchBytes] * line,
              select(ownLine + line < b[matrix.outer], b.i32(kChunkBytes), 0), options.streaming);
}

void LineReader::prefetch(Val step) const {
  for (int line = 0; line < options.lines; ++line)
    for (int chunk = 0; chunk < chunks; ++chunk)
      ah::prefetch(chunkAddress(line, chunk, step), Cache::L2);
}

void LineReader::load(int stage, Val step) const {
  if (options.sharedRing)
    return copyToShared(stage, step);
  for (int line = 0; line < options.lines; ++line)
    for (int chunk = 0; chunk < chunks; ++chunk)
      for (int word = 0; word < chunkWords; word += 4) {
        Val address = chunkAddress(line, chunk, step) + 4 * word;
        ring.set(options.streaming && !options.realigns ? loadStreaming(address)
                                                        : b.load(address, b.getI32Type(), 4),
                 slot(stage, line, chunk) + word);
      }
}

std::vector<Vals> LineReader::loaded(int stage) const {
  std::vector<Vals> lines(options.lines);
  for (int line = 0; line < options.lines; ++line)
    for (int chunk = 0; chunk < chunks; ++chunk) {
      Vals words = options.sharedRing
                       ? b.load(sharedAddress(stage, b.lane() * (stepBytes() / 4),
                                              8 * line * stepBytes() + chunk * kChunkBytes),
                                b.getI32Type(), 4)
                       : ring.get(slot(stage, line, chunk), chunkWords);
      if (options.realigns)
        words = realign(llvm::ArrayRef(words).take_front(4), llvm::ArrayRef(words).take_back(4),
                        starts[line].resized(32) % kChunkBytes);
      lines[line].append(words);
    }
  return lines;
}

std::vector<Vals> LineReader::gather(Val firstK) const {
  std::vector<Vals> lines;
  mlir::Type type = b.getIntegerType(8 * matrix.elementBytes());
  int perLoad = bitsOf(matrix.type) == 4 ? 2 : 1;
  for (Val start : starts) {
    Vals elements(4, b.zero(type));
    for (int i = 0; i < 4 / perLoad; ++i) {
      Val k = firstK + b.lane() % 4 * 4 + i * perLoad;
      Val address = start + matrix.bytesBefore(min(k, b[matrix.inner] - 1));
      elements[i] = select(k < b[matrix.inner], b.load(address, type), 0);
    }
    lines.push_back(packWords(elements));
  }
  return lines;
}

} // namespace ah
