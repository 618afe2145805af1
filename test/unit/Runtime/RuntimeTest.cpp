#include "ah/Runtime/Runtime.h"
#include "FakeDriver.h"
#include "ah/Runtime/Calls.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <set>
#include <thread>

namespace ah::runtime {
namespace {

class Runtime : public testing::Test {
protected:
  void SetUp() override { setStream(createStream()); }
  void TearDown() override { EXPECT_EQ(takeError(), std::nullopt); }
};

void launch(const std::string &name, int cluster = 1, int sharedBytes = 0, int dependent = 0) {
  static std::set<std::string> texts;
  ahLaunch(name.c_str(), texts.insert(".entry " + name + "(").first->c_str(), 4, 1, 1, 128, cluster,
           sharedBytes, dependent, nullptr);
}

TEST_F(Runtime, FreedMemoryServesItsOwnStreamOnly) {
  void *first = ahAllocate(1000000);
  ahFree(first);
  EXPECT_EQ(ahAllocate(990000), first);
  ahFree(first);
  setStream(createStream());
  EXPECT_NE(ahAllocate(1000000), first);
}

TEST_F(Runtime, ThePerThreadStreamIsAnotherInEachThread) {
  auto temporaryAndCounters = [] {
    setStream(std::bit_cast<void *>(uintptr_t{2}));
    void *temporary = ahAllocate(4096);
    ahFree(temporary);
    return std::pair(temporary, ahCounters());
  };
  auto own = temporaryAndCounters();
  std::thread([&] {
    auto other = temporaryAndCounters();
    EXPECT_NE(other.first, own.first);
    EXPECT_NE(other.second, own.second);
  }).join();
  EXPECT_EQ(temporaryAndCounters(), own);
}

TEST_F(Runtime, AGraphKeepsItsTemporariesWhileItLives) {
  void *temporary = nullptr;
  {
    Graph graph([&] {
      temporary = ahAllocate(4096);
      ahFree(temporary);
      EXPECT_EQ(ahAllocate(4096), temporary);
      ahFree(temporary);
    });
    EXPECT_NE(ahAllocate(4096), temporary);
  }
  EXPECT_EQ(ahAllocate(4096), temporary);
}

TEST_F(Runtime, WorkThatMayRunTogetherHasSeparateCounters) {
  auto *own = static_cast<int32_t *>(ahCounters());
  EXPECT_EQ(std::count(own, own + kAhCounters, 0), kAhCounters);
  EXPECT_EQ(ahCounters(), own);
  void *captured = nullptr;
  {
    Graph graph([&] { captured = ahCounters(); });
    Graph other([&] { EXPECT_NE(ahCounters(), captured); });
    EXPECT_NE(captured, own);
  }
  setStream(createStream());
  EXPECT_NE(ahCounters(), own);
  EXPECT_NE(ahCounters(), captured);
}

TEST_F(Runtime, CachedMemoryIsGivenUpWhenTheDeviceIsFull) {
  size_t usual = std::exchange(fakeRecord().memoryBytes, 100 << 20);
  ahFree(ahAllocate(30 << 20));
  EXPECT_NE(ahAllocate(80 << 20), nullptr);
  EXPECT_EQ(ahAllocate(80 << 20), nullptr);
  EXPECT_TRUE(takeError().value_or("").starts_with("cannot allocate"));
  fakeRecord().memoryBytes = usual;
}

/// Of the fake device, beyond what is in use now.
class Room {
public:
  explicit Room(size_t bytes) {
    for (auto [block, size] : fakeRecord().allocations)
      bytes += size;
    usual = std::exchange(fakeRecord().memoryBytes, bytes);
  }
  Room(const Room &) = delete;
  Room &operator=(const Room &) = delete;
  ~Room() { fakeRecord().memoryBytes = usual; }

private:
  size_t usual;
};

TEST_F(Runtime, ACaptureGetsTheMemoryOfGraphsThatAreGone) {
  Room room(1000 << 20);
  void *kept = nullptr;
  Graph alive([&] { ahFree(kept = ahAllocate(1 << 20)); });
  // Each is too large for the blocks before it, and together they would fill the device.
  for (int64_t megabytes : {256, 320, 384, 448, 512, 640})
    Graph graph([&] { ahFree(ahAllocate(megabytes << 20)); });
  EXPECT_TRUE(fakeRecord().allocations.contains(kept));
}

TEST_F(Runtime, CachedMemoryLeavesRoomForTheDriver) {
  ahFree(ahAllocate(640 << 20));
  Room room(64 << 20);
  ahFree(ahAllocate(32 << 20));
  void *other = allocateExactly(512 << 20);
  EXPECT_NE(other, nullptr);
  freeExactly(other);
}

TEST_F(Runtime, AKernelIsLoadedOnceAndGetsItsAttributes) {
  size_t before = fakeRecord().modules.size();
  launch("large", 1, 100000);
  EXPECT_TRUE(fakeRecord().attributes.empty());
  launch("large", 2, 200000, 1);
  EXPECT_EQ(fakeRecord().modules.size(), before + 1);
  const auto &attributes = fakeRecord().attributes;
  ASSERT_EQ(attributes.size(), 2U);
  EXPECT_EQ(attributes[0].id, LaunchAttribute::ClusterDimension);
  EXPECT_EQ(attributes[0].value, (std::array<uint32_t, 16>{2, 1, 1}));
  EXPECT_EQ(attributes[1].id, LaunchAttribute::ProgrammaticStreamSerialization);
  EXPECT_EQ(attributes[1].value[0], 1U);
}

TEST_F(Runtime, TwoLibrariesMayHaveOneNameForDifferentCode) {
  for (const char *ptx : {".entry shared() old", ".entry shared() new"}) {
    ahLaunch("shared", ptx, 1, 1, 1, 32, 1, 0, 0, nullptr);
    EXPECT_EQ(fakeRecord().modules.back(), ptx);
  }
}

TEST_F(Runtime, ACubinFromAnotherThreadIsLoadedInPlaceOfThePtx) {
  std::thread([] { provideCubin("ahead", assemble("assembled .entry ahead(")); }).join();
  launch("ahead");
  EXPECT_TRUE(fakeRecord().modules.back().starts_with("assembled"));
}

TEST_F(Runtime, TheFirstFailureIsKeptAndStopsLaterWork) {
  launch("greedy", 1, 300000);
  size_t before = fakeRecord().modules.size();
  launch("next");
  EXPECT_EQ(fakeRecord().modules.size(), before);
  EXPECT_TRUE(takeError().value_or("").starts_with("cannot reserve shared memory for greedy"));
}

TEST_F(Runtime, ModulesAtOneAddressKeepTheirConstantsApart) {
  int host = 0;
  size_t before = fakeRecord().allocations.size();
  for (int value : {1, 2}) {
    host = value;
    Constants module;
    Graph graph([&] {
      module.serve([&] {
        void *copy = ahConstant(&host, sizeof(host));
        EXPECT_EQ(*static_cast<int *>(copy), value);
        EXPECT_EQ(ahConstant(&host, sizeof(host)), copy);
      });
    });
  }
  EXPECT_EQ(fakeRecord().allocations.size(), before);
}

struct Matrix {
  uintptr_t address = 4096;
  int32_t elementBytes = 4;
  int64_t rows = 100;
  int64_t pitch = 256;
  int32_t boxRows = 8;
  int32_t swizzleBytes = 128;
  int32_t tf32 = 0;

