#include "Planner.h"

#include <bit>
#include <numeric>

namespace ah {
namespace {

constexpr int kMostBoxSide = 256;
// Eight lines of f32 then span less than 2^31 bytes.
constexpr int64_t kMostOverlappedPitch = 1 << 25;

SharedTile residueTile(const Layout &layout, int extent, int stepK) {
  int classes = kChunkBytes / layout.elementBytes();
  auto bytes = static_cast<int>(bytesOf(layout.type, layout.kMajor ? stepK : extent));
  return {classes, (layout.kMajor ? extent : stepK) / classes,
          bytes + (layout.kMajor ? 0 : kChunkBytes), /*byResidue=*/true};
}

class HopperPlanner : Planner {
public:
  using Planner::Planner;

  Objection run() {
    plan.swapped = config.registerRhs;
    int consumers = std::max(config.warps / 4, 1);
    int consumerRows = config.alternate ? plan.tileRows() : plan.tileRows() / consumers;
    if (Objection objection = checkChoices(consumerRows))
      return objection;
    plan.stepK = config.tileK != 0 ? config.tileK : kLineBytes / plan.rhs.layout.elementBytes();
    if (Objection objection = planOperand(plan.lhs, config.tileM, config.registerLhs))
      return objection;
    if (Objection objection = planOperand(plan.rhs, config.tileN, config.registerRhs))
      return objection;
    if (config.splitK > plan.steps())
      return "k is too short to split this often";
    int cluster = std::max(config.cluster, 1);
    planTiles();
    // Where many blocks share a tile, their requests cost more than the early start gains.
    if (!plan.rhs.source && problem.m <= config.tileM)
      plan.prefetchSteps = config.stages;

    int held = consumerRows / kWarpgroupRows * (plan.tileColumns() / 2 + operandRegisters());
    // The offsets in a tile that is realigned along k.
    held += plan.rowOperand().tile.byResidue && plan.rowOperand().layout.kMajor ? 36 : 0;
    if (held > mostHeldRegisters())
      return "needs more registers than a thread can have";
    bool movesRegisters = (consumers == 2 && held > 64) || (consumers == 3 && held > 72);
    plan.producerRegisters = movesRegisters ? producerRegisters() : 0;
    int threads = consumers * kWarpgroupThreads +
                  (movesRegisters || config.overlap ? kWarpgroupThreads : kWarpThreads);
    int registers = startRegisters(held, consumers);
    int ringBytes = config.stages * plan.stageBytes();

    if (config.splitK != 0) {
      plan.launch.cluster = config.splitK;
      plan.launch.grid[0] *= config.splitK;
      return planResources(threads, registers,
                           std::max(ringBytes, partialSumBytes()) + kBarrierBytes);
    }
    int leastBytes = ringBytes + kBarrierBytes + consumers * plan.stagingSlotBytes();
    bool storesLittle = plan.swapped && plan.tileColumns() <= 64;
    if (Objection objection = planResources(
            threads, registers + (movesRegisters || storesLittle ? 0 : 24), leastBytes))
      return objection;
    int spareBytes = sharedBytesPerBlock(target, plan.occupancy) - leastBytes;
    planStaging(plan.stagingSlotBytes() + spareBytes / consumers);
    plan.launch.sharedBytes =
        ringBytes + kBarrierBytes + consumers * plan.staging.slots * plan.staging.patch.bytes();
    // Short lines take more stores, and their addresses more registers.
    int mostBesideStores = config.warps > 8 && config.streamK != 0       ? 72
                           : problem.epilogueInputs > 0 && !plan.swapped ? 148
                                                                         : 160;
    if (held > mostBesideStores && !plan.staging.byTma &&
        plan.staging.patch.lineBytes < 4 * kLineBytes)
      return "needs more registers than a thread can have";
    plan.launch.cluster = cluster;
    return planWorkers();
  }

private:
  Objection planOperand(OperandPlan &operand, int extent, bool inRegisters) const {
    const Layout &layout = operand.layout;
    bool narrow = isNarrow(layout.type);
    if (layout.pitch < layout.inner)
      return "an operand's lines overlap";
    if (!inRegisters && (narrow || (isF32() && !layout.kMajor)))
      return "narrow weights, and f32 that is not contiguous along k, need registers";
    if (layout.isAligned()) {
      operand.tile = swizzledTile(layout, extent, plan.stepK);
      return std::nullopt;
    }
    if (!inRegisters || isF32() || (narrow && layout.kMajor))
      return "an unaligned operand needs a copy, or registers and a type that they realign";
    operand.tile = residueTile(layout, extent, plan.stepK);
    if (layout.startAlignment != kChunkBytes || layout.outer < operand.tile.boxes ||
        operand.tile.lineBytes > kMostBoxSide * layout.elementBytes() ||
        operand.tile.boxBytes() % kLineBytes != 0)
      return "TMA cannot load this unaligned operand in these tiles";
    return std::nullopt;
  }

