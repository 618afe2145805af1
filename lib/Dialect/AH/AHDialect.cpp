#include "ah/Dialect/AH/AHOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace ah {

static FailureOr<std::string> parseKeyword(AsmParser &parser) {
  std::string keyword;
  if (parser.parseKeywordOrString(&keyword))
    return failure();
  return keyword;
}

} // namespace ah

#include "ah/Dialect/AH/AHDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "ah/Dialect/AH/AHAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "ah/Dialect/AH/AHOps.cpp.inc"

namespace ah {

void AHDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "ah/Dialect/AH/AHAttributes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "ah/Dialect/AH/AHOps.cpp.inc"
      >();
}

LogicalResult TargetAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef name) {
  if (findTarget(name))
    return success();
  InFlightDiagnostic error = emitError() << "unknown target '" << name << "'; the targets are ";
  llvm::interleaveComma(allTargets(), error, [&](const Target &known) { error << known.name; });
  return error;
}

const Target &TargetAttr::getTarget() const { return *findTarget(getTargetName()); }

LogicalResult KernelAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef name) {
  if (KernelConfig::parse(name))
    return success();
  return emitError() << "'" << name << "' is not the name of a kernel";
}

KernelConfig KernelAttr::getConfig() const { return *KernelConfig::parse(getConfigName()); }

} // namespace ah
