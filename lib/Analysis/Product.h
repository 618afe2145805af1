#ifndef AH_LIB_ANALYSIS_PRODUCT_H
#define AH_LIB_ANALYSIS_PRODUCT_H

#include "Body.h"
#include "Operands.h"

namespace ah {

/// One way to see an op as a matrix product.
struct Product {
  Axes axes;
  Reading lhs;
  Reading rhs;
  ArrayOperand output;
  /// n is the output's inner axis, or a vector is on the left.
  bool upright = true;
};

/// Of the ways to group the loops and to read the factors, the one with narrow weights and the
/// fewest copies.
llvm::Expected<Product> bestProduct(mlir::linalg::LinalgOp op, const Shape &loopSizes,
                                    const Body &body);

} // namespace ah

#endif
