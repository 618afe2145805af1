#ifndef AH_LIB_RUNNER_IR_H
#define AH_LIB_RUNNER_IR_H

#include "ah/Runner/Compiler.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir {
class OpPassManager;
namespace func {
class FuncOp;
} // namespace func
} // namespace mlir

// IR lives in a context of the calling thread's own, and its errors are thrown as `Failure`.
namespace ah::runner {

mlir::OwningOpRef<mlir::ModuleOp> parse(const Source &source);

/// Returns the remarks of the decision passes among them.
std::vector<std::string> runPasses(mlir::ModuleOp module,
                                   llvm::function_ref<void(mlir::OpPassManager &)> populate);

/// Throws the errors that `work` emits, if it fails.
void diagnosed(mlir::MLIRContext *context, llvm::function_ref<bool()> work);

/// `file:line:column`.
std::string textOf(mlir::Location location);
/// A remark up to its reason: `file:line:column: name = choice (source): `.
std::string remarkStart(mlir::Location location, llvm::StringRef name, llvm::StringRef choice,
                        llvm::StringRef source);
[[noreturn]] void failAt(mlir::Operation *op, const llvm::Twine &message);

std::optional<Scalar> scalarOf(mlir::Type type);
/// Fails unless there is such a function, with a body.
mlir::func::FuncOp functionIn(mlir::ModuleOp module, llvm::StringRef name);
/// Fails unless that function takes and returns only static arrays.
Signature signatureOf(mlir::ModuleOp module, llvm::StringRef function);

/// Makes the entry public and gives it the source's argument shapes.
void prepareEntry(mlir::ModuleOp module, const Source &source);

/// Compiles a module of the LLVM dialect for this process.
std::map<std::string, EntryPoint> jit(mlir::ModuleOp module, bool optimize);

} // namespace ah::runner

#endif
