#include "Weights.h"

#include "Codes.h"
#include "Epilogue.h"
#include "Groups.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>
#include <numeric>

using namespace mlir;

namespace ah {
namespace {

/// Weights with what has been done to them so far. `scale` and `zero` are group terms, or null.
struct Weights : Reading {
  Term scaleTerm;
  Term zeroTerm;
  /// Of integer weights, while they have no scale and no zero of floats.
  std::optional<Range> range;

  unsigned bits() const { return operand.ownAxes ? 4 : type().getIntOrFloatBitWidth(); }
  bool isScaled() const { return scaleTerm || !channelScales.empty(); }
  void makeInexact() {
    exact = false;
    roundedTo = nullptr;
    range.reset();
  }
};

using MaybeWeights = std::optional<Weights>;

MaybeWeights start(const std::optional<Reading> &codes) {
  if (!codes)
    return std::nullopt;
  Weights weights{*codes};
  if (int64_t offset = weights.format.offset; weights.type().isInteger())
    weights.range = Range::ofType(weights.bits(), weights.isUnsigned) - Range{offset, offset};
  return weights;
}

std::optional<double> valueOf(Term term) {
  term = withoutExtensions(term);
  auto value = term->is<arith::ConstantOp>() ? term->attributes.getAs<FloatAttr>("value") : nullptr;
  return value ? std::optional(value.getValueAsDouble()) : std::nullopt;
}

/// The element of which a term is only a wider form, and whether that is read as unsigned.
std::pair<Term, bool> integerSourceOf(Term term) {
  bool isUnsigned = false;
  for (; !term->element; term = term->operands[0]) {
    if (isa<FloatType>(term->type) && !GemmOp::isFloatType(term->type))
      return {};
    if (term->is<arith::SIToFPOp, arith::UIToFPOp, arith::ExtUIOp>())
      isUnsigned = !term->is<arith::SIToFPOp>();
    else if (!term->is<arith::ExtSIOp, arith::ExtFOp, arith::TruncFOp>() || isUnsigned)
      return {};
  }
  return {term->type.isInteger() && GemmOp::isNarrowType(term->type) ? term : nullptr, isUnsigned};
}

/// Follows a factor back to its weights, and then collects what happens to them on the way forward.
class WeightTracer {
public:
  WeightTracer(const Axes &axes, bool mayCompute) : axes(axes), mayCompute(mayCompute) {}

  MaybeWeights floats(const Term &term) {
    if (!GemmOp::isFloatType(term->type) || ++steps > 2 * kMaxProducers)
      return std::nullopt;
    MaybeWeights weights = throughFloatOp(term);
    if (weights && !term->type.isF32())
      weights->roundedTo = term->type;
    return weights;
  }

private:
  MaybeWeights throughProducer(const Term &element,
                               function_ref<MaybeWeights(const Term &)> follow) {
    int copies = 0;
    Term producer = stepBack(element, copies);
    // Only what is in terms of the contraction's own operands can be computed.
    llvm::SaveAndRestore outside(mayCompute, false);
    MaybeWeights weights = producer ? follow(producer) : std::nullopt;
    if (weights)
      weights->copies += copies;
    return weights;
  }

  MaybeWeights throughFloatOp(const Term &term) {
    ArrayRef<Term> operands = term->operands;
    if (term->element) {
      MaybeWeights weights = throughProducer(term, [&](const Term &next) { return floats(next); });
      bool joins = isa_and_present<tensor::ConcatOp, tensor::InsertSliceOp>(
          term->element->tensor.getDefiningOp());
      return !weights && joins ? start(codesOf(term, false, axes, false)) : weights;
    }
    if (term->is<arith::SIToFPOp, arith::UIToFPOp>()) {
      bool isUnsigned = term->is<arith::UIToFPOp>();
      MaybeWeights weights = integersLessZero(operands[0], isUnsigned, term->type);
      return weights ? weights : start(codesOf(operands[0], isUnsigned, axes, mayCompute));
    }
    if (term->is<arith::ExtFOp>() && GemmOp::isNarrowType(operands[0]->type))
      return start(floatCodesOf(operands[0], axes, mayCompute));
    if (term->is<arith::ExtFOp, arith::TruncFOp>())
      return floats(operands[0]);
    if (term->is<math::FmaOp>())
      return floats(binaryTerm(
          arith::AddFOp::getOperationName(),
          binaryTerm(arith::MulFOp::getOperationName(), operands[0], operands[1]), operands[2]));
    return term->is<arith::MulFOp, arith::AddFOp, arith::SubFOp>() ? throughArithmetic(term)
                                                                   : std::nullopt;
  }

  MaybeWeights throughArithmetic(const Term &term) {
    bool subtracts = term->is<arith::SubFOp>();
    for (int side = 0; side < (subtracts ? 1 : 2); ++side) {
      const Term &other = term->operands[1 - side];
      Term channel = term->is<arith::MulFOp>() ? asEpilogueTerm(other, axes) : nullptr;
      Term group = asGroupTerm(other, axes);
      MaybeWeights weights = channel || group ? floats(term->operands[side]) : std::nullopt;
      if (weights && (term->is<arith::MulFOp>() ? multiply(*weights, channel, group)
                                                : add(*weights, group, subtracts)))
        return weights;
    }
    return std::nullopt;
  }

