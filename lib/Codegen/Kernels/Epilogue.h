#ifndef AH_CODEGEN_KERNELS_EPILOGUE_H
#define AH_CODEGEN_KERNELS_EPILOGUE_H

#include "GlobalMatrix.h"
#include "Instructions.h"
#include "TileOrder.h"

namespace ah {

class GemmOp;

/// Turns finished sums into elements of the result, by the region of an `ah.gemm`.
class Epilogue {
public:
  Epilogue(GemmOp gemm, const KernelPlan &plan, Signature &signature);

  /// A sum that lies this far from some position.
  struct Sum {
    int down;
    int right;
    Val value;
  };

  /// The result's elements. Outside the result they have no meaning.
  Vals apply(const Position &at, llvm::ArrayRef<Sum> sums) const;
  /// Applies the epilogue to 1, 2 or 4 sums along n, and stores those that lie inside the result.
  /// `at.n` is a multiple of their number.
  void store(const Position &at, llvm::ArrayRef<Val> sums) const;
  /// That many threads fetch what the tile at `origin` reads along n. Rows that the whole
  /// tile shares, such as a bias, go to `nearest`, and others to L2.
  void prefetchInputs(const Position &origin, const KernelConfig &tile, Val thread, int threads,
                      Cache nearest) const;
  /// The loads for that many rows of one column.
  int loadsPerColumn(int rows) const;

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

    int bytes() const {
      return static_cast<int>(llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
    }
    bool variesAlong(int dimension) const {
      return strides[dimension] || fixedStrides[dimension] != 0;
    }
  };

  Val inputAddress(const Input &input, const Position &at) const;
  Vals loadInput(const Input &input, const Position &at, llvm::ArrayRef<Sum> sums) const;

  mlir::Block *body;
  int buffer;
  GlobalMatrix output;
  /// How many elements one store may cover.
  int run;
  std::vector<Input> inputs;
};

} // namespace ah

#endif
