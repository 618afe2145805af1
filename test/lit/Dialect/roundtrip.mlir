// RUN: ah-opt %s --verify-roundtrip | FileCheck %s

// CHECK: module attributes {ah.target = #ah.target<a100>}
module attributes {ah.target = #ah.target<a100>} {

// CHECK-LABEL: @attributes
// CHECK-SAME: ah.decision = #ah.decision<unroll = "4", learned>
// CHECK-SAME: ah.features = #ah.features<"m*n" = 4294967296, ratio = 5.000000e-01 : f64, limit = 0x7FF0000000000000 : f64, kind = "a,b">
func.func private @attributes(tensor<4xi8> {ah.immutable}) attributes {
  ah.decision = #ah.decision<unroll = "4", learned>,
  ah.features = #ah.features<"m*n" = 4294967296, ratio = 0.5, limit = 0x7FF0000000000000 : f64, kind = "a,b">}

// CHECK-LABEL: @no_unit_stride
// CHECK: ah.gemm <extern> ins({{.*}} : memref<3x4x8xf16, strided<[128, 32, 2]>>, memref<16x8xi8>)
// CHECK-SAME: inputs({{.*}} : memref<1x16xf32>) outs({{.*}} : memref<3x4x16xf32>)
// CHECK-SAME: rhs_transposed, rhs_unsigned
func.func @no_unit_stride(%a: memref<3x4x8xf16, strided<[128, 32, 2]>>, %w: memref<16x8xi8>,
                          %bias: memref<1x16xf32>, %y: memref<3x4x16xf32>) {
  ah.gemm <extern> ins(%a, %w : memref<3x4x8xf16, strided<[128, 32, 2]>>, memref<16x8xi8>)
      inputs(%bias : memref<1x16xf32>) outs(%y : memref<3x4x16xf32>)
      attributes {input_maps = [affine_map<(b, m, n) -> (0, n)>], rhs_transposed, rhs_unsigned} {
  ^bb0(%sum: f32, %b: f32):
    %biased = arith.addf %sum, %b : f32
    ah.yield %biased : f32
  }
  return
}

// CHECK-LABEL: @variants
// CHECK: ah.variants "negate" backend "mine" #ah.features<n = 4> choices ["negf", "subf"] selected 1 (%arg0)
// CHECK: arith.negf
// CHECK: }, {
// CHECK: arith.subf {{.*}} {ah.setup}
func.func @variants(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = ah.variants "negate" backend "mine" #ah.features<n = 4> choices ["negf", "subf"]
      selected 1 (%x) : (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%v: tensor<4xf32>):
    %r = arith.negf %v : tensor<4xf32>
    ah.yield %r : tensor<4xf32>
  }, {
  ^bb0(%v: tensor<4xf32>):
    %zero = arith.constant dense<-0.0> : tensor<4xf32>
    %r = arith.subf %zero, %v {ah.setup} : tensor<4xf32>
    ah.yield %r : tensor<4xf32>
  }
  return %y : tensor<4xf32>
}

}
