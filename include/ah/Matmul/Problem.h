#ifndef AH_MATMUL_PROBLEM_H
#define AH_MATMUL_PROBLEM_H

#include <cstdint>
#include <optional>
#include <string_view>

namespace ah {

enum class ElementType : uint8_t { F16, BF16, F32, I8, U8 };

int bytesOf(ElementType type);
bool isInteger(ElementType type);
/// The short name: `f16`, `bf16`, `f32`, `i8` or `u8`.
std::string_view nameOf(ElementType type);
std::optional<ElementType> parseElementType(std::string_view name);

/// How a matrix lies in memory. Rows and columns are the product's: m by k for the left operand,
/// k by n for the right, m by n for the result. Strides count elements.
struct Matrix {
  ElementType type = ElementType::F16;
  int64_t rowStride = 0;
  int64_t columnStride = 1;
  /// 0 if every product of a batch shares this matrix.
  int64_t batchStride = 0;
  /// The power of two, at most 16, that divides the first element's byte address.
  int alignment = 16;

  static Matrix rowMajor(ElementType type, int64_t rows, int64_t columns) {
    return {type, columns, 1, rows * columns};
  }
  static Matrix columnMajor(ElementType type, int64_t rows, int64_t columns) {
    return {type, 1, rows, rows * columns};
  }
  bool operator==(const Matrix &) const = default;
};

/// Everything that the choice of a kernel, and its plan, depend on. Sums are always in f32.
struct Problem {
  int64_t batch = 1;
  int64_t m = 0;
  int64_t k = 0;
  int64_t n = 0;
  Matrix lhs;
  Matrix rhs;
  Matrix result;
  /// Tensors that the epilogue reads beside the sum: an initial accumulator, a scale, a bias.
  int epilogueInputs = 0;
  bool allowTf32 = false;
  /// No kernel writes the right operand, so it may be loaded before the previous kernel has ended.
  bool immutableRhs = false;

  /// Float activations times narrow weights.
  bool isMixed() const { return isInteger(rhs.type); }
  bool operator==(const Problem &) const = default;
};

} // namespace ah

#endif
