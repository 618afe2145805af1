#ifndef AH_LIB_TRANSFORMS_PADDEDPRODUCT_H
#define AH_LIB_TRANSFORMS_PADDEDPRODUCT_H

#include "ah/Analysis/Contraction.h"
#include "ah/Matmul/Features.h"

namespace ah {

class Rewriter;

/// Each constant that has been padded, under its value, its layout and its new type.
using PaddedConstants =
    llvm::DenseMap<std::tuple<mlir::Attribute, mlir::Type, mlir::Type>, mlir::TypedAttr>;

/// Emits the product in upstream ops, on operands that are padded with zeros at the high end. If it
/// is to be `timed`, a free copy is marked as setup instead of being folded.
mlir::Value buildPaddedProduct(Rewriter &rewriter, const Contraction &contraction,
                               const Padding &padding, PaddedConstants &constants, bool timed);

/// The memory that its padded arrays take.
uint64_t addedBytes(const Contraction &contraction, const Padding &padding);

} // namespace ah

#endif
