#include "KernelLibrary.h"
#include "../ConvertToLLVM.h"
#include "DeviceMath.h"
#include "Ptx.h"

#include "mlir/Conversion/LLVMCommon/LoweringOptions.h"
#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/Threading.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace ah {

const KernelCache::Entry &KernelCache::get(const std::string &name,
                                           const std::function<Entry()> &compile) {
  std::unique_lock lock(mutex);
  auto [position, isNew] = entries.try_emplace(name);
  std::promise<Entry> promise;
  if (isNew)
    position->second = promise.get_future();
  std::shared_future<Entry> entry = position->second;
  lock.unlock();
  if (isNew)
    promise.set_value(compile());
  return entry.get();
}

namespace {

using Kernel = KernelLibrary::Kernel;

llvm::Error unsupported(Operation *op) {
  std::string message = llvm::formatv("a kernel cannot hold '{0}'", op->getName());
  if (op->getNumOperands() > 0)
    message += llvm::formatv(" on {0}", op->getOperand(0).getType());
  return llvm::createStringError(message);
}

llvm::Expected<OwningOpRef<gpu::GPUModuleOp>> buildNvvm(const Kernel &kernel) {
  OpBuilder b(kernel.loc.getContext());
  OwningOpRef<gpu::GPUModuleOp> module = gpu::GPUModuleOp::create(b, kernel.loc, kernel.symbol);
  b.setInsertionPointToStart(module->getBody());
  kernel.build(b);
  auto function = cast<FunctionOpInterface>(SymbolTable::lookupSymbolIn(*module, kernel.name));
  function.setName(kernel.symbol);
  if (kernel.addWait) {
    b.setInsertionPointToStart(&function.front());
    NVVM::GriddepcontrolOp::create(b, kernel.loc, NVVM::GridDepActionKind::wait);
    NVVM::GriddepcontrolOp::create(b, kernel.loc, NVVM::GridDepActionKind::launch_dependents);
  }
  // Verifying the module would use the thread pool, whose tasks may be waiting for this kernel.
  if (failed(verify(function)))
    return llvm::createStringError("the generated IR is not valid");

  if (Operation *left = expandDeviceMath(*module))
    return unsupported(left);
  if (Operation *left = convertToLLVM(*module, LowerToLLVMOptions(b.getContext()),
                                      [](LLVMTypeConverter &, RewritePatternSet &patterns) {
                                        populateNVVMToLLVMConversionPatterns(patterns);
                                      }))
    return unsupported(left);
  // Only an `llvm.func` may carry this.
  SymbolTable::lookupSymbolIn(*module, kernel.symbol)
      ->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(), b.getUnitAttr());
  return module;
}

KernelCache::Entry compileKernel(const Kernel &kernel, const Target &target) {
  auto module = buildNvvm(kernel);
  llvm::Expected<std::string> ptx =
      module ? compileToPtx(**module, target) : llvm::Expected<std::string>(module.takeError());
  if (!ptx)
    return {.error = llvm::toString(ptx.takeError())};
  return {.ptx = std::move(*ptx)};
}

llvm::Error writePtx(const std::string &folder, const Kernel &kernel) {
  if (std::error_code error = llvm::sys::fs::create_directories(folder))
    return llvm::createFileError(folder, error);
  return llvm::writeToOutput(folder + "/" + kernel.symbol + ".ptx", [&](raw_ostream &stream) {
    stream << kernel.ptx;
    return llvm::Error::success();
  });
}

} // namespace

KernelLibrary::KernelLibrary(const Target &target, GpuLoweringOptions options)
    : target(target), options(std::move(options)) {
  if (!this->options.cache)
    this->options.cache = std::make_shared<KernelCache>();
}

std::string KernelLibrary::add(const std::string &name, Location loc,
                               std::function<void(OpBuilder &)> build, bool addWait) {
  std::string symbol =
      llvm::formatv("{0}_sm{1}{2}", name, target.capability, launchesEarly() ? "d" : "");
  kernels.try_emplace(symbol, Kernel{symbol, name, loc, std::move(build), addWait});
  return symbol;
}

LogicalResult KernelLibrary::compile(ModuleOp module) {
  auto work = llvm::map_to_vector(kernels, [](auto &entry) {
    return std::pair<Kernel *, const KernelCache::Entry *>(&entry.second, nullptr);
  });
  parallelForEach(module.getContext(), work, [&](auto &item) {
    item.second =
        &options.cache->get(item.first->symbol, [&] { return compileKernel(*item.first, target); });
  });

  for (auto [kernel, compiled] : work) {
    if (!compiled->error.empty())
      return emitError(kernel->loc) << "cannot compile this for the GPU: " << compiled->error;
    kernel->ptx = compiled->ptx;
    if (!options.ptxDir.empty())
      if (llvm::Error error = writePtx(options.ptxDir, *kernel))
        return emitError(module.getLoc()) << "cannot write PTX to " << toString(std::move(error));
    if (options.keepKernels)
      module.push_back(llvm::cantFail(buildNvvm(*kernel)).release());
  }
  return success();
}

} // namespace ah
