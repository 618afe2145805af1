#ifndef AH_LIB_MATMUL_CANDIDATEFEATURES_H
#define AH_LIB_MATMUL_CANDIDATEFEATURES_H

#include "ah/Heuristic/Registry.h"

namespace ah {

/// Describes our kernels, the library call, and the Triton kernels of PyTorch's logs.
CandidateFeatures kernelFeatures();

/// Describes `orig` and `pad`.
CandidateFeatures padFeatures();

/// `fastestByEstimate`, if every choice is one of our kernels.
std::optional<size_t> analyticKernelPick(const Device &device, const Context &context,
                                         std::span<const std::string> choices);
std::optional<size_t> analyticPadPick(const Device &device, const Context &context,
                                      std::span<const std::string> choices);

} // namespace ah

#endif
