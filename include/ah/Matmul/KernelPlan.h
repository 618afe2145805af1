#ifndef AH_MATMUL_KERNELPLAN_H
#define AH_MATMUL_KERNELPLAN_H

#include "ah/Matmul/KernelConfig.h"
#include "ah/Matmul/Launch.h"
#include "ah/Matmul/Layout.h"
#include "ah/Matmul/Target.h"

#include <algorithm>
#include <string>
#include <variant>

namespace ah {

constexpr int kWarpThreads = 32;
constexpr int kWarpgroupThreads = 128;
/// The k of one tensor-core instruction, in bytes of a float operand.
constexpr int kStepBytes = 32;
/// The same in elements of 16 bits.
constexpr int kFragmentK = 16;
/// At the end of a Hopper kernel's shared memory.
constexpr int kBarrierBytes = 256;
/// The rows of one `wgmma`.
constexpr int kWarpgroupRows = 64;
/// Lines of 16-bit elements that are this far apart are equally far off a 16-byte boundary.
constexpr int kResidueClasses = 8;

/// What each thread of a block starts with if its warpgroups trade registers.
constexpr int movableRegisters(int consumers) { return 512 / (consumers + 1) / 8 * 8; }
/// An overlapped copy reports its progress in spans of k that are this long.
constexpr int kSpanBytes = 512;
/// The counters that it needs beside one for each wave and span.
constexpr int kOwnCounters = 2;

/// A tile in shared memory: boxes side by side, each of `lines` lines. Lines of 32, 64 or 128
/// bytes are swizzled.
struct SharedTile {
  int boxes = 0;
  int lines = 0;
  int lineBytes = kLineBytes;
  /// The tile of an unaligned operand has one box for each residue class.
  bool byResidue = false;

  int boxBytes() const { return lines * lineBytes; }
  int bytes() const { return boxes * boxBytes(); }
};

struct OperandPlan {
  /// As the product's kernel reads it.
  Layout layout;
  /// As the caller has it, if it is copied first.
  std::optional<Layout> source;
  SharedTile tile;

  const Layout &given() const { return source ? *source : layout; }
};

/// The result's tiles, in the kernel's own orientation. They are visited in bands of `band` rows,
/// down a band's rows first, so that blocks that run together share their operands in L2.
struct TileGrid {
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t batch = 0;
  int64_t band = 1;

  int64_t count() const { return rows * columns * batch; }
};

/// How a warpgroup's finished sums leave through shared memory, a patch at a time.
struct StagingPlan {
  /// Accumulator columns in one patch.
  int columns = 0;
  SharedTile patch;
  /// Patches of one warpgroup in flight.
  int slots = 0;
  /// Otherwise the warpgroup's threads store the patch, which works at any pitch.
  bool byTma = false;
};

/// Everything about a generated kernel that follows from the problem and the choice.
struct KernelPlan {
  Problem problem;
  KernelConfig config;
  OperandPlan lhs;
  OperandPlan rhs;
  Layout result;
  /// The kernel computes the transposed product: its rows are n, and its columns m.
  bool swapped = false;
  /// Elements of k in one step.
  int stepK = 0;
  TileGrid tiles;
  /// The last tiles, whose steps stream-k deals out.
  int64_t sharedTiles = 0;
  StagingPlan staging;
  LaunchShape launch;
  /// Blocks that fit on one multiprocessor.
  int occupancy = 1;
  /// Steps of the right operand that a block fetches into L2 while the previous kernel ends.
  int prefetchSteps = 0;
  /// What the producer warpgroup keeps if it gives its registers to the consumers, or else 0.
  int producerRegisters = 0;
  /// The GPU has an instruction for that.
  bool convertsE4M3 = false;

  const OperandPlan &rowOperand() const { return swapped ? rhs : lhs; }
  int tileRows() const { return swapped ? config.tileN : config.tileM; }
  int tileColumns() const { return swapped ? config.tileM : config.tileN; }
  /// The tiles of a cluster that shares its loads.
  int clusterRows() const { return config.abreast ? 1 : std::max(config.cluster, 1); }
  int clusterColumns() const { return config.abreast ? config.cluster : 1; }
  /// The blocks that load each tile of `operand` together.
  int sharersOf(const OperandPlan &operand) const {
    return &operand == &rowOperand() ? clusterColumns() : clusterRows();
  }
  int stageBytes() const { return lhs.tile.bytes() + rhs.tile.bytes(); }
  int64_t steps() const { return ceilDiv(problem.k, stepK); }
  int64_t spans() const { return ceilDiv(problem.k * lhs.layout.elementBytes(), kSpanBytes); }
  int64_t workers() const { return launch.grid[0] / launch.cluster; }
  /// Whole tiles that the busiest block takes, and one for its part of the shared ones.
  int64_t waves() const {
    return ceilDiv(tiles.count() - sharedTiles, workers()) + (sharedTiles > 0 ? 1 : 0);
  }
  /// Global memory for the sums of shared tiles.
  int64_t handoverBytes() const {
    return sharedTiles > 0 ? launch.grid[0] * config.tileM * config.tileN * 4 : 0;
  }
  /// The least shared memory through which a warpgroup stores its sums.
  int stagingSlotBytes() const {
    return kWarpgroupRows *
           (swapped ? std::min(tileColumns() * result.elementBytes(), kLineBytes) : kLineBytes);
  }
  bool loadsRhsEarly() const { return problem.immutableRhs && !rhs.source; }
  /// Some of the kernel's lines start off a 16-byte boundary.
  bool realigns() const { return !lhs.layout.isAligned() || !rhs.layout.isAligned(); }
};

/// Floats from one row of partial sums in shared memory to the next. The excess spreads a
/// fragment over the banks.
constexpr int partialSumPitch(int tileN) { return tileN + 4; }

/// The most shared memory that each of `blocks` on one multiprocessor can have.
int sharedBytesPerBlock(const Target &target, int blocks);

/// The plan of a generated GPU kernel, or the reason why `config` is not legal.
std::variant<KernelPlan, std::string> planKernel(const Problem &problem, const KernelConfig &config,
                                                 const Target &target);

} // namespace ah

#endif
