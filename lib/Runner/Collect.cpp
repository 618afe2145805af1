#include "Referee.h"
#include "Workers.h"

#include "ah/Heuristic/Advisor.h"
#include "ah/Matmul/Features.h"
#include "ah/Runner/Commands.h"
#include "ah/Runner/Failure.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace ah::runner {
namespace {

/// A product of three sizes of 8192 on a GPU, and of 200 on the CPU.
constexpr double kGpuGflop = 1100;
constexpr double kCpuGflop = 0.016;
/// Larger operands teach the wide samplers nothing new.
constexpr int64_t kWideBytes = int64_t{2} << 30;

class ProgressBar {
public:
  explicit ProgressBar(size_t total) : total(total) {}

  /// A terminal's line is redrawn; a file gets a line now and then.
  void show(size_t done, double seconds, double maxSeconds) {
    constexpr size_t kWidth = 30;
    bool redraws = llvm::errs().is_displayed();
    if (seconds - shownAt < (redraws ? 0.1 : 10))
      return;
    shownAt = seconds;
    double left = seconds * static_cast<double>(total - done) / static_cast<double>(done);
    if (maxSeconds > 0)
      left = std::clamp(maxSeconds - seconds, 0.0, left);
    auto whole = static_cast<int64_t>(left);
    llvm::errs() << llvm::formatv("[{0,-30}] {1}/{2}, {3}:{4,0+2} left{5}",
                                  std::string(kWidth * done / total, '#'), done, total, whole / 60,
                                  whole % 60, redraws ? "\033[K\r" : "\n");
  }

  static void clear() {
    if (llvm::errs().is_displayed())
      llvm::errs() << "\033[K";
  }

private:
  size_t total;
  double shownAt = 0;
};

/// Ratios of another choice's time to that of the pick.
class Gain {
public:
  void add(double other, double picked) {
    if (!std::isfinite(other / picked) || !std::isfinite(picked))
      return;
    logarithms += std::log(other / picked);
    ++count;
  }
  double geomean() const { return std::exp(logarithms / count); }

private:
  double logarithms = 0;
  int count = 0;
};

struct Shard {
  size_t index = 0;
  size_t count = 1;

  explicit Shard(llvm::StringRef text) {
    auto [first, second] = text.split('/');
    if (first.getAsInteger(10, index) || second.getAsInteger(10, count) || index >= count)
      throw Failure("bad --shard '" + text + "': give I/N, with I from 0 to N - 1");
  }
  size_t sizeOf(size_t total) const { return total / count + (index < total % count ? 1 : 0); }
  size_t at(size_t item) const { return item * count + index; }
};

Sampler samplerFor(const SessionOptions &settings, const CollectOptions &options,
                   const Target &target, int64_t memoryBytes) {
  double usual = target.isCpu() ? kCpuGflop : kGpuGflop;
  bool wide = options.sampler == Sampler::Kind::Wide;
  return {options.decision,
          options.sampler,
          &target,
          settings.seed,
          1e9 * (options.maxGflop > 0 ? options.maxGflop : usual),
          wide ? std::min(kWideBytes, memoryBytes / 4) : memoryBytes / 4};
}

struct Prepared {
  std::string name;
  std::vector<Contest> contests;
  /// With `--use-heuristic`, the region that each contest selects without a model.
  std::vector<size_t> fallbacks;
  /// Why it did not compile.
  std::string error;
};

class Collection {
public:
  Collection(const SessionOptions &settings, const CollectOptions &options,
             const std::vector<Subject> &subjects, Shift &shift)
      : options(options), subjects(subjects), shift(shift), json(settings.json), session(settings),
        shard(options.shard),
        sampler(samplerFor(settings, options, session.target, session.machine.info().memoryBytes)),
        total(shard.sizeOf(subjects.empty() ? options.samples : subjects.size())) {
    session.requireOwnTarget();
    if (options.useHeuristic) {
      withoutModels = session.decisions;
      withoutModels.advisor =
          orThrow(Advisor::create({.use = std::vector<std::string>()}, matmulRegistry()));
    } else if (options.subjects.files.empty()) {
      // Finds out now that the log cannot be written. A file's variants name their own back end.
      loggedInputs(decisionId(options.decision, session.target));
    }
  }

