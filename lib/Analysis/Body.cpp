#include "Body.h"

#include "Because.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using linalg::LinalgOp;
using llvm::Error;
using llvm::Expected;

namespace ah {

bool mentions(const Term &term, unsigned loop) {
  return llvm::any_of(elementsOf(term),
                      [&](const Term &part) { return part->element->strideOf(loop) != 0; });
}

/// A factor may be cast or dequantised in the body. Anything else is more than a product.
static Error checkFactor(const Term &factor) {
  bool quantised = llvm::any_of(elementsOf(factor),
                                [](const Term &part) { return !GemmOp::isFloatType(part->type); });
  for (const Term &part : partsOf(factor))
    if (part->op && !part->is<arith::ExtFOp, arith::TruncFOp>() &&
        !(quantised && (part->op->getDialectNamespace() == "arith" || part->is<math::FmaOp>())))
      return because("its body applies {0} to a factor", part->op->getStringRef());
  return Error::success();
}

Expected<Body> parseBody(LinalgOp op, ArrayRef<int64_t> loopSizes) {
  SmallVector<Term> arguments;
  for (OpOperand &operand : op->getOpOperands())
    arguments.push_back(
        isa<ShapedType>(operand.get().getType())
            ? elementTerm(View::of(operand.get(), op.getMatchingIndexingMap(&operand), loopSizes))
            : capturedTerm(operand.get()));
  Term next = yieldedTerm(*op.getBlock(), arguments, 0);
  if (!next)
    return because("its body uses more than arithmetic on its operands and constants");

  Body body{arguments.back(), {}, nullptr};
  Term product;
  if (next->is<arith::AddFOp>() && llvm::is_contained(next->operands, body.accumulator))
    product = withoutExtensions(next->operands[next->operands[0] == body.accumulator]);
  else if (next->is<math::FmaOp>() && next->operands[2] == body.accumulator)
    product = binaryTerm(arith::MulFOp::getOperationName(), next->operands[0], next->operands[1]);
  if (!product || !product->is<arith::MulFOp>() || !GemmOp::isFloatType(product->type) ||
      llvm::is_contained(partsOf(product), body.accumulator))
    return because("its body does not add a product to the accumulator");

  SmallVector<unsigned> reductions;
  op.getReductionDims(reductions);
  body.factors = product->operands;
  for (int side : {1, 0}) {
    Term scale = product->operands[side];
    Term inner = withoutExtensions(product->operands[1 - side]);
    if (inner->is<arith::MulFOp>() && GemmOp::isFloatType(inner->type) &&
        llvm::none_of(reductions, [&](unsigned loop) { return mentions(scale, loop); }))
      body = {body.accumulator, inner->operands, scale};
  }
  for (const Term &factor : body.factors)
    if (Error error = checkFactor(factor))
      return error;
  return body;
}

} // namespace ah
