// The whole pipeline in a host's pass manager.
//   compile-to-ptx FILE.mlir PTX_FOLDER
#include "ah/Pipelines/Pipelines.h"
#include "ah/Transforms/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "usage: compile-to-ptx FILE.mlir PTX_FOLDER\n";
    return 1;
  }
  mlir::DialectRegistry registry;
  ah::registerDialects(registry);
  mlir::MLIRContext context(registry);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);

  ah::DecisionOptions decisions;
  decisions.target = "h100";
  decisions.heuristics.heuristicsFolder = HEURISTICS_DIR;
  decisions.allowExtern = false;
  ah::GpuLoweringOptions lowering;
  lowering.ptxDir = argv[2];
  mlir::PassManager passes(&context);
  ah::populatePipeline(passes, decisions, lowering);
  if (!module || mlir::failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
}
