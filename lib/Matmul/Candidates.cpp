#include "ah/Matmul/Candidates.h"

namespace ah {

std::optional<std::string> whyIllegal(const Problem &problem, const KernelConfig &config,
                                      const Target &target) {
  if (config == KernelConfig{})
    return std::nullopt;
  if (config.family == Family::Loops && target.isCpu())
    return std::nullopt;
  if (config.family == Family::Stream && !target.isCpu() && problem.isMixed() &&
      problem.rhs.rowStride == 1)
    return std::nullopt;
  return "no such kernel for this target";
}

std::vector<KernelConfig> candidates(const Problem &problem, const Target &target,
                                     bool allowExtern) {
  std::vector<KernelConfig> all = {{Family::Loops, 8, 8, 64},
                                   {Family::Loops, 4, 32, 256},
                                   {Family::Loops, 32, 32, 32},
                                   {Family::Stream, 8, 16, 0, 8, 4},
                                   {Family::Stream, 8, 32, 0, 8, 2},
                                   {Family::Stream, 16, 32, 0, 4, 4}};
  if (allowExtern)
    all.insert(all.begin(), KernelConfig{});
  std::erase_if(all, [&](const KernelConfig &config) {
    return whyIllegal(problem, config, target).has_value();
  });
  return all;
}

std::string choiceName(const Problem &problem, const KernelConfig &config) {
  if (config.family != Family::Extern)
    return config.name();
  return problem.isMixed() ? "extern_fallback_mixed_mm" : "extern_mm";
}

} // namespace ah
