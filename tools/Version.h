#ifndef AH_TOOLS_VERSION_H
#define AH_TOOLS_VERSION_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

namespace ah {

/// Otherwise `--version` names only LLVM.
inline void addVersionPrinter() {
  llvm::cl::AddExtraVersionPrinter(
      [](llvm::raw_ostream &out) { out << "AutoHeuristic " AH_VERSION "\n"; });
}

} // namespace ah

#endif
