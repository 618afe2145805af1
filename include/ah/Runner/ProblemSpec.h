#ifndef AH_RUNNER_PROBLEMSPEC_H
#define AH_RUNNER_PROBLEMSPEC_H

#include "ah/Matmul/Problem.h"

#include <string>

namespace ah::runner {

enum class Epilogue : uint8_t { None, Init, Bias, Scale, BiasGelu };

/// A product that can be named on one line: `m=8,k=1024,n=1024,lhs=f16,rhs=i8,layout=nt`.
struct ProblemSpec {
  int64_t batch = 1;
  int64_t m = 0;
  int64_t k = 0;
  int64_t n = 0;
  ElementType lhs = ElementType::F16;
  ElementType rhs = ElementType::F16;
  ElementType result = ElementType::F16;
  bool lhsTransposed = false;
  bool rhsTransposed = false;
  bool immutable = false;
  bool tf32 = false;
  /// The operand comes from an elementwise op, into which a padding copy could fuse.
  bool prepadLhs = false;
  bool prepadRhs = false;
  Epilogue epilogue = Epilogue::None;

  static ProblemSpec parse(std::string_view text);
  /// What `parse` reads.
  std::string text() const;
  Problem problem() const;
  /// A function `main` in linalg, as a front end would write it.
  std::string toLinalg() const;

  bool operator==(const ProblemSpec &) const = default;
};

} // namespace ah::runner

#endif
