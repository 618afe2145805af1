#include "ah/Heuristic/Options.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <dlfcn.h>

namespace ah {

bool HeuristicOptions::collects(std::string_view name) const {
  return llvm::is_contained(collect, name);
}

bool HeuristicOptions::uses(std::string_view name) const {
  return !use || llvm::is_contained(*use, name);
}

HeuristicOptions HeuristicOptions::fromEnvironment() {
  using llvm::sys::Process;
  HeuristicOptions options;
  options.collect = splitNames(Process::GetEnv("AH_COLLECT").value_or(""));
  if (std::optional<std::string> list = Process::GetEnv("AH_USE"); list && *list != "all")
    options.use = splitNames(*list);
  options.logPath = Process::GetEnv("AH_LOG_PATH").value_or("");
  if (options.logPath == "DEFAULT") // PyTorch's spelling.
    options.logPath.clear();
  options.cacheDir = Process::GetEnv("AH_CACHE_DIR").value_or("");
  llvm::SmallString<128> cache;
  if (options.cacheDir.empty() && llvm::sys::path::cache_directory(cache))
    options.cacheDir = (cache + "/ah").str();
  return options;
}

std::vector<std::string> splitNames(std::string_view list) {
  std::vector<std::string> names;
  for (llvm::StringRef name : llvm::split(list, ','))
    if (!name.trim().empty())
      names.push_back(name.trim().str());
  return names;
}

std::string shippedHeuristicsFolder() {
  static const char anchor = 0;
  Dl_info info{};
  llvm::SmallString<256> library;
  if (dladdr(&anchor, &info) == 0 || llvm::sys::fs::real_path(info.dli_fname, library))
    return "";
  using llvm::sys::path::parent_path;
  return (parent_path(parent_path(library)) + "/share/autoheuristic/heuristics").str();
}

} // namespace ah
