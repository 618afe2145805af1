#ifndef AH_RUNNER_VERIFIER_H
#define AH_RUNNER_VERIFIER_H

#include "ah/Runner/Operands.h"

namespace ah::runner {

struct Verdict {
  /// What is wrong; empty if nothing is.
  std::string error;
  /// The largest error over its bound, and that element.
  double worst = 0;
  std::string where;
  int64_t failed = 0;
  /// Elements whose reference or bound is not finite.
  int64_t unbounded = 0;
};

/// The reference's results for some operands, against which any number of functions are checked.
class Verifier {
public:
  /// With `mayShrinkInputs`, random inputs that overflow the function are drawn again, smaller.
  Verifier(Session &session, Operands &operands, const Function &reference, bool mayShrinkInputs);

  /// Runs `function` twice. Its outputs must be within the bound and the same both times, and the
  /// guards whole.
  Verdict check(const Function &function) const;

private:
  void computeReference(const Function &reference);

  Session &session;
  Operands &operands;
  /// By parameter.
  std::map<size_t, Buffer> expected;
  int64_t unbounded = 0;
};

} // namespace ah::runner

#endif
