#include "Rewriter.h"

#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace ah {

/// Read from the left operand, which stays, where the op's own operands may die with it.
static Value dynamicSizeOf(ImplicitLocOpBuilder &builder, const Contraction &contraction) {
  for (const Term &part : elementsOf(contraction.lhs.value)) {
    const View &view = *part->element;
    if (llvm::any_of(view.runs,
                     [](View::Run run) { return run.size == kDynamicSize && run.stride != 0; })) {
      Shape sizes = sizesOf(view.tensor);
      return linalg::createOrFoldDimOp(builder, builder.getLoc(), view.tensor,
                                       llvm::find(sizes, kDynamicSize) - sizes.begin());
    }
  }
  llvm_unreachable("the left operand varies with m");
}

// The epilogue may read values that are defined after the contraction, so the new ops go last.
Rewriter::Rewriter(Contraction &contraction)
    : ImplicitLocOpBuilder(contraction.op->getLoc(), contraction.replaced.back()),
      contraction(contraction), operands{&contraction.lhs, &contraction.rhs} {
  if (contraction.hasDynamicRows())
    dynamicSize = dynamicSizeOf(*this, contraction);
  llvm::append_range(operands, llvm::make_pointer_range(contraction.inputs));
  for (std::optional<ArrayOperand> *values : {&contraction.weightScale, &contraction.weightZero})
    if (*values)
      operands.push_back(&**values);
  for (ArrayOperand *operand : operands)
    if (!operand->window)
      operand->window = materialize(*operand);
}

Window Rewriter::materialize(const ArrayOperand &operand) {
  const Axes &axes = contraction.axesOf(operand);
  SmallVector<unsigned> loops = axes.loops(operand.order);
  Shape shape = axes.loopShape(operand.order);
  SmallVector<Value> arrays;
  SmallVector<AffineMap> maps;
  for (const Term &part : elementsOf(operand.value)) {
    const View &view = *part->element;
    if (!operand.ownAxes) {
      arrays.push_back(view.tensor);
      maps.push_back(view.indexingMap(loops));
      continue;
    }
    // A scale or a zero has one element, but from any producer.
    View::Walk walk = *view.walkOf(loops);
    arrays.push_back(
        slice({view.tensor, walk.boxOffsets, walk.boxSizes, Shape(walk.boxSizes.size(), 1)}));
    maps.push_back(walk.map);
    shape = walk.sizes;
  }
  Value copy = tabulate(operand.value, shape, arrays, maps);
  return {.base = copy, .sizes = shape, .buffer = Buffer::of(copy)};
}

SmallVector<OpFoldResult> Rewriter::mixedSizes(ArrayRef<int64_t> shape) {
  return llvm::map_to_vector(shape, [&](int64_t size) -> OpFoldResult {
    if (!isDynamicSize(size))
      return getIndexAttr(size);
    if (size == kDynamicSize)
      return dynamicSize;
    Value factor = arith::ConstantIndexOp::create(*this, size / kDynamicSize);
    return arith::MulIOp::create(*this, dynamicSize, factor).getResult();
  });
}

Value Rewriter::reshape(Value value, ArrayRef<int64_t> from, ArrayRef<int64_t> to) {
  auto type = cast<ShapedType>(value.getType());
  for (const Reshape &step : reshapesBetween(from, to)) {
    if (isa<MemRefType>(type) && step.expands)
      value = memref::ExpandShapeOp::create(*this, typeShapeOf(step.shape), value, step.groups,
                                            mixedSizes(step.shape));
    else if (isa<MemRefType>(type))
      value = memref::CollapseShapeOp::create(*this, value, step.groups);
    else if (step.expands)
      value = tensor::ExpandShapeOp::create(*this, type.clone(typeShapeOf(step.shape)), value,
                                            step.groups, mixedSizes(step.shape));
    else
      value = tensor::CollapseShapeOp::create(*this, value, step.groups);
  }
  return value;
}

Value Rewriter::slice(const Window &window) {
  Value array = arguments.lookupOrDefault(window.base);
  if (window.isWhole())
    return array;
  SmallVector<OpFoldResult> offsets = getAsIndexOpFoldResult(getContext(), window.offsets);
  SmallVector<OpFoldResult> sizes = mixedSizes(window.sizes);
  SmallVector<OpFoldResult> strides = getAsIndexOpFoldResult(getContext(), window.strides);
  if (isa<MemRefType>(array.getType()))
    return memref::SubViewOp::create(*this, array, offsets, sizes, strides);
  return tensor::ExtractSliceOp::create(*this, array, offsets, sizes, strides);
}

Value Rewriter::read(const ArrayOperand &operand) {
  return reshape(slice(*operand.window), operand.window->sizes,
                 contraction.axesOf(operand).shape(operand.order));
}

Value Rewriter::empty(ArrayRef<int64_t> shape, Type element) {
  return tensor::EmptyOp::create(*this, mixedSizes(shape), element);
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

Value Rewriter::inOutputOrder(Value product, ArrayRef<int64_t> wanted) {
  const Axes &axes = contraction.axes;
  const View &output = *contraction.output.value->element;
  SmallVector<unsigned> loops = axes.loops(contraction.output.order);
  Shape productShape = axes.shape(contraction.output.order);
  if (output.isOrderedBy(loops))
    return reshape(product, productShape, wanted);

  auto permutation = llvm::to_vector(llvm::seq<int64_t>(std::ssize(loops)));
  std::ranges::sort(permutation, {}, [&](int64_t position) {
    return std::pair(-output.strideOf(loops[position]), position);
  });
  Shape shape = axes.loopShape(contraction.output.order);
  Shape permuted(applyPermutation(shape, permutation));
  Value source = reshape(product, productShape, shape);
  Value result = empty(permuted, getElementTypeOrSelf(product));
  return reshape(linalg::TransposeOp::create(*this, source, result, permutation)->getResult(0),
                 permuted, wanted);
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
    old.replaceAllUsesWith(inOutputOrder(product, sizesOf(old)));
  }
  eraseWithProducers(contraction.replaced);
}

void Rewriter::replaceWithVariants(const Question &question, StringRef backend,
                                   DecisionAttr decision, function_ref<Value(size_t)> build) {
  llvm::SetVector<Value> bases;
  for (ArrayOperand *operand : operands)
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
