#include "ah/Runner/Signature.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <cfloat>
#include <cmath>

namespace ah::runner {

std::string Scalar::name() const {
  if (kind == Kind::BFloat)
    return "bf16";
  if (isFloat() && bits == 8)
    return kind == Kind::E4M3 ? "f8E4M3FN" : "f8E5M2";
  return (isFloat() ? "f" : "i") + std::to_string(bits);
}

static const llvm::fltSemantics &semanticsOf(Scalar type) {
  using llvm::APFloat;
  if (type.bits == 8)
    return type.kind == Scalar::Kind::E4M3 ? APFloat::Float8E4M3FN() : APFloat::Float8E5M2();
  if (type.bits == 16)
    return type.kind == Scalar::Kind::BFloat ? APFloat::BFloat() : APFloat::IEEEhalf();
  return type.bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

double Scalar::unitRoundoff() const {
  return std::ldexp(1.0, -static_cast<int>(llvm::APFloat::semanticsPrecision(semanticsOf(*this))));
}

// Approximate instructions flush what lies below f32's normal range.
double Scalar::smallestRounding() const {
  return std::max<double>(llvm::APFloat::getSmallest(semanticsOf(*this)).convertToDouble() / 2,
                          FLT_MIN);
}

double Scalar::decode(uint64_t pattern) const {
  llvm::APInt number = llvm::APInt(64, pattern).trunc(bits);
  if (!isFloat())
    return number.roundToDouble(/*isSigned=*/bits > 1);
  return llvm::APFloat(semanticsOf(*this), number).convertToDouble();
}

uint64_t Scalar::encode(double value) const {
  llvm::APFloat number(value);
  bool inexact = false;
  number.convert(semanticsOf(*this), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return number.bitcastToAPInt().getZExtValue();
}

Scalar Scalar::tracked() const {
  return isFloat() ? Scalar{Kind::Integer, bits == 64 ? 128 : 64} : *this;
}

ArrayType ArrayType::rowMajor(Scalar element, std::vector<int64_t> shape) {
  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t i = shape.size(); i > 1; --i)
    strides[i - 2] = strides[i - 1] * shape[i - 1];
  return {element, std::move(shape), std::move(strides)};
}

int64_t ArrayType::span() const {
  int64_t last = offset;
  for (auto [size, stride] : llvm::zip(shape, strides)) {
    if (size == 0)
      return 0;
    last += (size - 1) * stride;
  }
  return last + 1;
}

bool ArrayType::isRowMajor() const {
  return offset == 0 && strides == rowMajor(element, shape).strides;
}

std::string ArrayType::name() const {
  std::string text;
  for (int64_t size : shape)
    text += std::to_string(size) + "x";
  return text + (isUnsigned ? "u" : "") + element.name();
}

std::string ArrayType::subscripts(int64_t position) const {
  if (!isRowMajor())
    return " at offset " + std::to_string(position);
  std::vector<std::string> indices;
  for (auto [size, stride] : llvm::zip(shape, strides))
    indices.push_back(std::to_string(position / stride % size));
  return "[" + llvm::join(indices, ", ") + "]";
}

std::vector<ArrayType> Signature::parameters() const {
  std::vector<ArrayType> all = arguments;
  llvm::append_range(all, results);
  return all;
}

int64_t Signature::bytes() const {
  int64_t total = 0;
  for (const ArrayType &type : parameters())
    total += type.bytes();
  return total;
}

} // namespace ah::runner
