#include "Words.h"

#include "Instructions.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace ah {

Val loadHalfWord(Val address) {
  return address.owner().load(address, address.owner().getI16Type()).resized(32);
}

static Val subtractPairs(Val left, Operand right, ElementType type) {
  KernelBuilder &b = left.owner();
  Type pair = VectorType::get(2, b.typeOf(type));
  return b.wrap(LLVM::FSubOp::create(b, Value(left.bitcast(pair)), right.like(left).bitcast(pair)))
      .bitcast(left.type());
}

// `cvt` would do one element at a time, slower than memory delivers them. Instead the byte becomes
// the mantissa of a float whose last place is 1, and a subtraction removes the rest.
static Val widenPair(Val word, int first, int second, bool isSigned, ElementType to) {
  KernelBuilder &b = word.owner();
  int selector = 0x4040 | second << 8 | first;
  if (to == ElementType::F16) {
    // 0x6400 is 1024, and a signed byte is biased by 128 first.
    Val biased = permuteBytes(isSigned ? word ^ 0x80808080 : word, b.i32(0x64), selector);
    return subtractPairs(biased, isSigned ? 0x64806480 : 0x64006400, to);
  }
  // bf16 has room for seven bits. Under 0x43 they give 128 + bits, and the eighth gives 128 or 256.
  Val spread = permuteBytes(word, b.i32(0x43), selector);
  Val top = spread & 0xFF80FF80;
  return subtractPairs(spread & 0xFF7FFF7F,
                       isSigned ? top : subtractPairs(b.i32(0x43804380), top, to), to);
}

Vals widen(Val word, ElementType from, ElementType to, Pairing pairing) {
  KernelBuilder &b = word.owner();
  if (to == ElementType::F32) {
    Vals words;
    for (Val pair : widen(word, from, ElementType::F16, pairing))
      for (Val half : b.unpack(pair.bitcast(VectorType::get(2, b.getF16Type()))))
        words.push_back(
            b.wrap(LLVM::FPExtOp::create(b, b.getF32Type(), Value(half))).bitcast(word.type()));
    return words;
  }
  bool isSigned = from == ElementType::I8;
  if (pairing == Pairing::Adjacent)
    return {widenPair(word, 0, 1, isSigned, to), widenPair(word, 2, 3, isSigned, to)};
  return {widenPair(word, 0, 2, isSigned, to), widenPair(word, 1, 3, isSigned, to)};
}

Vals realign(ArrayRef<Val> low, ArrayRef<Val> high, Val shift) {
  Vals words(low);
  words.append(high.begin(), high.end());
  // Registers cannot be indexed, so whole words move by selection.
  for (int skipped : {2, 1}) {
    Val skip = (shift & (4 * skipped)) > 0;
    for (size_t i = 0; i + skipped < words.size(); ++i)
      words[i] = select(skip, words[i + skipped], words[i]);
    words.pop_back_n(skipped);
  }
  Val selector = (shift & 3) * 0x1111 + 0x3210;
  for (size_t i = 0; i + 1 < words.size(); ++i)
    words[i] = permuteBytes(words[i], words[i + 1], selector);
  words.pop_back();
  return words;
}

Vals packWords(ArrayRef<Val> elements) {
  KernelBuilder &b = elements.front().owner();
  size_t perWord = 32 / elements.front().type().getIntOrFloatBitWidth();
  Vals words;
  for (size_t first = 0; first < elements.size(); first += perWord)
    words.push_back(b.pack(elements.slice(first, perWord)).bitcast(b.getI32Type()));
  return words;
}

} // namespace ah
