#ifndef AH_LIB_RUNNER_TOOLKERNELS_H
#define AH_LIB_RUNNER_TOOLKERNELS_H

#include "ah/Runner/Signature.h"

namespace ah::runner {

/// The key of an element is the leading bits of its error over its bound, and then its position.
constexpr int kPositionBits = 40;
constexpr int kDroppedRatioBits = 7;

/// The text of a module with the `Toolbox`'s kernels for arrays of `type`.
std::string toolKernelsFor(Scalar type);

} // namespace ah::runner

#endif
