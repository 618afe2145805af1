#include "Codes.h"

#include "Epilogue.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/KnownBits.h"

using namespace mlir;
using llvm::KnownBits;

namespace ah {

Range Range::ofType(unsigned bits, bool isUnsigned) {
  if (isUnsigned)
    return {0, llvm::maxIntN(std::min(bits + 1, 64U))};
  return {llvm::minIntN(bits), llvm::maxIntN(bits)};
}

namespace {

constexpr size_t kMaxParts = 128;

/// A float is represented by its value, which must lie in `kExactRange`.
unsigned widthOf(Type type) { return type.isInteger() ? type.getIntOrFloatBitWidth() : 64; }

/// Any value of a `linalg.index` has these bits.
KnownBits bitsOfIndex(const View &index) {
  unsigned known = llvm::countr_zero(static_cast<uint64_t>(index.spacing()));
  return KnownBits::makeConstant(APInt(64, index.offset).trunc(known)).anyext(64);
}

KnownBits compare(arith::CmpIPredicate predicate, const KnownBits &lhs, const KnownBits &rhs) {
  if (!lhs.isConstant() || !rhs.isConstant())
    return KnownBits(1);
  return KnownBits::makeConstant(
      APInt(1, arith::applyCmpPredicate(predicate, lhs.getConstant(), rhs.getConstant())));
}

KnownBits toFloat(const KnownBits &integer, bool isUnsigned) {
  unsigned width = integer.getBitWidth() + 64;
  KnownBits wide = isUnsigned ? integer.zext(width) : integer.sext(width);
  bool exact = wide.isConstant() && wide.getConstant().abs().ule(kExactRange.high);
  return exact ? wide.trunc(64) : KnownBits(64);
}

KnownBits apply(const Scalar &op, const KnownBits &a, const KnownBits &b) {
  using namespace arith;
  if (op.is<AndIOp>())
    return a & b;
  if (op.is<OrIOp>())
    return a | b;
  if (op.is<XOrIOp>())
    return a ^ b;
  if (op.is<AddIOp, SubIOp>())
    return op.is<AddIOp>() ? KnownBits::add(a, b) : KnownBits::sub(a, b);
  if (op.is<MulIOp>())
    return KnownBits::mul(a, b);
  if (op.is<CmpIOp>())
    return compare(op.attributes.getAs<CmpIPredicateAttr>("predicate").getValue(), a, b);

  KnownBits unknown(widthOf(op.type));
  if (!b.isConstant() || b.getConstant().isNegative())
    return unknown;
  if (op.is<ShLIOp, ShRUIOp, ShRSIOp>() && b.getConstant().ult(a.getBitWidth())) {
    if (op.is<ShLIOp>())
      return KnownBits::shl(a, b);
    return op.is<ShRUIOp>() ? KnownBits::lshr(a, b) : KnownBits::ashr(a, b);
  }
  bool isUnsigned =
      op.is<DivUIOp, RemUIOp>() || (op.is<DivSIOp, FloorDivSIOp, RemSIOp>() && a.isNonNegative());
  if (!isUnsigned || !b.getConstant().isPowerOf2())
    return unknown;
  if (op.is<RemUIOp, RemSIOp>())
    return KnownBits::urem(a, b);
  return KnownBits::lshr(
      a, KnownBits::makeConstant(APInt(a.getBitWidth(), b.getConstant().logBase2())));
}

KnownBits apply(const Scalar &op, ArrayRef<KnownBits> operands) {
  using namespace arith;
  unsigned width = widthOf(op.type);
  if (op.is<ConstantOp>())
    if (auto value = op.attributes.getAs<IntegerAttr>("value"))
      return KnownBits::makeConstant(value.getValue());
  if (op.is<ExtSIOp, IndexCastOp>())
    return operands[0].sextOrTrunc(width);
  if (op.is<ExtUIOp, TruncIOp, IndexCastUIOp>())
    return operands[0].zextOrTrunc(width);
  if (op.is<SIToFPOp, UIToFPOp, ExtFOp, TruncFOp>() && GemmOp::isFloatType(op.type))
    return toFloat(operands[0], op.is<UIToFPOp>());
  if (op.is<SelectOp>() && operands[0].isConstant())
    return operands[operands[0].isZero() ? 2 : 1];
  return operands.size() == 2 ? apply(op, operands[0], operands[1]) : KnownBits(width);
}

/// What is known of the last of `parts`, which are `partsOf` a term, if each element has the bits
/// `element`. Without those, nothing is known of the elements.
KnownBits evaluate(ArrayRef<Term> parts, const KnownBits *element) {
  llvm::SmallDenseMap<const Scalar *, KnownBits, 16> known;
  for (const Term &part : parts) {
    KnownBits bits(widthOf(part->type));
    if (part->index) {
      bits = bitsOfIndex(*part->index);
      bits.makeNonNegative();
    } else if (part->op) {
      bits = apply(*part, llvm::map_to_vector<3>(part->operands, [&](const Term &operand) {
        return known.at(operand.get());
      }));
    } else if (element) {
      bits = *element;
    }
    known[part.get()] = bits;
  }
  return known.at(parts.back().get());
}

/// A term, and the passes over memory that reading its elements saves.
struct Form {
  Term term;
  int copies = 0;
};

/// Nothing can be learnt beyond this, which is where activations that the IR quantises come from.
bool computesOnFloats(const Term &term) {
  return llvm::any_of(partsOf(term), [](const Term &part) {
    return !part->operands.empty() && isa<FloatType>(part->operands.front()->type) &&
           !part->is<arith::ExtFOp, arith::TruncFOp>();
  });
}

/// The term and its equivalents further back, each one producer further than the last.
SmallVector<Form> formsOf(const Term &term) {
  SmallVector<Form> forms = {{term}};
  while (forms.size() < kMaxProducers) {
    bool moved = false;
    int copies = forms.back().copies;
    Term earlier = substitute(forms.back().term, [&](const Term &element) {
      int saved = 0;
      Term producer = stepBack(element, saved);
      if (!producer || computesOnFloats(producer))
        return element;
      moved = true;
      copies += saved;
      return producer;
    });
    if (!moved || partsOf(earlier).size() > kMaxParts)
      break;
    forms.push_back({earlier, copies});
  }
  return forms;
}

/// How a code stands for its value.
struct Meaning {
  bool isUnsigned;
  int offset;
};

/// If the term depends only on these bits of its one element, and is their value less a constant.
std::optional<Meaning> meaningOf(const Term &term, bool isUnsigned, unsigned firstBit,
                                 unsigned bits) {
  SmallVector<Term> parts = partsOf(term);
  KnownBits element(widthOf(elementsOf(term).front()->type));
  SmallVector<int64_t, 256> values;
  for (unsigned code = 0; code < 1U << bits; ++code) {
    element.insertBits(KnownBits::makeConstant(APInt(bits, code)), firstBit);
    KnownBits value = toFloat(evaluate(parts, &element), isUnsigned);
    if (!value.isConstant())
      return std::nullopt;
    values.push_back(value.getConstant().getSExtValue());
  }
  Meaning meaning{values.back() > values.front(), static_cast<int>(-values.front())};
  for (auto [code, value] : llvm::enumerate(values))
    if (value + meaning.offset !=
        (meaning.isUnsigned ? static_cast<int64_t>(code) : llvm::SignExtend64(code, bits)))
      return std::nullopt;
  if (!Range::ofType(bits, meaning.isUnsigned).contains({meaning.offset, meaning.offset}))
    return std::nullopt;
  return meaning;
}

Reading readingOf(const ArrayOperand &matrix, const Form &form, Meaning meaning) {
  return {.operand = matrix,
          .copies = form.copies + !matrix.window,
          .isUnsigned = meaning.isUnsigned,
          .format = {.offset = meaning.offset}};
}

/// The reading of the earliest form that has one element, and for which `read` gives any.
std::optional<Reading>
earliestReading(const Term &term,
                function_ref<std::optional<Reading>(const Form &, const Term &element)> read) {
  SmallVector<Form> forms = formsOf(term);
  for (const Form &form : llvm::reverse(forms))
    if (SmallVector<Term> elements = elementsOf(form.term); elements.size() == 1)
      if (std::optional<Reading> reading = read(form, elements.front()))
        return reading;
  return std::nullopt;
}

/// Weights that lie `lanes` to an integer along `axis`. Each lane is traced on its own, since the
/// IR may join them from different ops.
std::optional<Reading> packedCodesOf(const Term &term, bool isUnsigned, const Axes &axes, Axis axis,
                                     int lanes, bool highHalfFirst) {
  std::optional<Axes> words = axes.sampled(axis, lanes);
  if (!words)
    return std::nullopt;
  std::optional<Reading> first;
  for (int lane = 0; lane < lanes; ++lane) {
    auto read = [&](const Form &form, const Term &word) -> std::optional<Reading> {
      if (!word->type.isSignlessInteger(4 * lanes) ||
          (first && first->operand.value->element != word->element))
        return std::nullopt;
      SmallVector<Axis, 3> order = {axis == Axis::K ? Axis::N : Axis::K, axis};
      if (word->element->variesWith(axes[Axis::Batch]))
        order.insert(order.begin(), Axis::Batch);
      std::optional<Window> window = windowOf(*word->element, *words, order);
      if (!window || !GemmOp::matrixOf(window->buffer.type, false, false, /*packed=*/true))
        return std::nullopt;
      std::optional<Meaning> meaning =
          meaningOf(form.term, isUnsigned, 4 * (highHalfFirst ? 1 - lane : lane), 4);
      if (!meaning)
        return std::nullopt;
      return readingOf({word, order, window, words}, form, *meaning);
    };
    Term own =
        withViews(term, [&](const View &view) { return view.sampled(axes[axis], lanes, lane); });
    std::optional<Reading> reading = own ? earliestReading(own, read) : std::nullopt;
    if (!reading ||
        (first && (reading->isUnsigned != first->isUnsigned || reading->format != first->format)))
      return std::nullopt;
    first = reading;
  }
  first->format.highHalfFirst = highHalfFirst;
  return first;
}

} // namespace

std::optional<Reading> codesOf(const Term &term, bool isUnsigned, const Axes &axes,
                               bool mayCompute) {
  for (Axis axis : {Axis::K, Axis::N})
    for (auto [lanes, highHalfFirst] : {std::pair(2, false), {2, true}, {4, false}, {8, false}})
      if (auto packed = packedCodesOf(term, isUnsigned, axes, axis, lanes, highHalfFirst))
        return packed;

  return earliestReading(term, [&](const Form &form, const Term &code) -> std::optional<Reading> {
    if (!code->type.isInteger() || !GemmOp::isNarrowType(code->type))
      return std::nullopt;
    auto matrix = matrixOf(code, axes, Axis::K, Axis::N, mayCompute && form.term == term);
    auto meaning = matrix ? meaningOf(form.term, isUnsigned, 0, widthOf(code->type)) : std::nullopt;
    return meaning ? std::optional(readingOf(*matrix, form, *meaning)) : std::nullopt;
  });
}

std::optional<Reading> floatCodesOf(const Term &term, const Axes &axes, bool mayCompute) {
  return earliestReading(term, [&](const Form &form, const Term &) -> std::optional<Reading> {
    if (!form.term->element)
      return std::nullopt;
    auto matrix = matrixOf(form.term, axes, Axis::K, Axis::N, mayCompute && form.term == term);
    return matrix ? std::optional(readingOf(*matrix, form, {})) : std::nullopt;
  });
}

std::optional<Range> smallRangeOf(const Term &term) {
  // Each form is the same number, but what is known of it differs. Sign extensions lose the most.
  Range range = Range::ofType(64, /*isUnsigned=*/false);
  for (const Form &form : formsOf(term)) {
    Term source = form.term;
    while (source->is<arith::ExtSIOp>())
      source = source->operands[0];
    KnownBits bits = evaluate(partsOf(source), nullptr);
    range = {std::max(range.low, bits.getSignedMinValue().getSExtValue()),
             std::min(range.high, bits.getSignedMaxValue().getSExtValue())};
  }
  return kExactRange.contains(range) ? std::optional(range) : std::nullopt;
}

} // namespace ah
