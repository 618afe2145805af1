// For a few rows of activations, where the weights' bytes are all that matters. The weights take
// the 16-row side of `mma.sync` and go from global memory straight into its registers: the order of
// k is free if both operands agree, so a lane simply takes 16 bytes of a row. A block's warps take
// steps of k in turn.
#include "Families.h"
#include "Instructions.h"
#include "LineReader.h"
#include "PartialSums.h"
#include "Words.h"

namespace ah {
namespace {

class StreamKernel {
public:
  explicit StreamKernel(const ProductInputs &in)
      : config(in.signature.fix(in.plan.config)),
        activations(in.plan.lhs.layout, in.lhsBuffer, in.signature),
        weights(in.plan.rhs.layout, in.rhsBuffer, in.signature), order(in.plan, in.signature),
        epilogue(in.epilogue), dequantizer(in.dequantizer), stepK(in.signature.fix(in.plan.stepK)),
        realigns(in.signature.fix(in.plan.realigns())),
        dependent(in.signature.fix(in.plan.launch.dependent)),
        earlyWeights(in.signature.fix(in.plan.loadsRhsEarly())),
        activationRingBytes(in.signature.fix(config.stages * in.plan.lhs.tile.bytes())),
        ringBytes(in.signature.fix(config.stages * in.plan.stageBytes())) {}

  void operator()(KernelBuilder &b) const {
    Position origin = order.origin(b, b.block());
    bool narrow = dequantizer.has_value();
    auto ringAt = [&](bool shared, int offset) {
      return shared ? std::optional(b.shared() + b.warp() * ringBytes + offset) : std::nullopt;
    };
    LineReader rows(weights, origin.batch, origin.n,
                    {config.tileN / 8, config.stages, stepK, realigns, narrow, /*streaming=*/true,
                     ringAt(config.sharedRhs, activationRingBytes)});
    LineReader columns(activations, origin.batch, origin.m,
                       {config.tileM / 8, config.stages, stepK, realigns, narrow,
                        /*streaming=*/false, ringAt(config.sharedLhs, 0)});
    Variables sums(b, b.getF32Type(), config.tileM * config.tileN / kWarpThreads);
    sums.fill(b.zero(b.getF32Type()));

    // A realigning load reads a chunk ahead, which has to stay inside the line.
    Val k = b[weights.inner];
    Val steps = max(k - (realigns ? stepK / 4 : 0), 0) / stepK;
    auto forEachStage = [&](Val firstStep, auto body) {
      for (int stage = 0; stage < config.stages; ++stage) {
        Val step = firstStep + stage * config.warps;
        b.when(step < steps, [&] { body(stage, step); });
      }
    };
    std::vector<Variables> groups(static_cast<size_t>(config.stages * config.tileN / 8));
    auto groupsOf = [&](int stage) {
      return llvm::MutableArrayRef(groups).slice(stage * config.tileN / 8, config.tileN / 8);
    };
    auto fill = [&](int stage, Val step, bool withWeights) {
      b.when(step < steps, [&] {
        if (withWeights)
          rows.load(stage, step);
        columns.load(stage, step);
        loadGroups(origin, step * stepK + b.lane() % 4 * (stepK / 4), groupsOf(stage));
      });
      if (ringBytes > 0)
        commitCopies(b);
    };

    if (dequantizer)
      dequantizer->prefetch(origin, config.tileN, b.i32(0), k, config.warps * kWarpThreads);
    epilogue.prefetchInputs(origin, config, b.thread(), config.warps * kWarpThreads, Cache::L2);
    if (dependent) {
      letNextKernelStart(b);
      forEachStage(b.warp(), [&](int stage, Val step) {
        earlyWeights ? rows.load(stage, step) : rows.prefetch(step);
      });
      waitForPreviousKernel(b);
    }
    for (int stage = 0; stage < config.stages; ++stage)
      fill(stage, b.warp() + stage * config.warps, !dependent || !earlyWeights);

    // The ragged end of k goes first, while the first whole steps are on their way.
    b.loop(steps * stepK + b.warp() * kFragmentK, k, config.warps * kFragmentK, [&](Val firstK) {
      std::vector<Variables> own(config.tileN / 8);
      loadGroups(origin, firstK, own);
      multiply(rows.gather(firstK), own, columns.gather(firstK), sums);
    });

    int round = config.stages * config.warps;
    b.loop(b.warp(), steps, round, [&](Val firstStep) {
      forEachStage(firstStep, [&](int stage, Val step) {
        if (ringBytes > 0) {
          waitForCopies(b, config.stages - 1);
          syncWarp(b);
        }
        multiply(rows.loaded(stage), groupsOf(stage), columns.loaded(stage), sums);
        if (ringBytes > 0)
          syncWarp(b);
        fill(stage, step + round, /*withWeights=*/true);
      });
    });
    reduce(origin, sums);
  }

private:
  void loadGroups(const Position &origin, Val k, llvm::MutableArrayRef<Variables> lines) const {
    if (!dequantizer)
      return;
    for (auto [line, group] : llvm::enumerate(lines))
      group.assign(dequantizer->load(origin.batch, origin.n + k.owner().lane() / 4 + 8 * line, k));
  }

