#ifndef AH_RUNNER_SESSION_H
#define AH_RUNNER_SESSION_H

#include "ah/Runner/Toolbox.h"

namespace ah::runner {

/// What every command takes.
struct SessionOptions {
  /// An empty target means the GPU that is present.
  DecisionOptions decisions;
  CompilerOptions compiler;
  int device = 0;
  /// Decide for a GPU target, and run the result on the CPU.
  bool onCpu = false;
  bool guards = true;
  uint64_t seed = 0;
  std::string entry = "main";
  bool json = false;

  /// Null if the target is left to the GPU that is present.
  const Target *namedTarget() const;
  bool usesGpu() const { return !onCpu && !(namedTarget() && namedTarget()->isCpu()); }
};

/// A machine with a compiler for it, and the models loaded.
struct Session {
  explicit Session(const SessionOptions &options);

  /// Throws unless times from this machine may be logged under the target's name.
  void requireOwnTarget() const;

  Machine machine;
  const Target &target;
  /// With the target named and the advisor set.
  DecisionOptions decisions;
  Compiler compiler;
  Toolbox tools;
  uint64_t seed;
};

} // namespace ah::runner

#endif
