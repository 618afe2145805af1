#ifndef AH_CODEGEN_KERNELS_GLOBALMATRIX_H
#define AH_CODEGEN_KERNELS_GLOBALMATRIX_H

#include "KernelBuilder.h"

namespace ah {

/// A matrix in global memory that threads address themselves.
class GlobalMatrix {
public:
  GlobalMatrix(const Layout &layout, int buffer, Signature &signature)
      : type(signature.fix(layout.type)), kMajor(signature.fix(layout.kMajor)),
        inner(signature.pass32(layout.inner)), outer(signature.pass32(layout.outer)),
        base(signature.pass(Address{buffer})),
        pitchBytes(signature.pass(layout.pitch * layout.elementBytes())),
        batchBytes(signature.pass(layout.batchStride * layout.elementBytes())) {}

  int elementBytes() const { return bytesOf(type); }

  Val lineAddress(Val batch, Val line) const {
    KernelBuilder &b = batch.owner();
    return b[base] + batch * b[batchBytes] + line * b[pitchBytes];
  }
  Val address(Val batch, Val line, Val element) const {
    return lineAddress(batch, line) + element.wide() * elementBytes();
  }

  ElementType type;
  bool kMajor;
  Parameter inner;
  Parameter outer;
  Parameter base;
  Parameter pitchBytes;
  Parameter batchBytes;
};

} // namespace ah

#endif
