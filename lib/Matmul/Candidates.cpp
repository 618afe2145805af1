#include "ah/Matmul/Candidates.h"

#include "ah/Matmul/CostModel.h"
#include "ah/Matmul/KernelPlan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace ah {
namespace {

/// A Hopper tile in the kernel's own orientation.
struct HopperTile {
  int rows;
  int columns;
  int warps;
  bool alternate = false;

  bool operator==(const HopperTile &) const = default;
};

/// Each is tried with and without a cluster. Many widths let one of them fill the last wave.
constexpr auto kPersistentTiles = std::to_array<HopperTile>({
    {128, 256, 8},       {128, 240, 8},       {128, 224, 8},      {128, 208, 8},
    {128, 192, 8},       {128, 176, 8},       {128, 160, 8},      {128, 144, 8},
    {128, 128, 8},       {128, 96, 8},        {128, 64, 8},       {256, 160, 8},
    {256, 128, 8},       {256, 96, 8},        {64, 192, 4},       {64, 128, 4},
    {64, 96, 4},         {64, 64, 4},         {64, 32, 4},        {128, 192, 8, true},
    {128, 160, 8, true}, {128, 128, 8, true}, {64, 256, 8, true}, {64, 128, 8, true},
});

constexpr std::array<HopperTile, 4> kSplitTiles = {
    {{128, 256, 8}, {128, 128, 8}, {64, 128, 4}, {64, 64, 4}}};

/// Stream-k fills the last wave anyway, so only the most efficient tiles are worth it.
constexpr auto kStreamKTiles =
    std::to_array<HopperTile>({{128, 256, 8}, {256, 128, 8}, {128, 192, 8}, {128, 128, 8}});

class Enumerator {
public:
  Enumerator(const Problem &problem, const Target &target) : problem(problem), target(target) {
    addGpuKernels();
  }

  /// The few best of each kind by their estimates, best first, unless they are hopeless.
  std::vector<KernelConfig> shortlist() const {
    std::vector<KernelConfig> kept;
    for (const auto &[microseconds, config] : found) {
      // Which small kernel is best depends on details that the estimate leaves out.
      int most = config.family == Family::Stream ? (problem.isMixed() ? 6 : 10)
                 : config.splitK != 0 && (config.registerRhs || config.family == Family::Simt) ? 8
                                                                                               : 4;
      // Past the front-runners, one of a kind is enough.
      if (kept.size() >= kFrontRunners)
        most = 1;
      if (microseconds > kHopeless * found.begin()->first)
        break;
      if (std::ranges::count(kept, kindOf(config), kindOf) < most &&
          std::ranges::find(kept, config) == kept.end())
        kept.push_back(config);
    }
    return kept;
  }

private:
  static constexpr int kMostStreamedRows = 128;
  static constexpr int kMostSkinnyRows = 256;
  static constexpr size_t kFrontRunners = 16;
  static constexpr double kHopeless = 1.3;

  /// What a configuration does, whatever its sizes. The estimate ranks best within one kind.
  static KernelConfig kindOf(KernelConfig config) {
    config.tileM = config.tileN = config.tileK = config.warps = config.stages = config.cluster = 0;
    config.splitK = std::min(config.splitK, 1);
    config.streamK = std::min(config.streamK, 1);
    return config;
  }

  void addGpuKernels() {
    std::optional<Layout> lhs = lhsLayout(problem);
    std::optional<Layout> rhs = rhsLayout(problem);
    if (!lhs || !rhs)
      return;
    // The copies that leave both operands as aligned floats.
    KernelConfig copied{.copyLhs = !lhs->isAligned(),
                        .copyRhs = !rhs->isAligned() || problem.isMixed()};
    if (problem.m <= kMostStreamedRows)
      addStream();
    if (target.isHopper())
      addHopper(*lhs, *rhs, copied);
    if (!target.isHopper() || found.empty())
      addCopyRing(copied);
  }

  std::optional<KernelPlan> plan(const KernelConfig &config) const {
    auto planned = planKernel(problem, config, target);
    const auto *legal = std::get_if<KernelPlan>(&planned);
    return legal ? std::optional(*legal) : std::nullopt;
  }

  void add(const KernelConfig &config) {
    if (std::optional<KernelPlan> legal = plan(config))
      found.emplace(estimate(*legal, target).microseconds, config);
  }

  /// The tile heights that cover m in one piece and, past `least`, in two.
  std::vector<int> tileHeights(int least, int most) const {
    int whole = static_cast<int>(std::bit_ceil<uint64_t>(std::clamp<int64_t>(problem.m, 8, most)));
    return whole > least ? std::vector{whole, whole / 2} : std::vector{whole};
  }

