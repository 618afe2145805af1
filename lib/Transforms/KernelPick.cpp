#include "Decider.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/CostModel.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace ah {

bool runsOnLibrary(const Decider &decider, const Problem &problem) {
  return !problem.isMixed() && decider.options.backend == kCublasBackend;
}

Question questionOf(const Decider &decider, const Problem &problem,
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

/// The kernel for `problem`. With `fewestRows` it is one of several that share a dynamic m: a
/// generated one that is also legal from there on.
static FailureOr<Answer> pickOne(const Decider &decider, Operation *op, const Problem &problem,
                                 std::optional<int64_t> fewestRows = std::nullopt) {
  Problem smallest = problem;
  smallest.m = fewestRows.value_or(problem.m);
  StringRef forced = decider.forced(op);
  if (std::optional<KernelConfig> config = kernelNamed(forced, problem)) {
    std::optional<std::string> why = whyIllegal(problem, *config, *decider.target);
    if (!why)
      why = whyIllegal(smallest, *config, *decider.target);
    if (runsOnLibrary(decider, problem) && config->family != Family::Extern)
      why = "the cublas back end runs no generated kernel on a dense product";
    if (why)
      return emitError(op->getLoc()) << "cannot force '" << forced << "': " << *why;
    return Answer{choiceName(problem, *config), Source::Override, "it is forced"};
  }

  std::string library = choiceName(problem, KernelConfig{});
  if (runsOnLibrary(decider, problem))
    return Answer{library, Source::Fallback, "the back end is cublas"};
  std::vector<KernelConfig> configs =
      candidates(problem, *decider.target, decider.options.allowExtern && !fewestRows);
  if (fewestRows)
    std::erase_if(configs, [&](const KernelConfig &config) {
      return whyIllegal(smallest, config, *decider.target).has_value();
    });
  if (configs.empty())
    return Answer{library, Source::Fallback, "no generated kernel fits this product"};

  bool narrowed = !problem.isMixed() && keepForcedPadding(configs, forced);
  FailureOr<Answer> answer = decider.choose(op, questionOf(decider, problem, configs));
  if (succeeded(answer) && narrowed)
    return Answer{answer->choice, Source::Override, "'" + forced.str() + "' is forced"};
  return answer;
}

/// Ranges end where some tile's rows do, as the best kernel changes little in between.
static int64_t endOfRange(int64_t first, const Target &target) {
  if (target.isCpu())
    return GemmOp::kSlabRows;
  auto power = static_cast<int64_t>(llvm::PowerOf2Ceil(first));
  return power <= 16 ? power : llvm::alignTo(first, std::clamp<int64_t>(power / 16, 8, 128));
}

static FailureOr<KernelPick> pickForEachRange(const Decider &decider, Operation *op,
                                              Problem problem) {
  KernelPick pick{{.source = Source::Override}};
  for (int64_t first = 1; first <= GemmOp::kSlabRows; first = problem.m + 1) {
    problem.m = endOfRange(first, *decider.target);
    FailureOr<Answer> answer = pickOne(decider, op, problem, first);
    if (failed(answer))
      return failure();
    KernelConfig config = *KernelConfig::parse(answer->choice);
    if (config.family == Family::Extern)
      return KernelPick{*answer};
    if (pick.rowKernels.empty() || pick.rowKernels.back() != config) {
      pick.rowKernels.push_back(config);
      pick.rowLimits.emplace_back();
    }
    pick.rowLimits.back() = problem.m;
    // The source of the whole is the least certain of its parts.
    pick.answer = {answer->choice, std::max(pick.answer.source, answer->source)};
  }
  pick.rowKernels.pop_back();
  pick.rowLimits.pop_back();
  pick.answer.reason = "m is dynamic";
  for (auto [limit, config] : llvm::zip(pick.rowLimits, pick.rowKernels))
    pick.answer.reason += llvm::formatv("; up to {0}: {1}", limit, config.name());
  return pick;
}

FailureOr<KernelPick> pickKernel(Decider &decider, const Contraction &contraction) {
  Operation *op = contraction.op;
  if (!contraction.hasDynamicRows()) {
    FailureOr<Answer> answer = pickOne(decider, op, contraction.problem);
    if (failed(answer))
      return failure();
    return KernelPick{*answer};
  }
  std::tuple key(decider.target, decider.forced(op), mmContext(contraction.problem).key());
  if (auto known = decider.dynamicPicks.find(key); known != decider.dynamicPicks.end())
    return known->second;
  FailureOr<KernelPick> pick = pickForEachRange(decider, op, contraction.problem);
  if (succeeded(pick))
    decider.dynamicPicks[key] = *pick;
  return pick;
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

FailureOr<std::vector<KernelConfig>>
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

} // namespace ah
