#ifndef AH_LIB_EAGER_PRODUCTCACHE_H
#define AH_LIB_EAGER_PRODUCTCACHE_H

#include "ah-c/Multiply.h"
#include "ah/Runner/ProblemSpec.h"
#include "ah/Runner/Session.h"

#include "llvm/ADT/StringMap.h"

#include <atomic>

namespace ah::eager {

/// The code for every product that differs from a given one only in where its data lie.
struct CompiledProduct {
  runner::Function function;
  /// Null on the CPU.
  void *context = nullptr;
  std::vector<std::string> remarks;
  /// Known after the first attempt to run.
  std::atomic<int64_t> workspaceBytes = 0;
  uint64_t lastUse = 0;
};

class ProductCache {
public:
  /// Compiles on the first request. Throws if that fails, or the product is wrong.
  std::shared_ptr<CompiledProduct> find(const AhProduct &product);
  /// Forgets all that was compiled, or throws if the files cannot be used.
  void configure(const std::string &heuristics, const std::string &measurements);
  std::string decisions();

private:
  std::shared_ptr<CompiledProduct> compile(const runner::ProblemSpec &spec, int device);
  std::shared_ptr<const runner::Session> sessionFor(int device);

  /// Never held while a product compiles.
  std::mutex mutex;
  uint64_t uses = 0;
  llvm::StringMap<std::shared_ptr<CompiledProduct>> products;
  std::map<int, std::shared_ptr<const runner::Session>> sessions;
  HeuristicOptions models = HeuristicOptions::fromEnvironment();
};

} // namespace ah::eager

#endif
