// One producer thread keeps a ring of stages filled by TMA, and one or two consumer warpgroups
// multiply them with `wgmma`. Blocks either stay and take tile after tile, or split one tile's k
// among a cluster.
#include "Families.h"
#include "OverlappedCopy.h"
#include "PartialSums.h"
#include "StageRing.h"
#include "StagedStore.h"
#include "TmaOperand.h"
#include "WarpgroupProduct.h"

namespace ah {
namespace {

// Named barriers 1 and 2 belong to the warpgroups.
constexpr int kTurnBarrier = 3;
constexpr int kConsumersBarrier = 5;

/// A block's share of the work.
struct Share {
  Val firstTile;
  Val tileStride;
  Val firstStep;
  Val steps;
};

class HopperKernel {
public:
  explicit HopperKernel(const ProductInputs &in)
      : config(in.signature.fix(in.plan.config)), swapped(in.signature.fix(in.plan.swapped)),
        dependent(in.signature.fix(in.plan.launch.dependent)),
        earlyRhs(in.signature.fix(in.plan.loadsRhsEarly())),
        movesRegisters(in.signature.fix(in.plan.movesRegisters)),
        cluster(in.signature.fix(in.plan.launch.cluster)), stepK(in.signature.fix(in.plan.stepK)),
        lhs(in.plan.lhs, in.lhsBuffer, swapped ? std::max(config.cluster, 1) : 1, in.signature),
        rhs(in.plan.rhs, in.rhsBuffer, swapped ? 1 : std::max(config.cluster, 1), in.signature),
        ring(in.plan, in.signature), order(in.plan, in.signature), epilogue(in.epilogue),
        allSteps(in.signature.pass32(in.plan.steps())),
        prefetchSteps(in.signature.pass32(in.plan.prefetchSteps)) {
    if (config.overlap)
      copy.emplace(in, order);
    if (config.splitK == 0)
      staged.emplace(in.plan, epilogue, rows().rowOrder(), ring.bytes(), in.signature);
  }

  void operator()(KernelBuilder &b) const {
    if (dependent)
      letNextKernelStart(b);
    b.when(equal(b.thread(), config.warps * kWarpThreads), [&] {
      lhs.prefetchMaps(b);
      rhs.prefetchMaps(b);
    });
    ring.initialize(b);
    Val produces = equal(b.warp(), config.warps);
    if (copy)
      b.when(produces ^ 1, [&] {
        if (dependent)
          waitForPreviousKernel(b);
        copy->copyOnePiece(b);
      });
    // A copy needs registers too.
    int spareRegisters = copy ? 104 : 40;
    b.when(
        b.warp() < config.warps,
        [&] {
          if (movesRegisters)
            growRegisters(b, (3 * kMovableRegisters - spareRegisters) / 2);
          if (copy)
            copy->leave(b);
          consume(b, shareOf(b));
        },
        [&] {
          if (movesRegisters)
            shrinkRegisters(b, spareRegisters);
          b.when(produces, [&] { runProducerWarp(b); }, [&] { runSpareWarp(b); });
        });
  }

private:
  const TileFormat &rows() const { return swapped ? rhs.format : lhs.format; }
  const TileFormat &columns() const { return swapped ? lhs.format : rhs.format; }
  Val lhsTile(Val position) const { return ring.address(position); }
  Val rhsTile(Val position) const { return ring.address(position) + lhs.format.tile.bytes(); }
  Val rowTile(Val position) const { return swapped ? rhsTile(position) : lhsTile(position); }
  Val columnTile(Val position) const { return swapped ? lhsTile(position) : rhsTile(position); }

  Share shareOf(KernelBuilder &b) const {
    int parts = std::max(config.splitK, 1);
    Val part = b.block() % parts;
    Val firstStep = b[allSteps] * part / parts;
    return {b.block() / cluster, b.blocks() / cluster, firstStep,
            b[allSteps] * (part + 1) / parts - firstStep};
  }

  void runProducerWarp(KernelBuilder &b) const {
    b.when(electOneLane(b), [&] { produce(b, shareOf(b)); });
    if (copy)
      copy->resetCounters(b);
  }

  void runSpareWarp(KernelBuilder &b) const {
    if (!copy)
      return;
    copy->copyRest(b);
    copy->leave(b);
  }

  void produce(KernelBuilder &b, const Share &share) const {
    auto kOf = [&](Val step) { return (share.firstStep + step) * stepK; };
    auto startStage = [&](const Position &origin, Val step, Val position) {
      ring.acquire(position);
      rhs.load({origin.batch, origin.n, kOf(step)}, rhsTile(position), ring.filled(position));
    };

    Val started = dependent && earlyRhs ? min(share.steps, config.stages) : b.i32(0);
    if (dependent) {
      Position origin = order.origin(b, share.firstTile);
      b.loop(b.i32(0), started, 1, [&](Val step) { startStage(origin, step, step); });
      b.loop(started, min(share.steps, b[prefetchSteps]), 1,
             [&](Val step) { rhs.prefetch({origin.batch, origin.n, kOf(step)}); });
      waitForPreviousKernel(b);
    }

    Variables done(b, b.getI32Type(), 1);
    done.set(b.i32(0));
    b.loop(share.firstTile, order.count(b), share.tileStride, [&](Val tile) {
      Position origin = order.origin(b, tile);
      Val first = done.get().front();
      Val wave = tile / share.tileStride;
      Val pieces = copy ? copy->piecesPerGroup(wave) : Val();
      b.loop(b.i32(0), share.steps, 1, [&](Val step) {
        Val position = first + step;
        if (copy)
          copy->await(wave, pieces, step);
        b.when(position >= started, [&] { startStage(origin, step, position); });
        lhs.load({origin.batch, origin.m, kOf(step)}, lhsTile(position), ring.filled(position));
      });
      done.set(first + share.steps);
    });
    ring.drain(done.get().front());
  }

