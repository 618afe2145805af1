#include "ah/Runner/Compiler.h"

#include "Assembler.h"
#include "Ir.h"
#include "Reference.h"

#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/Features.h"
#include "ah/Pipelines/Pipelines.h"
#include "ah/Runner/Failure.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace ah::runner {
namespace {

struct Decided {
  OwningOpRef<ModuleOp> module;
  Outline outline;
};

Decided decide(const Source &source, const DecisionOptions &options) {
  Decided decided{parse(source)};
  ModuleOp module = *decided.module;
  prepareEntry(module, source);
  decided.outline.signature = signatureOf(module, source.entry);
  module.lookupSymbol(source.entry)->walk([&](linalg::LinalgOp op) {
    if (op.getNumReductionLoops() > 0 && op.getNumDpsInputs() >= 2 && !op.hasDynamicShape())
      decided.outline.flops += 2 * static_cast<double>(llvm::product_of(op.getStaticLoopRanges()));
  });
  if (source.keepDynamic) {
    decided.module = parse(source);
    prepareEntry(*decided.module, {.entry = source.entry});
  }
  decided.outline.remarks = runPasses(
      *decided.module, [&](OpPassManager &passes) { addDecisionPasses(passes, options); });
  return decided;
}

std::string keyOf(VariantsOp op) { return op.getFeatures().toContext().key(); }

/// The decided module, and its collected `ah.variants` without repeats.
std::pair<OwningOpRef<ModuleOp>, SmallVector<VariantsOp>>
findVariants(const Source &source, const DecisionOptions &options) {
  // The regions have static shapes of their own, so the module needs no entry.
  OwningOpRef<ModuleOp> module = parse(source);
  if ((!source.argumentShapes.empty() || !source.dynamicShapes.empty()) && !source.keepDynamic)
    prepareEntry(*module, source);
  runPasses(*module, [&](OpPassManager &passes) { addDecisionPasses(passes, options); });
  SmallVector<VariantsOp> ops;
  llvm::DenseSet<std::pair<Attribute, Attribute>> seen;
  module->walk([&](VariantsOp op) {
    if (options.heuristics.collects(op.getHeuristic()) &&
        seen.insert({op.getHeuristicAttr(), op.getFeatures()}).second)
      ops.push_back(op);
  });
  return {std::move(module), ops};
}

/// Selects each winner, and says so in its remark. A forced choice stays.
void selectWinners(ModuleOp module, const std::map<std::string, std::string> &winners,
                   std::vector<std::string> &remarks) {
  module.walk([&](VariantsOp op) {
    auto winner = winners.find(keyOf(op));
    auto old = op->getAttrOfType<DecisionAttr>(AHDialect::kDecisionAttr);
    if (winner == winners.end() ||
        (old && old.getSource() == StringRef(nameOf(ah::Source::Override))))
      return;
    auto choices = op.getChoices().getAsValueRange<StringAttr>();
    auto chosen = llvm::find(choices, winner->second);
    if (chosen == choices.end())
      return;
    op.setSelected(std::distance(choices.begin(), chosen));
    StringRef source = nameOf(ah::Source::Measured);
    op->setDiscardableAttr(AHDialect::kDecisionAttr,
                           DecisionAttr::get(op.getContext(), op.getHeuristic(), *chosen, source));
    if (!old)
      return;
    std::string before =
        remarkStart(op.getLoc(), old.getHeuristic(), old.getChoice(), old.getSource());
    auto remark =
        llvm::find_if(remarks, [&](const std::string &text) { return text.starts_with(before); });
    if (remark != remarks.end())
      *remark = remarkStart(op.getLoc(), op.getHeuristic(), *chosen, source) +
                "it was the fastest just now";
  });
}

void resolveVariants(ModuleOp module) {
  module.walk([&](VariantsOp op) {
    if (Attribute decision = op->getDiscardableAttr(AHDialect::kDecisionAttr))
      op.getRegion(op.getSelected()).walk([&](GemmOp gemm) {
        gemm->setDiscardableAttr(AHDialect::kDecisionAttr, decision);
      });
    op.replaceBySelected();
  });
}

/// A tensor's type does not tell how a slice lies, but the features of its decision do.
std::optional<Problem> decidedProblem(GemmOp gemm) {
  auto features = gemm->getAttrOfType<FeaturesAttr>(AHDialect::kFeaturesAttr);
  return features ? llvm::expectedToStdOptional(problemOf(features.toContext()))
                  : gemm.getProblem();
}

void survey(ModuleOp module, Outline &outline) {
  module.walk([&](Operation *op) {
    if (auto decision = op->getAttrOfType<DecisionAttr>(AHDialect::kDecisionAttr))
      outline.decisions.push_back({textOf(op->getLoc()), decision.getHeuristic().str(),
                                   decision.getChoice().str(), decision.getSource().str()});
    if (auto gemm = dyn_cast<GemmOp>(op))
      if (std::optional<Problem> problem = decidedProblem(gemm))
        outline.problems.push_back(*problem);
    if (auto sum = dyn_cast<linalg::LinalgOp>(op); sum && sum.getNumReductionLoops() > 0)
      for (Value init : sum.getDpsInits())
        outline.narrowSums |= isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(init));
  });
}

