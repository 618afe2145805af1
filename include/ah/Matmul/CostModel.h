#ifndef AH_MATMUL_COSTMODEL_H
#define AH_MATMUL_COSTMODEL_H

#include "ah/Matmul/KernelConfig.h"
#include "ah/Matmul/Problem.h"
#include "ah/Matmul/Target.h"

#include <span>

namespace ah {

/// How a legal configuration loads the device: what the fallback decides by, and what a learner
/// may use as a candidate's features.
struct Estimate {
  /// Rounds of resident blocks, not rounded up.
  double waves = 1;
  /// Blocks that fit on one multiprocessor.
  double occupancy = 1;
  /// The share of the tiles' area that lies inside the result.
  double tileFill = 1;
  /// Steps of k that one block takes per tile.
  double steps = 1;
  double memoryMicroseconds = 0;
  double l2Microseconds = 0;
  double computeMicroseconds = 0;
  /// The whole call, copies and launches included.
  double microseconds = 0;
};

struct KernelPlan;

constexpr double real(int64_t value) { return static_cast<double>(value); }

/// The datasheet's rate for the problem's type.
double peakTflops(const Problem &problem, const Target &target);

Estimate estimate(const KernelPlan &plan, const Target &target);
/// A configuration without a plan, such as `extern`, counts as the library.
Estimate estimate(const Problem &problem, const KernelConfig &config, const Target &target);

/// The analytic pick among `configs`, which is not empty.
KernelConfig fastestByEstimate(const Problem &problem, std::span<const KernelConfig> configs,
                               const Target &target);

} // namespace ah

#endif
