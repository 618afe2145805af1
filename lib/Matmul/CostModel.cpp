#include "ah/Matmul/CostModel.h"

#include "ah/Matmul/KernelPlan.h"

#include <algorithm>
#include <cmath>

namespace ah {
namespace {

// The constants are fitted to an H100's times, and taken to hold elsewhere. Times are in
// microseconds.
constexpr double kMemoryEfficiency = 0.857;
constexpr double kMemoryLatency = 0.551;
constexpr double kL2Rate = 1.31e5;

/// The time of work that overlaps, though never perfectly.
double together(std::initializer_list<double> times) {
  double sum = 0;
  for (double time : times)
    sum += time * time * time * time;
  return std::sqrt(std::sqrt(sum));
}

double memoryRate(const Target &target) { return target.memoryGBps * 1e3 * kMemoryEfficiency; }

/// The datasheet's time for `products` multiply-adds on one multiprocessor.
double peakTime(double products, const Problem &problem, const Target &target) {
  return 2 * products * target.multiprocessors / (peakTflops(problem, target) * 1e6);
}

Estimate estimateLibrary(const Problem &problem, const KernelConfig &config, const Target &target) {
  constexpr double kLibraryStart = 4.23;
  constexpr double kLibraryPass = 0.367;
  constexpr double kLibrarySlowdown = 1.31;
  constexpr double kUnalignedSlowdown = 7.56;
  constexpr double kUnalignedMemorySlowdown = 1.56;
  constexpr double kUnalignedTimePerK = 0.01;
  double wide = bytesOf(problem.lhs.type);
  double weights = real(problem.batch) * real(problem.k) * real(problem.n);
  double results = real(problem.batch) * real(problem.m) * real(problem.n);
  auto pass = [&](double bytes) { return kLibraryPass + bytes / memoryRate(target); };
  auto aligned = [](const std::optional<Layout> &layout) { return layout && layout->isAligned(); };
  bool fast = target.isCpu() || (problem.lhs.type == ElementType::F32 && !problem.allowTf32) ||
              (aligned(lhsLayout(problem)) && aligned(rhsLayout(problem)) &&
               aligned(resultLayout(problem)));
  Estimate cost;
  cost.memoryMicroseconds =
      ((real(problem.batch) * real(problem.m) * real(problem.k) + weights) * wide +
       results * bytesOf(problem.result.type)) /
      memoryRate(target) * (fast ? 1 : kUnalignedMemorySlowdown);
  cost.computeMicroseconds = peakTime(weights * real(problem.m), problem, target) /
                             target.multiprocessors *
                             (fast ? kLibrarySlowdown : kUnalignedSlowdown);
  // Its kernels for unaligned operands seldom split k.
  double serial = fast ? 0 : std::min(real(problem.k), 1024.0) * kUnalignedTimePerK;
  cost.microseconds =
      kLibraryStart + together({cost.memoryMicroseconds, cost.computeMicroseconds, serial});
  if (problem.isMixed() && config.family == Family::Extern)
    cost.microseconds += pass(weights * (bitsOf(problem.rhs.type) / 8.0 + wide));
  // The sums are written in f32, and read again.
  if (problem.epilogueInputs > 0)
    cost.microseconds += pass(results * 8);
  return cost;
}

class KernelEstimator {
public:
  KernelEstimator(const KernelPlan &plan, const Target &target)
      : plan(plan), config(plan.config), target(target), split(std::max(config.splitK, 1)),
        tiles(real(plan.tiles.count()) * std::max(config.cluster, 1)),
        blocks(config.streamK != 0 ? real(plan.launch.grid[0]) : tiles * split),
        turns(turnsNeeded()), area(config.tileM * config.tileN),
        lhsStep(config.tileM * plan.stepK * plan.lhs.layout.elementBytes()),
        rhsStep(config.tileN * plan.stepK * bitsOf(plan.rhs.layout.type) / 8.0) {
    const Problem &problem = plan.problem;
    cost.occupancy = plan.occupancy;
    cost.waves = blocks / room(plan.occupancy);
    cost.tileFill =
        real(problem.batch) * real(problem.m) * real(problem.n) / std::max(tiles * area, 1.0);
    cost.steps = std::ceil(real(plan.steps()) * tiles / std::max(blocks, 1.0));
    cost.memoryMicroseconds =
        real(plan.lhs.layout.bytes() + plan.rhs.layout.bytes() + plan.result.bytes()) /
        memoryRate(target);
  }

