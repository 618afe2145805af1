#ifndef AH_LIB_HEURISTIC_LOGWRITER_H
#define AH_LIB_HEURISTIC_LOGWRITER_H

#include "ah/Heuristic/Log.h"

#include <set>

namespace ah {

class LockedFile;

/// Appends to one log, which other writers may share. One thread at a time may use an object.
class LogWriter {
public:
  explicit LogWriter(std::string path) : path(std::move(path)) {}

  /// Adds every row or none. A log of anything else is left as it is.
  llvm::Error append(const DecisionId &id, const Context &context,
                     std::span<const Measurement> measurements);

  /// As `Advisor::loggedContexts`.
  llvm::Expected<std::set<std::string>> loggedContexts(const DecisionId &id) const;

private:
  llvm::Error checkHeader(LockedFile &file, const LogSchema &schema, llvm::StringRef header);
  llvm::Error setAsideTornRow(LockedFile &file, size_t features);

  std::string path;
  /// The file is known to hold whole rows up to here.
  uint64_t checkedBytes = 0;
};

} // namespace ah

#endif
