#include "ah/Runner/ProblemSpec.h"

#include "ah/Runner/Failure.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace ah::runner {

using llvm::StringRef;

// In the order of `Epilogue`.
constexpr std::array<llvm::StringLiteral, 6> kEpilogues = {"none",  "init",      "bias",
                                                           "scale", "bias_gelu", "scale_bias"};
// In the order of `ZeroPoint`, and of `Packing`.
constexpr std::array<llvm::StringLiteral, 5> kZeros = {"none", "offset", "int", "float", "added"};
constexpr std::array<llvm::StringLiteral, 3> kPackings = {"no", "low", "high"};
// By two bits: the left operand is transposed, and the right.
constexpr std::array<llvm::StringLiteral, 4> kLayouts = {"nn", "nt", "tn", "tt"};
constexpr std::array<std::pair<llvm::StringLiteral, bool ProblemSpec::*>, 5> kFlags = {{
    {"immutable", &ProblemSpec::immutable},
    {"tf32", &ProblemSpec::tf32},
    {"prepad_lhs", &ProblemSpec::prepadLhs},
    {"prepad_rhs", &ProblemSpec::prepadRhs},
    {"gap_first", &ProblemSpec::gapFirst},
}};

namespace {

/// The `key=value` pairs of a spec, each of which is taken once.
class Fields {
public:
  explicit Fields(StringRef text) : text(text) {
    for (StringRef pair : llvm::split(text, ',')) {
      auto [key, value] = pair.split('=');
      if (!values.try_emplace(key.trim(), value.trim()).second)
        reject("'" + key.trim() + "' is given twice");
    }
  }

  int64_t size(StringRef key, std::optional<int64_t> fallback = std::nullopt) {
    std::optional<StringRef> value = take(key);
    uint32_t number = 0;
    if (!value && fallback)
      return *fallback;
    if (!value)
      reject(key + " is missing");
    if (value->getAsInteger(10, number))
      reject(key + " must be a whole number below 2^32");
    return number;
  }

  template <typename T>
  T oneOf(StringRef key, llvm::ArrayRef<llvm::StringLiteral> names, T fallback) {
    std::optional<StringRef> value = take(key);
    if (!value)
      return fallback;
    const auto *found = llvm::find(names, *value);
    if (found == names.end())
      reject(key + " must be one of " + llvm::join(names, ", "));
    return static_cast<T>(found - names.begin());
  }

  ElementType type(StringRef key, ElementType fallback, bool mayBeNarrow = false) {
    std::optional<ElementType> type = parseElementType(take(key).value_or(nameOf(fallback)));
    if (!type || (isNarrow(*type) && !mayBeNarrow))
      reject(key + " must be one of f16, bf16, f32" +
             (mayBeNarrow ? ", i8, u8, i4, u4, e4m3, e5m2" : ""));
    return *type;
  }

  void finish() const {
    if (!values.empty())
      reject("'" + values.begin()->first() + "' is not a key");
  }

  [[noreturn]] void reject(const llvm::Twine &why) const {
    throw Failure("bad problem '" + text + "': " + why);
  }

private:
  std::optional<StringRef> take(StringRef key) {
    auto found = values.find(key);
    if (found == values.end())
      return std::nullopt;
    StringRef value = found->second;
    values.erase(found);
    return value;
  }

  StringRef text;
  llvm::StringMap<StringRef> values;
};

void checkWeights(const ProblemSpec &spec, const Fields &fields) {
  if (spec.rhs != spec.lhs && !isNarrow(spec.rhs))
    fields.reject("rhs must be the type of lhs, i8, u8, i4, u4, e4m3 or e5m2");
  if (!isNarrow(spec.rhs) && (spec.group != 0 || spec.zero != ZeroPoint::None))
    fields.reject("group and zero need an rhs of 8 bits or fewer");
  if (spec.group != 0 &&
      (spec.group % Dequantization::kGroupMultiple != 0 || spec.k % spec.group != 0))
    fields.reject("group must be a multiple of 32 that divides k");
  if (!isInteger(spec.rhs) && (spec.zero == ZeroPoint::Offset || spec.zero == ZeroPoint::Integer))
    fields.reject("this zero needs an rhs of integers");
  if (spec.packing != Packing::No &&
      (bitsOf(spec.rhs) != 4 || (spec.rhsTransposed ? spec.k : spec.n) % 2 != 0))
    fields.reject("packed needs an rhs of i4 or u4 with rows of even length");
  if (spec.rhsGap != 0 && bitsOf(spec.rhs) == 4)
    fields.reject("rhs_gap needs an rhs of 8 bits or more");
}

} // namespace

