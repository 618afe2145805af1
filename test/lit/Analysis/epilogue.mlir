// RUN: ah-opt %s --ah-mm=force=extern | FileCheck %s

!t = tensor<8x8xf32>
!half = tensor<8x8xf16>

// Each rounding stays where it is, across a reshape, and the ops' attributes are kept.
// CHECK-LABEL: @roundings
// CHECK: %[[Y:.*]] = ah.gemm {{.*}} inputs(%arg1 : tensor<8xf16>) {{.*}} model.bias, model.layer = 3
// CHECK-NEXT: ^bb0(%[[SUM:.*]]: f32, %[[BIAS:.*]]: f16)
// CHECK-NEXT: %[[NARROW:.*]] = arith.truncf %[[SUM]]
// CHECK-NEXT: arith.subf %[[BIAS]], %[[NARROW]] : f16
// CHECK-NEXT: ah.yield
// CHECK: tensor.expand_shape %[[Y]]
func.func @roundings(%a: !t, %bias: tensor<8xf16>) -> tensor<2x4x8xf16> {
  %zero = arith.constant dense<0.0> : !t
  %y = linalg.matmul {model.layer = 3} ins(%a, %a : !t, !t) outs(%zero : !t) -> !t
  %narrow = arith.truncf %y : !t to !half
  %split = tensor.expand_shape %narrow [[0, 1], [2]] output_shape [2, 4, 8] : !half into tensor<2x4x8xf16>
  %empty = tensor.empty() : tensor<2x4x8xf16>
  %wide = linalg.broadcast ins(%bias : tensor<8xf16>) outs(%empty : tensor<2x4x8xf16>) dimensions = [0, 1]
  %r = linalg.sub {model.bias} ins(%wide, %split : tensor<2x4x8xf16>, tensor<2x4x8xf16>)
      outs(%empty : tensor<2x4x8xf16>) -> tensor<2x4x8xf16>
  return %r : tensor<2x4x8xf16>
}

// A value may have several users if they all meet again.
// CHECK-LABEL: @diamond
// CHECK: %[[Y:.*]] = ah.gemm
// CHECK: math.tanh
// CHECK: arith.mulf
// CHECK-NEXT: ah.yield
// CHECK: return %[[Y]]
func.func @diamond(%a: !t) -> !t {
  %y = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  %gate = math.tanh %y : !t
  %r = arith.mulf %y, %gate : !t
  return %r : !t
}

// CHECK-LABEL: @second_user
// CHECK: %[[Y:.*]] = ah.gemm
// CHECK: math.exp {{.*}} : f32
// CHECK: math.tanh %[[Y]] : tensor
func.func @second_user(%a: !t) -> (!t, !t) {
  %y = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  %kept = math.exp %y : !t
  %r = math.tanh %kept : !t
  return %kept, %r : !t, !t
}

// The first product moves behind the second, which its epilogue reads.
// CHECK-LABEL: @gated
// CHECK: %[[UP:.*]] = ah.gemm <extern> ins(%arg0, %arg2 :
// CHECK: ah.gemm <extern> ins(%arg0, %arg1 : {{.*}}) inputs(%[[UP]] :
func.func @gated(%x: !t, %wg: !t, %wu: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %gate = linalg.matmul ins(%x, %wg : !t, !t) outs(%zero : !t) -> !t
  %up = linalg.matmul ins(%x, %wu : !t, !t) outs(%zero : !t) -> !t
  %r = arith.mulf %gate, %up : !t
  return %r : !t
}

// y + transpose(y) reads two elements of the product.
// CHECK-LABEL: @other_position
// CHECK: %[[Y:.*]] = ah.gemm
// CHECK: linalg.generic {{.*}} ins(%[[Y]], %[[Y]] :
func.func @other_position(%a: !t) -> !t {
  %y = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%y, %y : !t, !t) outs(%a : !t) {
  ^bb0(%p: f32, %q: f32, %unused: f32):
    %s = arith.addf %p, %q : f32
    linalg.yield %s : f32
  } -> !t
  return %r : !t
}

// CHECK-LABEL: @not_elementwise
// CHECK: %[[Y:.*]] = ah.gemm
// CHECK: linalg.map ins(%[[Y]] :
// CHECK: vector.print
// CHECK: %[[Z:.*]] = ah.gemm
// CHECK: scf.if
// CHECK-NEXT: math.exp %[[Z]]
// CHECK: %[[W:.*]] = ah.gemm
// CHECK: arith.fptosi %[[W]]
func.func @not_elementwise(%a: !t, %flag: i1) -> tensor<8x8xi8> {
  %y = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  %printed = linalg.map ins(%y : !t) outs(%a : !t) (%v: f32, %unused: f32) {
    vector.print %v : f32
    linalg.yield %v : f32
  }
  %z = linalg.matmul ins(%printed, %a : !t, !t) outs(%a : !t) -> !t
  %maybe = scf.if %flag -> !t {
    %e = math.exp %z : !t
    scf.yield %e : !t
  } else {
    scf.yield %a : !t
  }
  %w = linalg.matmul ins(%maybe, %a : !t, !t) outs(%a : !t) -> !t
  %q = arith.fptosi %w : !t to tensor<8x8xi8>
  return %q : tensor<8x8xi8>
}
