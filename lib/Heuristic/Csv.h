#ifndef AH_LIB_HEURISTIC_CSV_H
#define AH_LIB_HEURISTIC_CSV_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace ah {

struct CsvCell {
  std::string text;
  bool quoted = false;

  bool operator==(const CsvCell &) const = default;
};

/// Reads records as RFC 4180 has them, with any kind of line end.
class CsvReader {
public:
  enum class Status : uint8_t {
    Whole,
    /// The text ended before the record's line did.
    NoLineEnd,
    /// The text ended inside quotes.
    OpenQuote,
  };

  explicit CsvReader(llvm::StringRef text) : remaining(text) {}

  /// Reads one record. Space outside quotes is kept.
  Status read(std::vector<CsvCell> &cells);

  /// The next line, without its end, whatever quotes it holds.
  llvm::StringRef peekLine() const;
  void skipLine();

  llvm::StringRef rest() const { return remaining; }
  /// The line on which the next record starts, from 1.
  size_t line() const { return lineNumber; }

  char delimiter = ',';

private:
  bool readQuoted(std::string &text);
  bool skipLineEnd();

  llvm::StringRef remaining;
  size_t lineNumber = 1;
};

/// A cell for `text` that `textOfCell` reads back exactly, and that a spreadsheet does not take for
/// a formula. Ordinary text stays as it is.
std::string cellForText(llvm::StringRef text);

/// Undoes `cellForText`, and what spreadsheets do: padding, and `TRUE` for `True`. Quotes protect
/// from the latter only if `quotesAreOurs`.
llvm::StringRef textOfCell(const CsvCell &cell, bool quotesAreOurs);

} // namespace ah

#endif
