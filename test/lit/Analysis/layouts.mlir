// RUN: ah-opt %s --ah-annotate | FileCheck %s --check-prefix=FEATURES
// RUN: ah-opt %s --ah-mm=force=extern | FileCheck %s

// FEATURES-LABEL: @transposes_cancel
// FEATURES: #ah.features<m = 4, k = 8, n = 6, {{.*}} mat1_stride_0 = 1, mat1_stride_1 = 4, mat2_stride_0 = 6, mat2_stride_1 = 1,
// FEATURES-SAME: m_padded_length = 0, k_padded_length = 0, n_padded_length = 2
// CHECK-LABEL: @transposes_cancel
// CHECK-NOT: linalg
// CHECK: ins(%arg0, %arg1 : tensor<8x4xf32>, tensor<8x6xf32>) {{.*}} lhs_transposed}
func.func @transposes_cancel(%a: tensor<8x4xf32>, %b: tensor<8x6xf32>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %empty = tensor.empty() : tensor<6x8xf32>
  %bt = linalg.transpose ins(%b : tensor<8x6xf32>) outs(%empty : tensor<6x8xf32>) permutation = [1, 0]
  %y = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %bt : tensor<8x4xf32>, tensor<6x8xf32>) outs(%c : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %y : tensor<4x6xf32>
}

// The slice moves in front of the transpose, and keeps its pitch and its offset.
// FEATURES-LABEL: @slice_of_transpose
// FEATURES: mat2_stride_0 = 1, mat2_stride_1 = 11, {{.*}} mat2_alignment = 4
// CHECK-LABEL: @slice_of_transpose
// CHECK: %[[B:.*]] = tensor.extract_slice %arg1[2, 1] [6, 8] [1, 1]
// CHECK: ins(%arg0, %[[B]] : {{.*}} rhs_transposed}
func.func @slice_of_transpose(%a: tensor<4x8xf32>, %b: tensor<9x11xf32>, %c: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %empty = tensor.empty() : tensor<11x9xf32>
  %bt = linalg.transpose ins(%b : tensor<9x11xf32>) outs(%empty : tensor<11x9xf32>) permutation = [1, 0]
  %part = tensor.extract_slice %bt[1, 2] [8, 6] [1, 1] : tensor<11x9xf32> to tensor<8x6xf32>
  %y = linalg.matmul ins(%a, %part : tensor<4x8xf32>, tensor<8x6xf32>) outs(%c : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %y : tensor<4x6xf32>
}

// A transposed result swaps the operands.
// CHECK-LABEL: @transposed_result
// CHECK-NOT: linalg
// CHECK: ins(%arg1, %arg0 : {{.*}} lhs_transposed, rhs_transposed}
// CHECK-NOT: linalg
func.func @transposed_result(%a: tensor<4x8xf32>, %b: tensor<8x6xf32>, %c: tensor<6x4xf32>) -> tensor<6x4xf32> {
  %y = linalg.contract
      indexing_maps = [affine_map<(k, m, n) -> (m, k)>, affine_map<(k, m, n) -> (k, n)>, affine_map<(k, m, n) -> (n, m)>]
      ins(%a, %b : tensor<4x8xf32>, tensor<8x6xf32>) outs(%c : tensor<6x4xf32>) -> tensor<6x4xf32>
  return %y : tensor<6x4xf32>
}

// CHECK-LABEL: @several_loops
// CHECK-NOT: linalg
// CHECK: ins({{.*}} : tensor<6x35xf32>, tensor<8x35xf32>) {{.*}} outs({{.*}} : tensor<6x8xf32>)
func.func @several_loops(%a: tensor<2x3x5x7xf32>, %b: tensor<2x4x5x7xf32>, %c: tensor<2x3x2x4xf32>) -> tensor<2x3x2x4xf32> {
  %y = linalg.contract
      indexing_maps = [affine_map<(l, n, i, k, j, o) -> (i, j, k, l)>, affine_map<(l, n, i, k, j, o) -> (n, o, k, l)>,
                       affine_map<(l, n, i, k, j, o) -> (i, j, n, o)>]
      ins(%a, %b : tensor<2x3x5x7xf32>, tensor<2x4x5x7xf32>) outs(%c : tensor<2x3x2x4xf32>) -> tensor<2x3x2x4xf32>
  return %y : tensor<2x3x2x4xf32>
}

// The images' pixels are not evenly spaced, so the images are a batch that shares the filter.
// CHECK-LABEL: @pointwise_convolution
// CHECK-NOT: linalg
// CHECK: ins(%arg0, %arg1 : tensor<4x8xf32>, tensor<3x8x6xf32>) {{.*}} outs({{.*}} : tensor<3x4x6xf32>)
// CHECK-NOT: linalg
func.func @pointwise_convolution(%w: tensor<4x8xf32>, %x: tensor<3x8x6xf32>, %c: tensor<3x4x6xf32>) -> tensor<3x4x6xf32> {
  %y = linalg.contract
      indexing_maps = [affine_map<(b, f, p, c) -> (f, c)>, affine_map<(b, f, p, c) -> (b, c, p)>, affine_map<(b, f, p, c) -> (b, f, p)>]
      ins(%w, %x : tensor<4x8xf32>, tensor<3x8x6xf32>) outs(%c : tensor<3x4x6xf32>) -> tensor<3x4x6xf32>
  return %y : tensor<3x4x6xf32>
}

// A batch in the middle has to be copied.
// CHECK-LABEL: @inner_batch
// CHECK: %[[A:.*]] = linalg.generic {{.*}} ins(%arg0 : tensor<4x3x8xf32>) outs({{.*}} : tensor<3x4x8xf32>)
// CHECK: ins(%[[A]], %arg1 :
func.func @inner_batch(%a: tensor<4x3x8xf32>, %b: tensor<3x8x6xf32>, %c: tensor<3x4x6xf32>) -> tensor<3x4x6xf32> {
  %y = linalg.contract
      indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %b : tensor<4x3x8xf32>, tensor<3x8x6xf32>) outs(%c : tensor<3x4x6xf32>) -> tensor<3x4x6xf32>
  return %y : tensor<3x4x6xf32>
}

