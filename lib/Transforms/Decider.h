#ifndef AH_LIB_TRANSFORMS_DECIDER_H
#define AH_LIB_TRANSFORMS_DECIDER_H

#include "PaddedProduct.h"
#include "ah/Analysis/Contraction.h"
#include "ah/Dialect/AH/AHAttributes.h"
#include "ah/Heuristic/Advisor.h"
#include "ah/Matmul/Features.h"
#include "ah/Transforms/Passes.h"

namespace ah {

/// The value of the feature `m` where it is not known.
constexpr std::string_view kDynamicFeature = "dynamic";
/// `features` with another value of `m`.
Context withRows(const Context &features, const FeatureValue &rows);

/// The kernel of a product. With a dynamic m, `answer` has the one past the last limit.
struct KernelPick {
  Answer answer;
  std::vector<int64_t> rowLimits;
  std::vector<KernelConfig> rowKernels;
};

/// What one run of a pass knows while it visits the contractions, and how it reports on them.
struct Decider {
  const DecisionOptions &options;
  const Advisor &advisor;
  /// That of the contraction at hand.
  const Target *target;
  /// The pass's name, which is the category of its remarks.
  llvm::StringRef category;
  /// A later pass says why a contraction is left alone.
  bool quiet = false;
  PaddedConstants padded{0};
  /// The picks for each dynamic m so far, under its target, forced choice and features.
  std::map<std::tuple<const Target *, llvm::StringRef, std::string>, KernelPick> dynamicPicks;

  /// The op's `ah.force`, else the option. Empty if there is neither.
  llvm::StringRef forced(mlir::Operation *op) const;
  /// Whether this decision about the contraction is to become an `ah.variants`.
  bool collects(std::string_view name, const Contraction &contraction) const;
  mlir::FailureOr<Answer> choose(mlir::Operation *op, const Question &question) const;

  /// Puts the decision and its features on the op, and emits the remark.
  DecisionAttr record(const Contraction &contraction, std::string_view name, Context features,
                      const Answer &answer) const;
  void annotate(const Contraction &contraction) const;
  void leaveAlone(mlir::Operation *op, const llvm::Twine &reason) const;
};

/// Whether some decision has a choice of this name. If not, reports an error.
mlir::LogicalResult checkChoiceName(llvm::StringRef name, mlir::Location location);

/// `mixed_mm` for narrow weights, else `mm`.
mlir::LogicalResult decideKernel(Decider &decider, Contraction &contraction);
/// The answer of `decideKernel`, without its effects.
mlir::FailureOr<KernelPick> pickKernel(Decider &decider, const Contraction &contraction);
/// The library call, which is the reference, then the candidates, and the pick if it is neither.
mlir::FailureOr<std::vector<KernelConfig>>
configsToTime(const Decider &decider, const Contraction &contraction, const KernelConfig &pick);
/// The decision about a product with these choices.
Question questionOf(const Decider &decider, const Problem &problem,
                    std::span<const KernelConfig> configs);
/// Whether the back end leaves the product no kernel to choose.
bool runsOnLibrary(const Decider &decider, const Problem &problem);

/// What would align the product, and which of the copies would be free.
Padding paddingOf(const Contraction &contraction);
/// `pad_mm`, for a dense product that was matched with `Fuse::Truncation`.
mlir::LogicalResult decidePadding(Decider &decider, Contraction &contraction);

/// Whether the op is in a variant of `pad_mm`, and so has been decided on.
bool isPaddingVariant(mlir::Operation *op);

/// One row for each contraction under `root`, from the attributes that the passes left.
void printSummary(mlir::Operation *root, const Target &target, llvm::raw_ostream &stream);

} // namespace ah

#endif
