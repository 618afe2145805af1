// The part of the CUDA driver API that we use, declared here so that no toolkit is needed to build.
#ifndef AH_LIB_RUNTIME_DRIVER_H
#define AH_LIB_RUNTIME_DRIVER_H

#include "ah/Runtime/Guest.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ah::runtime {

/// Any of the driver's opaque pointers: a context, stream, module, function, event or graph.
using Handle = void *;

constexpr int kSuccess = 0;
constexpr int kOutOfMemory = 2;

/// `CUlaunchAttribute`.
struct LaunchAttribute {
  enum Id : uint8_t { ClusterDimension = 4, ProgrammaticStreamSerialization = 6 };
  uint32_t id = 0;
  alignas(8) std::array<uint32_t, 16> value = {};
};

/// `CUlaunchConfig`.
struct LaunchConfig {
  std::array<uint32_t, 3> grid;
  std::array<uint32_t, 3> block;
  uint32_t sharedBytes;
  Handle stream;
  LaunchAttribute *attributes;
  uint32_t attributeCount;
};

static_assert(sizeof(LaunchAttribute) == 72 && sizeof(LaunchConfig) == 56);

// Every one of these exists, under this name, since CUDA 12.0.
#define AH_DRIVER_FUNCTIONS(F)                                                                     \
  F(cuInit, unsigned)                                                                              \
  F(cuDriverGetVersion, int *)                                                                     \
  F(cuGetErrorString, int, const char **)                                                          \
  F(cuDeviceGet, int *, int)                                                                       \
  F(cuDeviceGetName, char *, int, int)                                                             \
  F(cuDeviceGetAttribute, int *, int, int)                                                         \
  F(cuDeviceTotalMem_v2, size_t *, int)                                                            \
  F(cuDevicePrimaryCtxRetain, Handle *, int)                                                       \
  F(cuCtxGetCurrent, Handle *)                                                                     \
  F(cuCtxSetCurrent, Handle)                                                                       \
  F(cuStreamCreate, Handle *, unsigned)                                                            \
  F(cuStreamDestroy_v2, Handle)                                                                    \
  F(cuStreamSynchronize, Handle)                                                                   \
  F(cuStreamBeginCapture_v2, Handle, int)                                                          \
  F(cuStreamEndCapture, Handle, Handle *)                                                          \
  F(cuStreamGetCaptureInfo_v2, Handle, int *, uint64_t *, Handle *, const Handle **, size_t *)     \
  F(cuThreadExchangeStreamCaptureMode, int *)                                                      \
  F(cuGraphInstantiateWithFlags, Handle *, Handle, uint64_t)                                       \
  F(cuGraphUpload, Handle, Handle)                                                                 \
  F(cuGraphLaunch, Handle, Handle)                                                                 \
  F(cuGraphDestroy, Handle)                                                                        \
  F(cuGraphExecDestroy, Handle)                                                                    \
  F(cuEventCreate, Handle *, unsigned)                                                             \
  F(cuEventRecord, Handle, Handle)                                                                 \
  F(cuEventElapsedTime, float *, Handle, Handle)                                                   \
  F(cuEventDestroy_v2, Handle)                                                                     \
  F(cuMemGetInfo_v2, size_t *, size_t *)                                                           \
  F(cuMemAlloc_v2, void **, size_t)                                                                \
  F(cuMemFree_v2, void *)                                                                          \
  F(cuMemcpyAsync, void *, const void *, size_t, Handle)                                           \
  F(cuMemsetD8Async, void *, unsigned char, size_t, Handle)                                        \
  F(cuMemsetD2D8Async, void *, size_t, unsigned char, size_t, size_t, Handle)                      \
  F(cuLinkCreate_v2, unsigned, int *, void **, Handle *)                                           \
  F(cuLinkAddData_v2, Handle, int, const void *, size_t, const char *, unsigned, int *, void **)   \
  F(cuLinkComplete, Handle, void **, size_t *)                                                     \
  F(cuLinkDestroy, Handle)                                                                         \
  F(cuModuleLoadDataEx, Handle *, const void *, unsigned, int *, void **)                          \
  F(cuModuleGetFunction, Handle *, Handle, const char *)                                           \
  F(cuFuncSetAttribute, Handle, int, int)                                                          \
  F(cuLaunchKernelEx, const LaunchConfig *, Handle, void **, void **)                              \
  F(cuTensorMapEncodeTiled, void *, int, uint32_t, void *, const int64_t *, const int64_t *,       \
    const int32_t *, const uint32_t *, int, int, int, int)

struct Driver {
#define AH_DECLARE(name, ...) int (*name)(__VA_ARGS__) = nullptr;
  AH_DRIVER_FUNCTIONS(AH_DECLARE) // NOLINT(readability-identifier-naming): the driver's names.
#undef AH_DECLARE
  /// Why the driver cannot be used; empty if it can.
  std::string problem;
};

/// Opened on first use. Call its functions only after `ready`, or with a handle that it gave.
const Driver &driver();

/// Whether work can be issued: nothing has failed, and this thread has a context.
bool ready();
Handle currentStream();

/// Keeps `message` as the thread's failure, unless it has one.
void fail(std::string message);
/// Whether `status` is success. Otherwise fails with "cannot `action`" and the driver's reason.
bool check(int status, std::string_view action, std::string_view detail = {});

/// The id of the capture that the current stream is in, or 0.
uint64_t currentCapture();
/// Gives the temporaries of a capture whose graph is gone back to the current stream.
void releaseCapture(uint64_t capture);

/// While it lives, this thread may allocate and load although a graph is being captured.
class OutsideCapture {
public:
  OutsideCapture() { driver().cuThreadExchangeStreamCaptureMode(&mode); }
  OutsideCapture(const OutsideCapture &) = delete;
  OutsideCapture &operator=(const OutsideCapture &) = delete;
  ~OutsideCapture() { driver().cuThreadExchangeStreamCaptureMode(&mode); }

  static constexpr int kRelaxedMode = 2;

private:
  int mode = kRelaxedMode;
};

} // namespace ah::runtime

#endif
