#include "ProblemFeatures.h"

namespace ah::features {

/// The power of two, at most `cap`, that divides `value`.
static double powerIn(int64_t value, int64_t cap) {
  int64_t bits = value | cap;
  return real(bits & -bits);
}

double lineAlignment(const Matrix &matrix) {
  int64_t pitchBits = std::max(matrix.rowStride, matrix.columnStride) * bitsOf(matrix.type);
  return powerIn(pitchBits, int64_t{8} * (matrix.alignment < 16 ? matrix.alignment : 128)) / 8;
}

std::optional<Load> Load::of(const Device &device, const Context &context) {
  std::optional<Problem> problem = llvm::expectedToOptional(problemOf(context));
  if (!problem || std::min({problem->batch, problem->m, problem->k, problem->n}) == 0)
    return std::nullopt;
  const Target *target = targetOf(device);
  return Load(*problem, target ? *target : allTargets().front());
}

double Load::bytes() const {
  double total = m * k * lhsBytes + k * n * rhsBytes + m * n * bytesOf(problem.result.type);
  const Dequantization &format = problem.dequantization;
  for (const std::optional<Matrix> &values : {format.scale, format.zero})
    if (values)
      total += (values->rowStride == 0 || format.groupSize == 0 ? 1 : k / real(format.groupSize)) *
               (values->columnStride == 0 ? 1 : n) * bitsOf(values->type) / 8;
  return batch * total;
}

void describeProblem(const Load &load, RowWriter &put) {
  const Problem &problem = load.problem;
  put("flops", load.flops());
  put("bytes", load.bytes());
  put("roofline_us", load.rooflineMicroseconds());
  put("compute_over_memory", load.computeMicroseconds() / load.memoryMicroseconds());
  put("m_over_n", load.m / load.n);
  put("k_over_area", load.k / std::sqrt(load.m * load.n));
  put("min_m_n", std::min(load.m, load.n));
  put("m_power", powerIn(problem.m, 256));
  put("k_power", powerIn(problem.k, 4096));
  put("n_power", powerIn(problem.n, 256));
  put("mat1_k_major", problem.lhs.columnStride == 1);
  put("mat2_k_major", problem.rhs.rowStride == 1);
  put("mat1_line_alignment", lineAlignment(problem.lhs));
  put("mat2_line_alignment", lineAlignment(problem.rhs));
  put("out_line_alignment", lineAlignment(problem.result));
  put("operand_alignment", std::min(lineAlignment(problem.lhs), lineAlignment(problem.rhs)));
  put("element_bytes", load.lhsBytes);
}

} // namespace ah::features
