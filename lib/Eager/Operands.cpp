#include "Operands.h"

#include "ah/Runner/Failure.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace ah::eager {
namespace {

using runner::Epilogue;

// In the order of `kOperands`.
constexpr std::array kNames = {"input", "weight", "scales", "bias"};

template <typename... Values>
void require(bool condition, const char *format, Values... values) {
  if (!condition)
    throw runner::Failure(llvm::formatv(format, values...));
}

ElementType typeOf(const AhMatrix &matrix) {
  // In the order of `AhType`.
  constexpr std::array kTypes = {ElementType::F16, ElementType::BF16, ElementType::F32,
                                 ElementType::I8, ElementType::U4};
  require(matrix.type >= AhF16 && matrix.type <= AhU4Pair, "{0} is not a type", matrix.type);
  return kTypes[matrix.type - AhF16];
}

std::string deviceOf(const AhMatrix &matrix) {
  return matrix.device == kAhCpu ? "the CPU" : "GPU " + std::to_string(matrix.device);
}

/// The elements between one row and the next, if the matrix is a slice of a row-major one.
std::optional<int64_t> rowGap(const AhMatrix &matrix) {
  if (matrix.rows == 0 || matrix.columns == 0)
    return 0;
  int64_t gap = matrix.rows == 1 ? 0 : matrix.rowStride - matrix.columns;
  bool adjacent = matrix.columns == 1 || matrix.columnStride == 1;
  return adjacent && gap >= 0 && llvm::isUInt<31>(matrix.columns + gap) ? std::optional(gap)
                                                                        : std::nullopt;
}

std::optional<int64_t> columnGap(AhMatrix matrix) {
  std::swap(matrix.rows, matrix.columns);
  std::swap(matrix.rowStride, matrix.columnStride);
  return rowGap(matrix);
}

void checkEachOperand(const AhProduct &product) {
  const AhMatrix &input = product.input;
  require(!isNarrow(typeOf(input)), "the input must be f16, bf16 or f32, and not {0}",
          nameOf(typeOf(input)));
  for (auto [i, name] : llvm::enumerate(kNames)) {
    const AhMatrix &matrix = product.*kOperands[i];
    bool isWeight = &matrix == &product.weight;
    if (matrix.type == AhAbsent && !isWeight)
      continue;
    require(matrix.device == input.device, "the input is on {0}, and the {1} on {2}",
            deviceOf(input), name, deviceOf(matrix));
    require(matrix.type == input.type || (isWeight && isNarrow(typeOf(matrix))),
            "the input is {0}, and the {1} {2}", nameOf(typeOf(input)), name,
            nameOf(typeOf(matrix)));
    require(llvm::isUInt<31>(matrix.rows) && llvm::isUInt<31>(matrix.columns),
            "each size of the {0} must be below 2^31", name);
    require(isWeight || i == 0 || matrix.rows == product.weight.rows,
            "the weight has {0} channels, and the {1} {2}", product.weight.rows, name, matrix.rows);
  }
}

/// Sets how the scales and the bias apply.
void describeLayer(const AhProduct &product, runner::ProblemSpec &spec) {
  const AhMatrix &scales = product.scales;
  bool scaled = scales.type != AhAbsent;
  bool biased = product.bias.type != AhAbsent;
  bool packed = product.weight.type == AhU4Pair;
  require(scaled == isNarrow(spec.rhs), "integer weights, and only they, have scales");
  require(!biased || product.bias.columns == 1, "the bias must have one column");
  if ((product.flags & AhGelu) != 0) {
    require(biased && !scaled, "GELU needs a bias and float weights");
    spec.epilogue = Epilogue::BiasGelu;
    return;
  }
  if (packed) {
    spec.packing = runner::Packing::Low;
    spec.zero = runner::ZeroPoint::Offset;
  }
  if (scaled && scales.columns == 1) {
    spec.epilogue = biased ? Epilogue::ScaleBias : Epilogue::Scale;
    return;
  }
  spec.epilogue = biased ? Epilogue::Bias : Epilogue::None;
  if (!scaled)
    return;
  require(scales.columns > 0 && spec.k > 0 &&
              spec.k % (scales.columns * Dequantization::kGroupMultiple) == 0,
          "cannot split {0} input features into {1} groups of a multiple of {2}", spec.k,
          scales.columns, Dequantization::kGroupMultiple);
  spec.group = spec.k / scales.columns;
  spec.scalesTransposed = rowGap(scales) == 0;
}

} // namespace

bool readsInPlace(const AhProduct &product, size_t operand) {
  const AhMatrix &matrix = product.*kOperands[operand];
  if (matrix.type == AhAbsent)
    return true;
  if (misalignmentOf(matrix) != 0)
    return false;
  if (matrix.type == AhU4Pair)
    return rowGap(matrix) == 0;
  if (&matrix == &product.input || &matrix == &product.weight)
    return rowGap(matrix) || columnGap(matrix);
  return rowGap(matrix) == 0 || columnGap(matrix) == 0;
}

runner::ProblemSpec specOf(const AhProduct &product) {
  checkEachOperand(product);
  const AhMatrix &input = product.input;
  const AhMatrix &weight = product.weight;
  runner::ProblemSpec spec{.m = input.rows,
                           .k = input.columns,
                           .n = weight.rows,
                           .lhs = typeOf(input),
                           .rhs = typeOf(weight),
                           .result = typeOf(input),
                           .lhsTransposed = !rowGap(input),
                           .rhsTransposed = rowGap(weight).has_value(),
                           .immutable = (product.flags & AhImmutableWeight) != 0,
                           .tf32 = (product.flags & AhAllowTf32) != 0,
                           .lhsGap = rowGap(input).value_or(columnGap(input).value_or(0)),
                           .rhsGap = rowGap(weight).value_or(columnGap(weight).value_or(0))};
  int64_t depth = weight.columns * (weight.type == AhU4Pair ? 2 : 1);
  require(depth == spec.k, "cannot multiply {0}x{1} by {2}x{3}", spec.m, spec.k, depth, spec.n);
  describeLayer(product, spec);
  for (auto [operand, name] : llvm::enumerate(kNames))
    require(readsInPlace(product, operand), "the {0} cannot be read in place", name);
  return spec;
}

} // namespace ah::eager
