#ifndef AH_LIB_HEURISTIC_LOGFORMAT_H
#define AH_LIB_HEURISTIC_LOGFORMAT_H

#include "Csv.h"

#include "ah/Heuristic/Log.h"

namespace ah {

/// The first two lines.
std::string formatHeader(const LogSchema &schema);
/// The cells before the choice, each followed by a comma.
std::string formatContext(const Context &context);
void appendRow(std::string &text, llvm::StringRef formattedContext, llvm::StringRef choice,
               double feedback);

struct ParsedHeader {
  LogSchema schema;
  /// False if whatever saved the file quoted cells that did not need it.
  bool quotesAreOurs = true;
};

/// Whether `line` is the first of a log, as written or as a spreadsheet saved it.
bool startsLog(llvm::StringRef line);
/// Reads the first two lines and sets the reader's delimiter. Errors start with `name:line`.
llvm::Expected<ParsedHeader> readHeader(llvm::StringRef name, CsvReader &reader);

/// Whether a quote that is never closed has run over whole rows of that many features. If it has
/// not, a writer was killed inside the cell.
bool swallowsRows(const CsvCell &openCell, size_t features, char delimiter);

/// Drops the empty cells with which spreadsheets fill up a row, down to `keep` cells.
void dropPadding(std::vector<CsvCell> &cells, size_t keep);
bool isBlank(const CsvCell &cell);

} // namespace ah

#endif
