#include "Product.h"

#include "Because.h"
#include "Epilogue.h"
#include "Weights.h"
#include "ah/Dialect/AH/AHOps.h"

using namespace mlir;
using linalg::LinalgOp;
using llvm::Expected;

namespace ah {

static void sortOutermostFirst(MutableArrayRef<unsigned> loops, const View &guide) {
  std::ranges::sort(loops, {},
                    [&](unsigned loop) { return std::pair(-guide.strideOf(loop), loop); });
}

/// With `lhs` and `rhs` on those sides. The result's loops keep its order, and k that of `rhs`.
static Expected<Axes> classifyLoops(LinalgOp op, const Shape &loopSizes, const View &output,
                                    const Term &lhs, const Term &rhs) {
  Axes axes{loopSizes, {}};
  for (auto [loop, iterator] : llvm::enumerate(op.getIteratorTypesArray())) {
    bool inLhs = mentions(lhs, loop);
    bool inRhs = mentions(rhs, loop);
    bool reduces = iterator == utils::IteratorType::reduction;
    bool fits = reduces ? inLhs && inRhs && output.strideOf(loop) == 0
                        : (inLhs || inRhs) && output.strideOf(loop) != 0;
    if (!fits && loopSizes[loop] != 1)
      return because("loop {0} is not a batch, a row, a column or the sum of a matrix product",
                     loop);
    axes[reduces          ? Axis::K
         : inLhs == inRhs ? Axis::Batch
         : inLhs          ? Axis::M
                          : Axis::N]
        .push_back(loop);
  }
  if (axes[Axis::M].empty() && axes[Axis::N].empty())
    return because("it is a dot product");
  if (elementsOf(lhs).empty() || elementsOf(rhs).empty())
    return because("a factor is a constant");

  for (Axis axis : {Axis::Batch, Axis::M, Axis::N, Axis::K}) {
    View guide = axis == Axis::K ? *elementsOf(rhs).front()->element : output;
    sortOutermostFirst(axes[axis], guide);
  }
  return axes;
}

/// The groupings worth trying, best first: one tall product in case the batch shares its weights,
/// the plain one, and a batch of small products in case the rows or columns are not evenly spaced.
static SmallVector<Axes, 3> groupingsOf(const Axes &plain, const View &output) {
  Axes tall = plain;
  tall[Axis::M] = llvm::to_vector<2>(plain.loops({Axis::Batch, Axis::M}));
  tall[Axis::Batch].clear();

  Axes small = plain;
  for (Axis axis : {Axis::M, Axis::N}) {
    for (; small[axis].size() > 1; small[axis].erase(small[axis].begin()))
      small[Axis::Batch].push_back(small[axis].front());
  }
  sortOutermostFirst(small[Axis::Batch], output);

  SmallVector<Axes, 3> groupings = {tall, plain, small};
  groupings.erase(llvm::unique(groupings), groupings.end());
  return groupings;
}

static bool isUpright(const Axes &axes, const View &output) {
  if (axes[Axis::M].empty() || axes[Axis::N].empty())
    return axes[Axis::M].empty();
  // Of two dimensions with equal strides, the inner one has size 1.
  auto depth = [&](unsigned loop) {
    return std::tuple(-output.strideOf(loop), -axes.loopSizes[loop], loop);
  };
  return depth(axes[Axis::M].back()) < depth(axes[Axis::N].back());
}

/// Lower is better: narrow weights matter most, then copies.
static auto costOf(const Product &product) {
  const auto &[axes, lhs, rhs, output, upright] = product;
  bool transposes = !output.value->element->isOrderedBy(axes.loops(output.order));
  return std::tuple(GemmOp::isFloatType(rhs.type()), lhs.copies + rhs.copies + transposes,
                    lhs.type().getIntOrFloatBitWidth(), !upright);
}

/// Whether the dynamic size is the outermost part of m, in one product with m outermost.
static bool suitsDynamicSize(const Product &product) {
  Shape sizes = product.axes.loopShape({Axis::Batch, Axis::M});
  const int64_t *first = llvm::find_if(sizes, [](int64_t size) { return size != 1; });
  return product.axes.size(Axis::Batch) == 1 && first != sizes.end() && *first == kDynamicSize &&
         product.lhs.operand.order.front() == Axis::M;
}

/// A kernel rounds dequantised weights to the activations' type, so the IR has to do so too.
static bool canMultiply(Type activations, const Reading &right) {
  if (GemmOp::isFloatType(right.type()))
    return right.type() == activations;
  return right.exact || right.roundedTo == activations || activations.isF32();
}

static void addProducts(const Body &body, const Term &lhs, const Term &rhs, const Axes &axes,
                        bool upright, SmallVectorImpl<Product> &products) {
  const View &view = *body.accumulator->element;
  bool onTensors = isa<TensorType>(view.tensor.getType());
  ArrayOperand output{body.accumulator, axes.resultOrder(), std::nullopt};
  if (!onTensors)
    output.window = windowOf(view, axes, output.order);
  Term scale = body.scale ? asEpilogueTerm(body.scale, axes) : nullptr;
  if ((!onTensors && !output.window) || (body.scale && !scale))
    return;

  SmallVector<Reading, 2> rights = floatReadingsOf(rhs, axes, Axis::K, Axis::N, onTensors);
  if (std::optional<Reading> weights = narrowReadingOf(rhs, axes, onTensors))
    rights.push_back(*weights);
  for (const Reading &left : floatReadingsOf(lhs, axes, Axis::M, Axis::K, onTensors)) {
    for (const Reading &right : rights) {
      if (!canMultiply(left.type(), right))
        continue;
      products.push_back({axes, left, right, output, upright});
      if (scale)
        products.back().rhs.channelScales.push_back(scale);
    }
  }
}

Expected<Product> bestProduct(LinalgOp op, const Shape &loopSizes, const Body &body) {
  const View &output = *body.accumulator->element;
  SmallVector<Product, 0> products;
  for (int side : {0, 1}) {
    const Term &lhs = body.factors[side];
    const Term &rhs = body.factors[1 - side];
    Expected<Axes> plain = classifyLoops(op, loopSizes, output, lhs, rhs);
    if (!plain)
      return plain.takeError();
    for (const Axes &axes : groupingsOf(*plain, output))
      addProducts(body, lhs, rhs, axes, isUpright(*plain, output), products);
  }
  if (products.empty())
    return because("its operands cannot be read as matrices of one type without a copy");
  if (llvm::is_contained(loopSizes, kDynamicSize))
    llvm::erase_if(products, std::not_fn(suitsDynamicSize));
  if (products.empty())
    return because("it has a dynamic size other than an outermost m");
  return *std::ranges::min_element(products, {}, costOf);
}

} // namespace ah
