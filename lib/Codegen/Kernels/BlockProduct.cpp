#include "BlockProduct.h"

#include "Instructions.h"

namespace ah {
namespace {

Variables zeroSums(KernelBuilder &b, const KernelConfig &config) {
  Variables sums(b, b.getF32Type(), config.tileM * config.tileN / (config.warps * kWarpThreads));
  sums.fill(b.zero(b.getF32Type()));
  return sums;
}

struct WarpTile {
  /// As square as it can be, so that each fragment serves the most multiplies.
  explicit WarpTile(const KernelConfig &config) : rows(config.tileM), columns(config.tileN) {
    for (int warps = 1; warps < config.warps; warps *= 2)
      (columns >= rows ? columns : rows) /= 2;
  }

  int rows;
  int columns;
};

class TensorCoreProduct : public BlockProduct {
public:
  TensorCoreProduct(KernelBuilder &b, const KernelConfig &config, const TileFormat &lhs,
                    const TileFormat &rhs)
      : b(b), type(lhs.type), tile(config),
        firstRow(b.warp() % (config.tileM / tile.rows) * tile.rows),
        firstColumn(b.warp() / (config.tileM / tile.rows) * tile.columns), rows(lhs, firstRow),
        columns(rhs, firstColumn), sums(zeroSums(b, config)) {}

  void multiply(Val lhsTile, Val rhsTile) const override {
    for (int step = 0; step < kLineBytes / kStepBytes; ++step) {
      std::vector<Vals> right;
      for (int column = 0; column < tile.columns; column += 16) {
        Vals both = rounded(columns.load(rhsTile, column, step));
        right.push_back({both[0], both[2]});
        right.push_back({both[1], both[3]});
      }
      size_t first = 0;
      for (int row = 0; row < tile.rows; row += 16) {
        Vals left = rounded(rows.load(lhsTile, row, step));
        for (const Vals &fragment : right) {
          sums.set(warpMultiply(type, left, fragment, sums.get(first, 4)), first);
          first += 4;
        }
      }
    }
  }

  void forEachRun(Visitor visit) const override {
    Val top = firstRow + b.lane() / 4;
    Val left = firstColumn + b.lane() % 4 * 2;
    size_t first = 0;
    for (int row = 0; row < tile.rows; row += 16)
      for (int column = 0; column < tile.columns; column += 8)
        for (int half = 0; half < 2; ++half, first += 2)
          visit(top + (row + 8 * half), left + column, sums.get(first, 2));
  }

private:
  Vals rounded(Vals fragment) const {
    if (type == ElementType::F32)
      for (Val &word : fragment)
        word = roundToTf32(word);
    return fragment;
  }

  KernelBuilder &b;
  ElementType type;
  WarpTile tile;
  Val firstRow;
  Val firstColumn;
  FragmentLoader rows;
  FragmentLoader columns;
  Variables sums;
};

/// A thread's rows or columns of an f32 tile, which it reads 16 bytes at a time: along k if the
/// tile is k-major, and otherwise four of its own side by side.
struct ThreadLines {
  int run() const { return format.kMajor ? 1 : 4; }
  Val first() const { return thread * run(); }
  int distance(int line) const { return line / run() * run() * threads + line % run(); }

  /// For each line, four elements from `4 * quad`.
  std::vector<Vals> load(Val tile, Val quad) const {
    KernelBuilder &b = tile.owner();
    std::vector<Vals> lines(count);
    if (format.kMajor) {
      TileCursor cursor(format.tile, first(), quad * kChunkBytes);
      for (int line = 0; line < count; ++line)
        lines[line] = b.load(cursor.at(tile, distance(line), 0), b.getF32Type(), 4);
      return lines;
    }
    TileCursor cursor(format.tile, quad * 4, first() * 4);
    for (int k = 0; k < 4; ++k)
      for (int line = 0; line < count; line += 4)
        for (auto [i, element] :
             llvm::enumerate(b.load(cursor.at(tile, k, 4 * distance(line)), b.getF32Type(), 4)))
          lines[line + i].push_back(element);
    return lines;
  }

  const TileFormat &format;
  Val thread;
  int threads;
  int count;
};

class ExactProduct : public BlockProduct {
public:
  ExactProduct(KernelBuilder &b, const KernelConfig &config, const TileFormat &lhs,
               const TileFormat &rhs)
      : ExactProduct(b, config, lhs, rhs, config.tileN / 8,
                     config.warps * kWarpThreads / (config.tileN / 8)) {}

  void multiply(Val lhsTile, Val rhsTile) const override {
    b.loop(b.i32(0), kLineBytes / kChunkBytes, 1, [&](Val quad) {
      std::vector<Vals> right = columns.load(rhsTile, quad);
      std::vector<Vals> left = rows.load(lhsTile, quad);
      Vals total = sums.get();
      for (int k = 0; k < 4; ++k) {
        Val *sum = total.begin();
        for (const Vals &row : left)
          for (const Vals &column : right) {
            *sum = multiplyAdd(row[k], column[k], *sum);
            ++sum;
          }
      }
      sums.set(total);
    });
  }

  void forEachRun(Visitor visit) const override {
    for (int row = 0; row < rows.count; ++row)
      for (int column = 0; column < columns.count; column += columns.run())
        visit(rows.first() + rows.distance(row), columns.first() + columns.distance(column),
              sums.get(row * columns.count + column, columns.run()));
  }

private:
  // A warp is 4 threads down by 8 across. Lanes 1 or 2 apart read the same address, which lets the
  // hardware serve a 16-byte load in half the passes.
  ExactProduct(KernelBuilder &b, const KernelConfig &config, const TileFormat &lhs,
               const TileFormat &rhs, int across, int down)
      : b(b), rows{lhs, b.warp() / (across / 8) * 4 + b.lane() / 16 * 2 + b.lane() % 2, down,
                   config.tileM / down},
        columns{rhs, b.warp() % (across / 8) * 8 + b.lane() / 2 % 8, across, 8},
        sums(zeroSums(b, config)) {}

  KernelBuilder &b;
  ThreadLines rows;
  ThreadLines columns;
  Variables sums;
};

} // namespace

std::unique_ptr<BlockProduct> makeBlockProduct(KernelBuilder &b, const KernelConfig &config,
                                               const TileFormat &lhs, const TileFormat &rhs) {
  if (config.family == Family::Simt)
    return std::make_unique<ExactProduct>(b, config, lhs, rhs);
  return std::make_unique<TensorCoreProduct>(b, config, lhs, rhs);
}

} // namespace ah
