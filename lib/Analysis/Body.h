#ifndef AH_LIB_ANALYSIS_BODY_H
#define AH_LIB_ANALYSIS_BODY_H

#include "ah/Analysis/Term.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "llvm/Support/Error.h"

namespace ah {

/// `accumulator + factors[0] * factors[1] * scale`.
struct Body {
  Term accumulator;
  llvm::SmallVector<Term, 2> factors;
  /// May be null.
  Term scale;
};

llvm::Expected<Body> parseBody(mlir::linalg::LinalgOp op, llvm::ArrayRef<int64_t> loopSizes);

/// Whether the loop indexes an operand that this part of a body reads.
bool mentions(const Term &term, unsigned loop);

} // namespace ah

#endif
