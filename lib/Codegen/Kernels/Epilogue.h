#ifndef AH_CODEGEN_KERNELS_EPILOGUE_H
#define AH_CODEGEN_KERNELS_EPILOGUE_H

#include "GlobalMatrix.h"
#include "TileOrder.h"

namespace ah {

class GemmOp;

/// Turns finished sums into elements of the result, by the region of an `ah.gemm`.
class Epilogue {
public:
  Epilogue(GemmOp gemm, const KernelPlan &plan, Signature &signature);

  /// The result's element at `at`. Outside the result it is some other element's.
  Val apply(const Position &at, Val sum) const;
  /// Applies the epilogue to 1, 2 or 4 sums along n, and stores those that lie inside the result.
  /// `at.n` is a multiple of their number.
  void store(const Position &at, llvm::ArrayRef<Val> sums) const;
  /// Fetches into L2 the inputs at `at` that are the same for every m, such as a scale.
  void prefetchInputs(const Position &at) const;

  const GlobalMatrix &result() const { return output; }
  /// The result's index among the launch's buffers.
  int resultBuffer() const { return buffer; }

private:
  struct Input {
    mlir::Type type;
    Parameter base;
    /// In elements, for batch, m and n. Absent where the stride is fixed.
    std::array<std::optional<Parameter>, 3> strides;
    /// 0 or 1.
    std::array<int, 3> fixedStrides;
  };

  Val inputAddress(const Input &input, const Position &at) const;

  mlir::Block *body;
  int buffer;
  GlobalMatrix output;
  /// How many elements one store may cover.
  int run;
  std::vector<Input> inputs;
};

} // namespace ah

#endif
