#include "ah/Runner/Supervisor.h"

#include "ah/Runner/Failure.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <span>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ah::runner {

using Clock = std::chrono::steady_clock;

/// Mapped into the supervisor and its children.
struct Shift::Shared {
  Clock::time_point start = Clock::now();
  Tally tally;
  bool inStep = false;
  size_t item = 0;
  std::array<char, 256> step = {};
  std::array<char, 1024> message = {};
};

constexpr unsigned kPatientSeconds = 120;

/// Of the running step. When they pass, SIGALRM ends the process, whichever call it is stuck in.
static unsigned watchedSeconds = 0;

void feedWatchdog() {
  if (watchedSeconds != 0)
    alarm(watchedSeconds);
}

static void store(std::span<char> field, llvm::StringRef text) {
  std::ranges::fill(field, 0);
  llvm::copy(text.take_front(field.size() - 1), field.begin());
}

static Shift::Shared &unshared() {
  static Shift::Shared state;
  return state;
}

Shift::Shift() : shared(unshared()) {}

Shift::Shift(Shared &shared, std::vector<Incident> incidents, const Limits &limits, bool onGpu)
    : shared(shared), incidents(std::move(incidents)), maxSeconds(limits.maxSeconds) {
  unsigned usual = onGpu ? 5 : 600;
  if (limits.maxFaults > 0)
    timeout = limits.timeout != 0 ? limits.timeout : usual;
}

Tally &Shift::tally() { return shared.tally; }

double Shift::seconds() const {
  return std::chrono::duration<double>(Clock::now() - shared.start).count();
}

std::optional<std::string> Shift::attempt(size_t item, const std::string &step, bool patient,
                                          const std::function<void()> &work) {
  for (const Incident &incident : incidents)
    if (incident.item == item && incident.step == step)
      return incident.message;

  shared.item = item;
  store(shared.step, step);
  shared.inStep = true;
  watchedSeconds = timeout != 0 && patient ? timeout + kPatientSeconds : timeout;
  feedWatchdog();
  llvm::scope_exit leave([&] {
    watchedSeconds = 0;
    alarm(0);
    shared.inStep = false;
  });
  try {
    work();
    return std::nullopt;
  } catch (const Fault &fault) {
    if (timeout == 0)
      throw Failure(step + " faulted: " + fault.what());
    store(shared.message, std::string("faulted: ") + fault.what());
    _exit(1);
  } catch (const Failure &failure) {
    return failure.what();
  }
}

int reportingFailure(const std::function<int()> &work) {
  try {
    return work();
  } catch (const std::exception &failure) {
    llvm::outs().flush();
    // MLIR's diagnostics come with their own location and severity.
    bool located = llvm::StringRef(failure.what()).contains(": error: ");
    llvm::errs() << (located ? "" : "error: ") << failure.what() << "\n";
    return 1;
  }
}

static std::string causeOfDeath(int status) {
  if (!WIFSIGNALED(status))
    return "ended the process with status " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM)
    return "hung: no progress within the timeout";
  return std::string("crashed: ") + strsignal(WTERMSIG(status));
}

int supervise(const Limits &limits, bool onGpu, const std::function<int(Shift &)> &work) {
  void *page = mmap(nullptr, sizeof(Shift::Shared), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    throw Failure(std::string("cannot map memory: ") + std::strerror(errno));
  llvm::scope_exit unmap([&] { munmap(page, sizeof(Shift::Shared)); });
  auto &shared = *new (page) Shift::Shared;

  for (std::vector<Incident> incidents;;) {
    Shift shift(shared, incidents, limits, onGpu);
    if (limits.maxFaults <= 0)
      return work(shift);
    llvm::outs().flush();
    pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      int status = reportingFailure([&] { return work(shift); });
      llvm::outs().flush();
      _exit(status);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      throw Failure(std::string("cannot run a child process: ") + std::strerror(errno));
    if (!shared.inStep && WIFEXITED(status))
      return WEXITSTATUS(status);
    if (!shared.inStep)
      throw Failure("the runner " + causeOfDeath(status));

    Incident incident{shared.item, shared.step.data(),
                      shared.message[0] ? shared.message.data() : causeOfDeath(status)};
    if (std::ssize(incidents) == limits.maxFaults)
      throw Failure(incident.step + " " + incident.message + "; giving up, as --max-faults is " +
                    llvm::Twine(limits.maxFaults));
    incidents.push_back(incident);
    shared.inStep = false;
    store(shared.message, "");
  }
}

} // namespace ah::runner
