#include "ah/Runner/Sampler.h"

#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/CostModel.h"
#include "ah/Matmul/Features.h"
#include "ah/Runner/Failure.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <random>

namespace ah::runner {
namespace {

using enum ElementType;

/// The standard's distributions differ between libraries; its engines do not.
class Random {
public:
  Random(uint64_t seed, uint64_t index) {
    std::seed_seq sequence{seed, seed >> 32, index, index >> 32};
    engine.seed(sequence);
  }

  double fraction() { return static_cast<double>(engine() >> 11) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }
  /// Both ends are included.
  int64_t uniform(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine() % static_cast<uint64_t>(high - low + 1));
  }
  int64_t logUniform(int64_t low, int64_t high) {
    return static_cast<int64_t>(
        static_cast<double>(low) *
        std::pow(static_cast<double>(high + 1) / static_cast<double>(low), fraction()));
  }
  int64_t powerOfTwo(int low, int high) { return int64_t{1} << uniform(low, high); }
  /// Strictly between two neighbouring powers of two, from 2^low to 2^high.
  int64_t betweenPowers(int low, int high) {
    int64_t power = powerOfTwo(low, high - 1);
    return uniform(power + 1, 2 * power - 1);
  }
  template <typename T>
  T oneOf(std::initializer_list<T> values) {
    return values.begin()[uniform(0, std::ssize(values) - 1)];
  }

private:
  std::mt19937_64 engine;
};

void setTypes(ProblemSpec &spec, Random &random, ElementType type, double tf32Share) {
  spec.lhs = spec.rhs = spec.result = type;
  spec.tf32 = type == F32 && random.chance(tf32Share);
}

void setLayout(ProblemSpec &spec, int64_t bits) {
  spec.lhsTransposed = bits / 2 == 1;
  spec.rhsTransposed = bits % 2 == 1;
}

// PyTorch's generators.

/// Mostly multiples of 128. The others start at 2^`lowest`.
int64_t pytorchSize(Random &random, int lowest) {
  double kind = random.fraction();
  if (kind < 0.85) {
    int64_t power = random.powerOfTwo(10, 16);
    return 128 * random.uniform(power / 128, power / 64);
  }
  if (kind < 0.95)
    return random.powerOfTwo(lowest, 17);
  if (kind < 0.99)
    return random.uniform(int64_t{1} << lowest, 131072);
  return random.betweenPowers(std::max(lowest, 1), 17);
}

ProblemSpec pytorchPad(Random &random) {
  ProblemSpec spec;
  setTypes(spec, random, random.oneOf({F16, BF16, F32}), 0.2);
  bool uniform = random.chance(0.5);
  for (int64_t *size : {&spec.m, &spec.k, &spec.n}) {
    if (uniform)
      *size = random.uniform(1, 65536);
    else
      *size = random.chance(0.75) ? random.powerOfTwo(1, 16) : random.betweenPowers(1, 16);
  }
  setLayout(spec, random.chance(0.05) ? 3 : random.uniform(0, 2));
  spec.prepadLhs = random.chance(0.2);
  spec.prepadRhs = random.chance(0.2);
  return spec;
}

ProblemSpec pytorchMixed(Random &random) {
  ProblemSpec spec{.rhsTransposed = true};
  int64_t types = random.uniform(0, 2);
  spec.lhs = spec.result = types == 2 ? BF16 : F16;
  spec.rhs = types == 1 ? U8 : I8;
  spec.m = random.chance(0.75) ? random.powerOfTwo(1, 7) : random.betweenPowers(1, 7);
  while (spec.k == 0 || spec.k % 256 != 0)
    spec.k = pytorchSize(random, 10);
  spec.n = pytorchSize(random, 10);
  return spec;
}

ProblemSpec pytorchDense(Random &random) {
  ProblemSpec spec;
  setTypes(spec, random, random.oneOf({F16, BF16, F32}), 0.2);
  for (int64_t *size : {&spec.m, &spec.k, &spec.n})
    *size = pytorchSize(random, 0);
  return spec;
}

// Our own, wider ones.

/// Sets k and n to those of a linear layer in a transformer of up to 70B parameters, possibly one
/// shard of it.
void setLayer(ProblemSpec &spec, Random &random) {
  int64_t hidden = random.oneOf(
      {768, 1024, 1280, 1536, 2048, 2560, 3072, 3584, 4096, 4096, 5120, 6144, 7168, 8192});
  int64_t inner = 256 * random.uniform(hidden * 5 / 2 / 256, hidden * 11 / 2 / 256);
  if (random.chance(0.3))
    inner = 4 * hidden;
  int64_t keys = random.oneOf<int64_t>({256, 512, 1024, hidden});
  int64_t vocabulary = random.oneOf(
      {30522, 32064, 32768, 49152, 50272, 50304, 51865, 65024, 100352, 128256, 151936, 256000});
  int64_t shards = random.oneOf({1, 1, 1, 1, 2, 4, 8});
  int64_t other = random.oneOf(
      {hidden, hidden, keys, hidden + 2 * keys, inner, inner, inner, 2 * inner, vocabulary});
  other /= other == vocabulary ? 1 : shards;
  bool intoHidden = (other == inner / shards || other == hidden / shards) && random.chance(0.5);
  spec.k = intoHidden ? other : hidden;
  spec.n = intoHidden ? hidden : other;
}

int64_t alignedSize(Random &random, int64_t low, int64_t high) {
  int64_t size = random.logUniform(low, high);
  auto multiple = random.oneOf<int64_t>({16, 64, 128, 256, 256});
  return llvm::divideCeilSigned(size, multiple) * multiple;
}

/// What a kernel is compiled for, besides its layout and its choice. Each flavour needs kernels of
/// its own and changes their ranking little, so a few stand for all, and one is the most common.
struct Flavour {
  ElementType lhs;
  ElementType rhs;
  ElementType result;
  Epilogue epilogue;
  bool immutable;
  double share;
  ZeroPoint zero = ZeroPoint::None;
  /// The size of most groups that have a scale, or 0.
  int64_t group = 0;
};

void setFlavour(ProblemSpec &spec, Random &random, std::initializer_list<Flavour> flavours) {
  double left = random.fraction();
  const Flavour *drawn = std::find_if(flavours.begin(), flavours.end() - 1,
                                      [&](const Flavour &one) { return (left -= one.share) < 0; });
  spec.lhs = drawn->lhs;
  spec.rhs = drawn->rhs;
  spec.result = drawn->result;
  spec.epilogue = drawn->epilogue;
  spec.immutable = drawn->immutable;
  spec.zero = drawn->zero;
  spec.group = drawn->group;
  spec.tf32 = spec.lhs == F32 && random.chance(0.5);
  if (random.chance(0.08))
    spec.batch = random.logUniform(2, 256);
}

void setSmallSizes(ProblemSpec &spec, Random &random) {
  for (int64_t *size : {&spec.m, &spec.k, &spec.n})
    *size = random.logUniform(1, 1024);
}

int64_t mixedRows(Random &random) {
  double kind = random.fraction();
  if (kind < 0.55)
    return random.oneOf({1, 1, 1, 2, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128, 256, 256});
  if (kind < 0.87)
    return random.logUniform(2, 256);
  return random.chance(0.5) ? random.powerOfTwo(9, 12) : random.logUniform(257, 4096);
}

ProblemSpec wideMixed(Random &random) {
  using enum Epilogue;
  ProblemSpec spec;
  setFlavour(spec, random,
             {{F16, I8, F16, Scale, true, 0.25},
              {F16, I8, F16, None, false, 0.09},
              {BF16, I8, BF16, Scale, false, 0.06},
              {BF16, U8, BF16, None, true, 0.03},
              {F16, U8, F16, Scale, true, 0.02, ZeroPoint::Integer},
              {F16, I8, F16, None, true, 0.02, ZeroPoint::None, 128},
              {F16, U4, F16, None, true, 0.27, ZeroPoint::Offset, 128},
              {F16, U4, F16, None, false, 0.03, ZeroPoint::Float, 128},
              {F16, U4, F16, None, true, 0.03, ZeroPoint::Integer, 128},
              {BF16, I4, BF16, None, true, 0.07, ZeroPoint::None, 128},
              {BF16, U4, BF16, None, false, 0.03, ZeroPoint::Added, 128},
              {BF16, E4M3, BF16, Scale, true, 0.04},
              {F16, E4M3, F16, Scale, false, 0.03},
              {F16, E5M2, F16, None, true, 0.02},
              {F16, U8, F32, Init, false, 0.01},
              {F32, I8, F32, None, false, 0.01}});
  setLayout(spec, random.chance(0.76) ? 1 : random.chance(0.92) ? 0 : random.oneOf({2, 3}));
  spec.m = mixedRows(random);

  double kind = random.fraction();
  if (kind < 0.7)
    setLayer(spec, random);
  else if (kind < 0.95)
    for (int64_t *size : {&spec.k, &spec.n})
      *size = kind < 0.88 ? alignedSize(random, 256, 32768) : random.logUniform(64, 32768);
  else
    setSmallSizes(spec, random);

  if (spec.group != 0) {
    if (random.chance(0.15))
      spec.group = random.oneOf({32, 32, 64, 64, 256});
    spec.k = std::max<int64_t>(llvm::divideCeilSigned(spec.k, spec.group), 2) * spec.group;
    spec.scalesTransposed = spec.rhsTransposed && random.chance(0.8);
  }
  return spec;
}

ProblemSpec wideDense(Random &random) {
  using enum Epilogue;
  ProblemSpec spec;
  setFlavour(spec, random,
             {{BF16, BF16, BF16, None, false, 0.72},
              {F16, F16, F16, None, true, 0.1},
              {BF16, BF16, BF16, BiasGelu, false, 0.06},
              {F16, F16, F32, Init, false, 0.02},
              {F32, F32, F32, None, false, 0.1}});
  setLayout(spec, random.oneOf({0, 0, 0, 1, 1, 1, 1, 2, 2, 3}));

  double kind = random.fraction();
  if (kind < 0.35) {
    setLayer(spec, random);
    spec.m = random.oneOf({random.powerOfTwo(0, 8), random.powerOfTwo(9, 14),
                           random.powerOfTwo(9, 14), random.logUniform(1, 16384)});
    // The two products of the backward pass.
    if (random.chance(0.3))
      std::swap(spec.k, random.chance(0.5) ? spec.n : spec.m);
  } else if (kind < 0.9) {
    double raggedShare = kind < 0.55 ? 0 : 0.6;
    for (int64_t *size : {&spec.m, &spec.k, &spec.n}) {
      auto [low, high] = random.chance(0.8) ? std::pair(512, 16384) : std::pair(16, 65536);
      *size = random.chance(raggedShare) ? random.logUniform(low, high)
                                         : alignedSize(random, low, high);
    }
  } else {
    setSmallSizes(spec, random);
  }
  return spec;
}

ProblemSpec widePad(Random &random) {
  ProblemSpec spec = wideDense(random);
  setTypes(spec, random, random.chance(0.15) ? F32 : random.oneOf({F16, BF16}), 0.5);
  if (random.chance(0.05))
    spec.result = F32;
  spec.epilogue = random.chance(0.1) ? Epilogue::Init : Epilogue::None;
  spec.immutable = false;
  spec.prepadLhs = random.chance(0.15);
  spec.prepadRhs = random.chance(0.15);
  return spec;
}

bool admits(const Sampler &sampler, const ProblemSpec &spec) {
  double lhs = real(spec.m * spec.k);
  double rhs = real(spec.k * spec.n);
  double result = real(spec.m * spec.n);
  double weight = spec.lhs == F32 && !spec.tf32 && !sampler.target->isCpu() ? 8 : 1;
  double bytes =
      lhs * bytesOf(spec.lhs) + rhs * bitsOf(spec.rhs) / 8 + result * bytesOf(spec.result);
  if (2 * real(spec.batch) * lhs * real(spec.n) * weight > sampler.maxFlops ||
      real(spec.batch) * bytes > real(sampler.maxBytes))
    return false;

  Problem problem = spec.problem();
  bool pytorch = sampler.kind == Sampler::Kind::PyTorch;
  if (pytorch && !pytorchPrecondition(sampler.decision, problem, *sampler.target))
    return false;
  if (sampler.decision == kPadMM)
    return paddingOf(problem).any();
  if (pytorch && std::max({lhs, rhs, result}) >= 0x1p31)
    return false;
  return !candidates(problem, *sampler.target, /*allowExtern=*/false).empty();
}

} // namespace

ProblemSpec Sampler::sample(uint64_t index) const {
  constexpr int kMostDraws = 1000000;
  bool pytorch = kind == Kind::PyTorch;
  auto *draw = pytorch ? pytorchDense : wideDense;
  if (decision == kPadMM)
    draw = pytorch ? pytorchPad : widePad;
  else if (decision == kMixedMM)
    draw = pytorch ? pytorchMixed : wideMixed;

  // PyTorch runs each dense shape in all four layouts.
  bool everyLayout = draw == pytorchDense;
  Random random(seed, everyLayout ? index / 4 : index);
  for (int i = 0; i < kMostDraws; ++i) {
    ProblemSpec spec = draw(random);
    if (everyLayout)
      setLayout(spec, static_cast<int64_t>(index % 4));
    if (admits(*this, spec))
      return spec;
  }
  throw Failure("the sampler finds no " + decision + " problem that has candidates on " +
                llvm::Twine(target->name) + " and is within --max-gflop");
}

} // namespace ah::runner
