#include "../Version.h"

#include "ah/Pipelines/Pipelines.h"
#include "ah/Transforms/Passes.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

extern "C" int ahOptMain(int argc, char **argv) {
  mlir::DialectRegistry registry;
  ah::registerDialects(registry);
  mlir::registerAllPasses();
  ah::addVersionPrinter();
  ah::registerPassesAndPipelines({.heuristics = ah::HeuristicOptions::fromEnvironment()});
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "AutoHeuristic for MLIR", registry));
}
