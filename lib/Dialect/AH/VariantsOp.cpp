#include "ah/Dialect/AH/AHOps.h"

using namespace mlir;

namespace ah {

static bool isSetup(Operation *op) { return op->hasAttr(AHDialect::kSetupAttr); }

/// The runner hoists the setup ops out of the timed code, so nothing timed may feed one.
static LogicalResult verifySetupOps(Block &body) {
  for (Operation &timed : body) {
    if (isSetup(&timed) || timed.hasTrait<OpTrait::ConstantLike>())
      continue;
    for (Operation *user : timed.getUsers()) {
      Operation *outer = body.findAncestorOpInBlock(*user);
      if (!outer || !isSetup(outer))
        continue;
      InFlightDiagnostic error = outer->emitOpError("is marked 'ah.setup' but uses a timed value");
      error.attachNote(timed.getLoc()) << "computed here";
      return error;
    }
  }
  return success();
}

LogicalResult VariantsOp::verifyRegions() {
  size_t count = getVariants().size();
  if (getChoices().size() != count)
    return emitOpError() << "has " << count << " regions but " << getChoices().size() << " choices";
  if (getSelected() >= count)
    return emitOpError() << "selects region " << getSelectedAttr().getInt() << " of " << count;

  llvm::SmallDenseSet<Attribute> seen;
  for (auto [choice, region] : llvm::zip_equal(getChoices(), getVariants())) {
    if (!seen.insert(choice).second)
      return emitOpError() << "has two choices named " << choice;
    if (!llvm::equal(region.getArgumentTypes(), getInputs().getTypes()))
      return emitOpError() << "region " << choice << " must take the operands as its arguments";
    auto yield = dyn_cast<YieldOp>(region.front().back());
    if (!yield || !llvm::equal(yield.getOperandTypes(), getResultTypes()))
      return emitOpError() << "region " << choice
                           << " must end with an 'ah.yield' of the result types";
    if (failed(verifySetupOps(region.front())))
      return failure();
  }
  return success();
}

void VariantsOp::replaceBySelected() {
  Block &body = getVariants()[getSelected()].front();
  for (auto [argument, input] : llvm::zip_equal(body.getArguments(), getInputs()))
    argument.replaceAllUsesWith(input);
  for (Operation &op : body)
    op.removeDiscardableAttr(AHDialect::kSetupAttr);

  Operation *self = getOperation();
  Operation *yield = body.getTerminator();
  self->replaceAllUsesWith(yield->getOperands());
  yield->erase();
  self->getBlock()->getOperations().splice(self->getIterator(), body.getOperations());
  self->erase();
}

} // namespace ah