  int run() {
    Lookahead<Prepared> ahead(shift.firstItem(), total,
                              [this](size_t item, Workers &) { return prepare(item); });
    ProgressBar progress(total);
    for (size_t item = shift.firstItem(); item < total && !shift.outOfTime(); ++item) {
      measure(item, ahead.pop().get());
      progress.show(item + 1, shift.seconds(), options.limits.maxSeconds);
    }
    ProgressBar::clear();
    const Tally &tally = shift.tally();
    if (tally.succeeded == 0 && total > 0 && !resumed)
      throw Failure("no " + options.decision + " decision could be timed");
    summarize();
    return 0;
  }

private:
  /// What the decision's log held before this process added to it.
  const std::set<std::string> &loggedInputs(const DecisionId &id) {
    const Advisor &advisor = *session.decisions.advisor;
    std::string path = orThrow(advisor.logPath(id));
    std::scoped_lock lock(logsMutex);
    if (!logs.contains(path))
      logs[path] = orThrow(advisor.loggedContexts(id));
    return logs[path];
  }

  bool isDone(const Contest &contest) {
    bool logged = !options.useHeuristic && loggedInputs(contest.id).contains(contest.context.key());
    if (logged && options.resume)
      resumed = true;
    return logged && options.resume;
  }

  /// Runs on a worker.
  Prepared prepare(size_t item) {
    size_t index = shard.at(item);
    Subject subject = subjects.empty() ? Subject::of(sampler.sample(index)) : subjects[index];
    Prepared prepared{subject.source.name};
    try {
      prepared.contests =
          session.compiler.contests(subject.source, subject.adapt(session.decisions),
                                    [&](const Contest &contest) { return isDone(contest); });
      if (options.useHeuristic)
        prepared.fallbacks =
            session.compiler.selections(subject.source, subject.adapt(withoutModels));
    } catch (const Failure &failure) {
      if (!subjects.empty())
        throw;
      prepared.error = failure.what();
    }
    for (const Contest &contest : prepared.contests)
      session.tools.prefetch(contest.signature);
    return prepared;
  }

  void warn(const llvm::Twine &message) {
    ProgressBar::clear();
    llvm::errs() << "warning: " << message << "\n";
    ++shift.tally().failed;
  }

  void measure(size_t item, const Prepared &prepared) {
    if (!prepared.error.empty())
      return warn(prepared.error);
    if (prepared.contests.empty())
      ++shift.tally().skipped;
    // Nothing is logged until the last contest is over, as an incident starts the item again.
    std::vector<std::vector<Score>> results;
    try {
      for (const Contest &contest : prepared.contests) {
        std::string label = results.empty() ? "" : std::to_string(results.size()) + ":";
        results.push_back(judge(session, shift, item, label, contest, options.repetitions));
      }
    } catch (const Fault &) {
      throw;
    } catch (const Failure &failure) {
      warn(prepared.name + ": " + failure.what());
    }
    for (auto [i, scores] : llvm::enumerate(results)) {
      const Contest &contest = prepared.contests[i];
      for (auto [variant, score] : llvm::zip(contest.variants, scores))
        if (!score.error.empty())
          warn(prepared.name + ": " + variant.choice + " failed: " + score.error);
      if (llvm::all_of(scores, [](const Score &score) { return score.times.empty(); }))
        continue;
      if (options.useHeuristic)
        compare(scores, contest.selected, prepared.fallbacks[i]);
      else
        logScores(session, contest, scores);
      ++shift.tally().succeeded;
    }
  }

