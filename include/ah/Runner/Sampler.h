#ifndef AH_RUNNER_SAMPLER_H
#define AH_RUNNER_SAMPLER_H

#include "ah/Matmul/Target.h"
#include "ah/Runner/ProblemSpec.h"

namespace ah::runner {

/// Draws the problems that a decision is learned from.
struct Sampler {
  enum class Kind : uint8_t { Wide, PyTorch };

  /// `pad_mm`, `mixed_mm` or `mm`.
  std::string decision;
  Kind kind = Kind::Wide;
  const Target *target = nullptr;
  uint64_t seed = 0;
  /// The most arithmetic in one problem. An exact f32 operation counts eight times on a GPU.
  double maxFlops = 0;
  /// The most memory for one problem's operands and result.
  int64_t maxBytes = 0;

  /// Depends only on the fields and `index`, so shards and resumed runs agree on it.
  ProblemSpec sample(uint64_t index) const;
};

} // namespace ah::runner

#endif
