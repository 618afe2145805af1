#include "Failure.h"
#include "LockedFile.h"
#include "LogFormat.h"

#include "llvm/Support/JSON.h"

#include <charconv>
#include <cmath>
#include <numeric>

namespace ah {

template <typename T>
static std::optional<T> parseAs(llvm::StringRef text) {
  T value{};
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Adds one file's rows to a log.
class Log::Parser {
public:
  Parser(Log &log, llvm::StringRef name, llvm::StringRef text)
      : log(log), name(name), reader(text) {}

  llvm::Error run(size_t maxRows) {
    if (llvm::Error error = readSchema())
      return error;
    size_t firstRow = log.allRows.size();
    while (!reader.rest().empty() && log.allRows.size() - firstRow < maxRows) {
      size_t line = reader.line();
      // Logs that were joined by `cat` have more than one header.
      if (llvm::Error error = startsLog(reader.peekLine())
                                  ? readSchema()
                                  : located(name + ":" + llvm::Twine(line), readRow()))
        return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::Error readSchema() {
    size_t line = reader.line();
    llvm::Expected<ParsedHeader> parsed = readHeader(name, reader);
    if (!parsed)
      return parsed.takeError();
    quotesAreOurs = parsed->quotesAreOurs;
    previous.clear();
    if (log.firstName.empty()) {
      log.header = std::move(parsed->schema);
      log.firstName = name;
    } else if (std::optional<std::string> why = log.header.difference(parsed->schema)) {
      return failWith("{0}:{1}: this log does not belong with {2}: {3}", name, line, log.firstName,
                      *why);
    }
    return llvm::Error::success();
  }

  llvm::Error readRow() {
    size_t line = reader.line();
    llvm::StringRef start = reader.rest();
    CsvReader::Status status = reader.read(cells);
    size_t features = log.header.columns.size();
    if (status == CsvReader::Status::OpenQuote &&
        swallowsRows(cells.back(), features, reader.delimiter))
      return failWith("a quote is never closed");
    if (llvm::all_of(cells, isBlank))
      return llvm::Error::success();
    if (status != CsvReader::Status::Whole) {
      // Even with all its cells it cannot be trusted: 0.1 may be what is left of 0.19.
      log.messages.push_back(llvm::formatv("{0}:{1}: the last line has no line end, so it may have "
                                           "been cut short; end it if it is whole, else delete it",
                                           name, line));
      return llvm::Error::success();
    }
    if (!llvm::json::isUTF8(start.drop_back(reader.rest().size())))
      return failWith("the text is not UTF-8");

    dropPadding(cells, features + 2);
    if (cells.size() != features + 2)
      return failWith("expected {0} cells, found {1}", features + 2, cells.size());
    std::string feedbackText = numberText(cells.back());
    double feedback = parseAs<double>(feedbackText).value_or(NAN);
    if (!(feedback > -INFINITY))
      return failWith("the feedback '{0}' is not a number", feedbackText);
    llvm::StringRef choice = textOfCell(cells[features], quotesAreOurs);
    if (choice.empty())
      return failWith("the choice is empty");
    auto [known, isNew] = log.choiceIndex.try_emplace(choice, log.choiceNames.size());
    if (isNew)
      log.choiceNames.push_back(choice.str());

    // An input's rows follow each other, so its context is rarely parsed twice.
    cells.resize(features);
    if (log.contexts.empty() || cells != previous) {
      if (llvm::Error error = readContext())
        return error;
      std::swap(cells, previous);
    }
    log.allRows.push_back({input, known->second, feedback});
    return llvm::Error::success();
  }

  llvm::Error readContext() {
    Context context;
    for (auto [column, cell] : llvm::zip_equal(log.header.columns, cells)) {
      if (column.categorical) {
        context.add(column.name, textOfCell(cell, quotesAreOurs).str());
        continue;
      }
      std::string text = numberText(cell);
      if (std::optional<int64_t> integer = parseAs<int64_t>(text)) {
        context.add(column.name, *integer);
        continue;
      }
      double real = parseAs<double>(text).value_or(NAN);
      if (!std::isfinite(real))
        return failWith("{0} = '{1}' is not a finite number", column.name, text);
      if (llvm::StringRef(text).contains("E+"))
        return failWith("{0} = {1} has been rounded by a spreadsheet", column.name, text);
      bool whole = real == std::trunc(real) && std::abs(real) < 1e16;
      context.add(column.name, whole ? FeatureValue(static_cast<int64_t>(real)) : real);
    }
    auto [known, isNew] = log.inputIndex.try_emplace(formatContext(context), log.contexts.size());
    if (isNew)
      log.contexts.push_back(std::move(context));
    input = known->second;
    return llvm::Error::success();
  }

  /// Where cells are separated by semicolons, numbers have a decimal comma.
  std::string numberText(const CsvCell &cell) const {
    std::string text = llvm::StringRef(cell.text).trim().str();
    if (reader.delimiter == ';')
      std::ranges::replace(text, ',', '.');
    return text;
  }

  Log &log;
  llvm::StringRef name;
  CsvReader reader;
  bool quotesAreOurs = true;
  std::vector<CsvCell> cells;
  /// The cells of the last row's context, and its index.
  std::vector<CsvCell> previous;
  uint32_t input = 0;
};

llvm::Error Log::addText(llvm::StringRef name, llvm::StringRef text, size_t maxRows) {
  if (text.size() > kMaxLogBytes)
    return failWith("{0}: larger than the limit of {1} MiB", name, kMaxLogBytes >> 20);
  return Parser(*this, name, text).run(maxRows);
}

llvm::Error Log::addFile(const std::string &path, size_t maxRows) {
  llvm::Expected<std::string> text = LockedFile::readAll(path, kMaxLogBytes);
  return text ? addText(path, *text, maxRows) : text.takeError();
}

/// `rows` are the repetitions of one choice on one input, fastest first.
static Log::Timing summarize(std::span<const Log::Row> rows) {
  size_t count = rows.size();
  Log::Timing timing{rows[0].input, rows[0].choice, static_cast<uint32_t>(count), INFINITY, 0};
  if (std::isinf(rows.back().feedback))
    return timing;
  timing.median = std::midpoint(rows[(count - 1) / 2].feedback, rows[count / 2].feedback);
  double mean = 0;
  for (const Log::Row &row : rows)
    mean += row.feedback / static_cast<double>(count);
  double squares = 0;
  for (const Log::Row &row : rows)
    squares += (row.feedback - mean) * (row.feedback - mean);
  if (count > 1 && mean != 0)
    timing.noise = std::sqrt(squares / static_cast<double>(count - 1)) / std::abs(mean);
  return timing;
}

std::vector<Log::Timing> Log::timings() const {
  std::vector<Row> sorted = allRows;
  std::ranges::sort(sorted, {},
                    [](const Row &row) { return std::tuple(row.input, row.choice, row.feedback); });
  std::vector<Timing> result;
  for (auto first = sorted.begin(); first != sorted.end();) {
    auto last = std::find_if(first, sorted.end(), [&](const Row &row) {
      return row.input != first->input || row.choice != first->choice;
    });
    result.push_back(summarize({first, last}));
    first = last;
  }
  return result;
}

std::string Log::text() const {
  std::vector<llvm::StringRef> formatted(contexts.size());
  for (const auto &entry : inputIndex)
    formatted[entry.second] = entry.first();
  std::string text = formatHeader(header);
  for (const Row &row : allRows)
    appendRow(text, formatted[row.input], choiceNames[row.choice], row.feedback);
  return text;
}

} // namespace ah
