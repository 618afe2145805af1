#ifndef AH_CODEGEN_LOWERINGOPTIONS_H
#define AH_CODEGEN_LOWERINGOPTIONS_H

#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace ah {

/// PTX by kernel name. Any number of contexts and threads may share one.
class KernelCache {
public:
  /// The PTX, or why there is none.
  struct Entry {
    std::string ptx;
    std::string error;
  };

  /// Only the first caller with this name runs `compile`; the others wait for it.
  const Entry &get(const std::string &name, const std::function<Entry()> &compile);

private:
  std::mutex mutex;
  std::map<std::string, std::shared_future<Entry>> entries;
};

struct GpuLoweringOptions {
  /// Empty for the module's `ah.target`, or else `h100`.
  std::string target;
  /// On Hopper, lets each kernel start before the previous one has ended.
  bool dependentLaunch = true;
  /// A folder that gets `NAME.ptx` for each kernel.
  std::string ptxDir;
  /// Leaves each kernel's NVVM IR in the output, in a `gpu.module`.
  bool keepKernels = false;
  /// The kernels of linalg ops take their sizes as arguments. Fewer are compiled, but they are
  /// slower.
  bool anySize = false;
  /// Null to share kernels within one module only.
  std::shared_ptr<KernelCache> cache;
};

} // namespace ah

#endif
