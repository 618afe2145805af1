#ifndef AH_CODEGEN_KERNELS_LINESTORE_H
#define AH_CODEGEN_KERNELS_LINESTORE_H

#include "GlobalMatrix.h"
#include "TileOrder.h"

namespace ah {

/// Parts of the result's lines that lie in shared memory, and the threads that store them.
struct StagedLines {
  Val thread;
  int threads;
  int count;
  /// Room for each line, a power of two from 128 to 512.
  int lineBytes;
  /// Elements in each line.
  int length;
  /// The shared-memory address of a byte of a line.
  llvm::function_ref<Val(Val line, Val byte)> address;
  /// How far below the first a line lies in the result.
  llvm::function_ref<Val(Val line)> row;
};

/// Stores what lies inside `result`, at any pitch: the aligned chunks inside each line, and single
/// elements before and after them.
void storeLines(const StagedLines &lines, const GlobalMatrix &result, bool aligned,
                const Position &origin);

} // namespace ah

#endif