  Estimate run() {
    cost.microseconds = config.family == Family::Stream   ? stream()
                        : config.family == Family::Hopper ? hopper()
                                                          : copyRing();
    constexpr double kCopyStart = 1.16;
    constexpr double kCopySlowdown = 1.01;
    if (config.copies() && !config.overlap)
      cost.microseconds += kCopyStart + kCopySlowdown * copyTraffic();
    return cost;
  }

private:
  /// The blocks that run together if each multiprocessor holds `each`.
  double room(double each) const {
    if (split <= 2)
      return each * target.multiprocessors;
    // A large cluster lies in one of these groups, which leave out 8 of an H100's 132.
    double clusters = 0;
    for (int group : {18, 18, 16, 16, 16, 16, 16, 8})
      clusters += std::floor(group * each / split);
    return clusters * split * target.multiprocessors / 132;
  }

  double turnsNeeded() const {
    double least = std::ceil(blocks * split / room(split));
    return room(least) < blocks ? least + 1 : least;
  }

  /// Of the busiest multiprocessor, which sets the pace.
  double allSteps() const {
    // Blocks that start beside the previous kernel's take whatever room they find.
    constexpr double kUnevenness = 0.979;
    double spare =
        config.streamK != 0 ? 0 : std::max(std::min(cost.occupancy, 2 * turns) - turns, 0.0);
    return (turns + kUnevenness * spare * blocks / (turns * target.multiprocessors)) * cost.steps;
  }
  double peakStep() const { return peakTime(area * plan.stepK, plan.problem, target); }

  /// The work of widening one step's weights, where a plain int8 into f16 counts as 1.
  double widening() const {
    constexpr double kNibbleWork = 0.0295;
    constexpr double kBFloatWork = 0.363;
    constexpr double kGroupWork = 0.485;
    constexpr double kGroupLoadWork = 28.8;
    if (!isNarrow(plan.rhs.layout.type))
      return 0;
    const Dequantization &format = plan.problem.dequantization;
    double tables = (format.scale ? 1 : 0) + (format.zero ? 1 : 0);
    return config.tileN * plan.stepK *
           (1 + (bitsOf(plan.rhs.layout.type) == 4 ? kNibbleWork : 0) +
            (plan.lhs.layout.type == ElementType::BF16 ? kBFloatWork : 0) +
            (format.groupSize == 0
                 ? 0
                 : tables * (kGroupWork + kGroupLoadWork / real(format.groupSize))));
  }

  double copyTraffic() const {
    double bytes = 0;
    for (const OperandPlan *operand : {&plan.lhs, &plan.rhs})
      if (operand->source)
        bytes += real(operand->source->bytes() + operand->layout.bytes());
    return bytes / memoryRate(target);
  }

  double stream() {
    constexpr double kStreamStart = 0.955;
    constexpr double kStreamLoadRate = 5.01e4;
    constexpr double kStreamActivationWeight = 0.617;
    constexpr double kStreamNibbleWeight = 2.11;
    constexpr double kStreamWidening = 5.37e-6;
    constexpr double kStreamRealignWeight = 0.92;
    constexpr double kStreamSlowdown = 2.06;
    constexpr double kStreamRound = 0.638;
    constexpr double kStreamSum = 7.13e-5;
    constexpr double kStreamSharedWeight = 0.415;
    constexpr double kStreamSharedRound = 0.676;
    constexpr double kStreamFewWarps = 4.23;
    constexpr double kStreamLateStart = 0.318;
    double activationWeight =
        config.sharedLhs ? kStreamSharedWeight
                         : kStreamActivationWeight *
                               (bitsOf(plan.rhs.layout.type) == 4 ? kStreamNibbleWeight : 1);
    double activations = lhsStep * std::min(real(plan.problem.m) / config.tileM, 1.0);
    cost.l2Microseconds = allSteps() * (rhsStep + activationWeight * activations) /
                          kStreamLoadRate * (plan.realigns() ? 1 + kStreamRealignWeight : 1);
    double warps = std::min(turns, cost.occupancy) * config.warps;
    cost.computeMicroseconds = allSteps() * (1 + kStreamFewWarps / warps) *
                               (peakStep() * kStreamSlowdown + widening() * kStreamWidening);
    double rounds = std::ceil(cost.steps / (config.warps * config.stages));
    double latency =
        std::ceil(cost.waves) * rounds * (config.sharedRhs ? kStreamSharedRound : kStreamRound);
    return kStreamStart + (cost.waves > 0.5 ? kStreamLateStart : 0) +
           turns * area * config.warps * kStreamSum +
           together(
               {cost.memoryMicroseconds, cost.l2Microseconds, cost.computeMicroseconds, latency});
  }

