#include "Driver.h"

#include "ah/Runtime/Calls.h"
#include "ah/Runtime/Runtime.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace ah::runtime {
namespace {

/// Work within one pool is ordered, so a freed block can serve the next request at once. A captured
/// graph may be replayed at any time, so its blocks stay in a pool of their own.
struct PoolKey {
  Handle context;
  Handle stream;
  uint64_t capture;
  auto operator<=>(const PoolKey &) const = default;
};

/// `CU_STREAM_PER_THREAD` is one handle for a different stream in each thread.
Handle streamIdentity() {
  constexpr uintptr_t kPerThread = 2;
  // Never freed, or a later thread would get the pool while this one's work may still run.
  static thread_local char *own = new char;
  return std::bit_cast<uintptr_t>(currentStream()) == kPerThread ? own : currentStream();
}

PoolKey currentPool() { return {currentContext(), streamIdentity(), currentCapture()}; }

/// New device memory that `fill` sets on a stream of its own, so that it is ready for every stream
/// and that work is in no graph.
void *allocateFilled(int64_t bytes, const std::function<void(void *)> &fill) {
  OutsideCapture outside;
  Handle callers = currentStream();
  Handle own = createStream();
  setStream(own);
  void *address = allocateExactly(bytes);
  fill(address);
  synchronize();
  setStream(callers);
  if (own)
    driver().cuStreamDestroy_v2(own);
  if (!ready())
    freeExactly(std::exchange(address, nullptr));
  return address;
}

bool isMemoryScarce() {
  size_t available = 0;
  size_t total = 0;
  driver().cuMemGetInfo_v2(&available, &total);
  return available < total / 4;
}

class CachingAllocator {
public:
  void *allocate(int64_t bytes) {
    // Four sizes per doubling, so that a block suits many later requests.
    auto size = static_cast<uint64_t>(std::max<int64_t>(bytes, 1024));
    uint64_t step = std::min<uint64_t>(std::bit_floor(size) / 4, 64 << 20);
    size = (size + step - 1) / step * step;

    PoolKey key = currentPool();
    std::scoped_lock lock(mutex);
    void *address = reuse(key, size);
    if (!address && key.capture != 0)
      address = reuse({key.context, key.stream, 0}, size);
    if (!address)
      address = grow(key, size);
    if (address)
      blocks.at(address).pool = key;
    return address;
  }

  void free(void *address) {
    uint64_t capture = currentCapture();
    std::scoped_lock lock(mutex);
    auto found = blocks.find(address);
    if (found == blocks.end())
      return fail("cannot free memory that ahAllocate did not give");
    Block &block = found->second;
    if (capture != 0)
      block.pool.capture = capture;
    pools[block.pool].emplace(block.size, address);
  }

  /// Kernels of one pool run in turn, so they can share their counters.
  void *counters() {
    constexpr int64_t kBytes = kAhCounters * sizeof(int32_t);
    PoolKey key = currentPool();
    std::scoped_lock lock(mutex);
    void *&address = zeroed[key];
    if (!address)
      if (auto spare = spareCounters.extract({key.context, key.stream, 0}))
        address = spare.mapped();
    if (!address)
      address = allocateFilled(kBytes, [](void *fresh) { setBytes(fresh, 0, kBytes); });
    return address;
  }

  void release(uint64_t capture) {
    std::scoped_lock lock(mutex);
    PoolKey eager{currentContext(), streamIdentity(), 0};
    PoolKey graph{eager.context, eager.stream, capture};
    if (auto pool = pools.extract(graph))
      pools[eager].merge(pool.mapped());
    if (auto used = zeroed.extract(graph); used && used.mapped())
      spareCounters.emplace(eager, used.mapped());
  }

private:
  struct Block {
    uint64_t size;
    PoolKey pool;
  };

  void *reuse(const PoolKey &key, uint64_t size) {
    auto &pool = pools[key];
    auto fit = pool.lower_bound(size);
    if (fit == pool.end() || fit->first > 2 * size)
      return nullptr;
    return pool.extract(fit).mapped();
  }

