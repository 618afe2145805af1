#include "Epilogue.h"

#include "Instructions.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/IR/IRMapping.h"

#include <numeric>

using namespace mlir;

namespace ah {

/// The ops of `body`, as text that does not depend on the context or on names.
static std::string describe(Block &body) {
  std::string text;
  llvm::raw_string_ostream out(text);
  DenseMap<Value, unsigned> numbers;
  auto define = [&](ValueRange values) {
    for (Value value : values) {
      numbers.try_emplace(value, numbers.size());
      out << value.getType() << ' ';
    }
  };
  define(body.getArguments());
  for (Operation &op : body) {
    out << op.getName() << op.getAttrDictionary();
    for (Value operand : op.getOperands())
      out << numbers.lookup(operand) << ' ';
    define(op.getResults());
  }
  return text;
}

/// An input's strides along batch, m and n.
static std::array<int64_t, 3> stridesOf(MemRefType type, AffineMap map) {
  std::array<int64_t, 3> strides = {0, 0, 0};
  for (auto [index, stride] : llvm::zip(map.getResults(), type.getStridesAndOffset().first))
    if (auto dimension = dyn_cast<AffineDimExpr>(index))
      strides[strides.size() - map.getNumDims() + dimension.getPosition()] += stride;
  return strides;
}

static int storeRun(const Layout &result) {
  int64_t elements = std::gcd(result.inner, result.alignment() / result.elementBytes());
  return elements % 4 == 0 ? 4 : 1;
}

Epilogue::Epilogue(GemmOp gemm, const KernelPlan &plan, Signature &signature)
    : body(&gemm.getEpilogue().front()),
      buffer(static_cast<int>(gemm.getDestMutable().getOperandNumber())),
      output(plan.result, buffer, signature), run(signature.fix(storeRun(plan.result))) {
  signature.fixText(describe(*body));
  for (auto [operand, map] :
       llvm::zip(gemm.getInputsMutable(), gemm.getInputMaps().getAsValueRange<AffineMapAttr>())) {
    auto type = cast<MemRefType>(operand.get().getType());
    Input &input = inputs.emplace_back();
    input.type = type.getElementType();
    input.base = signature.pass(Address{static_cast<int>(operand.getOperandNumber())});
    for (auto [dimension, stride] : llvm::enumerate(stridesOf(type, map))) {
      input.fixedStrides[dimension] = signature.fix(stride == 1);
      if (signature.fix(stride != 0 && stride != 1))
        input.strides[dimension] = signature.pass(stride);
    }
  }
}

Val Epilogue::inputAddress(const Input &input, const Position &at) const {
  KernelBuilder &b = at.m.owner();
  std::array<Val, 3> indices = {at.batch, min(at.m, b[output.outer] - 1),
                                min(at.n, b[output.inner] - 1)};
  unsigned bytes = llvm::divideCeil(input.type.getIntOrFloatBitWidth(), 8);
  Val address = b[input.base];
  for (auto [index, stride, fixed] : llvm::zip(indices, input.strides, input.fixedStrides))
    if (stride || fixed != 0)
      address = address + (stride ? index * b[*stride] : index.wide()) * bytes;
  return address;
}

Val Epilogue::apply(const Position &at, Val sum) const {
  KernelBuilder &b = sum.owner();
  IRMapping values;
  values.map(body->getArgument(0), Value(sum));
  for (auto [argument, input] : llvm::zip(body->getArguments().drop_front(), inputs))
    values.map(argument, Value(b.load(inputAddress(input, at), input.type)));
  for (Operation &op : body->without_terminator())
    b.clone(op, values);
  return b.wrap(values.lookup(body->getTerminator()->getOperand(0)));
}

void Epilogue::store(const Position &at, ArrayRef<Val> sums) const {
  KernelBuilder &b = at.m.owner();
  Vals elements;
  for (auto [index, sum] : llvm::enumerate(sums))
    elements.push_back(apply(at.shifted(0, index), sum));
  size_t together = std::min<size_t>(run, sums.size());
  for (size_t first = 0; first < sums.size(); first += together) {
    Val n = at.n + first;
    b.when((at.m < b[output.outer]) & (n < b[output.inner]), [&] {
      b.store(output.address(at.batch, at.m, n), ArrayRef(elements).slice(first, together));
    });
  }
}

void Epilogue::prefetchInputs(const Position &at) const {
  for (const Input &input : inputs)
    if (!input.strides[1] && input.fixedStrides[1] == 0)
      prefetchToL2(inputAddress(input, at));
}

} // namespace ah
