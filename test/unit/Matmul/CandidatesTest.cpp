#include "ah/Matmul/Candidates.h"
#include "ah/Matmul/CostModel.h"
#include "ah/Matmul/KernelPlan.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace ah {
namespace {

using enum ElementType;

Problem product(int64_t m, int64_t k, int64_t n, ElementType lhs, ElementType rhs,
                std::string_view layout) {
  auto matrix = [](char order, ElementType type, int64_t rows, int64_t columns) {
    return order == 'n' ? Matrix::rowMajor(type, rows, columns)
                        : Matrix::columnMajor(type, rows, columns);
  };
  return {1,
          m,
          k,
          n,
          matrix(layout[0], lhs, m, k),
          matrix(layout[1], rhs, k, n),
          Matrix::rowMajor(lhs, m, n)};
}

KernelConfig named(std::string_view name) {
  return KernelConfig::parse(name).value_or(KernelConfig{});
}

KernelPlan planOnH100(const Problem &problem, std::string_view name) {
  return std::get<KernelPlan>(planKernel(problem, named(name), *findTarget("h100")));
}

std::string objection(const Problem &problem, std::string_view name, std::string_view target) {
  return whyIllegal(problem, named(name), *findTarget(target)).value_or("legal");
}

Problem randomProblem(std::mt19937 &random) {
  auto size = [&] { return static_cast<int64_t>(1 + random() % (1U << random() % 18)); };
  std::array types = {F16, BF16, F32, I8, U8, I4, U4, E4M3, E5M2};
  std::array layouts = {"nn", "nt", "tn", "tt"};
  ElementType lhs = types[random() % 3];
  ElementType rhs = random() % 2 ? lhs : types[3 + random() % 6];
  Problem problem = product(size(), size(), size(), lhs, rhs, layouts[random() % 4]);
  problem.batch = random() % 4 ? 1 : 1 + static_cast<int64_t>(random() % 100);
  if (problem.isMixed() && random() % 2)
    problem.dequantization = {.groupSize = 32 << random() % 4, .scale = Matrix{lhs}};
  problem.allowTf32 = random() % 2;
  problem.lhs.alignment = random() % 8 ? 16 : bytesOf(lhs);
  return problem;
}

TEST(KernelConfig, HasOneSpelling) {
  EXPECT_EQ(named("hopper_m8_n128_w8_s6_split4_regB_copyA"), (KernelConfig{.family = Family::Hopper,
                                                                           .tileM = 8,
                                                                           .tileN = 128,
                                                                           .warps = 8,
                                                                           .stages = 6,
                                                                           .splitK = 4,
                                                                           .registerRhs = true,
                                                                           .copyLhs = true}));
  for (const char *name : {"", "stream_n32_m8", "stream_m08", "hopper_m0", "hopper_m8x", "triton"})
    EXPECT_FALSE(KernelConfig::parse(name)) << name;
}

TEST(Candidates, EveryProblemHasAGeneratedKernelThatFits) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    Problem problem = randomProblem(random);
    const Target &target = *findTarget(trial % 2 ? "h100" : "a100");
    std::vector<KernelConfig> configs = candidates(problem, target, /*allowExtern=*/false);
    ASSERT_FALSE(configs.empty()) << trial;
    for (const KernelConfig &config : configs) {
      ASSERT_EQ(KernelConfig::parse(config.name()), config);
      LaunchShape launch = std::get<KernelPlan>(planKernel(problem, config, target)).launch;
      ASSERT_LE(launch.sharedBytes, target.sharedMemoryBytes) << config.name();
      ASSERT_FALSE(config.cluster != 0 && config.tileK == 256) << config.name();
      ASSERT_GT(launch.grid[0], 0) << config.name();
      ASSERT_EQ(launch.grid[0] % launch.cluster, 0) << config.name();
      double time = estimate(problem, config, target).microseconds;
      ASSERT_TRUE(time > 0 && std::isfinite(time)) << config.name();
    }
  }
}

TEST(Candidates, ExactFloatNeverReachesTheTensorCores) {
  for (const char *target : {"h100", "a100"})
    for (const KernelConfig &config :
         candidates(product(999, 999, 999, F32, F32, "nt"), *findTarget(target), false))
      EXPECT_EQ(config.family, Family::Simt);
}

TEST(KernelPlan, ObjectionsNameTheirCause) {
  Problem dense = product(4096, 4096, 4096, F16, F16, "nn");
  EXPECT_EQ(objection(dense, "hopper_m128_n256_w8_s4", "h100"), "legal");
  EXPECT_EQ(objection(dense, "hopper_m128_n256_w8_s4", "a100"), "needs compute capability 9.0");
  EXPECT_EQ(objection(dense, "hopper_m128_n256_w8_s6", "h100"),
            "needs 311552 bytes of shared memory, but h100 allows 232448");
  EXPECT_EQ(objection(product(4096, 4095, 4096, F16, F16, "nn"), "hopper_m128_n256_w8_s4", "h100"),
            "an unaligned operand needs a copy, or registers and a type that they realign");
}