  void *grow(const PoolKey &key, uint64_t size) {
    OutsideCapture outside;
    // The driver needs room too, for code and graphs. Freeing waits for the device, so a capture
    // does it only as the last resort.
    if (key.capture == 0 && isMemoryScarce())
      trim(key.context);
    void *address = nullptr;
    int status = driver().cuMemAlloc_v2(&address, size);
    if (status == kOutOfMemory) {
      trim(key.context);
      status = driver().cuMemAlloc_v2(&address, size);
    }
    if (!check(status, "allocate", std::to_string(size) + " bytes on the GPU"))
      return nullptr;
    blocks[address] = {size, key};
    return address;
  }

  void trim(Handle context) {
    for (auto &[key, pool] : pools) {
      if (key.context != context || key.capture != 0)
        continue;
      for (auto [size, address] : std::exchange(pool, {})) {
        driver().cuMemFree_v2(address);
        blocks.erase(address);
      }
    }
  }

  std::mutex mutex;
  std::unordered_map<void *, Block> blocks;
  /// Free blocks by size.
  std::map<PoolKey, std::multimap<uint64_t, void *>> pools;
  std::map<PoolKey, void *> zeroed;
  /// Of graphs that are gone.
  std::multimap<PoolKey, void *> spareCounters;
};

// Never destroyed: other static objects may still free their memory at exit.
CachingAllocator &allocator() {
  static auto *instance = new CachingAllocator;
  return *instance;
}

thread_local Constants *servingConstants = nullptr;
thread_local Workspace *lent = nullptr;

} // namespace

void releaseCapture(uint64_t capture) { allocator().release(capture); }

void *allocateExactly(int64_t bytes) {
  if (!ready())
    return nullptr;
  OutsideCapture outside;
  void *address = nullptr;
  check(driver().cuMemAlloc_v2(&address, std::max<int64_t>(bytes, 1)), "allocate",
        std::to_string(bytes) + " bytes on the GPU");
  return address;
}

void freeExactly(void *address) {
  if (address)
    driver().cuMemFree_v2(address);
}

void setBytes(void *address, uint8_t value, int64_t bytes) {
  if (bytes > 0 && ready())
    check(driver().cuMemsetD8Async(address, value, bytes, currentStream()), "set memory");
}

void copyBytes(void *to, const void *from, int64_t bytes) {
  if (bytes > 0 && ready())
    check(driver().cuMemcpyAsync(to, from, bytes, currentStream()), "copy memory");
}

Workspace::Workspace(void *base, int64_t capacity)
    : base(static_cast<char *>(base)), capacity(capacity), outer(std::exchange(lent, this)) {}

Workspace::~Workspace() { lent = outer; }

void *Workspace::take(int64_t bytes) {
  constexpr int64_t kAlignment = 256;
  int64_t start = used;
  used += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  if (used <= capacity)
    return base + start;
  fail("the workspace is too small");
  return nullptr;
}

Constants::~Constants() {
  for (auto [key, copy] : copies)
    freeExactly(copy);
}

void Constants::serve(const std::function<void()> &call) {
  Constants *outer = std::exchange(servingConstants, this);
  call();
  servingConstants = outer;
}

void *Constants::deviceCopy(const void *host, int64_t bytes) {
  if (!ready())
    return nullptr;
  std::scoped_lock lock(mutex);
  void *&copy = copies[{currentContext(), host}];
  if (!copy)
    copy = allocateFilled(bytes, [&](void *fresh) { copyBytes(fresh, host, bytes); });
  return copy;
}

} // namespace ah::runtime

using namespace ah::runtime;

void *ahAllocate(int64_t bytes) {
  if (lent)
    return lent->take(bytes);
  return ready() ? allocator().allocate(bytes) : nullptr;
}

void ahFree(void *address) {
  if (address && !lent)
    allocator().free(address);
}

void *ahCounters() { return ready() ? allocator().counters() : nullptr; }

void *ahConstant(const void *host, int64_t bytes) {
  // For code that was linked into the program, and so is never unloaded.
  static auto *linked = new Constants;
  return (servingConstants ? servingConstants : linked)->deviceCopy(host, bytes);
}
