#include "Planner.h"

#include <algorithm>

namespace ah {
namespace {

constexpr int kMaxStages = 16;
class KernelPlanner : Planner {
public:
  using Planner::Planner;

  Objection run() {
    if (Objection objection = planOperands())
      return objection;
    if (config.stages < 1 || config.stages > kMaxStages)
      return "needs 1 to 16 stages";
    if (config.abreast && config.cluster == 0)
      return "abreast needs a cluster";
    if (config.family != Family::Hopper &&
        (config.tileK != 0 || config.streamK != 0 || config.cluster != 0 || config.alternate ||
         throughRegisters() || config.overlap))
      return "only hopper kernels take k, streamk, cluster, alt, regA, regB and overlap";
    bool splits = config.family == Family::Hopper || config.family == Family::Simt;
    if (config.splitK != 0 && (!splits || !target.isHopper() || config.splitK > 8))
      return "a split is at most 8, and needs compute capability 9.0 and a hopper or simt kernel";
    if ((config.sharedLhs || config.sharedRhs) &&
        (config.family != Family::Stream || !widens() || plan.realigns()))
      return "sharedA and sharedB need a stream kernel, narrow weights and aligned operands";
    if (Objection objection = planFamily())
      return objection;
    if (plan.tiles.count() * std::max(config.splitK, 1) > kMaxDimension)
      return "the result has more than 2^31 tiles";
    return std::nullopt;
  }

private:
  OperandPlan copyOf(const Layout &given, bool inRegisters) const {
    // `wgmma` reads f32 from shared memory only along k.
    bool transposes = config.family == Family::Hopper && given.type == ElementType::F32 &&
                      !given.kMajor && !inRegisters && !config.overlap;
    return {(transposes ? given.transposed() : given).alignedCopy(problem.lhs.type), given};
  }

  Objection planOperands() {
    if (std::max({problem.batch, problem.m, problem.k, problem.n}) > kMaxDimension)
      return "a dimension is past 2^31";
    std::optional<Layout> lhs = lhsLayout(problem);
    std::optional<Layout> rhs = rhsLayout(problem);
    std::optional<Layout> result = resultLayout(problem);
    if (!lhs || !rhs)
      return "an operand has a negative stride, or no dimension with adjacent elements";
    if (!result)
      return "the result is not row-major";
    if (isNarrow(lhs->type) || (lhs->type != rhs->type && !problem.isMixed()))
      return "the operands' types do not go together";
    // Shared weights still need a copy for each product that has its own scales or zeros.
    for (const auto &table : {problem.dequantization.scale, problem.dequantization.zero})
      if (config.copyRhs && table && table->batchStride != 0)
        rhs->count = problem.batch;
    plan.lhs = config.copyLhs ? copyOf(*lhs, config.registerLhs) : OperandPlan{*lhs};
    plan.rhs = config.copyRhs ? copyOf(*rhs, config.registerRhs) : OperandPlan{*rhs};
    plan.result = *result;
    plan.convertsE4M3 = target.isHopper();
    if (widens() && (isF32() || !rhs->linesStartOnBytes()))
      return "narrow weights need a copy to meet f32 activations, or if lines start inside a byte";
    return std::nullopt;
  }

  Objection planFamily() {
    switch (config.family) {
    case Family::Stream:
      return planStream();
    case Family::Hopper:
      return planHopper(plan, target);
    case Family::Ampere:
      return planAmpere();
    case Family::Simt:
      return planSimt();
    default:
      return "not a generated GPU kernel";
    }
  }

  /// What ptxas was seen to need beyond the count of a streaming kernel's values.
  int spareStreamRegisters() const {
    const Dequantization &format = problem.dequantization;
    bool nibbles = bitsOf(plan.rhs.layout.type) == 4;
    bool manyTables = widens() && (format.zero || (format.scale && !nibbles));
    bool wide = config.tileN > 32;
    int ofTile =
        (wide ? 8 + config.tileN / 4 : config.tileN / 32 * 4) + config.tileN / 4 * groupRegisters();
    int ofStage = (config.sharedLhs ? 2 : 0) + (config.sharedRhs && wide && !nibbles ? 16 : 0);
    return ofTile + config.stages * ofStage + (config.stages == 1 && config.tileM > 8 ? 12 : 0) +
           (manyTables ? 24 : 0) + (nibbles && config.stages == 4 ? 8 : 0);
  }

