#include "ah/Matmul/CostModel.h"

#include "ah/Matmul/KernelPlan.h"

#include <algorithm>
#include <cmath>

namespace ah {
namespace {

// Measured on an H100, and taken to hold elsewhere. Times are in microseconds.
constexpr double kMemoryEfficiency = 0.9;
constexpr double kTensorEfficiency = 0.8;
constexpr double kMemoryLatency = 0.8;
constexpr double kLaunch = 1.5;
constexpr double kL2BytesPerMultiprocessor = 60e3;

double memoryRate(const Target &target) { return target.memoryGBps * 1e3 * kMemoryEfficiency; }

/// Operations a microsecond on the whole device.
double arithmeticRate(const Problem &problem, const Target &target) {
  double tflops = problem.lhs.type != ElementType::F32 ? target.halfTflops
                  : problem.allowTf32                  ? target.tf32Tflops
                                                       : target.floatTflops;
  return tflops * 1e6 * kTensorEfficiency;
}

double elements(int64_t batch, int64_t rows, int64_t columns) {
  return static_cast<double>(batch) * static_cast<double>(rows) * static_cast<double>(columns);
}

Estimate estimateLibrary(const Problem &problem, const KernelConfig &config, const Target &target) {
  double wide = bytesOf(problem.lhs.type);
  double weights = elements(problem.batch, problem.k, problem.n);
  double cast = problem.isMixed() && config.family == Family::Extern
                    ? kLaunch + weights * (1 + wide) / memoryRate(target)
                    : 0;
  auto aligned = [](const std::optional<Layout> &layout) { return layout && layout->isAligned(); };
  bool fast = target.isCpu() || (aligned(lhsLayout(problem)) && aligned(rhsLayout(problem)) &&
                                 aligned(resultLayout(problem)));
  Estimate cost;
  cost.memoryMicroseconds =
      ((elements(problem.batch, problem.m, problem.k) + weights) * wide +
       elements(problem.batch, problem.m, problem.n) * bytesOf(problem.result.type)) /
      memoryRate(target);
  cost.computeMicroseconds = 2 * weights * static_cast<double>(problem.m) /
                             arithmeticRate(problem, target) * (fast ? 1 : 4);
  cost.microseconds =
      cast + 2.5 * kLaunch + std::max(cost.memoryMicroseconds, cost.computeMicroseconds);
  return cost;
}

double copyMicroseconds(const KernelPlan &plan, const Target &target) {
  double bytes = 0;
  for (const OperandPlan *operand : {&plan.lhs, &plan.rhs})
    if (operand->source)
      bytes += static_cast<double>(operand->source->bytes() + operand->layout.bytes());
  return bytes == 0 ? 0 : kLaunch + bytes / memoryRate(target);
}

Estimate estimateKernel(const KernelPlan &plan, const Target &target) {
  const Problem &problem = plan.problem;
  const KernelConfig &config = plan.config;
  bool streams = config.family == Family::Stream;
  int split = std::max(config.splitK, 1);
  double tiles = static_cast<double>(plan.tiles.count()) * std::max(config.cluster, 1);
  double blocks = tiles * split;
  double area = config.tileM * config.tileN;

  Estimate cost;
  cost.occupancy = plan.occupancy;
  cost.waves = blocks / (target.multiprocessors * plan.occupancy);
  cost.tileFill = elements(problem.batch, problem.m, problem.n) / std::max(tiles * area, 1.0);
  cost.steps = std::ceil(static_cast<double>(plan.steps()) / split);

  // The busiest multiprocessor sets the pace.
  double turns = std::ceil(blocks / target.multiprocessors);
  double lhsStep = config.tileM * plan.stepK * plan.lhs.layout.elementBytes();
  double rhsStep = config.tileN * plan.stepK * plan.rhs.layout.elementBytes();
  double paddedArea = plan.tileRows() * std::max(plan.tileColumns(), 48);
  double rate = arithmeticRate(problem, target) / target.multiprocessors *
                (config.family != Family::Hopper && target.isHopper() ? 0.6 : 1);
  cost.computeMicroseconds = turns * cost.steps * 2 * paddedArea * plan.stepK / rate;
  cost.l2Microseconds = turns * cost.steps * (lhsStep + rhsStep) / kL2BytesPerMultiprocessor;

  double inFlight = std::min<double>(blocks, target.multiprocessors * plan.occupancy) *
                    config.stages * rhsStep * (streams ? config.warps : 1);
  cost.memoryMicroseconds =
      static_cast<double>(plan.lhs.layout.bytes() + plan.rhs.layout.bytes() + plan.result.bytes()) /
      std::min(memoryRate(target), std::max(inFlight, 1.0) / kMemoryLatency);

  double stores = (config.alternate ? 1 : turns) * area * plan.result.elementBytes() / 60e3;
  cost.microseconds =
      copyMicroseconds(plan, target) + kLaunch + stores + (split > 1 ? 1 : 0) +
      std::max({cost.memoryMicroseconds, cost.l2Microseconds, cost.computeMicroseconds}) +
      0.1 * cost.l2Microseconds;
  return cost;
}

} // namespace

Estimate estimate(const Problem &problem, const KernelConfig &config, const Target &target) {
  auto planned = planKernel(problem, config, target);
  const auto *plan = std::get_if<KernelPlan>(&planned);
  return plan ? estimateKernel(*plan, target) : estimateLibrary(problem, config, target);
}

KernelConfig fastestByEstimate(const Problem &problem, std::span<const KernelConfig> configs,
                               const Target &target) {
  std::vector<double> times;
  for (const KernelConfig &config : configs)
    times.push_back(estimate(problem, config, target).microseconds);
  return configs[std::ranges::min_element(times) - times.begin()];
}

} // namespace ah
