#ifndef AH_ANALYSIS_WINDOW_H
#define AH_ANALYSIS_WINDOW_H

#include "ah/Analysis/View.h"

namespace ah {

/// How a value will lie in memory once it is bufferized.
struct Buffer {
  mlir::MemRefType type;
  /// The value that owns the memory.
  mlir::Value root;

  static Buffer of(mlir::Value value);
};

/// A slice of `base` and then a reshape, neither of which copies.
struct Window {
  mlir::Value base;
  Shape offsets;
  Shape sizes;
  Shape strides;
  Buffer buffer;

  bool isWhole() const;
};

/// The view as an array with these dimensions, if it can be one without a copy.
std::optional<Window> windowOf(const View &view, const Axes &axes, llvm::ArrayRef<Axis> order);

/// One `collapse_shape` or `expand_shape`.
struct Reshape {
  Shape shape;
  llvm::SmallVector<llvm::SmallVector<int64_t, 2>> groups;
  bool expands;
};

/// The fewest steps between two shapes of equally many elements.
llvm::SmallVector<Reshape, 2> reshapesBetween(llvm::ArrayRef<int64_t> from,
                                              llvm::ArrayRef<int64_t> to);

} // namespace ah

#endif
