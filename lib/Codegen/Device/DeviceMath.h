#ifndef AH_CODEGEN_DEVICE_DEVICEMATH_H
#define AH_CODEGEN_DEVICE_DEVICEMATH_H

namespace mlir {
class Operation;
} // namespace mlir

namespace ah {

/// Rewrites the math ops in `module` into what the device has instructions for, as there is no
/// libdevice. Returns one that it could not rewrite, or null if there is none.
mlir::Operation *expandDeviceMath(mlir::Operation *module);

} // namespace ah

#endif
