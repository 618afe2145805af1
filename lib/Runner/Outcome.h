#ifndef AH_LIB_RUNNER_OUTCOME_H
#define AH_LIB_RUNNER_OUTCOME_H

#include "ah/Runner/Timing.h"
#include "ah/Runner/Verifier.h"

#include <nlohmann/json_fwd.hpp>

namespace ah::runner {

/// What came of running one compiled function.
struct Outcome {
  /// Empty if all went well.
  std::string error;
  std::optional<Verdict> verdict;
  std::optional<double> microseconds;

  /// Runs `function`: checked if there is a `verifier`.
  void execute(const Function &function, const Operands &operands, const Verifier *verifier);

  /// `outline` gives the bytes and the operations that rates are worked out from.
  std::string text(const Outline &outline) const;
  /// Prints one line: `fields`, and then those of this outcome.
  void printJson(nlohmann::ordered_json fields, const Outline &outline) const;
};

} // namespace ah::runner

#endif
