#include "RuntimeCalls.h"
#include "../Buffers/BlasLayout.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Runtime/Calls.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace ah {

static constexpr int64_t kTensorMapBytes = 128;
static constexpr unsigned kTensorMapAlignment = 64;

static std::string nameSymbol(StringRef kernel) { return (kernel + "_name").str(); }
static std::string ptxSymbol(StringRef kernel) { return (kernel + "_ptx").str(); }

RuntimeCalls::RuntimeCalls(ModuleOp module)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()), module(module),
      converter(std::make_unique<LLVMTypeConverter>(module.getContext())),
      pointerType(getType<LLVM::LLVMPointerType>()) {}

RuntimeCalls::~RuntimeCalls() = default;

void RuntimeCalls::moveBefore(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
}

Value RuntimeCalls::call(StringRef name, ValueRange arguments, Type result) {
  auto type = LLVM::LLVMFunctionType::get(result ? result : getType<LLVM::LLVMVoidType>(),
                                          llvm::to_vector(arguments.getTypes()));
  if (declared.insert(name).second) {
    OpBuilder top = OpBuilder::atBlockBegin(module.getBody());
    LLVM::LLVMFuncOp::create(top, module.getLoc(), name, type);
  }
  return LLVM::CallOp::create(*this, type, name, arguments).getResult();
}

Value RuntimeCalls::i32(int64_t value) {
  return LLVM::ConstantOp::create(*this, getI32Type(), value);
}
Value RuntimeCalls::i64(int64_t value) {
  return LLVM::ConstantOp::create(*this, getI64Type(), value);
}

