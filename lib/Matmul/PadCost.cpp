#include "ah/Matmul/PadCost.h"

#include "ah/Matmul/CostModel.h"

#include <algorithm>

namespace ah {

// Rounded from bf16 timings of cuBLAS on an H100. With a pitch that is not a multiple of 16 bytes
// it takes an older kernel with narrow loads; a size that is no pitch costs nothing.
constexpr double kComputeShare = 0.75;
constexpr double kMemoryShare = 0.8;
constexpr double kUnalignedComputeFactor = 4.5;
constexpr double kUnalignedMemoryFactor = 2.5;
constexpr double kLaunchMicroseconds = 3;

static bool hasAlignedPitch(const Matrix &matrix) {
  return std::max(matrix.rowStride, matrix.columnStride) * bytesOf(matrix.type) % 16 == 0 ||
         matrix.rowStride == matrix.columnStride;
}

double paddingGain(const Problem &problem, const Padding &padding, const Target &target) {
  struct Array {
    const Matrix &matrix;
    int64_t elements;
    bool copied;
    bool free;
  };
  const Array arrays[] = {
      {problem.lhs, problem.m * problem.k, padding.m + padding.k > 0, padding.prepaddedLhs},
      {problem.rhs, problem.k * problem.n, padding.k + padding.n > 0, padding.prepaddedRhs},
      {problem.result, problem.m * problem.n, padding.m + padding.n > 0, false}};

  double memory = 0;
  double copies = 0;
  bool alignedBefore = true;
  bool alignedAfter = true;
  for (const Array &array : arrays) {
    int64_t count = array.matrix.batchStride == 0 ? 1 : problem.batch;
    double pass = real(count * array.elements) * bytesOf(array.matrix.type) /
                  (kMemoryShare * target.memoryGBps * 1e3);
    memory += pass;
    if (array.copied && !array.free)
      copies += kLaunchMicroseconds + 2 * pass;
    alignedBefore &= hasAlignedPitch(array.matrix);
    alignedAfter &= hasAlignedPitch(array.matrix) || array.copied;
  }

  bool isHalf = problem.lhs.type != ElementType::F32;
  double compute = 2 * real(problem.batch * problem.m * problem.n) * real(problem.k) /
                   (kComputeShare * peakTflops(problem, target) * 1e6);
  // Only the tensor cores' kernels depend on alignment.
  bool matters = !target.isCpu() && (isHalf || problem.allowTf32);
  auto product = [&](bool aligned) {
    if (aligned || !matters)
      return kLaunchMicroseconds + std::max(compute, memory);
    return kLaunchMicroseconds +
           std::max(compute * kUnalignedComputeFactor, memory * kUnalignedMemoryFactor);
  };
  return product(alignedBefore) / (product(alignedAfter) + copies);
}

} // namespace ah
