#include "Epilogue.h"

#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace ah {

constexpr size_t kMaxFusedOps = 32;
/// How far apart two users of a fused value may be.
constexpr int kMaxDistance = 256;

ArrayOperand inputOf(const Term &element, const Axes &axes) {
  const View &view = *element->element;
  SmallVector<Axis, 3> whole = axes.resultOrder();
  auto type = cast<ShapedType>(view.tensor.getType());
  if (type.getRank() >= std::ssize(whole))
    if (std::optional<Window> window = windowOf(view, axes, whole))
      return {element, whole, window};

  SmallVector<Axis, 3> order =
      llvm::filter_to_vector<3>(whole, [&](Axis axis) { return view.variesWith(axes[axis]); });
  do {
    if (std::optional<Window> window = windowOf(view, axes, order))
      return {element, order, window};
  } while (std::ranges::next_permutation(order).found);
  return {element, order, std::nullopt};
}

/// The earliest form of an element that can be an input: the bias, not its broadcast.
static Term earliestInput(const Term &element, const Axes &axes, int depth) {
  Term producer = depth < kMaxProducers ? producerOf(*element->element) : nullptr;
  if (producer && producer->is<arith::ConstantOp>())
    return producer;
  if (producer &&
      (producer->element || (producer->is<arith::ExtFOp>() && producer->operands[0]->element)))
    if (Term earlier = substitute(
            producer, [&](const Term &source) { return earliestInput(source, axes, depth + 1); }))
      return earlier;
  return GemmOp::isInputType(element->type) && inputOf(element, axes).window ? element : nullptr;
}

static bool hasEpilogueTypes(const Term &term) {
  return llvm::all_of(partsOf(term),
                      [](const Term &part) { return GemmOp::isScalarType(part->type); });
}

Term asEpilogueTerm(const Term &term, const Axes &axes) {
  Term result =
      substitute(term, [&](const Term &element) { return earliestInput(element, axes, 0); });
  return result && hasEpilogueTypes(result) ? result : nullptr;
}

namespace {

/// Grows a set of values that are all elementwise functions of the sum, each element at the same
/// row-major position. Taking users in block order means that no other operand depends on the sum.
class Fusion {
public:
  explicit Fusion(const Contraction &contraction)
      : axes(contraction.axes), position(*contraction.output.value->element) {
    add(contraction.op, contraction.epilogue);
  }

  /// Takes in the next user, if it can be fused.
  bool grow() {
    Operation *user = nextUser();
    Term term = user ? termOf(user) : nullptr;
    if (term)
      add(user, term);
    return term != nullptr;
  }

  /// The last op's term, if no other op uses an earlier value and a kernel can store it.
  Term result() const {
    Value last = ops.back()->getResult(0);
    Term term = terms.at(last);
    bool alone = openUses == last.getNumUses();
    // What is widened for another op is stored narrow: a product that reads it can stay narrow too.
    bool widens = term->is<arith::ExtFOp>() && !llvm::all_of(last.getUsers(), [](Operation *user) {
                    return user->hasTrait<OpTrait::ReturnLike>();
                  });
    return alone && !widens && !isView(ops.back()) && GemmOp::isFloatType(term->type) ? term
                                                                                      : nullptr;
  }

  SmallVector<Operation *> ops;

private:
  void add(Operation *op, const Term &term) {
    openUses -= llvm::count_if(op->getOperands(), [&](Value used) { return terms.contains(used); });
    openUses += op->getResult(0).getNumUses();
    waiting.erase(op);
    waiting.insert_range(op->getUsers());
    terms[op->getResult(0)] = term;
    ops.push_back(op);
  }

  Operation *nextUser() const {
    Operation *op = ops.back();
    if (waiting.size() == 1)
      return (*waiting.begin())->getBlock() == op->getBlock() ? *waiting.begin() : nullptr;
    // Asking the block for its order would renumber it after every rewrite.
    for (int distance = 0; op && !waiting.empty() && distance < kMaxDistance; ++distance)
      if (waiting.contains(op = op->getNextNode()))
        return op;
    return nullptr;
  }

  Term termOf(Operation *user) const {
    auto elements = [](Value value) { return llvm::product_of(sizesOf(value)); };
    if (user->getNumResults() != 1 || !View::supports(user->getResult(0).getType()) ||
        elements(user->getResult(0)) != elements(position.tensor) ||
        user->hasAttr(AHDialect::kSkipAttr))
      return nullptr;
    Term own = producerOf(position.on(user->getResult(0)));
    if (!own)
      return nullptr;

    bool readsSum = false;
    Term term = substitute(own, [&](const Term &element) -> Term {
      const View &view = *element->element;
      Term fused = terms.lookup(view.tensor);
      if (!fused)
        return earliestInput(element, axes, 0);
      readsSum = true;
      return view == position.on(view.tensor) ? fused : nullptr;
    });
    return term && readsSum && hasEpilogueTypes(term) ? term : nullptr;
  }

  const Axes &axes;
  View position;
  llvm::SmallDenseMap<Value, Term, 8> terms;
  llvm::SmallPtrSet<Operation *, 4> waiting;
  /// Uses of the fused values by ops that are not fused.
  int64_t openUses = 0;
};

} // namespace

void fuseConsumers(Contraction &contraction, Fuse fuse) {
  Term product = contraction.epilogue;
  Fusion fusion(contraction);
  while (fusion.ops.size() < kMaxFusedOps && fusion.grow()) {
    Term result = fusion.result();
    if (result && (fuse == Fuse::Elementwise ||
                   (result->is<arith::TruncFOp>() && result->operands[0] == product))) {
      contraction.epilogue = result;
      contraction.replaced = fusion.ops;
    }
  }
}

} // namespace ah
