#ifndef AH_CODEGEN_KERNELS_STAGEDSTORE_H
#define AH_CODEGEN_KERNELS_STAGEDSTORE_H

#include "Epilogue.h"
#include "Fragments.h"

namespace ah {

/// Takes a warpgroup's sums through the epilogue and shared memory to the result, so that global
/// memory sees whole lines.
class StagedStore {
public:
  /// The slots start `offset` bytes into shared memory.
  StagedStore(const KernelPlan &plan, const Epilogue &epilogue, RowOrder order, int offset,
              Signature &signature);

  /// Stores 64 rows of sums whose first element is `origin`. `patches` counts this warpgroup's.
  void store(const Position &origin, llvm::ArrayRef<Val> sums, const Variables &patches) const;
  /// Called before the warpgroup exits.
  void finish(KernelBuilder &b) const;

private:
  /// Hands `take` the elements of those `halves`, some columns at a time, with the first of them.
  void applyEpilogue(const Position &origin, llvm::ArrayRef<Val> sums, llvm::ArrayRef<int> halves,
                     llvm::function_ref<void(int, const Vals &)> take) const;
  void storeByWarpgroup(const Position &origin, llvm::ArrayRef<Val> elements,
                        const Variables &patches) const;
  void storeByWarp(const Position &origin, llvm::ArrayRef<Val> sums) const;
  void stage(Val slot, llvm::ArrayRef<Val> elements) const;
  void stageMatrices(Val slot, llvm::ArrayRef<Val> elements) const;
  void sendByTma(Val slot, const Position &origin) const;

  Epilogue epilogue;
  RowOrder order;
  bool swapped;
  bool alignedLines;
  int offset;
  StagingPlan staging;
  Parameter map;
};

} // namespace ah

#endif