  std::string map() const {
    std::string bytes(128, 0);
    ahEncodeTensorMap(bytes.data(), std::bit_cast<void *>(address), elementBytes, 2,
                      std::array<int64_t, 2>{64, rows}.data(), &pitch,
                      std::array{16, boxRows}.data(), swizzleBytes, tf32);
    return bytes;
  }
};

TEST_F(Runtime, OnlyTheSameTensorMapIsReused) {
  std::string first = Matrix().map();
  int encoded = fakeRecord().tensorMaps;
  EXPECT_EQ(Matrix().map(), first);
  EXPECT_EQ(fakeRecord().tensorMaps, encoded);

  std::vector<Matrix> others = {{.elementBytes = 2}, {.rows = 99},         {.pitch = 512},
                                {.boxRows = 4},      {.swizzleBytes = 64}, {.tf32 = 1}};
  // More than are kept.
  for (uintptr_t i = 2; i < 20000; ++i)
    others.push_back({.address = i * 4096});
  std::set maps = {first};
  for (const Matrix &other : others)
    maps.insert(other.map());
  EXPECT_EQ(maps.size(), others.size() + 1);
  EXPECT_EQ(Matrix().map(), first);
}

TEST_F(Runtime, ARefusedTensorMapIsRefusedAgain) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    Matrix{.pitch = 250}.map();
    EXPECT_TRUE(takeError().value_or("").starts_with("cannot encode a tensor map"));
  }
}

TEST_F(Runtime, AnEmptySumClearsTheResultAndNotItsPadding) {
  std::array<float, 6> result = {1, 1, 1, 1, 1, 1};
  ahBlasGemm(1, 2, 0, 2, AhBlasF32, AhBlasF32, 0, nullptr, 0, 1, 0, nullptr, 0, 2, 0, result.data(),
             3, 0);
  EXPECT_EQ(result, (std::array<float, 6>{0, 0, 1, 0, 0, 1}));
}

} // namespace
} // namespace ah::runtime
