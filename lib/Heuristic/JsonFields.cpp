#include "JsonFields.h"

#include "Failure.h"

namespace ah {

llvm::Error readJson(llvm::StringRef text, llvm::function_ref<void(const Json &)> read) {
  try {
    read(Json::parse(text.begin(), text.end()));
    return llvm::Error::success();
  } catch (const Json::exception &error) {
    // Drops the library's "[json.exception.parse_error.101] ".
    return failWith("{0}", llvm::StringRef(error.what()).split("] ").second.take_front(200));
  } catch (const std::runtime_error &error) {
    return failWith("{0}", error.what());
  }
}

void require(bool condition, const llvm::Twine &otherwise) {
  if (!condition)
    throw std::runtime_error(otherwise.str());
}

const Json &listField(const Json &object, const char *key) {
  require(object.contains(key) && object[key].is_array(),
          llvm::Twine("'") + key + "' must be a list");
  return object[key];
}

/// A whole number that fits an `int`.
static int smallNumber(double value, const char *key) {
  require(value >= 0 && value <= 1e6 && value == std::floor(value),
          llvm::Twine("'") + key + "' is out of range");
  return static_cast<int>(value);
}

int formatVersionField(const Json &object, int newest) {
  int version = smallNumber(fieldOr(object, "format_version", 0.0), "format_version");
  require(version <= newest, "its format version is " + llvm::Twine(version) +
                                 ", but this release reads only up to " + llvm::Twine(newest));
  return version;
}

DecisionId idFields(const Json &object) {
  DecisionId id;
  id.name = field<std::string>(object, "name");
  id.device.name = fieldOr<std::string>(object, "device_name", "");
  auto sharedMemory = field<double>(object, "shared_memory");
  require(sharedMemory >= 0 && sharedMemory < 1e15, "'shared_memory' is out of range");
  id.device.sharedMemory = static_cast<int64_t>(sharedMemory);
  auto [major, minor] = field<std::pair<double, double>>(object, "device_capa");
  id.device.capability = smallNumber(major, "device_capa") * 10 + smallNumber(minor, "device_capa");
  id.backend = fieldOr<std::string>(object, "backend", "");
  id.generatorVersion = smallNumber(fieldOr(object, "generator_version", 0.0), "generator_version");
  return id;
}

} // namespace ah
