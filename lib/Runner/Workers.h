#ifndef AH_LIB_RUNNER_WORKERS_H
#define AH_LIB_RUNNER_WORKERS_H

#include "llvm/Support/ThreadPool.h"

#include <atomic>
#include <deque>
#include <future>

namespace ah::runner {

/// Threads on all cores but one, which is left to the thread that times. Tasks that have not begun
/// when it is destroyed are dropped.
class Workers {
public:
  Workers() : pool(llvm::hardware_concurrency(count())) {}
  Workers(const Workers &) = delete;
  Workers &operator=(const Workers &) = delete;
  ~Workers() {
    closing = true;
    pool.wait();
  }

  static unsigned count() {
    return std::max(3U, llvm::hardware_concurrency().compute_thread_count()) - 1;
  }

  template <typename Work>
  std::shared_future<std::invoke_result_t<Work>> submit(Work work) {
    auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Work>()>>(std::move(work));
    auto result = task->get_future().share();
    pool.async([this, task] {
      if (!closing)
        (*task)();
    });
    return result;
  }

private:
  std::atomic<bool> closing = false;
  llvm::StdThreadPool pool;
};

/// Prepares the items from `next` to `end` on the workers, some way ahead of their use.
template <typename Prepared>
class Lookahead {
public:
  Lookahead(size_t next, size_t end, std::function<Prepared(size_t, Workers &)> prepare)
      : next(next), end(end), prepare(std::move(prepare)) {}

  /// The items in order.
  std::shared_future<Prepared> pop() {
    for (; next < end && pending.size() < size_t{5} * Workers::count(); ++next)
      pending.push_back(workers.submit([this, item = next] { return prepare(item, workers); }));
    std::shared_future<Prepared> first = std::move(pending.front());
    pending.pop_front();
    return first;
  }

private:
  size_t next;
  size_t end;
  std::function<Prepared(size_t, Workers &)> prepare;
  std::deque<std::shared_future<Prepared>> pending;
  Workers workers;
};

} // namespace ah::runner

#endif
