#ifndef AH_DIALECT_AH_AHATTRIBUTES_H
#define AH_DIALECT_AH_AHATTRIBUTES_H

#include "ah/Heuristic/Context.h"
#include "ah/Matmul/KernelConfig.h"
#include "ah/Matmul/Target.h"

#include "mlir/IR/BuiltinAttributes.h"

#define GET_ATTRDEF_CLASSES
#include "ah/Dialect/AH/AHAttributes.h.inc"

#endif
