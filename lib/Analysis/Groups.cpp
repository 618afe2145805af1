#include "Groups.h"

#include "Epilogue.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace ah {

int64_t groupSizeOf(const Term &term, const Axes &axes) {
  SmallVector<Term> elements = elementsOf(term);
  if (elements.empty() || !elements.front()->element->variesWith(axes[Axis::K]))
    return 0;
  return elements.front()->element->repeatsAlong(axes[Axis::K]);
}

std::optional<ArrayOperand> groupOperandOf(const Term &term, const Axes &axes, int64_t groupSize) {
  int64_t ownSize = groupSizeOf(term, axes);
  int64_t step = ownSize == 0 ? 1 : groupSize;
  std::optional<Axes> groups = axes.sampled(Axis::K, step);
  Term value =
      withViews(term, [&](const View &view) { return view.sampled(axes[Axis::K], step, 0); });
  if (!groups || !value || ownSize % step != 0)
    return std::nullopt;

  SmallVector<Term> elements = elementsOf(value);
  const View *view = elements.empty() ? nullptr : &*elements.front()->element;
  for (Axis axis : {Axis::Batch, Axis::N, Axis::K})
    if (!view || !view->variesWith(axes[axis]))
      (*groups)[axis].clear();
  SmallVector<Axis, 3> plain = {Axis::K, Axis::N};
  SmallVector<Axis, 3> transposed = {Axis::N, Axis::K};
  if (!(*groups)[Axis::Batch].empty()) {
    plain.insert(plain.begin(), Axis::Batch);
    transposed.insert(transposed.begin(), Axis::Batch);
  }

  if (value->element)
    for (const auto &order : {plain, transposed})
      if (std::optional<Window> window = windowOf(*view, *groups, order))
        return ArrayOperand{value, order, window, groups};
  if (view && (view->variesWith(axes[Axis::M]) || !view->walkOf(groups->loops(plain))))
    return std::nullopt;
  // A copy is fastest in the order in which its source lies.
  bool turned = view && view->isOrderedBy(groups->loops(transposed));
  return ArrayOperand{value, turned ? transposed : plain, std::nullopt, groups};
}

namespace {

class GroupTracer {
public:
  explicit GroupTracer(const Axes &axes) : axes(axes) {}

  Term earliest(const Term &term) {
    Term result = substitute(term, [&](const Term &element) { return earliestElement(element); });
    bool computable =
        result && elementsOf(result).size() <= 1 &&
        llvm::none_of(partsOf(result), [](const Term &part) { return part->index.has_value(); });
    return computable ? result : nullptr;
  }

private:
  std::optional<ArrayOperand> operandOf(const Term &element) const {
    int64_t size = groupSizeOf(element, axes);
    return size % Dequantization::kGroupMultiple == 0 ? groupOperandOf(element, axes, size)
                                                      : std::nullopt;
  }

  static bool onlyWidens(const Term &term) {
    return llvm::all_of(partsOf(term), [](const Term &part) {
      return part->element || part->is<arith::ConstantOp, arith::ExtFOp, arith::ExtSIOp,
                                       arith::ExtUIOp, arith::SIToFPOp, arith::UIToFPOp>();
    });
  }

  bool liesInPlace(const Term &term) const {
    return llvm::all_of(elementsOf(term), [&](const Term &element) {
      return operandOf(element)->window.has_value();
    });
  }

  /// What is already computed once for each group, and can be read in place, is not computed again.
  Term earliestElement(const Term &element) {
    std::optional<ArrayOperand> own = operandOf(element);
    bool inPlace = own && own->window;
    Term producer = ++steps <= kMaxProducers ? producerOf(*element->element) : nullptr;
    if (producer && (!inPlace || onlyWidens(producer)))
      if (Term earlier = earliest(producer); earlier && (!inPlace || liesInPlace(earlier)))
        return earlier;
    return own ? element : nullptr;
  }

  const Axes &axes;
  int steps = 0;
};

} // namespace

Term asGroupTerm(const Term &term, const Axes &axes) { return GroupTracer(axes).earliest(term); }

} // namespace ah
