#include "KernelDraft.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace ah {

Value IndexBuilder::index(int64_t value) { return arith::ConstantIndexOp::create(*this, value); }
Value IndexBuilder::add(Value lhs, Value rhs) { return createOrFold<arith::AddIOp>(lhs, rhs); }
Value IndexBuilder::sub(Value lhs, Value rhs) { return createOrFold<arith::SubIOp>(lhs, rhs); }
Value IndexBuilder::mul(Value lhs, Value rhs) { return createOrFold<arith::MulIOp>(lhs, rhs); }
Value IndexBuilder::div(Value lhs, Value rhs) { return createOrFold<arith::DivUIOp>(lhs, rhs); }
Value IndexBuilder::rem(Value lhs, Value rhs) { return createOrFold<arith::RemUIOp>(lhs, rhs); }
Value IndexBuilder::min(Value lhs, Value rhs) { return createOrFold<arith::MinUIOp>(lhs, rhs); }

Value IndexBuilder::less(Value lhs, Value rhs) {
  return createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ult, lhs, rhs);
}

Value IndexBuilder::product(ValueRange factors) {
  Value result = index(1);
  for (Value factor : factors)
    result = mul(factor, result);
  return result;
}

SmallVector<Value> IndexBuilder::delinearize(Value linear, ValueRange sizes) {
  SmallVector<Value> coordinates(sizes.size());
  for (size_t dim = sizes.size(); dim-- > 1;) {
    coordinates[dim] = rem(linear, sizes[dim]);
    linear = div(linear, sizes[dim]);
  }
  if (!sizes.empty())
    coordinates.front() = linear;
  return coordinates;
}

void IndexBuilder::when(Value condition, function_ref<void()> body) {
  if (matchPattern(condition, m_One()))
    return body();
  if (matchPattern(condition, m_Zero()))
    return;
  auto branch = scf::IfOp::create(*this, condition);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  body();
}

