#ifndef AH_LIB_HEURISTIC_JSONFIELDS_H
#define AH_LIB_HEURISTIC_JSONFIELDS_H

#include "ah/Heuristic/Decision.h"

#include "llvm/Support/Error.h"

#include <nlohmann/json.hpp>

#include <stdexcept>

// Readers of JSON throw, as nlohmann/json does, and `readJson` turns that into an error.
namespace ah {

using Json = nlohmann::json;

/// Parses `text` and hands it to `read`.
llvm::Error readJson(llvm::StringRef text, llvm::function_ref<void(const Json &)> read);

/// Throws unless `condition` holds.
void require(bool condition, const llvm::Twine &otherwise);

template <typename T>
T field(const Json &object, const char *key) {
  require(object.is_object() && object.contains(key), llvm::Twine("'") + key + "' is missing");
  try {
    return object[key].get<T>();
  } catch (const Json::exception &) {
    throw std::runtime_error(std::string("'") + key + "' has the wrong type");
  }
}

template <typename T>
T fieldOr(const Json &object, const char *key, T absent) {
  return object.contains(key) && !object[key].is_null() ? field<T>(object, key) : absent;
}

/// A list, without the copy that would recurse through any depth of nesting.
const Json &listField(const Json &object, const char *key);

/// `format_version`, or 0. Throws if it is past `newest`.
int formatVersionField(const Json &object, int newest);

/// From the keys that logs and models share.
DecisionId idFields(const Json &object);

} // namespace ah

#endif
