#include "Decider.h"

#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/Features.h"

#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace ah {

LogicalResult checkChoiceName(StringRef name, Location location) {
  if (name.empty() || name == StringRef(kOrigChoice) || name == StringRef(kPadChoice) ||
      KernelConfig::parse(name))
    return success();
  return emitError(location) << "cannot force '" << name
                             << "': no decision has this choice; the choices are orig, pad, extern "
                                "and the names of kernels";
}

Context withRows(const Context &features, const FeatureValue &rows) {
  Context changed;
  for (const Feature &feature : features.features())
    changed.add(feature.name, feature.name == "m" ? rows : feature.value);
  return changed;
}

static void maskDynamicRows(const Contraction &contraction, Context &features) {
  if (contraction.hasDynamicRows())
    features = withRows(features, std::string(kDynamicFeature));
}

StringRef Decider::forced(Operation *op) const {
  if (auto choice = op->getAttrOfType<StringAttr>(AHDialect::kForceAttr))
    return choice;
  return options.force;
}

bool Decider::collects(std::string_view name, const Contraction &contraction) const {
  return options.heuristics.collects(name) && contraction.onTensors() &&
         !contraction.hasDynamicRows() && !contraction.op->getParentOfType<VariantsOp>();
}

FailureOr<Answer> Decider::choose(Operation *op, const Question &question) const {
  llvm::Expected<Answer> answer = advisor.choose(question);
  if (!answer)
    return emitError(op->getLoc(), toString(answer.takeError()));
  return *answer;
}

static remark::RemarkOpts remarkAbout(Operation *op, StringRef name, StringRef category) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  return remark::RemarkOpts::name(name).category(category).function(function ? function.getName()
                                                                             : "");
}

static auto describe(const Context &features) {
  return remark::detail::LazyTextBuild{"features", [&features] {
                                         std::string text;
                                         for (const Feature &feature : features.features())
                                           text += (text.empty() ? "" : " ") + feature.name + "=" +
                                                   feature.text();
                                         return text;
                                       }};
}

DecisionAttr Decider::record(const Contraction &contraction, std::string_view name,
                             Context features, const Answer &answer) const {
  Operation *op = contraction.op;
  maskDynamicRows(contraction, features);
  StringRef source = nameOf(answer.source);
  auto decision = DecisionAttr::get(op->getContext(), name, answer.choice, source);
  op->setDiscardableAttr(AHDialect::kDecisionAttr, decision);
  op->setDiscardableAttr(AHDialect::kFeaturesAttr, FeaturesAttr::get(op->getContext(), features));
  remark::passed(op->getLoc(), remarkAbout(op, decision.getHeuristic(), category))
      << remark::metric("choice", answer.choice) << remark::metric("source", source)
      << remark::reason("{0}", answer.reason) << describe(features);
  return decision;
}

/// Those of every decision that the product takes part in.
static Context featuresOf(const Problem &problem, const Padding &padding) {
  if (problem.isMixed())
    return mixedContext(problem);
  Context features = mmContext(problem);
  Context forPadding = padContext(problem, padding);
  for (const Feature &feature : forPadding.features())
    if (!features.find(feature.name))
      features.add(feature.name, feature.value);
  return features;
}

void Decider::annotate(const Contraction &contraction) const {
  Operation *op = contraction.op;
  if (op->hasAttr(AHDialect::kDecisionAttr))
    return;
  Context features = featuresOf(contraction.problem, paddingOf(contraction));
  maskDynamicRows(contraction, features);
  op->setDiscardableAttr(AHDialect::kFeaturesAttr, FeaturesAttr::get(op->getContext(), features));
  if (!quiet)
    remark::analysis(op->getLoc(), remarkAbout(op, "matched", category)) << describe(features);
}

void Decider::leaveAlone(Operation *op, const Twine &reason) const {
  if (!quiet && !op->hasAttr(AHDialect::kDecisionAttr))
    remark::missed(op->getLoc(), remarkAbout(op, "left-alone", category))
        << remark::reason("{0}", reason.str());
}

} // namespace ah
