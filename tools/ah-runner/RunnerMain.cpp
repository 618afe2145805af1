#include "../Version.h"

#include "ah/Runner/AheadOfTime.h"
#include "ah/Runner/Commands.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

namespace {

using namespace ah::runner;
namespace cl = llvm::cl;
using Help = cl::desc;
using Text = cl::opt<std::string>;
using Texts = cl::list<std::string>;
using Switch = cl::opt<bool>;

struct Flags {
  cl::SubCommand run{"run", "Compile and run one function"};
  cl::SubCommand sweep{"sweep", "Run every candidate kernel of some problems"};
  cl::SubCommand collect{"collect", "Time a decision's choices into a log"};
  cl::SubCommand compile{"compile", "Write an object file or a shared library, and its C header"};
  cl::SubCommandGroup every{&run, &sweep, &collect, &compile};
  cl::SubCommandGroup running{&run, &sweep, &collect};
  cl::SubCommandGroup forcing{&run, &sweep, &compile};
  cl::SubCommandGroup checking{&run, &sweep};
  cl::SubCommandGroup listing{&sweep, &collect};
  cl::SubCommandGroup naming{&sweep, &collect, &compile};
  cl::SubCommandGroup logging{&run, &collect};

  Text target{"target", cl::sub(every),
              Help("h100, h200, a100, a10 or cpu (default: the GPU present)")};
  cl::opt<int> device{"device", cl::sub(running), Help("The number of the GPU (default: 0)")};
  Text entry{"entry", cl::sub(running), cl::init("main"), Help("The function (default: main)")};
  cl::opt<uint64_t> seed{"seed", cl::sub(running), Help("For inputs and samples (default: 0)")};
  Switch json{"json", cl::sub(running), Help("Print JSON, one object a line")};
  Text backend{"backend", cl::sub(every), Help("What runs a dense product: ah or cublas")};
  Text force{"force", cl::sub(forcing),
             Help("Take this choice: orig, pad, extern or a kernel's name")};
  Switch allowExtern{
      "allow-extern", cl::sub(every), cl::init(true),
      Help("Let cuBLAS be picked over generated kernels (default: unless compiling)")};
  Switch allowTf32{"allow-tf32", cl::sub(every), Help("Let f32 operands be rounded to TF32")};
  Text heuristics{"heuristics", cl::sub(every), Help("A folder of models")};
  Text measurements{"measurements", cl::sub(every), Help("A log that comes before any model")};
  Switch noDependentLaunch{"no-dependent-launch", cl::sub(every),
                           Help("Start each kernel only after the previous one has ended")};
  Text ptxDir{"ptx-dir", cl::sub(every), Help("A folder that gets each kernel's PTX")};
  Text assembler{"assembler", cl::sub(running),
                 Help("A ptxas program, or 'driver' (default: ptxas if it is on the path)")};
  Text log{"o", cl::sub(logging), Help("The log (default: AH_LOG_PATH, else in the cache folder)")};

  Switch verify{"verify", cl::sub(checking), Help("Compare with a reference that sums in f64")};
  Switch bench{"bench", cl::sub(checking), Help("Time it")};
  Switch onCpu{"on-cpu", cl::sub(checking), Help("Decide for a GPU, and run that IR on the CPU")};
  Switch noGuards{"no-guards", cl::sub(checking),
                  Help("Exact allocations in one process, for compute-sanitizer")};

  Text file{cl::Positional, cl::sub(run), cl::Required, Help("FILE")};
  Texts inputs{"input", cl::sub(run), Help("A .npy file for the next argument (default: random)")};
  Texts outputs{"output", cl::sub(run), Help("A .npy file for the next result")};
  Texts shapes{"shape", cl::sub(running), Help("8x768, for the next argument with a dynamic size")};
  Switch keepDynamic{"keep-dynamic", cl::sub(run), Help("Compile for any sizes, not for these")};
  Switch autotune{"autotune", cl::sub(run), Help("Time the best-ranked choices; run the fastest")};
  cl::opt<unsigned> top{"top-k", cl::sub(run), cl::init(10),
                        Help("How many choices --autotune times (default: 10)")};

  Text output{"o", cl::sub(compile), cl::Required, Help("NAME.o or libNAME.so")};
  Text prefix{"prefix", cl::sub(compile), Help("Starts each function's name (default: NAME)")};

