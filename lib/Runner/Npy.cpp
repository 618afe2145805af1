#include "ah/Runner/Npy.h"

#include "ah/Runner/Failure.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <cmath>
#include <cstring>

namespace ah::runner {

using llvm::StringRef;

constexpr llvm::StringLiteral kMagic = "\x93NUMPY";
constexpr size_t kMostHeaderBytes = 64 << 10;

static uint64_t littleEndian(const char *bytes, int64_t count) {
  uint64_t value = 0;
  std::memcpy(&value, bytes, count);
  return value;
}

static std::string tupleText(const std::vector<int64_t> &shape) {
  return llvm::formatv("({0}{1})", llvm::iterator_range(shape), shape.size() == 1 ? "," : "");
}

/// The groups of `value`, which follows `key` in the header's dictionary.
static llvm::SmallVector<StringRef> entry(StringRef header, StringRef key, StringRef value) {
  llvm::SmallVector<StringRef> groups;
  llvm::Regex(("['\"]" + key + "['\"] *: *" + value).str()).match(header, &groups);
  return groups;
}

static std::string toRowMajor(const NpyArray &array) {
  std::string data(array.data.size(), 0);
  std::vector<int64_t> strides = ArrayType::rowMajor({}, array.shape).strides;
  for (int64_t i = 0; i * array.itemBytes < std::ssize(data); ++i) {
    int64_t rest = i;
    int64_t position = 0;
    for (auto [size, stride] : llvm::zip(array.shape, strides)) {
      position += rest % size * stride;
      rest /= size;
    }
    std::memcpy(&data[position * array.itemBytes], &array.data[i * array.itemBytes],
                array.itemBytes);
  }
  return data;
}

NpyArray NpyArray::parse(std::string name, std::string_view file) {
  auto reject = [&](const llvm::Twine &why) { return Failure(name + ": error: " + why); };
  StringRef rest = file;
  if (rest.starts_with("PK"))
    throw reject("this is a zip archive (.npz or .pt); save each array with numpy.save");
  if (!rest.consume_front(kMagic) || rest.size() < 6)
    throw reject("this is not a .npy file");
  if (rest[0] < 1 || rest[0] > 3)
    throw reject("version " + llvm::Twine(int{rest[0]}) + " of the .npy format is unknown");
  int lengthBytes = rest[0] == 1 ? 2 : 4;
  uint64_t length = littleEndian(rest.data() + 2, lengthBytes);
  rest = rest.drop_front(2 + lengthBytes);
  if (length > rest.size() || length > kMostHeaderBytes)
    throw reject("the header is cut off or damaged");
  StringRef header = rest.take_front(length);
  rest = rest.drop_front(length);

  auto type = entry(header, "descr", "['\"]([<>|=]?)(f[248]|[iu][1248]|b1|V[12]|f1)['\"]");
  auto order = entry(header, "fortran_order", "(True|False)");
  auto sizes = entry(header, "shape", "\\(([0-9, L]*)\\)");
  if (order.empty() || sizes.empty())
    throw reject("the header is damaged");
  if (type.empty())
    throw reject("the elements are not plain integers or floats");

  NpyArray array{name, type[2][0], type[2][1] - '0'};
  // Empty dimensions count as 1 here, so that no stride can overflow either.
  std::optional<int64_t> bytes = array.itemBytes;
  for (StringRef text : llvm::split(sizes[1].rtrim(", "), ',')) {
    if (sizes[1].trim().empty())
      break;
    int64_t size = 0;
    if (text.trim(" L").getAsInteger(10, size) ||
        !(bytes = llvm::checkedMul(*bytes, std::max<int64_t>(size, 1))))
      throw reject("the header's shape is damaged");
    array.shape.push_back(size);
  }
  int64_t expected = llvm::is_contained(array.shape, 0) ? 0 : *bytes;
  if (expected != std::ssize(rest))
    throw reject("the shape " + tupleText(array.shape) + " needs " + llvm::Twine(expected) +
                 " bytes of data, but the file has " + llvm::Twine(rest.size()));

  array.data = rest.str();
  if (type[1] == ">")
    for (auto item = array.data.begin(); item != array.data.end(); item += array.itemBytes)
      std::reverse(item, item + array.itemBytes);
  if (order[1] == "True")
    array.data = toRowMajor(array);
  return array;
}

/// A `long double` holds every 64-bit integer and every float exactly.
static long double numberAt(const NpyArray &array, int64_t index) {
  uint64_t bits = littleEndian(&array.data[index * array.itemBytes], array.itemBytes);
  auto width = static_cast<int>(8 * array.itemBytes);
  if (array.kind == 'V')
    return Scalar{Scalar::Kind::BFloat, width}.decode(bits);
  if (array.kind == 'f')
    return Scalar{width == 8 ? Scalar::Kind::E5M2 : Scalar::Kind::Float, width}.decode(bits);
  if (array.kind == 'i')
    return llvm::SignExtend64(bits, width);
  return bits;
}

/// One that NumPy lacks.
static bool isForeignFloat(Scalar type) {
  return type.isFloat() && type.kind != Scalar::Kind::Float;
}

/// The bits of `number` as a `type`, if they stand for it.
static std::optional<uint64_t> bitsOf(long double number, Scalar type, bool isSigned) {
  if (type.isFloat()) {
    uint64_t bits = type.encode(static_cast<double>(number));
    bool rounded = type.kind == Scalar::Kind::BFloat && std::isfinite(type.decode(bits));
    bool kept = rounded || std::isnan(number) || type.decode(bits) == number;
    return kept ? std::optional(bits) : std::nullopt;
  }
  long double lowest = isSigned ? -std::ldexp(1.0L, type.bits - 1) : 0;
  if (number != std::floor(number) || number < lowest ||
      number >= lowest + std::ldexp(1.0L, type.bits))
    return std::nullopt;
  uint64_t bits = number < 0 ? static_cast<int64_t>(number) : static_cast<uint64_t>(number);
  return bits & llvm::maskTrailingOnes<uint64_t>(type.bits);
}

std::string NpyArray::as(const ArrayType &type) const {
  auto reject = [&](const llvm::Twine &why) {
    return Failure(name + ": error: " + why + ", but its argument is " + type.name());
  };
  if (shape != type.shape)
    throw reject("the array's shape is " + tupleText(shape));
  if (!type.isRowMajor())
    throw reject("only row-major arrays can be read");
  Scalar element = type.element;
  // `ml_dtypes` saves its types as V, but for `float8_e5m2`.
  StringRef sameKinds = std::array{"iu", "f", "V", "V", "Vf"}[static_cast<size_t>(element.kind)];
  bool sameWidth = element.bits == 8 * itemBytes;
  if (sameKinds.contains(kind) && sameWidth && !(type.isUnsigned && kind == 'i'))
    return data;
  if (isForeignFloat(element) && sameWidth && StringRef("iu").contains(kind))
    throw reject(llvm::formatv("{0}-bit integers could be values or bit patterns; save float32, or "
                               "view them as V{1}",
                               element.bits, itemBytes));
  if (kind == 'V' && itemBytes == 1)
    throw reject("the elements are bytes of no stated type");

  // MLIR's integers are signless, so either reading may fit, but it must fit all the elements.
  bool isSigned =
      !element.isFloat() && !type.isUnsigned &&
      llvm::any_of(llvm::seq(type.span()), [&](int64_t i) { return numberAt(*this, i) < 0; });
  std::string converted(type.bytes(), 0);
  for (int64_t i = 0; i < type.span(); ++i) {
    long double number = numberAt(*this, i);
    std::optional<uint64_t> bits = bitsOf(number, element, isSigned);
    if (!bits)
      throw reject(llvm::formatv("element {0} of these {1}{2} values would change in conversion",
                                 type.subscripts(i), kind, 8 * itemBytes));
    if (element.isPacked())
      converted[i / 2] = static_cast<char>(converted[i / 2] | *bits << i % 2 * 4);
    else
      std::memcpy(&converted[i * element.bytes()], &*bits, element.bytes());
  }
  return converted;
}

std::string toNpy(const ArrayType &type, std::string_view data) {
  if (!type.isRowMajor())
    throw Failure("cannot save " + type.name() + ": only row-major arrays can be written");
  bool widens = isForeignFloat(type.element);
  char integers = type.isUnsigned ? 'u' : 'i';
  char kind = type.element.isFloat() ? 'f' : integers;
  std::string header =
      llvm::formatv("{{'descr': '<{0}{1}', 'fortran_order': False, 'shape': {2}, }",
                    type.element.bits == 1 ? 'b' : kind, widens ? 4 : type.element.bytes(),
                    tupleText(type.shape));
  constexpr size_t kPrefixBytes = kMagic.size() + 4;
  header.resize(llvm::alignTo(kPrefixBytes + header.size() + 1, 64) - kPrefixBytes, ' ');
  header.back() = '\n';

  std::string file = kMagic.str();
  file += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  file += header;
  if (!widens && !type.element.isPacked())
    return file.append(data);
  for (int64_t i = 0; i < type.span(); ++i) {
    if (type.element.isPacked()) {
      file += static_cast<char>(data[i / 2] >> i % 2 * 4 & 15);
    } else if (type.element.bits == 16) {
      file.append(2, 0).append(data.substr(2 * i, 2));
    } else {
      auto number = static_cast<float>(type.element.decode(static_cast<uint8_t>(data[i])));
      file.append(reinterpret_cast<const char *>(&number), sizeof number);
    }
  }
  return file;
}

} // namespace ah::runner
