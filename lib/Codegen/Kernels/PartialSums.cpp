#include "PartialSums.h"

#include "Instructions.h"

#include <bit>

namespace ah {

PartialSums::PartialSums(const KernelConfig &config, bool swapped, bool ofWarps)
    : tileM(config.tileM), tileN(config.tileN), threads(config.warps * kWarpThreads),
      warpParts(ofWarps ? config.warps : 1), blockParts(ofWarps ? 1 : config.splitK),
      swapped(swapped) {}

Val PartialSums::address(Val m, Val n) const {
  return m.owner().shared() + (m * partialSumPitch(tileN) + n) * 4;
}

void PartialSums::write(std::array<Val, 2> rows, llvm::ArrayRef<Val> sums) const {
  KernelBuilder &b = rows[0].owner();
  Val column = b.lane() % 4 * 2;
  int columnBytes = 4 * (swapped ? partialSumPitch(tileN) : 1);
  for (int half : {0, 1}) {
    Val first = (swapped ? address(column, rows[half]) : address(rows[half], column)) +
                b.warp() % warpParts * partBytes();
    for (int j = 0; j < std::ssize(sums) / 4; ++j) {
      llvm::ArrayRef<Val> pair = sums.slice(4 * j + 2 * half, 2);
      if (!swapped)
        b.store(first + 8 * j * columnBytes, pair);
      for (int e = 0; swapped && e < 2; ++e)
        b.store(first + (8 * j + e) * columnBytes, pair[e]);
    }
  }
}

void PartialSums::reduce(const Position &origin, const Epilogue &epilogue) const {
  KernelBuilder &b = origin.m.owner();
  int workers = threads * blockParts;
  int run = static_cast<int>(std::bit_floor<unsigned>(std::clamp(tileM * tileN / workers, 1, 4)));
  int runsPerRow = tileN / run;
  Val rows = min(b[epilogue.result().outer] - origin.m, tileM);
  b.loop(b.block() % blockParts * threads + b.thread(), rows * runsPerRow, workers, [&](Val item) {
    Val m = item / runsPerRow;
    Val n = item % runsPerRow * run;
    Val own = address(m, n);
    Vals total;
    for (int part = 0; part < warpParts * blockParts; ++part) {
      Val source =
          blockParts > 1 ? pointerInBlock(own, b.i32(part)) : b.pointer(own + part * partBytes());
      Vals sums = b.loadThrough(source, b.getF32Type(), run);
      for (auto [sum, earlier] : llvm::zip(sums, total))
        sum = addFloats(earlier, sum);
      total = sums;
    }
    epilogue.store(origin.shifted(m, n), total);
  });
}

} // namespace ah
