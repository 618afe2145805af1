#ifndef AH_LIB_RUNNER_ASSEMBLER_H
#define AH_LIB_RUNNER_ASSEMBLER_H

#include "Workers.h"

#include "ah/Runner/Compiler.h"

namespace ah::runner {

struct Ptx {
  std::string kernel;
  llvm::StringRef text;
};

/// Turns PTX into machine code on all cores, ahead of its first launch, and keeps that on disk.
class Assembler {
public:
  Assembler(const Machine &machine, const CompilerOptions &options);

  /// Returns once the runtime has each kernel's cubin. A kernel that does not assemble is left to
  /// the driver, which compiles it or gives the reason at its launch. Any thread may call it.
  void provide(std::span<const Ptx> kernels);
  std::string summary() const;

private:
  std::string cached(const std::string &ptx);
  std::string assemble(const std::string &ptx) const;

  const Machine &machine;
  /// Empty for the driver.
  std::string program;
  /// Changes when the same PTX could give another cubin.
  std::string identity;
  std::string folder;
  mutable std::mutex mutex;
  std::map<std::string, std::shared_future<void>> started;
  int assembled = 0;
  int rejected = 0;
  double seconds = 0;
  Workers workers;
};

} // namespace ah::runner

#endif
