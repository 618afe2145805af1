#include "LogFormat.h"

#include "Failure.h"
#include "Identity.h"
#include "JsonFields.h"

#include "llvm/ADT/StringExtras.h"

namespace ah {

static constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

LogSchema LogSchema::of(const DecisionId &id, const Context &context) {
  LogSchema schema{id};
  for (const Feature &feature : context.features())
    schema.columns.push_back({feature.name, feature.isCategorical()});
  return schema;
}

std::optional<std::string> LogSchema::difference(const LogSchema &other) const {
  if (std::optional<std::string> why = idDifference(id, other.id))
    return why;
  auto [ours, theirs] = std::ranges::mismatch(columns, other.columns);
  if (ours == columns.end() && theirs == other.columns.end())
    return std::nullopt;
  if (ours == columns.end())
    return "it has the extra feature '" + theirs->name + "'";
  if (theirs == other.columns.end())
    return "it lacks the feature '" + ours->name + "'";
  if (ours->name == theirs->name)
    return "its feature '" + ours->name + "' is " +
           (theirs->categorical ? "categorical, not numerical" : "numerical, not categorical");
  return llvm::formatv("its feature {0} is '{1}', not '{2}'", ours - columns.begin() + 1,
                       theirs->name, ours->name);
}

/// As Python's `json.dumps` spells it.
static std::string jsonString(const std::string &text) {
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

std::string formatHeader(const LogSchema &schema) {
  std::vector<std::string> numerical;
  std::vector<std::string> categorical;
  std::string names;
  for (const LogSchema::Column &column : schema.columns) {
    (column.categorical ? categorical : numerical).push_back(jsonString(column.name));
    names += cellForText(column.name) + ",";
  }
  const DecisionId &id = schema.id;
  std::string text = llvm::formatv(R"({{"shared_memory": {0}, "device_capa": [{1}, {2}], )"
                                   R"("name": {3}, "numerical_features": [{4}], )"
                                   R"("categorical_features": [{5}])",
                                   id.device.sharedMemory, id.device.capability / 10,
                                   id.device.capability % 10, jsonString(id.name),
                                   llvm::join(numerical, ", "), llvm::join(categorical, ", "));
  if (schema.formatVersion != 0)
    text += llvm::formatv(
        R"(, "format_version": {0}, "device_name": {1}, "backend": {2}, "generator_version": {3})",
        schema.formatVersion, jsonString(id.device.name), jsonString(id.backend),
        id.generatorVersion);
  return text + "}\n" + names + "choice,feedback\n";
}

std::string formatContext(const Context &context) {
  std::string text;
  for (const Feature &feature : context.features())
    text += (feature.isCategorical() ? cellForText(feature.text()) : feature.text()) + ",";
  return text;
}

void appendRow(std::string &text, llvm::StringRef formattedContext, llvm::StringRef choice,
               double feedback) {
  text += formattedContext;
  text += cellForText(choice) + "," + formatNumber(feedback) + "\n";
}

bool isBlank(const CsvCell &cell) { return llvm::StringRef(cell.text).trim().empty(); }

bool swallowsRows(const CsvCell &openCell, size_t features, char delimiter) {
  return llvm::any_of(llvm::split(openCell.text, '\n'),
                      [&](llvm::StringRef line) { return line.count(delimiter) > features; });
}

void dropPadding(std::vector<CsvCell> &cells, size_t keep) {
  while (cells.size() > keep && isBlank(cells.back()))
    cells.pop_back();
}

/// The JSON of a log's first line. A spreadsheet cuts it into cells at its commas.
static std::optional<std::string> metadataOf(llvm::StringRef line) {
  line.consume_front(kByteOrderMark);
  line = line.ltrim().rtrim(" \t,;");
  if (Json::accept(line))
    return line.str();
  for (char delimiter : {',', ';', '\t'}) {
    CsvReader reader(line);
    reader.delimiter = delimiter;
    std::vector<CsvCell> cells;
    reader.read(cells);
    dropPadding(cells, 1);
    std::string joined = llvm::join(
        llvm::map_range(cells, [](const CsvCell &cell) -> llvm::StringRef { return cell.text; }),
        ",");
    if (Json::accept(joined))
      return joined;
  }
  return std::nullopt;
}

bool startsLog(llvm::StringRef line) {
  return line.take_front(8).contains('{') && line.contains("numerical_features") &&
         metadataOf(line);
}

static const char *whyNoMetadata(llvm::StringRef text) {
  if (text.empty())
    return "the file is empty";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return "the file is UTF-16; save it as UTF-8";
  if (text.starts_with("\xFD\x37zXZ") || text.starts_with("\x1F\x8B") ||
      text.starts_with("PK\x03\x04"))
    return "the file is compressed; unpack it first";
  return "a log starts with one line of JSON metadata, and this is not one";
}

static void skipBlankLines(CsvReader &reader) {
  while (!reader.rest().empty() && reader.peekLine().trim(" \t,;\"").empty())
    reader.skipLine();
}

/// Reads the line of column names, which must list each of `kinds` once.
static llvm::Error readColumns(CsvReader &reader, llvm::StringMap<bool> kinds,
                               ParsedHeader &header) {
  std::vector<CsvCell> cells;
  auto named = [&](size_t fromEnd, llvm::StringRef name) {
    return cells.size() >= fromEnd && textOfCell(cells[cells.size() - fromEnd], true) == name;
  };
  bool found = llvm::any_of(llvm::StringRef(",;\t"), [&](char delimiter) {
    CsvReader attempt = reader;
    attempt.delimiter = delimiter;
    attempt.read(cells);
    dropPadding(cells, 0);
    if (!named(2, "choice") || !named(1, "feedback"))
      return false;
    reader = attempt;
    return true;
  });
  if (!found)
    return failWith("expected the features' names followed by 'choice,feedback'");

  header.quotesAreOurs = !cells.back().quoted;
  for (const CsvCell &cell : llvm::drop_end(cells, 2)) {
    llvm::StringRef name = textOfCell(cell, true);
    auto kind = kinds.find(name);
    if (kind == kinds.end())
      return failWith("column '{0}' is repeated, or is not a feature of the metadata", name);
    header.schema.columns.push_back({name.str(), kind->second});
    kinds.erase(kind);
  }
  if (!kinds.empty())
    return failWith("the feature '{0}' has no column", kinds.begin()->first());
  return llvm::Error::success();
}

llvm::Expected<ParsedHeader> readHeader(llvm::StringRef name, CsvReader &reader) {
  skipBlankLines(reader);
  std::string place = (name + ":" + llvm::Twine(reader.line())).str();
  std::optional<std::string> metadata = metadataOf(reader.peekLine());
  if (!metadata)
    return failWith("{0}: {1}", place, whyNoMetadata(reader.rest()));

  ParsedHeader header;
  llvm::StringMap<bool> kinds;
  if (llvm::Error error = readJson(*metadata, [&](const Json &object) {
        header.schema.formatVersion = formatVersionField(object, kLogFormatVersion);
        header.schema.id = idFields(object);
        for (bool categorical : {false, true})
          for (const std::string &feature : field<std::vector<std::string>>(
                   object, categorical ? "categorical_features" : "numerical_features"))
            require(kinds.try_emplace(feature, categorical).second,
                    "the feature '" + feature + "' is listed twice");
        require(kinds.size() <= kMaxFeatures,
                "it has more than the limit of " + llvm::Twine(kMaxFeatures) + " features");
      }))
    return located(place + ": bad metadata", std::move(error));

  reader.skipLine();
  skipBlankLines(reader);
  size_t line = reader.line();
  if (llvm::Error error = readColumns(reader, std::move(kinds), header))
    return located(name + ":" + llvm::Twine(line), std::move(error));
  return header;
}

} // namespace ah
