#include "Referee.h"

#include "ah/Heuristic/Advisor.h"
#include "ah/Runner/Failure.h"
#include "ah/Runner/Operands.h"
#include "ah/Runner/Timing.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <numeric>

namespace ah::runner {
namespace {

/// Small enough that no f16 sum overflows.
constexpr float kInputScale = 0x1p-4F;
/// A graph this long makes the cost of starting it, which all variants share, about 2% of the time.
constexpr double kGraphMicroseconds = 200;
constexpr double kMostCalls = 64;
/// A lone launch is a few microseconds noisy, and gains nothing from dependent launch.
constexpr double kHopelessFactor = 1.25;
constexpr double kHopelessMargin = 4;
constexpr double kLongCallMicroseconds = 20e3;

/// How far two correct float results may be apart, relative to the largest element: two units in
/// the last place of bf16, which also covers TF32 and a scale that moved across the sum.
constexpr double kTolerance = 0x1p-6;

class Referee {
public:
  Referee(Session &session, const Contest &contest)
      : session(session), contest(contest), operands(session, contest.signature),
        rotations(contest.variants.size()), timers(contest.variants.size()) {
    operands.randomize(kInputScale, kInputScale);
  }

  /// Runs the variant once, throws if its results are wrong, and returns a rough time.
  double qualify(size_t index) {
    const Variant &variant = contest.variants[index];
    if (!variant.error.empty())
      throw Failure(variant.error);
    const Rotation &rotation = *(rotations[index] = prepare(variant));
    for (size_t i : operands.outputs())
      operands.buffer(i).poison();
    double time = timeFirstCall(session, variant.body, rotation);
    checkResults();
    // The first call may have loaded code, which only a long call does not feel.
    if (time < kLongCallMicroseconds || callsLibrary(variant.choice)) {
      ColdTimer lone(session, variant.body, rotation, 1);
      time = std::min(time, lone.microseconds());
      // A stall of the host must not rule a variant out.
      if ((index == 0 || isHopeless(time)) && time < kLongCallMicroseconds)
        time = std::min(time, lone.microseconds());
    }
    quickest = std::min(quickest, time);
    return time;
  }

  /// Replaces the rough time by a closer one, or adds another, unless the variant is hopeless.
  void time(size_t index, std::vector<double> &times) {
    if (!timers[index]) {
      if (isHopeless(times[0]))
        return;
      auto calls = static_cast<int>(std::clamp(kGraphMicroseconds / quickest, 1.0, kMostCalls));
      timers[index].emplace(session, contest.variants[index].body, *rotations[index], calls);
      times.clear();
    }
    times.push_back(timers[index]->microseconds());
  }

private:
  bool isHopeless(double time) const {
    return contest.variants.size() > 2 && time > kHopelessFactor * quickest + kHopelessMargin;
  }

  /// The operands of the variant's body. Most variants have no setup, and share theirs.
  std::shared_ptr<Rotation> prepare(const Variant &variant) {
    std::vector<void *> addresses = operands.addresses();
    if (!variant.setup) {
      if (!common)
        common = std::make_shared<Rotation>(session.machine, contest.signature, addresses);
      return common;
    }
    size_t count = contest.signature.arguments.size();
    for (const ArrayType &type : variant.setup->signature.results)
      addresses.insert(addresses.begin() + static_cast<ptrdiff_t>(count++),
                       prepared.emplace_back(session.machine, type.bytes()).data());
    variant.setup->call(std::span(addresses).first(count));
    return std::make_shared<Rotation>(session.machine, variant.body.signature, addresses);
  }

  void checkResults() {
    if (!baseline) {
      baseline = operands.snapshot();
      return;
    }
    for (auto [i, expected] : llvm::zip(operands.outputs(), *baseline)) {
      const ArrayType &type = operands.type(i);
      double distance = session.tools.distance(type, operands.buffer(i).data(), expected.data());
      if (distance > kTolerance)
        throw Failure(llvm::formatv("{0} differs from the first variant's by {1:e1} of its largest "
                                    "element",
                                    operands.name(i), distance));
    }
  }

  Session &session;
  const Contest &contest;
  Operands operands;
  std::vector<Buffer> prepared;
  std::shared_ptr<Rotation> common;
  std::vector<std::shared_ptr<Rotation>> rotations;
  std::vector<std::optional<ColdTimer>> timers;
  /// The results of the first variant that ran.
  std::optional<std::vector<Buffer>> baseline;
  double quickest = INFINITY;
};

} // namespace

double Score::median() const {
  std::vector<double> sorted = times;
  llvm::sort(sorted);
  return sorted.empty() ? INFINITY
                        : std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

std::vector<Score> judge(Session &session, Shift &shift, size_t item, const std::string &label,
                         const Contest &contest, int repetitions) {
  session.tools.await(contest.signature);
  Referee referee(session, contest);
  std::vector<Score> scores(contest.variants.size());
  auto forEachSound = [&](const std::function<void(size_t, Score &)> &step) {
    for (size_t i = 0; i < scores.size(); ++i) {
      const std::string &choice = contest.variants[i].choice;
      if (scores[i].error.empty())
        scores[i].error =
            shift.attempt(item, label + choice, callsLibrary(choice), [&] { step(i, scores[i]); })
                .value_or("");
      if (!scores[i].error.empty())
        scores[i].times.clear();
    }
  };
  forEachSound([&](size_t i, Score &score) { score.times = {referee.qualify(i)}; });
  // In rounds, so that a change of the GPU's clock touches all variants alike.
  for (int round = 0; round < repetitions; ++round)
    forEachSound([&](size_t i, Score &score) { referee.time(i, score.times); });
  return scores;
}

void logScores(const Session &session, const Contest &contest, std::span<const Score> scores) {
  std::vector<Measurement> rows;
  for (auto [variant, score] : llvm::zip(contest.variants, scores)) {
    if (score.times.empty())
      rows.push_back({variant.choice, INFINITY});
    // Digits below a nanosecond would only make the log longer.
    for (double microseconds : score.times)
      rows.push_back({variant.choice, std::max(std::round(microseconds * 1e3), 1.0) / 1e6});
  }
  orThrow(session.decisions.advisor->record(contest.id, contest.context, rows));
}

} // namespace ah::runner
