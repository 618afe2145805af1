#ifndef AH_HEURISTIC_OPTIONS_H
#define AH_HEURISTIC_OPTIONS_H

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ah {

struct HeuristicOptions {
  /// The decisions whose feedback is logged.
  std::vector<std::string> collect;
  /// The decisions that may ask a model. Unset means all of them.
  std::optional<std::vector<std::string>> use;
  /// A folder of models (`*.json`). Empty means `shippedHeuristicsFolder()`.
  std::string heuristicsFolder;
  /// A log whose exact matches come before any model. Empty means none.
  std::string measurements;
  /// Empty means `<cacheDir>/autoheuristic/<device>/<name>.txt`.
  std::string logPath;
  /// Needed only to log without a `logPath`.
  std::string cacheDir;

  bool collects(std::string_view name) const;
  bool uses(std::string_view name) const;

  /// Reads `AH_COLLECT`, `AH_USE`, `AH_LOG_PATH` and `AH_CACHE_DIR` (by default the user's cache
  /// folder). For programs: no library calls it.
  static HeuristicOptions fromEnvironment();

  bool operator==(const HeuristicOptions &) const = default;
};

/// The names of a comma list, trimmed, without empty ones.
std::vector<std::string> splitNames(std::string_view list);

/// `<prefix>/share/autoheuristic/heuristics`, for a library that lies in `<prefix>/lib`.
std::string shippedHeuristicsFolder();

} // namespace ah

#endif
