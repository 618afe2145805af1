#ifndef AH_MATMUL_FEATURES_H
#define AH_MATMUL_FEATURES_H

#include "ah/Heuristic/Registry.h"
#include "ah/Matmul/Problem.h"
#include "ah/Matmul/Target.h"

#include "llvm/Support/Error.h"

namespace ah {

constexpr std::string_view kPadMM = "pad_mm";
constexpr std::string_view kMixedMM = "mixed_mm";
constexpr std::string_view kMM = "mm";

/// The choices of `pad_mm`.
constexpr std::string_view kOrigChoice = "orig";
constexpr std::string_view kPadChoice = "pad";

/// The default back end of `pad_mm`, and that of `mixed_mm` and `mm`.
constexpr std::string_view kCublasBackend = "cublas";
constexpr std::string_view kGeneratedBackend = "ah";

struct Padding {
  /// Elements added to each dimension.
  int64_t m = 0;
  int64_t k = 0;
  int64_t n = 0;
  /// The operand's copy is free, because it fuses into its producer or is a constant.
  bool prepaddedLhs = false;
  bool prepaddedRhs = false;

  bool any() const { return m != 0 || k != 0 || n != 0; }
  bool operator==(const Padding &) const = default;
};

/// The multiple that sizes are padded to: 8 for f16 and bf16, 4 for f32, and 0 (never) otherwise.
int paddingMultiple(ElementType type);
/// What aligns each dimension other than those of size 1. Nothing is marked as prepadded.
Padding paddingOf(const Problem &problem);

/// PyTorch's features under its names, then our own, so that a row identifies its problem.
Context padContext(const Problem &problem, const Padding &padding);
Context mixedContext(const Problem &problem);
Context mmContext(const Problem &problem);

/// The inverse of all three. PyTorch's logs lack our columns, which then take `Problem`'s defaults.
/// `allowTf32` comes back set only for an f32 left operand.
llvm::Expected<Problem> problemOf(const Context &context);
llvm::Expected<Padding> paddingOf(const Context &context);

/// Whether PyTorch would collect or use the decision `name` here. Its recipes and samplers keep to
/// this; our own decisions have no precondition.
bool pytorchPrecondition(std::string_view name, const Problem &problem, const Target &target);

Device deviceOf(const Target &target);
/// The target of that name, else the first with its capability and shared memory, else null.
const Target *targetOf(const Device &device);
/// With the current generator version. An empty back end is the decision's default.
DecisionId decisionId(std::string_view name, const Target &target, std::string_view backend = {});

/// The three decisions with their derived and candidate features, for `Advisor::create`.
const Registry &matmulRegistry();

} // namespace ah

#endif
