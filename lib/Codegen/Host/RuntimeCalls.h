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
struct GemmKernels;
struct KernelCall;

/// Emits calls of the functions in `ah/Runtime/Calls.h` into functions that still work on memrefs.
class RuntimeCalls : public mlir::ImplicitLocOpBuilder {
public:
  explicit RuntimeCalls(mlir::ModuleOp module);
  ~RuntimeCalls();

  void moveBefore(mlir::Operation *op);

  /// Launches a kernel that was a `func.func` with parameters like `arguments`.
  void launch(llvm::StringRef symbol, LaunchShape shape, mlir::Value blocks,
              mlir::ValueRange arguments);
  /// Launches the kernels `symbols` as `cases[index]` says, on the memrefs `operands`. The cases
  /// differ only in their numbers. A single one needs no `index`.
  void launch(llvm::ArrayRef<std::string> symbols, llvm::ArrayRef<GemmKernels> cases,
              mlir::Value index, mlir::ValueRange operands);
  /// Defines the strings that the launches of `symbol` refer to.
  void embedKernel(llvm::StringRef symbol, llvm::StringRef ptx);

  /// `gemm` is one library call, as `createExpandGemmPass` leaves it.
  void blasGemm(GemmOp gemm);

  /// The device's copy of a constant, row-major memref.
  mlir::Value constant(mlir::Value hostBuffer);

  /// Fails the call of the compiled function with `message`, unless `condition` holds.
  void require(mlir::Value condition, llvm::StringRef message);

private:
  /// One for each case of the launch that is being built.
  template <typename T>
  using Cases = llvm::ArrayRef<const T *>;

  mlir::Value call(llvm::StringRef name, mlir::ValueRange arguments, mlir::Type result = {});
  void callLaunch(llvm::StringRef symbol, mlir::ValueRange shape, mlir::ValueRange parameters);
  void launchOne(llvm::StringRef symbol, Cases<KernelCall> calls, mlir::ValueRange buffers);
  mlir::Value parameter(Cases<KernelArgument> arguments, mlir::ValueRange buffers);
  /// The run-time value of what `get` reads from the current case.
  template <typename T>
  mlir::Value number(mlir::Type type, Cases<T> cases, auto get);
  mlir::Value lookUp(llvm::ArrayRef<int64_t> numbers);
  mlir::Value addressOfConstant(mlir::Type type, mlir::Attribute contents);
  mlir::Value i32(int64_t value);
  mlir::Value i64(int64_t value);
  mlir::Value toLLVM(mlir::Value value);
  mlir::Value firstElement(mlir::Value buffer);
  mlir::Value advance(mlir::Value pointer, mlir::Value bytes);
  mlir::Value stackSlot(mlir::Type element, size_t count, unsigned alignment = 0);
  mlir::Value onStack(mlir::Type element, mlir::ValueRange values);
  mlir::Value addressOf(Cases<Address> addresses, mlir::ValueRange buffers);
  void encode(mlir::Value slot, Cases<TensorMap> maps, mlir::ValueRange buffers);

  mlir::ModuleOp module;
  std::unique_ptr<mlir::LLVMTypeConverter> converter;
  mlir::Type pointerType;
  llvm::StringSet<> declared;
  llvm::DenseMap<mlir::Attribute, mlir::StringAttr> constants;
  /// Which case of a launch holds, as an i64.
  mlir::Value caseIndex;
};

} // namespace ah

#endif
