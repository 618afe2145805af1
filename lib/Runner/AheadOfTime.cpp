#include "ah/Runner/AheadOfTime.h"

#include "CInterface.h"
#include "Files.h"
#include "Ir.h"

#include "ah/Pipelines/Pipelines.h"

#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;

namespace ah::runner {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// For any processor of this architecture, with room for weights of many gigabytes.
std::unique_ptr<llvm::TargetMachine> portableMachine() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::orc::JITTargetMachineBuilder builder{llvm::Triple(llvm::sys::getProcessTriple())};
  builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Medium);
  return orThrow(builder.createTargetMachine());
}

std::string objectOf(ModuleOp module, const CInterface &interface, const Target &target) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code;
  diagnosed(module.getContext(),
            [&] { return (code = translateModuleToLLVMIR(module, context)) != nullptr; });
  std::unique_ptr<llvm::TargetMachine> machine = portableMachine();
  code->setTargetTriple(machine->getTargetTriple());
  code->setDataLayout(machine->createDataLayout());
  interface.define(*code);
  // Code that only launches kernels gains nothing from level 2, which is slow on long functions.
  orThrow(makeOptimizingTransformer(target.isCpu() ? 2 : 1, 0, machine.get())(code.get()));

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(*code);
  return std::string(object);
}

void linkLibrary(const std::string &object, const std::string &output) {
  auto linker = llvm::sys::findProgramByName("cc");
  if (!linker)
    throw Failure("a shared library needs the C compiler 'cc'; an object file (.o) does not");
  llvm::SmallString<128> input;
  orThrow(llvm::errorCodeToError(fs::createTemporaryFile("ah-compiled", "o", input)));
  llvm::FileRemover removeInput(input);
  orThrow(writeFile(input.str().str(), object));
  std::string program = fs::getMainExecutable(nullptr, nullptr);
  std::string folder = (path::parent_path(path::parent_path(program)) + "/lib").str();
  // The runtime knows constants by their address, which must not pass to another library.
  if (llvm::sys::ExecuteAndWait(*linker, {*linker, "-shared", input, "-o", output, "-L", folder,
                                          "-lAHRuntime", "-lm", "-Wl,-z,nodelete", "-Xlinker",
                                          "-rpath", "-Xlinker", folder}) != 0)
    throw Failure("cannot link '" + output + "'");
}

} // namespace

int compile(const CompileOptions &options) {
  bool shared = path::extension(options.output) == ".so";
  if (!shared && path::extension(options.output) != ".o")
    throw Failure("-o must name an object file (.o) or a shared library (.so)");
  StringRef name = path::stem(options.output);
  if (shared && name != "lib")
    name.consume_front("lib");

  std::vector<Subject> subjects = options.subjects.read("main");
  if (subjects.size() != 1)
    throw Failure("give one file or one --problem to compile");
  OwningOpRef<ModuleOp> module = parse(subjects.front().source);
  CInterface interface(*module, options.prefix.empty() ? name.str() : options.prefix);
  for (const std::string &remark : runPasses(*module, [&](OpPassManager &passes) {
         populatePipeline(passes, subjects.front().adapt(options.decisions), options.lowering);
       }))
    llvm::outs() << remark << "\n";
  const Target *target = *resolveTarget(*module, options.decisions.target);
  std::string object = objectOf(*module, interface, *target);

  llvm::SmallString<128> header(path::parent_path(options.output));
  path::append(header, name + ".h");
  // A header that the user wrote may have the same name.
  if (fs::exists(header) && !StringRef(readFile(header.str().str())).starts_with(CInterface::kMark))
    throw Failure("'" + header + "' exists and was not written by this command");
  orThrow(writeFile(header.str().str(), interface.header(target->name)));
  if (shared)
    linkLibrary(object, options.output);
  else
    orThrow(writeFile(options.output, object));
  llvm::outs() << "wrote " << options.output << " and " << header << "\n";
  return 0;
}

} // namespace ah::runner
