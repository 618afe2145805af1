#include "Epilogue.h"

#include "ah/Dialect/AH/AHOps.h"

#include "mlir/IR/IRMapping.h"

#include <map>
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
  Val address = b[input.base];
  for (auto [index, stride, fixed] :
       llvm::zip(std::array{at.batch, at.m, at.n}, input.strides, input.fixedStrides))
    if (stride || fixed != 0)
      address = address + (stride ? index * b[*stride] : index.wide()) * input.bytes();
  return address;
}

// Loads at fixed offsets from few addresses leave the registers to the sums.
Vals Epilogue::loadInput(const Input &input, const Position &at, ArrayRef<Sum> sums) const {
  KernelBuilder &b = at.m.owner();
  Val first = inputAddress(input, at);
  std::array<Val, 2> room = {b[output.outer] - at.m, b[output.inner] - at.n};
  std::map<std::array<int, 2>, Val> loaded;
  return llvm::map_to_vector<4>(sums, [&](const Sum &sum) {
    std::array<int, 2> distances = {input.variesAlong(1) ? sum.down : 0,
                                    input.variesAlong(2) ? sum.right : 0};
    if (auto known = loaded.find(distances); known != loaded.end())
      return known->second;
    Val inside = b.constant(b.getI1Type(), 1);
    Val address = first;
    int offset = 0;
    for (auto [axis, distance] : llvm::enumerate(distances)) {
      inside = inside & (room[axis] > distance);
      if (const std::optional<Parameter> &stride = input.strides[axis + 1])
        address = address + b[*stride] * (distance * input.bytes());
      else
        offset += distance * input.bytes();
    }
    return loaded[distances] = loadOrZero(inside, address, offset, input.type);
  });
}

Vals Epilogue::apply(const Position &at, ArrayRef<Sum> sums) const {
  KernelBuilder &b = at.m.owner();
  auto loaded =
      llvm::map_to_vector(inputs, [&](const Input &input) { return loadInput(input, at, sums); });
  Vals elements;
  for (auto [index, sum] : llvm::enumerate(sums)) {
    IRMapping values;
    values.map(body->getArgument(0), Value(sum.value));
    for (auto [argument, input] : llvm::zip(body->getArguments().drop_front(), loaded))
      values.map(argument, Value(input[index]));
    for (Operation &op : body->without_terminator())
      b.clone(op, values);
    elements.push_back(b.wrap(values.lookup(body->getTerminator()->getOperand(0))));
  }
  return elements;
}

void Epilogue::store(const Position &at, ArrayRef<Val> sums) const {
  KernelBuilder &b = at.m.owner();
  SmallVector<Sum> placed;
  for (Val sum : sums)
    placed.push_back({0, static_cast<int>(placed.size()), sum});
  Vals elements = apply(at, placed);
  size_t together = std::min<size_t>(run, sums.size());
  for (size_t first = 0; first < sums.size(); first += together) {
    Val n = at.n + first;
    b.when((at.m < b[output.outer]) & (n < b[output.inner]), [&] {
      b.store(output.address(at.batch, at.m, n), ArrayRef(elements).slice(first, together));
    });
  }
}

void Epilogue::prefetchInputs(const Position &origin, const KernelConfig &tile, Val thread,
                              int threads, Cache nearest) const {
  KernelBuilder &b = thread.owner();
  for (const Input &input : inputs) {
    if (input.fixedStrides[2] == 0)
      continue;
    int lineElements = kLineBytes / input.bytes();
    auto lines = static_cast<int>(ceilDiv(tile.tileN, lineElements));
    Val rows = min(b[output.outer] - origin.m, input.variesAlong(1) ? tile.tileM : 1);
    b.loop(thread, rows * lines, threads, [&](Val line) {
      Val n = min(origin.n + line % lines * lineElements, b[output.inner] - 1);
      prefetch(inputAddress(input, {origin.batch, origin.m + line / lines, n}),
               input.variesAlong(1) ? Cache::L2 : nearest);
    });
  }
}

int Epilogue::loadsPerColumn(int rows) const {
  int loads = 0;
  for (const Input &input : inputs)
    loads += input.variesAlong(1) && input.variesAlong(2) ? rows : 1;
  return loads;
}

} // namespace ah
