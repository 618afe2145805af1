#ifndef AH_TRANSFORMS_DECISIONFLAGS_H
#define AH_TRANSFORMS_DECISIONFLAGS_H

#include "ah/Transforms/Passes.h"

#include "mlir/Pass/PassOptions.h"
#include "llvm/ADT/StringExtras.h"

namespace ah {

/// The names of a comma list. Warns of each that is neither one of our decisions nor `expected`.
std::vector<std::string> decisionNames(std::string_view list, llvm::ArrayRef<std::string> expected);

/// `DecisionOptions` on the command line. `Owner` is `mlir::Pass` or `mlir::detail::PassOptions`:
///
///     struct MyFlags : mlir::PassPipelineOptions<MyFlags> {
///       DecisionFlags<mlir::detail::PassOptions> decisions{*this};
///     };
template <typename Owner>
class DecisionFlags {
public:
  explicit DecisionFlags(Owner &owner) : owner(owner) {}

  /// `options`, with each flag that was given in place of its field.
  DecisionOptions over(DecisionOptions options) const {
    forEachPlain(*this, options, [](const auto &flag, auto &field) {
      if (flag.hasValue())
        field = flag.getValue();
    });
    HeuristicOptions &models = options.heuristics;
    if (collect.hasValue())
      models.collect = decisionNames(collect.getValue(), models.collect);
    if (use.hasValue() && use.getValue() == kEvery)
      models.use.reset();
    else if (use.hasValue())
      models.use = decisionNames(use.getValue(), models.use.value_or(std::vector<std::string>()));
    return options;
  }

  /// Sets every flag, so that a printed pipeline can be run again.
  void assign(const DecisionOptions &options) {
    forEachPlain(*this, options, [](auto &flag, const auto &field) { flag = field; });
    collect = llvm::join(options.heuristics.collect, ",");
    use = options.heuristics.use ? llvm::join(*options.heuristics.use, ",") : kEvery;
  }

private:
  template <typename T>
  using Flag = typename Owner::template Option<T>;
  using Help = llvm::cl::desc;
  static constexpr const char *kEvery = "all";

  static void forEachPlain(auto &flags, auto &options, auto visit) {
    visit(flags.target, options.target);
    visit(flags.heuristics, options.heuristics.heuristicsFolder);
    visit(flags.measurements, options.heuristics.measurements);
    visit(flags.backend, options.backend);
    visit(flags.allowTf32, options.allowTf32);
    visit(flags.allowExtern, options.allowExtern);
    visit(flags.force, options.force);
    visit(flags.collectTop, options.collectTop);
    visit(flags.maxPadBytes, options.maxPadBytes);
    visit(flags.decideOnly, options.decideOnly);
    visit(flags.summary, options.summary);
  }

  Owner &owner;
  Flag<std::string> target{owner, "target",
                           Help("h100, h200, a100, a10 or cpu (default: the module's, else h100)")};
  Flag<std::string> collect{owner, "collect",
                            Help("Decisions to emit as ah.variants, separated by commas")};
  Flag<std::string> use{owner, "use",
                        Help("Decisions that may ask a model, separated by commas (default: all)")};
  Flag<std::string> heuristics{owner, "heuristics",
                               Help("A folder of models (default: the shipped ones)")};
  Flag<std::string> measurements{owner, "measurements",
                                 Help("A log whose exact matches come before any model")};
  Flag<std::string> backend{owner, "backend", Help("What runs a dense product: cublas or ah")};
  Flag<bool> allowTf32{owner, "allow-tf32", Help("Let f32 operands be rounded to TF32")};
  Flag<bool> allowExtern{owner, "allow-extern",
                         Help("Let cuBLAS be picked over generated kernels (default: true)")};
  Flag<std::string> force{owner, "force",
                          Help("Take this choice: orig, pad, extern or a kernel's name")};
  Flag<unsigned> collectTop{
      owner, "collect-top",
      Help("Collect only this many of the best-ranked kernels (default: all)")};
  Flag<uint64_t> maxPadBytes{
      owner, "max-pad-bytes",
      Help("The most memory that padding one product may add (default: 2 GiB)")};
  Flag<bool> decideOnly{owner, "decide-only",
                        Help("Write the decisions as attributes and change nothing else")};
  Flag<bool> summary{owner, "summary", Help("Print a table of the contractions to standard error")};
};

} // namespace ah

#endif
