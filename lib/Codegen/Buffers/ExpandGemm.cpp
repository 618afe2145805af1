#include "../Device/Aliasing.h"
#include "BlasLayout.h"
#include "BufferBuilder.h"
#include "Dequantize.h"
#include "ah/Codegen/Passes.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Dialect/AH/ResolveTarget.h"
#include "ah/Matmul/Candidates.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ah {
namespace {

MemRefType typeOf(Value buffer) { return cast<MemRefType>(buffer.getType()); }

/// Whether `buffer` views an argument or a constant, rather than something that we compute.
bool comesFromOutside(Value buffer) {
  buffer = rootOf(buffer);
  return buffer.getDefiningOp<memref::GetGlobalOp>() ||
         (isa<BlockArgument>(buffer) &&
          isa<FunctionOpInterface>(buffer.getParentBlock()->getParentOp()));
}

class GemmExpander {
public:
  explicit GemmExpander(GemmOp gemm)
      : gemm(gemm), config(gemm.getKernel().getConfig()), b(gemm),
        operandType(typeOf(gemm.getLhs()).getElementType()) {}

  LogicalResult expand(const Target &target) {
    requireEqualRows();
    ArrayRef<int64_t> lhsShape = typeOf(gemm.getLhs()).getShape();
    if (llvm::is_contained(typeOf(gemm.getDest()).getShape(), 0)) {
      gemm.erase();
    } else if (lhsShape.end()[gemm.getLhsTransposed() ? -2 : -1] == 0) {
      emitEpilogue(nullptr);
      gemm.erase();
    } else if (target.isCpu()) {
      return expandToLoops();
    } else if (config.family == Family::Extern) {
      prepareLibraryCall();
    } else {
      return prepareKernel(target);
    }
    return success();
  }

private:
  void requireEqualRows() {
    for (Value operand : gemm->getOperands().drop_back()) {
      if (typeOf(operand).hasStaticShape())
        continue;
      Value equal =
          arith::CmpIOp::create(b, arith::CmpIPredicate::eq, memref::DimOp::create(b, operand, 0),
                                memref::DimOp::create(b, gemm.getDest(), 0));
      cf::AssertOp::create(b, equal, "the operands of a product differ in their number of rows");
    }
  }

  /// Null `sums` stand for zeros.
  void emitEpilogue(Value sums) {
    AffineMap identity = b.getMultiDimIdentityMap(typeOf(gemm.getDest()).getRank());
    SmallVector<Value> inputs = gemm.getInputs();
    SmallVector<AffineMap> maps;
    if (!inputs.empty())
      llvm::append_range(maps, gemm.getInputMapsAttr().getAsValueRange<AffineMapAttr>());
    if (sums)
      inputs.push_back(sums);
    maps.resize(inputs.size() + 1, identity);

    Block &epilogue = gemm.getEpilogue().front();
    size_t extras = gemm.getInputs().size();
    b.generic(inputs, gemm.getDest(), maps, [&](ValueRange elements) {
      IRMapping mapping;
      mapping.map(epilogue.getArgument(0),
                  sums ? elements[extras] : arith::ConstantOp::create(b, b.getF32FloatAttr(0)));
      mapping.map(epilogue.getArguments().drop_front(), elements.take_front(extras));
      for (Operation &op : epilogue.without_terminator())
        b.clone(op, mapping);
      return mapping.lookup(epilogue.getTerminator()->getOperand(0));
    });
  }

