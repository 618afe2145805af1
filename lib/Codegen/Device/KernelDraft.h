#ifndef AH_CODEGEN_DEVICE_KERNELDRAFT_H
#define AH_CODEGEN_DEVICE_KERNELDRAFT_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace ah {

/// Arithmetic on non-negative indices, folded where the operands are constants.
class IndexBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  mlir::Value index(int64_t value);
  mlir::Value add(mlir::Value lhs, mlir::Value rhs);
  mlir::Value add(mlir::Value lhs, int64_t rhs) { return add(lhs, index(rhs)); }
  mlir::Value sub(mlir::Value lhs, mlir::Value rhs);
  mlir::Value mul(mlir::Value lhs, mlir::Value rhs);
  mlir::Value mul(mlir::Value lhs, int64_t rhs) { return mul(lhs, index(rhs)); }
  mlir::Value div(mlir::Value lhs, mlir::Value rhs);
  mlir::Value div(mlir::Value lhs, int64_t rhs) { return div(lhs, index(rhs)); }
  mlir::Value ceilDiv(mlir::Value lhs, int64_t rhs) { return div(add(lhs, rhs - 1), rhs); }
  mlir::Value rem(mlir::Value lhs, mlir::Value rhs);
  mlir::Value rem(mlir::Value lhs, int64_t rhs) { return rem(lhs, index(rhs)); }
  mlir::Value min(mlir::Value lhs, mlir::Value rhs);
  mlir::Value less(mlir::Value lhs, mlir::Value rhs);
  mlir::Value product(mlir::ValueRange factors);
  /// The coordinates of position `linear` in a row-major array of `sizes`.
  llvm::SmallVector<mlir::Value> delinearize(mlir::Value linear, mlir::ValueRange sizes);

  using Values = llvm::SmallVector<mlir::Value>;
  /// This builder inserts into the region while a callback runs.
  void when(mlir::Value condition, llvm::function_ref<void()> body);
  Values valuesWhen(mlir::Value condition, llvm::function_ref<Values()> body,
                    mlir::ValueRange otherwise);
  Values loop(mlir::Value begin, mlir::Value end, int64_t step, mlir::ValueRange carried,
              llvm::function_ref<Values(mlir::Value, Values)> body);
};

struct OutlinedKernel {
  /// Ends in a hash of the code.
  std::string name;
  /// Holds the `func.func` called `name`, and its shared memory.
  mlir::OwningOpRef<mlir::ModuleOp> code;
  /// These and `blocks` are host values.
  llvm::SmallVector<mlir::Value> arguments;
  mlir::Value blocks;
  int threads = 0;
};

/// Builds a kernel that stands for one op. Host values that it uses become its parameters.
class KernelDraft : public IndexBuilder {
public:
  KernelDraft(mlir::Location loc, mlir::Value blocks, int threads);

  mlir::Value thread() const { return threadIndex; }
  mlir::Value block() const { return blockIndex; }
  mlir::Value globalThread() { return add(mul(blockIndex, kernel.threads), threadIndex); }

  mlir::Value allocateShared(llvm::ArrayRef<int64_t> shape, mlir::Type element);
  void barrier();
  /// The `value` of the lane whose index differs by `mask`. The whole warp has to take part.
  mlir::Value shuffleXor(mlir::Value value, int mask);

  OutlinedKernel finish(llvm::StringRef kind);

private:
  void captureHostValues();

  OutlinedKernel kernel;
  mlir::Block *body = nullptr;
  mlir::Value threadIndex;
  mlir::Value blockIndex;
};

} // namespace ah

#endif
