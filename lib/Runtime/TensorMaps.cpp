#include "Driver.h"

#include "ah/Runtime/Calls.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

namespace ah::runtime {
namespace {

constexpr int kMostDimensions = 5;
using Encoding = std::array<char, 128>;

/// All that a map depends on. It does not depend on what the memory holds, or who owns it.
struct Request {
  void *address = nullptr;
  std::array<int64_t, kMostDimensions> sizes = {};
  std::array<int64_t, kMostDimensions - 1> strideBytes = {};
  std::array<int32_t, kMostDimensions> box = {};
  int32_t rank = 0;
  int32_t type = 0;
  int32_t swizzle = 0;

  bool operator==(const Request &) const = default;
};

bool encode(const Request &request, Encoding &encoding) {
  constexpr int kNoInterleave = 0;
  constexpr int kPromoteTo256Bytes = 3;
  constexpr int kFillWithZeros = 0;
  static constexpr std::array<uint32_t, kMostDimensions> kEveryElement = {1, 1, 1, 1, 1};
  return ready() && check(driver().cuTensorMapEncodeTiled(
                              encoding.data(), request.type, request.rank, request.address,
                              request.sizes.data(), request.strideBytes.data(), request.box.data(),
                              kEveryElement.data(), kNoInterleave, request.swizzle,
                              kPromoteTo256Bytes, kFillWithZeros),
                          "encode a tensor map");
}

/// One launch may take twenty maps, and the next one nearly always takes the same: weights stay
/// where they are, and allocators hand out the same blocks again.
class RecentMaps {
public:
  void write(const Request &request, void *map) {
    static_assert(std::has_unique_object_representations_v<Request>);
    std::string_view bytes(reinterpret_cast<const char *>(&request), sizeof request);
    Slot &slot = slots[std::hash<std::string_view>()(bytes) % slots.size()];
    std::scoped_lock lock(mutex);
    if (slot.request != request)
      slot.request = encode(request, slot.encoding) ? request : Request();
    std::memcpy(map, slot.encoding.data(), slot.encoding.size());
  }

private:
  struct Slot {
    /// The driver wants a more aligned place than the caller has to give.
    alignas(128) Encoding encoding = {};
    Request request;
  };

  std::array<Slot, 4096> slots;
  std::mutex mutex;
};

constinit RecentMaps recentMaps;

} // namespace
} // namespace ah::runtime

using namespace ah::runtime;

void ahEncodeTensorMap(void *map, void *address, int32_t elementBytes, int32_t rank,
                       const int64_t *sizes, const int64_t *strideBytes, const int32_t *box,
                       int32_t swizzleBytes, int32_t tf32) {
  constexpr int kTf32 = 11;
  // The driver numbers u8, u16 and u32 from 0, and swizzles of 32, 64 and 128 bytes from 1.
  int swizzle = std::bit_width(static_cast<unsigned>(swizzleBytes) / 32);
  Request request{.address = address,
                  .rank = rank,
                  .type = tf32 ? kTf32 : elementBytes / 2,
                  .swizzle = swizzle};
  std::copy_n(sizes, rank, request.sizes.begin());
  std::copy_n(strideBytes, rank - 1, request.strideBytes.begin());
  std::copy_n(box, rank, request.box.begin());
  recentMaps.write(request, map);
}
