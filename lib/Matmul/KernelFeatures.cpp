#include "CandidateFeatures.h"
#include "ProblemFeatures.h"

#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/KernelPlan.h"

#include "llvm/ADT/STLExtras.h"

namespace ah {
namespace {

using namespace features;

struct Candidate {
  KernelConfig config;
  bool triton = false;
  Estimate cost;
};

/// `type=triton_BLOCK-M=16_BLOCK-K=128_BLOCK-N=32_numstages=2_numwarps=2`.
std::optional<KernelConfig> parseTriton(llvm::StringRef name) {
  KernelConfig config{Family::Ampere};
  auto take = [&](llvm::StringRef key, int &field) {
    return name.consume_front(key) && !name.consumeInteger(10, field) && field > 0;
  };
  if (take("type=triton_BLOCK-M=", config.tileM) && take("_BLOCK-K=", config.tileK) &&
      take("_BLOCK-N=", config.tileN) && take("_numstages=", config.stages) &&
      take("_numwarps=", config.warps) && name.empty())
    return config;
  return std::nullopt;
}

/// How a configuration's tiles cover a product. A tile size of 0 spans its dimension.
struct Tiling {
  Tiling(const Load &load, const KernelConfig &config)
      : m(config.tileM != 0 ? config.tileM : load.m), n(config.tileN != 0 ? config.tileN : load.n),
        k(config.tileK != 0 ? config.tileK : load.k), rows(std::ceil(load.m / m)),
        columns(std::ceil(load.n / n)),
        splits(config.streamK == 0
                   ? std::max(config.splitK, 1)
                   : config.streamK * load.target.multiprocessors / (load.batch * rows * columns)),
        steps(std::ceil(load.k / k / splits)),
        blocks(std::round(load.batch * rows * columns * splits)),
        stageBytes(k * (m * load.lhsBytes + n * load.rhsBytes)),
        turns(std::ceil(blocks / load.target.multiprocessors)) {}

  double m, n, k, rows, columns, splits, steps, blocks, stageBytes;
  /// Blocks that the busiest multiprocessor runs.
  double turns;
};

/// A rough counterpart of `estimate` for kernels that we did not generate.
Estimate estimateTriton(const Load &load, const KernelConfig &config) {
  const Target &target = load.target;
  Tiling tile(load, config);
  double threads = 32.0 * config.warps;
  double registers = std::min(255.0, tile.m * tile.n / threads + 64);
  Estimate cost;
  cost.occupancy = std::max(
      1.0, std::floor(std::min({target.sharedMemoryBytes /
                                    (tile.stageBytes * std::max(config.stages - 1, 1) + 1024),
                                65536 / (threads * registers), 2048 / threads})));
  cost.waves = tile.blocks / (target.multiprocessors * cost.occupancy);
  cost.tileFill = load.m * load.n / (tile.rows * tile.m * tile.columns * tile.n);
  cost.steps = tile.steps;
  double busiest = tile.turns * target.multiprocessors;
  cost.memoryMicroseconds = load.memoryMicroseconds();
  cost.l2Microseconds = busiest * tile.steps * tile.stageBytes / (2.5e3 * target.memoryGBps);
  cost.computeMicroseconds =
      busiest * tile.steps * 2 * tile.m * tile.n * tile.k / (0.7e6 * load.tflops());
  double latency = std::ceil(cost.waves) * tile.steps * 0.5 / config.stages;
  cost.microseconds = 5 + std::max({cost.memoryMicroseconds, cost.l2Microseconds,
                                    cost.computeMicroseconds, latency});
  return cost;
}

std::optional<Candidate> candidateOf(const Load &load, const std::string &name) {
  if (std::optional<KernelConfig> config = parseTriton(name))
    return Candidate{*config, true, estimateTriton(load, *config)};
  std::optional<KernelConfig> config = KernelConfig::parse(name);
  if (!config)
    return std::nullopt;
  auto planned = planKernel(load.problem, *config, load.target);
  if (const auto *plan = std::get_if<KernelPlan>(&planned); plan && !load.target.isCpu())
    return Candidate{*config, false, estimate(*plan, load.target)};
  if (whyIllegal(load.problem, *config, load.target))
    return std::nullopt;
  return Candidate{*config, false, estimate(load.problem, *config, load.target)};
}

/// Measures of work that say most when compared with the least among the offered kernels.
struct Burden {
  double microseconds = INFINITY;
  /// Load instructions of the busiest multiprocessor, as wide as the alignment allows.
  double loads = INFINITY;
  double serialSteps = INFINITY;
  double traffic = INFINITY;
  double paddedArea = INFINITY;

  static Burden of(const Load &load, const Candidate &candidate) {
    Tiling tile(load, candidate.config);
    double loadsPerK = tile.m / std::min(lineAlignment(load.problem.lhs), 16.0) +
                       tile.n / std::min(lineAlignment(load.problem.rhs), 16.0);
    return {candidate.cost.microseconds, tile.turns * tile.steps * tile.k * loadsPerK,
            candidate.cost.steps * std::ceil(candidate.cost.waves),
            tile.blocks * tile.steps * tile.stageBytes, tile.turns * tile.m * tile.n / tile.splits};
  }

