#ifndef AH_RUNNER_COMPILER_H
#define AH_RUNNER_COMPILER_H

#include "ah/Codegen/LoweringOptions.h"
#include "ah/Heuristic/Decision.h"
#include "ah/Matmul/Problem.h"
#include "ah/Runner/Function.h"
#include "ah/Runner/Machine.h"
#include "ah/Transforms/Passes.h"

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace ah::runner {

class Assembler;

/// A module as text or bytecode.
struct Source {
  /// What messages call it.
  std::string name;
  std::string text;
  std::string entry = "main";
  /// Sizes for the entry's dynamic dimensions: one whole shape for each argument, or none.
  std::vector<std::vector<int64_t>> argumentShapes;
  /// Or as text, such as `8x768`, for only the arguments that have a dynamic size.
  std::vector<std::string> dynamicShapes;
  /// Compile for any sizes, and only call with those.
  bool keepDynamic = false;
};

struct Decision {
  std::string location;
  std::string heuristic;
  std::string choice;
  std::string source;
};

/// What the decision passes made of a source.
struct Outline {
  Signature signature;
  std::vector<Decision> decisions;
  /// One for each contraction: the reason for its decision, or why it was left alone.
  std::vector<std::string> remarks;
  /// Of each `ah.gemm`.
  std::vector<Problem> problems;
  double flops = 0;
  /// A sum in a 16-bit type was left as the user wrote it.
  bool narrowSums = false;
};

struct Compiled {
  Outline outline;
  Function function;
};

/// One region of an `ah.variants`.
struct Variant {
  std::string choice;
  /// Takes the op's operands, and gives what the region's `ah.setup` ops compute.
  std::optional<Function> setup;
  /// Takes the op's operands and then the results of `setup`.
  Function body;
  /// Why it did not compile.
  std::string error;
};

/// Whether the choice calls cuBLAS, whose first use is slow.
bool callsLibrary(const std::string &choice);

/// One `ah.variants`, ready to be timed.
struct Contest {
  DecisionId id;
  Context context;
  Signature signature;
  std::vector<Variant> variants;
  size_t selected = 0;
};

struct CompilerOptions {
  bool dependentLaunch = true;
  std::string ptxDir;
  /// A `ptxas` program, or `driver`. Empty means the `ptxas` on the path, if there is one.
  std::string assembler;
  /// Where assembled kernels are kept between runs. Empty for nowhere.
  std::string cacheDir;
};

/// Compiles sources for one machine, on any number of threads. Kernels are shared among them.
class Compiler {
public:
  /// `target` is what GPU code is generated for.
  Compiler(const Machine &machine, const Target &target, const CompilerOptions &options);
  ~Compiler();

  Outline outline(const Source &source, const DecisionOptions &options) const;

  /// Each `ah.variants` becomes its selected region, or the choice that `winners` has under the
  /// key of its features.
  Compiled compile(const Source &source, const DecisionOptions &options,
                   const std::map<std::string, std::string> &winners = {}) const;

  /// The contests of the decisions that `options` collects, other than those that are `known`.
  std::vector<Contest> contests(const Source &source, const DecisionOptions &options,
                                const std::function<bool(const Contest &)> &known = {}) const;
  /// The selected region of each of those contests.
  std::vector<size_t> selections(const Source &source, const DecisionOptions &options) const;

  /// The entry as docs/numerics.md describes, on the `tracked()` form of each element type.
  Function reference(const Source &source, const Outline &outline, bool allowTf32) const;

  /// Every public function, with nothing decided.
  std::map<std::string, EntryPoint> library(const Source &source) const;

  /// Says how long assembling took, if anything was assembled.
  std::string assemblySummary() const;

private:
  enum class Purpose : uint8_t { User, Tools, Reference };

  /// Lowers and loads `module`, whose public functions it returns.
  std::map<std::string, EntryPoint> load(mlir::ModuleOp module, Purpose purpose) const;

  const Machine &machine;
  const Target &target;
  GpuLoweringOptions lowering;
  std::unique_ptr<Assembler> assembler;
};

} // namespace ah::runner

#endif