  void addStream() {
    for (int tileM : tileHeights(16, 32))
      for (int tileN : {16, 32, 48, 64}) {
        KernelConfig config{Family::Stream, tileM, tileN};
        auto addEach = [&](std::initializer_list<std::pair<int, int>> warpsAndStages) {
          for (const std::pair<int, int> &pair : warpsAndStages) {
            std::tie(config.warps, config.stages) = pair;
            add(config);
          }
        };
        addEach({{4, 4}, {4, 2}, {4, 1}, {8, 4}, {8, 2}, {8, 1}, {16, 2}, {16, 1}});
        if (tileN > 48)
          continue;
        config.sharedLhs = true;
        addEach({{4, 2}, {8, 2}, {8, 1}, {16, 2}, {16, 1}});
        config.sharedRhs = true;
        addEach({{4, 4}, {4, 3}, {4, 2}, {8, 3}, {8, 2}, {16, 2}});
      }
  }

  void addHopper(const Layout &lhs, const Layout &rhs, const KernelConfig &copied) {
    KernelConfig lhsAsItLies{.registerLhs = true, .copyRhs = copied.copyRhs};
    KernelConfig rhsAsItLies{.registerRhs = true, .copyLhs = copied.copyLhs};
    KernelConfig rhsCopied = copied;
    rhsCopied.registerRhs = true;
    rhsCopied.copyLhs |= lhs.type == ElementType::F32 && !lhs.kMajor;

    size_t before = found.size();
    if (problem.m <= kMostSkinnyRows)
      addSkinny(rhsAsItLies);
    if (problem.m <= 64 && found.size() == before)
      addSkinny(rhsCopied);
    if (problem.m <= 64 && found.size() > before)
      return;
    // A third warpgroup hides more of the widening.
    if (problem.isMixed())
      addDeepest(withTile(rhsAsItLies, {192, 128, 12}), 1);

    addLarge(copied);
    if (copied.copies())
      addLarge({.copyLhs = copied.copyLhs, .copyRhs = copied.copyRhs, .overlap = true});
    if (!lhs.isAligned())
      addLarge(lhsAsItLies);
    if (copied.copyRhs)
      addLarge(rhsAsItLies);
    // An aligned operand whose lines straddle cache lines needs twice the requests to L2. Its copy
    // pays if it is the smaller one.
    bool lhsIsSmaller = problem.m < problem.n;
    const Layout &smaller = lhsIsSmaller ? lhs : rhs;
    if (smaller.isAligned() && smaller.straddlesLines() && !problem.isMixed()) {
      KernelConfig both = copied;
      (lhsIsSmaller ? both.copyLhs : both.copyRhs) = true;
      both.overlap = true;
      addLarge(both);
      if (copied.copies())
        addLarge(lhsIsSmaller ? KernelConfig{.registerRhs = true, .copyLhs = true}
                              : KernelConfig{.registerLhs = true, .copyRhs = true});
    }
    // f32 that lies across k is transposed on its way through registers, or by its copy.
    if (lhs.type == ElementType::F32 && !(lhs.kMajor && rhs.kMajor)) {
      KernelConfig turned{.copyLhs = copied.copyLhs || !lhs.kMajor,
                          .copyRhs = copied.copyRhs || !rhs.kMajor};
      addLarge(turned);
      if (!lhs.kMajor)
        addLarge({.registerLhs = true, .copyLhs = copied.copyLhs, .copyRhs = turned.copyRhs});
      if (!rhs.kMajor)
        addLarge({.registerRhs = true, .copyLhs = turned.copyLhs, .copyRhs = copied.copyRhs});
    }
  }

  /// The weights take the 64-row side of `wgmma`, so that m is only padded to 8.
  void addSkinny(const KernelConfig &feed) {
    for (int tileM : tileHeights(32, kMostSkinnyRows))
      for (auto [tileN, warps] : {std::pair(64, 4), {128, 8}, {192, 12}})
        for (int blocksPerMultiprocessor : {1, 2, 3, 4}) {
          KernelConfig config = withTile(feed, {tileN, tileM, warps});
          addSplits(config, 1, blocksPerMultiprocessor);
          config.streamK = warps == 4 ? 2 : 1;
          addDeepest(config, blocksPerMultiprocessor);
        }
  }

  void addLarge(const KernelConfig &feed) {
    for (const HopperTile &tile : kPersistentTiles)
      for (auto [cluster, abreast] : {std::pair(2, false), {2, true}, {0, false}}) {
        // It pays to share the operand that takes the most requests.
        if (abreast && !feed.registerLhs && !feed.registerRhs &&
            (feed.copyLhs || !lhsLayout(problem)->straddlesLines()))
          continue;
        KernelConfig config = withTile(feed, tile);
        // ptxas serialises some of these.
        if (cluster != 0 && config.tileK == 256)
          continue;
        config.cluster = cluster;
        config.abreast = abreast;
        addDeepest(config, 1);
        if (tile.warps == 4)
          addDeepest(config, 2);
        config.streamK = 1;
        if (std::ranges::count(kStreamKTiles, tile) > 0)
          addDeepest(config, 1);
      }
    for (const HopperTile &tile : kSplitTiles)
      addSplits(withTile(feed, tile), 2, 1);
  }

