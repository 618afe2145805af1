#ifndef AH_HEURISTIC_DECISION_H
#define AH_HEURISTIC_DECISION_H

#include "ah/Heuristic/Context.h"

#include <optional>

namespace ah {

struct Device {
  /// Empty in PyTorch's logs, which do not record it.
  std::string name;
  int64_t sharedMemory = 0;
  /// The compute capability times ten.
  int capability = 0;

  bool operator==(const Device &) const = default;
};

/// What logs and models are filed under.
struct DecisionId {
  std::string name;
  Device device;
  /// What carries the choices out. Empty for the decision's default (`Definition`).
  std::string backend;
  /// Raised when a choice's name changes its meaning; 0 if it is not recorded.
  int generatorVersion = 0;

  bool operator==(const DecisionId &) const = default;
};

/// One instance of a decision.
struct Question {
  DecisionId id;
  Context context;
  /// The legal choices.
  std::vector<std::string> choices;
  /// The answer when nothing better is known. It need not be among `choices`.
  std::string fallback;
  /// A choice that the user insists on. It is an error if it is not among `choices`.
  std::optional<std::string> forced;
  /// If false, nothing is logged and no model is asked.
  bool precondition = true;
  /// A measured choice replaces a measured fallback only if it is more than this many times faster.
  double measuredMargin = 1;
};

/// Where an answer came from, in the order in which the sources are asked.
enum class Source : uint8_t { Override, Measured, Learned, Fallback };

/// `override`, `measured`, `learned` or `fallback`.
std::string_view nameOf(Source source);

struct Answer {
  std::string choice;
  Source source = Source::Fallback;
  /// For people: "k = 300000 is outside the trained range 16 to 65536".
  std::string reason;
};

struct Ranking {
  /// Best first. Empty if the source is the fallback.
  std::vector<std::string> choices;
  Source source = Source::Fallback;
  std::string reason;
};

struct Measurement {
  std::string choice;
  /// Lower is better: milliseconds for a kernel, and infinity if the choice failed.
  double feedback = 0;

  bool operator==(const Measurement &) const = default;
};

} // namespace ah

#endif
