#ifndef AH_ANALYSIS_AXES_H
#define AH_ANALYSIS_AXES_H

#include "mlir/IR/Value.h"

#include <array>

namespace ah {

using Shape = llvm::SmallVector<int64_t, 4>;

/// Stands for a dynamic size, which has to be outermost, so that no stride depends on it. A large
/// prime fits only where the same dynamic size is, and what it is multiplied by can be read back.
constexpr int64_t kDynamicSize = 1'000'000'007;
constexpr bool isDynamicSize(int64_t size) { return size > 0 && size % kDynamicSize == 0; }

/// The shape of a tensor or memref, with `kDynamicSize` for each dynamic size.
Shape sizesOf(mlir::Value value);
/// The inverse, as a type spells it.
Shape typeShapeOf(llvm::ArrayRef<int64_t> sizes);

enum class Axis : uint8_t { Batch, M, N, K };

/// A contraction's loops, grouped into the four axes of a batched matrix product.
struct Axes {
  Shape loopSizes;
  /// For each axis its loops, outermost first.
  std::array<llvm::SmallVector<unsigned, 2>, 4> groups;

  llvm::SmallVector<unsigned, 2> &operator[](Axis axis) { return groups[size_t(axis)]; }
  llvm::ArrayRef<unsigned> operator[](Axis axis) const { return groups[size_t(axis)]; }
  int64_t size(Axis axis) const;
  Shape shape(llvm::ArrayRef<Axis> order) const;
  llvm::SmallVector<unsigned> loops(llvm::ArrayRef<Axis> order) const;
  Shape loopShape(llvm::ArrayRef<Axis> order) const;
  /// The dimensions of the product: m and n, after the batch unless that is 1.
  llvm::SmallVector<Axis, 3> resultOrder() const;

  /// With one point for each `step` along the axis. Nothing if its loops do not divide evenly.
  std::optional<Axes> sampled(Axis axis, int64_t step) const;

  bool operator==(const Axes &) const = default;
};

} // namespace ah

#endif
