#include "ah-c/Multiply.h"

#include "Operands.h"
#include "ProductCache.h"

#include "ah/Runner/Failure.h"
#include "ah/Runtime/Guest.h"

using namespace ah;
using namespace ah::eager;

static thread_local std::string lastError;

// Never destroyed: other threads may still multiply at exit.
static ProductCache &cache() {
  static auto *instance = new ProductCache;
  return *instance;
}

static void call(const runner::Function &function, const AhProduct &product) {
  llvm::SmallVector<void *, kOperands.size() + 1> addresses;
  for (auto operand : kOperands)
    if (const AhMatrix &matrix = product.*operand; matrix.type != AhAbsent)
      addresses.push_back(matrix.data);
  addresses.push_back(product.result);
  function.call(addresses);
}

static int64_t multiply(const AhProduct &product) {
  std::shared_ptr<CompiledProduct> compiled = cache().find(product);
  if (int64_t needed = compiled->workspaceBytes; needed > product.workspaceBytes)
    return needed;

  std::optional<runtime::StreamScope> scope;
  if (compiled->context)
    scope.emplace(compiled->context, product.stream);
  runtime::Workspace workspace(product.workspace, product.workspaceBytes);
  call(compiled->function, product);
  std::optional<std::string> error = runtime::takeError();
  if (workspace.requested() > product.workspaceBytes)
    return compiled->workspaceBytes = workspace.requested();
  if (error)
    throw runner::Failure(*error);
  return 0;
}

template <typename T>
static T orElse(T failed, auto work) {
  try {
    return work();
  } catch (const std::exception &failure) {
    lastError = failure.what();
    return failed;
  }
}

int64_t ahMultiply(const AhProduct *product) {
  return orElse<int64_t>(-1, [&] { return multiply(*product); });
}

const char *ahMultiplyError() { return lastError.c_str(); }

bool ahReadsInPlace(const AhProduct *product, int32_t operand) {
  return readsInPlace(*product, operand);
}

bool ahMultiplyConfigure(const char *heuristics, const char *measurements) {
  return orElse(false, [&] {
    cache().configure(heuristics, measurements);
    return true;
  });
}

const char *ahMultiplyDecisions() {
  static thread_local std::string text;
  text = cache().decisions();
  return text.c_str();
}
