#include "Rewriter.h"

#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace ah {

// The epilogue may read values that are defined after the contraction, so the new ops go last.
Rewriter::Rewriter(Contraction &contraction)
    : ImplicitLocOpBuilder(contraction.op->getLoc(), contraction.replaced.back()),
      contraction(contraction), operands{&contraction.lhs, &contraction.rhs} {
  llvm::append_range(operands, llvm::make_pointer_range(contraction.inputs));
  for (Operand *operand : operands) {
    if (operand->window)
      continue;
    SmallVector<Value> arrays;
    SmallVector<AffineMap> maps;
    for (const Term &part : elementsOf(operand->value)) {
      arrays.push_back(part->element->tensor);
      maps.push_back(part->element->indexingMap(contraction.axes.loops(operand->order)));
    }
    Shape shape = contraction.axes.loopShape(operand->order);
    Value copy = tabulate(operand->value, shape, arrays, maps);
    operand->window = Window{.base = copy, .sizes = shape, .buffer = Buffer::of(copy)};
  }
}

Value Rewriter::reshape(Value value, ArrayRef<int64_t> shape) {
  auto type = cast<ShapedType>(value.getType());
  for (const Reshape &step : reshapesBetween(type.getShape(), shape)) {
    if (isa<MemRefType>(type) && step.expands)
      value = memref::ExpandShapeOp::create(*this, step.shape, value, step.groups);
    else if (isa<MemRefType>(type))
      value = memref::CollapseShapeOp::create(*this, value, step.groups);
    else if (step.expands)
      value = tensor::ExpandShapeOp::create(*this, type.clone(step.shape), value, step.groups);
    else
      value = tensor::CollapseShapeOp::create(*this, value, step.groups);
  }
  return value;
}

Value Rewriter::read(const Operand &operand) {
  const Window &window = *operand.window;
  Value array = arguments.lookupOrDefault(window.base);
  if (!window.isWhole()) {
    auto indices = [&](const Shape &values) {
      return getAsIndexOpFoldResult(getContext(), values);
    };
    if (isa<MemRefType>(array.getType()))
      array = memref::SubViewOp::create(*this, array, window.offsets, window.sizes, window.strides);
    else
      array = tensor::ExtractSliceOp::create(*this, array, indices(window.offsets),
                                             indices(window.sizes), indices(window.strides));
  }
  return reshape(array, contraction.axes.shape(operand.order));
}

Value Rewriter::empty(ArrayRef<int64_t> shape, Type element) {
  return tensor::EmptyOp::create(*this, shape, element);
}

Value Rewriter::compute(const Term &term, ValueRange elements, Value sum) {
  SmallVector<Term> known = elementsOf(term);
  llvm::SmallDenseMap<const Scalar *, Value, 16> values;
  for (const Term &part : partsOf(term)) {
    Value value = sum;
    if (part->element) {
      auto same = [&](const Term &other) { return other->element == part->element; };
      value = elements[llvm::find_if(known, same) - known.begin()];
    } else if (part->op) {
      OperationState state(getLoc(), *part->op);
      state.addTypes(part->type);
      if (part->attributes)
        state.addAttributes(part->attributes.getValue());
      for (const Term &operand : part->operands)
        state.addOperands(values.at(operand.get()));
      value = create(state)->getResult(0);
    }
    values[part.get()] = value;
  }
  return values.at(term.get());
}

Value Rewriter::tabulate(const Term &term, ArrayRef<int64_t> shape, ValueRange arrays,
                         ArrayRef<AffineMap> maps) {
  Value result = empty(shape, term->type);
  if (arrays.empty())
    return linalg::FillOp::create(*this, compute(term, {}), result).getResult(0);

  SmallVector<AffineMap> allMaps(maps);
  allMaps.push_back(getMultiDimIdentityMap(shape.size()));
  SmallVector<utils::IteratorType> loops(shape.size(), utils::IteratorType::parallel);
  auto body = [&](OpBuilder &inner, Location, ValueRange elements) {
    InsertionGuard guard(*this);
    setInsertionPointToEnd(inner.getInsertionBlock());
    linalg::YieldOp::create(*this, compute(term, elements));
  };
  return linalg::GenericOp::create(*this, result.getType(), arrays, result, allMaps, loops, body)
      .getResult(0);
}

