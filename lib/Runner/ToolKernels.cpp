#include "ToolKernels.h"

#include "Reference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace ah::runner {

namespace {

/// Every kernel has this form, and its body handles element `%i`.
constexpr llvm::StringLiteral kFrame = R"(
func.func @$NAME(%first: memref<?x$FIRST>, %second: memref<?x$SECOND>, %report: memref<2xi64>,
                 %seed: i64, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %first, %c0 : memref<?x$FIRST>
  scf.parallel (%i) = (%c0) to (%count) step (%c1) {
    %position = arith.index_cast %i : index to i64
    %infinity = arith.constant 0x7F800000 : f32
    %zero = arith.constant 0.0 : f32
    $BODY
  }
  return
})";

/// Adds one to the report's first entry if `%bad`.
constexpr llvm::StringLiteral kCountBad = R"(
  scf.if %bad {
    %one = arith.constant 1 : i64
    memref.atomic_rmw addi %one, %report[%c0] : (i64, memref<2xi64>) -> i64
  })";

/// Raises entry `$SLOT` of the report to `%key$SLOT`. Looking first saves nearly all the atomics.
constexpr llvm::StringLiteral kRaise = R"(
  %seen$SLOT = memref.load %report[%c$SLOT] : memref<2xi64>
  %higher$SLOT = arith.cmpi ugt, %key$SLOT, %seen$SLOT : i64
  scf.if %higher$SLOT {
    memref.atomic_rmw maxu %key$SLOT, %report[%c$SLOT] : (i64, memref<2xi64>) -> i64
  })";

/// SplitMix64 of the seed and the position, as `%hash`.
constexpr llvm::StringLiteral kHash = R"(
  %gamma = arith.constant 0x9E3779B97F4A7C15 : i64
  %mix1 = arith.constant 0xBF58476D1CE4E5B9 : i64
  %mix2 = arith.constant 0x94D049BB133111EB : i64
  %by27 = arith.constant 27 : i64
  %by30 = arith.constant 30 : i64
  %by31 = arith.constant 31 : i64
  %counter = arith.addi %position, %seed : i64
  %h0 = arith.muli %counter, %gamma : i64
  %s0 = arith.shrui %h0, %by30 : i64
  %x0 = arith.xori %h0, %s0 : i64
  %h1 = arith.muli %x0, %mix1 : i64
  %s1 = arith.shrui %h1, %by27 : i64
  %x1 = arith.xori %h1, %s1 : i64
  %h2 = arith.muli %x1, %mix2 : i64
  %s2 = arith.shrui %h2, %by31 : i64
  %hash = arith.xori %h2, %s2 : i64)";

/// The sum of three uniform numbers in [-1, 1) has variance 1 and is close to normal.
constexpr llvm::StringLiteral kFillFloat = R"(
  %by21 = arith.constant 21 : i64
  %by42 = arith.constant 42 : i64
  %by43 = arith.constant 43 : i64
  %middle = arith.shli %hash, %by21 : i64
  %low = arith.shli %hash, %by42 : i64
  %u0 = arith.shrsi %hash, %by43 : i64
  %u1 = arith.shrsi %middle, %by43 : i64
  %u2 = arith.shrsi %low, %by43 : i64
  %u01 = arith.addi %u0, %u1 : i64
  %sum = arith.addi %u01, %u2 : i64
  %short = arith.trunci %sum : i64 to i32
  %real = arith.sitofp %short : i32 to f32
  %unit = arith.constant 0x35800000 : f32
  %step = arith.mulf %unit, %scale : f32
  %scaled = arith.mulf %real, %step : f32
  %value = $FROM_F32 %scaled : f32 to $T
  memref.store %value, %first[%i] : memref<?x$T>)";

constexpr llvm::StringLiteral kFillInteger = R"(
  %mask = arith.constant $MASK : i64
  %masked = arith.andi %hash, %mask : i64
  %value = $FROM_I64 %masked : i64 to $T
  memref.store %value, %first[%i] : memref<?x$T>)";

