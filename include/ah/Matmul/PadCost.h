#ifndef AH_MATMUL_PADCOST_H
#define AH_MATMUL_PADCOST_H

#include "ah/Matmul/Features.h"

namespace ah {

/// Padding has to be this many times faster to be worth its memory.
constexpr double kPaddingMargin = 1.1;

/// An analytic guess at how many times faster the library call gets with padding, copies included.
double paddingGain(const Problem &problem, const Padding &padding, const Target &target);

/// The fallback of `pad_mm`.
inline bool paddingPays(const Problem &problem, const Padding &padding, const Target &target) {
  return paddingGain(problem, padding, target) > kPaddingMargin;
}

} // namespace ah

#endif
