#include "ah/Matmul/CostModel.h"

#include <algorithm>

namespace ah {

Estimate estimate(const Problem &problem, const KernelConfig &config, const Target &target) {
  Estimate cost;
  double casts = config.family == Family::Extern && problem.isMixed() ? 5 : 1;
  cost.memoryMicroseconds = casts * static_cast<double>(problem.k * problem.n) *
                            bytesOf(problem.rhs.type) / (target.memoryGBps * 1e3);
  cost.microseconds = cost.memoryMicroseconds;
  return cost;
}

KernelConfig fastestByEstimate(const Problem &problem, std::span<const KernelConfig> configs,
                               const Target &target) {
  return std::ranges::min(configs, {}, [&](const KernelConfig &config) {
    return estimate(problem, config, target).microseconds;
  });
}

} // namespace ah
