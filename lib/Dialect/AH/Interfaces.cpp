#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace ah {
namespace {

struct GemmBufferization : DstBufferizableOpInterfaceExternalModel<GemmBufferization, GemmOp> {
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand, const AnalysisState &) const {
    return !cast<GemmOp>(op).isDpsInit(&operand);
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options, BufferizationState &state) const {
    auto gemm = cast<GemmOp>(op);
    SmallVector<Value> buffers;
    for (Value operand : op->getOperands()) {
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (failed(buffer))
        return failure();
      buffers.push_back(*buffer);
    }
    auto onBuffers = GemmOp::create(rewriter, op->getLoc(), TypeRange(), buffers, op->getAttrs());
    rewriter.inlineRegionBefore(gemm.getEpilogue(), onBuffers.getEpilogue(),
                                onBuffers.getEpilogue().end());
    replaceOpWithBufferizedValues(rewriter, op, onBuffers.getDest());
    return success();
  }
};

struct InlineAnywhere : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  using DialectInlinerInterface::isLegalToInline;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const override { return true; }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override { return true; }
};

} // namespace

void registerAHDialect(DialectRegistry &registry) {
  registry.insert<AHDialect>();
  registry.addExtension(+[](MLIRContext *context, AHDialect *dialect) {
    dialect->addInterfaces<InlineAnywhere>();
    GemmOp::attachInterface<GemmBufferization>(*context);
  });
}

} // namespace ah
