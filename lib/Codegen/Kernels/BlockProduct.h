#ifndef AH_CODEGEN_KERNELS_BLOCKPRODUCT_H
#define AH_CODEGEN_KERNELS_BLOCKPRODUCT_H

#include "Epilogue.h"
#include "Fragments.h"

#include <memory>

namespace ah {

/// A block's tile of sums, to which its threads add one stage of k after another.
class BlockProduct {
public:
  virtual ~BlockProduct() = default;

  virtual void multiply(Val lhsTile, Val rhsTile) const = 0;
  virtual void store(const Position &origin, const Epilogue &epilogue) const = 0;
};

/// On the tensor cores with `mma.sync`, or for the `simt` family in exact f32 on the CUDA cores.
std::unique_ptr<BlockProduct> makeBlockProduct(KernelBuilder &b, const KernelConfig &config,
                                               const TileFormat &lhs, const TileFormat &rhs);

} // namespace ah

#endif
