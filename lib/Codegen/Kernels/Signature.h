#ifndef AH_CODEGEN_KERNELS_SIGNATURE_H
#define AH_CODEGEN_KERNELS_SIGNATURE_H

#include "ah/Matmul/KernelPlan.h"

#include <string>
#include <string_view>
#include <vector>

namespace ah {

/// A value that a kernel gets at its launch. `KernelBuilder::operator[]` reads it.
struct Parameter {
  unsigned index = 0;
};

/// Sorts what a kernel's parts know of the problem into what is passed at the launch and what is
/// fixed in the code. A part keeps nothing else, so equal keys mean equal code for any sizes.
class Signature {
public:
  Parameter pass(KernelArgument argument) {
    fix(argument.index());
    values.push_back(std::move(argument));
    return {static_cast<unsigned>(values.size() - 1)};
  }
  /// The planner has checked that sizes fit.
  Parameter pass32(int64_t value) { return pass(static_cast<int32_t>(value)); }

  template <typename T>
    requires std::is_scalar_v<T>
  T fix(T value) {
    fixText(std::to_string(static_cast<int64_t>(value)));
    return value;
  }
  SharedTile fix(const SharedTile &tile) {
    return {fix(tile.boxes), fix(tile.lines), fix(tile.lineBytes), fix(tile.byResidue)};
  }
  KernelConfig fix(const KernelConfig &config) {
    fixText(config.name());
    return config;
  }
  void fixText(std::string_view text) { (fixed += text) += ';'; }

  const std::string &key() const { return fixed; }
  const std::vector<KernelArgument> &arguments() const { return values; }

private:
  std::string fixed;
  std::vector<KernelArgument> values;
};

} // namespace ah

#endif
