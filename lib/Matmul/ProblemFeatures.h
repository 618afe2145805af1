// What the features of kernels and of paddings share.
#ifndef AH_LIB_MATMUL_PROBLEMFEATURES_H
#define AH_LIB_MATMUL_PROBLEMFEATURES_H

#include "ah/Matmul/CostModel.h"
#include "ah/Matmul/Features.h"

#include <algorithm>
#include <cmath>

namespace ah::features {

/// One product, with the numbers that every candidate's features are made from.
struct Load {
  Load(const Problem &problem, const Target &target)
      : problem(problem), target(target), batch(real(problem.batch)), m(real(problem.m)),
        k(real(problem.k)), n(real(problem.n)), lhsBytes(bytesOf(problem.lhs.type)),
        rhsBytes(bitsOf(problem.rhs.type) / 8.0) {}

  /// Nothing if the context is not that of a product with any work in it.
  static std::optional<Load> of(const Device &device, const Context &context);
  /// For listing the features' names.
  static Load any() { return {Problem{1, 1, 1, 1}, allTargets().front()}; }

  double bytes() const;
  double flops() const { return 2 * batch * m * k * n; }
  double tflops() const { return peakTflops(problem, target); }
  double memoryMicroseconds() const { return bytes() / (target.memoryGBps * 1e3); }
  double computeMicroseconds() const { return flops() / (tflops() * 1e6); }
  double rooflineMicroseconds() const {
    return std::max(memoryMicroseconds(), computeMicroseconds());
  }

  Problem problem;
  const Target &target;
  double batch, m, k, n, lhsBytes, rhsBytes;
};

/// Takes a row of features. Passing names beside values keeps the two from drifting apart: the
/// same code lists the names, when run with `names` set.
struct RowWriter {
  float *next = nullptr;
  std::vector<std::string> *names = nullptr;

  void operator()(const char *name, double value) {
    if (names)
      names->emplace_back(name);
    else
      *next++ = std::isfinite(value) ? static_cast<float>(std::min(value, 1e30)) : 0;
  }
};

/// The bytes that every line of the matrix is aligned to, up to a cache line.
double lineAlignment(const Matrix &matrix);

void describeProblem(const Load &load, RowWriter &put);

} // namespace ah::features

#endif
