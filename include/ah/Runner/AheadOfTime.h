#ifndef AH_RUNNER_AHEADOFTIME_H
#define AH_RUNNER_AHEADOFTIME_H

#include "ah/Codegen/LoweringOptions.h"
#include "ah/Runner/Subject.h"

namespace ah::runner {

struct CompileOptions {
  /// One file or one problem.
  SubjectList subjects;
  /// An object file (`.o`) or a shared library (`.so`). The C header goes beside it.
  std::string output;
  /// Starts the name of each function. Empty for the output's name.
  std::string prefix;
  DecisionOptions decisions;
  GpuLoweringOptions lowering;
};

/// `ah-runner compile`, which docs/embedding.md describes. Returns the exit status.
int compile(const CompileOptions &options);

} // namespace ah::runner

#endif
