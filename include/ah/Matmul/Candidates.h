#ifndef AH_MATMUL_CANDIDATES_H
#define AH_MATMUL_CANDIDATES_H

#include "ah/Matmul/KernelConfig.h"
#include "ah/Matmul/Problem.h"
#include "ah/Matmul/Target.h"

#include <optional>
#include <string>
#include <vector>

namespace ah {

/// PyTorch's names of the library's choices.
constexpr const char *kExternMM = "extern_mm";
constexpr const char *kExternMixedMM = "extern_fallback_mixed_mm";

/// Recorded in logs and models. Raise it when a choice's name comes to mean a different kernel.
constexpr int kGeneratorVersion = 1;

/// Why `config` cannot compute `problem` on `target`, or nothing if it can.
std::optional<std::string> whyIllegal(const Problem &problem, const KernelConfig &config,
                                      const Target &target);

/// The legal configurations that are worth timing, in a fixed order, the library call first if it
/// is allowed. Empty if there is no kernel for this problem.
std::vector<KernelConfig> candidates(const Problem &problem, const Target &target,
                                     bool allowExtern);

/// The name in logs and models: `config.name()`, except that the library call has PyTorch's names,
/// `extern_mm` and `extern_fallback_mixed_mm`.
std::string choiceName(const Problem &problem, const KernelConfig &config);

} // namespace ah

#endif
