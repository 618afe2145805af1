#include "ah/Dialect/AH/AHDialect.h"
#include "ah/Pipelines/Pipelines.h"
#include "ah/Transforms/Passes.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "AutoHeuristic", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) { ah::registerAHDialect(*registry); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "AutoHeuristic", LLVM_VERSION_STRING, [] {
            ah::registerPassesAndPipelines({.heuristics = ah::HeuristicOptions::fromEnvironment()});
          }};
}