Value RuntimeCalls::toLLVM(Value value) {
  Type type = converter->convertType(value.getType());
  if (!type || type == value.getType())
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

Value RuntimeCalls::firstElement(Value buffer) {
  return MemRefDescriptor(toLLVM(buffer))
      .bufferPtr(*this, getLoc(), *converter, cast<MemRefType>(buffer.getType()));
}

Value RuntimeCalls::advance(Value pointer, int64_t bytes) {
  if (bytes == 0)
    return pointer;
  return LLVM::GEPOp::create(*this, pointerType, getI8Type(), pointer, ValueRange{i64(bytes)});
}

/// In the entry block, so that a launch in a loop does not grow the stack.
Value RuntimeCalls::stackSlot(Type element, size_t count, unsigned alignment) {
  Operation *parent = getInsertionBlock()->getParentOp();
  while (!isa<FunctionOpInterface>(parent))
    parent = parent->getParentOp();
  InsertionGuard guard(*this);
  setInsertionPointToStart(&parent->getRegion(0).front());
  return LLVM::AllocaOp::create(*this, pointerType, element, i64(static_cast<int64_t>(count)),
                                alignment);
}

Value RuntimeCalls::onStack(Type element, ValueRange values) {
  Value array = stackSlot(element, values.size());
  for (auto [index, value] : llvm::enumerate(values)) {
    Value slot = index == 0 ? array
                            : LLVM::GEPOp::create(*this, pointerType, element, array,
                                                  LLVM::GEPArg(static_cast<int32_t>(index)));
    LLVM::StoreOp::create(*this, value, slot);
  }
  return array;
}

Value RuntimeCalls::addressOf(const Address &address, ValueRange buffers) {
  return advance(firstElement(buffers[address.buffer]), address.byteOffset);
}

Value RuntimeCalls::encode(ArrayRef<TensorMap> maps, ValueRange buffers) {
  auto arrayOf = [&](Type type, const auto &numbers) {
    return onStack(type, llvm::map_to_vector(numbers, [&](int64_t number) -> Value {
                     return LLVM::ConstantOp::create(*this, type, number);
                   }));
  };
  Value slot = stackSlot(getI8Type(), maps.size() * kTensorMapBytes, kTensorMapAlignment);
  for (auto [index, map] : llvm::enumerate(maps))
    call("ahEncodeTensorMap",
         {advance(slot, static_cast<int64_t>(index) * kTensorMapBytes),
          addressOf(map.base, buffers), i32(map.elementBytes), i32(std::ssize(map.sizes)),
          arrayOf(getI64Type(), map.sizes), arrayOf(getI64Type(), map.strideBytes),
          arrayOf(getI32Type(), map.box), i32(map.swizzleBytes), i32(map.tf32)});
  return slot;
}

void RuntimeCalls::callLaunch(StringRef symbol, const LaunchShape &shape, Value gridX,
                              ValueRange parameters) {
  call("ahLaunch",
       {LLVM::AddressOfOp::create(*this, pointerType, nameSymbol(symbol)),
        LLVM::AddressOfOp::create(*this, pointerType, ptxSymbol(symbol)), gridX, i32(shape.grid[1]),
        i32(shape.grid[2]), i32(shape.threads), i32(shape.cluster), i32(shape.sharedBytes),
        i32(shape.dependent), onStack(pointerType, parameters)});
}

void RuntimeCalls::launch(StringRef symbol, LaunchShape shape, Value blocks, ValueRange arguments) {
  SmallVector<Value> fields;
  for (Value argument : arguments) {
    if (auto type = dyn_cast<MemRefType>(argument.getType()))
      MemRefDescriptor::unpack(*this, getLoc(), toLLVM(argument), type, fields);
    else
      fields.push_back(toLLVM(argument));
  }
  callLaunch(
      symbol, shape, LLVM::TruncOp::create(*this, getI32Type(), toLLVM(blocks)),
      llvm::map_to_vector(fields, [&](Value field) { return onStack(field.getType(), field); }));
}

void RuntimeCalls::launch(StringRef symbol, const LaunchShape &shape,
                          ArrayRef<KernelArgument> arguments, ValueRange buffers) {
  auto parameters = llvm::map_to_vector(arguments, [&](const KernelArgument &argument) {
    if (const auto *number = std::get_if<int32_t>(&argument))
      return onStack(getI32Type(), i32(*number));
    if (const auto *number = std::get_if<int64_t>(&argument))
      return onStack(getI64Type(), i64(*number));
    if (const auto *address = std::get_if<Address>(&argument))
      return onStack(pointerType, addressOf(*address, buffers));
    return encode(std::get<std::vector<TensorMap>>(argument), buffers);
  });
  callLaunch(symbol, shape, i32(shape.grid[0]), parameters);
}

void RuntimeCalls::embedKernel(StringRef symbol, StringRef ptx) {
  OpBuilder end = OpBuilder::atBlockEnd(module.getBody());
  for (const auto &[name, text] :
       {std::pair{nameSymbol(symbol), symbol}, std::pair{ptxSymbol(symbol), ptx}}) {
    std::string terminated = text.str() + '\0';
    LLVM::GlobalOp::create(
        end, module.getLoc(), LLVM::LLVMArrayType::get(getI8Type(), terminated.size()),
        /*isConstant=*/true, LLVM::Linkage::Private, name, getStringAttr(terminated));
  }
}

void RuntimeCalls::blasGemm(GemmOp gemm) {
  auto typeOf = [](Value buffer) { return cast<MemRefType>(buffer.getType()); };
  auto sizeOf = [&](Value buffer, int fromEnd) {
    return MemRefDescriptor(toLLVM(buffer))
        .size(*this, getLoc(), typeOf(buffer).getRank() - fromEnd);
  };
  auto strideOf = [&](Value buffer, int fromEnd) {
    int64_t dim = typeOf(buffer).getRank() - fromEnd;
    return dim < 0 ? i64(0) : MemRefDescriptor(toLLVM(buffer)).stride(*this, getLoc(), dim);
  };
  auto blasTypeOf = [&](Value buffer) {
    Type element = typeOf(buffer).getElementType();
    if (element.isF32())
      return i32(AhBlasF32);
    return i32(element.isF16() ? AhBlasF16 : AhBlasBF16);
  };

  Value dest = gemm.getDest();
  SmallVector<Value> arguments = {typeOf(dest).getRank() == 3 ? sizeOf(dest, 3) : i64(1),
                                  sizeOf(dest, 2),
                                  sizeOf(gemm.getLhs(), gemm.getLhsTransposed() ? 2 : 1),
                                  sizeOf(dest, 1),
                                  blasTypeOf(gemm.getLhs()),
                                  blasTypeOf(dest),
                                  i32(gemm.getAllowTf32())};
  auto appendMatrix = [&](Value buffer, std::optional<bool> transposed) {
    bool columnMajor = blasLayoutOf(typeOf(buffer)) == BlasLayout::ColumnMajor;
    arguments.push_back(firstElement(buffer));
    if (transposed)
      arguments.push_back(i32(*transposed != columnMajor));
    // The library refuses a pitch of 0, which a dynamic size may give.
    arguments.push_back(LLVM::SMaxOp::create(*this, strideOf(buffer, columnMajor ? 1 : 2), i64(1)));
    arguments.push_back(strideOf(buffer, 3));
  };
  appendMatrix(gemm.getLhs(), gemm.getLhsTransposed());
  appendMatrix(gemm.getRhs(), gemm.getRhsTransposed());
  appendMatrix(dest, std::nullopt);
  call("ahBlasGemm", arguments);
}

Value RuntimeCalls::constant(Value hostBuffer) {
  auto type = cast<MemRefType>(hostBuffer.getType());
  auto bytes = static_cast<int64_t>(
      DataLayout(module).getTypeSize(converter->convertType(type.getElementType())));
  Value address = call("ahConstant", {firstElement(hostBuffer), i64(bytes * type.getNumElements())},
                       pointerType);
  MemRefDescriptor descriptor(toLLVM(hostBuffer));
  descriptor.setAllocatedPtr(*this, getLoc(), address);
  descriptor.setAlignedPtr(*this, getLoc(), address);
  return UnrealizedConversionCastOp::create(*this, type, Value(descriptor)).getResult(0);
}

} // namespace ah
