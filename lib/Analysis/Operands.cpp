#include "Operands.h"

#include "Epilogue.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace ah {

std::optional<ArrayOperand> matrixOf(const Term &term, const Axes &axes, Axis rows, Axis columns,
                                     bool mayCompute) {
  SmallVector<Term> elements = elementsOf(term);
  auto variesWith = [&](Axis axis) {
    return llvm::any_of(elements,
                        [&](const Term &part) { return part->element->variesWith(axes[axis]); });
  };
  if (elements.empty() || variesWith(rows == Axis::M ? Axis::N : Axis::M))
    return std::nullopt;
  SmallVector<Axis, 3> plain = {rows, columns};
  SmallVector<Axis, 3> transposed = {columns, rows};
  if (variesWith(Axis::Batch)) {
    plain.insert(plain.begin(), Axis::Batch);
    transposed.insert(transposed.begin(), Axis::Batch);
  }

  if (term->element)
    for (const auto &order : {plain, transposed})
      if (std::optional<Window> window = windowOf(*term->element, axes, order))
        return ArrayOperand{term, order, window};
  if (!mayCompute)
    return std::nullopt;

  // A copy is fastest in the order in which its source lies, but a dynamic size stays outermost.
  auto strideOf = [&](Axis axis) {
    return axes[axis].empty() ? 0 : elements.front()->element->strideOf(axes[axis].back());
  };
  bool turned = strideOf(rows) < strideOf(columns) && !isDynamicSize(axes.size(rows));
  return ArrayOperand{term, turned ? transposed : plain, std::nullopt};
}

Term stepBack(const Term &element, int &copies) {
  Term producer = producerOf(*element->element);
  if (producer && !isView(element->element->tensor.getDefiningOp()))
    --copies;
  return producer;
}

SmallVector<Reading, 2> floatReadingsOf(const Term &factor, const Axes &axes, Axis rows,
                                        Axis columns, bool mayCompute) {
  SmallVector<Reading, 2> readings;
  Term term = factor;
  int copies = 0;
  for (int step = 0; term && GemmOp::isFloatType(term->type) && step < kMaxProducers; ++step) {
    if (std::optional<ArrayOperand> matrix = matrixOf(term, axes, rows, columns, mayCompute)) {
      Reading reading{.operand = *matrix, .copies = copies + !matrix->window};
      auto *known =
          llvm::find_if(readings, [&](const Reading &old) { return old.type() == term->type; });
      if (known == readings.end())
        readings.push_back(reading);
      else if (reading.copies <= known->copies)
        *known = reading;
    }
    // Only what is in terms of the contraction's own operands can be computed.
    mayCompute &= !term->element;
    if (term->element)
      term = stepBack(term, copies);
    else
      term = term->is<arith::ExtFOp>() ? term->operands[0] : nullptr;
  }
  return readings;
}

} // namespace ah
