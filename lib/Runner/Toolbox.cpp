#include "ah/Runner/Toolbox.h"

#include "ToolKernels.h"

#include <bit>

namespace ah::runner {
namespace {

constexpr Scalar kByte{Scalar::Kind::Integer, 8};
constexpr Scalar kWord{Scalar::Kind::Integer, 64};

double floatFromBits(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

} // namespace

Toolbox::Toolbox(const Machine &machine, const Compiler &compiler)
    : machine(machine), compiler(compiler), report(machine, sizeof(Report)) {}

const std::shared_future<Toolbox::Kit> &Toolbox::request(Scalar type) {
  std::scoped_lock lock(mutex);
  std::shared_future<Kit> &kit = kits[type];
  if (!kit.valid())
    kit = std::async(std::launch::async, [this, type] {
      return compiler.library({"<kernels for " + type.name() + ">", toolKernelsFor(type)});
    });
  return kit;
}

void Toolbox::prefetch(const Signature &signature) {
  for (const ArrayType &type : signature.parameters())
    request(type.element);
  request(kByte);
  if (machine.isGpu())
    request(kWord);
}

void Toolbox::await(const Signature &signature) {
  prefetch(signature);
  std::unique_lock lock(mutex);
  auto requested = kits;
  lock.unlock();
  for (const auto &[type, kit] : requested)
    kit.wait();
}

void Toolbox::start(const char *kernel, Scalar type, int64_t count, void *first, void *second,
                    uint64_t seed, float scale) {
  if (count == 0)
    return;
  ArrayType flat = ArrayType::rowMajor(type, {count});
  std::array descriptors = {describe(flat, first), describe(flat, second),
                            describe(ArrayType::rowMajor(kWord, {2}), report.data())};
  std::array arrays = {descriptors[0].data(), descriptors[1].data(), descriptors[2].data()};
  std::array<void *, 5> arguments = {static_cast<void *>(arrays.data()),
                                     static_cast<void *>(&arrays[1]),
                                     static_cast<void *>(&arrays[2]), &seed, &scale};
  request(type).get().at(kernel)(arguments.data());
}

Toolbox::Report Toolbox::finish(const char *kernel, Scalar type, int64_t count, void *first,
                                void *second) {
  Report result = {};
  machine.set(report.data(), 0, sizeof(Report));
  start(kernel, type, count, first, second);
  machine.copy(result.data(), report.data(), sizeof(Report));
  machine.synchronize();
  return result;
}

void Toolbox::fill(const ArrayType &type, void *array, uint64_t seed, float scale) {
  if (type.element.isPacked())
    return fill(ArrayType::rowMajor(kByte, {type.bytes()}), array, seed, scale);
  // Seeds lie further apart than any array is long.
  start("fill", type.element, type.span(), array, array, std::rotl(seed, kPositionBits), scale);
}

void Toolbox::track(const ArrayType &type, void *array, void *tracked) {
  if (type.element.isFloat())
    start("track", type.element, type.span(), array, tracked);
  else
    machine.copy(tracked, array, type.bytes());
}

int64_t Toolbox::countUnbounded(const ArrayType &type, void *tracked) {
  if (!type.element.isFloat())
    return 0;
  return static_cast<int64_t>(finish("unbounded", type.element, type.span(), tracked, tracked)[0]);
}

Mismatch Toolbox::compare(const ArrayType &type, void *array, void *tracked) {
  auto [failed, key] = finish("compare", type.element, type.span(), array, tracked);
  return {static_cast<int64_t>(failed), floatFromBits(key >> kPositionBits << kDroppedRatioBits),
          static_cast<int64_t>(key % (uint64_t{1} << kPositionBits))};
}

double Toolbox::distance(const ArrayType &type, void *array, void *baseline) {
  if (!type.element.isFloat())
    return compare(type, array, baseline).worst;
  auto [error, size] = finish("distance", type.element, type.span(), array, baseline);
  return error == 0 ? 0 : floatFromBits(error) / floatFromBits(size);
}

int64_t Toolbox::countDifferentBytes(void *first, void *second, int64_t bytes) {
  return compare(ArrayType::rowMajor(kByte, {bytes}), first, second).failed;
}

void Toolbox::flushCache() {
  if (!machine.isGpu())
    return;
  // Reading leaves no dirty lines, whose write-back the next kernel would pay for.
  int64_t half = machine.target().l2Bytes * 5 / 4 / 256 * 256;
  if (!ballast) {
    ballast.emplace(machine, 2 * half);
    ballast->poison();
  }
  start("compare", kWord, half / kWord.bytes(), ballast->data(), ballast->data() + half);
}

} // namespace ah::runner