AffineMap Rewriter::mapOf(ArrayRef<Axis> space, ArrayRef<Axis> order) {
  SmallVector<unsigned> dimensions;
  for (Axis axis : order)
    dimensions.push_back(llvm::find(space, axis) - space.begin());
  return AffineMap::getMultiDimMapWithTargets(space.size(), dimensions, getContext());
}

void Rewriter::inheritAttributes(Operation *op) const {
  for (Operation *old : llvm::reverse(contraction.replaced))
    for (NamedAttribute attribute : old->getDiscardableAttrs())
      if (attribute.getName() != linalg::LinalgDialect::kMemoizedIndexingMapsAttrName)
        op->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

Value Rewriter::inOutputOrder(Value product) {
  const Axes &axes = contraction.axes;
  const View &output = *contraction.output.value->element;
  SmallVector<unsigned> loops = axes.loops(contraction.output.order);
  if (output.isOrderedBy(loops))
    return product;

  auto permutation = llvm::to_vector(llvm::seq<int64_t>(std::ssize(loops)));
  std::ranges::sort(permutation, {}, [&](int64_t position) {
    return std::pair(-output.strideOf(loops[position]), position);
  });
  Shape shape = axes.loopShape(contraction.output.order);
  Value source = reshape(product, shape);
  Value result = empty(applyPermutation(shape, permutation), getElementTypeOrSelf(product));
  return linalg::TransposeOp::create(*this, source, result, permutation)->getResult(0);
}

/// Erases `ops`, last first, and then each op that only they used. The pass has yet to visit other
/// contractions, so those stay.
static void eraseWithProducers(ArrayRef<Operation *> ops) {
  llvm::SetVector<Operation *> producers;
  auto erase = [&](Operation *op) {
    op->walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        if (Operation *producer = operand.getDefiningOp(); producer && !op->isAncestor(producer))
          producers.insert(producer);
    });
    producers.remove(op);
    op->erase();
  };
  llvm::for_each(llvm::reverse(ops), erase);
  while (!producers.empty()) {
    Operation *op = producers.pop_back_val();
    bool isLeaf = op->getNumRegions() == 0 || isa<linalg::LinalgOp>(op);
    if (isLeaf && isOpTriviallyDead(op) && !resemblesContraction(op))
      erase(op);
  }
}

void Rewriter::replaceWith(Value product) {
  if (product) {
    Value old = contraction.replaced.back()->getResult(0);
    old.replaceAllUsesWith(
        reshape(inOutputOrder(product), cast<ShapedType>(old.getType()).getShape()));
  }
  eraseWithProducers(contraction.replaced);
}

void Rewriter::replaceWithVariants(const Question &question, StringRef backend,
                                   DecisionAttr decision, function_ref<Value(size_t)> build) {
  llvm::SetVector<Value> bases;
  for (Operand *operand : operands)
    bases.insert(operand->window->base);
  ValueRange inputs = bases.getArrayRef();
  SmallVector<StringRef> choices(question.choices.begin(), question.choices.end());
  Type type = RankedTensorType::get(contraction.axes.shape(contraction.output.order),
                                    contraction.epilogue->type);
  auto variants = VariantsOp::create(
      *this, type, inputs, question.id.name, backend,
      FeaturesAttr::get(getContext(), question.context), getStrArrayAttr(choices),
      llvm::find(choices, decision.getChoice()) - choices.begin(), choices.size());
  variants->setDiscardableAttr(AHDialect::kDecisionAttr, decision);

  SmallVector<Location> locations(inputs.size(), getLoc());
  for (auto [index, region] : llvm::enumerate(variants.getVariants())) {
    InsertionGuard guard(*this);
    arguments.map(inputs, createBlock(&region, {}, inputs.getTypes(), locations)->getArguments());
    YieldOp::create(*this, build(index));
    if (index == variants.getSelected())
      continue;
    for (Operation &op : region.front())
      for (StringRef name : {AHDialect::kDecisionAttr, AHDialect::kFeaturesAttr})
        op.removeDiscardableAttr(name);
  }
  replaceWith(variants.getResult(0));
}

} // namespace ah
