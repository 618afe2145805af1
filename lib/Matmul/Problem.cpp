#include "ah/Matmul/Problem.h"

#include <algorithm>
#include <array>

namespace ah {
namespace {

struct TypeInfo {
  std::string_view name;
  int bytes;
  bool integer;
};

// In the order of `ElementType`.
constexpr std::array<TypeInfo, 5> kTypes = {
    {{"f16", 2, false}, {"bf16", 2, false}, {"f32", 4, false}, {"i8", 1, true}, {"u8", 1, true}}};

const TypeInfo &infoOf(ElementType type) { return kTypes[static_cast<size_t>(type)]; }

} // namespace

int bytesOf(ElementType type) { return infoOf(type).bytes; }
bool isInteger(ElementType type) { return infoOf(type).integer; }
std::string_view nameOf(ElementType type) { return infoOf(type).name; }

std::optional<ElementType> parseElementType(std::string_view name) {
  const auto *found = std::ranges::find(kTypes, name, &TypeInfo::name);
  if (found == kTypes.end())
    return std::nullopt;
  return static_cast<ElementType>(found - kTypes.begin());
}

} // namespace ah