  /// A row-major temporary whose rows start on 16-byte boundaries.
  Value allocateAligned(ArrayRef<OpFoldResult> sizes, Type element) {
    SmallVector<OpFoldResult> padded(sizes);
    if (std::optional<int64_t> length = getConstantIntValue(sizes.back()))
      padded.back() = b.getIndexAttr(llvm::alignTo(*length, 128 / element.getIntOrFloatBitWidth()));
    Value buffer = b.allocate(padded, element);
    if (padded == sizes)
      return buffer;
    return memref::SubViewOp::create(
        b, buffer, SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(0)), sizes,
        SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(1)));
  }

  Value allocateAlignedLike(Value buffer) {
    return allocateAligned(b.sizesOf(buffer), getElementTypeOrSelf(buffer));
  }

  /// Replaces an operand by a row-major copy in the type of the activations.
  void stage(OpOperand &operand, bool alignPitch) {
    bool dequantizes = &operand == &gemm.getRhsMutable() && gemm.dequantizes();
    SmallVector<OpFoldResult> sizes = b.sizesOf(operand.get());
    if (dequantizes)
      sizes.back() =
          b.getIndexAttr(typeOf(operand.get()).getShape().back() * gemm.getWeightsPerElement());
    Value copy = alignPitch ? allocateAligned(sizes, operandType) : b.allocate(sizes, operandType);
    if (dequantizes)
      return dequantizeInto(b, gemm, copy);
    b.copy(operand.get(), copy, gemm.getRhsUnsigned());
    operand.set(copy);
  }

  bool isMixed() { return typeOf(gemm.getRhs()).getElementType() != operandType; }

  LogicalResult expandToLoops() {
    if (gemm.dequantizes() || (config.family == Family::Extern && isMixed()))
      stage(gemm.getRhsMutable(), /*alignPitch=*/false);

    // The loops are (batch,) m, n, k.
    unsigned rank = typeOf(gemm.getDest()).getRank();
    auto mapOf = [&](Value buffer, unsigned row, unsigned column, bool transposed) {
      SmallVector<unsigned> dims = {0, transposed ? column : row, transposed ? row : column};
      return AffineMap::getMultiDimMapWithTargets(
          rank + 1, ArrayRef(dims).take_back(typeOf(buffer).getRank()), b.getContext());
    };
    Value sums = b.allocateFilled(b.sizesOf(gemm.getDest()), b.getF32FloatAttr(0));
    linalg::GenericOp product = b.generic(
        {gemm.getLhs(), gemm.getRhs()}, sums,
        {mapOf(gemm.getLhs(), rank - 2, rank, gemm.getLhsTransposed()),
         mapOf(gemm.getRhs(), rank, rank - 1, gemm.getRhsTransposed()),
         mapOf(sums, rank - 2, rank - 1, false)},
        [&](ValueRange elements) {
          Value lhs = b.convert(elements[0], b.getF32Type());
          Value rhs = b.convert(elements[1], b.getF32Type(), gemm.getRhsUnsigned());
          return arith::AddFOp::create(b, elements[2], arith::MulFOp::create(b, lhs, rhs));
        });
    emitEpilogue(sums);
    gemm.erase();
    if (config.family != Family::Loops)
      return success();

    SmallVector<int64_t> tile = {1, config.tileM, config.tileN, config.tileK};
    IRRewriter rewriter(product);
    if (failed(linalg::tileLinalgOp(
            rewriter, product,
            linalg::LinalgTilingOptions().setTileSizes(ArrayRef(tile).take_back(rank + 1)))))
      return product.emitError("cannot tile the product");
    product.erase();
    return success();
  }

  /// Whether the epilogue does only what the library does by itself.
  bool hasLibraryEpilogue() {
    Block &epilogue = gemm.getEpilogue().front();
    Value result = epilogue.getTerminator()->getOperand(0);
    if (auto narrow = result.getDefiningOp<arith::TruncFOp>())
      if (narrow.getType() == operandType && !narrow.getRoundingmode())
        result = narrow.getIn();
    return result == epilogue.getArgument(0);
  }

  void prepareLibraryCall() {
    if (config.copyLhs || blasLayoutOf(typeOf(gemm.getLhs())) == BlasLayout::Other)
      stage(gemm.getLhsMutable(), config.copyLhs);
    if (config.copyRhs || isMixed() || blasLayoutOf(typeOf(gemm.getRhs())) == BlasLayout::Other)
      stage(gemm.getRhsMutable(), config.copyRhs);
    gemm.setRhsUnsigned(false);
    if (hasLibraryEpilogue() && blasLayoutOf(typeOf(gemm.getDest())) == BlasLayout::RowMajor)
      return;

    Value sums = b.allocate(b.sizesOf(gemm.getDest()), b.getF32Type());
    b.setInsertionPointAfter(gemm);
    emitEpilogue(sums);
    gemm.getDestMutable().set(sums);
    gemm.getInputsMutable().clear();
    gemm.removeInputMapsAttr();
    gemm.getEpilogue().getBlocks().clear();
    Block *identity = b.createBlock(&gemm.getEpilogue(), {}, b.getF32Type(), b.getLoc());
    YieldOp::create(b, identity->getArguments());
  }

  std::optional<std::string> whyNoKernel(const Target &target) {
    std::optional<Problem> problem =
        gemm.hasDynamicRows() ? gemm.getProblem(GemmOp::kSlabRows) : gemm.getProblem();
    if (!problem)
      return "an operand does not lie as a matrix";
    int64_t fewestRows = gemm.hasDynamicRows() ? 1 : problem->m;
    for (; problem->m >= fewestRows; --problem->m)
      if (auto why = whyIllegal(*problem, gemm.getConfigFor(problem->m), target))
        return why;
    return std::nullopt;
  }

  /// Moves `operands` to aligned temporaries if that makes the kernel legal.
  bool tryRelocating(ArrayRef<OpOperand *> operands, const Target &target) {
    SmallVector<Value> originals;
    for (OpOperand *operand : operands) {
      originals.push_back(operand->get());
      operand->set(allocateAlignedLike(operand->get()));
    }
    bool legal = !whyNoKernel(target);
    for (auto [operand, original] : llvm::zip(operands, originals)) {
      Value temporary = operand->get();
      if (!legal) {
        // The canonicalizer removes the unused temporary.
        operand->set(original);
      } else if (operand == &gemm.getDestMutable()) {
        b.setInsertionPointAfter(gemm);
        b.copy(temporary, original);
      } else {
        b.copy(original, temporary);
      }
    }
    return legal;
  }

  LogicalResult prepareKernel(const Target &target) {
    for (OpOperand &input : gemm->getOpOperands().drop_front(2).drop_back()) {
      MemRefType type = typeOf(input.get());
      if (type.getRank() >= 2 ? GemmOp::matrixOf(type).has_value()
                              : ShapedType::isStaticShape(type.getStridesAndOffset().first))
        continue;
      Value copy = allocateAlignedLike(input.get());
      b.copy(input.get(), copy);
      input.set(copy);
    }

    // The fewest copies first, and the weights, which tend to be largest, last.
    OpOperand *lhs = &gemm.getLhsMutable();
    OpOperand *rhs = &gemm.getRhsMutable();
    OpOperand *dest = &gemm.getDestMutable();
    const SmallVector<OpOperand *, 3> attempts[] = {
        {}, {lhs}, {dest}, {lhs, dest}, {rhs}, {lhs, rhs}, {rhs, dest}, {lhs, rhs, dest}};
    if (llvm::none_of(attempts, [&](auto &operands) { return tryRelocating(operands, target); }))
      return gemm.emitError() << "kernel " << config.name() << " cannot compute this product on "
                              << target.name << ": " << whyNoKernel(target).value_or("");
    if (!comesFromOutside(gemm.getRhs()))
      gemm.setRhsImmutable(false);
    return success();
  }

  GemmOp gemm;
  KernelConfig config;
  BufferBuilder b;
  Type operandType;
};

struct ExpandGemm : PassWrapper<ExpandGemm, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandGemm)

  explicit ExpandGemm(std::string targetName) : targetName(std::move(targetName)) {}

  StringRef getArgument() const override { return "ah-expand-gemm"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<cf::ControlFlowDialect, linalg::LinalgDialect, memref::MemRefDialect,
                    scf::SCFDialect>();
  }

  void runOnOperation() override {
    FailureOr<const Target *> target = resolveTarget(getOperation(), targetName);
    if (failed(target))
      return signalPassFailure();
    auto expand = [&](GemmOp gemm) -> WalkResult { return GemmExpander(gemm).expand(**target); };
    if (getOperation().walk(expand).wasInterrupted())
      signalPassFailure();
  }

  std::string targetName;
};

} // namespace

std::unique_ptr<Pass> createExpandGemmPass(const std::string &target) {
  return std::make_unique<ExpandGemm>(target);
}

} // namespace ah
