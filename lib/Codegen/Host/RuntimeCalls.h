#ifndef AH_CODEGEN_HOST_RUNTIMECALLS_H
#define AH_CODEGEN_HOST_RUNTIMECALLS_H

#include "ah/Matmul/Launch.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace ah {

class GemmOp;

/// Emits calls of the functions in `ah/Runtime/Calls.h` into functions that still work on memrefs.
class RuntimeCalls : public mlir::ImplicitLocOpBuilder {
public:
  explicit RuntimeCalls(mlir::ModuleOp module);
  ~RuntimeCalls();

  void moveBefore(mlir::Operation *op);

  /// Launches a kernel that was a `func.func` with parameters like `arguments`.
  void launch(llvm::StringRef symbol, LaunchShape shape, mlir::Value blocks,
              mlir::ValueRange arguments);
  /// Launches a generated kernel, whose addresses lie in the memrefs `buffers`.
  void launch(llvm::StringRef symbol, const LaunchShape &shape,
              llvm::ArrayRef<KernelArgument> arguments, mlir::ValueRange buffers);
  /// Defines the strings that the launches of `symbol` refer to.
  void embedKernel(llvm::StringRef symbol, llvm::StringRef ptx);

  /// `gemm` is one library call, as `createExpandGemmPass` leaves it.
  void blasGemm(GemmOp gemm);

  /// The device's copy of a constant, row-major memref.
  mlir::Value constant(mlir::Value hostBuffer);

private:
  mlir::Value call(llvm::StringRef name, mlir::ValueRange arguments, mlir::Type result = {});
  void callLaunch(llvm::StringRef symbol, const LaunchShape &shape, mlir::Value gridX,
                  mlir::ValueRange parameters);
  mlir::Value i32(int64_t value);
  mlir::Value i64(int64_t value);
  mlir::Value toLLVM(mlir::Value value);
  mlir::Value firstElement(mlir::Value buffer);
  mlir::Value advance(mlir::Value pointer, int64_t bytes);
  mlir::Value stackSlot(mlir::Type element, size_t count, unsigned alignment = 0);
  mlir::Value onStack(mlir::Type element, mlir::ValueRange values);
  mlir::Value addressOf(const Address &address, mlir::ValueRange buffers);
  mlir::Value encode(llvm::ArrayRef<TensorMap> maps, mlir::ValueRange buffers);

  mlir::ModuleOp module;
  std::unique_ptr<mlir::LLVMTypeConverter> converter;
  mlir::Type pointerType;
  llvm::StringSet<> declared;
};

} // namespace ah

#endif
