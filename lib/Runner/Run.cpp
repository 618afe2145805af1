#include "Files.h"
#include "Outcome.h"
#include "Referee.h"

#include "ah/Heuristic/Advisor.h"
#include "ah/Matmul/Features.h"
#include "ah/Matmul/KernelConfig.h"
#include "ah/Runner/Commands.h"
#include "ah/Runner/Npy.h"

#include "llvm/Support/FormatVariadic.h"

#include <nlohmann/json.hpp>

namespace ah::runner {
namespace {

/// The library call is always timed, as the reference, but wins only where it may be picked.
size_t fastestAllowed(const Contest &contest, std::span<const Score> scores, bool allowExtern) {
  size_t best = contest.selected;
  for (auto [i, variant] : llvm::enumerate(contest.variants))
    if ((allowExtern || KernelConfig::parse(variant.choice) != KernelConfig{}) &&
        scores[i].median() < scores[best].median())
      best = i;
  return best;
}

/// Times and logs the collected decisions. Returns the fastest choice by the key of its features.
std::map<std::string, std::string> timeDecisions(Session &session, const Source &source,
                                                 int repetitions, llvm::raw_ostream &out) {
  std::map<std::string, std::string> winners;
  Shift shift;
  for (const Contest &contest : session.compiler.contests(source, session.decisions)) {
    session.requireOwnTarget();
    std::vector<Score> scores = judge(session, shift, 0, "", contest, repetitions);
    logScores(session, contest, scores);
    for (auto [variant, score] : llvm::zip(contest.variants, scores))
      if (!score.error.empty())
        llvm::errs() << "warning: " << variant.choice << " failed: " << score.error << "\n";
    size_t best = fastestAllowed(contest, scores, session.decisions.allowExtern);
    const std::string &winner = contest.variants[best].choice;
    winners[contest.context.key()] = winner;
    out << llvm::formatv("timed {0} choices of {1} into {2}; the fastest is {3}, {4:F2} us\n",
                         scores.size(), contest.id.name,
                         orThrow(session.decisions.advisor->logPath(contest.id)), winner,
                         scores[best].median());
  }
  return winners;
}

void saveOutputs(const Operands &operands, std::span<const std::string> paths) {
  for (auto [path, i] : llvm::zip(paths, operands.outputs()))
    orThrow(writeFile(path, toNpy(operands.type(i), operands.read(i))));
}

void printJson(const Session &session, const Source &source, const Outline &outline,
               const Outcome &outcome) {
  auto decisions = nlohmann::ordered_json::array();
  for (const Decision &decision : outline.decisions)
    decisions.push_back({{"location", decision.location},
                         {"heuristic", decision.heuristic},
                         {"choice", decision.choice},
                         {"source", decision.source}});
  outcome.printJson({{"file", source.name},
                     {"target", session.target.name},
                     {"device", session.machine.info().name},
                     {"decisions", decisions},
                     {"remarks", outline.remarks}},
                    outline);
}

} // namespace

int run(SessionOptions settings, const RunOptions &options) {
  Source source{options.file, readText(options.file), settings.entry};
  std::vector<NpyArray> inputs;
  for (const std::string &path : options.inputs) {
    inputs.push_back(NpyArray::parse(path, readFile(path)));
    source.argumentShapes.push_back(inputs.back().shape);
  }
  if (!options.shapes.empty() && !inputs.empty())
    throw Failure("--shape is for random inputs, and does not go with --input");
  source.dynamicShapes = options.shapes;
  source.keepDynamic = options.keepDynamic;
  bool autotunes = options.autotune != 0;
  if (autotunes) {
    settings.decisions.heuristics.collect = {std::string(kPadMM), std::string(kMixedMM),
                                             std::string(kMM)};
    settings.decisions.collectTop = options.autotune;
  }

  Session session(settings);
  llvm::raw_ostream &out = settings.json ? llvm::nulls() : llvm::outs();
  if (!session.machine.isGpu() && !session.target.isCpu())
    out << "running on the CPU the IR that was decided for " << session.target.name
        << "; its GPU kernels do not run\n";
  std::map<std::string, std::string> winners;
  if (!settings.decisions.heuristics.collect.empty())
    winners = timeDecisions(session, source, autotunes ? 3 : 1, out);
  if (!autotunes)
    winners.clear();

  auto [outline, function] = session.compiler.compile(source, session.decisions, winners);
  for (const std::string &remark : outline.remarks)
    out << remark << "\n";
  out.flush();
  session.tools.prefetch(outline.signature);

  Operands operands(session, outline.signature);
  if (options.outputs.size() > operands.outputs().size())
    throw Failure(llvm::formatv("--output names {0} files, but '{1}' has {2} outputs",
                                options.outputs.size(), source.entry, operands.outputs().size()));
  if (inputs.empty())
    operands.randomize();
  for (auto [i, input] : llvm::enumerate(inputs))
    operands.assign(i, input.as(operands.type(i)));

  std::optional<Verifier> verifier;
  if (options.checks.verify)
    verifier.emplace(session, operands,
                     session.compiler.reference(source, outline, session.decisions.allowTf32),
                     inputs.empty());
  Outcome outcome;
  outcome.execute(function, operands, verifier ? &*verifier : nullptr);
  saveOutputs(operands, options.outputs);
  if (options.checks.bench && outcome.error.empty())
    outcome.microseconds =
        benchmark(session.machine, function,
                  Rotation(session.machine, outline.signature, operands.addresses()));

  if (settings.json)
    printJson(session, source, outline, outcome);
  if (!outcome.error.empty())
    throw Failure(source.name + ": error: verification failed: " + outcome.error);
  out << source.entry << " on " << session.machine.info().name << ": " << outcome.text(outline)
      << "\n";
  return 0;
}

} // namespace ah::runner
