#include "Csv.h"

#include "llvm/ADT/StringExtras.h"

namespace ah {

static bool endsLine(char c) { return c == '\n' || c == '\r'; }

llvm::StringRef CsvReader::peekLine() const { return remaining.take_until(endsLine); }

void CsvReader::skipLine() {
  remaining = remaining.drop_front(peekLine().size());
  skipLineEnd();
}

bool CsvReader::skipLineEnd() {
  bool carriageReturn = remaining.consume_front("\r");
  bool ended = remaining.consume_front("\n") || carriageReturn;
  lineNumber += ended ? 1 : 0;
  return ended;
}

bool CsvReader::readQuoted(std::string &text) {
  while (true) {
    llvm::StringRef piece = remaining.take_front(remaining.find('"'));
    text += piece;
    lineNumber += piece.count('\n');
    remaining = remaining.drop_front(piece.size());
    if (!remaining.consume_front("\""))
      return false;
    if (!remaining.consume_front("\""))
      return true;
    text += '"';
  }
}

CsvReader::Status CsvReader::read(std::vector<CsvCell> &cells) {
  cells.clear();
  do {
    CsvCell &cell = cells.emplace_back();
    cell.quoted = remaining.consume_front("\"");
    if (cell.quoted && !readQuoted(cell.text))
      return Status::OpenQuote;
    const char *end =
        llvm::find_if(remaining, [&](char c) { return c == delimiter || endsLine(c); });
    llvm::StringRef plain = remaining.take_front(end - remaining.begin());
    cell.text += cell.quoted ? plain.rtrim() : plain;
    remaining = remaining.drop_front(plain.size());
  } while (remaining.consume_front({&delimiter, 1}));
  return skipLineEnd() ? Status::Whole : Status::NoLineEnd;
}

/// Whether a spreadsheet would compute `text`, once any leading apostrophes are gone.
static bool looksLikeFormula(llvm::StringRef text) {
  text = text.ltrim('\'');
  return !text.empty() && llvm::StringRef("=+-@").contains(text.front()) &&
         !llvm::all_of(text.drop_front(), [](char c) { return llvm::isDigit(c) || c == '.'; });
}

std::string cellForText(llvm::StringRef text) {
  std::string cell = (looksLikeFormula(text) ? "'" : "") + text.str();
  if (text.find_first_of(",\"\r\n") == llvm::StringRef::npos && text.trim() == text &&
      text != "TRUE" && text != "FALSE")
    return cell;
  return '"' + llvm::join(llvm::split(cell, '"'), "\"\"") + '"';
}

llvm::StringRef textOfCell(const CsvCell &cell, bool quotesAreOurs) {
  llvm::StringRef text = cell.text;
  if (!cell.quoted)
    text = text.trim();
  if (!cell.quoted || !quotesAreOurs) {
    if (text == "TRUE")
      return "True";
    if (text == "FALSE")
      return "False";
  }
  return text.starts_with("'") && looksLikeFormula(text) ? text.drop_front() : text;
}

} // namespace ah
