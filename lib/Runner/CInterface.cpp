#include "CInterface.h"

#include "Ir.h"

#include "ah/Runner/Failure.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace ah::runner {

static std::string identifierOf(std::string text) {
  std::ranges::replace_if(text, [](char c) { return !llvm::isAlnum(c); }, '_');
  return text.empty() || llvm::isDigit(text.front()) ? "_" + text : text;
}

/// Empty for a type that is not passed by value.
static StringRef scalarName(Type type) {
  if (type.isF32() || type.isF64())
    return type.isF32() ? "float" : "double";
  if (type.isIndex() || type.isInteger(64))
    return "int64_t";
  return type.isInteger(32) ? "int32_t" : "";
}

/// Whether the sizes say where each element is.
static bool isArray(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getLayout().isIdentity())
    return isa<RankedTensorType, MemRefType>(type);
  auto layout = dyn_cast<StridedLayoutAttr>(memref.getLayout());
  return layout && layout.hasStaticLayout();
}

CInterface::CInterface(ModuleOp module, std::string prefix) : prefix(identifierOf(prefix)) {
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic() || function.isExternal())
      continue;
    Entry entry{function.getName().str(), identifierOf(prefix + "_" + function.getName().str())};
    if (llvm::any_of(entries, [&](const Entry &other) { return other.name == entry.name; }))
      failAt(function, "two functions would be called " + entry.name + " in C");
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
      if (!isArray(type) && scalarName(type).empty())
        failAt(function, llvm::formatv("C cannot pass argument {0}, which is {1}", index, type));
      entry.parameters.push_back({"arg" + std::to_string(index), type, isa<MemRefType>(type)});
    }
    for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
      if (!isa<RankedTensorType>(type))
        failAt(function, llvm::formatv("result {0} is {1}, but must be a tensor", index, type));
      entry.parameters.push_back({"result" + std::to_string(index), type, true});
    }
    entries.push_back(std::move(entry));
  }
  if (entries.empty())
    failAt(module, "there is no public function to compile");
}

std::string CInterface::header(StringRef target) const {
  std::string text = llvm::formatv(
      R"({2} for {0}. Link with libAHRuntime.
 * Each function puts its work on `stream`, a CUstream or cudaStream_t, and returns null, or else a
 * message that lasts until the thread's next call. Tensors are row-major. Each pointer is a multiple
 * of 16 in the target's memory, and no result overlaps anything else. Elements of type i4 lie two
 * to a byte, the first in its low half, and rows are not padded. */
#ifndef AH_COMPILED_{1}_H
#define AH_COMPILED_{1}_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif
)",
      target, StringRef(prefix).upper(), kMark);
  for (const Entry &entry : entries) {
    text += "\nconst char *" + entry.name + "(\n    void *stream";
    for (const auto &[name, type, isWritten] : entry.parameters) {
      auto array = dyn_cast<ShapedType>(type);
      if (!array) {
        text += llvm::formatv(",\n    {0} {1}", scalarName(type), name);
        continue;
      }
      // Without an encoding, whose text could end the comment.
      text += llvm::formatv(",\n    /* {0} */ {1}void *{2}",
                            isa<MemRefType>(type)
                                ? type
                                : RankedTensorType::get(array.getShape(), array.getElementType()),
                            isWritten ? "" : "const ", name);
      for (auto [dim, size] : llvm::enumerate(array.getShape()))
        if (ShapedType::isDynamic(size))
          text += llvm::formatv(", int64_t {0}_size{1}", name, dim);
    }
    text += ");\n";
  }
  return text + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
}

/// The fields of a memref descriptor, as a lowered function takes them.
static void appendDescriptor(llvm::IRBuilder<> &b, ShapedType type, llvm::Value *base,
                             ArrayRef<llvm::Value *> sizes,
                             SmallVectorImpl<llvm::Value *> &fields) {
  SmallVector<llvm::Value *> strides(sizes.size(), b.getInt64(1));
  for (size_t dim = sizes.size(); dim > 1; --dim)
    strides[dim - 2] = b.CreateMul(strides[dim - 1], sizes[dim - 1]);
  int64_t offset = 0;
  if (auto memref = dyn_cast<MemRefType>(type); memref && !memref.getLayout().isIdentity()) {
    auto layout = cast<StridedLayoutAttr>(memref.getLayout());
    offset = layout.getOffset();
    for (auto [stride, given] : llvm::zip(strides, layout.getStrides()))
      stride = b.getInt64(given);
  }
  fields.append({base, base, b.getInt64(offset)});
  llvm::append_range(fields, sizes);
  llvm::append_range(fields, strides);
}

