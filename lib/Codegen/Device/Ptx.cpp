#include "Ptx.h"

#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

namespace ah {
namespace {

std::unique_ptr<llvm::TargetMachine> createMachine(const Target &target) {
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  llvm::Triple triple("nvptx64-nvidia-cuda");
  static const llvm::Target *nvptx = [&] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string error;
    return llvm::TargetRegistry::lookupTarget(triple, error);
  }();

  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  // 32-bit pointers to shared memory have only this global switch, which a new machine reads once.
  auto &shortPointers =
      *static_cast<llvm::cl::opt<bool> *>(llvm::cl::getRegisteredOptions().at("nvptx-short-ptr"));
  bool previous = shortPointers;
  shortPointers = true;
  // A driver refuses PTX that is newer than itself, and 8.0 is that of CUDA 12.0.
  std::unique_ptr<llvm::TargetMachine> machine(nvptx->createTargetMachine(
      triple, target.chip(), "+ptx80", options, {}, {}, llvm::CodeGenOptLevel::Aggressive));
  shortPointers = previous;
  return machine;
}

/// For float arithmetic past 64 bits LLVM calls a library, and ends the process as a GPU has none.
bool computesOnWideNumbers(const llvm::Instruction &instruction) {
  if (!llvm::isa<llvm::UnaryOperator, llvm::BinaryOperator, llvm::CmpInst, llvm::CastInst,
                 llvm::CallInst>(instruction))
    return false;
  llvm::SmallVector<llvm::Type *> types = {instruction.getType()};
  for (const llvm::Value *operand : instruction.operands())
    types.push_back(operand->getType());
  return llvm::any_of(types, [](llvm::Type *type) { return type->isFPOrFPVectorTy(); }) &&
         llvm::any_of(types, [](llvm::Type *type) { return type->getScalarSizeInBits() > 64; });
}

} // namespace

llvm::Expected<std::string> compileToPtx(mlir::Operation *module, const Target &target) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code = mlir::translateModuleToLLVMIR(module, context);
  if (!code)
    return llvm::createStringError("the translation to LLVM IR failed");
  std::unique_ptr<llvm::TargetMachine> machine = createMachine(target);
  code->setTargetTriple(machine->getTargetTriple());
  code->setDataLayout(machine->createDataLayout());
  if (llvm::Error error = mlir::makeOptimizingTransformer(3, 0, machine.get())(code.get()))
    return error;
  for (llvm::Function &function : *code) {
    if (llvm::any_of(llvm::instructions(function), computesOnWideNumbers))
      return llvm::createStringError(
          "a kernel cannot compute floats of, or from, more than 64 bits");
    if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty())
      return llvm::createStringError("a kernel cannot call '" + function.getName() + "'");
  }

  llvm::SmallString<0> ptx;
  llvm::raw_svector_ostream stream(ptx);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
  passes.run(*code);
  return std::string(ptx);
}

} // namespace ah
