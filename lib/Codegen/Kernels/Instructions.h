// The GPU's instructions, one function each. Addresses are integers, as in `Val`.
#ifndef AH_CODEGEN_KERNELS_INSTRUCTIONS_H
#define AH_CODEGEN_KERNELS_INSTRUCTIONS_H

#include "KernelBuilder.h"

namespace ah {

// Dependent launch.
void letNextKernelStart(KernelBuilder &b);
void waitForPreviousKernel(KernelBuilder &b);

// Threads.
Val electOneLane(KernelBuilder &b);
void syncWarp(KernelBuilder &b);
void syncBlock(KernelBuilder &b);
/// Named barriers: `id` is 1 to 15.
void syncThreads(Val id, int threads);
void arriveThreads(Val id, int threads);
/// Also orders shared memory across the cluster. Threads that have exited count as arrived.
void syncCluster(KernelBuilder &b);
/// Orders only what `fenceBarrierInit` has fenced, and so does not wait for earlier stores.
void meetCluster(KernelBuilder &b);
void growRegisters(KernelBuilder &b, int count);
void shrinkRegisters(KernelBuilder &b, int count);

/// Bytes 0-3 are `low` and 4-7 `high`; each nibble of `selector` names one byte of the result.
Val permuteBytes(Val low, Val high, Operand selector);
/// `(word & mask) ^ flips`, which ptxas would take two instructions for.
Val maskAndFlip(Val word, uint32_t mask, uint32_t flips);
Val roundToTf32(Val bits);
/// A word of two f16, from the low two bytes.
Val convertE4M3(Val word);

// Global memory.
/// 16 bytes that are read once: they pass by L1, and L2 fetches their neighbours.
Vals loadStreaming(Val address);
/// From `offset` bytes past `address`, which is not touched unless `condition` holds.
Val loadOrZero(Val condition, Val address, int offset, mlir::Type type);
enum class Cache : uint8_t { L1, L2 };
void prefetch(Val address, Cache cache);
/// 16 bytes to shared memory, of which only `validBytes` are read; the rest are zeros.
void copyAsync(Val shared, Val global, Val validBytes, bool streaming = false);
void commitCopies(KernelBuilder &b);
void waitForCopies(KernelBuilder &b, int pendingGroups);

// Counters in global memory, for the whole device. Only a warp's lane 0 changes one.
/// Counters whose indices are close lie in different cache lines.
Val counterAddress(Val counters, Val index);
/// Adds 1. Lane 0 gets the earlier value.
Val takeNumber(Val address, bool ordersMemory);
void addReleasing(Val address, Val amount);
Val loadAcquiring(Val address);

// Shared memory.
/// A pointer to `address` in the shared memory of the cluster's block `rank`.
Val pointerInBlock(Val address, Val rank);
Vals loadMatrices(Val address, int count, bool transposed);
void storeMatrices(Val address, llvm::ArrayRef<Val> matrices, bool transposed);

// Barriers in shared memory.
void initBarrier(Val barrier, int arrivals);
void fenceBarrierInit(KernelBuilder &b);
void arriveAt(Val barrierPointer);
void arriveExpecting(Val barrier, Val bytes);
void waitForPhase(Val barrier, Val parity);

// The tensor memory accelerator. `map` is a generic pointer.
Val nthTensorMap(Val maps, Val index);
void prefetchTensorMap(Val map);
/// With `blocks` above 1, the box and its byte count reach that many blocks of the cluster.
void loadBox(Val map, llvm::ArrayRef<Val> coordinates, Val shared, Val barrier, int blocks);
/// Adjacent bytes, without a map.
void loadBytes(Val global, int bytes, Val shared, Val barrier);
void prefetchBox(Val map, llvm::ArrayRef<Val> coordinates);
/// Makes this thread's writes to shared memory visible to `storeBox`.
void fenceAsyncProxy(KernelBuilder &b);
/// Makes the writes to global memory that this thread has acquired visible to `loadBox`.
void fenceAsyncProxyOnGlobal(KernelBuilder &b);
void storeBox(Val map, llvm::ArrayRef<Val> coordinates, Val shared);
void commitStores(KernelBuilder &b);
/// Waits until all but `pendingGroups` have been read from shared memory.
void waitForStoreSources(KernelBuilder &b, int pendingGroups);

// Tensor cores. One step is 32 bytes of k; f32 means tf32.
/// 16 rows by 8 columns, by one warp.
Vals warpMultiply(ElementType type, llvm::ArrayRef<Val> rows, llvm::ArrayRef<Val> columns,
                  llvm::ArrayRef<Val> sums);

struct WarpgroupOperand {
  /// One shared-memory descriptor, or a fragment of four registers.
  Vals source;
  bool kMajor = true;
};

/// 64 rows by twice as many columns as `sums` has values. The results are not ready until
/// `waitForMultiplies`. Unless `accumulate`, `sums` are ignored.
Vals warpgroupMultiply(ElementType type, const WarpgroupOperand &rows,
                       const WarpgroupOperand &columns, llvm::ArrayRef<Val> sums, Val accumulate);
void fenceMultiplies(KernelBuilder &b);
void commitMultiplies(KernelBuilder &b);
void waitForMultiplies(KernelBuilder &b, int pendingGroups);
/// Keeps LLVM from moving the arithmetic on `values` across a fence or a wait.
Vals pin(llvm::ArrayRef<Val> values);

} // namespace ah

#endif
