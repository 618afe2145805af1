#include "Decider.h"
#include "Rewriter.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/CostModel.h"

using namespace mlir;

namespace ah {

static bool runsOnLibrary(const Decider &decider, const Problem &problem) {
  return !problem.isMixed() && decider.options.backend == kCublasBackend;
}

static Question questionOf(const Decider &decider, const Problem &problem,
                           std::span<const KernelConfig> configs) {
  Question question{decisionId(problem.isMixed() ? kMixedMM : kMM, *decider.target),
                    problem.isMixed() ? mixedContext(problem) : mmContext(problem)};
  for (const KernelConfig &config : configs)
    question.choices.push_back(choiceName(problem, config));
  if (!configs.empty())
    question.fallback = choiceName(problem, fastestByEstimate(problem, configs, *decider.target));
  return question;
}

/// The kernel that `name` stands for in this problem's decision. Each has its own name for the
/// library call, and both know `extern`.
static std::optional<KernelConfig> kernelNamed(StringRef name, const Problem &problem) {
  std::optional<KernelConfig> config = KernelConfig::parse(name);
  if (config && name != config->name() && name != choiceName(problem, *config))
    return std::nullopt;
  return config;
}

/// Under the `ah` back end, padding is a kernel that copies an operand. Drops the kernels that do
/// not agree with a forced `pad` or `orig`, unless none does.
static bool keepForcedPadding(std::vector<KernelConfig> &configs, std::string_view forced) {
  auto disagrees = [&](const KernelConfig &config) {
    return forced != (config.copies() ? kPadChoice : kOrigChoice);
  };
  return !llvm::all_of(configs, disagrees) && std::erase_if(configs, disagrees) > 0;
}

FailureOr<Answer> pickKernel(const Decider &decider, const Contraction &contraction) {
  const Problem &problem = contraction.problem;
  StringRef forced = decider.forced(contraction.op);
  if (std::optional<KernelConfig> config = kernelNamed(forced, problem)) {
    std::optional<std::string> why = whyIllegal(problem, *config, *decider.target);
    if (runsOnLibrary(decider, problem) && config->family != Family::Extern)
      why = "the cublas back end runs no generated kernel on a dense product";
    if (why)
      return emitError(contraction.op->getLoc()) << "cannot force '" << forced << "': " << *why;
    return Answer{choiceName(problem, *config), Source::Override, "it is forced"};
  }

  std::string library = choiceName(problem, KernelConfig{});
  if (runsOnLibrary(decider, problem))
    return Answer{library, Source::Fallback, "the back end is cublas"};
  std::vector<KernelConfig> configs =
      candidates(problem, *decider.target, decider.options.allowExtern);
  if (configs.empty())
    return Answer{library, Source::Fallback, "no generated kernel fits this product"};

  bool narrowed = !problem.isMixed() && keepForcedPadding(configs, forced);
  FailureOr<Answer> answer = decider.choose(contraction.op, questionOf(decider, problem, configs));
  if (succeeded(answer) && narrowed)
    return Answer{answer->choice, Source::Override, "'" + forced.str() + "' is forced"};
  return answer;
}

/// The best `count` of `configs`: by the model if it has a ranking, else by the estimate.
static FailureOr<std::vector<KernelConfig>> shortlist(const Decider &decider,
                                                      const Contraction &contraction,
                                                      std::vector<KernelConfig> configs,
                                                      size_t count) {
  const Problem &problem = contraction.problem;
  llvm::Expected<Ranking> ranking =
      decider.advisor.topK(questionOf(decider, problem, configs), count);
  if (!ranking)
    return emitError(contraction.op->getLoc(), toString(ranking.takeError()));
  std::ranges::sort(configs, {}, [&](const KernelConfig &config) {
    return std::tuple(llvm::find(ranking->choices, choiceName(problem, config)),
                      estimate(problem, config, *decider.target).microseconds, config.name());
  });
  configs.resize(count);
  return configs;
}

/// The library call, which is the reference, then the candidates, and the pick if it is neither.
static FailureOr<std::vector<KernelConfig>>
configsToTime(const Decider &decider, const Contraction &contraction, const KernelConfig &pick) {
  FailureOr<std::vector<KernelConfig>> configs =
      candidates(contraction.problem, *decider.target, /*allowExtern=*/false);
  if (size_t top = decider.options.collectTop; top != 0 && top < configs->size())
    configs = shortlist(decider, contraction, *configs, top);
  if (failed(configs))
    return failure();
  configs->insert(configs->begin(), KernelConfig{});
  if (!llvm::is_contained(*configs, pick))
    configs->push_back(pick);
  return configs;
}

static GemmOp buildGemm(Rewriter &rewriter, const Contraction &contraction,
                        const KernelConfig &config) {
  const Problem &problem = contraction.problem;
  const Operand &output = contraction.output;
  Value lhs = rewriter.read(contraction.lhs);
  Value rhs = rewriter.read(contraction.rhs);
  Value dest = contraction.onTensors() ? rewriter.empty(contraction.axes.shape(output.order),
                                                        contraction.epilogue->type)
                                       : rewriter.read(output);
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  SmallVector<Type> elements = {rewriter.getF32Type()};
  for (const Operand &input : contraction.inputs) {
    bool isDest = !contraction.onTensors() && input.value->element == output.value->element;
    inputs.push_back(isDest ? dest : rewriter.read(input));
    maps.push_back(rewriter.mapOf(output.order, isDest ? output.order : input.order));
    elements.push_back(input.value->type);
  }

  auto gemm =
      GemmOp::create(rewriter, contraction.onTensors() ? dest.getType() : Type(), lhs, rhs, inputs,
                     dest, KernelAttr::get(rewriter.getContext(), config.name()),
                     maps.empty() ? ArrayAttr() : rewriter.getAffineMapArrayAttr(maps),
                     contraction.lhsTransposed(), contraction.rhsTransposed(),
                     problem.rhs.type == ElementType::U8, problem.immutableRhs, problem.allowTf32);
  rewriter.inheritAttributes(gemm);

  OpBuilder::InsertionGuard guard(rewriter);
  SmallVector<Location> locations(elements.size(), rewriter.getLoc());
  ValueRange arguments =
      rewriter.createBlock(&gemm.getEpilogue(), {}, elements, locations)->getArguments();
  YieldOp::create(
      rewriter, rewriter.compute(contraction.epilogue, arguments.drop_front(), arguments.front()));
  return gemm;
}

/// Whether padding was decided for this op, or for the variant that holds it.
static bool followsPadding(Operation *op) {
  auto decision = op->getAttrOfType<DecisionAttr>(AHDialect::kDecisionAttr);
  return (decision && decision.getHeuristic() == StringRef(kPadMM)) || isPaddingVariant(op);
}

LogicalResult decideKernel(const Decider &decider, Contraction &contraction) {
  FailureOr<Answer> answer = pickKernel(decider, contraction);
  if (failed(answer))
    return failure();
  const Problem &problem = contraction.problem;
  KernelConfig pick = *KernelConfig::parse(answer->choice);
  Question question = questionOf(decider, problem, {});

  // With cuBLAS the only real decision is the padding, so that is the one that stays on record.
  bool hasChoices = !runsOnLibrary(decider, problem);
  DecisionAttr decision;
  if (hasChoices || !followsPadding(contraction.op))
    decision = decider.record(contraction.op, question.id.name, question.context, *answer);
  if (decider.options.decideOnly)
    return success();

  if (!hasChoices || !decider.collects(question.id.name, contraction)) {
    Rewriter rewriter(contraction);
    rewriter.replaceWith(buildGemm(rewriter, contraction, pick).getResult());
    return success();
  }

  FailureOr<std::vector<KernelConfig>> configs = configsToTime(decider, contraction, pick);
  if (failed(configs))
    return failure();
  Rewriter rewriter(contraction);
  rewriter.replaceWithVariants(
      questionOf(decider, problem, *configs), kGeneratedBackend, decision, [&](size_t index) {
        return buildGemm(rewriter, contraction, (*configs)[index]).getResult();
      });
  return success();
}

} // namespace ah
