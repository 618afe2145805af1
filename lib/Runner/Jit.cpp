#include "Ir.h"

#include "ah/Runner/Failure.h"

#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace ah::runner {
namespace {

struct LoadedModule {
  std::unique_ptr<ExecutionEngine> engine;
  runtime::Constants constants;
};

std::unique_ptr<llvm::TargetMachine> hostMachine(llvm::CodeGenOptLevel level) {
  static const llvm::orc::JITTargetMachineBuilder host = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    return orThrow(llvm::orc::JITTargetMachineBuilder::detectHost());
  }();
  return orThrow(
      llvm::orc::JITTargetMachineBuilder(host).setCodeGenOptLevel(level).createTargetMachine());
}

/// Code for the CPU does not check what it is given, and no exception can pass through it.
void *allocateOrExit(size_t bytes) {
  void *address = std::malloc(bytes);
  if (!address && bytes > 0) {
    llvm::errs() << "error: cannot allocate " << bytes << " bytes for a temporary\n";
    std::_Exit(1);
  }
  return address;
}

/// On the CPU a failed `cf.assert` calls `puts` and then `abort`, which would lose the message.
void exitWithError(const char *message) {
  llvm::errs() << "error: " << StringRef(message).rtrim() << "\n";
  std::_Exit(1);
}

llvm::orc::SymbolMap runtimeSymbols(llvm::orc::MangleAndInterner intern) {
  llvm::orc::SymbolMap symbols;
  auto define = [&](StringRef name, auto *address) {
    symbols[intern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address),
                             llvm::JITSymbolFlags::Exported};
  };
  for (const runtime::Symbol &symbol : runtime::symbols())
    define(symbol.name, symbol.address);
  define("malloc", &allocateOrExit);
  define("puts", &exitWithError);
  return symbols;
}

} // namespace

std::map<std::string, EntryPoint> jit(ModuleOp module, bool optimize) {
  auto level = optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None;
  std::unique_ptr<llvm::TargetMachine> machine = hostMachine(level);
  auto optimizer = makeOptimizingTransformer(2, 0, machine.get());
  ExecutionEngineOptions options;
  options.jitCodeGenOptLevel = level;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  if (optimize)
    options.transformer = optimizer;

  auto loaded = std::make_shared<LoadedModule>();
  diagnosed(module.getContext(), [&] {
    auto engine = ExecutionEngine::create(module, options, std::move(machine));
    if (engine)
      loaded->engine = std::move(*engine);
    else
      module.emitError(llvm::toString(engine.takeError()));
    return loaded->engine != nullptr;
  });
  loaded->engine->registerSymbols(runtimeSymbols);

  std::map<std::string, EntryPoint> functions;
  for (auto symbol : module.getOps<SymbolOpInterface>()) {
    StringRef name = symbol.getName();
    if (!name.consume_front("_mlir_ciface_") || symbol->getRegion(0).empty())
      continue;
    auto *packed = orThrow(loaded->engine->lookupPacked(symbol.getName()));
    functions[name.str()] = [loaded, packed](void **arguments) {
      loaded->constants.serve([&] { packed(arguments); });
    };
  }
  loaded->engine->initialize();
  return functions;
}

} // namespace ah::runner