constexpr llvm::StringLiteral kTrack = R"(
  %bits = memref.load %first[%i] : memref<?x$BITS>
  %tracked = arith.extui %bits : $BITS to $TRACKED
  memref.store %tracked, %second[%i] : memref<?x$TRACKED>)";

/// The second array's element as `%want`, with `%size` and `%uncertainty` in f32.
constexpr llvm::StringLiteral kUnpack = R"(
  %tracked = memref.load %second[%i] : memref<?x$TRACKED>
  %bits = arith.trunci %tracked : $TRACKED to $BITS
  %want = arith.bitcast %bits : $BITS to $T
  %half = arith.constant $HALF : $TRACKED
  %high = arith.shrui %tracked, %half : $TRACKED
  %errorBits = arith.trunci %high : $TRACKED to i32
  %uncertainty = arith.bitcast %errorBits : i32 to f32
  %want32 = $TO_F32 %want : $T to f32
  %size = math.absf %want32 : f32)";

constexpr llvm::StringLiteral kUnbounded = R"(
  %both = arith.addf %size, %uncertainty : f32
  %bad = arith.cmpf uge, %both, %infinity : f32)";

/// How far the first array's element is from `%want`, as `%error`: 0 between equal infinities or
/// two NaNs, and infinite if only one side is NaN.
constexpr llvm::StringLiteral kFloatError = R"(
  %got = memref.load %first[%i] : memref<?x$T>
  %gotWide = $TO_WIDE %got : $T to $WIDE
  %wantWide = $TO_WIDE %want : $T to $WIDE
  %differenceWide = arith.subf %gotWide, %wantWide : $WIDE
  %difference = $FROM_WIDE %differenceWide : $WIDE to f32
  %distance = math.absf %difference : f32
  %equal = arith.cmpf oeq, %gotWide, %wantWide : $WIDE
  %gotNan = arith.cmpf uno, %gotWide, %gotWide : $WIDE
  %wantNan = arith.cmpf uno, %wantWide, %wantWide : $WIDE
  %bothNan = arith.andi %gotNan, %wantNan : i1
  %same = arith.ori %equal, %bothNan : i1
  %ordered = arith.minnumf %distance, %infinity : f32
  %error = arith.select %same, %zero, %ordered : f32)";

/// The uncertainty includes the last rounding, which instead gets exactly one unit in the last
/// place.
constexpr llvm::StringLiteral kFloatRatio = R"(
  %roundoff = arith.constant $ROUNDOFF : f32
  %smallest = arith.constant $SMALLEST : f32
  %multiple = arith.constant $MULTIPLE : f32
  %relative = arith.mulf %size, %roundoff : f32
  %rounding = arith.maxnumf %relative, %smallest : f32
  %ulp = arith.addf %rounding, %rounding : f32
  %excess = arith.subf %uncertainty, %rounding : f32
  %earlier = arith.maxnumf %excess, %zero : f32
  %slack = arith.mulf %earlier, %multiple : f32
  %bound = arith.addf %ulp, %slack : f32
  %quotient = arith.divf %error, %bound : f32
  %ratio = arith.minnumf %quotient, %infinity : f32)";

constexpr llvm::StringLiteral kIntegerRatio = R"(
  %got = memref.load %first[%i] : memref<?x$T>
  %want = memref.load %second[%i] : memref<?x$T>
  %same = arith.cmpi eq, %got, %want : $T
  %ratio = arith.select %same, %zero, %infinity : f32)";

/// Whether the element fails by its `%ratio`, and its key as `%key1`.
constexpr llvm::StringLiteral kJudge = R"(
  %limit = arith.constant 1.0 : f32
  %bad = arith.cmpf ogt, %ratio, %limit : f32
  %dropped = arith.constant $DROPPED : i64
  %positionBits = arith.constant $POSITION : i64
  %ratioBits = arith.bitcast %ratio : f32 to i32
  %ratio64 = arith.extui %ratioBits : i32 to i64
  %leading = arith.shrui %ratio64, %dropped : i64
  %shifted = arith.shli %leading, %positionBits : i64
  %placed = arith.ori %shifted, %position : i64
  %nothing = arith.constant 0 : i64
  %key1 = arith.select %same, %nothing, %placed : i64)";

