#include "Fragments.h"

#include "Instructions.h"
#include "Words.h"

namespace ah {

static constexpr int kLowHalves = 0x5410;
static constexpr int kHighHalves = 0x7632;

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
      tile(signature.fix(operand.tile)) {
  if (!tile.byResidue())
    return;
  evenPitch = signature.fix(operand.layout.pitch % 2 == 0);
  residue = signature.pass32(operand.layout.pitch % kResidueClasses);
}

RowOrder TileFormat::rowOrder() const {
  if (tile.byResidue())
    return RowOrder::ByResidue;
  return isInteger(type) && !kMajor ? RowOrder::Paired : RowOrder::Natural;
}

FragmentLoader::FragmentLoader(const TileFormat &format, ElementType to, Val firstRow)
    : format(format), to(to), cursor(placeCursor(firstRow)) {
  if (!format.tile.byResidue())
    return;
  // A line of class c starts (c * pitch) % 8 elements into its box. With rows in `ByResidue` order
  // the lanes of one load then meet in no bank.
  KernelBuilder &b = firstRow.owner();
  Val g = b.lane() / 4;
  Val t = b.lane() % 4;
  Val top = firstRow / kWarpgroupRows * kWarpgroupRows;
  for (int second : {0, 1}) {
    Val row = top + rowOf(RowOrder::ByResidue, firstRow / 16 % 4, g, format.kMajor ? second : 0);
    Val k = t * 2 + (format.kMajor ? 0 : second);
    Val line = format.kMajor ? row : k;
    Val residueClass = line % kResidueClasses;
    Val element = (format.kMajor ? k : row) + residueClass * b[format.residue] % kResidueClasses;
    classOffsets.push_back(residueClass * format.tile.boxBytes() +
                           line / kResidueClasses * format.tile.lineBytes + element * 2);
  }
}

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
  if (format.tile.byResidue())
    return loadByResidue(tileAddress, rows, step);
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

static Val loadHalfWord(Val address) {
  return address.owner().load(address, address.owner().getI16Type()).resized(32);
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

Vals FragmentLoader::loadByResidue(Val tileAddress, int rows, int step) const {
  KernelBuilder &b = tileAddress.owner();
  if (getenv("AH_LDM")) return loadMatrices(cursor.at(tileAddress, rows, step * kStepBytes), 4, false);
  Vals fragment;
  for (int k : {step * 16, step * 16 + 8}) {
    auto [line, element] = format.kMajor ? std::pair(rows, k) : std::pair(k, rows);
    int distance = line / kResidueClasses * format.tile.lineBytes + element * 2;
    // Two neighbours from each class: along k they are one word of the fragment, else one of each.
    std::array<Vals, 2> neighbours;
    for (auto [pair, offset] : llvm::zip(neighbours, classOffsets)) {
      Val address = tileAddress + offset + distance;
      pair = format.evenPitch ? Vals{b.load(address, b.getI32Type())}
                              : Vals{loadHalfWord(address), loadHalfWord(address + 2)};
    }
    for (int half : {0, 1}) {
      const Vals &own = neighbours[half];
      if (format.kMajor)
        fragment.push_back(format.evenPitch ? own[0] : permuteBytes(own[0], own[1], kLowHalves));
      else if (format.evenPitch)
        fragment.push_back(
            permuteBytes(neighbours[0][0], neighbours[1][0], half ? kHighHalves : kLowHalves));
      else
        fragment.push_back(permuteBytes(neighbours[0][half], neighbours[1][half], kLowHalves));
    }
  }
  return fragment;
}

} // namespace ah
