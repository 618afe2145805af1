#ifndef AH_HEURISTIC_LOG_H
#define AH_HEURISTIC_LOG_H

#include "ah/Heuristic/Decision.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <limits>

namespace ah {

constexpr int kLogFormatVersion = 1;
constexpr uint64_t kMaxLogBytes = uint64_t{2} << 30;
constexpr size_t kMaxFeatures = 1024;

/// What the first two lines of a log say.
struct LogSchema {
  struct Column {
    std::string name;
    bool categorical = false;
    bool operator==(const Column &) const = default;
  };

  DecisionId id;
  std::vector<Column> columns;
  /// 0 for a log that PyTorch wrote.
  int formatVersion = kLogFormatVersion;

  static LogSchema of(const DecisionId &id, const Context &context);
  /// The first way in which rows of `other` do not belong here: "its back end is 'a', not 'b'".
  std::optional<std::string> difference(const LogSchema &other) const;
};

/// The rows of one or more logs of the same decision.
class Log {
public:
  static constexpr size_t kAllRows = std::numeric_limits<size_t>::max();

  struct Row {
    uint32_t input;
    uint32_t choice;
    double feedback;
  };

  /// The repetitions of one choice on one input.
  struct Timing {
    uint32_t input;
    uint32_t choice;
    uint32_t repetitions;
    /// Infinite if any repetition failed.
    double median;
    /// The sample standard deviation over the mean.
    double noise;
  };

  /// Adds the first `maxRows` rows of a file. After an error the log is not to be used.
  llvm::Error addFile(const std::string &path, size_t maxRows = kAllRows);
  /// The same for a file's contents; `name` is for messages.
  llvm::Error addText(llvm::StringRef name, llvm::StringRef text, size_t maxRows = kAllRows);

  const LogSchema &schema() const { return header; }
  /// The distinct contexts and choice names, in order of appearance.
  std::span<const Context> inputs() const { return contexts; }
  std::span<const std::string> choices() const { return choiceNames; }
  std::span<const Row> rows() const { return allRows; }
  /// One message for each row that was left out: a last line that was cut short.
  std::span<const std::string> warnings() const { return messages; }

  /// Ordered by input, then by choice.
  std::vector<Timing> timings() const;
  /// The log as a writer would have written it.
  std::string text() const;

private:
  class Parser;

  LogSchema header;
  std::string firstName;
  std::vector<Context> contexts;
  std::vector<std::string> choiceNames;
  llvm::StringMap<uint32_t> inputIndex;
  llvm::StringMap<uint32_t> choiceIndex;
  std::vector<Row> allRows;
  std::vector<std::string> messages;
};

} // namespace ah

#endif
