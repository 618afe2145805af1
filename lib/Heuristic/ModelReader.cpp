#include "Failure.h"
#include "JsonFields.h"
#include "LockedFile.h"
#include "ModelContents.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <cfloat>

namespace ah {
namespace {

using Contents = Model::Contents;
using Kind = Contents::Kind;
using Column = Contents::Column;

Kind readKind(const std::string &name) {
  if (name == "decision")
    return Kind::Decision;
  if (name == "regression")
    return Kind::Regression;
  require(name == "boosted", "the kind '" + name + "' is unknown");
  return Kind::Boosted;
}

Column readColumn(const Json &entry, const Contents &model) {
  if (entry.contains("feature"))
    return {entry.contains("equals") ? Column::Source::Category : Column::Source::Number,
            field<std::string>(entry, "feature"), fieldOr<std::string>(entry, "equals", "")};
  require(entry.contains("choice") || entry.contains("candidate"),
          "a column must name a 'feature', a 'candidate' feature or a 'choice'");
  require(model.kind != Kind::Decision, "a decision tree's columns must be features");
  if (entry.contains("choice"))
    return {Column::Source::Choice, field<std::string>(entry, "choice")};

  auto name = field<std::string>(entry, "candidate");
  const std::vector<std::string> &known = model.definition.candidates.names;
  auto found = llvm::find(known, name);
  require(found != known.end(),
          "'" + model.ids[0].name + "' has no candidate feature '" + name + "'");
  return {Column::Source::Candidate, name, "", static_cast<size_t>(found - known.begin())};
}

Contents::Range readRange(const Json &entry) {
  Contents::Range range{field<std::string>(entry, "feature"), entry.contains("values")};
  if (range.categorical) {
    range.categories = field<std::vector<std::string>>(entry, "values");
  } else {
    range.low = field<double>(entry, "min");
    range.high = field<double>(entry, "max");
  }
  return range;
}

/// Returns the leaf's index.
size_t readLeaf(const Json &leaf, Contents &model) {
  if (model.kind != Kind::Decision) {
    require(leaf.is_number() && std::abs(leaf.get<double>()) <= FLT_MAX,
            "a leaf of this kind of model must be a number");
    model.scores.push_back(leaf.get<double>());
    return model.scores.size() - 1;
  }
  model.rankings.push_back({field<std::vector<std::pair<std::string, double>>>(leaf, "choices"),
                            fieldOr(leaf, "unsafe", false)});
  return model.rankings.size() - 1;
}

/// Fills node `index` and those below it, and returns the depth of the deepest.
int readNode(const Json &node, uint32_t index, int depth, Contents &model) {
  if (!node.is_array()) {
    model.nodes[index] = {INFINITY, 0, index, static_cast<uint32_t>(readLeaf(node, model))};
    return depth;
  }
  require(depth < kMaxTreeDepth,
          "a tree is deeper than the limit of " + llvm::Twine(kMaxTreeDepth));
  require(node.size() == 4 && node[0].is_number_unsigned() && node[1].is_number(),
          "a split must be [column, threshold, left, right]");
  auto column = node[0].get<uint64_t>();
  require(column < model.columns.size(), "a split uses column " + llvm::Twine(column) +
                                             ", but there are only " +
                                             llvm::Twine(model.columns.size()));
  auto left = static_cast<uint32_t>(model.nodes.size());
  model.nodes.resize(left + 2);
  model.nodes[index] = {static_cast<float>(node[1].get<double>()), static_cast<uint32_t>(column),
                        left, 0};
  int leftDepth = readNode(node[2], left, depth + 1, model);
  return std::max(leftDepth, readNode(node[3], left + 1, depth + 1, model));
}

void readModel(const Json &object, const Registry &registry, Contents &model) {
  require(formatVersionField(object, kModelFormatVersion) != 0, "'format_version' is missing");
  model.ids = {idFields(object)};
  for (std::string &name : fieldOr<std::vector<std::string>>(object, "also_devices", {})) {
    model.ids.push_back(model.ids[0]);
    model.ids.back().device.name = std::move(name);
  }
  model.definition = registry.find(model.ids[0].name);
  model.kind = readKind(field<std::string>(object, "kind"));
  if (object.contains("range"))
    for (const Json &entry : listField(object, "range"))
      model.ranges.push_back(readRange(entry));
  model.rangeSlack = fieldOr(object, "range_slack", 1.0);
  require(model.rangeSlack >= 1, "'range_slack' must be at least 1");
  for (const Json &entry : listField(object, "columns"))
    model.columns.push_back(readColumn(entry, model));
  if (model.kind != Kind::Decision)
    model.knownChoices = field<std::vector<std::string>>(object, "choices");
  if (double threshold = fieldOr<double>(object, "threshold", NAN); !std::isnan(threshold))
    model.threshold = threshold;
  model.nextBest = fieldOr(object, "next_best", false);

  for (const Json &tree : listField(object, "trees")) {
    auto root = static_cast<uint32_t>(model.nodes.size());
    model.nodes.emplace_back();
    model.trees.push_back({root, readNode(tree, root, 0, model)});
  }
  require(!model.trees.empty(), "it has no tree");
  require(model.kind != Kind::Decision || model.trees.size() == 1,
          "a decision model has exactly one tree");
}

} // namespace

llvm::Expected<Model> Model::parse(llvm::StringRef path, llvm::StringRef text,
                                   const Registry &registry) {
  if (text.size() > kMaxModelBytes)
    return failWith("{0}: larger than the limit of {1} MiB", path, kMaxModelBytes >> 20);
  auto model = std::make_shared<Contents>();
  model->path = path;
  model->fileName = llvm::sys::path::filename(path);
  if (llvm::Error error =
          readJson(text, [&](const Json &object) { readModel(object, registry, *model); }))
    return located(path + ": not a usable model", std::move(error));
  return Model(std::move(model));
}

llvm::Expected<Model> Model::read(const std::string &path, const Registry &registry) {
  llvm::Expected<std::string> text = LockedFile::readAll(path, kMaxModelBytes);
  if (!text)
    return text.takeError();
  return parse(path, *text, registry);
}

} // namespace ah
