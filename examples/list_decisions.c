/* The passes through MLIR's C API: decides, changes nothing, and prints each decision.
 *   list-decisions < FILE.mlir */
#include "ah-c/Passes.h"
#include "mlir-c/Pass.h"

#include <stdio.h>

static void printError(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stderr);
}

static MlirWalkResult printDecision(MlirOperation op, void *unused) {
  MlirAHDecision found;
  if (mlirAHOperationGetDecision(op, &found))
    printf("%.*s = %.*s (%.*s)\n", (int)found.heuristic.length, found.heuristic.data,
           (int)found.choice.length, found.choice.data, (int)found.source.length,
           found.source.data);
  return MlirWalkResultAdvance;
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirAHRegisterDialects(registry);
  mlirAHRegisterPasses(mlirStringRefCreateFromCString(HEURISTICS_DIR));
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);

  MlirModule module = mlirModuleCreateParseFromFile(context, mlirStringRefCreateFromCString("-"));
  MlirPassManager passes = mlirPassManagerCreate(context);
  MlirStringRef pipeline = mlirStringRefCreateFromCString(
      "builtin.module(ah-mixed-mm{decide-only}, ah-pad-mm{decide-only})");
  if (mlirModuleIsNull(module) ||
      mlirLogicalResultIsFailure(mlirParsePassPipeline(mlirPassManagerGetAsOpPassManager(passes),
                                                       pipeline, printError, NULL)) ||
      mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module))))
    return 1;
  mlirOperationWalk(mlirModuleGetOperation(module), printDecision, NULL, MlirWalkPreOrder);

  mlirPassManagerDestroy(passes);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}
