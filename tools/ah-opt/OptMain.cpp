#include "ah/Dialect/AH/AHDialect.h"
#include "ah/Transforms/Passes.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

extern "C" int ahOptMain(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  ah::registerAHDialect(registry);
  ah::registerDecisionPasses({.heuristics = ah::HeuristicOptions::fromEnvironment()});
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "AutoHeuristic for MLIR", registry));
}