/// Appends a function that computes `results` of `block` from its arguments and from `given`.
void outlineFunction(ModuleOp module, const std::string &name, Block &block, ValueRange given,
                     ValueRange results) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  Location location = block.getParentOp()->getLoc();
  SmallVector<Value> inputs(block.getArguments());
  llvm::append_range(inputs, given);
  auto function = func::FuncOp::create(
      builder, location, name, builder.getFunctionType(TypeRange(ValueRange(inputs)), results));
  Block *body = function.addEntryBlock();
  builder.setInsertionPointToEnd(body);
  IRMapping mapping;
  mapping.map(block.getArguments(), body->getArguments());
  for (Operation &op : block.without_terminator())
    builder.clone(op, mapping)->removeDiscardableAttr(AHDialect::kSetupAttr);
  func::ReturnOp::create(builder, location, llvm::map_to_vector(results, [&](Value result) {
                           return mapping.lookup(result);
                         }));
  for (auto [value, argument] : llvm::zip(given, body->getArguments().take_back(given.size())))
    mapping.lookup(value).replaceAllUsesWith(argument);
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*body)))
    if (isOpTriviallyDead(&op))
      op.erase();
}

/// The tensors that a region's untimed ops hand to its timed ones.
SmallVector<Value> setupResults(Block &block) {
  auto isSetup = [&](Operation *op) {
    return block.findAncestorOpInBlock(*op)->hasAttr(AHDialect::kSetupAttr);
  };
  SmallVector<Value> results;
  for (Operation &op : block)
    for (Value result : op.getResults())
      if (isSetup(&op) && op.getNumOperands() > 0 && isa<RankedTensorType>(result.getType()) &&
          !llvm::all_of(result.getUsers(), isSetup))
        results.push_back(result);
  return results;
}

/// The lowering keeps each kernel's PTX in a global string.
std::vector<Ptx> kernelsOf(ModuleOp module) {
  std::vector<Ptx> kernels;
  for (Operation &op : *module.getBody())
    if (auto text = op.getAttrOfType<StringAttr>("value")) {
      StringRef ptx = text.getValue().rtrim('\0');
      StringRef name = ptx.split(".entry ").second.split('(').first.trim();
      if (!name.empty())
        kernels.push_back({name.str(), ptx});
    }
  return kernels;
}

} // namespace

bool callsLibrary(const std::string &choice) {
  return KernelConfig::parse(choice).value_or(KernelConfig{}).family == Family::Extern;
}

Compiler::Compiler(const Machine &machine, const Target &target, const CompilerOptions &options)
    : machine(machine), target(target), lowering{.target = std::string(target.name),
                                                 .dependentLaunch = options.dependentLaunch,
                                                 .ptxDir = options.ptxDir,
                                                 .cache = std::make_shared<KernelCache>()},
      assembler(machine.isGpu() ? std::make_unique<Assembler>(machine, options) : nullptr) {}

Compiler::~Compiler() = default;

std::map<std::string, EntryPoint> Compiler::load(ModuleOp module, Purpose purpose) const {
  GpuLoweringOptions options = lowering;
  if (purpose != Purpose::User)
    options.ptxDir.clear();
  // A reference runs once, and compiling it for each size would take longer than that.
  options.anySize = purpose == Purpose::Reference;
  auto lowerToGpu = [&](OpPassManager &passes) { populateLowerToGpu(passes, options); };
  if (machine.isGpu()) {
    runPasses(module, lowerToGpu);
    assembler->provide(kernelsOf(module));
    return jit(module, /*optimize=*/false);
  }
  if (!target.isCpu() && !options.ptxDir.empty())
    runPasses(*OwningOpRef(module.clone()), lowerToGpu);
  runPasses(module, [](OpPassManager &passes) { populateLowerToCpu(passes); });
  return jit(module, /*optimize=*/true);
}