  /// The bytes that a block asks L2 for in one step. A line that straddles two costs more.
  double requestedBytes() const {
    constexpr double kAlongKWeight = 3.04;
    constexpr double kAcrossKWeight = 4.23;
    constexpr double kStraddleWeight = 1.19;
    constexpr double kShortLineWeight = 0.332;
    constexpr double kSharedWeight = 0.533;
    auto weight = [&](const OperandPlan &operand) {
      bool straddles = operand.layout.straddlesLines();
      bool shared = plan.sharersOf(operand) > 1;
      return (operand.tile.byResidue ? 1 + (operand.layout.kMajor ? kAlongKWeight : kAcrossKWeight)
              : straddles            ? 1 + kStraddleWeight
                                     : 1) *
             (shared ? kSharedWeight : 1) *
             (1 + kShortLineWeight *
                      (real(kLineBytes) / std::min(operand.tile.lineBytes, kLineBytes) - 1));
    };
    auto inside = [](int64_t size, int tile) {
      return real(size) / real(roundUp(std::max<int64_t>(size, 1), tile));
    };
    return lhsStep * inside(plan.problem.m, config.tileM) * weight(plan.lhs) +
           rhsStep * inside(plan.problem.n, config.tileN) * weight(plan.rhs);
  }

  /// The lines of a step that TMA completes with zeros, because the whole operand is narrower.
  double filledLines(const OperandPlan &operand) const {
    const Layout &layout = operand.layout;
    bool narrow = !layout.kMajor && bytesOf(layout.type, layout.inner) < operand.tile.lineBytes;
    return narrow && layout.straddlesLines() ? plan.stepK : 0;
  }

  double hopperStep() const {
    // The datasheet's clock over the highest one.
    constexpr double kTensorSlowdown = 1830.0 / 1980;
    constexpr double kCrowdingSlowdown = 0.101;
    constexpr double kSharedRate = 2.36e5;
    constexpr double kFragmentTime = 3.59e-5;
    constexpr double kWideningTime = 5.69e-6;
    constexpr double kWideningLatency = 4.21e-6;
    // The clock falls as more tensor cores work.
    double crowding = blocks / (turns * target.multiprocessors);
    double columnBytes = plan.stepK * plan.lhs.layout.elementBytes() * plan.tileColumns();
    double shared = plan.stageBytes() + plan.rowOperand().tile.bytes() +
                    plan.tileRows() / real(kWarpgroupRows) * columnBytes;
    double fragments = (config.registerLhs || config.registerRhs) && widening() == 0
                           ? plan.tileRows() * plan.stepK
                           : 0;
    // Other warpgroups hide a part of what one waits for.
    double blocksAtOnce = std::min(turns, cost.occupancy);
    double warpgroups = config.alternate ? 1 : blocksAtOnce * config.warps / 4;
    double exposed = widening() * (kWideningTime + kWideningLatency / warpgroups);
    return together({peakStep() * (kTensorSlowdown + kCrowdingSlowdown * crowding * crowding),
                     shared / kSharedRate, fragments * kFragmentTime}) +
           exposed;
  }

  double reduction() const {
    constexpr double kReduceRate = 2.45e4;
    constexpr double kReduceStart = 0.696;
    return area * sizeof(float) / kReduceRate + (split > 1 ? kReduceStart : 0);
  }

  double hopperStore() const {
    constexpr double kTmaStoreRate = 1.11e5;
    constexpr double kThreadStoreRate = 5.5e4;
    constexpr double kEpilogueTime = 7.6e-5;
    constexpr double kTileChange = 0.13;
    if (config.splitK != 0)
      return reduction();
    return kTileChange + area * plan.problem.epilogueInputs * kEpilogueTime +
           area * plan.result.elementBytes() /
               (plan.staging.byTma ? kTmaStoreRate : kThreadStoreRate);
  }

  /// Passing sums on, and waiting for those of the blocks before.
  double handover() const {
    constexpr double kHandoverStart = 1.89;
    constexpr double kHandoverRate = 8.78e4;
    double parts = std::ceil(blocks / tiles);
    return kHandoverStart + (parts + 1) * area * sizeof(float) / kHandoverRate;
  }

