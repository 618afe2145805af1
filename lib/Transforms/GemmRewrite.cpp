#include "Decider.h"
#include "Rewriter.h"
#include "ah/Dialect/AH/AHOps.h"

using namespace mlir;

namespace ah {

static void setWeightFormat(GemmOp gemm, const Contraction &contraction) {
  auto isUnsigned = [](const Matrix &matrix) {
    return matrix.type == ElementType::U8 || matrix.type == ElementType::U4;
  };
  auto isTransposed = [](const std::optional<ArrayOperand> &values) {
    return values && values->order.back() == Axis::K;
  };
  const Dequantization &format = contraction.problem.dequantization;
  gemm.setRhsUnsigned(isUnsigned(contraction.problem.rhs));
  gemm.setRhsPacked(contraction.rhsPacked());
  gemm.setRhsHighHalfFirst(format.highHalfFirst);
  gemm.setScaleTransposed(isTransposed(contraction.weightScale));
  gemm.setZeroTransposed(isTransposed(contraction.weightZero));
  gemm.setZeroUnsigned(format.zero && isUnsigned(*format.zero));
  gemm.setAddsZero(format.addsZero);
  if (format.groupSize != 0)
    gemm.setGroupSize(format.groupSize);
  if (format.offset != 0)
    gemm.setRhsOffset(format.offset);
}

static GemmOp buildGemm(Rewriter &rewriter, const Contraction &contraction,
                        const KernelConfig &config) {
  const Problem &problem = contraction.problem;
  const ArrayOperand &output = contraction.output;
  Value lhs = rewriter.read(contraction.lhs);
  Value rhs = rewriter.read(contraction.rhs);
  Value scale = contraction.weightScale ? rewriter.read(*contraction.weightScale) : nullptr;
  Value zero = contraction.weightZero ? rewriter.read(*contraction.weightZero) : nullptr;
  Value dest = contraction.onTensors() ? rewriter.empty(contraction.axes.shape(output.order),
                                                        contraction.epilogue->type)
                                       : rewriter.read(output);
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  SmallVector<Type> elements = {rewriter.getF32Type()};
  for (const ArrayOperand &input : contraction.inputs) {
    bool isDest = !contraction.onTensors() && input.value->element == output.value->element;
    inputs.push_back(isDest ? dest : rewriter.read(input));
    maps.push_back(rewriter.mapOf(output.order, isDest ? output.order : input.order));
    elements.push_back(input.value->type);
  }

  auto gemm =
      GemmOp::create(rewriter, contraction.onTensors() ? dest.getType() : Type(), lhs, rhs, scale,
                     zero, inputs, dest, KernelAttr::get(rewriter.getContext(), config.name()),
                     maps.empty() ? ArrayAttr() : rewriter.getAffineMapArrayAttr(maps),
                     /*row_limits=*/ArrayRef<int64_t>(), /*row_kernels=*/nullptr,
                     contraction.lhsTransposed(), contraction.rhsTransposed());
  gemm.setRhsImmutable(problem.immutableRhs);
  gemm.setAllowTf32(problem.allowTf32);
  setWeightFormat(gemm, contraction);
  rewriter.inheritAttributes(gemm);

  OpBuilder::InsertionGuard guard(rewriter);
  SmallVector<Location> locations(elements.size(), rewriter.getLoc());
  ValueRange arguments =
      rewriter.createBlock(&gemm.getEpilogue(), {}, elements, locations)->getArguments();
  YieldOp::create(
      rewriter, rewriter.compute(contraction.epilogue, arguments.drop_front(), arguments.front()));
  return gemm;
}

static void setRowKernels(GemmOp gemm, const KernelPick &pick) {
  if (pick.rowKernels.empty())
    return;
  gemm.setRowLimits(pick.rowLimits);
  gemm.setRowKernelsAttr(ArrayAttr::get(
      gemm.getContext(), llvm::map_to_vector(pick.rowKernels, [&](const KernelConfig &config) {
        return Attribute(KernelAttr::get(gemm.getContext(), config.name()));
      })));
}

/// Whether padding was decided for this op, or for the variant that holds it.
static bool followsPadding(Operation *op) {
  auto decision = op->getAttrOfType<DecisionAttr>(AHDialect::kDecisionAttr);
  return (decision && decision.getHeuristic() == StringRef(kPadMM)) || isPaddingVariant(op);
}

LogicalResult decideKernel(Decider &decider, Contraction &contraction) {
  FailureOr<KernelPick> picked = pickKernel(decider, contraction);
  if (failed(picked))
    return failure();
  const Problem &problem = contraction.problem;
  KernelConfig pick = *KernelConfig::parse(picked->answer.choice);
  Question question = questionOf(decider, problem, {});

  // With cuBLAS the only real decision is the padding, so that is the one that stays on record.
  bool hasChoices = !runsOnLibrary(decider, problem);
  DecisionAttr decision;
  if (hasChoices || !followsPadding(contraction.op))
    decision = decider.record(contraction, question.id.name, question.context, picked->answer);
  if (decider.options.decideOnly)
    return success();

  if (!hasChoices || !decider.collects(question.id.name, contraction)) {
    Rewriter rewriter(contraction);
    GemmOp gemm = buildGemm(rewriter, contraction, pick);
    setRowKernels(gemm, *picked);
    rewriter.replaceWith(gemm.getResult());
    return success();
  }

  FailureOr<std::vector<KernelConfig>> configs = configsToTime(decider, contraction, pick);
  if (failed(configs))
    return failure();
  Rewriter rewriter(contraction);
  rewriter.replaceWithVariants(
      questionOf(decider, problem, *configs), kGeneratedBackend, decision, [&](size_t index) {
        return buildGemm(rewriter, contraction, (*configs)[index]).getResult();
      });
  return success();
}

} // namespace ah
