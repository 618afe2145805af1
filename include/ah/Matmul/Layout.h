#ifndef AH_MATMUL_LAYOUT_H
#define AH_MATMUL_LAYOUT_H

#include "ah/Matmul/Problem.h"

#include <optional>

namespace ah {

/// The widest access to memory, and the alignment that TMA and `cp.async` ask for.
constexpr int kChunkBytes = 16;
/// A cache line, and the span of the shared-memory swizzle.
constexpr int kLineBytes = 128;

constexpr int64_t ceilDiv(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}
constexpr int64_t roundUp(int64_t value, int64_t multiple) {
  return ceilDiv(value, multiple) * multiple;
}

/// A matrix as a kernel sees it: `outer` lines of `inner` adjacent elements, `pitch` apart.
struct Layout {
  ElementType type = ElementType::F16;
  /// Lines run along k. For the result: along n.
  bool kMajor = true;
  int64_t inner = 0;
  int64_t outer = 0;
  int64_t pitch = 0;
  /// 0 if there is only one matrix.
  int64_t batchStride = 0;
  /// Matrices in memory: 1 if a batch shares this one.
  int64_t count = 1;
  /// The power of two, at most 16, that divides the byte address of each matrix.
  int startAlignment = kChunkBytes;

  /// 1 for 4-bit elements, as TMA counts them in pairs.
  int elementBytes() const { return bytesOf(type); }
  int64_t bytes() const { return bytesOf(type, count * outer * inner); }
  int64_t pitchBytes() const { return bytesOf(type, pitch); }
  /// From the first element to the end of the last.
  int64_t spanBytes() const {
    return bytesOf(type, (count - 1) * batchStride + (outer - 1) * pitch + inner);
  }
  /// As `startAlignment`, for each line.
  int alignment() const;
  bool linesStartOnBytes() const { return bitsOf(type) >= 8 || (pitch | batchStride) % 2 == 0; }
  bool isAligned() const { return linesStartOnBytes() && alignment() == kChunkBytes; }
  /// Lines start off cache lines, so TMA asks L2 for more pieces of them.
  bool straddlesLines() const { return pitchBytes() % kLineBytes != 0; }
  /// The same matrices, with their lines the other way. Only its copy has a pitch.
  Layout transposed() const { return {type, !kMajor, outer, inner, 0, 0, count}; }
  /// A copy with elements of `copyType` whose lines start on cache lines.
  Layout alignedCopy(ElementType copyType) const;
};

/// Nothing if neither dimension has adjacent elements, or if a stride is negative.
std::optional<Layout> lhsLayout(const Problem &problem);
std::optional<Layout> rhsLayout(const Problem &problem);
/// Nothing unless the result is row-major.
std::optional<Layout> resultLayout(const Problem &problem);

} // namespace ah

#endif
