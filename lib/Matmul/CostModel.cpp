#include "ah/Matmul/CostModel.h"

#include "ah/Matmul/KernelPlan.h"

#include <algorithm>
#include <cmath>

namespace ah {
namespace {

// The constants are fitted to an H100's times, and taken to hold elsewhere. Times are in
// microseconds.
constexpr double kMemoryEfficiency = 0.864;
constexpr double kMemoryLatency = 0.573;
constexpr double kL2Rate = 1.36e5;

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
  constexpr double kLibraryStart = 4.06;
  constexpr double kLibraryPass = 0.348;
  constexpr double kLibrarySlowdown = 1.32;
  constexpr double kUnalignedSlowdown = 7.6;
  constexpr double kUnalignedMemorySlowdown = 1.57;
  constexpr double kUnalignedTimePerK = 0.00462;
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
    constexpr double kCopyStart = 1.18;
    constexpr double kCopySlowdown = 0.993;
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
    constexpr double kUnevenness = 0.964;
    double spare =
        config.streamK != 0 ? 0 : std::max(std::min(cost.occupancy, 2 * turns) - turns, 0.0);
    return (turns + kUnevenness * spare * blocks / (turns * target.multiprocessors)) * cost.steps;
  }
  double peakStep() const { return peakTime(area * plan.stepK, plan.problem, target); }

  /// The work of widening one step's weights, where a plain int8 into f16 counts as 1.
  double widening() const {
    constexpr double kNibbleWork = 0.02;
    constexpr double kBFloatWork = 0.351;
    constexpr double kGroupWork = 0.476;
    constexpr double kGroupLoadWork = 27.2;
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
    constexpr double kStreamStart = 0.944;
    constexpr double kStreamLoadRate = 4.97e4;
    constexpr double kStreamActivationWeight = 0.614;
    constexpr double kStreamNibbleWeight = 2.1;
    constexpr double kStreamWidening = 5.61e-6;
    constexpr double kStreamRealignWeight = 0.993;
    constexpr double kStreamSlowdown = 2.06;
    constexpr double kStreamRound = 0.642;
    constexpr double kStreamSum = 7.13e-5;
    constexpr double kStreamSharedWeight = 0.413;
    constexpr double kStreamSharedRound = 0.682;
    constexpr double kStreamFewWarps = 4.16;
    constexpr double kStreamLateStart = 0.322;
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
    constexpr double kAlongKWeight = 3.2;
    constexpr double kAcrossKWeight = 4.39;
    constexpr double kStraddleWeight = 1.23;
    constexpr double kShortLineWeight = 0.356;
    constexpr double kSharedWeight = 0.535;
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

  /// Under stream-k, blocks are at different k, so L2 serves fewer of their loads.
  double rereadBytes() const {
    constexpr double kRereadShare = 0.135;
    double given = real(plan.lhs.layout.bytes() + plan.rhs.layout.bytes());
    double loaded = tiles * real(plan.steps()) *
                    (lhsStep / plan.sharersOf(plan.lhs) + rhsStep / plan.sharersOf(plan.rhs));
    double shared = real(plan.sharedTiles) / std::max(real(plan.tiles.count()), 1.0);
    return kRereadShare * shared * std::max(loaded - given, 0.0);
  }

  double hopperStep() const {
    // The datasheet's clock over the highest one.
    constexpr double kTensorSlowdown = 1830.0 / 1980;
    constexpr double kCrowdingSlowdown = 0.077;
    constexpr double kSharedRate = 2.31e5;
    constexpr double kFragmentTime = 3.49e-5;
    constexpr double kWideningTime = 6.12e-6;
    constexpr double kWideningLatency = 4.07e-6;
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
    constexpr double kReduceRate = 2.48e4;
    constexpr double kReduceStart = 0.712;
    return area * sizeof(float) / kReduceRate + (split > 1 ? kReduceStart : 0);
  }

  double hopperStore() const {
    constexpr double kTmaStoreRate = 1.03e5;
    constexpr double kThreadStoreRate = 5.82e4;
    constexpr double kEpilogueTime = 7.64e-5;
    constexpr double kTileChange = 0.0983;
    if (config.splitK != 0)
      return reduction();
    return kTileChange + area * plan.problem.epilogueInputs * kEpilogueTime +
           area * plan.result.elementBytes() /
               (plan.staging.byTma ? kTmaStoreRate : kThreadStoreRate);
  }

  /// Passing sums on, and waiting for those of the blocks before.
  double handover() const {
    constexpr double kHandoverStart = 1.63;
    constexpr double kHandoverRate = 1.13e5;
    double parts = std::ceil(blocks / tiles);
    return kHandoverStart + (parts + 1) * area * sizeof(float) / kHandoverRate;
  }

  double hopper() {
    constexpr double kHopperStart = 1.9;
    constexpr double kClusterStart = 0.0514;
    // Unless the next kernel's blocks find room beside these, they start when these have ended.
    constexpr double kLateStart = 0.608;
    constexpr double kRaggedLineBytes = 209;
    constexpr double kOverlapStart = 5.56;
    constexpr double kOverlapSlowdown = 0.691;
    constexpr double kOverlapDrag = 0.575;
    cost.computeMicroseconds = allSteps() * hopperStep();
    cost.l2Microseconds = allSteps() * requestedBytes() / kL2Rate;
    cost.memoryMicroseconds += rereadBytes() / memoryRate(target);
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
    constexpr double kRingStart = 2.04;
    constexpr double kExactSlowdown = 1.29;
    constexpr double kWarpMultiplySlowdown = 2.1;
    constexpr double kRingLoadTime = 7.92e-7;
    constexpr double kRingThinTile = 7.28;
    constexpr double kRingStoreRate = 1.52e4;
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
