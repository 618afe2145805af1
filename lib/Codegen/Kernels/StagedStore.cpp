#include "StagedStore.h"

#include "Instructions.h"
#include "TmaOperand.h"
#include "Words.h"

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
  KernelBuilder &b = origin.m.owner();
  int allColumns = 2 * static_cast<int>(sums.size());
  for (int column = 0; column < allColumns; column += staging.columns) {
    int columns = std::min(staging.columns, allColumns - column);
    Position corner = swapped ? origin.shifted(column, 0) : origin.shifted(0, column);
    Vals elements = applyEpilogue(corner, sums.slice(column / 2, columns / 2));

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
    staging.byTma ? sendByTma(slot, corner) : sendByThreads(slot, corner, columns);
  }
}

void StagedStore::finish(KernelBuilder &b) const {
  if (staging.byTma)
    waitForStoreSources(b, 0);
}

Vals StagedStore::applyEpilogue(const Position &origin, llvm::ArrayRef<Val> sums) const {
  KernelBuilder &b = origin.m.owner();
  std::array<Position, 2> firsts;
  for (int half : {0, 1}) {
    Val row = rowOf(order, b.warp() % 4, b.lane() / 4, half);
    Val column = b.lane() % 4 * 2;
    firsts[half] = swapped ? origin.shifted(column, row) : origin.shifted(row, column);
  }
  Vals elements;
  for (auto [index, sum] : llvm::enumerate(sums)) {
    const Position &first = firsts[index / 2 % 2];
    size_t column = index / 4 * 8 + index % 2;
    elements.push_back(
        epilogue.apply(swapped ? first.shifted(column, 0) : first.shifted(0, column), sum));
  }
  return elements;
}

// A patch lies as the result does. Unless it is swapped, its lines keep the natural order of rows,
// whatever they stand for.
void StagedStore::stage(Val slot, llvm::ArrayRef<Val> elements) const {
  KernelBuilder &b = slot.owner();
  int bytes = epilogue.result().elementBytes();
  if (bytes == 2 && (!swapped || order == RowOrder::Natural)) {
    stageMatrices(slot, elements);
    return;
  }
  Val row = rowOf(swapped ? order : RowOrder::Natural, b.warp() % 4, b.lane() / 4, 0);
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

// A line is stored as the aligned chunks inside it, and single elements before and after them.
void StagedStore::sendByThreads(Val slot, const Position &origin, int columns) const {
  KernelBuilder &b = slot.owner();
  const GlobalMatrix &result = epilogue.result();
  int bytes = result.elementBytes();
  int lineChunks = staging.patch.boxes * kLineBytes / kChunkBytes;
  Val thread = b.thread() % kWarpgroupThreads;
  Val chunk = thread % lineChunks;
  Val length = max(min(b[result.inner] - origin.n, swapped ? kWarpgroupRows : columns), 0) * bytes;

  b.loop(thread / lineChunks, swapped ? columns : kWarpgroupRows, kWarpgroupThreads / lineChunks,
         [&](Val line) {
           auto staged = [&](Val byte) {
             return TileCursor(staging.patch, line, byte).at(slot, 0, 0);
           };
           Val m = origin.m + (swapped ? line : rowOf(order, line / 16, line % 8, line / 8 % 2));
           Val start = result.address(origin.batch, m, origin.n);
           Val end = select(m < b[result.outer], length, 0);
           Val head = alignedLines ? b.i32(0) : (b.i32(0) - start.resized(32)) % kChunkBytes;

           Val own = chunk * kChunkBytes;
           Vals words = b.load(staged(own), b.getI32Type(), 4);
           if (!alignedLines) {
             Val next = (chunk + 1) % lineChunks * kChunkBytes;
             words = realign(words, b.load(staged(next), b.getI32Type(), 4), head);
           }
           b.when(head + own + kChunkBytes <= end, [&] { b.store(start + head + own, words); });

           // A line has a thread for each element that either end can have.
           Val edge = chunk * bytes;
           Val tail = head + max(end - head, 0) / kChunkBytes * kChunkBytes;
           auto storeElement = [&](Val byte, Val limit) {
             b.when(byte < limit, [&] {
               b.store(start + byte, b.load(staged(byte), b.getIntegerType(8 * bytes)));
             });
           };
           if (!alignedLines)
             storeElement(edge, min(head, end));
           storeElement(tail + edge, end);
         });
}

} // namespace ah