  void consume(KernelBuilder &b, const Share &share) const {
    int turns = config.alternate ? 2 : 1;
    int ownRows = (swapped ? config.tileN : config.tileM) * turns / (config.warps / 4);
    int tileThreads = config.warps * kWarpThreads / turns;
    Val warpgroup = b.warp() / 4;
    Val turn = warpgroup % turns;
    Val firstRow = warpgroup / turns * ownRows;
    WarpgroupProduct product(swapped ? rhs : lhs, columns(),
                             {ownRows / kWarpgroupRows, swapped ? config.tileM : config.tileN,
                              config.registerLhs || config.registerRhs},
                             firstRow);
    Variables done(b, b.getI32Type(), 1);
    Variables patches(b, b.getI32Type(), 1);
    done.set(turn * share.steps);
    patches.set(b.i32(0));
    if (dependent)
      waitForPreviousKernel(b);

    Val tiles = order.count(b);
    b.loop(
        share.firstTile + turn * share.tileStride, tiles, share.tileStride * turns, [&](Val tile) {
          Val first = done.get().front();
          Position origin = order.origin(b, tile);
          epilogue.prefetchInputs(origin, config, b.thread() % tileThreads, tileThreads, Cache::L1);
          product.start({origin.batch, swapped ? origin.n : origin.m, share.firstStep * stepK});
          if (config.alternate)
            b.when(first > 0, [&] { syncThreads(turn + kTurnBarrier, 2 * kWarpgroupThreads); });
          // Pinned, or LLVM could move the last step's wait out of the loop.
          Val last = pin(first + share.steps - 1).front();
          auto passTurn = [&] {
            if (config.alternate)
              b.when(tile + share.tileStride < tiles,
                     [&] { arriveThreads((turn ^ 1) + kTurnBarrier, 2 * kWarpgroupThreads); });
          };
          b.loop(first, first + share.steps, 1, [&](Val position) {
            ring.waitFilled(position);
            product.multiply(
                rowTile(position), columnTile(position), equal(position, first),
                equal(position, last), [&] { ring.release(position - 1); }, passTurn);
          });
          std::vector<Vals> sums = product.finish();
          ring.release(last);
          done.set(first + share.steps * turns);
          staged ? storeTile(origin, firstRow, sums, patches) : reduceTile(origin, firstRow, sums);
        });

    if (staged)
      staged->finish(b);
    // A block's partial sums have to outlive its neighbours' reads.
    if (config.splitK > 1)
      meetCluster(b);
  }

  void storeTile(const Position &origin, Val firstRow, llvm::ArrayRef<Vals> sums,
                 const Variables &patches) const {
    for (auto [block, values] : llvm::enumerate(sums)) {
      Val row = firstRow + block * kWarpgroupRows;
      staged->store(swapped ? origin.shifted(0, row) : origin.shifted(row, 0), values, patches);
    }
  }

  void reduceTile(const Position &origin, Val firstRow, llvm::ArrayRef<Vals> sums) const {
    KernelBuilder &b = firstRow.owner();
    auto syncConsumers = [&] {
      syncThreads(b.i32(kConsumersBarrier), config.warps * kWarpThreads);
    };
    // The partial sums take the ring's place.
    syncConsumers();
    PartialSums partial(config, swapped, /*ofWarps=*/false);
    for (auto [block, values] : llvm::enumerate(sums)) {
      auto row = [&, top = firstRow + block * kWarpgroupRows](int half) {
        return top + rowOf(rows().rowOrder(), b.warp() % 4, b.lane() / 4, half);
      };
      partial.write({row(0), row(1)}, values);
    }
    cluster > 1 ? syncCluster(b) : syncConsumers();
    partial.reduce(origin, epilogue);
  }

  KernelConfig config;
  bool swapped;
  bool dependent;
  bool earlyRhs;
  bool movesRegisters;
  int cluster;
  int stepK;
  TmaOperand lhs;
  TmaOperand rhs;
  StageRing ring;
  TileOrder order;
  Epilogue epilogue;
  Parameter allSteps;
  Parameter prefetchSteps;
  std::optional<OverlappedCopy> copy;
  std::optional<StagedStore> staged;
};

} // namespace

KernelBody hopperKernel(const ProductInputs &inputs) { return HopperKernel(inputs); }

} // namespace ah
