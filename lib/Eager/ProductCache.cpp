#include "ProductCache.h"

#include "Operands.h"

#include "ah/Heuristic/Advisor.h"
#include "ah/Matmul/Features.h"
#include "ah/Runner/Failure.h"
#include "ah/Runner/Subject.h"
#include "ah/Runtime/Guest.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace ah::eager {

/// Each product's host code takes most of a megabyte. Its kernels are shared, and stay loaded.
constexpr size_t kCapacity = 1024;

/// The product without what may change from call to call.
static AhProduct kindOf(AhProduct product) {
  static_assert(std::has_unique_object_representations_v<AhProduct>);
  for (auto operand : kOperands)
    (product.*operand).data = std::bit_cast<void *>(misalignmentOf(product.*operand));
  product.result = product.stream = product.workspace = nullptr;
  product.workspaceBytes = 0;
  return product;
}

std::shared_ptr<CompiledProduct> ProductCache::find(const AhProduct &product) {
  AhProduct kind = kindOf(product);
  llvm::StringRef key(reinterpret_cast<const char *>(&kind), sizeof kind);
  if (std::scoped_lock lock(mutex); auto known = products.lookup(key)) {
    known->lastUse = ++uses;
    return known;
  }
  // A thread of its own leaves the caller's with no MLIR context, and its CUDA context as it was.
  auto compiled = std::async(std::launch::async, &ProductCache::compile, this, specOf(product),
                             static_cast<int>(product.input.device))
                      .get();
  std::scoped_lock lock(mutex);
  if (products.size() == kCapacity)
    products.erase(llvm::min_element(products, [](const auto &first, const auto &second) {
      return first.second->lastUse < second.second->lastUse;
    }));
  compiled->lastUse = ++uses;
  return products.try_emplace(key, compiled).first->second;
}

std::shared_ptr<CompiledProduct> ProductCache::compile(const runner::ProblemSpec &spec,
                                                       int device) {
  std::shared_ptr<const runner::Session> session = sessionFor(device);
  session->machine.attachThread();
  runner::Subject subject = runner::Subject::of(spec);
  auto [outline, function] =
      session->compiler.compile(subject.source, subject.adapt(session->decisions));
  return std::make_shared<CompiledProduct>(
      function, session->machine.isGpu() ? runtime::currentContext() : nullptr, outline.remarks);
}

std::shared_ptr<const runner::Session> ProductCache::sessionFor(int device) {
  std::scoped_lock lock(mutex);
  std::shared_ptr<const runner::Session> &session = sessions[device];
  if (!session) {
    runner::SessionOptions options{.decisions = {.target = device == kAhCpu ? "cpu" : "",
                                                 .heuristics = models,
                                                 // The framework has cuBLAS itself.
                                                 .allowExtern = false},
                                   .compiler = {.cacheDir = models.cacheDir},
                                   .device = device};
    options.decisions.heuristics.collect.clear();
    session = std::make_shared<const runner::Session>(options);
  }
  return session;
}

void ProductCache::configure(const std::string &heuristics, const std::string &measurements) {
  runner::orThrow(Advisor::create({.heuristicsFolder = heuristics, .measurements = measurements},
                                  matmulRegistry()));
  std::scoped_lock lock(mutex);
  models.heuristicsFolder = heuristics;
  models.measurements = measurements;
  products.clear();
  sessions.clear();
}

std::string ProductCache::decisions() {
  std::scoped_lock lock(mutex);
  std::string text;
  for (const auto &product : products)
    for (const std::string &remark : product.second->remarks)
      text += remark + "\n";
  return text;
}

} // namespace ah::eager
