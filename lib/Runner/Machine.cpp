#include "ah/Runner/Machine.h"

#include "ah/Runner/Failure.h"
#include "ah/Runner/Supervisor.h"
#include "ah/Runtime/Calls.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstring>
#include <unistd.h>

namespace ah::runner {

constexpr uint8_t kPoison = 0xFF;
constexpr int64_t kGuardBytes = 16 << 10;

int64_t hostMemoryBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

Machine::Machine(std::optional<int> gpu, bool guards) : ordinal(gpu), guards(guards) {
  if (!gpu) {
    device = {.name = "cpu", .memoryBytes = hostMemoryBytes()};
    return;
  }
  device = runtime::useDevice(*gpu);
  runtime::setStream(runtime::createStream());
  std::optional<std::string> error = runtime::takeError();
  if (!error && device.capability < 80)
    error = device.name + " is older than compute capability 8.0";
  if (error)
    throw Failure(*error + "; use --target cpu to run without a GPU");
}

const Target &Machine::target() const {
  for (const Target &known : allTargets())
    if (known.deviceName == device.name)
      return known;
  if (device.capability == 90)
    return *findTarget("h100");
  // The code of the others runs on any later GPU that has the shared memory. The smallest is last.
  const Target *nearest = nullptr;
  for (const Target &known : allTargets())
    if (!known.isCpu() && !known.isHopper() &&
        (!nearest || nearest->sharedMemoryBytes > device.sharedBytes))
      nearest = &known;
  return *nearest;
}

void Machine::attachThread() const {
  if (ordinal)
    runtime::useDevice(*ordinal);
}

void Machine::requireRoom(int64_t bytes, const std::string &what) const {
  if (bytes > device.memoryBytes)
    throw Failure(
        llvm::formatv("{0} would take {1:F1} GB, which is more than the memory of {2}, {3:F1} GB",
                      what, static_cast<double>(bytes) / 1e9, device.name,
                      static_cast<double>(device.memoryBytes) / 1e9));
}

std::shared_ptr<char> Machine::allocate(int64_t bytes) const {
  requireRoom(bytes, "a buffer");
  if (!isGpu()) {
    constexpr std::align_val_t kAlignment{256};
    return {static_cast<char *>(::operator new(bytes, kAlignment)),
            [](char *address) { ::operator delete(address, kAlignment); }};
  }
  void *address = guards ? ahAllocate(bytes) : runtime::allocateExactly(bytes);
  if (!address)
    synchronize();
  return {static_cast<char *>(address), guards ? ahFree : runtime::freeExactly};
}

void Machine::set(void *address, uint8_t value, int64_t bytes) const {
  if (isGpu())
    runtime::setBytes(address, value, bytes);
  else
    std::memset(address, value, bytes);
}

void Machine::copy(void *to, const void *from, int64_t bytes) const {
  if (isGpu())
    runtime::copyBytes(to, from, bytes);
  else
    std::memcpy(to, from, bytes);
}

void Machine::synchronize() const {
  if (isGpu())
    runtime::synchronize();
  if (std::optional<std::string> error = runtime::takeError()) {
    // A kernel's fault comes back from every later call; a refused call does not.
    runtime::synchronize();
    if (runtime::takeError())
      throw Fault(*error);
    throw Failure(*error);
  }
  feedWatchdog();
}

Buffer::Buffer(const Machine &machine, int64_t bytes)
    : machine(&machine), bytes(bytes), guardBytes(machine.hasGuards() ? kGuardBytes : 0),
      storage(machine.allocate(bytes + 2 * guardBytes)) {
  restoreGuards();
}

void Buffer::poison() const { machine->set(storage.get(), kPoison, bytes + 2 * guardBytes); }

void Buffer::restoreGuards() const {
  machine->set(storage.get(), kPoison, guardBytes);
  machine->set(data() + bytes, kPoison, guardBytes);
}

std::optional<std::string> Buffer::damage() const {
  std::string before(guardBytes, 0);
  std::string after(guardBytes, 0);
  machine->copy(before.data(), storage.get(), guardBytes);
  machine->copy(after.data(), data() + bytes, guardBytes);
  machine->synchronize();
  if (size_t at = after.find_first_not_of(static_cast<char>(kPoison)); at != std::string::npos)
    return std::to_string(at) + " bytes past its end";
  if (size_t at = before.find_last_not_of(static_cast<char>(kPoison)); at != std::string::npos)
    return std::to_string(guardBytes - at) + " bytes before its start";
  return std::nullopt;
}

} // namespace ah::runner
