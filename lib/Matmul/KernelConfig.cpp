#include "ah/Matmul/KernelConfig.h"

#include "ah/Matmul/Candidates.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace ah {

// In the order of `Family`.
static constexpr std::array<llvm::StringLiteral, 6> kFamilies = {"extern", "loops",  "stream",
                                                                 "hopper", "ampere", "simt"};

static constexpr std::array<std::pair<llvm::StringLiteral, int KernelConfig::*>, 8> kNumbers = {{
    {"_m", &KernelConfig::tileM},
    {"_n", &KernelConfig::tileN},
    {"_k", &KernelConfig::tileK},
    {"_w", &KernelConfig::warps},
    {"_s", &KernelConfig::stages},
    {"_split", &KernelConfig::splitK},
    {"_streamk", &KernelConfig::streamK},
    {"_cluster", &KernelConfig::cluster},
}};

static constexpr std::array<std::pair<llvm::StringLiteral, bool KernelConfig::*>, 9> kFlags = {{
    {"_abreast", &KernelConfig::abreast},
    {"_alt", &KernelConfig::alternate},
    {"_regA", &KernelConfig::registerLhs},
    {"_regB", &KernelConfig::registerRhs},
    {"_sharedA", &KernelConfig::sharedLhs},
    {"_sharedB", &KernelConfig::sharedRhs},
    {"_copyA", &KernelConfig::copyLhs},
    {"_copyB", &KernelConfig::copyRhs},
    {"_overlap", &KernelConfig::overlap},
}};

std::string KernelConfig::name() const {
  std::string text = kFamilies[static_cast<size_t>(family)].str();
  for (auto [key, field] : kNumbers)
    if (this->*field != 0)
      text += key.str() + std::to_string(this->*field);
  for (auto [key, field] : kFlags)
    if (this->*field)
      text += key;
  return text;
}

std::optional<KernelConfig> KernelConfig::parse(std::string_view name) {
  if (name == kExternMM || name == kExternMixedMM)
    return KernelConfig{};
  llvm::StringRef rest = name;
  const auto *family =
      llvm::find_if(kFamilies, [&](llvm::StringRef known) { return rest.consume_front(known); });
  if (family == kFamilies.end())
    return std::nullopt;

  KernelConfig config{static_cast<Family>(family - kFamilies.begin())};
  for (auto [key, field] : kNumbers) {
    llvm::StringRef tail = rest;
    uint16_t value = 0;
    if (tail.consume_front(key) && !tail.consumeInteger(10, value)) {
      config.*field = value;
      rest = tail;
    }
  }
  for (auto [key, field] : kFlags)
    config.*field = rest.consume_front(key);
  if (config.name() != name)
    return std::nullopt;
  return config;
}

} // namespace ah
