#ifndef AH_HEURISTIC_CONTEXT_H
#define AH_HEURISTIC_CONTEXT_H

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ah {

/// Integers and reals are numerical; text is categorical.
using FeatureValue = std::variant<int64_t, double, std::string>;

struct Feature {
  std::string name;
  FeatureValue value;

  bool isCategorical() const { return std::holds_alternative<std::string>(value); }
  /// The value of a numerical feature; NaN for a categorical one.
  double number() const;
  /// The value as a log spells it.
  std::string text() const;

  bool operator==(const Feature &) const = default;
};

/// What is known about one instance of a decision, in the order of the log's columns.
class Context {
public:
  Context &add(std::string name, FeatureValue value);
  /// A categorical `True` or `False`.
  Context &addFlag(std::string name, bool value);

  std::span<const Feature> features() const { return entries; }
  /// Null if there is no such feature.
  const Feature *find(std::string_view name) const;
  /// Text that two contexts share only if their features' names and values are equal.
  std::string key() const;

  bool operator==(const Context &) const = default;

private:
  std::vector<Feature> entries;
};

/// The shortest text that reads back as `value`; whole numbers have no fraction.
std::string formatNumber(double value);

} // namespace ah

#endif
