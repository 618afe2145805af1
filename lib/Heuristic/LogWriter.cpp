#include "LogWriter.h"

#include "Failure.h"
#include "Identity.h"
#include "LockedFile.h"
#include "LogFormat.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/WithColor.h"

#include <cmath>

namespace ah {

/// Refuses what could not be read back.
static llvm::Error checkValues(const Context &context, std::span<const Measurement> measurements) {
  if (context.features().size() > kMaxFeatures)
    return failWith("the decision has more than the limit of {0} features", kMaxFeatures);
  llvm::StringSet<> names = {"choice", "feedback"};
  for (const Feature &feature : context.features()) {
    if (feature.name.empty() || !names.insert(feature.name).second)
      return failWith("the feature name '{0}' is empty, reserved or repeated", feature.name);
    if (!feature.isCategorical() && !std::isfinite(feature.number()))
      return failWith("the feature '{0}' is not finite", feature.name);
  }
  for (const Measurement &measurement : measurements) {
    if (measurement.choice.empty())
      return failWith("a choice has no name");
    if (!(measurement.feedback > -INFINITY))
      return failWith("the feedback for '{0}' is not a number", measurement.choice);
  }
  return llvm::Error::success();
}

llvm::Error LogWriter::checkHeader(LockedFile &file, const LogSchema &schema,
                                   llvm::StringRef header) {
  llvm::Expected<std::string> start = file.read(0, header.size());
  if (!start)
    return start.takeError();
  if (*start == header) {
    checkedBytes = std::max<uint64_t>(checkedBytes, header.size());
    return llvm::Error::success();
  }
  // A writer was killed in the middle of the header.
  if (header.starts_with(*start))
    return file.truncate(0);

  llvm::Expected<std::string> text = file.read(0, 4 * header.size() + (1 << 16));
  if (!text)
    return text.takeError();
  CsvReader reader(*text);
  llvm::Expected<ParsedHeader> found = readHeader(path, reader);
  if (!found)
    return found.takeError();
  if (std::optional<std::string> why = schema.difference(found->schema))
    return failWith("{0}: cannot add to this log: {1}", path, *why);
  if (reader.delimiter != ',' || !found->quotesAreOurs)
    return failWith("{0}: cannot add to a log that a spreadsheet saved; 'ah merge' restores it",
                    path);
  checkedBytes = std::max<uint64_t>(checkedBytes, text->size() - reader.rest().size());
  return llvm::Error::success();
}

llvm::Error LogWriter::setAsideTornRow(LockedFile &file, size_t features) {
  llvm::Expected<std::string> text = file.read(checkedBytes, kMaxLogBytes);
  if (!text)
    return text.takeError();
  CsvReader reader(*text);
  std::vector<CsvCell> cells;
  llvm::StringRef torn = *text;
  while (!torn.empty() && reader.read(cells) == CsvReader::Status::Whole)
    torn = reader.rest();
  if (torn.empty())
    return llvm::Error::success();
  if (swallowsRows(cells.back(), features, reader.delimiter))
    return failWith("{0}: cannot add to this log: a quote in it is never closed", path);

  std::string asidePath = path + ".torn";
  llvm::Expected<LockedFile> aside = LockedFile::open(asidePath, LockedFile::Access::Append);
  if (!aside)
    return aside.takeError();
  if (llvm::Error error = aside->append(torn.str() + "\n"))
    return error;
  llvm::WithColor::warning() << path << ": its last row was cut short, and has been moved to "
                             << asidePath << "\n";
  return file.truncate(file.size() - torn.size());
}

llvm::Error LogWriter::append(const DecisionId &id, const Context &context,
                              std::span<const Measurement> measurements) {
  if (llvm::Error error = checkValues(context, measurements))
    return located(path, std::move(error));
  LogSchema schema = LogSchema::of(id, context);
  std::string header = formatHeader(schema);
  std::string formatted = formatContext(context);
  std::string rows;
  for (const Measurement &measurement : measurements)
    appendRow(rows, formatted, measurement.choice, measurement.feedback);
  if (!llvm::json::isUTF8(header) || !llvm::json::isUTF8(rows))
    return failWith("{0}: names and values must be UTF-8", path);

  llvm::Expected<LockedFile> file = LockedFile::open(path, LockedFile::Access::Append);
  if (!file)
    return file.takeError();
  if (file->size() + rows.size() > kMaxLogBytes)
    return failWith("{0}: the log has reached the limit of {1} MiB", path, kMaxLogBytes >> 20);
  if (file->size() < checkedBytes)
    checkedBytes = 0;
  if (llvm::Error error = checkHeader(*file, schema, header))
    return error;
  if (file->size() == 0)
    rows.insert(0, header);
  else if (llvm::Error error = setAsideTornRow(*file, schema.columns.size()))
    return error;
  if (llvm::Error error = file->append(rows))
    return error;
  checkedBytes = file->size();
  return llvm::Error::success();
}

llvm::Expected<std::set<std::string>> LogWriter::loggedContexts(const DecisionId &id) const {
  llvm::Expected<LockedFile> file = LockedFile::open(path, LockedFile::Access::Append);
  if (!file)
    return file.takeError();
  llvm::Expected<std::string> text = file->read(0, kMaxLogBytes);
  if (!text)
    return text.takeError();
  std::set<std::string> keys;
  // With less than a header there is no row, and the next writer starts afresh.
  llvm::StringRef opening = R"({"shared_memory")";
  if (opening.starts_with(text->substr(0, opening.size())) && llvm::count(*text, '\n') < 2)
    return keys;
  Log log;
  if (llvm::Error error = log.addText(path, *text))
    return error;
  if (std::optional<std::string> why = idDifference(id, log.schema().id))
    return failWith("{0}: cannot add to this log: {1}", path, *why);
  for (const Context &context : log.inputs())
    keys.insert(context.key());
  return keys;
}

} // namespace ah