  /// `integers - zero`, and its extensions, where none of it can wrap around. `wide` is the float
  /// type that it is converted to.
  MaybeWeights integersLessZero(const Term &term, bool isUnsigned, Type wide) {
    if (++steps > 2 * kMaxProducers || term->type.getIntOrFloatBitWidth() > 64)
      return std::nullopt;
    MaybeWeights weights;
    if (term->element) {
      return throughProducer(
          term, [&](const Term &next) { return integersLessZero(next, isUnsigned, wide); });
    }
    if (term->is<arith::ExtSIOp, arith::ExtUIOp>()) {
      weights = integersLessZero(term->operands[0], term->is<arith::ExtUIOp>(), wide);
    } else if (term->is<arith::SubIOp>()) {
      Term zero = asGroupTerm(term->operands[1], axes);
      std::optional<Range> range =
          zero && !elementsOf(zero).empty() ? smallRangeOf(zero) : std::nullopt;
      weights = range ? start(codesOf(term->operands[0], false, axes, mayCompute)) : std::nullopt;
      if (!weights)
        return std::nullopt;
      Range difference = *weights->range - *range;
      setZero(*weights, unaryTerm(arith::SIToFPOp::getOperationName(), zero, wide));
      weights->range = difference;
    }
    bool fits =
        weights &&
        Range::ofType(term->type.getIntOrFloatBitWidth(), isUnsigned).contains(*weights->range);
    return fits ? weights : std::nullopt;
  }

  /// The zero is a float. It is read as the integers that it comes from, where a kernel takes
  /// those.
  static void setZero(Weights &weights, const Term &zero) {
    auto [source, isUnsigned] = integerSourceOf(zero);
    unsigned bits = source ? source->type.getIntOrFloatBitWidth() : 0;
    bool asIntegers = source && weights.range && bits <= weights.bits();
    weights.zeroTerm = asIntegers ? source : zero;
    weights.zeroUnsigned = asIntegers && isUnsigned;
    if (!asIntegers || !kExactRange.contains(*weights.range - Range::ofType(bits, isUnsigned)))
      weights.makeInexact();
  }

  static bool tryOffset(Weights &weights, double subtrahend) {
    double offset = weights.format.offset + subtrahend;
    if (!weights.exact || !weights.range || weights.zeroTerm || offset != std::floor(offset) ||
        std::abs(offset) > kExactRange.high)
      return false;
    auto whole = static_cast<int>(offset);
    Range codes = Range::ofType(weights.bits(), weights.isUnsigned);
    if (!codes.contains({whole, whole}))
      return false;
    weights.format.offset = whole;
    weights.range = codes - Range{whole, whole};
    return true;
  }

  bool add(Weights &weights, Term term, bool subtracts) const {
    std::optional<double> constant = valueOf(term);
    if (constant && !weights.isScaled() && tryOffset(weights, subtracts ? *constant : -*constant))
      return true;
    if (weights.zeroTerm)
      return false;
    // A scale that comes before the zero cannot move to the sum.
    if (!weights.channelScales.empty()) {
      if (weights.scaleTerm || weights.channelScales.size() > 1 ||
          !(weights.scaleTerm = asGroupTerm(weights.channelScales.pop_back_val(), axes)))
        return false;
    }
    weights.format.addsZero = weights.scaleTerm != nullptr;
    term = withoutExtensions(term);
    if (subtracts == weights.format.addsZero)
      term = unaryTerm(arith::NegFOp::getOperationName(), term, term->type);
    if (weights.format.addsZero)
      weights.makeInexact();
    setZero(weights, term);
    return true;
  }

  /// Either form of the scale may be null.
  static bool multiply(Weights &weights, const Term &channel, const Term &group) {
    // Without the scale, a weight that the IR computes in f32 might overflow in f16.
    bool fitsWithout = weights.exact || weights.roundedTo ||
                       (!weights.scaleTerm && !weights.zeroTerm->type.isF32());
    if (channel && fitsWithout) {
      weights.channelScales.push_back(channel);
      return true;
    }
    if (!group || weights.scaleTerm || !weights.channelScales.empty())
      return false;
    weights.scaleTerm = group;
    weights.makeInexact();
    return true;
  }

  const Axes &axes;
  bool mayCompute;
  int steps = 0;
};

} // namespace

std::optional<Reading> narrowReadingOf(const Term &factor, const Axes &axes, bool mayCompute) {
  MaybeWeights weights = WeightTracer(axes, mayCompute).floats(factor);
  if (!weights)
    return std::nullopt;
  Reading reading = *weights;
  int64_t &groupSize = reading.format.groupSize;
  for (const Term &term : {weights->scaleTerm, weights->zeroTerm})
    groupSize = std::gcd(groupSize, term ? groupSizeOf(term, axes) : 0);

  auto place = [&](const Term &term, std::optional<ArrayOperand> &values) {
    if (!term)
      return true;
    values = groupOperandOf(withoutExtensions(term), axes, groupSize);
    return values && (values->window || mayCompute) &&
           values->order.size() <= reading.operand.order.size();
  };
  if (!place(weights->scaleTerm, reading.scale) || !place(weights->zeroTerm, reading.zero))
    return std::nullopt;
  return reading;
}

} // namespace ah
