// Stands in for libcuda.so.1, so that the host side of the GPU path runs without a GPU. Memory is
// the host's and kernels do nothing, but the driver's rules about contexts, captures and shared
// memory are enforced. A kernel whose name contains $FAKE_CUDA_FAULT faults, one with
// $FAKE_CUDA_HANG hangs, and each launch takes 2 microseconds. With $FAKE_CUDA_SMALL the GPU is an
// L4, not an H100.
#include "FakeDriver.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <mutex>
#include <thread>
#include <utility>

using ah::runtime::Handle;
using ah::runtime::LaunchConfig;

namespace {

constexpr int kInvalidValue = 1;
constexpr int kInvalidContext = 201;
constexpr int kNotFound = 500;
constexpr int kIllegalAddress = 700;
constexpr int kNotWhileCapturing = 900;

struct Kernel {
  std::string name;
  int sharedBytes = 48 << 10;
};

struct Stream {
  /// Launches so far, while a graph is captured.
  int *graph = nullptr;
};

Stream defaultStream;
int context = 0;
uint64_t captures = 0;
bool capturing = false;
bool faulted = false;
int launches = 0;
thread_local Handle threadContext = nullptr;
thread_local int captureMode = 0;

const bool isSmall = std::getenv("FAKE_CUDA_SMALL") != nullptr;
const int mostSharedBytes = isSmall ? 101376 : 232448;

/// The handles up to 2 are the default streams.
Stream &streamOf(Handle stream) {
  return reinterpret_cast<uintptr_t>(stream) > 2 ? *static_cast<Stream *>(stream) : defaultStream;
}

int status() {
  if (!threadContext)
    return kInvalidContext;
  return faulted ? kIllegalAddress : 0;
}

int statusOutsideCapture() { return capturing && captureMode != 2 ? kNotWhileCapturing : status(); }

bool named(const char *variable, const std::string &name) {
  const char *part = std::getenv(variable);
  return part && name.find(part) != std::string::npos;
}

template <typename T>
int give(T *out, T value) {
  *out = value;
  return 0;
}

template <typename T>
int destroy(Handle handle) {
  delete static_cast<T *>(handle);
  return 0;
}

} // namespace

FakeRecord &fakeRecord() {
  static FakeRecord record;
  return record;
}