Outline Compiler::outline(const Source &source, const DecisionOptions &options) const {
  auto [module, outline] = decide(source, options);
  resolveVariants(*module);
  survey(*module, outline);
  return outline;
}

Compiled Compiler::compile(const Source &source, const DecisionOptions &options,
                           const std::map<std::string, std::string> &winners) const {
  auto [module, outline] = decide(source, options);
  selectWinners(*module, winners, outline.remarks);
  resolveVariants(*module);
  survey(*module, outline);
  return {outline, {load(*module, Purpose::User).at(source.entry), outline.signature}};
}

std::vector<Contest> Compiler::contests(const Source &source, const DecisionOptions &options,
                                        const std::function<bool(const Contest &)> &known) const {
  auto [module, ops] = findVariants(source, options);

  auto loadRegions = [&](VariantsOp op, MutableArrayRef<Variant> variants, unsigned first) {
    OwningOpRef<ModuleOp> functions = ModuleOp::create(op.getLoc());
    std::vector<std::pair<std::string, Function *>> wanted;
    auto add = [&](const Twine &name, Function &function, Block &block, ValueRange given,
                   ValueRange results) {
      outlineFunction(*functions, name.str(), block, given, results);
      function.signature = signatureOf(*functions, name.str());
      wanted.emplace_back(name.str(), &function);
    };
    for (auto [i, variant] : llvm::enumerate(variants)) {
      Block &block = op.getRegion(first + i).front();
      SmallVector<Value> prepared = setupResults(block);
      if (!prepared.empty())
        add("setup" + Twine(i), variant.setup.emplace(), block, {}, prepared);
      add("variant" + Twine(i), variant.body, block, prepared,
          block.getTerminator()->getOperands());
    }
    std::map<std::string, EntryPoint> entries = load(*functions, Purpose::User);
    for (auto &[name, function] : wanted)
      function->entry = entries.at(name);
  };

  std::vector<Contest> contests;
  for (VariantsOp op : ops) {
    Contest contest{.id = decisionId(op.getHeuristic(), target, op.getBackend()),
                    .context = op.getFeatures().toContext(),
                    .selected = op.getSelected()};
    if (known && known(contest))
      continue;
    for (unsigned i = 0; i < op.getNumRegions(); ++i)
      contest.variants.push_back({op.getChoice(i).str()});
    try {
      loadRegions(op, contest.variants, 0);
    } catch (const Failure &) {
      // Find out which regions are at fault; the others still count.
      for (auto [i, variant] : llvm::enumerate(contest.variants)) {
        try {
          loadRegions(op, variant, i);
        } catch (const Failure &failure) {
          variant.error = failure.what();
        }
      }
    }
    // That of a region which failed may be missing.
    for (const Variant &variant : contest.variants)
      if (variant.error.empty())
        contest.signature = variant.body.signature;
    contest.signature.arguments.resize(op.getNumOperands());
    contests.push_back(std::move(contest));
  }
  return contests;
}

std::vector<size_t> Compiler::selections(const Source &source,
                                         const DecisionOptions &options) const {
  auto [module, ops] = findVariants(source, options);
  std::vector<size_t> selected;
  for (VariantsOp op : ops)
    selected.push_back(op.getSelected());
  return selected;
}

Function Compiler::reference(const Source &source, const Outline &outline, bool allowTf32) const {
  OwningOpRef<ModuleOp> module = parse(source);
  prepareEntry(*module, source);
  resolveVariants(*module);
  module->walk([](GemmOp gemm) {
    failAt(gemm, "cannot verify 'ah.gemm': give the IR from before the decision passes");
  });
  makeReference(*module, {outline.narrowSums, allowTf32, machine.isGpu()});
  Signature signature = outline.signature;
  for (ArrayType &type : llvm::concat<ArrayType>(signature.arguments, signature.results))
    type.element = type.element.tracked();
  return {load(*module, Purpose::Reference).at(source.entry), signature};
}

std::map<std::string, EntryPoint> Compiler::library(const Source &source) const {
  return load(*parse(source), Purpose::Tools);
}

std::string Compiler::assemblySummary() const { return assembler ? assembler->summary() : ""; }

} // namespace ah::runner
