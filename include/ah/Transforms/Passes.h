#ifndef AH_TRANSFORMS_PASSES_H
#define AH_TRANSFORMS_PASSES_H

#include "ah/Dialect/AH/ResolveTarget.h"
#include "ah/Heuristic/Options.h"

#include <memory>

namespace mlir {
class OpPassManager;
class Pass;
} // namespace mlir

namespace ah {

class Advisor;

/// The options of every decision pass. `DecisionFlags` puts them on the command line.
struct DecisionOptions {
  /// Empty means the module's `ah.target`, else `h100`.
  std::string target;
  /// What is collected and used, and where the models and the measurements are.
  HeuristicOptions heuristics;
  /// Models that are already loaded, with `matmulRegistry()`. If set, only `collect` is read from
  /// `heuristics`.
  std::shared_ptr<const Advisor> advisor;
  /// What runs a dense product: `cublas` or `ah`. Empty means `cublas` for `--ah-pad-mm`, and `ah`
  /// for `--ah-mm` and `addDecisionPasses`.
  std::string backend;
  bool allowTf32 = false;
  /// Whether the library call may be picked where there is a generated kernel.
  bool allowExtern = true;
  /// A choice, for every decision that has one of this name.
  std::string force;
  /// If not 0, collect only the library call and this many of the best-ranked kernels.
  unsigned collectTop = 0;
  /// The most memory that padding one product may add.
  uint64_t maxPadBytes = uint64_t{2} << 30;
  /// Write `ah.decision` and `ah.features`, and change nothing else.
  bool decideOnly = false;
  /// Print a table of the contractions to standard error.
  bool summary = false;
};

std::unique_ptr<mlir::Pass> createAnnotatePass(const DecisionOptions &options = {});
std::unique_ptr<mlir::Pass> createPadMMPass(const DecisionOptions &options = {});
std::unique_ptr<mlir::Pass> createMixedMMPass(const DecisionOptions &options = {});
std::unique_ptr<mlir::Pass> createMMPass(const DecisionOptions &options = {});

/// Annotate, mixed-mm, pad-mm and mm, on a module. They share one copy of the models.
void addDecisionPasses(mlir::OpPassManager &modulePasses, const DecisionOptions &options);

/// Registers the four passes. An option that the command line leaves out comes from `defaults`.
void registerDecisionPasses(const DecisionOptions &defaults = {});

} // namespace ah

#endif
