#ifndef AH_RUNNER_TIMING_H
#define AH_RUNNER_TIMING_H

#include "ah/Runner/Session.h"

namespace ah::runner {

/// Copies of a call's operands, enough to overflow the L2 cache when they are used in turn. Where
/// there are narrow weights only they are copied: activations come warm from the previous layer.
class Rotation {
public:
  Rotation(const Machine &machine, const Signature &signature, std::vector<void *> addresses);

  int size() const { return static_cast<int>(sets.size()); }
  /// Starts `count` calls, on one set after another.
  void enqueue(const Function &function, int count) const;

private:
  std::vector<std::shared_ptr<char>> copies;
  std::vector<std::vector<void *>> sets;
};

/// Microseconds per call by the full method: the median replay of a graph that takes every set in
/// turn. `function` has run before.
double benchmark(const Machine &machine, const Function &function, const Rotation &rotation);

/// Microseconds of one call from a cold cache. They may include the host's time, and loading code.
double timeFirstCall(Session &session, const Function &function, const Rotation &rotation);

/// Times a graph of `count` calls from a cold cache, as often as it is asked.
class ColdTimer {
public:
  ColdTimer(Session &session, const Function &function, const Rotation &rotation, int count);

  /// Per call.
  double microseconds() const;

private:
  Session &session;
  int count;
  std::function<void()> calls;
};

} // namespace ah::runner

#endif
