#include "StagedStore.h"

#include "Instructions.h"
#include "LineStore.h"
#include "TmaOperand.h"
#include "Words.h"

#include <bit>

namespace ah {

static Val isLeader(KernelBuilder &b) { return equal(b.thread() % kWarpgroupThreads, 0); }

static void syncWarpgroup(KernelBuilder &b) { syncThreads(b.warp() / 4 + 1, kWarpgroupThreads); }

StagedStore::StagedStore(const KernelPlan &plan, const Epilogue &epilogue, RowOrder order,
                         int offset, Signature &signature)
    : epilogue(epilogue), order(signature.fix(order)), swapped(signature.fix(plan.swapped)),
      alignedLines(signature.fix(plan.result.isAligned())), offset(signature.fix(offset)),
      staging{signature.fix(plan.staging.columns), signature.fix(plan.staging.patch),
              signature.fix(plan.staging.slots), signature.fix(plan.staging.byTma)} {
  if (staging.byTma)
    map = signature.pass(
        std::vector{swizzledMap(plan.result, epilogue.resultBuffer(), staging.patch.lines)});
}

void StagedStore::store(const Position &origin, llvm::ArrayRef<Val> sums,
                        const Variables &patches) const {
  int allColumns = 2 * static_cast<int>(sums.size());
  auto cornerAt = [&](int column) {
    return swapped ? origin.shifted(column, 0) : origin.shifted(0, column);
  };
  Vals elements;
  for (int next = 0; next < allColumns; next += staging.columns) {
    int end = std::min(next + staging.columns, allColumns);
    llvm::ArrayRef<Val> own = sums.slice(next / 2, (end - next) / 2);
    if (!staging.byTma && !swapped) {
      storeByWarp(cornerAt(next), own);
      continue;
    }
    applyEpilogue(cornerAt(next), own, {0, 1},
                  [&](int, const Vals &some) { elements.append(some); });
    // TMA's box has one size, so a short last patch repeats some of the one before.
    int first = staging.byTma ? end - staging.columns : next;
    storeByWarpgroup(cornerAt(first), llvm::ArrayRef(elements).drop_front(first / 2), patches);
  }
}

void StagedStore::storeByWarpgroup(const Position &origin, llvm::ArrayRef<Val> elements,
                                   const Variables &patches) const {
  KernelBuilder &b = origin.m.owner();
  Val count = patches.get().front();
  patches.set(count + 1);
  Val slot = b.shared() + offset +
             (b.warp() / 4 * staging.slots + count % staging.slots) * staging.patch.bytes();
  // Only the leader has stores to wait for, but a branch here makes ptxas serialise the `wgmma`.
  if (staging.byTma)
    waitForStoreSources(b, staging.slots - 1);
  syncWarpgroup(b);
  stage(slot, elements);
  if (staging.byTma)
    fenceAsyncProxy(b);
  syncWarpgroup(b);
  if (staging.byTma)
    return sendByTma(slot, origin);
  storeLines(
      {b.thread() % kWarpgroupThreads, kWarpgroupThreads, 2 * static_cast<int>(elements.size()),
       staging.patch.boxes * kLineBytes, kWarpgroupRows,
       [&](Val line, Val byte) { return TileCursor(staging.patch, line, byte).at(slot, 0, 0); },
       [](Val line) { return line; }},
      epilogue.result(), alignedLines, origin);
}

// A warp stores eight of its rows at a time. Lines are then as long as they can be, and only their
// ends need narrow stores.
void StagedStore::storeByWarp(const Position &origin, llvm::ArrayRef<Val> sums) const {
  KernelBuilder &b = origin.m.owner();
  int pitch = staging.patch.lineBytes;
  auto address = [&](Val line, Val byte) {
    return b.shared() + offset + (b.warp() * 8 + line) * pitch + byte;
  };
  auto stageLines = [&](int column, const Vals &elements) {
    Vals words = packWords(elements);
    bool wide = words.size() == elements.size();
    for (llvm::ArrayRef<Val> left = words; !left.empty();) {
      size_t count = wide ? 2 : std::min<size_t>(std::bit_floor(left.size()), 4);
      if (wide)
        b.store(address(b.lane() / 4, (b.lane() % 4 * 2 + column) * 4), left.take_front(count));
      else
        storeMatrices(address(b.lane() % 8, b.lane() / 8 * kChunkBytes + column * 2),
                      left.take_front(count), /*transposed=*/false);
      column += wide ? 8 : 8 * static_cast<int>(count);
      left = left.drop_front(count);
    }
  };
  for (int half : {0, 1}) {
    syncWarp(b);
    applyEpilogue(origin, sums, half, stageLines);
    syncWarp(b);
    storeLines({b.lane(), kWarpThreads, 8, pitch - kChunkBytes, 2 * static_cast<int>(sums.size()),
                address, [&](Val line) { return rowOf(order, b.warp() % 4, line, half); }},
               epilogue.result(), alignedLines, origin);
  }
}

void StagedStore::finish(KernelBuilder &b) const {
  if (staging.byTma)
    waitForStoreSources(b, 0);
}

void StagedStore::applyEpilogue(const Position &origin, llvm::ArrayRef<Val> sums,
                                llvm::ArrayRef<int> halves,
                                llvm::function_ref<void(int, const Vals &)> take) const {
  KernelBuilder &b = origin.m.owner();
  Val row = rowOf(order, b.warp() % 4, b.lane() / 4, 0);
  Val column = b.lane() % 4 * 2;
  Position own = swapped ? origin.shifted(column, row) : origin.shifted(row, column);
  // Only some of the inputs fit beside the sums. Barriers keep ptxas from loading them all.
  int loads = epilogue.loadsPerColumn(static_cast<int>(halves.size()));
  int together = 8 * std::max(8 / std::max(loads, 1), 1);
  int allColumns = 2 * static_cast<int>(sums.size());
  for (int first = 0; first < allColumns; first += together) {
    if (first != 0 && loads > 0)
      syncWarpgroup(b);
    llvm::SmallVector<Epilogue::Sum> placed;
    for (int block = first; block < std::min(first + together, allColumns); block += 8)
      for (int half : halves)
        for (int next : {0, 1}) {
          int down = half * (order == RowOrder::Natural ? 8 : 1);
          placed.push_back({swapped ? block + next : down, swapped ? down : block + next,
                            sums[block / 2 + 2 * half + next]});
        }
    // Pinned, or LLVM would put the arithmetic off, and keep all its inputs until then.
    Vals elements = epilogue.apply(own, placed);
    auto word = mlir::VectorType::get(4 / epilogue.result().elementBytes(), elements[0].type());
    for (Val packed : pin(packWords(std::exchange(elements, {}))))
      elements.append(b.unpack(packed.bitcast(word)));
    take(first, elements);
  }
}

// A patch lies as the result does.
void StagedStore::stage(Val slot, llvm::ArrayRef<Val> elements) const {
  KernelBuilder &b = slot.owner();
  int bytes = epilogue.result().elementBytes();
  if (bytes == 2 && order == RowOrder::Natural) {
    stageMatrices(slot, elements);
    return;
  }
  Val row = rowOf(order, b.warp() % 4, b.lane() / 4, 0);
  Val column = b.lane() % 4 * 2;
  TileCursor cursor(staging.patch, swapped ? column : row, (swapped ? row : column) * bytes);
  for (int j = 0; j < std::ssize(elements) / 4; ++j) {
    llvm::ArrayRef<Val> four = elements.slice(4L * j, 4);
    for (int i : {0, 1}) {
      if (!swapped) {
        b.store(cursor.at(slot, 8 * i, 8 * j * bytes), four.slice(2L * i, 2));
      } else if (order != RowOrder::Natural) {
        b.store(cursor.at(slot, 8 * j + i, 0), {four[i], four[2 + i]});
      } else {
        b.store(cursor.at(slot, 8 * j + i, 0), four[i]);
        b.store(cursor.at(slot, 8 * j + i, 8 * bytes), four[2 + i]);
      }
    }
  }
}

void StagedStore::stageMatrices(Val slot, llvm::ArrayRef<Val> elements) const {
  KernelBuilder &b = slot.owner();
  Val rows = b.warp() % 4 * 16 + b.lane() / 8 % 2 * 8;
  Val columns = b.lane() / 16 * 8;
  TileCursor cursor(staging.patch, (swapped ? columns : rows) + b.lane() % 8,
                    (swapped ? rows : columns) * 2);
  Vals words = packWords(elements);
  for (int word = 0; word < std::ssize(words); word += 4) {
    int column = 4 * word;
    storeMatrices(swapped ? cursor.at(slot, column, 0) : cursor.at(slot, 0, 2 * column),
                  llvm::ArrayRef(words).drop_front(word).take_front(4), swapped);
  }
}

void StagedStore::sendByTma(Val slot, const Position &origin) const {
  KernelBuilder &b = slot.owner();
  int boxElements = kLineBytes / epilogue.result().elementBytes();
  b.when(isLeader(b), [&] {
    for (int box = 0; box < staging.patch.boxes; ++box)
      storeBox(b[map], {origin.n + box * boxElements, origin.m, origin.batch},
               slot + box * staging.patch.boxBytes());
    commitStores(b);
  });
}

} // namespace ah
