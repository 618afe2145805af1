#ifndef AH_CODEGEN_BUFFERS_BUFFERBUILDER_H
#define AH_CODEGEN_BUFFERS_BUFFERBUILDER_H

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace ah {

/// Builds temporaries and structured ops on memrefs, in front of the op that they replace.
class BufferBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Body = llvm::function_ref<mlir::Value(mlir::ValueRange)>;

  explicit BufferBuilder(mlir::Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}

  llvm::SmallVector<mlir::OpFoldResult> sizesOf(mlir::Value buffer) {
    return mlir::memref::getMixedSizes(*this, getLoc(), buffer);
  }

  mlir::Value allocate(llvm::ArrayRef<mlir::OpFoldResult> sizes, mlir::Type element) {
    return mlir::memref::AllocOp::create(*this, sizes, element);
  }

  mlir::Value allocateFilled(llvm::ArrayRef<mlir::OpFoldResult> sizes, mlir::TypedAttr value) {
    mlir::Value buffer = allocate(sizes, value.getType());
    mlir::Value scalar = mlir::arith::ConstantOp::create(*this, value);
    mlir::linalg::FillOp::create(*this, scalar, buffer);
    return buffer;
  }

  mlir::Value convert(mlir::Value scalar, mlir::Type type, bool isUnsigned = false) {
    return mlir::convertScalarToDtype(*this, getLoc(), scalar, type, isUnsigned);
  }

  /// The last of `maps` is that of `output`; a loop that it leaves out is a reduction. While `body`
  /// runs, this builder inserts into the new op.
  mlir::linalg::GenericOp generic(mlir::ValueRange inputs, mlir::Value output,
                                  llvm::ArrayRef<mlir::AffineMap> maps, Body body) {
    llvm::SmallVector<mlir::utils::IteratorType> iterators;
    for (unsigned dim = 0; dim < maps.back().getNumDims(); ++dim)
      iterators.push_back(maps.back().isFunctionOfDim(dim) ? mlir::utils::IteratorType::parallel
                                                           : mlir::utils::IteratorType::reduction);
    return mlir::linalg::GenericOp::create(
        *this, inputs, output, maps, iterators,
        [&](mlir::OpBuilder &nested, mlir::Location, mlir::ValueRange elements) {
          InsertionGuard guard(*this);
          setInsertionPointToEnd(nested.getInsertionBlock());
          mlir::linalg::YieldOp::create(*this, body(elements));
        });
  }

  /// Converts each element to the type of `to`.
  void copy(mlir::Value from, mlir::Value to, bool isUnsigned = false) {
    auto type = llvm::cast<mlir::MemRefType>(to.getType());
    mlir::AffineMap identity = getMultiDimIdentityMap(type.getRank());
    generic(from, to, {identity, identity}, [&](mlir::ValueRange elements) {
      return convert(elements[0], type.getElementType(), isUnsigned);
    });
  }
};

} // namespace ah

#endif
