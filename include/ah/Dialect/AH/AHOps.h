#ifndef AH_DIALECT_AH_AHOPS_H
#define AH_DIALECT_AH_AHOPS_H

#include "ah/Dialect/AH/AHAttributes.h"
#include "ah/Dialect/AH/AHDialect.h"
#include "ah/Matmul/Problem.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "ah/Dialect/AH/AHOps.h.inc"

#endif
