#include "ah/Runner/ProblemSpec.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace ah::runner {
namespace {

using llvm::formatv;

/// The tanh form, as in cuBLASLt's epilogue, of `{0}`.
constexpr llvm::StringLiteral kGelu = R"(%half = arith.constant 0.5 : f32
    %one = arith.constant 1.0 : f32
    %cubic = arith.constant 0.044715 : f32
    %slope = arith.constant 0.7978845608 : f32
    %square = arith.mulf {0}, {0} : f32
    %cube = arith.mulf %square, {0} : f32
    %bend = arith.mulf %cube, %cubic : f32
    %bent = arith.addf {0}, %bend : f32
    %angle = arith.mulf %bent, %slope : f32
    %tanh = math.tanh %angle : f32
    %gate = arith.addf %tanh, %one : f32
    %halved = arith.mulf {0}, %half : f32
    %gelu = arith.mulf %halved, %gate : f32
    )";

struct Tensor {
  std::string name;
  /// `8x1024x`.
  std::string sizes;
  std::string element;
  /// The loops of the product that index it: `b, m, k`.
  std::string loops;

  std::string type() const { return "tensor<" + sizes + element + ">"; }
};

std::string elementName(ElementType type) {
  if (isInteger(type))
    return "i" + std::to_string(bitsOf(type));
  if (isNarrow(type))
    return type == ElementType::E4M3 ? "f8E4M3FN" : "f8E5M2";
  return std::string(nameOf(type));
}

/// Scalar ops, each of which takes the result of the last.
class Chain {
public:
  Chain(std::string value, std::string type) : value(std::move(value)), type(std::move(type)) {}

  void cast(const std::string &op, const std::string &to) {
    if (to != type)
      append(formatv("arith.{0} {1} : {2} to {3}", op, value, type, to));
    type = to;
  }
  void apply(const char *op, const std::string &other) {
    append(formatv("arith.{0} {1}, {2} : {3}", op, value, other, type));
  }
  /// Adds a line that is not part of the chain, and returns its value.
  std::string beside(const std::string &op) {
    std::string name = "%v" + std::to_string(count++);
    code += name + " = " + op + "\n    ";
    return name;
  }

  std::string value;
  std::string type;
  std::string code;

private:
  void append(const std::string &op) { value = beside(op); }

  int count = 0;
};

std::string mapText(const std::string &from, const std::string &to) {
  return "affine_map<(" + from + ") -> (" + to + ")>";
}

class FunctionText {
public:
  explicit FunctionText(const ProblemSpec &spec) : spec(spec) {}

  std::string build() {
    Tensor lhs = matrix("a", spec.lhs, spec.lhsTransposed ? "km" : "mk");
    Tensor rhs = matrix("b", spec.rhs, spec.rhsTransposed ? "nk" : "kn");
    declareSlice(lhs, spec.lhsGap);
    Tensor stored = spec.packing == Packing::No ? rhs : packedWeights();
    declareSlice(stored, spec.rhsGap, spec.immutable ? " {ah.immutable}" : "");
    if (isNarrow(spec.rhs))
      rhs = dequantize(stored, rhs);
    Tensor result =
        finish(multiply(spec.prepadLhs ? plusOne(lhs) : lhs, spec.prepadRhs ? plusOne(rhs) : rhs));
    return formatv("func.func @main({0}) -> {1} {{\n{2}  return %{3} : {1}\n}\n",
                   llvm::join(arguments, ", "), result.type(), body, result.name);
  }

private:
  /// Loop `divided` takes `divisor` steps for each element.
  Tensor matrix(const char *name, ElementType type, llvm::StringRef loops, char divided = 0,
                int64_t divisor = 1) const {
    Tensor tensor{name, "", elementName(type)};
    for (char loop : (spec.batch == 1 ? "" : "b") + loops.str()) {
      std::array sizes = {spec.batch, spec.m, spec.k, spec.n};
      int64_t size = sizes[llvm::StringRef("bmkn").find(loop)];
      tensor.sizes += std::to_string(loop == divided ? size / divisor : size) + "x";
      tensor.loops += (tensor.loops.empty() ? "" : ", ") + std::string(1, loop);
      if (loop == divided)
        tensor.loops += " floordiv " + std::to_string(divisor);
    }
    return tensor;
  }

