#include "ah/Analysis/Term.h"

#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace ah {

/// Bounds the depth of a term, and so of the recursion over it.
constexpr size_t kMaxBodyOps = 256;

static Term make(Scalar scalar) { return std::make_shared<const Scalar>(std::move(scalar)); }

static Term opTerm(StringRef name, Type type, ArrayRef<Term> operands,
                   DictionaryAttr attributes = {}) {
  if (llvm::is_contained(operands, nullptr))
    return nullptr;
  return make({type, std::nullopt, OperationName(name, type.getContext()), attributes,
               SmallVector<Term, 2>(operands)});
}

Term constantTerm(TypedAttr value) {
  return opTerm(arith::ConstantOp::getOperationName(), value.getType(), {},
                DictionaryAttr::get(value.getContext(), NamedAttribute("value", value)));
}

/// `op` on scalars.
static Term copyOf(Operation *op, ArrayRef<Term> operands) {
  return opTerm(op->getName().getStringRef(), getElementTypeOrSelf(op->getResult(0)), operands,
                op->getAttrDictionary());
}

Term sumTerm(MLIRContext *context) { return make({Float32Type::get(context)}); }

Term elementTerm(const View &view) { return make({getElementTypeOrSelf(view.tensor), view}); }

Term binaryTerm(StringRef name, const Term &lhs, const Term &rhs) {
  return opTerm(name, lhs->type, {lhs, rhs});
}

Term convertedTerm(const Term &term, Type type) {
  if (term->type == type)
    return term;
  return opTerm(type.isF32() ? arith::ExtFOp::getOperationName()
                             : arith::TruncFOp::getOperationName(),
                type, term);
}

bool isZero(const Term &term) {
  if (term->is<arith::ExtFOp, arith::TruncFOp>())
    return isZero(term->operands[0]);
  return term->is<arith::ConstantOp>() &&
         matchPattern(term->attributes.get("value"), m_AnyZeroFloat());
}

Term capturedTerm(Value scalar) {
  TypedAttr value;
  if (!matchPattern(scalar, m_Constant(&value)) || !isa<IntegerAttr, FloatAttr>(value))
    return nullptr;
  return constantTerm(value);
}

static bool isArithmetic(Operation *op) {
  return GemmOp::isArithmetic(op) && op->getNumResults() == 1;
}

Term yieldedTerm(Block &body, ArrayRef<Term> arguments, unsigned index) {
  if (llvm::hasNItemsOrMore(body, kMaxBodyOps))
    return nullptr;
  llvm::SmallDenseMap<Value, Term, 16> terms;
  for (auto [argument, term] : llvm::zip(body.getArguments(), arguments))
    terms[argument] = term;
  auto termOf = [&](Value value) {
    return value.getParentBlock() == &body ? terms.lookup(value) : capturedTerm(value);
  };
  for (Operation &op : body.without_terminator()) {
    if (!isArithmetic(&op) || !op.getResult(0).getType().isIntOrFloat())
      return nullptr;
    Term term = copyOf(&op, llvm::map_to_vector(op.getOperands(), termOf));
    terms[op.getResult(0)] = term;
  }
  return termOf(body.getTerminator()->getOperand(index));
}

static Term elementOrNull(const std::optional<View> &view) {
  return view ? elementTerm(*view) : nullptr;
}

static Term throughLinalg(linalg::LinalgOp op, const View &view) {
  unsigned index = cast<OpResult>(view.tensor).getResultNumber();
  AffineMap resultMap = op.getMatchingIndexingMap(op.getDpsInitOperand(index));
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() != 0 || !resultMap.isPermutation())
    return nullptr;
  AffineMap toLoops = resultMap.isEmpty() ? resultMap : inversePermutation(resultMap);
  SmallVector<Term> arguments;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    Value value = operand->get();
    AffineMap map = op.getMatchingIndexingMap(operand).compose(toLoops);
    arguments.push_back(isa<ShapedType>(value.getType())
                            ? elementOrNull(view.throughMap(value, map))
                            : capturedTerm(value));
  }
  return yieldedTerm(*op.getBlock(), arguments, index);
}

static Term throughSlice(tensor::ExtractSliceOp slice, const View &view) {
  if (!View::supports(slice.getSourceType()) || slice->getNumOperands() != 1)
    return nullptr;
  SmallVector<int64_t> pitches = computeStrides(sizesOf(slice.getSource()));
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  Shape strides;
  for (auto [d, step] : llvm::enumerate(slice.getStaticStrides())) {
    if (step <= 0)
      return nullptr;
    if (!dropped[d])
      strides.push_back(step * pitches[d]);
  }
  return elementOrNull(
      view.through(slice.getSource(), strides, linearize(slice.getStaticOffsets(), pitches)));
}

bool isView(Operation *op) {
  return isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::ReshapeOp, tensor::CastOp,
             tensor::ExtractSliceOp>(op);
}

Term producerOf(const View &view) {
  Operation *op = view.tensor.getDefiningOp();
  // A buffer may have been written since.
  if (!op || !isa<TensorType>(view.tensor.getType()))
    return nullptr;
  auto samePosition = [&](Value operand) {
    if (!isa<ShapedType>(operand.getType()))
      return capturedTerm(operand);
    return View::supports(operand.getType()) ? elementTerm(view.on(operand)) : nullptr;
  };

  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return throughLinalg(structured, view);
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return throughSlice(slice, view);
  if (isView(op) || isa<tensor::SplatOp>(op))
    return samePosition(op->getOperand(0));
  if (SplatElementsAttr splat; matchPattern(op, m_Constant(&splat)))
    return splat.getElementType().isIntOrFloat() ? constantTerm(splat.getSplatValue<TypedAttr>())
                                                 : nullptr;
  if (isArithmetic(op) && OpTrait::hasElementwiseMappableTraits(op))
    return copyOf(op, llvm::map_to_vector(op->getOperands(), samePosition));
  return nullptr;
}

static void collectParts(const Term &term, llvm::SmallPtrSetImpl<const Scalar *> &seen,
                         SmallVector<Term> &parts) {
  if (!seen.insert(term.get()).second)
    return;
  for (const Term &operand : term->operands)
    collectParts(operand, seen, parts);
  parts.push_back(term);
}

SmallVector<Term> partsOf(const Term &term) {
  llvm::SmallPtrSet<const Scalar *, 16> seen;
  SmallVector<Term> parts;
  collectParts(term, seen, parts);
  return parts;
}

SmallVector<Term> elementsOf(const Term &term) {
  SmallVector<Term> elements;
  for (const Term &part : partsOf(term))
    if (part->element &&
        llvm::none_of(elements, [&](const Term &known) { return known->element == part->element; }))
      elements.push_back(part);
  return elements;
}

Term substitute(const Term &term, function_ref<Term(const Term &)> replace) {
  llvm::SmallDenseMap<const Scalar *, Term, 16> replaced;
  for (const Term &part : partsOf(term)) {
    Term result = part->element ? replace(part) : part;
    if (!result)
      return nullptr;
    if (!part->operands.empty()) {
      Scalar copy = *part;
      for (Term &operand : copy.operands)
        operand = replaced.at(operand.get());
      result = make(std::move(copy));
    }
    replaced[part.get()] = result;
  }
  return replaced.at(term.get());
}

} // namespace ah