  void compare(std::span<const Score> scores, size_t selected, size_t fallback) {
    double picked = scores[selected].median();
    overFallback.add(scores[fallback].median(), picked);
    overFirst.add(scores.front().median(), picked);
    overBest.add(std::ranges::min(scores, {}, &Score::median).median(), picked);
  }

  void summarize() {
    const Tally &tally = shift.tally();
    nlohmann::ordered_json fields = {{"timed", tally.succeeded},
                                     {"failures", tally.failed},
                                     {"skipped", tally.skipped},
                                     {"seconds", shift.seconds()}};
    std::string text = llvm::formatv(
        "timed {0} inputs in {1:F1} s ({2:F1} a second), with {3} failures and {4} skipped{5}\n",
        tally.succeeded, shift.seconds(), static_cast<double>(tally.succeeded) / shift.seconds(),
        tally.failed, tally.skipped, session.compiler.assemblySummary());
    if (options.useHeuristic) {
      double regret = 1 / overBest.geomean() - 1;
      fields["gain_over_fallback"] = overFallback.geomean();
      fields["gain_over_default"] = overFirst.geomean();
      fields["regret_geomean"] = regret;
      text +=
          llvm::formatv("in geomean the picks are {0:F3}x as fast as the fallback and {1:F3}x as "
                        "fast as the plain library call, and {2:P} behind the best choice\n",
                        overFallback.geomean(), overFirst.geomean(), regret);
    } else {
      std::scoped_lock lock(logsMutex);
      std::string paths = llvm::join(llvm::make_first_range(logs), ", ");
      fields["log"] = paths;
      text += paths.empty() ? "" : "the log is " + paths + "\n";
    }
    llvm::outs() << (json ? fields.dump(-1, ' ', false,
                                        nlohmann::ordered_json::error_handler_t::replace) +
                                "\n"
                          : text);
  }

  const CollectOptions &options;
  const std::vector<Subject> &subjects;
  Shift &shift;
  bool json;
  Session session;
  Shard shard;
  Sampler sampler;
  size_t total;
  std::mutex logsMutex;
  /// By path.
  std::map<std::string, std::set<std::string>> logs;
  /// Some input was passed over, as its log holds it.
  std::atomic<bool> resumed = false;
  DecisionOptions withoutModels;
  Gain overFallback;
  Gain overFirst;
  Gain overBest;
};

int listSamples(const SessionOptions &settings, const CollectOptions &options) {
  constexpr int64_t kUsualMemory = int64_t{80} << 30;
  const Target *target = settings.namedTarget();
  Sampler sampler =
      samplerFor(settings, options, target ? *target : *findTarget("h100"), kUsualMemory);
  Shard shard(options.shard);
  for (size_t item = 0; item < shard.sizeOf(options.samples); ++item)
    llvm::outs() << sampler.sample(shard.at(item)).text() << "\n";
  return 0;
}

} // namespace

int collect(SessionOptions settings, const CollectOptions &options) {
  std::vector<Subject> subjects = options.subjects.read(settings.entry);
  if (subjects.empty() && !llvm::is_contained({kPadMM, kMixedMM, kMM}, options.decision))
    throw Failure("there is no sampler for '" + options.decision +
                  "'; the decisions are pad_mm, mixed_mm and mm");
  if (options.repetitions < 1)
    throw Failure("--num-reps must be at least 1");
  if (options.list)
    return listSamples(settings, options);

  DecisionOptions &decisions = settings.decisions;
  if (options.decision == kPadMM && decisions.backend == kGeneratedBackend)
    throw Failure("under the ah back end, padding is a choice of mm; collect that");
  if (options.decision == kPadMM)
    decisions.backend = decisions.backend.empty() ? kCublasBackend : decisions.backend;
  decisions.heuristics.collect = {options.decision};
  decisions.heuristics.use.emplace(options.useHeuristic ? 1 : 0, options.decision);
  return supervise(options.limits, settings.usesGpu(), [&](Shift &shift) {
    return Collection(settings, options, subjects, shift).run();
  });
}

} // namespace ah::runner
