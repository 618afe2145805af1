#include "Identity.h"

#include "llvm/Support/FormatVariadic.h"

#include <array>

namespace ah {

std::string_view nameOf(Source source) {
  constexpr std::array<std::string_view, 4> names = {"override", "measured", "learned", "fallback"};
  return names[static_cast<size_t>(source)];
}

std::string describe(const Device &device) {
  return llvm::formatv("{0} (capability {1}.{2}, {3} bytes of shared memory)",
                       device.name.empty() ? "an unnamed device" : device.name,
                       device.capability / 10, device.capability % 10, device.sharedMemory);
}

std::optional<std::string> idDifference(const DecisionId &wanted, const DecisionId &found) {
  if (found.name != wanted.name)
    return llvm::formatv("its decision is '{0}', not '{1}'", found.name, wanted.name);
  if (found.device != wanted.device)
    return llvm::formatv("its device is {0}, not {1}", describe(found.device),
                         describe(wanted.device));
  if (found.backend != wanted.backend)
    return llvm::formatv("its back end is '{0}', not '{1}'", found.backend, wanted.backend);
  if (found.generatorVersion != wanted.generatorVersion)
    return llvm::formatv("its generator version is {0}, not {1}", found.generatorVersion,
                         wanted.generatorVersion);
  return std::nullopt;
}

} // namespace ah
