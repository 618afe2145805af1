#include "Fragments.h"

#include "Instructions.h"
#include "Words.h"

namespace ah {

Val rowOf(RowOrder order, Val warp, Val g, Operand half) {
  if (order == RowOrder::Natural)
    return warp * 16 + g + half.like(g) * 8;
  return order == RowOrder::Paired ? warp * 16 + g * 2 + half : g * 8 + warp * 2 + half;
}

TileCursor::TileCursor(const SharedTile &tile, Val line, Val byte)
    : boxBytes(tile.boxBytes()), offset(byte / kLineBytes * boxBytes + line * kLineBytes +
                                        ((byte % kLineBytes) ^ (line % 8 * kChunkBytes))) {}

Val TileCursor::at(Val tileAddress, int lines, int bytes) const {
  int flipped = (bytes % kLineBytes) ^ (lines % 8 * kChunkBytes);
  return tileAddress + (offset ^ flipped) + (lines * kLineBytes + bytes / kLineBytes * boxBytes);
}

TileFormat::TileFormat(const OperandPlan &operand, Signature &signature)
    : type(signature.fix(operand.layout.type)), kMajor(signature.fix(operand.layout.kMajor)),
      tile(signature.fix(operand.tile)) {}

RowOrder TileFormat::rowOrder() const {
  if (tile.byResidue)
    return RowOrder::ByResidue;
  return isInteger(type) && !kMajor ? RowOrder::Paired : RowOrder::Natural;
}

FragmentLoader::FragmentLoader(const TileFormat &format, ElementType to, Val firstRow)
    : format(format), to(to), cursor(placeCursor(firstRow)) {}

TileCursor FragmentLoader::placeCursor(Val firstRow) const {
  Val lane = firstRow.owner().lane();
  const SharedTile &tile = format.tile;
  int bytes = bytesOf(format.type);
  if (format.kMajor)
    return bytes == 1 ? TileCursor(tile, firstRow + lane / 4, lane % 4 * 2)
                      : TileCursor(tile, firstRow + lane % 16, lane / 16 * kChunkBytes);
  if (bytes == 1)
    return {tile, lane % 16, firstRow};
  if (bytes == 2)
    return {tile, lane / 16 * 8 + lane % 8, firstRow * 2 + lane / 8 % 2 * kChunkBytes};
  return {tile, lane % 4, (firstRow + lane / 4) * 4};
}

Vals FragmentLoader::load(Val tileAddress, int rows, int step) const {
  KernelBuilder &b = tileAddress.owner();
  if (isInteger(format.type))
    return loadNarrow(tileAddress, rows, step);
  if (format.kMajor)
    return loadMatrices(cursor.at(tileAddress, rows, step * kStepBytes), 4, false);
  if (bytesOf(format.type) == 2)
    return loadMatrices(cursor.at(tileAddress, step * 16, rows * 2), 4, true);
  Vals fragment;
  for (int q : {0, 1})
    for (int half : {0, 1})
      fragment.push_back(
          b.load(cursor.at(tileAddress, step * 8 + q * 4, (rows + half * 8) * 4), b.getI32Type()));
  return fragment;
}

Vals FragmentLoader::loadNarrow(Val tileAddress, int rows, int step) const {
  if (!format.kMajor) {
    // Transposed as 16-bit elements, a word holds two k of two neighbouring rows.
    Vals fragment;
    for (Val word : loadMatrices(cursor.at(tileAddress, step * 16, rows), 2, true))
      fragment.append(widen(word, format.type, to, Pairing::Alternate));
    return fragment;
  }
  auto loadRow = [&](int row) {
    Val first = loadHalfWord(cursor.at(tileAddress, row, step * 16));
    Val second = loadHalfWord(cursor.at(tileAddress, row, step * 16 + 8));
    return widen(permuteBytes(first, second, kLowHalves), format.type, to);
  };
  Vals upper = loadRow(rows);
  Vals lower = loadRow(rows + 8);
  return {upper[0], lower[0], upper[1], lower[1]};
}

} // namespace ah
