#ifndef AH_CODEGEN_KERNELS_TILEORDER_H
#define AH_CODEGEN_KERNELS_TILEORDER_H

#include "KernelBuilder.h"

namespace ah {

/// An element of the result.
struct Position {
  Val batch;
  Val m;
  Val n;

  Position shifted(Operand down, Operand right) const { return {batch, m + down, n + right}; }
};

/// Numbers the tiles of a `TileGrid`.
class TileOrder {
public:
  TileOrder(const KernelPlan &plan, Signature &signature)
      : swapped(signature.fix(plan.swapped)), tileRows(signature.fix(plan.tileRows())),
        tileColumns(signature.fix(plan.tileColumns())),
        sharers(signature.fix(std::max(plan.config.cluster, 1))),
        rows(signature.pass32(plan.tiles.rows)), columns(signature.pass32(plan.tiles.columns)),
        band(signature.pass32(plan.tiles.band)), total(signature.pass32(plan.tiles.count())) {}

  Val count(KernelBuilder &b) const { return b[total]; }

  /// The first element of tile `index`. The blocks of a cluster that shares its loads get the same
  /// index, and tiles one below the other.
  Position origin(KernelBuilder &b, Val index) const {
    Val matrixTiles = b[rows] * b[columns];
    Val bandTiles = b[band] * b[columns];
    Val inMatrix = index % matrixTiles;
    Val inBand = inMatrix % bandTiles;
    Val top = inMatrix / bandTiles * b[band];
    Val height = min(b[band], b[rows] - top);
    Val row = ((top + inBand % height) * sharers + b.block() % sharers) * tileRows;
    Val column = inBand / height * tileColumns;
    return {index / matrixTiles, swapped ? column : row, swapped ? row : column};
  }

private:
  bool swapped;
  int tileRows;
  int tileColumns;
  int sharers;
  Parameter rows;
  Parameter columns;
  Parameter band;
  Parameter total;
};

} // namespace ah

#endif
