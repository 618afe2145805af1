#ifndef AH_CODEGEN_KERNELS_PARTIALSUMS_H
#define AH_CODEGEN_KERNELS_PARTIALSUMS_H

#include "Epilogue.h"

namespace ah {

/// One tile's sums over parts of k, which meet at the start of shared memory. They are added in a
/// fixed order, so two runs agree bit for bit.
class PartialSums {
public:
  /// The parts are the warps of this block, or else the blocks of its cluster.
  PartialSums(const KernelConfig &config, bool swapped, bool ofWarps);

  /// Writes a lane's `sums` (see Fragments.h) of the rows `rows`, in the kernel's orientation.
  void write(std::array<Val, 2> rows, llvm::ArrayRef<Val> sums) const;
  /// Writes 1, 2 or 4 of a block's sums, along n.
  void write(Val m, Val n, llvm::ArrayRef<Val> sums) const { m.owner().store(address(m, n), sums); }
  /// Adds the parts and stores the tile at `origin`. All parts' threads share the work.
  void reduce(const Position &origin, const Epilogue &epilogue) const;

private:
  Val address(Val m, Val n) const;
  int partBytes() const { return tileM * partialSumPitch(tileN) * 4; }

  int tileM;
  int tileN;
  int threads;
  int warpParts;
  int blockParts;
  bool swapped;
};

} // namespace ah

#endif