// FEATURES-LABEL: @matvec
// FEATURES: #ah.features<m = 1, k = 8, n = 6,
func.func @matvec(%w: tensor<6x8xf32>, %x: tensor<8xf32>, %c: tensor<6xf32>) -> tensor<6xf32> {
  %y = linalg.matvec ins(%w, %x : tensor<6x8xf32>, tensor<8xf32>) outs(%c : tensor<6xf32>) -> tensor<6xf32>
  return %y : tensor<6xf32>
}

// FEATURES-LABEL: @strided_memrefs
// FEATURES: mat1_stride_0 = 11, {{.*}} out_stride_0 = 16, {{.*}} mat1_alignment = 2,
// CHECK-LABEL: @strided_memrefs
// CHECK: ins(%arg0, %arg1 : {{.*}}) inputs(%arg2 : {{.*}}) outs(%arg2 :
func.func @strided_memrefs(%a: memref<4x8xf16, strided<[11, 1], offset: 1>>, %b: memref<8x6xf16>,
                           %c: memref<4x6xf32, strided<[16, 1]>>) {
  linalg.matmul ins(%a, %b : memref<4x8xf16, strided<[11, 1], offset: 1>>, memref<8x6xf16>)
      outs(%c : memref<4x6xf32, strided<[16, 1]>>)
  return
}

// Nothing is known about the alignment of a slice that moves.
// FEATURES-LABEL: @in_a_loop
// FEATURES: mat1_stride_0 = 32, {{.*}} mat1_alignment = 4,
// CHECK-LABEL: @in_a_loop
// CHECK: scf.for
// CHECK: ah.gemm {{.*}} rhs_immutable}
llvm.func @in_a_loop() {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %a = arith.constant dense_resource<__elided__> : tensor<4x32xf32>
  %b = arith.constant dense_resource<__elided__> : tensor<8x6xf32>
  %c = arith.constant dense<1.0> : tensor<4x6xf32>
  %y = scf.for %i = %c0 to %c32 step %c8 iter_args(%sum = %c) -> tensor<4x6xf32> {
    %part = tensor.extract_slice %a[0, %i] [4, 8] [1, 1] : tensor<4x32xf32> to tensor<4x8xf32>
    %next = linalg.matmul ins(%part, %b : tensor<4x8xf32>, tensor<8x6xf32>) outs(%sum : tensor<4x6xf32>) -> tensor<4x6xf32>
    scf.yield %next : tensor<4x6xf32>
  }
  llvm.return
}

// FEATURES-LABEL: @past_32_bits
// FEATURES: #ah.features<m = 5000000000,
func.func @past_32_bits(%a: tensor<5000000000x8xf16>, %b: tensor<8x8xf16>) -> tensor<5000000000x8xf16> {
  %y = linalg.matmul ins(%a, %b : tensor<5000000000x8xf16>, tensor<8x8xf16>)
      outs(%a : tensor<5000000000x8xf16>) -> tensor<5000000000x8xf16>
  return %y : tensor<5000000000x8xf16>
}
