#include "ah/Dialect/AH/AHDialect.h"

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
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "AutoHeuristic for MLIR", registry));
}