  Tensor packedWeights() const {
    llvm::StringRef loops = spec.rhsTransposed ? "nk" : "kn";
    return matrix("b", ElementType::I8, loops, loops.back(), 2);
  }

  /// A new argument with a value for each group and each n.
  Tensor groupValues(const char *name, ElementType type) {
    Tensor values = spec.group == 0
                        ? matrix(name, type, "n")
                        : matrix(name, type, spec.scalesTransposed ? "nk" : "kn", 'k', spec.group);
    declare(values);
    return values;
  }

  void unpack(Chain &weight) const {
    std::string index = weight.beside(formatv("linalg.index {0} : index", spec.batch == 1 ? 1 : 2));
    std::string odd = weight.beside("arith.index_cast " + index + " : index to i1");
    std::string zero = weight.beside("arith.constant 0 : i8");
    std::string four = weight.beside("arith.constant 4 : i8");
    bool low = spec.packing == Packing::Low;
    weight.apply("shrui", weight.beside(formatv("arith.select {0}, {1}, {2} : i8", odd,
                                                low ? four : zero, low ? zero : four)));
    weight.cast("trunci", "i4");
  }

  Tensor dequantize(const Tensor &stored, const Tensor &weights) {
    std::vector<Tensor> inputs = {stored};
    if (spec.hasScale())
      inputs.push_back(groupValues("scales", spec.scaleType()));
    if (spec.hasZeroTensor())
      inputs.push_back(groupValues("zeros", spec.zeroType()));
    std::string zero = "%in" + std::to_string(inputs.size() - 1);
    std::string wide = elementName(spec.scaleType());
    std::string widen = !isInteger(spec.rhs)              ? "extf"
                        : nameOf(spec.rhs).front() == 'u' ? "uitofp"
                                                          : "sitofp";

    Chain weight("%in0", stored.element);
    if (spec.packing != Packing::No)
      unpack(weight);
    weight.cast(widen, wide);
    if (spec.zero == ZeroPoint::Offset)
      zero = weight.beside(formatv("arith.constant {0}.0 : {1}", spec.offset(), wide));
    if (spec.zero == ZeroPoint::Integer)
      zero =
          weight.beside(formatv("arith.{0} {1} : {2} to {3}", widen, zero, weights.element, wide));
    if (spec.zero != ZeroPoint::None && spec.zero != ZeroPoint::Added)
      weight.apply("subf", zero);
    if (spec.hasScale())
      weight.apply("mulf", "%in1");
    if (spec.zero == ZeroPoint::Added)
      weight.apply("addf", zero);
    weight.cast("truncf", elementName(spec.lhs));
    return map({"wide", weights.sizes, weight.type, weights.loops}, inputs, weight);
  }

  void declare(const Tensor &tensor, const char *attributes = "") {
    arguments.push_back("%" + tensor.name + ": " + tensor.type() + attributes);
  }

  /// Defines `tensor` as the start or the end of each line of an argument whose lines are `gap`
  /// longer.
  void declareSlice(const Tensor &tensor, int64_t gap, const char *attributes = "") {
    if (gap == 0)
      return declare(tensor, attributes);
    llvm::SmallVector<llvm::StringRef> sizes(
        llvm::split(llvm::StringRef(tensor.sizes).drop_back(), 'x'));
    std::string pitch = std::to_string(std::stoll(sizes.back().str()) + gap);
    Tensor whole{tensor.name + "_whole", llvm::join(llvm::drop_end(sizes), "x") + "x" + pitch + "x",
                 tensor.element};
    declare(whole, attributes);
    body += formatv(
        "  %{0} = tensor.extract_slice %{1}[{2}] [{3}] [{4}] : {5} to {6}\n", tensor.name,
        whole.name, (spec.batch == 1 ? "0, " : "0, 0, ") + std::to_string(spec.gapFirst ? gap : 0),
        llvm::join(sizes, ", "), spec.batch == 1 ? "1, 1" : "1, 1, 1", whole.type(), tensor.type());
  }