  void lowerTo(const Burden &other) {
    for (auto field : {&Burden::microseconds, &Burden::loads, &Burden::serialSteps,
                       &Burden::traffic, &Burden::paddedArea})
      this->*field = std::min(this->*field, other.*field);
  }
};

void describeKernel(const Load &load, const Candidate &candidate, const Burden &best,
                    RowWriter &put) {
  const KernelConfig &config = candidate.config;
  put("is_extern", config.family == Family::Extern);
  put("is_stream", config.family == Family::Stream);
  put("is_hopper", config.family == Family::Hopper);
  put("is_ampere", config.family == Family::Ampere);
  put("is_simt", config.family == Family::Simt);
  put("tile_m", config.tileM);
  put("tile_n", config.tileN);
  put("tile_k", config.tileK);
  put("warps", config.warps);
  put("stages", config.stages);
  put("split_k", config.splitK);
  put("stream_k", config.streamK);
  put("cluster", config.cluster);
  put("abreast", config.abreast);
  put("alternate", config.alternate);
  put("mat1_in_registers", config.registerLhs);
  put("mat2_in_registers", config.registerRhs);
  put("mat1_in_shared", config.sharedLhs);
  put("mat2_in_shared", config.sharedRhs);
  put("copies_mat1", config.copyLhs);
  put("copies_mat2", config.copyRhs);
  put("overlaps_copies", config.overlap);

  Tiling tile(load, config);
  double perMultiprocessor = tile.blocks / load.target.multiprocessors;
  double warps = std::max(config.warps, 1);
  put("tile_area", real(config.tileM) * config.tileN);
  put("area_per_warp", real(config.tileM) * config.tileN / warps);
  put("tile_rows", tile.rows);
  put("m_over_tile", load.m / tile.m);
  put("n_over_tile", load.n / tile.n);
  put("k_fill", load.k / (tile.steps * tile.splits * tile.k));
  put("k_per_warp", load.k / (tile.splits * warps));
  put("blocks_per_sm", perMultiprocessor);
  put("warps_per_sm", perMultiprocessor * warps);
  put("sm_balance", perMultiprocessor / tile.turns);
  put("pipeline_bytes", tile.stageBytes * config.stages);
  put("tile_m_over_n", tile.m / tile.n);
  put("tile_reuse", tile.m * tile.n / (tile.m + tile.n));
  put("mat1_run_bytes", (load.problem.lhs.columnStride == 1 ? tile.k : tile.m) * load.lhsBytes);
  put("mat2_run_bytes", (load.problem.rhs.rowStride == 1 ? tile.k : tile.n) * load.rhsBytes);
  put("stage_bytes_per_warp", tile.stageBytes / warps);
  put("stage_work_per_warp", tile.m * tile.n * tile.k / warps);

  Burden burden = Burden::of(load, candidate);
  put("traffic_over_bytes", burden.traffic / load.bytes());
  put("traffic_over_best", burden.traffic / best.traffic);
  put("loads_over_best", burden.loads / best.loads);
  put("serial_steps_over_best", burden.serialSteps / best.serialSteps);
  put("padded_area_over_best", burden.paddedArea / best.paddedArea);
  put("padded_area_over_ideal",
      burden.paddedArea * load.target.multiprocessors / (load.batch * load.m * load.n));

  const Estimate &cost = candidate.cost;
  put("waves", cost.waves);
  put("wave_fill", cost.waves / std::ceil(cost.waves));
  put("occupancy", cost.occupancy);
  put("tile_fill", cost.tileFill);
  put("steps", cost.steps);
  put("steps_per_stage", cost.steps / std::max(config.stages, 1));
  put("resident_warps", cost.occupancy * warps);
  put("estimate_us", cost.microseconds);
  put("estimate_over_best", cost.microseconds / best.microseconds);
  put("estimate_over_roofline", cost.microseconds / load.rooflineMicroseconds());
  put("memory_over_best", cost.memoryMicroseconds / best.microseconds);
  put("l2_over_best", cost.l2Microseconds / best.microseconds);
  put("compute_over_best", cost.computeMicroseconds / best.microseconds);
}

void describeKernels(const Device &device, const Context &context,
                     std::span<const std::string> choices, std::span<float> rows) {
  std::optional<Load> load = Load::of(device, context);
  if (!load || choices.empty())
    return;
  std::vector<std::optional<Candidate>> candidates;
  Burden best;
  for (const std::string &choice : choices) {
    const std::optional<Candidate> &candidate = candidates.emplace_back(candidateOf(*load, choice));
    // Whether the library is offered must not change how the other kernels look.
    if (candidate && candidate->config.family != Family::Extern)
      best.lowerTo(Burden::of(*load, *candidate));
  }
  size_t width = rows.size() / choices.size();
  std::vector<float> shared(width);
  RowWriter put{shared.data()};
  describeProblem(*load, put);
  shared.resize(put.next - shared.data());
  for (auto [index, candidate] : llvm::enumerate(candidates)) {
    if (!candidate)
      continue;
    put.next = llvm::copy(shared, &rows[index * width]);
    describeKernel(*load, *candidate, best, put);
  }
}

} // namespace

CandidateFeatures kernelFeatures() {
  CandidateFeatures features{.compute = describeKernels};
  RowWriter put{.names = &features.names};
  describeProblem(Load::any(), put);
  describeKernel(Load::any(), {}, {}, put);
  return features;
}

std::optional<size_t> analyticKernelPick(const Device &device, const Context &context,
                                         std::span<const std::string> choices) {
  std::optional<Load> load = Load::of(device, context);
  if (!load || choices.empty())
    return std::nullopt;
  std::vector<KernelConfig> configs;
  for (const std::string &choice : choices) {
    std::optional<Candidate> candidate = candidateOf(*load, choice);
    if (!candidate || candidate->triton)
      return std::nullopt;
    configs.push_back(candidate->config);
  }
  return llvm::find(configs, fastestByEstimate(load->problem, configs, load->target)) -
         configs.begin();
}

} // namespace ah
