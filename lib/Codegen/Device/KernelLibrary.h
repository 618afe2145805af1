#ifndef AH_CODEGEN_DEVICE_KERNELLIBRARY_H
#define AH_CODEGEN_DEVICE_KERNELLIBRARY_H

#include "ah/Codegen/LoweringOptions.h"
#include "ah/Matmul/Target.h"

#include "mlir/IR/BuiltinOps.h"

namespace ah {

/// The kernels that one module launches.
class KernelLibrary {
public:
  struct Kernel {
    /// The entry's name in the PTX, and the function's name as `build` makes it.
    std::string symbol;
    std::string name;
    mlir::Location loc;
    std::function<void(mlir::OpBuilder &)> build;
    /// Whether the library, and not `build`, makes the kernel wait for its predecessor.
    bool addWait = false;
    /// Set by `compile`, and valid for as long as the library.
    llvm::StringRef ptx;
  };

  KernelLibrary(const Target &target, GpuLoweringOptions options);

  bool launchesEarly() const { return options.dependentLaunch && target.isHopper(); }

  /// Returns the kernel's symbol, which also tells the chip and the kind of launch apart. `build`
  /// is called later, on any thread, and only if no kernel of this symbol is known.
  std::string add(const std::string &name, mlir::Location loc,
                  std::function<void(mlir::OpBuilder &)> build, bool addWait);

  /// Reports the first failure at its kernel's location. Kept kernels are added to `module`.
  mlir::LogicalResult compile(mlir::ModuleOp module);

  const std::map<std::string, Kernel> &getKernels() const { return kernels; }

private:
  const Target &target;
  GpuLoweringOptions options;
  std::map<std::string, Kernel> kernels;
};

} // namespace ah

#endif
