#ifndef AH_CODEGEN_KERNELS_BLOCKPRODUCT_H
#define AH_CODEGEN_KERNELS_BLOCKPRODUCT_H

#include "Fragments.h"

#include <memory>

namespace ah {

/// A block's tile of sums, to which its threads add one stage of k after another.
class BlockProduct {
public:
  virtual ~BlockProduct() = default;

  virtual void multiply(Val lhsTile, Val rhsTile) const = 0;
  /// Takes a place in the tile, and the thread's 1, 2 or 4 sums from there along n.
  using Visitor = llvm::function_ref<void(Val row, Val column, llvm::ArrayRef<Val> sums)>;
  virtual void forEachRun(Visitor visit) const = 0;
};

/// On the tensor cores with `mma.sync`, or for the `simt` family in exact f32 on the CUDA cores.
std::unique_ptr<BlockProduct> makeBlockProduct(KernelBuilder &b, const KernelConfig &config,
                                               const TileFormat &lhs, const TileFormat &rhs);

} // namespace ah

#endif
