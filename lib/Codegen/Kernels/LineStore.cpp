#include "LineStore.h"

#include "Instructions.h"
#include "Words.h"

namespace ah {
namespace {

struct PendingStore {
  Val wanted;
  Val address;
  Vals values;
};

} // namespace

void storeLines(const StagedLines &lines, const GlobalMatrix &result, bool aligned,
                const Position &origin) {
  KernelBuilder &b = origin.m.owner();
  int bytes = result.elementBytes();
  int lineChunks = lines.lineBytes / kChunkBytes;
  Val chunk = lines.thread % lineChunks;
  Val own = chunk * kChunkBytes;
  Val length = max(min(b[result.inner] - origin.n, lines.length), 0) * bytes;

  auto prepare = [&](Val line, std::vector<PendingStore> &stores) {
    Val m = origin.m + lines.row(line);
    Val start = result.address(origin.batch, m, origin.n);
    Val end = select(m < b[result.outer], length, 0);
    Val head = aligned ? b.i32(0) : (b.i32(0) - start.resized(32)) % kChunkBytes;
    auto chunkAt = [&](Val byte) { return b.load(lines.address(line, byte), b.getI32Type(), 4); };
    Vals words = chunkAt(own);
    if (!aligned)
      words = realign(words, chunkAt((own + kChunkBytes) % lines.lineBytes), head);
    stores.push_back({head + own + kChunkBytes <= end, start + (head + own), pin(words)});

    // Each end has less than a chunk: the first threads take the tail, and the next the head.
    Val tail = head + (max(end - head, 0) & -kChunkBytes);
    int edgeBytes = (aligned ? 1 : 2) * kChunkBytes;
    for (int first = 0; first < edgeBytes; first += lineChunks * bytes) {
      Val edge = chunk * bytes + first;
      Val ofTail = edge < kChunkBytes;
      Val byte = select(ofTail, tail + edge, edge - kChunkBytes);
      Val element =
          b.load(lines.address(line, byte % lines.lineBytes), b.getIntegerType(8 * bytes));
      stores.push_back({byte < select(ofTail, end, min(head, end)), start + byte, pin(element)});
    }
  };

  // Several lines are read before any is written, or each would wait for shared memory in turn.
  int linesPerPass = lines.threads / lineChunks;
  int passes = lines.count % (4 * linesPerPass) == 0   ? 4
               : lines.count % (2 * linesPerPass) == 0 ? 2
                                                       : 1;
  // Pinned, so that one round stays a loop. Otherwise ptxas finds the addresses of all patches at
  // once, and spills.
  Val count = pin(b.i32(lines.count)).front();
  b.loop(lines.thread / lineChunks, count, passes * linesPerPass, [&](Val line) {
    std::vector<PendingStore> stores;
    for (int pass = 0; pass < passes; ++pass)
      prepare(line + pass * linesPerPass, stores);
    for (const PendingStore &store : stores)
      b.when(store.wanted, [&] { b.store(store.address, store.values); });
  });
}

} // namespace ah