  Objection planStream() {
    if (isF32() || !plan.lhs.layout.kMajor || !plan.rhs.layout.kMajor)
      return "needs 16-bit activations, and both operands contiguous along k";
    if (!oneOf(config.tileM, {8, 16, 32, 64}) || !oneOf(config.tileN, {16, 32, 48, 64}) ||
        !oneOf(config.warps, {1, 2, 4, 8, 16}))
      return "needs 8, 16, 32 or 64 rows, 16, 32, 48 or 64 columns, and 1, 2, 4, 8 or 16 warps";
    plan.swapped = true;
    plan.stepK = bitsOf(plan.rhs.layout.type) == 4 ? 128 : 64;
    planTiles();
    // Blocks that share weights run together.
    plan.tiles.band = 1;
    int registers = config.tileM * config.tileN / kWarpThreads + 32 + spareStreamRegisters() +
                    config.stages * config.tileN / 8 * groupRegisters() +
                    planLines(plan.lhs, config.tileM, config.sharedLhs) +
                    planLines(plan.rhs, config.tileN, config.sharedRhs);
    return planResources(config.warps * kWarpThreads, registers,
                         config.warps *
                             std::max(partialSumBytes(), config.stages * plan.stageBytes()));
  }

  /// Returns the registers that a streaming kernel needs for the operand.
  int planLines(OperandPlan &operand, int lines, bool shared) const {
    auto bytes = static_cast<int>(bytesOf(operand.layout.type, int64_t{lines} * plan.stepK));
    if (shared) {
      operand.tile = {1, bytes / kLineBytes};
      return std::min(bytes / kLineBytes, 16);
    }
    return (config.stages * bytes / kLineBytes + 3 * lines / 8) * (plan.realigns() ? 2 : 1);
  }

  Objection planCopiedRing(int registers) {
    if (plan.realigns() || widens())
      return "needs aligned float operands, or copies of them";
    if (config.stages < 2 || !oneOf(config.warps, {4, 8}) || !oneOf(config.tileN, {64, 128, 256}))
      return "needs 2 or more stages, 4 or 8 warps, and 64, 128 or 256 columns";
    plan.stepK = kLineBytes / plan.lhs.layout.elementBytes();
    plan.lhs.tile = swizzledTile(plan.lhs.layout, config.tileM, plan.stepK);
    plan.rhs.tile = swizzledTile(plan.rhs.layout, config.tileN, plan.stepK);
    planTiles();
    if (config.splitK == 1 || config.splitK > plan.steps())
      return "needs no split, or one from 2 to the number of steps";
    plan.launch.cluster = std::max(config.splitK, 1);
    plan.launch.grid[0] *= plan.launch.cluster;
    int threads = config.warps * kWarpThreads;
    return planResources(
        threads, config.tileM * config.tileN / threads + registers,
        std::max(config.stages * plan.stageBytes(), config.splitK != 0 ? partialSumBytes() : 0));
  }

  Objection planAmpere() {
    if (isF32() && !problem.allowTf32)
      return "would round f32 to tf32";
    if (!oneOf(config.tileM, {64, 128, 256}))
      return "needs 64, 128 or 256 rows";
    return planCopiedRing(120);
  }

  Objection planSimt() {
    if (!isF32())
      return "needs f32 operands";
    // A thread has 8 columns, and reads rows that lie across k four at a time.
    int leastSums = plan.lhs.layout.kMajor ? 16 : 32;
    if (!oneOf(config.tileM, {16, 32, 64, 128, 256}) || config.tileN > 128 ||
        config.tileM * config.tileN < config.warps * kWarpThreads * leastSums)
      return "needs 16 to 256 rows, at most 128 columns, and 16 sums for each thread, or 32 with a "
             "transposed A";
    return planCopiedRing(80);
  }
};

} // namespace

std::variant<KernelPlan, std::string> planKernel(const Problem &problem, const KernelConfig &config,
                                                 const Target &target) {
  KernelPlan plan{problem, config};
  if (Objection objection = KernelPlanner(plan, target).run())
    return *objection;
  return plan;
}

} // namespace ah
