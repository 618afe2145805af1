#include "ah/Runner/Verifier.h"
#include "ah/Runner/Subject.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

namespace ah::runner {
namespace {

constexpr int64_t kM = 32;
constexpr int64_t kK = 4096;
constexpr int64_t kN = 32;

/// Checks a correct product of each type, after something has been done to its call.
class Verification : public testing::TestWithParam<std::string> {
protected:
  using Addresses = std::span<void *const>;

  Verdict check(const std::function<void(Addresses)> &call) {
    Verifier verifier(session, operands, reference, /*mayShrinkInputs=*/true);
    return verifier.check({[&](void **) { call(operands.addresses()); }, product.signature});
  }

  char *result(Addresses addresses, int64_t row, int64_t column) const {
    return static_cast<char *>(addresses[2]) + (row * kN + column) * resultBytes;
  }

  Session session{{.decisions = {.target = "cpu"}}};
  runner::Source source = Subject::of(ProblemSpec::parse("m=32,k=4096,n=32," + GetParam())).source;
  Compiled compiled = session.compiler.compile(source, session.decisions);
  const Function &product = compiled.function;
  Function reference = session.compiler.reference(source, compiled.outline, /*allowTf32=*/false);
  int64_t resultBytes = product.signature.results[0].element.bytes();
  Operands operands = [&] {
    Operands fresh(session, product.signature);
    fresh.randomize();
    return fresh;
  }();
};

// One test, as compiling takes most of the time.
TEST_P(Verification, PassesTheProductAndFailsEachKindOfFault) {
  Verdict sound = check([&](Addresses addresses) { product.call(addresses); });
  EXPECT_EQ(sound.error, "");
  EXPECT_LE(sound.worst, 1);

  Verdict droppedStep = check([&](Addresses addresses) {
    std::string lhs = operands.read(0);
    int64_t bytes = operands.type(0).element.bytes();
    for (int64_t row = 0; row < kM; ++row)
      std::memset(&lhs[(row * kK + 2048) * bytes], 0, 16 * bytes);
    product.call(std::array<void *, 3>{lhs.data(), addresses[1], addresses[2]});
  });
  EXPECT_GT(droppedStep.failed, kM * kN * 3 / 4);

  Verdict swappedTile = check([&](Addresses addresses) {
    product.call(addresses);
    for (int64_t row = 0; row < 8; ++row)
      std::swap_ranges(result(addresses, row, 0), result(addresses, row, 8),
                       result(addresses, row, 8));
  });
  EXPECT_GT(swappedTile.failed, 120);
  EXPECT_LE(swappedTile.failed, 128);

  Verdict unwritten = check([&](Addresses addresses) {
    std::string before(result(addresses, 17, 5), resultBytes);
    product.call(addresses);
    std::ranges::copy(before, result(addresses, 17, 5));
  });
  EXPECT_EQ(unwritten.failed, 1);
  EXPECT_EQ(unwritten.where, "result 0[17, 5]");

  Verdict overrun = check([&](Addresses addresses) {
    product.call(addresses);
    result(addresses, kM, 0)[6] = 0;
  });
  EXPECT_EQ(overrun.error, "result 0 was written 6 bytes past its end");

  int runs = 0;
  Verdict unsteady = check([&](Addresses addresses) {
    product.call(addresses);
    *result(addresses, 3, 3) = static_cast<char>(*result(addresses, 3, 3) ^ runs++);
  });
  EXPECT_EQ(unsteady.error, "1 bytes of result 0 differ between two runs");
}

INSTANTIATE_TEST_SUITE_P(Types, Verification,
                         testing::Values("lhs=f16,rhs=i8", "lhs=bf16", "lhs=f32"));

} // namespace
} // namespace ah::runner
