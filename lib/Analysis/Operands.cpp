#include "Operands.h"

#include "Epilogue.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace ah {

/// The term as a batch of matrices, either way round.
static std::optional<Operand> matrixOf(const Term &term, const Axes &axes, Axis rows, Axis columns,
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
        return Operand{term, order, window};
  if (!mayCompute)
    return std::nullopt;

  // A copy is fastest in the order in which its source lies, but a dynamic size stays outermost.
  auto strideOf = [&](Axis axis) {
    return axes[axis].empty() ? 0 : elements.front()->element->strideOf(axes[axis].back());
  };
  bool turned = strideOf(rows) < strideOf(columns) && !isDynamicSize(axes.size(rows));
  return Operand{term, turned ? transposed : plain, std::nullopt};
}

namespace {

/// A place on the way back from a factor of the product to the memory that it comes from.
struct Trace {
  Term term;
  Reading reading;
  /// Still in terms of the contraction's own operands.
  bool inBody = true;
  /// The factor equals `term`. Once it does not, only an integer further back is of use: every
  /// 8-bit value is exact in each float type.
  bool exact = true;

  /// Null where there is no way back.
  Term stepBack(const Axes &axes) {
    if (term->element) {
      Term producer = producerOf(*term->element);
      inBody = false;
      if (producer && !isView(term->element->tensor.getDefiningOp()))
        --reading.copies;
      return producer;
    }
    if (term->is<arith::MulFOp>()) {
      exact = false;
      for (int side : {1, 0}) {
        if (Term scale = asEpilogueTerm(term->operands[side], axes)) {
          reading.scales.push_back(scale);
          return term->operands[1 - side];
        }
      }
      return nullptr;
    }
    if (term->is<arith::TruncFOp>())
      exact = false;
    else if (term->is<arith::SIToFPOp, arith::UIToFPOp, arith::ExtUIOp>())
      reading.isUnsigned = !term->is<arith::SIToFPOp>();
    else if (!term->is<arith::ExtFOp>() && !(term->is<arith::ExtSIOp>() && !reading.isUnsigned))
      return nullptr;
    return term->operands[0];
  }
};

} // namespace

SmallVector<Reading, 2> readingsOf(const Term &factor, const Axes &axes, Axis rows, Axis columns,
                                   bool mayCompute) {
  SmallVector<Reading, 2> readings;
  Trace trace{factor, {}};
  for (int step = 0; trace.term && step < kMaxProducers;
       ++step, trace.term = trace.stepBack(axes)) {
    Type type = trace.term->type;
    if (!type.isInteger() && !GemmOp::isFloatType(type))
      break;
    if (type.isInteger() ? !type.isSignlessInteger(8) : !trace.exact)
      continue;
    std::optional<Operand> matrix =
        matrixOf(trace.term, axes, rows, columns, mayCompute && trace.inBody);
    if (!matrix)
      continue;

    Reading reading = trace.reading;
    reading.operand = *matrix;
    reading.copies += !matrix->window;
    auto *known = llvm::find_if(readings, [&](const Reading &old) { return old.type() == type; });
    if (known == readings.end())
      readings.push_back(reading);
    else if (reading.copies <= known->copies)
      *known = reading;
  }
  return readings;
}

} // namespace ah