  /// An elementwise op whose `chain` leads from `%in0`, `%in1`... to an element of `result`.
  Tensor map(Tensor result, const std::vector<Tensor> &inputs, const Chain &chain) {
    std::vector<std::string> maps;
    std::vector<std::string> names;
    std::vector<std::string> types;
    std::string scalars;
    for (auto [i, input] : llvm::enumerate(inputs)) {
      maps.push_back(mapText(result.loops, input.loops));
      names.push_back("%" + input.name);
      types.push_back(input.type());
      scalars += formatv("%in{0}: {1}, ", i, input.element);
    }
    maps.push_back(mapText(result.loops, result.loops));
    body += formatv(R"(  %{0}_empty = tensor.empty() : {1}
  %{0} = linalg.generic {{indexing_maps = [{2}], iterator_types = [{3}"parallel", "parallel"]}
      ins({4} : {5}) outs(%{0}_empty : {1}) {{
  ^bb0({6}%unused: {7}):
    {8}linalg.yield {9} : {7}
  } -> {1}
)",
                    result.name, result.type(), llvm::join(maps, ", "),
                    spec.batch == 1 ? "" : "\"parallel\", ", llvm::join(names, ", "),
                    llvm::join(types, ", "), scalars, result.element, chain.code, chain.value);
    return result;
  }

  Tensor plusOne(const Tensor &tensor) {
    Chain chain("%in0", tensor.element);
    chain.apply("addf", chain.beside("arith.constant 1.0 : " + tensor.element));
    return map({tensor.name + "_plus_one", tensor.sizes, tensor.element, tensor.loops}, {tensor},
               chain);
  }

  Tensor multiply(const Tensor &lhs, const Tensor &rhs) {
    Tensor sum = matrix("init", ElementType::F32, "mn");
    if (spec.epilogue == Epilogue::Init)
      declare(sum);
    else
      body += formatv(R"(  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {0}
  %init = linalg.fill ins(%zero : f32) outs(%empty : {0}) -> {0}
)",
                      sum.type());
    std::string loops = sum.loops + ", k";
    body += formatv(R"(  %sum = linalg.{0} indexing_maps = [{1}, {2}, {3}]
      ins(%{4}, %{5} : {6}, {7}) outs(%init : {8}) -> {8}
)",
                    spec.batch == 1 ? "matmul" : "batch_matmul", mapText(loops, lhs.loops),
                    mapText(loops, rhs.loops), mapText(loops, sum.loops), lhs.name, rhs.name,
                    lhs.type(), rhs.type(), sum.type());
    sum.name = "sum";
    return sum;
  }

  Tensor finish(const Tensor &sum) {
    using enum Epilogue;
    std::vector<Tensor> inputs = {sum};
    Chain chain("%in0", "f32");
    auto applyToChannels = [&](const char *op, const char *name) {
      std::string value = "%in" + std::to_string(inputs.size());
      declare(inputs.emplace_back(name, std::to_string(spec.n) + "x", elementName(spec.lhs), "n"));
      if (spec.lhs != ElementType::F32)
        value = chain.beside(formatv("arith.extf {0} : {1} to f32", value, inputs.back().element));
      chain.apply(op, value);
    };
    if (spec.epilogue == Scale || spec.epilogue == ScaleBias)
      applyToChannels("mulf", "channels");
    if (spec.epilogue == Bias || spec.epilogue == BiasGelu || spec.epilogue == ScaleBias)
      applyToChannels("addf", "bias");
    if (spec.epilogue == BiasGelu) {
      chain.code += formatv(kGelu.data(), chain.value);
      chain.value = "%gelu";
    }
    chain.cast("truncf", elementName(spec.result));
    return chain.code.empty() ? sum
                              : map({"result", sum.sizes, chain.type, sum.loops}, inputs, chain);
  }

  const ProblemSpec &spec;
  std::vector<std::string> arguments;
  std::string body;
};

} // namespace

std::string ProblemSpec::toLinalg() const { return FunctionText(*this).build(); }

} // namespace ah::runner
