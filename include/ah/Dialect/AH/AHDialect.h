#ifndef AH_DIALECT_AH_AHDIALECT_H
#define AH_DIALECT_AH_AHDIALECT_H

#include "mlir/IR/Dialect.h"

#include "ah/Dialect/AH/AHDialect.h.inc"

namespace ah {

/// Adds the dialect, and the bufferization model of `ah.gemm`.
void registerAHDialect(mlir::DialectRegistry &registry);

} // namespace ah

#endif