TEST(KernelPlan, ACopyPadsOnlyThePitchOfOneOperand) {
  KernelPlan plan =
      planOnH100(product(1001, 2047, 2048, BF16, BF16, "nn"), "hopper_m128_n256_w8_s4_copyA");
  EXPECT_EQ(plan.lhs.layout.pitch, 2048);
  EXPECT_EQ(plan.lhs.layout.inner, 2047);
  EXPECT_EQ(plan.lhs.layout.outer, 1001);
  EXPECT_FALSE(plan.rhs.source);
}

TEST(KernelPlan, ACopyTurnsTf32AlongKUnlessRegistersDo) {
  Problem problem = product(1000, 70, 500, F32, F32, "tn");
  problem.allowTf32 = true;
  KernelPlan plan = planOnH100(problem, "hopper_m128_n128_w8_s4_regA_copyA_copyB");
  EXPECT_FALSE(plan.lhs.layout.kMajor);
  EXPECT_TRUE(plan.rhs.layout.kMajor);
  EXPECT_EQ(plan.rhs.layout.outer, 500);
  EXPECT_EQ(plan.rhs.layout.pitch, 96);
}

TEST(KernelPlan, OnlyHopperGpusSplitExactFloat) {
  Problem problem = product(16, 4096, 1024, F32, F32, "nt");
  EXPECT_EQ(planOnH100(problem, "simt_m16_n128_w4_s3_split4").launch.grid[0], 8 * 4);
  EXPECT_NE(objection(problem, "simt_m16_n128_w4_s3_split4", "a100"), "legal");
  problem.allowTf32 = true;
  EXPECT_EQ(objection(problem, "ampere_m64_n64_w4_s3", "h100"), "legal");
  EXPECT_NE(objection(problem, "ampere_m64_n64_w4_s3_split4", "h100"), "legal");
}

TEST(KernelPlan, StreamKSharesTheLastWaveAndOneBeforeIt) {
  const char *name = "hopper_m128_n256_w8_s4_streamk1";
  KernelPlan many = planOnH100(product(4096, 512, 4096, F16, F16, "nn"), name);
  EXPECT_EQ(many.launch.grid[0], 132);
  EXPECT_EQ(many.sharedTiles, 512 - 2 * 132);
  EXPECT_EQ(many.handoverBytes(), 132 * 128 * 256 * 4);
  EXPECT_EQ(planOnH100(product(256, 4096, 1024, F16, F16, "nn"), name).sharedTiles, 8);
  // 8 tiles of 16 steps would leave a block without any.
  EXPECT_NE(objection(product(256, 1024, 1024, F16, F16, "nn"), name, "h100"), "legal");
}

TEST(KernelPlan, NibblesWhoseLinesStartInsideAByteNeedACopy) {
  Problem problem = product(8, 1023, 512, F16, U4, "nt");
  EXPECT_NE(objection(problem, "stream_m8_n16_w4_s2", "h100"), "legal");
  EXPECT_EQ(objection(problem, "stream_m8_n16_w4_s2_copyB", "h100"), "legal");
  EXPECT_EQ(objection(product(8, 1022, 512, F16, U4, "nt"), "stream_m8_n16_w4_s2", "h100"),
            "legal");
}

TEST(KernelPlan, NoKernelReadsBackwards) {
  for (Matrix Problem::*operand : {&Problem::lhs, &Problem::rhs, &Problem::result}) {
    Problem problem = product(64, 64, 64, F16, F16, "nn");
    (problem.*operand).rowStride = -64;
    EXPECT_TRUE(candidates(problem, *findTarget("h100"), /*allowExtern=*/false).empty());
  }
}

TEST(KernelPlan, SharedWeightsAreCopiedForEachProductWithItsOwnScales) {
  Problem problem = product(64, 64, 64, F16, I8, "nn");
  problem.batch = 3;
  problem.rhs.batchStride = 0;
  problem.dequantization = {.groupSize = 32, .scale = Matrix::rowMajor(F16, 2, 64)};
  EXPECT_EQ(planOnH100(problem, "hopper_m64_n64_w4_s4_copyB").rhs.layout.count, 3);
  problem.dequantization.scale = Matrix{F16, 64};
  EXPECT_EQ(planOnH100(problem, "hopper_m64_n64_w4_s4_copyB").rhs.layout.count, 1);
}

TEST(KernelPlan, WeightsThatWereJustCopiedAreNotLoadedEarly) {
  Problem problem = product(512, 4096, 4096, F16, I8, "nt");
  problem.immutableRhs = true;
  EXPECT_TRUE(planOnH100(problem, "hopper_m128_n128_w8_s4_regB").loadsRhsEarly());
  EXPECT_FALSE(planOnH100(problem, "hopper_m128_n128_w8_s4_copyB").loadsRhsEarly());
}

} // namespace
} // namespace ah