  Objection checkChoices(int consumerRows) const {
    if (!target.isHopper())
      return "needs compute capability 9.0";
    if (isF32() && !problem.allowTf32)
      return "would round f32 to tf32";
    if (!oneOf(config.warps, {4, 8, 12}) || config.stages < 2 || !oneOf(config.cluster, {0, 2}) ||
        (config.registerLhs && config.registerRhs))
      return "needs 1 to 3 warpgroups, 2 or more stages, a cluster of 2 or none, and at most one "
             "operand in registers";
    if (!oneOf(consumerRows, {64, 128}) || plan.tileRows() % kWarpgroupRows != 0 ||
        plan.tileRows() > kMostBoxSide || plan.tileColumns() < 8 || plan.tileColumns() > 256 ||
        plan.tileColumns() % (8 * plan.clusterRows()) != 0)
      return "needs 64 or 128 rows for each warpgroup, and up to 256 columns in whole eights";
    if ((config.splitK != 0 && (config.alternate || config.cluster != 0)) ||
        (config.alternate && config.warps != 8))
      return "alt needs 8 warps, and neither alt nor cluster goes with a split";
    if (config.streamK != 0 && (config.splitK != 0 || config.alternate))
      return "streamk goes with neither a split nor alt";
    if (config.tileK != 0 && !(widens() && oneOf(config.tileK, {64, 256})))
      return "only narrow weights take a k tile: 64 or 256 in place of 128";
    if (config.overlap && (!config.copies() || config.splitK != 0 || throughRegisters() ||
                           problem.batch != 1 || problem.isMixed()))
      return "overlap needs a copy of one float matrix, and goes with no split, regA or regB";
    return std::nullopt;
  }

  /// What sums and fragments may take beside a copy or an epilogue's inputs, without spills.
  int mostHeldRegisters() const {
    bool stagesInputs = problem.epilogueInputs > 0 && config.splitK == 0;
    if (config.warps > 8)
      return config.overlap ? 0 : 104;
    if (config.overlap)
      return config.alternate && (stagesInputs || config.abreast) ? 96 : 128;
    if (config.streamK != 0 && (widens() || (throughRegisters() && plan.tileRows() == 256)))
      return 136;
    if (stagesInputs && plan.rowOperand().tile.byResidue)
      return 144;
    if (stagesInputs)
      return throughRegisters() || config.alternate ? 160 : 128;
    return config.alternate && throughRegisters() ? 168 : 192;
  }

  /// For 64 rows: two batches of fragments, and the groups of two stages with their addresses.
  int operandRegisters() const {
    if (!throughRegisters())
      return 0;
    auto groups =
        static_cast<int>(plan.stepK / std::gcd(problem.dequantization.groupSize, plan.stepK));
    return (plan.stepK > 64 ? 32 : 16) + groupRegisters() * 4 * (groups + 1);
  }

  int producerRegisters() const {
    if (config.overlap)
      return 104;
    // Many boxes, and stream-k's early loads, take more. Three consumers leave more anyway.
    bool sharesResidues = config.abreast && plan.rowOperand().tile.byResidue;
    bool busy = throughRegisters() &&
                (isF32() || (config.streamK != 0 && (plan.tileColumns() < 256 || sharesResidues)));
    return busy || config.warps > 8 ? 56 : 40;
  }

  int startRegisters(int held, int consumers) const {
    if (plan.producerRegisters != 0)
      return movableRegisters(consumers);
    if ((held > 64 && consumers < 3) || config.overlap)
      return std::min(held + 72, 255);
    return held + (widens() ? 40 : 48);
  }

  Objection planWorkers() {
    int64_t tiles = plan.tiles.count();
    int64_t workers = target.multiprocessors *
                      (config.streamK != 0 ? config.streamK : plan.occupancy) / plan.launch.cluster;
    plan.launch.grid[0] =
        plan.launch.cluster * (config.streamK != 0 ? workers : std::min(tiles, workers));
    int64_t flags = 0;
    if (config.streamK != 0) {
      // With a whole wave among them, no tile is cut more than once.
      plan.sharedTiles = std::min(tiles, tiles % workers + workers);
      flags = plan.launch.grid[0];
      if (plan.stageBytes() < config.warps * kWarpThreads * kChunkBytes)
        return "streamk needs 16 bytes of a stage for each thread";
      int64_t steps = plan.sharedTiles * plan.steps();
      if (config.streamK > plan.occupancy || steps < workers || steps * workers > kMaxDimension)
        return "streamk needs blocks that fit together, a step for each, and a k below millions";
    }
    if (config.overlap &&
        (plan.waves() * plan.spans() + kOwnCounters + flags > Counters::kCount ||
         std::max(plan.lhs.given().pitch, plan.rhs.given().pitch) > kMostOverlappedPitch))
      return "the product is too large for overlap";
    return std::nullopt;
  }

  /// `room` is the shared memory that one warpgroup may use.
  void planStaging(int room) {
    int bytes = plan.result.elementBytes();
    int columns = kLineBytes / bytes;
    if (plan.swapped)
      columns = std::min(columns, plan.tileColumns());
    // A realigned lhs leaves its rows interleaved, which only threads can undo.
    bool byTma = plan.result.isAligned() && problem.n * bytes % kChunkBytes == 0 &&
                 plan.tileColumns() >= columns && !plan.lhs.tile.byResidue;
    int slots = byTma ? std::min(room / plan.stagingSlotBytes(), 4) : 1;
    if (plan.swapped) {
      plan.staging = {columns, {kWarpgroupRows * bytes / kLineBytes, columns}, slots, byTma};
    } else if (byTma) {
      plan.staging = {columns, {1, kWarpgroupRows}, slots, byTma};
    } else {
      // Eight lines for each warp. The extra chunk spreads them over the banks.
      constexpr int kLines = kWarpgroupRows / 2;
      int longest = std::min(room / kLines - kChunkBytes, 2 * plan.tileColumns() * bytes - 1);
      int lineBytes = static_cast<int>(
          std::bit_floor<unsigned>(std::clamp(longest, kLineBytes, kWarpThreads * kChunkBytes)));
      plan.staging = {lineBytes / bytes, {1, kLines, lineBytes + kChunkBytes}, slots, byTma};
    }
  }
};

} // namespace

Objection planHopper(KernelPlan &plan, const Target &target) {
  return HopperPlanner(plan, target).run();
}

} // namespace ah
