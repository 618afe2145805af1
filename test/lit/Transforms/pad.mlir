// RUN: ah-opt %s --ah-pad-mm=force=pad | FileCheck %s

// The weight is padded as it lies, and the truncation comes before the slice.
// CHECK-LABEL: @transposed
// CHECK-NOT: linalg.transpose
// CHECK: tensor.pad %arg1 low[0, 0] high[3, 0]
// CHECK: linalg.matmul indexing_maps = {{.*}} model.layer = "head"} ins(%arg0, {{.*}} : tensor<8x16xf16>, tensor<24x16xf16>)
// CHECK: arith.truncf
// CHECK: tensor.extract_slice {{.*}}[0, 0] [8, 21] [1, 1] : tensor<8x24xf16> to tensor<8x21xf16>
func.func @transposed(%a: tensor<8x16xf16>, %w: tensor<21x16xf16>) -> tensor<8x21xf16> {
  %empty = tensor.empty() : tensor<16x21xf16>
  %wt = linalg.transpose ins(%w : tensor<21x16xf16>) outs(%empty : tensor<16x21xf16>) permutation = [1, 0]
  %zero = arith.constant dense<0.0> : tensor<8x21xf32>
  %y = linalg.matmul {model.layer = "head"} ins(%a, %wt : tensor<8x16xf16>, tensor<16x21xf16>)
      outs(%zero : tensor<8x21xf32>) -> tensor<8x21xf32>
  %narrow = arith.truncf %y : tensor<8x21xf32> to tensor<8x21xf16>
  return %narrow : tensor<8x21xf16>
}

// Neither the batch nor a broadcast dimension of the bias is padded.
// CHECK-LABEL: @batch_with_bias
// CHECK: tensor<3x5x6xf32> to tensor<3x8x8xf32>
// CHECK: tensor<3x6x7xf32> to tensor<3x8x8xf32>
// CHECK: tensor<7xf32> to tensor<8xf32>
// CHECK: %[[BIAS:.*]] = linalg.generic {{.*}} : tensor<8xf32>) outs
// CHECK: linalg.batch_matmul {{.*}} outs(%[[BIAS]] : tensor<3x8x8xf32>)
// CHECK: tensor.extract_slice {{.*}} [3, 5, 7]
func.func @batch_with_bias(%a: tensor<3x5x6xf32>, %b: tensor<3x6x7xf32>, %bias: tensor<7xf32>)
    -> tensor<3x5x7xf32> {
  %empty = tensor.empty() : tensor<3x5x7xf32>
  %c = linalg.broadcast ins(%bias : tensor<7xf32>) outs(%empty : tensor<3x5x7xf32>) dimensions = [0, 1]
  %y = linalg.batch_matmul ins(%a, %b : tensor<3x5x6xf32>, tensor<3x6x7xf32>)
      outs(%c : tensor<3x5x7xf32>) -> tensor<3x5x7xf32>
  return %y : tensor<3x5x7xf32>
}

// The eight copies of the weight are never made, and 8 * 5 rows need no padding.
// CHECK-LABEL: @shared_weight
// CHECK-NOT: linalg.broadcast
// CHECK: linalg.matmul {{.*}} : tensor<40x8xf16>, tensor<8x8xf16>)
func.func @shared_weight(%a: tensor<8x5x8xf16>, %w: tensor<8x7xf16>, %c: tensor<8x5x7xf16>) -> tensor<8x5x7xf16> {
  %empty = tensor.empty() : tensor<8x8x7xf16>
  %b = linalg.broadcast ins(%w : tensor<8x7xf16>) outs(%empty : tensor<8x8x7xf16>) dimensions = [0]
  %y = linalg.batch_matmul ins(%a, %b : tensor<8x5x8xf16>, tensor<8x8x7xf16>)
      outs(%c : tensor<8x5x7xf16>) -> tensor<8x5x7xf16>
  return %y : tensor<8x5x7xf16>
}

// CHECK-LABEL: @slice_of_constant
// CHECK: arith.constant dense<{{\[\[}}2.000000e+00, 4.000000e+00, 0.000000e+00, 0.000000e+00], [6.000000e+00, 8.000000e+00, 0.000000e+00, 0.000000e+00], [0.0
// CHECK: prepadded_mat2 = "True"
func.func @slice_of_constant(%a: tensor<1x2xf32>, %c: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %all = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]> : tensor<2x4xf32>
  %w = tensor.extract_slice %all[0, 1] [2, 2] [1, 2] : tensor<2x4xf32> to tensor<2x2xf32>
  %y = linalg.matmul ins(%a, %w : tensor<1x2xf32>, tensor<2x2xf32>) outs(%c : tensor<1x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// Without its bytes a constant is padded in the IR.
// CHECK-LABEL: @elided
// CHECK: %[[W:.*]] = arith.constant dense_resource<__elided__>
// CHECK: tensor.pad %[[W]]
// CHECK: prepadded_mat2 = "True"
func.func @elided(%a: tensor<4x4xf32>, %c: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<4x3xf32>
  %y = linalg.matmul ins(%a, %w : tensor<4x4xf32>, tensor<4x3xf32>) outs(%c : tensor<4x3xf32>) -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}

// CHECK-LABEL: @aligned_or_narrow
// CHECK-NOT: tensor.pad
// CHECK-NOT: ah.decision
func.func @aligned_or_narrow(%a: tensor<1x8xf16>, %b: tensor<8x8xf16>, %w: tensor<8x7xi8>, %c: tensor<1x7xf16>)
    -> tensor<1x7xf16> {
  %h = linalg.matmul ins(%a, %b : tensor<1x8xf16>, tensor<8x8xf16>) outs(%a : tensor<1x8xf16>) -> tensor<1x8xf16>
  %y = linalg.matmul ins(%h, %w : tensor<1x8xf16>, tensor<8x7xi8>) outs(%c : tensor<1x7xf16>) -> tensor<1x7xf16>
  return %y : tensor<1x7xf16>
}

// One padded blob serves both products.
// CHECK-LABEL: @resource
// CHECK-COUNT-2: arith.constant dense_resource<weight_padded> : tensor<1x4xf32>
// CHECK: weight_padded: "0x100000000000803F000000400000404000000000"
// CHECK-NOT: "0x
func.func @resource(%a: tensor<4x1xf32>, %c: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %w = arith.constant dense_resource<weight> : tensor<1x3xf32>
  %h = linalg.matmul ins(%a, %w : tensor<4x1xf32>, tensor<1x3xf32>) outs(%c : tensor<4x3xf32>) -> tensor<4x3xf32>
  %y = linalg.matmul ins(%a, %w : tensor<4x1xf32>, tensor<1x3xf32>) outs(%h : tensor<4x3xf32>) -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}

{-# dialect_resources: {builtin: {weight: "0x040000000000803F0000004000004040"}} #-}
