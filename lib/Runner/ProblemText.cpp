#include "ah/Runner/ProblemSpec.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace ah::runner {
namespace {

using llvm::formatv;

/// The tanh form, as in cuBLASLt's epilogue, of `%biased`.
constexpr llvm::StringLiteral kGelu = R"(
    %half = arith.constant 0.5 : f32
    %one = arith.constant 1.0 : f32
    %cubic = arith.constant 0.044715 : f32
    %slope = arith.constant 0.7978845608 : f32
    %square = arith.mulf %biased, %biased : f32
    %cube = arith.mulf %square, %biased : f32
    %bend = arith.mulf %cube, %cubic : f32
    %bent = arith.addf %biased, %bend : f32
    %angle = arith.mulf %bent, %slope : f32
    %tanh = math.tanh %angle : f32
    %gate = arith.addf %tanh, %one : f32
    %halved = arith.mulf %biased, %half : f32
    %gelu = arith.mulf %halved, %gate : f32)";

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
  return std::string(isInteger(type) ? "i8" : nameOf(type));
}

std::string mapText(const std::string &from, const std::string &to) {
  return "affine_map<(" + from + ") -> (" + to + ")>";
}

class FunctionText {
public:
  explicit FunctionText(const ProblemSpec &spec) : spec(spec) {}

  std::string build() {
    Tensor lhs = matrix("a", spec.lhs, spec.lhsTransposed ? "km" : "mk");
    Tensor rhs = matrix("b", spec.rhs, spec.rhsTransposed ? "nk" : "kn");
    declare(lhs);
    declare(rhs, spec.immutable ? " {ah.immutable}" : "");
    if (isInteger(spec.rhs))
      rhs = map("wide", {rhs}, lhs.element,
                formatv("%out = arith.{0} %in0 : i8 to {1}",
                        spec.rhs == ElementType::U8 ? "uitofp" : "sitofp", lhs.element));
    Tensor result =
        finish(multiply(spec.prepadLhs ? plusOne(lhs) : lhs, spec.prepadRhs ? plusOne(rhs) : rhs));
    return formatv("func.func @main({0}) -> {1} {{\n{2}  return %{3} : {1}\n}\n",
                   llvm::join(arguments, ", "), result.type(), body, result.name);
  }

private:
  Tensor matrix(const char *name, ElementType type, llvm::StringRef loops) const {
    Tensor tensor{name, "", elementName(type)};
    for (char loop : (spec.batch == 1 ? "" : "b") + loops.str()) {
      std::array sizes = {spec.batch, spec.m, spec.k, spec.n};
      tensor.sizes += std::to_string(sizes[llvm::StringRef("bmkn").find(loop)]) + "x";
      tensor.loops += (tensor.loops.empty() ? "" : ", ") + std::string(1, loop);
    }
    return tensor;
  }

  void declare(const Tensor &tensor, const char *attributes = "") {
    arguments.push_back("%" + tensor.name + ": " + tensor.type() + attributes);
  }

  /// An elementwise op of the first input's shape, whose `code` leads from `%in0`... to `%out`.
  Tensor map(const std::string &name, const std::vector<Tensor> &inputs, const std::string &element,
             const std::string &code) {
    Tensor result{name, inputs[0].sizes, element, inputs[0].loops};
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
    {8}
    linalg.yield %out : {7}
  } -> {1}
)",
                    name, result.type(), llvm::join(maps, ", "),
                    spec.batch == 1 ? "" : "\"parallel\", ", llvm::join(names, ", "),
                    llvm::join(types, ", "), scalars, element, code);
    return result;
  }

  Tensor plusOne(const Tensor &tensor) {
    return map(tensor.name + "_plus_one", {tensor}, tensor.element,
               formatv("%one = arith.constant 1.0 : {0}\n    %out = arith.addf %in0, %one : {0}",
                       tensor.element));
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
    std::vector<Tensor> inputs = {sum};
    std::string code;
    std::string value = "%in0";
    bool scales = spec.epilogue == Epilogue::Scale;
    if (spec.epilogue != Epilogue::None && spec.epilogue != Epilogue::Init) {
      Tensor channels{"channels", std::to_string(spec.n) + "x", elementName(spec.lhs), "n"};
      declare(channels);
      inputs.push_back(channels);
      bool narrow = spec.lhs != ElementType::F32;
      if (narrow)
        code = formatv("%channel = arith.extf %in1 : {0} to f32\n    ", channels.element);
      value = scales ? "%scaled" : "%biased";
      code += formatv("{0} = arith.{1} %in0, {2} : f32", value, scales ? "mulf" : "addf",
                      narrow ? "%channel" : "%in1");
    }
    if (spec.epilogue == Epilogue::BiasGelu) {
      code += kGelu;
      value = "%gelu";
    }
    std::string element = elementName(spec.result);
    if (spec.result != ElementType::F32)
      code += formatv("\n    %out = arith.truncf {0} : f32 to {1}", value, element);
    else if (code.empty())
      return sum;
    else
      code.replace(code.rfind(value), value.size(), "%out");
    return map("result", inputs, element, code);
  }

  const ProblemSpec &spec;
  std::vector<std::string> arguments;
  std::string body;
};

} // namespace

std::string ProblemSpec::toLinalg() const { return FunctionText(*this).build(); }

} // namespace ah::runner
