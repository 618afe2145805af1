// A host learns a decision of its own: the tile of each two-dimensional `linalg.transpose`.
//   AH_COLLECT=transpose_tile own-decision FILE.mlir MODELS > variants.mlir
//   ah-runner collect transpose_tile variants.mlir --target cpu -o log.txt
//   ah train log.txt -o MODELS/transpose_tile.json
//   own-decision FILE.mlir MODELS
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Heuristic/Advisor.h"
#include "ah/Matmul/Features.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static const llvm::ExitOnError orExit("error: ");

/// A size of 0 leaves the op whole.
static void tile(linalg::LinalgOp op, const std::string &choice) {
  int64_t size = std::stoi(choice);
  IRRewriter rewriter(op);
  FailureOr<linalg::TiledLinalgOp> tiled =
      linalg::tileLinalgOp(rewriter, op, linalg::LinalgTilingOptions().setTileSizes({size, size}));
  if (succeeded(tiled))
    rewriter.replaceOp(op, tiled->tensorResults);
}

/// Replaces `op` by an `ah.variants` with one region for each choice.
static void emitVariants(linalg::TransposeOp op, const ah::Question &question, StringRef selected) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<StringRef> choices(question.choices.begin(), question.choices.end());
  auto variants = ah::VariantsOp::create(
      b, op->getResultTypes(), op->getOperands(), question.id.name, question.id.backend,
      ah::FeaturesAttr::get(b.getContext(), question.context), b.getStrArrayAttr(choices),
      llvm::find(choices, selected) - choices.begin(), choices.size());
  for (auto [choice, region] : llvm::zip(question.choices, variants.getVariants())) {
    Block *body = b.createBlock(&region, {}, op->getOperandTypes(), {b.getLoc(), b.getLoc()});
    Operation *copy = b.clone(*op);
    copy->setOperands(body->getArguments());
    ah::YieldOp::create(b, copy->getResults());
    tile(cast<linalg::LinalgOp>(copy), choice);
  }
  op->replaceAllUsesWith(variants);
  op.erase();
}

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "usage: own-decision FILE.mlir MODELS\n";
    return 1;
  }
  DialectRegistry registry;
  registerAllDialects(registry);
  ah::registerAHDialect(registry);
  MLIRContext context(registry);
  context.loadDialect<ah::AHDialect, scf::SCFDialect>();
  auto module = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!module)
    return 1;

  ah::HeuristicOptions options = ah::HeuristicOptions::fromEnvironment();
  options.heuristicsFolder = argv[2];
  std::unique_ptr<ah::Advisor> advisor = orExit(ah::Advisor::create(options));

  module->walk([&](linalg::TransposeOp op) {
    ShapedType type = op.getInput().getType();
    if (!isa<RankedTensorType>(type) || !type.hasStaticShape() || type.getRank() != 2)
      return;
    ah::Question question;
    question.id = ah::decisionId("transpose_tile", *ah::findTarget("cpu"), "example");
    question.context.add("rows", type.getDimSize(0)).add("columns", type.getDimSize(1));
    question.choices = {"0", "8", "32"};
    question.fallback = "0";
    ah::Answer answer = orExit(advisor->choose(question));
    llvm::errs() << type << ": tile " << answer.choice << " (" << nameOf(answer.source) << ")\n";
    if (options.collects(question.id.name))
      emitVariants(op, question, answer.choice);
    else
      tile(op, answer.choice);
  });
  module->print(llvm::outs());
}
