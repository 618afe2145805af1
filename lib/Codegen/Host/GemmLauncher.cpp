#include "GemmLauncher.h"

#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Threading.h"

using namespace mlir;

namespace ah {

GemmKernels GemmLauncher::kernelsOf(GemmOp gemm, std::optional<int64_t> rows) const {
  return generateKernels(gemm, *gemm.getProblem(rows), target, library.launchesEarly());
}

void GemmLauncher::launchCases(GemmOp gemm, ArrayRef<GemmKernels> cases, Value index,
                               ValueRange operands) {
  SmallVector<std::string> names;
  for (const KernelCall &call : cases.front().calls)
    names.push_back(library.add(call.name, gemm.getLoc(), call.build, /*addWait=*/false));
  runtime.launch(names, cases, index, operands);
}

/// Every m is planned now, so each launches exactly what its kernel would in a static build.
void GemmLauncher::launchSlab(GemmOp gemm, IndexBuilder &b, Value rows, ValueRange operands) {
  std::vector<GemmKernels> plans(GemmOp::kSlabRows + 1);
  parallelFor(gemm.getContext(), 1, plans.size(), [&](size_t m) { plans[m] = kernelsOf(gemm, m); });
  auto sameCode = [&](int64_t m, int64_t other) {
    return gemm.getConfigFor(m) == gemm.getConfigFor(other) &&
           std::ranges::equal(plans[m].calls, plans[other].calls, {}, &KernelCall::name,
                              &KernelCall::name);
  };

  for (int64_t first = 1, end = 1; first <= GemmOp::kSlabRows; first = end) {
    while (end <= GemmOp::kSlabRows && sameCode(first, end))
      ++end;
    // Fewer rows wrap around, so one unsigned comparison tests both ends.
    Value index = b.add(rows, -first);
    b.when(b.less(index, b.index(end - first)), [&] {
      runtime.moveBefore(&*b.getInsertionPoint());
      launchCases(gemm, ArrayRef(plans).slice(first, end - first), index, operands);
    });
  }
}

static Value rowsOf(IndexBuilder &b, Value buffer, Value first, Value count) {
  auto type = cast<MemRefType>(buffer.getType());
  if (type.hasStaticShape())
    return buffer;
  SmallVector<OpFoldResult> offsets(type.getRank(), b.getIndexAttr(0));
  SmallVector<OpFoldResult> sizes = getAsIndexOpFoldResult(b.getContext(), type.getShape());
  SmallVector<OpFoldResult> strides(type.getRank(), b.getIndexAttr(1));
  offsets.front() = first;
  sizes.front() = count;
  return memref::SubViewOp::create(b, buffer, offsets, sizes, strides);
}

void GemmLauncher::launchSlabs(GemmOp gemm, IndexBuilder &b, ValueRange operands) {
  // Each slab is as aligned as the first.
  static_assert(GemmOp::kSlabRows % 16 == 0);
  Value total = memref::DimOp::create(b, operands.back(), 0);
  auto slabs = scf::ForOp::create(b, b.index(0), total, b.index(GemmOp::kSlabRows));
  b.setInsertionPointToStart(slabs.getBody());
  Value first = slabs.getInductionVar();
  Value rows = b.min(b.sub(total, first), slabs.getStep());
  launchSlab(gemm, b, rows, llvm::map_to_vector(operands, [&](Value whole) {
               return rowsOf(b, whole, first, rows);
             }));
}

func::FuncOp GemmLauncher::buildDispatcher(GemmOp gemm) {
  IndexBuilder b(gemm.getLoc(), gemm.getContext());
  auto function = func::FuncOp::create(b.getLoc(), "ah.dispatch",
                                       b.getFunctionType(gemm->getOperandTypes(), {}));
  function.setPrivate();
  function->setAttr("llvm.linkage", LLVM::LinkageAttr::get(b.getContext(), LLVM::Linkage::Private));
  function->setAttr("passthrough", b.getStrArrayAttr({"noinline"}));
  symbols.insert(function);
  b.setInsertionPointToStart(function.addEntryBlock());
  Operation *end = func::ReturnOp::create(b);
  if (gemm.hasDynamicRows()) {
    b.setInsertionPoint(end);
    launchSlabs(gemm, b, function.getArguments());
  } else {
    runtime.moveBefore(end);
    launchCases(gemm, kernelsOf(gemm, std::nullopt), nullptr, function.getArguments());
  }
  return function;
}

static bool isSameProduct(GemmOp gemm, GemmOp other) {
  return llvm::equal(gemm->getOperandTypes(), other->getOperandTypes()) &&
         gemm.getProperties() == other.getProperties() &&
         OperationEquivalence::isRegionEquivalentTo(&gemm.getEpilogue(), &other.getEpilogue(),
                                                    OperationEquivalence::IgnoreLocations);
}

void GemmLauncher::launch(GemmOp gemm) {
  auto *known =
      llvm::find_if(dispatchers, [&](auto &old) { return isSameProduct(gemm, old.first); });
  if (known == dispatchers.end())
    known = &dispatchers.emplace_back(gemm, buildDispatcher(gemm));
  OpBuilder b(gemm);
  func::CallOp::create(b, gemm.getLoc(), known->second, gemm->getOperands());
}

} // namespace ah
