#ifndef AH_HEURISTIC_ADVISOR_H
#define AH_HEURISTIC_ADVISOR_H

#include "ah/Heuristic/Decision.h"
#include "ah/Heuristic/Options.h"
#include "ah/Heuristic/Registry.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <set>

namespace ah {

/// Answers decisions and logs their feedback. Make one and keep it: it reads the models and the
/// measurements once. Every method may be called from any thread.
class Advisor {
public:
  /// Fails if a folder or file that the options name is missing or damaged.
  static llvm::Expected<std::unique_ptr<Advisor>> create(HeuristicOptions options,
                                                         Registry registry = {});
  ~Advisor();

  const HeuristicOptions &options() const;

  /// The forced choice, else the best one in the measurements, else the model's if the input is
  /// inside its trained range and it is sure, else the fallback. Never logs.
  llvm::Expected<Answer> choose(const Question &question) const;

  /// The best `k` choices by the same sources, followed by those of `alwaysIncluded` that are
  /// offered and not yet listed. The model need not be sure.
  llvm::Expected<Ranking> topK(const Question &question, size_t k,
                               std::span<const std::string> alwaysIncluded = {}) const;

  /// Local feedback. If the decision is being collected and its precondition holds, measures each
  /// choice once, in order, and logs and returns the results. Otherwise returns none.
  llvm::Expected<std::vector<Measurement>>
  collect(const Question &question, llvm::function_ref<double(const std::string &)> measure) const;

  /// Global feedback, for results that arrive later. Appends all the rows or none, whatever the
  /// `collect` list says.
  llvm::Error record(const DecisionId &id, const Context &context,
                     std::span<const Measurement> measurements) const;

  /// The last feedback that this advisor logged for the choice.
  std::optional<double> collectedFeedback(const DecisionId &id, const Context &context,
                                          std::string_view choice) const;

  /// Where `collect` and `record` write.
  llvm::Expected<std::string> logPath(const DecisionId &id) const;

  /// The `Context::key()` of each input in that log; none if there is no log yet. Fails if the log
  /// cannot be written or belongs to something else, so call it before a long collection.
  llvm::Expected<std::set<std::string>> loggedContexts(const DecisionId &id) const;

private:
  struct State;
  explicit Advisor(std::unique_ptr<State> state);
  std::unique_ptr<State> state;
};

} // namespace ah

#endif
