#include "ah/Dialect/AH/AHOps.h"
#include "ah/Dialect/AH/ResolveTarget.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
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

FailureOr<const Target *> resolveTarget(Operation *op, std::string_view name) {
  if (!name.empty()) {
    if (failed(TargetAttr::verify([&] { return emitError(op->getLoc()); }, name)))
      return failure();
    return findTarget(name);
  }
  for (; op; op = op->getParentOp())
    if (auto target = op->getAttrOfType<TargetAttr>(AHDialect::kTargetAttr))
      return &target.getTarget();
  return findTarget("h100");
}

LogicalResult KernelAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef name) {
  if (KernelConfig::parse(name))
    return success();
  return emitError() << "'" << name << "' is not the name of a kernel";
}

KernelConfig KernelAttr::getConfig() const { return *KernelConfig::parse(getConfigName()); }

FeaturesAttr FeaturesAttr::get(MLIRContext *context, const Context &features) {
  Builder builder(context);
  SmallVector<StringAttr> names;
  SmallVector<Attribute> values;
  for (const Feature &feature : features.features()) {
    names.push_back(builder.getStringAttr(feature.name));
    values.push_back(std::visit(
        llvm::makeVisitor(
            [&](int64_t integer) -> Attribute { return builder.getI64IntegerAttr(integer); },
            [&](double real) -> Attribute { return builder.getF64FloatAttr(real); },
            [&](const std::string &text) -> Attribute { return builder.getStringAttr(text); }),
        feature.value));
  }
  return get(context, names, values);
}

Context FeaturesAttr::toContext() const {
  Context features;
  for (auto [name, value] : llvm::zip_equal(getNames(), getValues()))
    features.add(name.str(),
                 TypeSwitch<Attribute, FeatureValue>(value)
                     .Case([](IntegerAttr integer) { return integer.getInt(); })
                     .Case([](FloatAttr real) { return real.getValueAsDouble(); })
                     .Default([](Attribute text) { return cast<StringAttr>(text).str(); }));
  return features;
}

Attribute FeaturesAttr::parse(AsmParser &parser, Type) {
  SMLoc start = parser.getCurrentLocation();
  SmallVector<StringAttr> names;
  SmallVector<Attribute> values;
  auto parseFeature = [&]() -> ParseResult {
    std::string name;
    if (parser.parseKeywordOrString(&name) || parser.parseEqual())
      return failure();
    names.push_back(parser.getBuilder().getStringAttr(name));
    return parser.parseAttribute(values.emplace_back());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater, parseFeature))
    return {};
  return parser.getChecked<FeaturesAttr>(start, parser.getContext(), names, values);
}

void FeaturesAttr::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(llvm::zip_equal(getNames(), getValues()), printer, [&](auto feature) {
    auto [name, value] = feature;
    printer.printKeywordOrString(name);
    printer << " = ";
    // A float may print in hexadecimal, where only its type tells it from an integer.
    if (isa<FloatAttr>(value))
      printer.printAttribute(value);
    else
      printer.printAttributeWithoutType(value);
  });
  printer << '>';
}

static bool isFeatureValue(Attribute value) {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return integer.getType().isSignlessInteger(64);
  if (auto real = dyn_cast<FloatAttr>(value))
    return real.getType().isF64();
  return isa<StringAttr>(value);
}

LogicalResult FeaturesAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                   ArrayRef<StringAttr> names, ArrayRef<Attribute> values) {
  if (names.size() != values.size())
    return emitError() << "there are " << names.size() << " names for " << values.size()
                       << " values";
  llvm::SmallDenseSet<StringAttr, 32> seen;
  for (auto [name, value] : llvm::zip_equal(names, values)) {
    if (!seen.insert(name).second)
      return emitError() << "feature " << name << " is given twice";
    if (!isFeatureValue(value))
      return emitError() << "feature " << name << " must be an i64, an f64 or a string, but is "
                         << value;
  }
  return success();
}

LogicalResult DecisionAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef,
                                   StringRef, StringRef source) {
  if (llvm::is_contained({"override", "measured", "learned", "fallback"}, source))
    return success();
  return emitError() << "a decision's source is override, measured, learned or fallback, not '"
                     << source << "'";
}

template <typename Expected>
static LogicalResult verifyKind(Operation *op, NamedAttribute attribute, StringRef description) {
  if (isa<Expected>(attribute.getValue()))
    return success();
  return op->emitError() << "'" << attribute.getName().strref() << "' must be " << description
                         << ", but is " << attribute.getValue();
}

LogicalResult AHDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if (name == kTargetAttr && !isa<ModuleOp>(op))
    return op->emitError() << "'" << name << "' belongs on a module";
  if (name == kSetupAttr && !isa_and_present<VariantsOp>(op->getParentOp()))
    return op->emitError() << "'" << name << "' belongs on an op in a region of 'ah.variants'";
  if (name == kImmutableAttr)
    return op->emitError() << "'" << name << "' belongs on a function's argument";

  if (name == kTargetAttr)
    return verifyKind<TargetAttr>(op, attribute, "an #ah.target");
  if (name == kFeaturesAttr)
    return verifyKind<FeaturesAttr>(op, attribute, "an #ah.features");
  if (name == kDecisionAttr)
    return verifyKind<DecisionAttr>(op, attribute, "an #ah.decision");
  if (name == kForceAttr)
    return verifyKind<StringAttr>(op, attribute, "the name of a choice in quotes");
  if (name == kSkipAttr || name == kSetupAttr)
    return verifyKind<UnitAttr>(op, attribute, "given without a value");
  return op->emitError() << "unknown attribute '" << name << "'";
}

LogicalResult AHDialect::verifyRegionArgAttribute(Operation *op, unsigned, unsigned,
                                                  NamedAttribute attribute) {
  if (attribute.getName() != kImmutableAttr)
    return op->emitError() << "unknown argument attribute '" << attribute.getName().strref()
                           << "'; the only one is '" << kImmutableAttr << "'";
  return verifyKind<UnitAttr>(op, attribute, "given without a value");
}

} // namespace ah
