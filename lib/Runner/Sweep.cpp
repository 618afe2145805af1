#include "Outcome.h"
#include "Workers.h"

#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/Features.h"
#include "ah/Runner/Commands.h"
#include "ah/Runner/Failure.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <nlohmann/json.hpp>

namespace ah::runner {
namespace {

/// A choice that has taken this many processes down is not run again.
constexpr int kFaultsPerChoice = 2;
constexpr const char *kReferenceStep = "the reference";
/// The choice of a function whose contractions do not all have the same one.
constexpr const char *kDefaultChoice = "default";

struct Entry {
  std::string choice;
  /// Empty unless it is the default pipeline's pick.
  std::string source;
  std::shared_future<Function> function;
};

struct Plan {
  Outline outline;
  std::vector<Entry> entries;
  std::shared_future<Function> reference;
};

class Sweep {
public:
  Sweep(const SessionOptions &settings, const SweepOptions &options,
        const std::vector<Subject> &subjects, Shift &shift)
      : options(options), subjects(subjects), shift(shift), json(settings.json), session(settings),
        only(options.only) {}

  int run() {
    Lookahead<Plan> plans(shift.firstItem(), subjects.size(),
                          [this](size_t item, Workers &workers) { return plan(item, workers); });
    size_t item = shift.firstItem();
    for (; item < subjects.size() && !shift.outOfTime(); ++item) {
      std::shared_future<Plan> next = plans.pop();
      try {
        execute(item, next.get());
      } catch (const Fault &) {
        throw;
      } catch (const Failure &failure) {
        report(item, {}, {}, {failure.what()});
      }
    }
    const Tally &tally = shift.tally();
    llvm::errs() << llvm::formatv("{0} passed and {1} failed in {2} of {3} problems, {4:F1} s{5}\n",
                                  tally.succeeded, tally.failed, item, subjects.size(),
                                  shift.seconds(), session.compiler.assemblySummary());
    if (tally.succeeded + tally.failed == 0)
      throw Failure("nothing was run: no candidate was selected");
    return tally.failed == 0 ? 0 : 1;
  }

private:
  /// The choices that every contraction of the function accepts.
  std::vector<std::string> choicesOf(const Outline &outline) const {
    if (llvm::any_of(outline.decisions,
                     [](const Decision &decision) { return decision.heuristic == kPadMM; }))
      return {std::string(kOrigChoice), std::string(kPadChoice)};
    std::vector<KernelConfig> configs;
    for (const Problem &problem : outline.problems)
      llvm::append_range(configs,
                         candidates(problem, session.target, session.decisions.allowExtern));
    for (const std::string &name : options.also)
      configs.push_back(KernelConfig::parse(name).value_or(KernelConfig{}));

    std::vector<std::string> choices;
    for (const KernelConfig &config : configs) {
      auto accepts = [&](const Problem &problem) {
        bool libraryOnly = session.decisions.backend == kCublasBackend && !problem.isMixed();
        return (!libraryOnly || config.family == Family::Extern) &&
               !whyIllegal(problem, config, session.target);
      };
      if (outline.problems.empty() || !llvm::all_of(outline.problems, accepts))
        continue;
      std::string name = choiceName(outline.problems.front(), config);
      if (!llvm::is_contained(choices, name))
        choices.push_back(name);
    }
    return choices;
  }

  static Entry pickOf(const Outline &outline) {
    auto common = [&](std::string Decision::*field, const char *otherwise) {
      auto values = llvm::map_range(outline.decisions, std::mem_fn(field));
      return !values.empty() && llvm::all_equal(values) ? *values.begin() : otherwise;
    };
    return {common(&Decision::choice, kDefaultChoice),
            common(&Decision::source, outline.decisions.empty() ? "none" : "several")};
  }

