#ifndef AH_RUNNER_TOOLBOX_H
#define AH_RUNNER_TOOLBOX_H

#include "ah/Runner/Compiler.h"

namespace ah::runner {

struct Mismatch {
  int64_t failed = 0;
  /// The largest error over its bound, and the position of that element.
  double worst = 0;
  int64_t position = 0;
};

/// Fills and compares arrays where they lie, with kernels that are compiled on first use.
class Toolbox {
public:
  Toolbox(const Machine &machine, const Compiler &compiler);

  /// Starts compiling what these types need. The only method that any thread may call.
  void prefetch(const Signature &signature);
  void await(const Signature &signature);

  /// Floats about normal with deviation `scale`; integers of up to 8 bits over their whole range,
  /// and wider ones, which may be indices, from 0 to 15.
  void fill(const ArrayType &type, void *array, uint64_t seed, float scale);
  /// Writes the exact values of `array` in their `tracked()` form.
  void track(const ArrayType &type, void *array, void *tracked);
  /// How many tracked values, or their uncertainties, are not finite.
  int64_t countUnbounded(const ArrayType &type, void *tracked);
  Mismatch compare(const ArrayType &type, void *array, void *tracked);
  /// The largest difference over the largest magnitude of `baseline`. NaN counts as infinite.
  double distance(const ArrayType &type, void *array, void *baseline);
  int64_t countDifferentBytes(void *first, void *second, int64_t bytes);
  /// Starts reading more memory than the L2 cache holds.
  void flushCache();

private:
  using Kit = std::map<std::string, EntryPoint>;
  using Report = std::array<uint64_t, 2>;

  const std::shared_future<Kit> &request(Scalar type);
  void start(const char *kernel, Scalar type, int64_t count, void *first, void *second,
             uint64_t seed = 0, float scale = 0);
  Report finish(const char *kernel, Scalar type, int64_t count, void *first, void *second);

  const Machine &machine;
  const Compiler &compiler;
  Buffer report;
  std::optional<Buffer> ballast;
  std::mutex mutex;
  std::map<Scalar, std::shared_future<Kit>> kits;
};

} // namespace ah::runner

#endif
