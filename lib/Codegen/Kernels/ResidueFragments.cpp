#include "ResidueFragments.h"

#include "Instructions.h"
#include "Words.h"

namespace ah {

static constexpr int kChunkElements = kChunkBytes / 2;

ResidueFragments::ResidueFragments(const TmaOperand &operand, Val firstRow, int blocks)
    : b(firstRow.owner()), operand(operand), tile(operand.format.tile), firstRow(firstRow),
      carried(b, b.getI32Type(), operand.format.kMajor ? 2 * blocks : 0) {}

Val ResidueFragments::rowOfHalf(int half) const {
  return firstRow + rowOf(RowOrder::ByResidue, b.warp() % 4, b.lane() / 4, half);
}

Val ResidueFragments::delayOf(Val line) const {
  return line * b[operand.residues->pitch] % kResidueClasses;
}

void ResidueFragments::start(const TmaOperand::Tile &origin) const {
  const GlobalMatrix &matrix = operand.residues->matrix;
  for (int index = 0; index < static_cast<int>(carried.size()); ++index) {
    Val line = origin.first + rowOfHalf(index % 2) + index / 2 * kWarpgroupRows;
    Val k = origin.k + b.lane() % 4 * 2;
    auto element = [&](int next) {
      return loadOrZero((line < b[matrix.outer]) & (k + next < b[matrix.inner]),
                        matrix.address(origin.batch, line, k), 2 * next, b.getI16Type());
    };
    carried.set(packWords({element(0), element(1)}), index);
  }
}

Vals ResidueFragments::load(Val tileAddress, int block, int step) const {
  Vals fragment;
  for (int chunk : {2 * step, 2 * step + 1})
    fragment.append(operand.format.kMajor ? Vals{loadAlongK(tileAddress, block, chunk, 0),
                                                 loadAlongK(tileAddress, block, chunk, 1)}
                                          : loadAcrossK(tileAddress, block, chunk));
  return fragment;
}

Val ResidueFragments::loadAlongK(Val tileAddress, int block, int chunk, int half) const {
  Val row = rowOfHalf(half);
  Val late = b.lane() % 4 * 2 + delayOf(row);
  auto address = [&](int element) {
    Val byte = ((late + element) * 2 + (chunk - 1) * kChunkBytes) % kLineBytes;
    return TileCursor(tile, row % kResidueClasses * tile.lines + row / kResidueClasses, byte)
        .at(tileAddress, block * kWarpgroupRows / kResidueClasses, 0);
  };
  // The first halves are in even classes, which are never an odd number of elements late.
  Val word = operand.residues->evenPitch || half == 0
                 ? b.load(address(0), b.getI32Type())
                 : permuteBytes(loadHalfWord(address(0)), loadHalfWord(address(1)), kLowHalves);
  if (chunk != 0)
    return word;
  // The elements that wrapped round to the last chunk are the next stage's.
  Val earlier = carried.get(2 * block + half, 1).front();
  carried.set(word, 2 * block + half);
  return permuteBytes(word, earlier,
                      select(late < kChunkElements, b.i32(0x54), 0x10) |
                          select(late + 1 < kChunkElements, b.i32(0x7600), 0x3200));
}

// A lane's two rows are neighbours in a line, and its two k are in neighbouring classes.
Vals ResidueFragments::loadAcrossK(Val tileAddress, int block, int chunk) const {
  auto address = [&](int next) {
    Val k = b.lane() % 4 * 2 + next;
    return tileAddress + (k * tile.boxBytes() + (rowOfHalf(0) + delayOf(k)) * 2) +
           (chunk * tile.lineBytes + block * kWarpgroupRows * 2);
  };
  Val even = b.load(address(0), b.getI32Type());
  if (!operand.residues->evenPitch)
    return {permuteBytes(even, loadHalfWord(address(1)), kLowHalves),
            permuteBytes(even, loadHalfWord(address(1) + 2), kHighThenLowHalf)};
  Val odd = b.load(address(1), b.getI32Type());
  return {permuteBytes(even, odd, kLowHalves), permuteBytes(even, odd, kHighHalves)};
}

} // namespace ah
