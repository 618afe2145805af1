#ifndef AH_LIB_DIALECT_AH_GEMMSHAPES_H
#define AH_LIB_DIALECT_AH_GEMMSHAPES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace ah {

inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value value) {
  return llvm::cast<mlir::ShapedType>(value.getType()).getShape();
}

inline std::pair<int64_t, int64_t> rowsAndColumns(llvm::ArrayRef<int64_t> shape, bool transposed) {
  llvm::ArrayRef<int64_t> sizes = shape.take_back(2);
  return {sizes[transposed], sizes[!transposed]};
}

} // namespace ah

#endif
