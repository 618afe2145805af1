#ifndef AH_RUNNER_SIGNATURE_H
#define AH_RUNNER_SIGNATURE_H

#include <cstdint>
#include <string>
#include <vector>

namespace ah::runner {

/// An element type. One narrower than a byte takes a whole byte, but `i4` lies two to a byte.
struct Scalar {
  enum class Kind : uint8_t { Integer, Float, BFloat, E4M3, E5M2 };
  Kind kind = Kind::Integer;
  int bits = 8;

  bool isFloat() const { return kind != Kind::Integer; }
  bool isPacked() const { return bits == 4; }
  /// Of one element on its own.
  int64_t bytes() const { return (bits + 7) / 8; }
  /// As MLIR spells it.
  std::string name() const;
  /// The most by which rounding to this float type changes a normal number, relative to it.
  double unitRoundoff() const;
  /// The same for the smallest numbers, as an absolute amount.
  double smallestRounding() const;
  /// The number with these bits. Integers are signed, other than `i1`.
  double decode(uint64_t pattern) const;
  /// The bits of the float nearest to `value`.
  uint64_t encode(double value) const;
  /// What stands for this type in a reference: for a float, an integer whose low half holds the
  /// value's bits and whose high half holds its uncertainty as an f32.
  Scalar tracked() const;

  auto operator<=>(const Scalar &) const = default;
};

/// A tensor or memref of static shape.
struct ArrayType {
  Scalar element;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  /// The function may write it although it is an argument.
  bool isMemref = false;
  /// The type says so, as `ui8` does.
  bool isUnsigned = false;

  static ArrayType rowMajor(Scalar element, std::vector<int64_t> shape);
  /// Elements from the base address to the end of the last one.
  int64_t span() const;
  int64_t bytes() const { return element.isPacked() ? (span() + 1) / 2 : span() * element.bytes(); }
  bool isRowMajor() const;
  /// `8x1024xf16`.
  std::string name() const;
  /// `[3, 17]`, for the element at `position` from the base address.
  std::string subscripts(int64_t position) const;
};

struct Signature {
  std::vector<ArrayType> arguments;
  std::vector<ArrayType> results;

  /// The arguments and then the results, as compiled code takes them.
  std::vector<ArrayType> parameters() const;
  int64_t bytes() const;
};

} // namespace ah::runner

#endif
