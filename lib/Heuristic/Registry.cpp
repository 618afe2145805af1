#include "ah/Heuristic/Registry.h"

namespace ah {

void Registry::add(Definition definition) {
  std::string name = definition.name;
  definitions.insert_or_assign(std::move(name), std::move(definition));
}

const Definition &Registry::find(std::string_view name) const {
  static const Definition unknown;
  auto found = definitions.find(name);
  return found == definitions.end() ? unknown : found->second;
}

} // namespace ah
