#include "Decider.h"
#include "Rewriter.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/PadCost.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace ah {

bool isPaddingVariant(Operation *op) {
  auto variants = op->getParentOfType<VariantsOp>();
  return variants && variants.getHeuristic() == StringRef(kPadMM);
}

/// Whether the operand's copy is free: it is made once for a constant, and an elementwise producer
/// can write its result to the padded array in the first place.
static bool isPrepadded(const ArrayOperand &operand) {
  if (!operand.window || matchPattern(operand.window->buffer.root, m_Constant()))
    return true;
  Operation *producer = operand.window->buffer.root.getDefiningOp();
  if (!producer || !operand.window->buffer.type.getLayout().isIdentity())
    return false;
  if (auto structured = dyn_cast<linalg::LinalgOp>(producer))
    return structured.getNumReductionLoops() == 0;
  return OpTrait::hasElementwiseMappableTraits(producer);
}

Padding paddingOf(const Contraction &contraction) {
  static_assert(kTypicalRows % 8 == 0, "a dynamic m is never padded");
  Padding padding = paddingOf(contraction.problem);
  padding.prepaddedLhs = isPrepadded(contraction.lhs);
  padding.prepaddedRhs = isPrepadded(contraction.rhs);
  return padding;
}

/// Generated kernels make their own copies, so the kernel's choice holds the answer.
static LogicalResult readFromKernel(Decider &decider, const Contraction &contraction,
                                    const Context &features) {
  FailureOr<KernelPick> pick = pickKernel(decider, contraction);
  if (failed(pick))
    return failure();
  const Answer &kernel = pick->answer;
  std::string_view choice = KernelConfig::parse(kernel.choice)->copies() ? kPadChoice : kOrigChoice;
  decider.record(contraction, kPadMM, features,
                 {std::string(choice), kernel.source, "mm picks " + kernel.choice});
  return success();
}

static std::optional<StringRef> whyNotPadded(const Contraction &contraction,
                                             const Padding &padding) {
  if (contraction.problem.isMixed())
    return "narrow weights are left to --ah-mixed-mm";
  if (!padding.any())
    return "every size is aligned";
  if (!contraction.onTensors())
    return "only tensors are padded";
  if (contraction.scale)
    return "its body scales the product";
  return std::nullopt;
}

LogicalResult decidePadding(Decider &decider, Contraction &contraction) {
  Operation *op = contraction.op;
  const Problem &problem = contraction.problem;
  Padding padding = paddingOf(contraction);
  if (std::optional<StringRef> reason = whyNotPadded(contraction, padding)) {
    decider.leaveAlone(op, *reason);
    return success();
  }
  Context features = padContext(problem, padding);
  if (decider.options.backend == kGeneratedBackend)
    return readFromKernel(decider, contraction, features);

  std::string orig(kOrigChoice);
  std::string pad(kPadChoice);
  Question question{.id = decisionId(kPadMM, *decider.target),
                    .context = features,
                    .choices = {orig, pad},
                    .fallback = paddingPays(problem, padding, *decider.target) ? pad : orig,
                    .measuredMargin = kPaddingMargin};
  if (StringRef forced = decider.forced(op); llvm::is_contained(question.choices, forced))
    question.forced = forced;

  if (uint64_t bytes = addedBytes(contraction, padding); bytes > decider.options.maxPadBytes) {
    std::string reason = llvm::formatv("padding would take {0} bytes, and max-pad-bytes is {1}",
                                       bytes, decider.options.maxPadBytes);
    if (question.forced == pad)
      return emitError(op->getLoc()) << "cannot force 'pad': " << reason;
    decider.record(contraction, kPadMM, features, {orig, Source::Fallback, reason});
    return success();
  }

  FailureOr<Answer> answer = decider.choose(op, question);
  if (failed(answer))
    return failure();
  if (contraction.hasDynamicRows())
    answer->reason = llvm::formatv("m is dynamic; at {0} rows, {1}", kTypicalRows, answer->reason);
  DecisionAttr decision = decider.record(contraction, kPadMM, features, *answer);
  bool collects = decider.collects(kPadMM, contraction);
  if (decider.options.decideOnly || (answer->choice == orig && !collects))
    return success();

  Rewriter rewriter(contraction);
  if (collects)
    rewriter.replaceWithVariants(question, kCublasBackend, decision, [&](size_t index) {
      Padding added = question.choices[index] == pad ? padding : Padding();
      return buildPaddedProduct(rewriter, contraction, added, decider.padded, /*timed=*/true);
    });
  else
    rewriter.replaceWith(
        buildPaddedProduct(rewriter, contraction, padding, decider.padded, /*timed=*/false));
  return success();
}

} // namespace ah
