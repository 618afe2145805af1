#ifndef AH_DIALECT_TD
#define AH_DIALECT_TD

include "mlir/IR/DialectBase.td"

def AH_Dialect : Dialect {
  let name = "ah";
  let cppNamespace = "::ah";
  let summary = "Learned compiler decisions, and the contractions that they choose kernels for";
  let description = [{
    Decisions are recorded as attributes on the user's own ops, so that a host compiler can read
    them and keep its own lowering. The ops appear only where we time choices or generate a kernel.

    | attribute | on | holds |
    |---|---|---|
    | `ah.target` | a module | the device to compile for |
    | `ah.immutable` | a function argument | the promise that no earlier kernel on the stream is still writing it |
  }];
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    static constexpr ::llvm::StringLiteral kTargetAttr = "ah.target";
    static constexpr ::llvm::StringLiteral kImmutableAttr = "ah.immutable";
  }];
}

#endif