// NOLINTBEGIN(readability-identifier-naming): the names are the driver's.
extern "C" {

int cuInit(unsigned) { return 0; }
int cuDriverGetVersion(int *version) { return give(version, 13000); }
int cuGetErrorString(int, const char **text) { return give(text, "the fake driver refuses"); }
int cuDeviceGet(int *device, int ordinal) { return ordinal == 0 ? give(device, 0) : kInvalidValue; }
int cuDeviceGetAttribute(int *value, int which, int) {
  if (which == 97)
    return give(value, mostSharedBytes);
  int capability = isSmall ? 89 : 90;
  return give(value, which == 75 ? capability / 10 : capability % 10);
}
int cuDeviceTotalMem_v2(size_t *bytes, int) { return give(bytes, size_t{8} << 30); }
int cuDevicePrimaryCtxRetain(Handle *out, int) { return give<Handle>(out, &context); }
int cuCtxGetCurrent(Handle *out) { return give(out, threadContext); }
int cuCtxSetCurrent(Handle current) { return give(&threadContext, current); }
int cuDeviceGetName(char *name, int size, int) {
  std::strncpy(name, isSmall ? "NVIDIA L4" : "NVIDIA H100 80GB HBM3", size);
  return 0;
}

int cuStreamCreate(Handle *out, unsigned) {
  static std::mutex mutex;
  static std::list<Stream> streams;
  std::scoped_lock lock(mutex);
  return give<Handle>(out, &streams.emplace_back());
}
int cuStreamDestroy_v2(Handle) { return 0; }
int cuStreamSynchronize(Handle stream) {
  return streamOf(stream).graph ? kNotWhileCapturing : status();
}
int cuThreadExchangeStreamCaptureMode(int *mode) {
  std::swap(*mode, captureMode);
  return 0;
}
int cuStreamBeginCapture_v2(Handle stream, int) {
  if (!stream || capturing)
    return kNotWhileCapturing;
  capturing = true;
  ++captures;
  return give(&streamOf(stream).graph, new int(0));
}
int cuStreamEndCapture(Handle stream, Handle *graph) {
  capturing = false;
  return give<Handle>(graph, std::exchange(streamOf(stream).graph, nullptr));
}
int cuStreamGetCaptureInfo_v2(Handle stream, int *active, uint64_t *id, Handle *, const Handle **,
                              size_t *) {
  *id = captures;
  return give(active, streamOf(stream).graph ? 1 : 0);
}
int cuGraphInstantiateWithFlags(Handle *out, Handle graph, uint64_t) {
  return give<Handle>(out, new int(*static_cast<int *>(graph)));
}
int cuGraphUpload(Handle, Handle) { return status(); }
int cuGraphLaunch(Handle graph, Handle) {
  launches += *static_cast<int *>(graph);
  return status();
}
int cuGraphDestroy(Handle graph) { return destroy<int>(graph); }
int cuGraphExecDestroy(Handle graph) { return destroy<int>(graph); }

int cuEventCreate(Handle *out, unsigned) { return give<Handle>(out, new int(0)); }
int cuEventRecord(Handle event, Handle) { return give(static_cast<int *>(event), launches); }
int cuEventDestroy_v2(Handle event) { return destroy<int>(event); }
int cuEventElapsedTime(float *milliseconds, Handle begin, Handle end) {
  int count = *static_cast<int *>(end) - *static_cast<int *>(begin);
  return give(milliseconds, 0.002F * static_cast<float>(count));
}

int cuMemGetInfo_v2(size_t *available, size_t *total) {
  *available = *total = fakeRecord().memoryBytes;
  for (auto [block, size] : fakeRecord().allocations)
    *available -= std::min(size, *available);
  return status();
}
int cuMemAlloc_v2(void **address, size_t bytes) {
  if (int refused = statusOutsideCapture())
    return refused;
  size_t available = 0;
  size_t total = 0;
  cuMemGetInfo_v2(&available, &total);
  if (bytes > available)
    return ah::runtime::kOutOfMemory;
  *address = ::operator new(bytes, std::align_val_t{256});
  fakeRecord().allocations[*address] = bytes;
  return 0;
}
int cuMemFree_v2(void *address) {
  if (capturing && captureMode != 2)
    return kNotWhileCapturing;
  fakeRecord().allocations.erase(address);
  ::operator delete(address, std::align_val_t{256});
  return 0;
}
int cuMemcpyAsync(void *to, const void *from, size_t bytes, Handle stream) {
  if (!streamOf(stream).graph)
    std::memcpy(to, from, bytes);
  return status();
}
int cuMemsetD8Async(void *to, unsigned char value, size_t bytes, Handle) {
  std::memset(to, value, bytes);
  return status();
}
int cuMemsetD2D8Async(void *to, size_t pitch, unsigned char value, size_t width, size_t height,
                      Handle) {
  for (size_t row = 0; row < height; ++row)
    std::memset(static_cast<char *>(to) + row * pitch, value, width);
  return status();
}

// The "cubin" of some PTX is that PTX.
int cuLinkCreate_v2(unsigned, int *, void **, Handle *out) {
  return threadContext ? give<Handle>(out, new std::string) : kInvalidContext;
}
int cuLinkAddData_v2(Handle link, int, const void *ptx, size_t size, const char *, unsigned, int *,
                     void **) {
  return give(static_cast<std::string *>(link), std::string(static_cast<const char *>(ptx), size));
}
int cuLinkComplete(Handle link, void **image, size_t *size) {
  *size = static_cast<std::string *>(link)->size();
  return give<void *>(image, static_cast<std::string *>(link)->data());
}
int cuLinkDestroy(Handle link) { return destroy<std::string>(link); }
int cuModuleLoadDataEx(Handle *out, const void *image, unsigned, int *, void **) {
  *out = &fakeRecord().modules.emplace_back(static_cast<const char *>(image));
  return statusOutsideCapture();
}
int cuModuleGetFunction(Handle *out, Handle module, const char *name) {
  static std::list<Kernel> kernels;
  const auto &image = *static_cast<std::string *>(module);
  if (!image.starts_with("\177ELF") &&
      image.find(std::string(".entry ") + name) == std::string::npos)
    return kNotFound;
  return give<Handle>(out, &kernels.emplace_back(Kernel{name}));
}
int cuFuncSetAttribute(Handle function, int which, int value) {
  if (which != 8)
    return 0;
  return value > mostSharedBytes ? kInvalidValue
                                 : give(&static_cast<Kernel *>(function)->sharedBytes, value);
}
int cuLaunchKernelEx(const LaunchConfig *config, Handle function, void **, void **) {
  const auto &kernel = *static_cast<Kernel *>(function);
  if (static_cast<int>(config->sharedBytes) > kernel.sharedBytes || config->grid[1] > 65535)
    return kInvalidValue;
  int before = status();
  fakeRecord().attributes.assign(config->attributes, config->attributes + config->attributeCount);
  int *graph = streamOf(config->stream).graph;
  ++(graph ? *graph : launches);
  faulted |= named("FAKE_CUDA_FAULT", kernel.name);
  if (named("FAKE_CUDA_HANG", kernel.name))
    std::this_thread::sleep_for(std::chrono::hours(1));
  return before;
}

int cuTensorMapEncodeTiled(void *map, int type, uint32_t rank, void *address, const int64_t *sizes,
                           const int64_t *strides, const int32_t *box, const uint32_t *, int,
                           int swizzle, int, int) {
  constexpr int kTf32 = 11;
  int rowBytes = box[0] << (type == kTf32 ? 2 : type);
  bool valid = reinterpret_cast<uintptr_t>(map) % 64 == 0 &&
               reinterpret_cast<uintptr_t>(address) % 16 == 0 && rowBytes % 16 == 0 &&
               (swizzle == 0 || rowBytes <= 16 << swizzle);
  for (uint32_t i = 0; i < rank; ++i)
    valid = valid && sizes[i] > 0 && box[i] > 0 && box[i] <= 256 &&
            (i == 0 || strides[i - 1] % 16 == 0);
  // Any change in these gives another map.
  std::array<int64_t, 16> fields = {reinterpret_cast<intptr_t>(address), type + 16 * swizzle};
  std::copy_n(sizes, rank, &fields[2]);
  std::copy_n(strides, rank - 1, &fields[7]);
  std::copy_n(box, rank, &fields[11]);
  std::memcpy(map, fields.data(), sizeof fields);
  ++fakeRecord().tensorMaps;
  return valid ? status() : kInvalidValue;
}
}
// NOLINTEND(readability-identifier-naming)

#define AH_CHECK_TYPE(name, ...) static_assert(std::is_same_v<decltype(name), int(__VA_ARGS__)>);
AH_DRIVER_FUNCTIONS(AH_CHECK_TYPE)
