// RUN: ah-opt %s --split-input-file --verify-diagnostics --ah-lower-to-gpu=keep-kernels | FileCheck %s

// Weights that start in the middle of a byte are copied first. The others are read in place.
// CHECK-LABEL: llvm.func @starts_within_a_byte
// CHECK: llvm.mlir.addressof @elementwise_
// CHECK: llvm.call @ah.dispatch
// CHECK-LABEL: llvm.func @starts_on_a_byte
// CHECK-NOT: @elementwise_
// CHECK: llvm.call @ah.dispatch
// CHECK-NOT: addressof @elementwise_
// CHECK-COUNT-2: llvm.mlir.addressof @stream_
!odd = memref<32x256xi4, strided<[512, 1], offset: 33>>
!even = memref<32x256xi4, strided<[512, 1], offset: 32>>
func.func @starts_within_a_byte(%x: memref<8x256xf16>, %w: !odd, %y: memref<8x32xf32>) {
  ah.gemm <stream_m8_n32_w8_s4> ins(%x, %w : memref<8x256xf16>, !odd) outs(%y : memref<8x32xf32>) attributes {rhs_transposed} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  }
  return
}
func.func @starts_on_a_byte(%x: memref<8x256xf16>, %w: !even, %y: memref<8x32xf32>) {
  ah.gemm <stream_m8_n32_w8_s4> ins(%x, %w : memref<8x256xf16>, !even) outs(%y : memref<8x32xf32>) attributes {rhs_transposed} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  }
  return
}

// -----

// For the library, a thread loads eight weights and their scale once each, and stores 16 bytes.
// CHECK-LABEL: gpu.module @elementwise_
// CHECK-NOT: llvm.atomicrmw
// CHECK: llvm.load {{.*}} {alignment = 4 : i64} : !llvm.ptr -> vector<4xi8>
// CHECK: llvm.store {{.*}} {alignment = 16 : i64} : vector<8xf16>
func.func @dequantizes(%x: memref<8x256xf16>, %w: memref<32x128xi8>, %s: memref<32x2xf16>, %y: memref<8x32xf32>) {
  ah.gemm <extern> ins(%x, %w : memref<8x256xf16>, memref<32x128xi8>) scale(%s : memref<32x2xf16>) outs(%y : memref<8x32xf32>)
      attributes {group_size = 128, rhs_packed, rhs_transposed, scale_transposed} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  }
  return
}

// -----

func.func @atomic(%counts: memref<8xi4>, %one: i4) {
  // expected-error @+1 {{a kernel cannot hold 'memref.atomic_rmw'}}
  scf.forall (%i) in (4) {
    %old = memref.atomic_rmw addi %one, %counts[%i] : (i4, memref<8xi4>) -> i4
  }
  return
}