IndexBuilder::Values IndexBuilder::valuesWhen(Value condition, function_ref<Values()> body,
                                              ValueRange otherwise) {
  auto branch = scf::IfOp::create(*this, otherwise.getTypes(), condition, /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(*this, body());
  setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(*this, otherwise);
  return branch.getResults();
}

IndexBuilder::Values IndexBuilder::loop(Value begin, Value end, int64_t step, ValueRange carried,
                                        function_ref<Values(Value, Values)> body) {
  auto buildBody = [&](OpBuilder &nested, Location, Value position, ValueRange values) {
    InsertionGuard guard(*this);
    setInsertionPointToEnd(nested.getInsertionBlock());
    scf::YieldOp::create(*this, body(position, values));
  };
  return scf::ForOp::create(*this, begin, end, index(step), carried, buildBody).getResults();
}

KernelDraft::KernelDraft(Location loc, Value blocks, int threads)
    : IndexBuilder(loc, loc.getContext()),
      kernel{.code = ModuleOp::create(loc), .blocks = blocks, .threads = threads} {
  setInsertionPointToStart(kernel.code->getBody());
  auto function = func::FuncOp::create(*this, "kernel", getFunctionType({}, {}));
  function->setAttr(NVVM::NVVMDialect::getMaxntidAttrName(), getDenseI32ArrayAttr({threads, 1, 1}));
  body = function.addEntryBlock();
  setInsertionPointToStart(body);

  // The ranges let LLVM divide in 32 bits wherever that is enough.
  auto below = [&](int64_t end) { return getAttr<LLVM::ConstantRangeAttr>(32, 0, end); };
  int64_t blockCount =
      std::clamp<int64_t>(getConstantIntValue(blocks).value_or(INT32_MAX), 1, INT32_MAX);
  threadIndex = arith::IndexCastUIOp::create(
      *this, getIndexType(), NVVM::ThreadIdXOp::create(*this, getI32Type(), below(threads)));
  blockIndex = arith::IndexCastUIOp::create(
      *this, getIndexType(), NVVM::BlockIdXOp::create(*this, getI32Type(), below(blockCount)));
}

Value KernelDraft::allocateShared(ArrayRef<int64_t> shape, Type element) {
  auto type = MemRefType::get(shape, element, AffineMap(),
                              getI64IntegerAttr(static_cast<int>(NVVM::NVVMMemorySpace::Shared)));
  std::string name = "shared" + std::to_string(kernel.code->getBody()->getOperations().size());
  OpBuilder outside(body->getParentOp());
  memref::GlobalOp::create(outside, getLoc(), name, getStringAttr("private"), type, getUnitAttr(),
                           /*constant=*/false, /*alignment=*/nullptr);
  return memref::GetGlobalOp::create(*this, type, name);
}

void KernelDraft::barrier() { NVVM::Barrier0Op::create(*this); }

Value KernelDraft::shuffleXor(Value value, int mask) {
  auto constant = [&](int64_t number, unsigned width) -> Value {
    return arith::ConstantIntOp::create(*this, number, width);
  };
  auto resize = [&](Value bits, unsigned width) -> Value {
    unsigned from = bits.getType().getIntOrFloatBitWidth();
    if (from < width)
      return arith::ExtUIOp::create(*this, getIntegerType(width), bits);
    return from == width ? bits : arith::TruncIOp::create(*this, getIntegerType(width), bits);
  };
  auto shuffleWord = [&](Value bits) {
    Value word = resize(bits, 32);
    word = NVVM::ShflOp::create(*this, getI32Type(), constant(-1, 32), word, constant(mask, 32),
                                constant(31, 32), NVVM::ShflKind::bfly, nullptr);
    return resize(word, bits.getType().getIntOrFloatBitWidth());
  };
  unsigned width = value.getType().getIntOrFloatBitWidth();
  Value bits = createOrFold<arith::BitcastOp>(getIntegerType(width), value);
  Value result = shuffleWord(bits);
  for (unsigned low = 32; low < width; low += 32) {
    Value shift = constant(low, width);
    Value word = shuffleWord(arith::ShRUIOp::create(*this, bits, shift));
    result = arith::OrIOp::create(*this, result, arith::ShLIOp::create(*this, word, shift));
  }
  return createOrFold<arith::BitcastOp>(value.getType(), result);
}

void KernelDraft::captureHostValues() {
  IRMapping inside;
  OpBuilder top = OpBuilder::atBlockBegin(body);
  body->walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      if (body->getParent()->isAncestor(value.getParentRegion()))
        continue;
      if (!inside.contains(value) && matchPattern(value, m_Constant()))
        top.clone(*value.getDefiningOp(), inside);
      if (!inside.contains(value)) {
        inside.map(value, body->addArgument(value.getType(), value.getLoc()));
        kernel.arguments.push_back(value);
      }
      operand.set(inside.lookup(value));
    }
  });
}

OutlinedKernel KernelDraft::finish(StringRef kind) {
  func::ReturnOp::create(*this);
  body->walk([&](cf::AssertOp check) {
    setInsertionPoint(check);
    Value violated =
        arith::XOrIOp::create(*this, check.getArg(), arith::ConstantIntOp::create(*this, 1, 1));
    when(violated, [&] { LLVM::Trap::create(*this); });
    check.erase();
  });
  captureHostValues();
  auto function = cast<func::FuncOp>(body->getParentOp());
  function.setType(getFunctionType(body->getArgumentTypes(), {}));

  std::string text;
  llvm::raw_string_ostream stream(text);
  kernel.code->print(stream, OpPrintingFlags().printGenericOpForm().useLocalScope());
  kernel.name = llvm::formatv("{0}_{1:x-16}", kind, llvm::xxh3_64bits(text));
  function.setName(kernel.name);
  return std::move(kernel);
}

} // namespace ah
