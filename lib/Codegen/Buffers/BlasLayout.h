#ifndef AH_CODEGEN_BUFFERS_BLASLAYOUT_H
#define AH_CODEGEN_BUFFERS_BLASLAYOUT_H

#include "mlir/IR/BuiltinTypes.h"

namespace ah {

enum class BlasLayout : uint8_t { RowMajor, ColumnMajor, Other };

/// How the last two dimensions of `type` lie.
inline BlasLayout blasLayoutOf(mlir::MemRefType type) {
  if (type.getLayout().isIdentity())
    return BlasLayout::RowMajor;
  llvm::SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  auto isPitched = [&](int outer, int inner) {
    int64_t length = type.getShape().end()[inner];
    return strides.end()[inner] == 1 && length >= 0 && strides.end()[outer] >= length;
  };
  if (isPitched(-2, -1))
    return BlasLayout::RowMajor;
  return isPitched(-1, -2) ? BlasLayout::ColumnMajor : BlasLayout::Other;
}

} // namespace ah

#endif