  /// Pairs each of eight k with the one four further on.
  static void pairAcrossHalves(Vals &line) {
    Vals given = std::exchange(line, {});
    for (size_t first = 0; first < given.size(); first += 4)
      for (size_t word : {first, first + 1})
        for (int halves : {kLowHalves, kHighHalves})
          line.push_back(permuteBytes(given[word], given[word + 2], halves));
  }

  void dequantize(std::vector<Vals> &rows, llvm::ArrayRef<Variables> groups,
                  std::vector<Vals> &columns) const {
    const Widener &widener = dequantizer->widener;
    size_t count = columns.front().size();
    int perWord = 16 / bitsOf(weights.type);
    // Nibbles half a word apart are the cheapest pair, which pays for reordering fewer activations.
    bool across = perWord == 4 && count % 4 == 0 && config.tileN > config.tileM;
    if (across)
      llvm::for_each(columns, pairAcrossHalves);
    for (auto [line, group] : llvm::zip(rows, groups)) {
      Vals words = std::exchange(line, {});
      for (int pair = 0; line.size() < count; ++pair) {
        Val word = words[pair / perWord];
        RawPair raw = across ? widener.acrossHalves(word, word.owner().i32(pair / 2 % 2), pair % 2)
                             : widener.neighbours(word, pair % perWord);
        line.push_back(dequantizer->apply(raw, group.get()));
      }
    }
  }

  void multiply(std::vector<Vals> rows, llvm::ArrayRef<Variables> groups, std::vector<Vals> columns,
                const Variables &sums) const {
    if (dequantizer)
      dequantize(rows, groups, columns);
    for (size_t word = 0; word < columns.front().size(); word += 2) {
      size_t first = 0;
      for (size_t row = 0; row < rows.size(); row += 2) {
        Vals fragment = {rows[row][word], rows[row + 1][word], rows[row][word + 1],
                         rows[row + 1][word + 1]};
        for (const Vals &column : columns) {
          sums.set(warpMultiply(activations.type, fragment, {column[word], column[word + 1]},
                                sums.get(first, 4)),
                   first);
          first += 4;
        }
      }
    }
  }

  void reduce(const Position &origin, const Variables &sums) const {
    KernelBuilder &b = origin.m.owner();
    PartialSums partial(config, /*swapped=*/true, /*ofWarps=*/true);
    // The partial sums take the rings' place.
    if (ringBytes > 0)
      syncBlock(b);
    size_t perRows = config.tileM / 2;
    for (size_t tile = 0; tile < sums.size() / perRows; ++tile) {
      Val row = b.lane() / 4 + 16 * tile;
      partial.write({row, row + 8}, sums.get(tile * perRows, perRows));
    }
    syncBlock(b);
    partial.reduce(origin, epilogue);
  }

  KernelConfig config;
  GlobalMatrix activations;
  GlobalMatrix weights;
  TileOrder order;
  Epilogue epilogue;
  std::optional<Dequantizer> dequantizer;
  int stepK;
  bool realigns;
  bool dependent;
  bool earlyWeights;
  /// Of one warp, in shared memory.
  int activationRingBytes;
  int ringBytes;
};

} // namespace

KernelBody streamKernel(const ProductInputs &inputs) { return StreamKernel(inputs); }

} // namespace ah
