#ifndef AH_RUNNER_SUPERVISOR_H
#define AH_RUNNER_SUPERVISOR_H

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ah::runner {

/// A step that took its process down.
struct Incident {
  size_t item = 0;
  std::string step;
  std::string message;
};

struct Limits {
  /// Processes that may be lost before giving up. With 0 the work runs in this process, unwatched.
  int maxFaults = 20;
  /// Seconds that a step may go without finishing any work. 0 means 5 on a GPU and 600 on the CPU.
  unsigned timeout = 0;
  /// Seconds after which no new problem is started. 0 means no limit.
  double maxSeconds = 0;
};

/// Counts that outlive a process.
struct Tally {
  size_t succeeded = 0;
  size_t failed = 0;
  size_t skipped = 0;
};

/// One try at a list of items, which knows what ended the earlier tries.
class Shift {
public:
  struct Shared;

  /// An unwatched shift.
  Shift();
  Shift(Shared &shared, std::vector<Incident> incidents, const Limits &limits, bool onGpu);

  /// The item that the last shift was lost in.
  size_t firstItem() const { return incidents.empty() ? 0 : incidents.back().item; }
  const std::vector<Incident> &history() const { return incidents; }
  Tally &tally();
  /// Since the first shift began.
  double seconds() const;
  bool outOfTime() const { return maxSeconds > 0 && seconds() > maxSeconds; }

  /// Runs `work`, and returns why it failed, if it did. If it faults, hangs or crashes, this
  /// process ends, and in the next one the same attempt fails without running. A `patient` step may
  /// take minutes, as loading cuBLAS or computing a reference does.
  std::optional<std::string> attempt(size_t item, const std::string &step, bool patient,
                                     const std::function<void()> &work);

private:
  Shared &shared;
  std::vector<Incident> incidents;
  /// 0 if unwatched.
  unsigned timeout = 0;
  double maxSeconds = 0;
};

/// Runs `work` in a child process, and again in a new one after each incident. Returns its exit
/// status. The caller has started no thread and has not opened the GPU.
int supervise(const Limits &limits, bool onGpu, const std::function<int(Shift &)> &work);

/// Tells the watchdog that the running step has finished some work.
void feedWatchdog();

/// Runs `work`; prints a failure as the program's error and returns 1 for it.
int reportingFailure(const std::function<int()> &work);

} // namespace ah::runner

#endif
