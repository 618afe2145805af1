#include "Ir.h"

#include "ah/Pipelines/Pipelines.h"
#include "ah/Runner/Failure.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Remarks.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include <unistd.h>

using namespace mlir;

namespace ah::runner {
namespace {

class RemarkList : public remark::detail::MLIRRemarkStreamerBase {
public:
  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    llvm::StringMap<std::string> fields;
    for (const auto &argument : remark.getArgs())
      fields[argument.key] = argument.val;
    std::string text = remarkStart(remark.getLocation(), remark.getRemarkName(), fields["choice"],
                                   fields["source"]) +
                       fields["Reason"];
    std::scoped_lock lock(mutex);
    lines.push_back(std::move(text));
  }

  std::vector<std::string> take() {
    std::scoped_lock lock(mutex);
    return std::exchange(lines, {});
  }

private:
  std::mutex mutex;
  std::vector<std::string> lines;
};

/// Loading the dialects costs more than compiling a small function, so a thread keeps its context.
struct Workspace {
  // Workers already fill the cores.
  Workspace()
      : context(gettid() == getpid() ? MLIRContext::Threading::ENABLED
                                     : MLIRContext::Threading::DISABLED) {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.printOpOnDiagnostic(false);
    auto list = std::make_unique<RemarkList>();
    remarks = list.get();
    (void)remark::enableOptimizationRemarks(
        context, std::move(list), std::make_unique<remark::RemarkEmittingPolicyAll>(),
        {.passed = "ah-.*", .missed = "ah-.*", .failed = "ah-.*"});
  }

  MLIRContext context;
  RemarkList *remarks;
};

Workspace &workspace() {
  static thread_local Workspace instance;
  return instance;
}

std::optional<ArrayType> arrayOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!isa<RankedTensorType, MemRefType>(type) || !shaped.hasStaticShape())
    return std::nullopt;
  std::optional<Scalar> element = scalarOf(shaped.getElementType());
  if (!element)
    return std::nullopt;
  ArrayType array = ArrayType::rowMajor(*element, shaped.getShape().vec());
  auto memref = dyn_cast<MemRefType>(type);
  array.isMemref = static_cast<bool>(memref);
  array.isUnsigned = shaped.getElementType().isUnsignedInteger();
  if (!memref || memref.getLayout().isIdentity())
    return array;
  // What the layout leaves to the caller is laid out densely.
  SmallVector<int64_t> strides;
  if (failed(memref.getStridesAndOffset(strides, array.offset)))
    return std::nullopt;
  if (ShapedType::isDynamic(array.offset))
    array.offset = 0;
  if (llvm::all_of(strides, [](int64_t stride) { return stride >= 0; }))
    array.strides.assign(strides.begin(), strides.end());
  else if (failed(verifyCompatibleShape(strides, array.strides)))
    return std::nullopt;
  return array;
}

} // namespace

std::string textOf(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  if (place.getLine() == 0)
    return place.getFilename().str();
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(), place.getLine(),
                       place.getColumn());
}

std::string remarkStart(Location location, StringRef name, StringRef choice, StringRef source) {
  std::string decision = choice.empty() ? "" : llvm::formatv(" = {0} ({1})", choice, source).str();
  return textOf(location) + ": " + name.str() + decision + ": ";
}

void failAt(Operation *op, const Twine &message) {
  throw Failure(textOf(op->getLoc()) + ": error: " + message);
}

void diagnosed(MLIRContext *context, function_ref<bool()> work) {
  std::string error;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    Location location = diagnostic.getLocation();
    std::string place = isa<UnknownLoc>(location) ? "" : textOf(location) + ": ";
    if (diagnostic.getSeverity() == DiagnosticSeverity::Warning)
      llvm::errs() << place + "warning: " + diagnostic.str() + "\n";
    // Later errors follow from the first.
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error && error.empty())
      error = (place.empty() ? "" : place + "error: ") + diagnostic.str();
  });
  if (!work())
    throw Failure(error.empty() ? "compilation failed" : error);
}

OwningOpRef<ModuleOp> parse(const Source &source) {
  MLIRContext *context = &workspace().context;
  OwningOpRef<ModuleOp> module;
  diagnosed(context, [&] {
    module = parseSourceString<ModuleOp>(source.text, context, source.name);
    return static_cast<bool>(module);
  });
  return module;
}

std::vector<std::string> runPasses(ModuleOp module, function_ref<void(OpPassManager &)> populate) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  populate(passes);
  workspace().remarks->take();
  diagnosed(module.getContext(), [&] { return succeeded(passes.run(module)); });
  return workspace().remarks->take();
}

std::optional<Scalar> scalarOf(Type type) {
  if (type.isBF16())
    return Scalar{Scalar::Kind::BFloat, 16};
  if (isa<Float8E4M3FNType, Float8E5M2Type>(type))
    return Scalar{isa<Float8E5M2Type>(type) ? Scalar::Kind::E5M2 : Scalar::Kind::E4M3, 8};
  if (type.isIndex())
    return Scalar{Scalar::Kind::Integer, 64};
  if (!isa<Float16Type, Float32Type, Float64Type, IntegerType>(type))
    return std::nullopt;
  auto bits = static_cast<int>(type.getIntOrFloatBitWidth());
  if (bits == 0 || bits > 64 || (bits > 8 && !llvm::isPowerOf2_32(bits)))
    return std::nullopt;
  return Scalar{type.isInteger() ? Scalar::Kind::Integer : Scalar::Kind::Float, bits};
}

func::FuncOp functionIn(ModuleOp module, StringRef name) {
  auto function = module.lookupSymbol<func::FuncOp>(name);
  if (function && !function.isExternal())
    return function;
  std::vector<StringRef> names;
  for (auto other : module.getOps<func::FuncOp>())
    if (!other.isExternal())
      names.push_back(other.getName());
  failAt(module, "there is no function '" + name + "'" +
                     (names.empty() ? "" : "; --entry may name " + llvm::join(names, ", ")));
}

Signature signatureOf(ModuleOp module, StringRef name) {
  func::FuncOp function = functionIn(module, name);
  auto arraysOf = [&](TypeRange types, StringRef role) {
    std::vector<ArrayType> arrays;
    for (Type type : types) {
      auto shaped = dyn_cast<ShapedType>(type);
      double elements = 1;
      for (int64_t size :
           shaped &&shaped.hasStaticShape() ? shaped.getShape() : ArrayRef<int64_t>())
        elements *= static_cast<double>(std::max<int64_t>(size, 1));
      std::string which = llvm::formatv("{0} {1} is {2}", role, arrays.size(), type);
      if (elements > 0x1p40)
        failAt(function, which + ", which has more than 2^40 elements");
      if (shaped && shaped.hasRank() && !shaped.hasStaticShape())
        failAt(function, which + ", but its dynamic size must follow from --input or --shape");
      std::optional<ArrayType> array = arrayOf(type);
      if (!array)
        failAt(function, which + ", but the runner passes only tensors and memrefs of numbers");
      arrays.push_back(*array);
    }
    return arrays;
  };
  return {arraysOf(function.getArgumentTypes(), "argument"),
          arraysOf(function.getResultTypes(), "result")};
}

} // namespace ah::runner