void CInterface::define(const Entry &entry, llvm::Module &code) {
  llvm::IRBuilder<> b(code.getContext());
  llvm::Function *lowered = code.getFunction("ah.lowered." + entry.symbol);
  SmallVector<llvm::Type *> types = {b.getPtrTy()};
  unsigned field = 0;
  for (const Parameter &parameter : entry.parameters) {
    auto array = dyn_cast<ShapedType>(parameter.type);
    types.push_back(lowered->getArg(field)->getType());
    types.append(array ? array.getNumDynamicDims() : 0, b.getInt64Ty());
    field += array ? 3 + 2 * array.getRank() : 1;
  }
  llvm::Function *function =
      llvm::Function::Create(llvm::FunctionType::get(b.getPtrTy(), types, /*isVarArg=*/false),
                             llvm::Function::ExternalLinkage, entry.name, code);
  auto newBlock = [&] { return llvm::BasicBlock::Create(b.getContext(), "", function); };
  b.SetInsertPoint(newBlock());
  llvm::Argument *next = function->arg_begin();
  b.CreateCall(code.getOrInsertFunction("ahEnter", b.getVoidTy(), b.getPtrTy()), next++);

  auto require = [&](llvm::Value *condition, const std::string &message) {
    b.CreateCall(code.getOrInsertFunction("ahRequire", b.getVoidTy(), b.getInt32Ty(), b.getPtrTy()),
                 {b.CreateZExt(condition, b.getInt32Ty()), b.CreateGlobalString(message)});
  };
  SmallVector<llvm::Value *> fields;
  for (const Parameter &parameter : entry.parameters) {
    llvm::Value *value = next++;
    auto array = dyn_cast<ShapedType>(parameter.type);
    if (!array) {
      fields.push_back(value);
      continue;
    }
    SmallVector<llvm::Value *> sizes;
    llvm::Value *empty = b.getFalse();
    for (int64_t size : array.getShape()) {
      sizes.push_back(ShapedType::isDynamic(size) ? static_cast<llvm::Value *>(next++)
                                                  : b.getInt64(size));
      if (ShapedType::isDynamic(size))
        require(b.CreateIsNotNeg(sizes.back()), parameter.name + " has a negative size");
      empty = b.CreateOr(empty, b.CreateIsNull(sizes.back()));
    }
    require(b.CreateOr(empty, b.CreateIsNotNull(value)), parameter.name + " is null");
    require(b.CreateIsNull(b.CreateAnd(b.CreatePtrToInt(value, b.getInt64Ty()), 15)),
            parameter.name + " is not aligned to 16 bytes");
    appendDescriptor(b, array, value, sizes, fields);
  }

  // A branch on the conditions themselves would cost LLVM cubic time in their number.
  llvm::FunctionCallee leave = code.getOrInsertFunction("ahLeave", b.getPtrTy());
  llvm::Value *refusal = b.CreateCall(leave);
  llvm::BasicBlock *call = newBlock();
  llvm::BasicBlock *refuse = newBlock();
  b.CreateCondBr(b.CreateIsNull(refusal), call, refuse);
  b.SetInsertPoint(refuse);
  b.CreateRet(refusal);
  b.SetInsertPoint(call);
  b.CreateCall(lowered, fields);
  b.CreateRet(b.CreateCall(leave));
}

void CInterface::define(llvm::Module &code) const {
  // What is weak stands in for a function of the C runtime, which LLVM calls by name.
  for (llvm::GlobalValue &value : code.global_values())
    if (!value.isDeclaration() && value.hasExternalLinkage())
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
  for (const Entry &entry : entries)
    code.getFunction(entry.symbol)->setName("ah.lowered." + entry.symbol);
  for (const Entry &entry : entries) {
    if (code.getNamedValue(entry.name))
      throw Failure("the name " + entry.name + " is taken; choose another --prefix");
    define(entry, code);
  }
}

} // namespace ah::runner