  /// Runs on a worker.
  Plan plan(size_t item, Workers &workers) {
    const Source &source = subjects[item].source;
    DecisionOptions decisions = subjects[item].adapt(session.decisions);
    Plan plan{session.compiler.outline(source, decisions)};
    session.tools.prefetch(plan.outline.signature);

    Entry pick = pickOf(plan.outline);
    if (!options.pickOnly)
      for (const std::string &choice : choicesOf(plan.outline))
        plan.entries.push_back({choice, choice == pick.choice ? pick.source : ""});
    if (llvm::all_of(plan.entries, [](const Entry &entry) { return entry.source.empty(); }))
      plan.entries.push_back(pick);
    std::erase_if(plan.entries, [&](const Entry &entry) {
      return !options.only.empty() && !only.match(entry.choice) &&
             !llvm::is_contained(options.also, entry.choice);
    });
    // What came before the last incident has been reported.
    if (!shift.history().empty() && item == shift.firstItem()) {
      auto last = std::ranges::find(plan.entries, shift.history().back().step, &Entry::choice);
      if (last != plan.entries.end())
        plan.entries.erase(plan.entries.begin(), last);
    }

    if (options.checks.verify && !plan.entries.empty())
      plan.reference = workers.submit([this, &source, outline = plan.outline, decisions] {
        return session.compiler.reference(source, outline, decisions.allowTf32);
      });
    for (Entry &entry : plan.entries) {
      DecisionOptions forced = decisions;
      if (entry.source.empty())
        forced.force = KernelConfig::parse(entry.choice) == KernelConfig{} ? KernelConfig{}.name()
                                                                           : entry.choice;
      entry.function = workers.submit(
          [this, &source, forced] { return session.compiler.compile(source, forced).function; });
    }
    return plan;
  }

  bool keepsFaulting(size_t item, const std::string &choice) const {
    return llvm::count_if(shift.history(), [&](const Incident &incident) {
             return incident.step == choice && incident.item != item;
           }) >= kFaultsPerChoice;
  }

  void execute(size_t item, const Plan &plan) {
    if (plan.entries.empty())
      return;
    const Signature &signature = plan.outline.signature;
    session.tools.await(signature);
    if (plan.reference.valid())
      plan.reference.wait();
    std::optional<Operands> operands;
    std::optional<Verifier> verifier;
    std::optional<Rotation> rotation;
    if (auto error = shift.attempt(item, kReferenceStep, /*patient=*/true, [&] {
          operands.emplace(session, signature).randomize();
          if (options.checks.verify)
            verifier.emplace(session, *operands, plan.reference.get(), /*mayShrinkInputs=*/true);
          if (options.checks.bench)
            rotation.emplace(session.machine, signature, operands->addresses());
          session.machine.synchronize();
        }))
      throw Failure("in the inputs or the reference: " + *error);

    for (const Entry &entry : plan.entries) {
      entry.function.wait();
      Outcome outcome;
      if (auto error = shift.attempt(item, entry.choice, callsLibrary(entry.choice), [&] {
            if (keepsFaulting(item, entry.choice))
              throw Failure("not run: it faulted or hung on earlier problems");
            const Function &function = entry.function.get();
            outcome.execute(function, *operands, verifier ? &*verifier : nullptr);
            if (rotation && outcome.error.empty())
              outcome.microseconds = benchmark(session.machine, function, *rotation);
          }))
        outcome.error = *error;
      report(item, entry, plan.outline, outcome);
    }
  }

  void report(size_t item, const Entry &entry, const Outline &outline, const Outcome &outcome) {
    ++(outcome.error.empty() ? shift.tally().succeeded : shift.tally().failed);
    const std::string &name = subjects[item].source.name;
    bool picked = !entry.source.empty();
    auto orNull = [](const std::string &text) {
      return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
    };
    if (json)
      outcome.printJson({{"spec", name},
                         {"choice", orNull(entry.choice)},
                         {"picked", picked},
                         {"source", orNull(entry.source)}},
                        outline);
    else
      llvm::outs() << llvm::formatv("{0}  {1,-44} {2}{3}\n", name, entry.choice,
                                    outcome.text(outline),
                                    picked ? "  <- pick (" + entry.source + ")" : "");
    llvm::outs().flush();
  }

  const SweepOptions &options;
  const std::vector<Subject> &subjects;
  Shift &shift;
  bool json;
  Session session;
  llvm::Regex only;
};

} // namespace

int sweep(const SessionOptions &settings, const SweepOptions &options) {
  std::vector<Subject> subjects = options.subjects.read(settings.entry);
  if (subjects.empty())
    throw Failure("nothing to sweep: give a file, --problem or --problems");
  if (std::string why; !options.only.empty() && !llvm::Regex(options.only).isValid(why))
    throw Failure("bad --only '" + options.only + "': " + why);
  for (const std::string &name : options.also)
    if (!KernelConfig::parse(name))
      throw Failure("bad --also: '" + name + "' is not the name of a kernel");
  return supervise(options.limits, settings.usesGpu(),
                   [&](Shift &shift) { return Sweep(settings, options, subjects, shift).run(); });
}

} // namespace ah::runner
