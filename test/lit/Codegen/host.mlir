// RUN: ah-opt %s --ah-lower-to-gpu | FileCheck %s --implicit-check-not=linalg. --implicit-check-not=memref.
// RUN: ah-opt %s --ah-lower-to-cpu | FileCheck %s --check-prefix=CPU --implicit-check-not=@ah

!t = tensor<64x64xf32>

// A chain of elementwise ops is one kernel, which writes straight to the caller's result.
// CHECK-LABEL: llvm.func @fused(
// CHECK-NOT:     @ahAllocate
// CHECK:         llvm.call @ahLaunch
// CHECK-NOT:     llvm.call @ah
// CHECK-LABEL: llvm.func @_mlir_ciface_fused(%{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr)
// CPU-LABEL:   llvm.func @fused(
// CPU:           llvm.call @expf
func.func @fused(%a: !t) -> !t {
  %0 = math.exp %a : !t
  %1 = arith.addf %0, %a : !t
  return %1 : !t
}

// A reduction takes over its fill, and its temporary is freed after the last use.
// CHECK-LABEL: llvm.func @temporary(
// CHECK:         llvm.call @ahAllocate
// CHECK-COUNT-2: llvm.call @ahLaunch
// CHECK-NOT:     llvm.call @ahLaunch
// CHECK:         llvm.call @ahFree
// CPU-LABEL:   llvm.func @temporary(
// CPU:           llvm.call @malloc
// CPU:           llvm.call @free
func.func @temporary(%a: !t) -> !t {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<64xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  %sum = linalg.reduce { arith.addf } ins(%a : !t) outs(%f : tensor<64xf32>) dimensions = [1]
  %wide = tensor.empty() : !t
  %r = linalg.broadcast ins(%sum : tensor<64xf32>) outs(%wide : !t) dimensions = [0]
  return %r : !t
}

// CHECK-LABEL: llvm.func @constant(
// CHECK:         llvm.call @ahConstant
// CHECK:         llvm.call @ahLaunch
func.func @constant(%a: tensor<3xf32>) -> tensor<3xf32> {
  %c = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %r = arith.mulf %a, %c : tensor<3xf32>
  return %r : tensor<3xf32>
}

// Equal products share the code that launches them, and one with another epilogue does not.
// CHECK-LABEL: llvm.func @repeated(
// CHECK:         llvm.call @[[SAME:ah.dispatch[_0-9]*]](
// CHECK:         llvm.call @[[SAME]](
// CHECK-NOT:     llvm.call @[[SAME]](
// CHECK:         llvm.call @ah.dispatch
func.func @repeated(%a: !t) -> !t {
  %e = tensor.empty() : !t
  %0 = ah.gemm <simt_m64_n64_w4_s3> ins(%a, %a : !t, !t) outs(%e : !t) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> !t
  %1 = ah.gemm <simt_m64_n64_w4_s3> ins(%0, %a : !t, !t) outs(%e : !t) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> !t
  %2 = ah.gemm <simt_m64_n64_w4_s3> ins(%1, %a : !t, !t) outs(%e : !t) {
  ^bb0(%sum: f32):
    %negative = arith.negf %sum : f32
    ah.yield %negative : f32
  } -> !t
  return %2 : !t
}

// The library rounds by itself, but any other epilogue is a kernel on its f32 sums.
// CHECK-LABEL: llvm.func @library(
// CHECK-NOT:     llvm.call @ah
// CHECK:         llvm.call @ahBlasGemm
// CHECK-NOT:     llvm.call @ah
// CHECK-LABEL: llvm.func @library_with_epilogue(
// CHECK:         llvm.call @ahBlasGemm
// CHECK:         llvm.call @ahLaunch
!h = tensor<8x8xf16>
func.func @library(%a: !h) -> !h {
  %e = tensor.empty() : !h
  %r = ah.gemm <extern> ins(%a, %a : !h, !h) outs(%e : !h) {
  ^bb0(%sum: f32):
    %narrow = arith.truncf %sum : f32 to f16
    ah.yield %narrow : f16
  } -> !h
  return %r : !h
}
func.func @library_with_epilogue(%a: !t) -> !t {
  %e = tensor.empty() : !t
  %r = ah.gemm <extern> ins(%a, %a : !t, !t) outs(%e : !t) {
  ^bb0(%sum: f32):
    %negative = arith.negf %sum : f32
    ah.yield %negative : f32
  } -> !t
  return %r : !t
}
