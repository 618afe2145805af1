#include "ah-c/Passes.h"

#include "ah/Dialect/AH/AHAttributes.h"
#include "ah/Dialect/AH/AHDialect.h"
#include "ah/Pipelines/Pipelines.h"
#include "ah/Transforms/Passes.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

void mlirAHRegisterDialects(MlirDialectRegistry registry) {
  ah::registerDialects(*unwrap(registry));
}

void mlirAHRegisterPasses(MlirStringRef heuristics) {
  ah::registerPassesAndPipelines({.heuristics = {.heuristicsFolder = unwrap(heuristics).str()}});
}

bool mlirAHOperationGetDecision(MlirOperation op, MlirAHDecision *decision) {
  auto found = unwrap(op)->getAttrOfType<ah::DecisionAttr>(ah::AHDialect::kDecisionAttr);
  if (found)
    *decision = {wrap(found.getHeuristic()), wrap(found.getChoice()), wrap(found.getSource())};
  return static_cast<bool>(found);
}
