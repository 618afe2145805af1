#include "Instructions.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::NVVM;

namespace ah {

static constexpr unsigned kClusterSpace = 7;

static SmallVector<Value> valuesOf(ArrayRef<Val> values) { return {values.begin(), values.end()}; }

static SmallVector<Type> typesOf(ArrayRef<Val> values) {
  return llvm::map_to_vector(values, [](Val value) { return value.type(); });
}

static Type structOf(Type member, size_t count) {
  return LLVM::LLVMStructType::getLiteral(member.getContext(), SmallVector<Type>(count, member));
}

void letNextKernelStart(KernelBuilder &b) {
  GriddepcontrolOp::create(b, GridDepActionKind::launch_dependents);
}

void waitForPreviousKernel(KernelBuilder &b) {
  GriddepcontrolOp::create(b, GridDepActionKind::wait);
}

Val electOneLane(KernelBuilder &b) {
  return b.wrap(ElectSyncOp::create(b, b.getI1Type(), Value()));
}

void syncWarp(KernelBuilder &b) { SyncWarpOp::create(b, Value(b.i32(-1))); }
void syncBlock(KernelBuilder &b) { Barrier0Op::create(b); }

void syncThreads(Val id, int threads) {
  KernelBuilder &b = id.owner();
  BarrierOp::create(b, Type(), id, b.i32(threads), BarrierReductionAttr(), Value());
}

void arriveThreads(Val id, int threads) {
  BarrierArriveOp::create(id.owner(), Value(id), id.owner().i32(threads));
}

void syncCluster(KernelBuilder &b) {
  ClusterArriveOp::create(b, UnitAttr());
  ClusterWaitOp::create(b, UnitAttr());
}

void meetCluster(KernelBuilder &b) {
  ClusterArriveRelaxedOp::create(b, UnitAttr());
  ClusterWaitOp::create(b, UnitAttr());
}

void growRegisters(KernelBuilder &b, int count) {
  SetMaxRegisterOp::create(b, count, SetMaxRegisterAction::increase);
}

void shrinkRegisters(KernelBuilder &b, int count) {
  SetMaxRegisterOp::create(b, count, SetMaxRegisterAction::decrease);
}

Val permuteBytes(Val low, Val high, Operand selector) {
  KernelBuilder &b = low.owner();
  return b.wrap(
      PermuteOp::create(b, low.type(), low, high, selector.like(low), PermuteMode::DEFAULT));
}

Val maskAndFlip(Val word, uint32_t mask, uint32_t flips) {
  KernelBuilder &b = word.owner();
  return b
      .assembly("lop3.b32 $0, $1, $2, $3, 0x6A;", word.type(), {word, b.i32(mask), b.i32(flips)},
                {}, /*pure=*/true)
      .front();
}

Val convertE4M3(Val word) {
  KernelBuilder &b = word.owner();
  Value bytes = word.resized(16).bitcast(VectorType::get(2, b.getI8Type()));
  return b
      .wrap(ConvertF8x2ToF16x2Op::create(b, VectorType::get(2, b.getF16Type()), bytes,
                                         /*relu=*/false, b.getType<Float8E4M3FNType>()))
      .bitcast(word.type());
}

Val roundToTf32(Val bits) {
  KernelBuilder &b = bits.owner();
  return b.wrap(ConvertFloatToTF32Op::create(b, b.getI32Type(), bits.bitcast(b.getF32Type()),
                                             FPRoundingMode::RNA));
}

Vals loadStreaming(Val address) {
  KernelBuilder &b = address.owner();
  return b.assembly("ld.global.L1::no_allocate.L2::256B.v4.b32 {$0, $1, $2, $3}, [$4];",
                    SmallVector<Type>(4, b.getI32Type()), address);
}

Val loadOrZero(Val condition, Val address, int offset, Type type) {
  KernelBuilder &b = address.owner();
  unsigned bits = type.getIntOrFloatBitWidth();
  Type held = b.getIntegerType(std::max(bits, 16U));
  std::string text = llvm::formatv("@$1 ld.global.b{0} $0, [$2+{1}];", std::max(bits, 8U), offset);
  return b.assembly(text, held, {condition, address}, b.zero(held))[0].resized(bits).bitcast(type);
}

// NVVM's op compiles only for sm_90 and later.
void prefetch(Val address, Cache cache) {
  address.owner().assembly(
      cache == Cache::L1 ? "prefetch.global.L1 [$0];" : "prefetch.global.L2 [$0];", {}, address);
}

void copyAsync(Val shared, Val global, Val validBytes, bool streaming) {
  KernelBuilder &b = shared.owner();
  if (streaming) {
    b.assembly("cp.async.cg.shared.global.L2::256B [$0], [$1], 16, $2;", {},
               {shared, global, validBytes});
    return;
  }
  CpAsyncOp::create(b, b.pointer(shared), b.pointer(global), kChunkBytes, LoadCacheModifierKind::CG,
                    validBytes);
}

void commitCopies(KernelBuilder &b) { CpAsyncCommitGroupOp::create(b); }
void waitForCopies(KernelBuilder &b, int pendingGroups) {
  CpAsyncWaitGroupOp::create(b, pendingGroups);
}

Val counterAddress(Val counters, Val index) {
  constexpr int kSpread = 32;
  return counters +
         (index % kSpread * (Counters::kCount / kSpread) + index / kSpread) * sizeof(int32_t);
}

// LLVM 22 compiles `atomicrmw` for NVPTX as if its ordering were relaxed. After an `add`, ptxas
// would wait for the result at once, to share it among the lanes.
Val takeNumber(Val address, bool ordersMemory) {
  KernelBuilder &b = address.owner();
  std::string text = llvm::formatv("@$2 atom.{0}.gpu.global.inc.u32 $0, [$1], 0x7FFFFFFF;",
                                   ordersMemory ? "acq_rel" : "relaxed");
  return b.assembly(text, {b.getI32Type()}, {address, equal(b.lane(), 0)}).front();
}

void addReleasing(Val address, Val amount) {
  KernelBuilder &b = address.owner();
  b.assembly("@$2 red.release.gpu.global.add.u32 [$0], $1;", {},
             {address, amount, equal(b.lane(), 0)});
}

Val loadAcquiring(Val address) {
  KernelBuilder &b = address.owner();
  return b.assembly("ld.acquire.gpu.global.b32 $0, [$1];", {b.getI32Type()}, address).front();
}

Val pointerInBlock(Val address, Val rank) {
  KernelBuilder &b = address.owner();
  return b.wrap(MapaOp::create(b, LLVM::LLVMPointerType::get(b.getContext(), kClusterSpace),
                               b.pointer(address), rank));
}

static MMALayout layoutOf(bool transposed) { return transposed ? MMALayout::col : MMALayout::row; }

Vals loadMatrices(Val address, int count, bool transposed) {
  KernelBuilder &b = address.owner();
  return b.unpack(b.wrap(LdMatrixOp::create(
      b, structOf(b.getI32Type(), count), b.pointer(address), count, layoutOf(transposed),
      LdStMatrixShapeAttr::get(b.getContext(), 8, 8), LdStMatrixEltType::B16)));
}

void storeMatrices(Val address, ArrayRef<Val> matrices, bool transposed) {
  KernelBuilder &b = address.owner();
  StMatrixOp::create(b, b.pointer(address), valuesOf(matrices), layoutOf(transposed),
                     LdStMatrixShapeAttr::get(b.getContext(), 8, 8), LdStMatrixEltType::B16);
}

void initBarrier(Val barrier, int arrivals) {
  KernelBuilder &b = barrier.owner();
  MBarrierInitOp::create(b, Value(b.pointer(barrier)), b.i32(arrivals), Value());
}

void fenceBarrierInit(KernelBuilder &b) { FenceMbarrierInitOp::create(b); }

void arriveAt(Val barrierPointer) {
  MBarrierArriveOp::create(barrierPointer.owner(), Type(), barrierPointer, Value(),
                           MemScopeKind::CTA);
}

void arriveExpecting(Val barrier, Val bytes) {
  KernelBuilder &b = barrier.owner();
  MBarrierArriveExpectTxOp::create(b, Type(), b.pointer(barrier), bytes, MemScopeKind::CTA, false,
                                   Value());
}

void waitForPhase(Val barrier, Val parity) {
  KernelBuilder &b = barrier.owner();
  b.repeatUntil([&] {
    return b.wrap(MBarrierTryWaitOp::create(b, b.getI1Type(), b.pointer(barrier), parity, Value(),
                                            MemScopeKind::CTA));
  });
}

Val nthTensorMap(Val maps, Val index) {
  KernelBuilder &b = maps.owner();
  return b.wrap(LLVM::GEPOp::create(b, maps.type(), b.getI8Type(), Value(maps),
                                    ArrayRef<LLVM::GEPArg>{Value(index * kTensorMapBytes)}));
}

void prefetchTensorMap(Val map) {
  PrefetchOp::create(map.owner(), PrefetchCacheLevelAttr(), CacheEvictionPriorityAttr(), map,
                     Value(), /*tensormap=*/true);
}

void loadBox(Val map, ArrayRef<Val> coordinates, Val shared, Val barrier, int blocks) {
  KernelBuilder &b = map.owner();
  Value mask = blocks > 1 ? Value(b.constant(b.getI16Type(), (1 << blocks) - 1)) : Value();
  CpAsyncBulkTensorGlobalToSharedClusterOp::create(
      b, b.pointer(shared, kClusterSpace), map, valuesOf(coordinates), b.pointer(barrier),
      ValueRange(), mask, Value(), TMALoadMode::TILE, false, CTAGroupKindAttr(), Value());
}

void loadBytes(Val global, int bytes, Val shared, Val barrier) {
  KernelBuilder &b = global.owner();
  CpAsyncBulkGlobalToSharedClusterOp::create(b, b.pointer(shared, kClusterSpace), b.pointer(global),
                                             b.pointer(barrier), b.i32(bytes), Value(), Value());
}

void prefetchBox(Val map, ArrayRef<Val> coordinates) {
  CpAsyncBulkTensorPrefetchOp::create(map.owner(), map, valuesOf(coordinates), ValueRange(),
                                      TMALoadMode::TILE, Value());
}

void fenceAsyncProxy(KernelBuilder &b) {
  FenceProxyOp::create(b, ProxyKind::async_shared,
                       SharedSpaceAttr::get(b.getContext(), SharedSpace::shared_cta));
}

void fenceAsyncProxyOnGlobal(KernelBuilder &b) {
  FenceProxyOp::create(b, ProxyKind::async_global, SharedSpaceAttr());
}

void storeBox(Val map, ArrayRef<Val> coordinates, Val shared) {
  KernelBuilder &b = map.owner();
  CpAsyncBulkTensorSharedCTAToGlobalOp::create(b, map, b.pointer(shared), valuesOf(coordinates),
                                               Value(), TMAStoreMode::TILE, Value());
}

void commitStores(KernelBuilder &b) { CpAsyncBulkCommitGroupOp::create(b); }

void waitForStoreSources(KernelBuilder &b, int pendingGroups) {
  CpAsyncBulkWaitGroupOp::create(b, pendingGroups, /*read=*/b.getUnitAttr());
}

static MMATypes tensorCoreType(ElementType type) {
  if (type == ElementType::F32)
    return MMATypes::tf32;
  return type == ElementType::F16 ? MMATypes::f16 : MMATypes::bf16;
}

static int64_t stepElements(ElementType type) { return kStepBytes / bytesOf(type); }

Vals warpMultiply(ElementType type, ArrayRef<Val> rows, ArrayRef<Val> columns, ArrayRef<Val> sums) {
  KernelBuilder &b = sums.front().owner();
  // The op takes f16 as vectors, and the other types as words.
  Type word = type == ElementType::F16 ? Type(VectorType::get(2, b.getF16Type())) : b.getI32Type();
  auto words = [&](ArrayRef<Val> values) {
    return llvm::map_to_vector(values, [&](Val value) { return Value(value.bitcast(word)); });
  };
  MMATypes operands = tensorCoreType(type);
  return b.unpack(b.wrap(MmaOp::create(b, structOf(b.getF32Type(), sums.size()), words(rows),
                                       words(columns), valuesOf(sums), {16, 8, stepElements(type)},
                                       std::nullopt, std::nullopt, std::array{operands, operands},
                                       std::array{MMALayout::row, MMALayout::col})));
}

// NVVM's op has neither a register operand nor a run-time choice to accumulate.
Vals warpgroupMultiply(ElementType type, const WarpgroupOperand &rows,
                       const WarpgroupOperand &columns, ArrayRef<Val> sums, Val accumulate) {
  int next = 0;
  auto operands = [&](size_t count) {
    SmallVector<std::string> names;
    while (names.size() < count)
      names.push_back("$" + std::to_string(next++));
    return count == 1 ? names.front() : "{" + llvm::join(names, ", ") + "}";
  };
  std::string text =
      llvm::formatv("wgmma.mma_async.sync.aligned.m64n{0}k{1}.f32.{2}.{2} ", 2 * sums.size(),
                    stepElements(type), stringifyMMATypes(tensorCoreType(type)));
  for (size_t count : {sums.size(), rows.source.size(), size_t{1}, size_t{1}})
    text += operands(count) + ", ";
  text += "1, 1";
  for (const WarpgroupOperand *operand : {&rows, &columns})
    if (type != ElementType::F32 && operand->source.size() == 1)
      text += operand->kMajor ? ", 0" : ", 1";

  Vals inputs = rows.source;
  inputs.append({columns.source.front(), accumulate});
  return accumulate.owner().assembly(text + ";", typesOf(sums), inputs, sums);
}

void fenceMultiplies(KernelBuilder &b) { WgmmaFenceAlignedOp::create(b); }
void commitMultiplies(KernelBuilder &b) { WgmmaGroupSyncAlignedOp::create(b); }
void waitForMultiplies(KernelBuilder &b, int pendingGroups) {
  WgmmaWaitGroupSyncOp::create(b, pendingGroups);
}

Vals pin(ArrayRef<Val> values) {
  return values.front().owner().assembly("", typesOf(values), {}, values);
}

} // namespace ah
