#ifndef AH_RUNNER_NPY_H
#define AH_RUNNER_NPY_H

#include "ah/Runner/Signature.h"

#include <string_view>

namespace ah::runner {

/// The contents of a NumPy `.npy` file, row-major and little-endian whatever the file's order.
struct NpyArray {
  /// What messages call it.
  std::string name;
  /// NumPy's letter: `f`, `i`, `u`, `b`, or `V` for the raw bytes that bfloat16 is saved as.
  char kind = 'f';
  int64_t itemBytes = 4;
  std::vector<int64_t> shape;
  std::string data;

  static NpyArray parse(std::string name, std::string_view file);
  /// The data as `type`. Other number types are converted where no value changes; bf16, which NumPy
  /// lacks, is also rounded from floats.
  std::string as(const ArrayType &type) const;
};

/// A whole file. bf16 is widened to f32.
std::string toNpy(const ArrayType &type, std::string_view data);

} // namespace ah::runner

#endif
