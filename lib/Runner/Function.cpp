#include "ah/Runner/Function.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace ah::runner {

std::vector<int64_t> describe(const ArrayType &type, void *base) {
  auto address = std::bit_cast<int64_t>(base);
  std::vector<int64_t> descriptor = {address, address, type.offset};
  llvm::append_range(descriptor, type.shape);
  llvm::append_range(descriptor, type.strides);
  return descriptor;
}

void Function::call(std::span<void *const> addresses) const {
  size_t count = addresses.size();
  size_t arguments = signature.arguments.size();
  std::vector<std::vector<int64_t>> descriptors(count);
  std::vector<void *> values(count);
  std::vector<void *> pointers(count);
  for (size_t i = 0; i < count; ++i) {
    descriptors[i] = describe(
        i < arguments ? signature.arguments[i] : signature.results[i - arguments], addresses[i]);
    values[i] = descriptors[i].data();
    pointers[i] = static_cast<void *>(&values[i]);
  }
  entry(pointers.data());
}

} // namespace ah::runner
