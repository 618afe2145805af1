// Conversions of elements that lie packed in 32-bit registers.
#ifndef AH_CODEGEN_KERNELS_WORDS_H
#define AH_CODEGEN_KERNELS_WORDS_H

#include "KernelBuilder.h"

namespace ah {

// Selectors for `permuteBytes`: a half of each of its two words.
constexpr int kLowHalves = 0x5410;
constexpr int kHighHalves = 0x7632;
constexpr int kHighThenLowHalf = 0x5432;

/// 16 bits, in the low half of a word.
Val loadHalfWord(Val address);

/// Which of a word's four bytes end up side by side.
enum class Pairing : uint8_t {
  /// (0, 1) and (2, 3)
  Adjacent,
  /// (0, 2) and (1, 3)
  Alternate,
};

/// Four 8-bit integers as floats of type `to`, exactly: two words, or four for f32.
Vals widen(Val word, ElementType from, ElementType to, Pairing pairing = Pairing::Adjacent);

/// The 16 bytes that start `shift` (0 to 15) bytes into the chunk `low`, which `high` follows.
Vals realign(llvm::ArrayRef<Val> low, llvm::ArrayRef<Val> high, Val shift);

/// The words that `elements` fill.
Vals packWords(llvm::ArrayRef<Val> elements);

} // namespace ah

#endif
