#include "CandidateFeatures.h"
#include "TypeText.h"

#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/Features.h"

#include <array>
#include <cmath>

namespace ah {
namespace {

/// 0 for a feature that is missing or categorical, since users' logs may hold anything.
double numberOf(const Context &context, std::string_view name) {
  const Feature *feature = context.find(name);
  return feature && !feature->isCategorical() ? feature->number() : 0;
}

struct Sizes {
  explicit Sizes(const Context &context)
      : m(numberOf(context, "m")), k(numberOf(context, "k")), n(numberOf(context, "n")) {}

  std::array<std::pair<char, double>, 3> named() const { return {{{'m', m}, {'k', k}, {'n', n}}}; }

  Context products() const {
    Context derived;
    derived.add("m*k", m * k).add("m*n", m * n).add("k*n", k * n);
    return derived;
  }

  double intensity() const { return m * k * n == 0 ? 0 : m * k * n / (m * k + k * n + m * n); }

  double m;
  double k;
  double n;
};

Context deriveMM(const Context &context) {
  Sizes sizes(context);
  Context derived = sizes.products();
  derived.add("arith_intensity", sizes.intensity());
  return derived;
}

/// The parts of `mat2_dtype`, which a model can weigh one by one.
void describeWeights(const Context &context, Context &derived) {
  Problem problem = llvm::expectedToOptional(problemOf(context)).value_or(Problem());
  const Dequantization &format = problem.dequantization;
  std::string zero = format.offset != 0 ? "offset" : "none";
  if (format.zero)
    zero = format.addsZero ? "added" : isInteger(format.zero->type) ? "int" : "float";
  auto isForeign = [&](const std::optional<Matrix> &values) {
    return values && !isInteger(values->type) && values->type != problem.lhs.type;
  };
  std::optional<Matrix> values = format.scale ? format.scale : format.zero;
  derived.add("weight_dtype", torchName(problem.rhs.type)).add("zero_point", zero);
  derived.add("weight_bits", int64_t{bitsOf(problem.rhs.type)}).add("group_size", format.groupSize);
  derived.addFlag("weights_scaled", format.scale.has_value());
  derived.addFlag("scales_k_major", values && values->rowStride == 1);
  derived.addFlag("scales_foreign_dtype", isForeign(format.scale) || isForeign(format.zero));
}

Context deriveMixed(const Context &context) {
  Context derived = deriveMM(context);
  for (auto [name, size] : Sizes(context).named())
    for (int low = 1, high = 16; high <= 256; low = high + 1, high *= 2)
      derived.addFlag(std::to_string(low).append("LEQ").append(1, name).append("LEQ") +
                          std::to_string(high),
                      size >= low && size <= high);
  describeWeights(context, derived);
  return derived;
}

Context derivePad(const Context &context) {
  Sizes sizes(context);
  auto [m, k, n] = sizes;
  Context derived = sizes.products();
  derived.add("k/(m*n)", m * n == 0 ? 0 : k / (m * n));
  const Feature *type = context.find("mat1_dtype");
  derived.addFlag("bfloat_perf_hit",
                  k > 1024 * m && k > 1024 * n && type && type->text() == "torch.bfloat16");
  derived.add("arith_intensity", sizes.intensity());

  bool padsM = numberOf(context, "m_padded_length") != 0;
  bool padsK = numberOf(context, "k_padded_length") != 0;
  bool padsN = numberOf(context, "n_padded_length") != 0;
  double lhsRow = numberOf(context, "mat1_stride_0");
  double lhsColumn = numberOf(context, "mat1_stride_1");
  double rhsRow = numberOf(context, "mat2_stride_0");
  double rhsColumn = numberOf(context, "mat2_stride_1");
  derived.addFlag("mat1_innermost_needs_padding",
                  (lhsRow == 1 && padsM) || (lhsColumn == 1 && padsK));
  derived.addFlag("mat2_innermost_needs_padding",
                  (rhsRow == 1 && padsK) || (rhsColumn == 1 && padsN));
  derived.add("num_dims_needs_padding", int64_t{padsM} + int64_t{padsK} + int64_t{padsN});
  for (auto [name, size] : sizes.named())
    for (int multiple = 2; multiple <= 32; multiple *= 2)
      derived.addFlag(std::string(1, name).append("_multiple_").append(std::to_string(multiple)),
                      size / multiple == std::floor(size / multiple));
  derived.addFlag("mat1_iscontig", lhsRow == k && lhsColumn == 1);
  derived.addFlag("mat2_iscontig", rhsRow == n && rhsColumn == 1);
  return derived;
}

Definition define(std::string_view name, std::string_view defaultChoice,
                  Context (*derive)(const Context &)) {
  bool pads = name == kPadMM;
  return {
      .name = std::string(name),
      .defaultBackend = std::string(pads ? kCublasBackend : kGeneratedBackend),
      .defaultChoices = {std::string(defaultChoice)},
      .shapeFeatures = {"m", "k", "n"},
      // These follow from the sizes, or reach a model through the candidates' own features.
      .unguardedFeatures = {"mat1_stride_0", "mat1_stride_1", "mat2_stride_0", "mat2_stride_1",
                            "out_stride_0", "out_stride_1", "mat1_batch_stride",
                            "mat2_batch_stride", "out_batch_stride", "mat1_alignment",
                            "mat2_alignment", "out_alignment", "out_dtype", "epilogue_inputs",
                            "immutable_mat2"},
      .derive = derive,
      .candidates = pads ? padFeatures() : kernelFeatures(),
      .analyticPick = pads ? analyticPadPick : analyticKernelPick,
  };
}

} // namespace

const Registry &matmulRegistry() {
  static const Registry registry = [] {
    Registry all;
    all.add(define(kPadMM, kOrigChoice, derivePad));
    Definition mixed = define(kMixedMM, kExternMixedMM, deriveMixed);
    // No log holds every combination of the parts of a format.
    mixed.unguardedFeatures.emplace_back("mat2_dtype");
    mixed.guardedDerivedFeatures = {"weight_dtype", "zero_point", "weights_scaled"};
    Context ofWeights;
    describeWeights(Context(), ofWeights);
    for (const Feature &feature : ofWeights.features())
      mixed.beyondPyTorch.push_back(feature.name);
    all.add(mixed);
    all.add(define(kMM, kExternMM, deriveMM));
    return all;
  }();
  return registry;
}

} // namespace ah
