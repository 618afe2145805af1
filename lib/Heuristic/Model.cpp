#include "Failure.h"
#include "ModelContents.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <cmath>

namespace ah {
namespace {

using Contents = Model::Contents;
using Column = Contents::Column;
using Row = llvm::SmallVector<float, 128>;

/// A context's features, logged and derived. The latter are computed only if one is asked for.
class Features {
public:
  Features(const Contents &model, const Context &logged) : model(model), logged(logged) {}

  llvm::Expected<const Feature &> get(const std::string &name, bool categorical) {
    const Feature *feature = logged.find(name);
    if (!feature && model.definition.derive) {
      if (!derived)
        derived = model.definition.derive(logged);
      feature = derived->find(name);
    }
    if (!feature || feature->isCategorical() != categorical)
      return failWith("{0}: the model needs the {1} feature '{2}', which the decision lacks",
                      model.path, categorical ? "categorical" : "numerical", name);
    return *feature;
  }

private:
  const Contents &model;
  const Context &logged;
  std::optional<Context> derived;
};

std::optional<std::string> whyOutside(const Contents::Range &range, double slack,
                                      const Feature &feature) {
  if (range.categorical) {
    if (llvm::is_contained(range.categories, std::get<std::string>(feature.value)))
      return std::nullopt;
    return feature.name + " = " + feature.text() + " was not seen in training";
  }
  double value = feature.number();
  if (value >= std::min(range.low / slack, range.low * slack) &&
      value <= std::max(range.high / slack, range.high * slack))
    return std::nullopt;
  return llvm::formatv("{0} = {1} is outside the trained range {2} to {3}", feature.name,
                       feature.text(), formatNumber(range.low), formatNumber(range.high));
}

/// The columns that are the same for every choice; the others are 0.
llvm::Error fillInputColumns(const Contents &model, Features &features, Row &row) {
  // A tree that is one leaf still reads column 0.
  row.assign(std::max<size_t>(model.columns.size(), 1), 0);
  for (auto [column, value] : llvm::zip_first(model.columns, row)) {
    bool categorical = column.source == Column::Source::Category;
    if (!categorical && column.source != Column::Source::Number)
      continue;
    llvm::Expected<const Feature &> feature = features.get(column.name, categorical);
    if (!feature)
      return feature.takeError();
    value = categorical
                ? static_cast<float>(std::get<std::string>(feature->value) == column.category)
                : static_cast<float>(feature->number());
  }
  return llvm::Error::success();
}

uint32_t step(const Contents::Node &node, const float *row) {
  return node.next + static_cast<uint32_t>(row[node.column] > node.threshold);
}

Prediction rankByLeaf(const Contents &model, const Row &row, std::span<const std::string> choices) {
  uint32_t at = model.trees[0].root;
  while (model.nodes[at].next != at)
    at = step(model.nodes[at], row.data());
  const Contents::LeafRanking &leaf = model.rankings[model.nodes[at].leaf];

  Prediction prediction;
  for (const auto &[name, confidence] : leaf.choices) {
    auto index = static_cast<uint32_t>(llvm::find(choices, name) - choices.begin());
    if (index == choices.size() || llvm::is_contained(prediction.order, index))
      continue;
    if (prediction.order.empty())
      prediction.confidence = confidence;
    prediction.order.push_back(index);
  }
  if (leaf.unsafe) {
    prediction.verdict = Verdict::Unsafe;
    prediction.doubt = "its choice was too slow on similar inputs";
  } else if (prediction.order.empty() ||
             (!model.nextBest && choices[prediction.order[0]] != leaf.choices[0].first)) {
    prediction.doubt = "its choice is not offered";
  }
  return prediction;
}

/// Sums every tree for each of `count` rows.
std::vector<double> sumTrees(const Contents &model, const float *rows, size_t width, size_t count) {
  std::vector<double> sums(count);
  std::vector<uint32_t> at(count);
  const Contents::Node *nodes = model.nodes.data();
  // All rows go down a level together, so that their chains of loads overlap.
  for (const Contents::Tree &tree : model.trees) {
    std::ranges::fill(at, tree.root);
    for (int level = 0; level < tree.depth; ++level)
      for (size_t i = 0; i < count; ++i)
        at[i] = step(nodes[at[i]], rows + i * width);
    for (size_t i = 0; i < count; ++i)
      sums[i] += model.scores[nodes[at[i]].leaf];
  }
  return sums;
}

Prediction rankByScore(const Contents &model, const Row &inputRow, const Device &device,
                       const Context &context, std::span<const std::string> choices) {
  const CandidateFeatures &provider = model.definition.candidates;
  bool described = llvm::any_of(model.columns, [](const Column &column) {
    return column.source == Column::Source::Candidate;
  });
  size_t describedWidth = described ? provider.names.size() : 0;
  std::vector<float> descriptions(choices.size() * describedWidth);
  if (described)
    provider.compute(device, context, choices, descriptions);

  Prediction prediction;
  size_t width = inputRow.size();
  std::vector<float> rows(choices.size() * width);
  for (auto [index, choice] : llvm::enumerate(choices)) {
    auto description = std::span(descriptions).subspan(index * describedWidth, describedWidth);
    if (llvm::any_of(description, [](float value) { return value != 0; }) ||
        llvm::is_contained(model.knownChoices, choice))
      prediction.order.push_back(index);
    float *row = &rows[index * width];
    llvm::copy(inputRow, row);
    for (auto [position, column] : llvm::enumerate(model.columns))
      if (column.source == Column::Source::Candidate)
        row[position] = description[column.candidateIndex];
      else if (column.source == Column::Source::Choice)
        row[position] = static_cast<float>(column.name == choice);
  }
  if (prediction.order.empty()) {
    prediction.doubt = "it knows none of the offered choices";
    return prediction;
  }

  std::vector<double> scores = sumTrees(model, rows.data(), width, choices.size());
  bool isSpeed = model.kind == Contents::Kind::Regression;
  std::ranges::sort(prediction.order, {}, [&](uint32_t index) {
    return std::pair(isSpeed ? -scores[index] : scores[index], index);
  });
  prediction.confidence = INFINITY;
  if (prediction.order.size() > 1) {
    double best = scores[prediction.order[0]];
    double second = scores[prediction.order[1]];
    prediction.confidence = isSpeed ? best / second : second - best;
  }
  return prediction;
}

} // namespace

const std::string &Model::fileName() const { return contents->fileName; }

std::span<const DecisionId> Model::ids() const { return contents->ids; }

llvm::Expected<Prediction> Model::predict(const Device &device, const Context &context,
                                          std::span<const std::string> choices) const {
  const Contents &model = *contents;
  Features features(model, context);
  Row row;
  if (llvm::Error error = fillInputColumns(model, features, row))
    return error;
  for (const Contents::Range &range : model.ranges) {
    llvm::Expected<const Feature &> feature = features.get(range.feature, range.categorical);
    if (!feature)
      return feature.takeError();
    if (std::optional<std::string> why = whyOutside(range, model.rangeSlack, *feature))
      return Prediction{.verdict = Verdict::OutOfRange, .doubt = std::move(*why)};
  }

  Prediction prediction = model.kind == Contents::Kind::Decision
                              ? rankByLeaf(model, row, choices)
                              : rankByScore(model, row, device, context, choices);
  if (!prediction.doubt.empty())
    return prediction;
  if (model.threshold && !(prediction.confidence > *model.threshold))
    prediction.doubt = llvm::formatv("its confidence {0:f3} is not above {1:f3}",
                                     prediction.confidence, *model.threshold);
  else
    prediction.verdict = Verdict::Sure;
  return prediction;
}

} // namespace ah
