/* The dialect and the passes, for a host that uses MLIR through its C API. */
#ifndef AH_C_PASSES_H
#define AH_C_PASSES_H

/* NOLINTBEGIN(modernize-*): this is C. */
#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds the `ah` dialect, and every upstream dialect and interface that the pipelines need. */
void mlirAHRegisterDialects(MlirDialectRegistry registry);

/* Makes the passes and pipelines known to `mlirParsePassPipeline`. Call it once in a process.
 * `heuristics` is the folder of models for a pass that names none. */
void mlirAHRegisterPasses(MlirStringRef heuristics);

/* The strings live as long as the context. */
typedef struct {
  MlirStringRef heuristic;
  MlirStringRef choice;
  MlirStringRef source;
} MlirAHDecision;

/* Returns whether a pass has left a decision on `op`, and if so stores it. */
bool mlirAHOperationGetDecision(MlirOperation op, MlirAHDecision *decision);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
