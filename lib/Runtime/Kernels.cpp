#include "Driver.h"

#include "ah/Runtime/Calls.h"
#include "ah/Runtime/Runtime.h"

#include <bit>
#include <vector>

namespace ah::runtime {
namespace {

/// Options for the driver's compiler, which collect its error messages.
class JitOptions {
public:
  JitOptions() {
    constexpr int kErrorLog = 5;
    constexpr int kErrorLogSize = 6;
    keys = {kErrorLog};
    values = {log.data()};
    add(kErrorLogSize, log.size() - 1);
  }
  JitOptions(const JitOptions &) = delete;
  JitOptions &operator=(const JitOptions &) = delete;

  void add(int key, uintptr_t value) {
    keys.push_back(key);
    values.push_back(std::bit_cast<void *>(value));
  }
  std::string messages() const { return log[0] ? " (" + std::string(log.data()) + ")" : ""; }

  std::vector<int> keys;
  std::vector<void *> values;

private:
  std::array<char, 4096> log = {};
};

class KernelTable {
public:
  void provide(const std::string &name, std::string cubin) {
    std::scoped_lock lock(mutex);
    // A cubin is never replaced: the driver may read it until the kernel's first launch.
    if (Code &code = byName[name]; code.cubin.empty())
      code.cubin = std::move(cubin);
  }

  /// The kernel, loaded and allowed `sharedBytes`, or null after a failure.
  Handle prepare(const char *name, const char *ptx, int sharedBytes) {
    constexpr int kMaxDynamicShared = 8;
    std::scoped_lock lock(mutex);
    auto found = byName.find(std::string_view(name));
    Code &code = found != byName.end() ? found->second : byName[name];
    Kernel &kernel = code.loaded[{currentContext(), code.cubin.empty() ? ptx : nullptr}];
    if (!kernel.function)
      kernel.function = load(name, ptx, code.cubin);
    if (!kernel.function)
      return nullptr;
    if (sharedBytes > kernel.sharedBytes) {
      if (!check(driver().cuFuncSetAttribute(kernel.function, kMaxDynamicShared, sharedBytes),
                 "reserve shared memory for", name))
        return nullptr;
      kernel.sharedBytes = sharedBytes;
    }
    return kernel.function;
  }

private:
  struct Kernel {
    Handle function = nullptr;
    int sharedBytes = 0;
  };

  struct Code {
    std::string cubin;
    /// By context, and without a cubin also by the address of the PTX: libraries that different
    /// releases compiled may have one name for different code.
    std::map<std::pair<Handle, const void *>, Kernel> loaded;
  };

  static Handle load(const std::string &name, const char *ptx, const std::string &cubin) {
    const Driver &cuda = driver();
    OutsideCapture outside;
    Handle module = nullptr;
    // A cubin may be for another GPU of this process, or from an assembler newer than the driver.
    if (cubin.empty() ||
        cuda.cuModuleLoadDataEx(&module, cubin.data(), 0, nullptr, nullptr) != kSuccess) {
      JitOptions options;
      int status = cuda.cuModuleLoadDataEx(&module, ptx, options.keys.size(), options.keys.data(),
                                           options.values.data());
      if (!check(status, "compile", name + options.messages()))
        return nullptr;
    }
    Handle function = nullptr;
    check(cuda.cuModuleGetFunction(&function, module, name.c_str()), "load", name);
    return function;
  }

  std::mutex mutex;
  std::map<std::string, Code, std::less<>> byName;
};

KernelTable &kernelTable() {
  static auto *table = new KernelTable;
  return *table;
}

} // namespace

void provideCubin(const std::string &name, std::string cubin) {
  kernelTable().provide(name, std::move(cubin));
}

std::string assemble(const std::string &ptx) {
  constexpr int kTargetOption = 9;
  constexpr int kTarget90a = 0x10000 + 90;
  constexpr int kPtxInput = 1;
  if (!ready())
    return {};
  const Driver &cuda = driver();
  JitOptions options;
  // The linker takes its target from the context, which leaves out Hopper's own instructions.
  if (ptx.find(".target sm_90a") != std::string::npos)
    options.add(kTargetOption, kTarget90a);
  Handle link = nullptr;
  if (!check(cuda.cuLinkCreate_v2(options.keys.size(), options.keys.data(), options.values.data(),
                                  &link),
             "start the driver's compiler"))
    return {};
  void *image = nullptr;
  size_t size = 0;
  int status = cuda.cuLinkAddData_v2(link, kPtxInput, ptx.c_str(), ptx.size() + 1, "kernel.ptx", 0,
                                     nullptr, nullptr);
  if (status == kSuccess)
    status = cuda.cuLinkComplete(link, &image, &size);
  std::string cubin;
  if (check(status, "compile", "PTX" + options.messages()))
    cubin.assign(static_cast<const char *>(image), size);
  cuda.cuLinkDestroy(link);
  return cubin;
}

} // namespace ah::runtime

using namespace ah::runtime;

void ahLaunch(const char *name, const char *ptx, int32_t gridX, int32_t gridY, int32_t gridZ,
              int32_t threads, int32_t cluster, int32_t sharedBytes, int32_t dependent,
              void **arguments) {
  if (gridX == 0 || gridY == 0 || gridZ == 0 || !ready())
    return;
  Handle function = kernelTable().prepare(name, ptx, sharedBytes);
  if (!function)
    return;

  auto count = [](int32_t value) { return static_cast<uint32_t>(value); };
  std::array<LaunchAttribute, 2> attributes;
  uint32_t used = 0;
  if (cluster > 1)
    attributes[used++] = {LaunchAttribute::ClusterDimension, {count(cluster), 1, 1}};
  if (dependent)
    attributes[used++] = {LaunchAttribute::ProgrammaticStreamSerialization, {1}};
  LaunchConfig config{{count(gridX), count(gridY), count(gridZ)},
                      {count(threads), 1, 1},
                      count(sharedBytes),
                      currentStream(),
                      used != 0 ? attributes.data() : nullptr,
                      used};
  check(driver().cuLaunchKernelEx(&config, function, arguments, nullptr), "launch", name);
}