constexpr llvm::StringLiteral kBaseline = R"(
  %want = memref.load %second[%i] : memref<?x$T>
  %want32 = $TO_F32 %want : $T to f32
  %size = math.absf %want32 : f32
  %finite = arith.cmpf olt, %size, %infinity : f32
  %finiteSize = arith.select %finite, %size, %zero : f32
  %sizeBits = arith.bitcast %finiteSize : f32 to i32
  %key1 = arith.extui %sizeBits : i32 to i64)";

/// A baseline that is not a number says nothing about the other array.
constexpr llvm::StringLiteral kErrorKey = R"(
  %counted = arith.select %wantNan, %zero, %error : f32
  %errorBits = arith.bitcast %counted : f32 to i32
  %key0 = arith.extui %errorBits : i32 to i64)";

using Substitutions = std::initializer_list<std::pair<llvm::StringRef, std::string>>;

/// In order, so a name must come before any that it starts with.
std::string substitute(const llvm::Twine &pattern, Substitutions substitutions) {
  std::string text = pattern.str();
  for (const auto &[name, value] : substitutions)
    text = llvm::join(llvm::split(text, name), value);
  return text;
}

std::string kernel(const char *name, const char *first, const char *second,
                   const llvm::Twine &body) {
  return substitute(
      kFrame, {{"$NAME", name}, {"$FIRST", first}, {"$SECOND", second}, {"$BODY", body.str()}});
}

std::string raise(const char *slot) { return substitute(kRaise, {{"$SLOT", slot}}); }

} // namespace

std::string toolKernelsFor(Scalar type) {
  std::string judge = (kJudge + kCountBad + raise("1")).str();
  std::string text;
  if (type.isFloat())
    text = kernel("fill", "$T", "$T", kHash + kFillFloat) +
           kernel("track", "$BITS", "$TRACKED", kTrack) +
           kernel("unbounded", "$TRACKED", "$TRACKED", kUnpack + kUnbounded + kCountBad) +
           kernel("compare", "$T", "$TRACKED", kUnpack + kFloatError + kFloatRatio + judge) +
           kernel("distance", "$T", "$T",
                  kBaseline + kFloatError + kErrorKey + raise("0") + raise("1"));
  else
    text = kernel("fill", "$T", "$T", kHash + kFillInteger) +
           kernel("compare", "$T", "$T", kIntegerRatio + judge);

  auto floatCast = [](int from, int to) {
    if (from == to)
      return "arith.bitcast";
    return from < to ? "arith.extf" : "arith.truncf";
  };
  auto literal = [](double value) { return llvm::formatv("{0:e9}", value).str(); };
  int wide = std::max(type.bits, 32);
  return substitute(text, {{"$FROM_F32", floatCast(32, type.bits)},
                           {"$FROM_WIDE", floatCast(wide, 32)},
                           {"$FROM_I64", type.bits == 64 ? "arith.bitcast" : "arith.trunci"},
                           {"$TO_F32", floatCast(type.bits, 32)},
                           {"$TO_WIDE", floatCast(type.bits, wide)},
                           {"$TRACKED", type.tracked().name()},
                           {"$T", type.name()},
                           {"$WIDE", "f" + std::to_string(wide)},
                           {"$BITS", "i" + std::to_string(type.bits)},
                           {"$HALF", std::to_string(type.tracked().bits / 2)},
                           {"$MASK", type.bits <= 8 ? "255" : "15"},
                           {"$ROUNDOFF", literal(type.unitRoundoff())},
                           {"$SMALLEST", literal(type.smallestRounding())},
                           {"$MULTIPLE", literal(kUncertaintyMultiple)},
                           {"$DROPPED", std::to_string(kDroppedRatioBits)},
                           {"$POSITION", std::to_string(kPositionBits)}});
}

} // namespace ah::runner