  /// Splits k only as far as the blocks then fit on the device together.
  void addSplits(KernelConfig config, int least, int blocksPerMultiprocessor) {
    int64_t tiles =
        problem.batch * ceilDiv(problem.m, config.tileM) * ceilDiv(problem.n, config.tileN);
    int64_t room = int64_t{target.multiprocessors} * blocksPerMultiprocessor;
    for (int split : {1, 2, 3, 4, 6, 8}) {
      config.splitK = split;
      bool fits = tiles * split <= room && (tiles * split * 4 > room || split == 8);
      if (split >= least && (fits || split == 1))
        addDeepest(config, blocksPerMultiprocessor);
    }
  }

  KernelConfig withTile(KernelConfig config, const HopperTile &tile) const {
    config.family = Family::Hopper;
    config.tileM = config.registerRhs ? tile.columns : tile.rows;
    config.tileN = config.registerRhs ? tile.rows : tile.columns;
    config.warps = tile.warps;
    config.alternate = tile.alternate;
    // Long steps cost less to start, as far as the ring and the registers allow.
    if (config.registerRhs && problem.isMixed() && !config.copyRhs)
      config.tileK = config.tileM * bitsOf(problem.rhs.type) <= 128 ? 256
                     : config.tileM * config.tileN >= 32768         ? 64
                                                                    : 0;
    return config;
  }

  /// Adds `config` with as many stages as leave room for that many blocks.
  void addDeepest(KernelConfig config, int blocksPerMultiprocessor) {
    config.stages = 2;
    std::optional<KernelPlan> shallow = plan(config);
    if (!shallow || shallow->occupancy < blocksPerMultiprocessor)
      return;
    int staging = config.splitK == 0 ? config.warps / 4 * shallow->stagingSlotBytes() : 0;
    int room = sharedBytesPerBlock(target, blocksPerMultiprocessor) - kBarrierBytes - staging;
    config.stages = std::min(room / shallow->stageBytes(), 12);
    // Unless k is long, a deep ring gains less from its last stage than the stores from a second
    // slot.
    if (config.stages > 4 && shallow->steps() < 64 &&
        room - config.stages * shallow->stageBytes() < staging)
      --config.stages;
    if (config.stages >= 3)
      add(config);
  }

  void addCopyRing(KernelConfig config) {
    bool exact = problem.lhs.type == ElementType::F32 && !problem.allowTf32;
    config.family = exact ? Family::Simt : Family::Ampere;
    using Shape = std::array<int, 4>;
    for (auto [tileM, tileN, warps, stages] :
         exact ? std::vector<Shape>{{128, 128, 8, 3},
                                    {256, 128, 8, 3},
                                    {128, 128, 4, 3},
                                    {128, 64, 4, 2},
                                    {64, 128, 4, 3},
                                    {64, 64, 4, 3},
                                    {32, 128, 4, 3},
                                    {16, 128, 4, 3}}
               : std::vector<Shape>{
                     {128, 256, 8, 3}, {128, 128, 8, 4}, {64, 128, 4, 3}, {64, 64, 4, 4}}) {
      config.tileM = tileM;
      config.tileN = tileN;
      config.warps = warps;
      config.stages = stages;
      int64_t tiles = problem.batch * ceilDiv(problem.m, tileM) * ceilDiv(problem.n, tileN);
      for (int split : {0, 2, 3, 4, 6, 8}) {
        config.splitK = split;
        if (tiles * split <= int64_t{6} * target.multiprocessors)
          add(config);
      }
    }
  }

  const Problem &problem;
  const Target &target;
  /// By estimated time.
  std::multimap<double, KernelConfig> found;
};

} // namespace

std::optional<std::string> whyIllegal(const Problem &problem, const KernelConfig &config,
                                      const Target &target) {
  if (config == KernelConfig{})
    return std::nullopt;
  if (target.isCpu()) {
    if (config == KernelConfig{Family::Loops, config.tileM, config.tileN, config.tileK})
      return std::nullopt;
    return "the CPU has only extern and loops, with tile sizes m, n and k";
  }
  auto planned = planKernel(problem, config, target);
  const auto *reason = std::get_if<std::string>(&planned);
  return reason ? std::optional(*reason) : std::nullopt;
}

std::vector<KernelConfig> candidates(const Problem &problem, const Target &target,
                                     bool allowExtern) {
  std::vector<KernelConfig> found;
  if (target.isCpu())
    found = {{Family::Loops, 8, 8, 64}, {Family::Loops, 4, 32, 256}, {Family::Loops, 32, 32, 32}};
  else
    found = Enumerator(problem, target).shortlist();
  if (allowExtern)
    found.insert(found.begin(), KernelConfig{});
  return found;
}

std::string choiceName(const Problem &problem, const KernelConfig &config) {
  if (config.family != Family::Extern)
    return config.name();
  return problem.isMixed() ? kExternMixedMM : kExternMM;
}

} // namespace ah
