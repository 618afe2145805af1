#ifndef AH_CODEGEN_KERNELS_RESIDUEFRAGMENTS_H
#define AH_CODEGEN_KERNELS_RESIDUEFRAGMENTS_H

#include "TmaOperand.h"

namespace ah {

/// Reads a warp's fragments of an unaligned 16-bit operand, whose tile has a box for each residue
/// class. A line of class c arrives (c * pitch) % 8 elements late. With rows in `ByResidue` order,
/// the lanes of one load meet in no bank.
///
/// Lines across k are a chunk longer to make up for that. Lines along k would then need several
/// times the requests to L2, so they come a chunk ahead instead, and a lane carries what it needs
/// of a stage's last chunk over to the next stage.
class ResidueFragments {
public:
  /// For `blocks` times 64 rows from the tile's row `firstRow`.
  ResidueFragments(const TmaOperand &operand, Val firstRow, int blocks);

  /// Begins a tile.
  void start(const TmaOperand::Tile &tile) const;
  /// Called once for each block and step of a stage.
  Vals load(Val tileAddress, int block, int step) const;

private:
  Val rowOfHalf(int half) const;
  Val delayOf(Val line) const;
  Val loadAlongK(Val tileAddress, int block, int chunk, int half) const;
  Vals loadAcrossK(Val tileAddress, int block, int chunk) const;

  KernelBuilder &b;
  const TmaOperand &operand;
  const SharedTile &tile;
  Val firstRow;
  /// For each block and half.
  Variables carried;
};

} // namespace ah

#endif
