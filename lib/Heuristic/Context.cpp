#include "ah/Heuristic/Context.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ah {

std::string formatNumber(double value) {
  if (value == 0)
    return "0";
  // Python's choice of notation, since PyTorch's logs are written by Python.
  double size = std::abs(value);
  auto format =
      size >= 1e-4 && size < 1e16 ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

double Feature::number() const {
  if (const auto *integer = std::get_if<int64_t>(&value))
    return static_cast<double>(*integer);
  const auto *real = std::get_if<double>(&value);
  return real ? *real : std::nan("");
}

std::string Feature::text() const {
  if (const auto *integer = std::get_if<int64_t>(&value))
    return std::to_string(*integer);
  const auto *category = std::get_if<std::string>(&value);
  return category ? *category : formatNumber(number());
}

Context &Context::add(std::string name, FeatureValue value) {
  if (entries.empty())
    entries.reserve(32);
  entries.emplace_back(std::move(name), std::move(value));
  return *this;
}

Context &Context::addFlag(std::string name, bool value) {
  return add(std::move(name), std::string(value ? "True" : "False"));
}

const Feature *Context::find(std::string_view name) const {
  auto found = std::ranges::find(entries, name, &Feature::name);
  return found == entries.end() ? nullptr : &*found;
}

std::string Context::key() const {
  std::string key;
  for (const Feature &feature : entries)
    for (const std::string &part : {feature.name, feature.text()})
      key.append(std::to_string(part.size())).append(":").append(part);
  return key;
}

} // namespace ah
