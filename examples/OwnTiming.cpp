// A host with its own back end learns `pad_mm` from its own timing function.
//   own-timing FILE.mlir log.txt
//   ah train log.txt -o MODELS/pad_mm.json
//   ah-opt FILE.mlir --ah-pad-mm=heuristics=MODELS
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Heuristic/Advisor.h"
#include "ah/Matmul/Features.h"
#include "ah/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

static const llvm::ExitOnError orExit("error: ");

/// A real host would compile and run the region here. This one simulates a machine whose products
/// are four times slower on sizes that are no multiple of 8.
static double milliseconds(Region &variant) {
  double nanoseconds = 0;
  for (Operation &op : variant.front()) {
    if (op.hasAttr(ah::AHDialect::kSetupAttr))
      continue;
    if (auto copy = dyn_cast<tensor::PadOp>(op))
      nanoseconds += 200.0 * static_cast<double>(copy.getType().getNumElements());
    if (auto product = dyn_cast<linalg::LinalgOp>(op); product && product.getNumReductionLoops()) {
      SmallVector<int64_t> sizes = product.getStaticLoopRanges();
      bool aligned = llvm::all_of(sizes, [](int64_t size) { return size % 8 == 0; });
      nanoseconds += static_cast<double>(llvm::product_of(sizes)) * (aligned ? 1 : 4);
    }
  }
  return nanoseconds / 1e6;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "usage: own-timing FILE.mlir LOG\n";
    return 1;
  }
  DialectRegistry registry;
  registerAllDialects(registry);
  MLIRContext context(registry);
  auto module = parseSourceFile<ModuleOp>(argv[1], &context);

  ah::DecisionOptions options;
  options.heuristics.collect = {"pad_mm"};
  options.heuristics.use.emplace();
  options.heuristics.logPath = argv[2];
  options.advisor = orExit(ah::Advisor::create(options.heuristics, ah::matmulRegistry()));
  PassManager passes(&context);
  passes.addPass(ah::createPadMMPass(options));
  if (!module || failed(passes.run(*module)))
    return 1;

  const ah::Target &target = **ah::resolveTarget(*module);
  module->walk([&](ah::VariantsOp op) {
    std::vector<ah::Measurement> times;
    for (auto [index, region] : llvm::enumerate(op.getVariants()))
      times.push_back({op.getChoice(index).str(), milliseconds(region)});
    orExit(options.advisor->record(ah::decisionId(op.getHeuristic(), target, op.getBackend()),
                                   op.getFeatures().toContext(), times));
    op.replaceBySelected();
  });
  module->print(llvm::outs());
}
