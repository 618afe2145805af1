#ifndef AH_RUNNER_COMMANDS_H
#define AH_RUNNER_COMMANDS_H

#include "ah/Runner/Sampler.h"
#include "ah/Runner/Session.h"
#include "ah/Runner/Subject.h"
#include "ah/Runner/Supervisor.h"

// The commands of `ah-runner`, which docs/runner.md describes. Each returns the exit status.
namespace ah::runner {

struct Checks {
  bool verify = false;
  bool bench = false;
};

struct RunOptions {
  std::string file;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  Checks checks;
  /// If not 0, time this many of the best-ranked choices of each decision and run the fastest.
  unsigned autotune = 0;
  /// `8x768`, for each argument that has a dynamic size.
  std::vector<std::string> shapes;
  bool keepDynamic = false;
};

struct SweepOptions {
  SubjectList subjects;
  std::string only;
  std::vector<std::string> also;
  bool pickOnly = false;
  Checks checks;
  Limits limits;
};

struct CollectOptions {
  std::string decision;
  SubjectList subjects;
  Sampler::Kind sampler = Sampler::Kind::Wide;
  size_t samples = 1000;
  int repetitions = 3;
  /// `I/N`.
  std::string shard = "0/1";
  /// 0 for the target's default.
  double maxGflop = 0;
  bool resume = false;
  bool useHeuristic = false;
  /// Print the sampled problems and stop.
  bool list = false;
  Limits limits;
};

int run(SessionOptions session, const RunOptions &options);
int sweep(const SessionOptions &session, const SweepOptions &options);
int collect(SessionOptions session, const CollectOptions &options);

} // namespace ah::runner

#endif
