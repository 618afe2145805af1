#include "Uncertainty.h"

#include "Ir.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cfloat>
#include <cmath>

using namespace mlir;

namespace ah::runner {

/// Tensor cores cut each partial sum off instead of rounding it, so their error grows faster than
/// the square root of the length. This many roundings per step cover it for a million terms.
constexpr double kRoundingsPerWideStep = 16;
/// Library functions and fast approximations are good to a few units in the last place.
constexpr double kRoundingsPerFunction = 4;
/// Both operands lose all but 10 bits of their fractions, possibly by truncation.
constexpr double kTf32Error = 0x1p-10;

static Scalar floatOf(Type type) { return scalarOf(type).value_or(Scalar{}); }

IntegerType trackedType(Type type) {
  return IntegerType::get(type.getContext(), floatOf(type).tracked().bits);
}

Value UncertaintyBuilder::constant(double value, Type type) {
  return arith::ConstantOp::create(*this, getFloatAttr(type, value));
}

Value UncertaintyBuilder::convert(Value value, Type type) {
  if (value.getType() == type)
    return value;
  // Hardware converts 16-bit floats only to and from f32.
  if (!value.getType().isF32() && !type.isF32())
    value = convert(value, getF32Type());
  if (value.getType().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(*this, type, value);
  return arith::TruncFOp::create(*this, type, value);
}

Value UncertaintyBuilder::magnitude(Value value) {
  return math::AbsFOp::create(*this, convert(value, getF32Type()));
}

Value UncertaintyBuilder::add(Value a, Value b) { return arith::AddFOp::create(*this, a, b); }
Value UncertaintyBuilder::multiply(Value a, Value b) { return arith::MulFOp::create(*this, a, b); }
Value UncertaintyBuilder::larger(Value a, Value b) { return arith::MaxNumFOp::create(*this, a, b); }

Value UncertaintyBuilder::rounding(Value value) {
  Scalar type = floatOf(value.getType());
  return larger(multiply(magnitude(value), constant(type.unitRoundoff(), getF32Type())),
                constant(type.smallestRounding(), getF32Type()));
}

static Value halfWidth(ImplicitLocOpBuilder &builder, Type tracked) {
  return arith::ConstantIntOp::create(builder, tracked, tracked.getIntOrFloatBitWidth() / 2);
}

Uncertain UncertaintyBuilder::unpack(Value tracked, Type type) {
  auto lowBitsAs = [&](Value bits, Type result) -> Value {
    Type integer = getIntegerType(result.getIntOrFloatBitWidth());
    return arith::BitcastOp::create(*this, result, arith::TruncIOp::create(*this, integer, bits));
  };
  Value high = arith::ShRUIOp::create(*this, tracked, halfWidth(*this, tracked.getType()));
  return {lowBitsAs(tracked, type), lowBitsAs(high, getF32Type())};
}

Value UncertaintyBuilder::pack(Uncertain number) {
  Type tracked = trackedType(number.value.getType());
  auto bitsOf = [&](Value value) -> Value {
    Type integer = getIntegerType(value.getType().getIntOrFloatBitWidth());
    return arith::ExtUIOp::create(*this, tracked, arith::BitcastOp::create(*this, integer, value));
  };
  Value high = arith::ShLIOp::create(*this, bitsOf(number.error), halfWidth(*this, tracked));
  return arith::OrIOp::create(*this, bitsOf(number.value), high);
}

Value UncertaintyBuilder::apply(Operation *op, ValueRange operands, Type result) {
  Operation *copy = clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(result);
  return copy->getResult(0);
}

/// `error` if it is infinite, else 0.
Value UncertaintyBuilder::ifUnbounded(Value error) {
  Value unbounded = arith::CmpFOp::create(*this, arith::CmpFPredicate::OGT, error,
                                          constant(FLT_MAX, getF32Type()));
  return arith::SelectOp::create(*this, unbounded, error, constant(0, getF32Type()));
}

/// Moves each operand to either end of its range, and sees how far the result follows.
Value UncertaintyBuilder::inheritedByProbing(Operation *op, ArrayRef<Uncertain> operands) {
  Type wide = operands.front().value.getType().isF64() ? getF64Type() : getF32Type();
  SmallVector<Value> centre = llvm::map_to_vector(operands, [&](const Uncertain &operand) {
    return operand.error ? convert(operand.value, wide) : operand.value;
  });
  Value result = apply(op, centre, wide);
  Value total = constant(0, getF32Type());
  for (auto [i, operand] : llvm::enumerate(operands)) {
    if (!operand.error)
      continue;
    Value furthest = ifUnbounded(operand.error);
    for (int reach : {-kUncertaintyMultiple, kUncertaintyMultiple}) {
      SmallVector<Value> moved = centre;
      moved[i] = add(centre[i], multiply(convert(operand.error, wide), constant(reach, wide)));
      // An end outside the function's domain gives NaN, which `larger` passes over.
      furthest =
          larger(furthest, magnitude(arith::SubFOp::create(*this, apply(op, moved, wide), result)));
    }
    total = add(total, furthest);
  }
  return multiply(total, constant(1.0 / kUncertaintyMultiple, getF32Type()));
}

static bool isExtremum(Operation *op) {
  return isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp>(op);
}

/// Ops that return one of their operands, at most with another sign or in a wider type.
static bool passesOperandOn(Operation *op) {
  return isExtremum(op) || isa<arith::ExtFOp, arith::NegFOp, arith::SelectOp, arith::BitcastOp,
                               arith::ConstantOp, math::AbsFOp, math::CopySignOp>(op);
}

Value UncertaintyBuilder::inherited(Operation *op, ArrayRef<Uncertain> operands) {
  if (isa<arith::AddFOp, arith::SubFOp>(op))
    return add(operands[0].error, operands[1].error);
  if (isa<arith::MulFOp>(op))
    return add(multiply(operands[0].error, magnitude(operands[1].value)),
               multiply(operands[1].error, magnitude(operands[0].value)));
  if (!passesOperandOn(op) && !isa<arith::TruncFOp, arith::SIToFPOp, arith::UIToFPOp>(op))
    return inheritedByProbing(op, operands);
  Value largest;
  for (const Uncertain &operand : operands)
    if (operand.error)
      largest = largest ? larger(largest, operand.error) : operand.error;
  // An operand that cannot win, such as a masked score, adds nothing.
  if (isExtremum(op))
    return arith::MinNumFOp::create(*this, largest, inheritedByProbing(op, operands));
  return largest ? largest : constant(0, getF32Type());
}

Value UncertaintyBuilder::evaluate(Operation *op, FunctionType type) {
  SmallVector<Uncertain> operands;
  for (auto [operand, former] : llvm::zip(op->getOperands(), type.getInputs()))
    operands.push_back(isa<FloatType>(former) ? unpack(operand, former) : Uncertain{operand});
  Value value =
      apply(op, llvm::map_to_vector(operands, [](Uncertain operand) { return operand.value; }),
            type.getResult(0));
  if (!isa<FloatType>(value.getType()))
    return value;
  Value error = inherited(op, operands);
  if (passesOperandOn(op))
    return pack({value, error});

  Type f32 = getF32Type();
  // An overflow that another evaluation may just avoid leaves no bound.
  Value ofExact = isa<arith::MulFOp>(op) ? constant(0, f32) : ifUnbounded(error);
  error = add(error, rounding(value));
  if (isa<math::MathDialect>(op->getDialect())) {
    double unit = floatOf(value.getType().isF64() ? value.getType() : f32).unitRoundoff();
    error = add(error, multiply(magnitude(value), constant(kRoundingsPerFunction * unit, f32)));
  }
  // Small integers convert exactly, and an infinity or NaN has no neighbours.
  bool fromInteger = isa<arith::SIToFPOp, arith::UIToFPOp>(op);
  Value limit = constant(fromInteger ? 1 / floatOf(value.getType()).unitRoundoff() : FLT_MAX, f32);
  Value exact = arith::CmpFOp::create(
      *this, fromInteger ? arith::CmpFPredicate::OLT : arith::CmpFPredicate::UGT, magnitude(value),
      limit);
  return pack({value, arith::SelectOp::create(*this, exact, ofExact, error)});
}

SmallVector<Value> UncertaintyBuilder::startSum(Uncertain first) {
  Value zero = constant(0, getF64Type());
  return addToSum({zero, zero, zero}, first);
}

SmallVector<Value> UncertaintyBuilder::addToSum(ValueRange sum, ArrayRef<Uncertain> factors) {
  Type f64 = getF64Type();
  Value term = convert(factors[0].value, f64);
  Value error = factors[0].error;
  if (factors.size() == 2) {
    term = multiply(term, convert(factors[1].value, f64));
    error = add(multiply(factors[0].error, magnitude(factors[1].value)),
                multiply(factors[1].error, magnitude(factors[0].value)));
  }
  error = convert(error, f64);
  return {add(sum[0], term), add(sum[1], multiply(term, term)),
          add(sum[2], multiply(error, error))};
}

Uncertain UncertaintyBuilder::finishSum(ValueRange sum, Value count, Type type,
                                        const ReferenceOptions &options) {
  Type f64 = getF64Type();
  double perStep =
      kRoundingsPerWideStep * floatOf(type.isF64() ? f64 : getF32Type()).unitRoundoff();
  if (options.narrowSums && floatOf(type).bits == 16)
    perStep = floatOf(type).unitRoundoff();
  double perOperand = options.allowTf32 && type.isF32() ? kTf32Error : 0;

  Value steps =
      arith::SIToFPOp::create(*this, f64, arith::IndexCastOp::create(*this, getI64Type(), count));
  Value relative = add(multiply(steps, constant(perStep * perStep, f64)),
                       constant(perOperand * perOperand, f64));
  // Errors add up in quadrature where the terms cancel, and linearly where they do not.
  Value total = multiply(sum[0], sum[0]);
  Value coherence = arith::DivFOp::create(*this, total, larger(sum[1], constant(DBL_MIN, f64)));
  Value variance = add(multiply(relative, add(sum[1], total)),
                       multiply(sum[2], add(coherence, constant(1, f64))));
  Value value = convert(sum[0], type);
  return {value,
          add(convert(math::SqrtOp::create(*this, variance), getF32Type()), rounding(value))};
}

} // namespace ah::runner
