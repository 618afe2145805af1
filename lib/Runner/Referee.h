#ifndef AH_LIB_RUNNER_REFEREE_H
#define AH_LIB_RUNNER_REFEREE_H

#include "ah/Runner/Session.h"
#include "ah/Runner/Supervisor.h"

namespace ah::runner {

struct Score {
  /// Microseconds per call, one for each repetition. Empty if the variant failed.
  std::vector<double> times;
  std::string error;

  /// Infinite if the variant failed.
  double median() const;
};

/// Checks each variant against the first on scratch buffers, and times it. `item` and `label` name
/// the contest to `shift`. A variant that is hopelessly slow is timed only once.
std::vector<Score> judge(Session &session, Shift &shift, size_t item, const std::string &label,
                         const Contest &contest, int repetitions);

/// Appends the scores to the decision's log, in milliseconds.
void logScores(const Session &session, const Contest &contest, std::span<const Score> scores);

} // namespace ah::runner

#endif