ProblemSpec ProblemSpec::parse(std::string_view text) {
  Fields fields(text);
  ProblemSpec spec{fields.size("batch", 1), fields.size("m"), fields.size("k"), fields.size("n")};
  spec.lhs = fields.type("lhs", ElementType::F16);
  spec.rhs = fields.type("rhs", spec.lhs, /*mayBeNarrow=*/true);
  spec.result = fields.type("result", spec.lhs);
  int layout = fields.oneOf("layout", kLayouts, isNarrow(spec.rhs) ? 1 : 0);
  spec.lhsTransposed = layout / 2 == 1;
  spec.rhsTransposed = layout % 2 == 1;
  spec.epilogue = fields.oneOf("epilogue", kEpilogues, Epilogue::None);
  for (auto [key, flag] : kFlags)
    spec.*flag = fields.oneOf(key, {"0", "1"}, false);
  spec.group = fields.size("group", 0);
  spec.zero = fields.oneOf("zero", kZeros, ZeroPoint::None);
  spec.packing = fields.oneOf("packed", kPackings, Packing::No);
  spec.scalesTransposed =
      fields.oneOf("scales", {"kn", "nk"}, spec.rhsTransposed) && spec.group != 0;
  ElementType scaleType = fields.type("scale_type", spec.lhs);
  spec.wideScales = scaleType != spec.lhs;
  spec.lhsGap = fields.size("lhs_gap", 0);
  spec.rhsGap = fields.size("rhs_gap", 0);
  fields.finish();
  if (spec.wideScales && scaleType != ElementType::F32)
    fields.reject("scale_type must be the type of lhs or f32");
  checkWeights(spec, fields);
  return spec;
}

std::string ProblemSpec::text() const {
  std::string text = batch == 1 ? "" : "batch=" + std::to_string(batch) + ",";
  text += llvm::formatv("m={0},k={1},n={2},lhs={3},rhs={4},result={5},layout={6}", m, k, n,
                        nameOf(lhs), nameOf(rhs), nameOf(result),
                        kLayouts[(lhsTransposed ? 2 : 0) + (rhsTransposed ? 1 : 0)]);
  for (auto [key, flag] : kFlags)
    if (this->*flag)
      text += "," + key.str() + "=1";
  if (epilogue != Epilogue::None)
    text += ",epilogue=" + kEpilogues[static_cast<size_t>(epilogue)].str();
  if (group != 0)
    text += llvm::formatv(",group={0},scales={1}", group, scalesTransposed ? "nk" : "kn");
  if (zero != ZeroPoint::None)
    text += ",zero=" + kZeros[static_cast<size_t>(zero)].str();
  if (packing != Packing::No)
    text += ",packed=" + kPackings[static_cast<size_t>(packing)].str();
  if (wideScales)
    text += ",scale_type=f32";
  if (lhsGap != 0)
    text += ",lhs_gap=" + std::to_string(lhsGap);
  if (rhsGap != 0)
    text += ",rhs_gap=" + std::to_string(rhsGap);
  return text;
}

int ProblemSpec::offset() const {
  if (zero != ZeroPoint::Offset)
    return 0;
  bool isUnsigned = rhs == ElementType::U4 || rhs == ElementType::U8;
  return isUnsigned ? 1 << (bitsOf(rhs) - 1) : -3;
}

Problem ProblemSpec::problem() const {
  auto matrix = [&](ElementType type, int64_t rows, int64_t columns, bool transposed,
                    int64_t gap = 0) {
    Matrix laid = transposed ? Matrix::columnMajor(type, rows + gap, columns)
                             : Matrix::rowMajor(type, rows, columns + gap);
    laid.batchStride = batch == 1 ? 0 : laid.batchStride;
    if (gapFirst)
      laid.alignment = static_cast<int>(llvm::MinAlign(laid.alignment, gap * bitsOf(type) / 8));
    return laid;
  };
  int64_t groups = group == 0 ? 1 : k / group;
  auto groupMatrix = [&](ElementType type) {
    Matrix laid = matrix(type, groups, n, scalesTransposed);
    laid.rowStride = groups == 1 ? 0 : laid.rowStride;
    laid.columnStride = n == 1 ? 0 : laid.columnStride;
    return laid;
  };
  Dequantization format{.groupSize = groups == 1 ? 0 : group,
                        .offset = offset(),
                        .addsZero = zero == ZeroPoint::Added,
                        .highHalfFirst = packing == Packing::High};
  bool scalesSum = hasScale() && groups == 1 && !format.addsZero &&
                   !(zero == ZeroPoint::Float && scaleType() == ElementType::F32);
  if (hasScale() && !scalesSum)
    format.scale = groupMatrix(scaleType());
  if (hasZeroTensor())
    format.zero = groupMatrix(zeroType());
  int inputs = (scalesSum ? 1 : 0) + (epilogue == Epilogue::None ? 0 : 1) +
               (epilogue == Epilogue::ScaleBias ? 1 : 0);
  return {.batch = batch,
          .m = m,
          .k = k,
          .n = n,
          .lhs = matrix(lhs, m, k, lhsTransposed, lhsGap),
          .rhs = matrix(rhs, k, n, rhsTransposed, rhsGap),
          .result = matrix(result, m, n, false),
          .epilogueInputs = inputs,
          .allowTf32 = tf32,
          .immutableRhs = immutable,
          .dequantization = format};
}

} // namespace ah::runner