  Text decision{cl::Positional, cl::sub(collect), cl::Required, Help("NAME")};
  Texts files{cl::Positional, cl::sub(naming), Help("[FILE...]")};
  Texts problems{"problem", cl::sub(naming), Help("m=8,k=1024,n=1024,lhs=f16,rhs=i8,layout=nt")};
  Texts problemLists{"problems", cl::sub(listing), Help("A file with one problem a line")};
  cl::opt<double> maxSeconds{"max-seconds", cl::sub(listing), Help("Start no problem after this")};
  cl::opt<int> maxFaults{"max-faults", cl::sub(listing), cl::init(Limits{}.maxFaults),
                         Help("Give up after this many faults and hangs (default: 20)")};
  cl::opt<unsigned> timeout{"timeout", cl::sub(listing),
                            Help("Seconds until a kernel counts as hung (default: 5; CPU: 600)")};

  Text only{"only", cl::sub(sweep), Help("Only the candidates that match this expression")};
  Texts also{"also", cl::sub(sweep), cl::CommaSeparated, Help("More kernels, where legal")};
  Switch pick{"pick", cl::sub(sweep), Help("Only the default pipeline's own pick")};

  cl::opt<Sampler::Kind> sampler{
      "sampler", cl::sub(collect), Help("Where the problems come from"),
      cl::values(clEnumValN(Sampler::Kind::Wide, "wide", "Model-like, ragged and small (default)"),
                 clEnumValN(Sampler::Kind::PyTorch, "pytorch", "PyTorch's generator"))};
  cl::opt<unsigned> samples{"num-samples", cl::sub(collect), cl::init(1000),
                            Help("Problems, over all shards (default: 1000)")};
  cl::opt<int> repetitions{"num-reps", cl::sub(collect), cl::init(3),
                           Help("Measurements of each choice (default: 3)")};
  Text shard{"shard", cl::sub(collect), cl::init("0/1"), Help("I/N: every Nth problem, from I")};
  cl::opt<double> maxGflop{"max-gflop", cl::sub(collect),
                           Help("The most work in a sampled problem (default: 1100; CPU: 0.016)")};
  Switch resume{"resume", cl::sub(collect), Help("Pass over the problems that the log holds")};
  Switch useHeuristic{"use-heuristic", cl::sub(collect),
                      Help("Log nothing, and print what the model gains")};
  Switch list{"list", cl::sub(collect), Help("Print the sampled problems and stop")};

  SessionOptions session() const {
    ah::HeuristicOptions models = ah::HeuristicOptions::fromEnvironment();
    models.heuristicsFolder = heuristics;
    models.measurements = measurements;
    if (!log.empty())
      models.logPath = log;
    if (sweep || compile)
      models.collect.clear();
    return {.decisions = {.target = target,
                          .heuristics = models,
                          .backend = backend,
                          .allowTf32 = allowTf32,
                          .allowExtern =
                              allowExtern && (!compile || allowExtern.getNumOccurrences() > 0),
                          .force = force},
            .compiler = {!noDependentLaunch, ptxDir, assembler, models.cacheDir},
            .device = device,
            .onCpu = onCpu,
            .guards = !noGuards,
            .seed = seed,
            .entry = entry,
            .json = json};
  }

  int dispatch() {
    SubjectList subjects{files, problems, problemLists, shapes};
    Limits limits{noGuards ? 0 : maxFaults.getValue(), timeout, maxSeconds};
    if (run)
      return ah::runner::run(session(), {file,
                                         inputs,
                                         outputs,
                                         {verify, bench},
                                         autotune ? std::max(top.getValue(), 1U) : 0,
                                         shapes,
                                         keepDynamic});
    if (sweep)
      return ah::runner::sweep(session(), {subjects, only, also, pick, {verify, bench}, limits});
    if (collect)
      return ah::runner::collect(session(), {decision, subjects, sampler, samples, repetitions,
                                             shard, maxGflop, resume, useHeuristic, list, limits});
    if (compile)
      return ah::runner::compile({subjects,
                                  output,
                                  prefix,
                                  session().decisions,
                                  {.dependentLaunch = !noDependentLaunch, .ptxDir = ptxDir}});
    llvm::errs() << "error: name a command: run, sweep, collect or compile (see --help)\n";
    return 1;
  }
};

} // namespace

extern "C" int ahRunnerMain(int argc, char **argv) {
  // The library holds LLVM's own options and those of the other programs.
  cl::OptionCategory none("");
  cl::HideUnrelatedOptions(none);
  ah::addVersionPrinter();
  Flags flags;
  cl::ParseCommandLineOptions(argc, argv, "Runs, checks and times what AutoHeuristic compiles\n");
  return reportingFailure([&] { return flags.dispatch(); });
}
