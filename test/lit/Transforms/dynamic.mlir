// RUN: ah-opt %s --ah-annotate | FileCheck %s --check-prefix=FEATURES
// RUN: ah-opt %s --ah-pad-mm=force=pad | FileCheck %s --check-prefix=PAD
// RUN: ah-opt %s --ah-mm | ah-opt | FileCheck %s
// RUN: ah-opt %s --ah-mm=force=extern | FileCheck %s --check-prefix=LIBRARY --implicit-check-not=row_
// RUN: ah-opt %s --ah-pad-mm=collect=pad_mm --ah-mm=collect=mm | not grep ah.variants

// FEATURES:    #ah.features<m = "dynamic", k = 1021, n = 4095,
// PAD:         tensor.pad %arg0 low[0, 0] high[0, 3]
// PAD:         tensor.pad %arg1 low[0, 0] high[3, 1]
// PAD:         linalg.matmul {{.*}} -> tensor<?x4096xf32>
// PAD:         tensor.extract_slice {{.*}} to tensor<?x4095xf32>
// CHECK-LABEL: @rows
// CHECK:       ah.gemm {{.*}}row_kernels = [#ah.kernel<{{.*}}row_limits = array<i64:
// LIBRARY:     ah.gemm <extern>
func.func @rows(%a: tensor<?x1021xf16>, %b: tensor<1021x4095xf16>, %c: tensor<?x4095xf32>) -> tensor<?x4095xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<?x1021xf16>, tensor<1021x4095xf16>) outs(%c : tensor<?x4095xf32>) -> tensor<?x4095xf32>
  return %y : tensor<?x4095xf32>
}

// A dynamic batch that shares its weights is one tall product.
// CHECK-LABEL: @batch
// CHECK:       %[[BATCH:.*]] = tensor.dim %arg0
// CHECK:       tensor.collapse_shape %arg0
// CHECK:       ah.gemm {{.*}} : tensor<?x64xf16>, tensor<64x32xf16>)
// CHECK:       tensor.expand_shape {{.*}} output_shape [%[[BATCH]], 197, 32]
func.func @batch(%a: tensor<?x197x64xf16>, %w: tensor<64x32xf16>, %e: tensor<?x64x32xf16>, %c: tensor<?x197x32xf32>) -> tensor<?x197x32xf32> {
  %b = linalg.broadcast ins(%w : tensor<64x32xf16>) outs(%e : tensor<?x64x32xf16>) dimensions = [0]
  %y = linalg.batch_matmul ins(%a, %b : tensor<?x197x64xf16>, tensor<?x64x32xf16>) outs(%c : tensor<?x197x32xf32>) -> tensor<?x197x32xf32>
  return %y : tensor<?x197x32xf32>
}

// With k between the parts of m, the left operand is copied with m outermost.
// CHECK-LABEL: @rows_around_k
// CHECK:       ah.gemm {{.*}} : tensor<?x3xf32>, tensor<3x4xf32>)
func.func @rows_around_k(%a: tensor<?x3x8xf32>, %b: tensor<3x4xf32>, %c: tensor<?x8x4xf32>) -> tensor<?x8x4xf32> {
  %y = linalg.contract indexing_maps = [affine_map<(i, j, n, k) -> (i, k, j)>, affine_map<(i, j, n, k) -> (k, n)>, affine_map<(i, j, n, k) -> (i, j, n)>]
      ins(%a, %b : tensor<?x3x8xf32>, tensor<3x4xf32>) outs(%c : tensor<?x8x4xf32>) -> tensor<?x8x4xf32>
  return %y : tensor<?x8x4xf32>
}

// CHECK-LABEL: @own_weights
// CHECK:       linalg.batch_matmul
func.func @own_weights(%a: tensor<?x8x8xf32>) -> tensor<?x8x8xf32> {
  %y = linalg.batch_matmul ins(%a, %a : tensor<?x8x8xf32>, tensor<?x8x8xf32>) outs(%a : tensor<?x8x8xf32>) -> tensor<?x8x8xf32>
  return %y : tensor<?x8x8xf32>
}
