#include "Decider.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/CostModel.h"
#include "ah/Matmul/PadCost.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace ah {

/// Where, product, decision, choice, source, and the gain or the reason.
using Row = std::array<std::string, 6>;

static std::string placeOf(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "?";
  return llvm::formatv("{0}:{1}", llvm::sys::path::filename(place.getFilename()), place.getLine());
}

static std::string describe(const Problem &problem, bool dynamicRows) {
  return llvm::formatv("{0}{1}x{2}x{3} {4}*{5}",
                       problem.batch == 1 ? "" : std::to_string(problem.batch) + "x",
                       dynamicRows ? "?" : std::to_string(problem.m), problem.k, problem.n,
                       nameOf(problem.lhs.type), nameOf(problem.rhs.type));
}

/// Over the library call on the operands as they lie.
static double predictedGain(const Problem &problem, const Context &features, StringRef choice,
                            const Target &target) {
  if (choice == StringRef(kPadChoice))
    return paddingGain(problem, llvm::expectedToOptional(paddingOf(features)).value_or(Padding()),
                       target);
  std::optional<KernelConfig> config = KernelConfig::parse(choice);
  if (!config || whyIllegal(problem, *config, target))
    return 1;
  return estimate(problem, KernelConfig{}, target).microseconds /
         estimate(problem, *config, target).microseconds;
}

static std::optional<Row> decidedRow(Operation *op, const Target &target) {
  auto decision = op->getAttrOfType<DecisionAttr>(AHDialect::kDecisionAttr);
  auto variants = dyn_cast<VariantsOp>(op);
  auto attribute =
      variants ? variants.getFeatures() : op->getAttrOfType<FeaturesAttr>(AHDialect::kFeaturesAttr);
  if (!decision || !attribute)
    return std::nullopt;
  Context features = attribute.toContext();
  const Feature *rows = features.find("m");
  bool dynamicRows = rows && rows->text() == kDynamicFeature;
  if (dynamicRows)
    features = withRows(features, GemmOp::kSlabRows);
  std::optional<Problem> problem = llvm::expectedToOptional(problemOf(features));
  if (!problem)
    return std::nullopt;
  double gain = predictedGain(*problem, features, decision.getChoice(), target);
  return Row{placeOf(op),
             describe(*problem, dynamicRows),
             decision.getHeuristic().str(),
             decision.getChoice().str(),
             decision.getSource().str(),
             llvm::formatv("{0:F2}x", gain)};
}

void printSummary(Operation *root, const Target &target, raw_ostream &stream) {
  std::vector<Row> rows = {
      {"where", "m x k x n", "decision", "choice", "source", "predicted gain"}};
  int leftAlone = 0;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (std::optional<Row> row = decidedRow(op, target)) {
      rows.push_back(*row);
      return WalkResult::skip();
    }
    if (!resemblesContraction(op))
      return WalkResult::advance();
    if (llvm::Expected<Contraction> match = matchContraction(op)) {
      rows.push_back({placeOf(op), describe(match->problem, match->hasDynamicRows()), "-", "-", "-",
                      match->problem.isMixed() ? "left to --ah-mixed-mm" : "left to --ah-mm"});
    } else {
      rows.push_back(
          {placeOf(op), "-", "-", "-", "-", "left alone: " + toString(match.takeError())});
      ++leftAlone;
    }
    return WalkResult::skip();
  });

  std::array<size_t, std::tuple_size_v<Row> - 1> widths = {};
  for (const Row &row : rows)
    for (auto [width, cell] : llvm::zip(widths, row))
      width = std::max(width, cell.size());
  // One write, because passes on other functions may be printing too.
  std::string table;
  for (const Row &row : rows) {
    for (auto [width, cell] : llvm::zip(widths, row))
      table += cell + std::string(width + 2 - cell.size(), ' ');
    table += row.back() + "\n";
  }
  table += llvm::formatv("{0} matched, {1} left alone\n", rows.size() - 1 - leftAlone, leftAlone);
  stream << table;
}

} // namespace ah
