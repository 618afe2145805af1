#ifndef AH_HEURISTIC_REGISTRY_H
#define AH_HEURISTIC_REGISTRY_H

#include "ah/Heuristic/Decision.h"

#include <functional>
#include <map>

namespace ah {

/// Numbers that describe each candidate, with which a model can score one that it never saw.
struct CandidateFeatures {
  std::vector<std::string> names;
  /// Fills `rows` with one row of `names.size()` values for each choice. They start as zeros,
  /// and a row that stays so marks a choice that cannot be described.
  std::function<void(const Device &, const Context &, std::span<const std::string> choices,
                     std::span<float> rows)>
      compute;
};

/// What is known about a kind of decision besides its logs. Only the name is required. The
/// functions must accept any context, since they also see those of users' logs.
struct Definition {
  std::string name;
  /// The back end that an empty `DecisionId::backend` stands for.
  std::string defaultBackend;
  /// What gains are measured against: the first of these that a log holds.
  std::vector<std::string> defaultChoices;
  /// Inputs that agree in these are never split between training and testing. Empty means all.
  std::vector<std::string> shapeFeatures;
  /// Features that matter too little to stop a model when they leave its trained range.
  std::vector<std::string> unguardedFeatures;
  /// Features that are computed from the logged ones, and never logged themselves.
  std::function<Context(const Context &)> derive;
  /// Those of them that stop a model outside its trained range, as the logged ones do.
  std::vector<std::string> guardedDerivedFeatures;
  CandidateFeatures candidates;
  /// The index of the choice that is taken without a model, so that models can be compared with it.
  std::function<std::optional<size_t>(const Device &, const Context &,
                                      std::span<const std::string> choices)>
      analyticPick;
  /// Derived features that PyTorch does not have, and that its recipe therefore leaves out.
  std::vector<std::string> beyondPyTorch;
};

class Registry {
public:
  /// Replaces any definition of the same name.
  void add(Definition definition);
  /// An unknown name gets an empty definition.
  const Definition &find(std::string_view name) const;

private:
  std::map<std::string, Definition, std::less<>> definitions;
};

} // namespace ah

#endif