  double hopper() {
    constexpr double kHopperStart = 1.9;
    constexpr double kClusterStart = 0.0566;
    // Unless the next kernel's blocks find room beside these, they start when these have ended.
    constexpr double kLateStart = 0.686;
    constexpr double kFillTime = 0.01;
    constexpr double kRaggedLineBytes = 150;
    constexpr double kOverlapStart = 5.78;
    constexpr double kOverlapSlowdown = 0.811;
    constexpr double kOverlapDrag = 0.597;
    cost.computeMicroseconds = allSteps() * hopperStep();
    cost.l2Microseconds = allSteps() * requestedBytes() / kL2Rate;
    cost.l2Microseconds += allSteps() * (filledLines(plan.lhs) + filledLines(plan.rhs)) * kFillTime;
    // Both ends of each stored line are parts of a sector, which L2 has to read.
    if (!plan.result.isAligned())
      cost.memoryMicroseconds +=
          real(plan.result.bytes()) / memoryRate(target) * kRaggedLineBytes /
          ((plan.swapped ? kWarpgroupRows : config.tileN) * plan.result.elementBytes());
    double waves = std::ceil(cost.waves);
    double latency = waves * cost.steps * kMemoryLatency / (config.stages - 1);
    double copy = config.overlap ? copyTraffic() : 0;
    double stores = config.streamK != 0 ? hopperStore() * std::ceil(tiles / blocks) + handover()
                                        : hopperStore() * (config.alternate ? 1 : waves);
    return kHopperStart + (plan.launch.cluster > 1 ? kClusterStart : 0) +
           (cost.waves > 0.5 ? kLateStart : 0) + stores +
           (config.overlap ? kOverlapStart + kOverlapDrag * copy : 0) +
           together({cost.memoryMicroseconds + kOverlapSlowdown * copy, cost.l2Microseconds,
                     cost.computeMicroseconds, latency, config.alternate ? turns * stores : 0});
  }

  double copyRing() {
    constexpr double kRingStart = 2.11;
    constexpr double kExactSlowdown = 1.28;
    constexpr double kWarpMultiplySlowdown = 2.1;
    constexpr double kRingLoadTime = 1.17e-6;
    constexpr double kRingThinTile = 7.16;
    constexpr double kRingStoreRate = 1.51e4;
    double slowdown = config.family == Family::Simt ? kExactSlowdown
                      : target.isHopper()           ? kWarpMultiplySlowdown
                                                    : kExactSlowdown;
    double sumsPerThread = area / plan.launch.threads;
    cost.computeMicroseconds =
        allSteps() * (peakStep() * slowdown * (1 + kRingThinTile / sumsPerThread) +
                      plan.stageBytes() * kRingLoadTime);
    cost.l2Microseconds = allSteps() * plan.stageBytes() / kL2Rate;
    double store = split > 1 ? reduction() : area * plan.result.elementBytes() / kRingStoreRate;
    return kRingStart + std::ceil(cost.waves) * store +
           together({cost.memoryMicroseconds, cost.l2Microseconds, cost.computeMicroseconds});
  }

  const KernelPlan &plan;
  const KernelConfig &config;
  const Target &target;
  int split;
  double tiles;
  double blocks;
  /// Tiles, or parts of one, that the busiest multiprocessor takes.
  double turns;
  double area;
  /// Bytes in one step of a tile.
  double lhsStep;
  double rhsStep;
  Estimate cost;
};

} // namespace

double peakTflops(const Problem &problem, const Target &target) {
  if (problem.lhs.type != ElementType::F32)
    return target.halfTflops;
  return problem.allowTf32 ? target.tf32Tflops : target.floatTflops;
}

Estimate estimate(const KernelPlan &plan, const Target &target) {
  return KernelEstimator(plan, target).run();
}

Estimate estimate(const Problem &problem, const KernelConfig &config, const Target &target) {
  auto planned = planKernel(problem, config, target);
  const auto *plan = std::get_if<KernelPlan>(&planned);
  return plan ? estimate(*plan, target) : estimateLibrary(problem, config, target);
}

KernelConfig fastestByEstimate(const Problem &problem, std::span<const KernelConfig> configs,
                               const Target &target) {
  std::vector<double> times;
  for (const KernelConfig &config : configs)
    times.push_back(estimate(problem, config, target).microseconds);
  return configs[std::ranges::min_element(times) - times.begin()];
}

} // namespace ah
