#ifndef AH_ANALYSIS_VIEW_H
#define AH_ANALYSIS_VIEW_H

#include "ah/Analysis/Axes.h"

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/BuiltinTypes.h"

namespace ah {

/// Which element of a tensor or memref each point of the loops reads, as its row-major position.
/// Positions survive a reshape unchanged, so a loop may come to span several dimensions; it is then
/// cut into runs:
///
///     loop b < 24 over tensor<2x12x64>, at stride 64      {24, 64}
///     the same elements before a transpose to 12x2x64     {2, 64} {12, 128}
struct View {
  struct Run {
    unsigned loop;
    int64_t size;
    int64_t stride;
    bool operator==(const Run &) const = default;
  };

  mlir::Value tensor;
  int64_t offset = 0;
  /// By loop, and outermost first within one.
  llvm::SmallVector<Run, 4> runs;

  /// Whether the type is dense, neither empty nor too large to index, and static but for its
  /// outermost size.
  static bool supports(mlir::Type type);
  /// Each result of `map` is a loop or a constant.
  static View of(mlir::Value tensor, mlir::AffineMap map, llvm::ArrayRef<int64_t> loopSizes);

  /// The same positions in another tensor.
  View on(mlir::Value other) const { return {other, offset, runs}; }
  /// The view of `source`, if `tensor[i]` is `source[map(i)]`. The map may divide by constants.
  std::optional<View> throughMap(mlir::Value source, mlir::AffineMap map) const;
  /// The view of `source`, if a step along dimension d of `tensor` is `strides[d]` elements there.
  std::optional<View> through(mlir::Value source, llvm::ArrayRef<int64_t> strides,
                              int64_t start) const;

  /// A view without a tensor, whose positions are this one's indices along a dimension.
  std::optional<View> indexAlong(unsigned dimension) const;
  /// The view at the points `first`, `first + step` and so on of these loops, outermost first.
  std::optional<View> sampled(llvm::ArrayRef<unsigned> loops, int64_t step, int64_t first) const;

  /// The greatest common divisor of the distances between positions, or 0 if there is only one.
  int64_t spacing() const;
  int64_t lastPosition() const;
  /// For how many consecutive points of these loops, outermost first, the element stays the same.
  int64_t repeatsAlong(llvm::ArrayRef<unsigned> loops) const;
  /// The stride of the loop's innermost run. In the result of `of` it is 0 only if the map leaves
  /// the loop out, even for a loop of size 1.
  int64_t strideOf(unsigned loop) const;
  bool variesWith(llvm::ArrayRef<unsigned> loops) const;

  struct Slice {
    Shape offsets;
    Shape sizes;
    Shape strides;
  };
  /// The slice of the tensor whose row-major order is that of these loops, outermost first.
  std::optional<Slice> sliceOf(llvm::ArrayRef<unsigned> loops) const;
  /// Whether the loops visit the elements in the order in which they lie.
  bool isOrderedBy(llvm::ArrayRef<unsigned> loops) const { return sliceOf(loops).has_value(); }
  /// The inverse of `of`, as a map from these loops.
  mlir::AffineMap indexingMap(llvm::ArrayRef<unsigned> loops) const;

  /// A box of the tensor, and how loops of these `sizes` index it.
  struct Walk {
    Shape boxOffsets;
    Shape boxSizes;
    Shape sizes;
    mlir::AffineMap map;
  };
  /// The same for any view that divides evenly into its tensor: these loops are cut until each part
  /// stays within a dimension.
  std::optional<Walk> walkOf(llvm::ArrayRef<unsigned> loops) const;

  bool operator==(const View &other) const;
};

} // namespace ah

#endif
