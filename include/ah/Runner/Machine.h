#ifndef AH_RUNNER_MACHINE_H
#define AH_RUNNER_MACHINE_H

#include "ah/Matmul/Target.h"
#include "ah/Runtime/Runtime.h"

#include <memory>

namespace ah::runner {

int64_t hostMemoryBytes();

/// Where compiled code runs and its buffers lie: this CPU, or a stream of one GPU. It belongs to
/// the thread that made it.
class Machine {
public:
  /// Without `gpu`, the CPU. Without `guards`, each buffer is an allocation of its exact size.
  Machine(std::optional<int> gpu, bool guards);

  bool isGpu() const { return ordinal.has_value(); }
  bool hasGuards() const { return guards; }
  const runtime::DeviceInfo &info() const { return device; }
  /// The target that suits this machine best.
  const Target &target() const;
  /// Lets the calling thread compile for this machine with its driver.
  void attachThread() const;

  /// Throws if `what` cannot fit, before any of it is touched.
  void requireRoom(int64_t bytes, const std::string &what) const;
  std::shared_ptr<char> allocate(int64_t bytes) const;
  void set(void *address, uint8_t value, int64_t bytes) const;
  /// Either side may be in host memory; `synchronize` before using or releasing that side.
  void copy(void *to, const void *from, int64_t bytes) const;
  /// Waits for all work, and throws the first failure among it.
  void synchronize() const;

private:
  std::optional<int> ordinal;
  bool guards;
  runtime::DeviceInfo device;
};

/// Memory between two guards of 0xFF bytes, which read as NaN in every float type.
class Buffer {
public:
  Buffer(const Machine &machine, int64_t bytes);

  char *data() const { return storage.get() + guardBytes; }
  int64_t size() const { return bytes; }
  /// Sets the contents to 0xFF too.
  void poison() const;
  void restoreGuards() const;
  /// Where a guard was written, such as "6 bytes past its end"; nothing if both are whole.
  std::optional<std::string> damage() const;

private:
  const Machine *machine;
  int64_t bytes;
  int64_t guardBytes;
  std::shared_ptr<char> storage;
};

} // namespace ah::runner

#endif
