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
    | `ah.features` | any op | what a decision about it is based on |
    | `ah.decision` | any op | what was decided, and by what |
    | `ah.force` | a contraction | the choice to take, whatever the models say |
    | `ah.skip` | a contraction | the request to leave it alone |
    | `ah.setup` | an op in a region of `ah.variants` | that it is not timed |
  }];
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    static constexpr ::llvm::StringLiteral kTargetAttr = "ah.target";
    static constexpr ::llvm::StringLiteral kImmutableAttr = "ah.immutable";
    static constexpr ::llvm::StringLiteral kFeaturesAttr = "ah.features";
    static constexpr ::llvm::StringLiteral kDecisionAttr = "ah.decision";
    static constexpr ::llvm::StringLiteral kForceAttr = "ah.force";
    static constexpr ::llvm::StringLiteral kSkipAttr = "ah.skip";
    static constexpr ::llvm::StringLiteral kSetupAttr = "ah.setup";
  }];
}

#endif
