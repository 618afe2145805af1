// RUN: ah-opt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" | FileCheck %s

// The slice stays a view. The destination is needed afterwards, so it gets a new buffer, and as it
// is only written nothing is copied there.
// CHECK-LABEL: @write_only
// CHECK: %[[A:.*]] = memref.subview %arg0
// CHECK: %[[Y:.*]] = memref.alloc
// CHECK-NOT: memref.copy
// CHECK: ah.gemm <extern> ins(%[[A]], %arg1 : {{.*}}) outs(%[[Y]] : memref<4x4xf32>) attributes {note = "kept", rhs_transposed}
// CHECK: return %[[Y]]
func.func @write_only(%wide: tensor<4x9xf32>, %b: tensor<4x8xf32>, %old: tensor<4x4xf32>)
    -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %a = tensor.extract_slice %wide[0, 1] [4, 8] [1, 1] : tensor<4x9xf32> to tensor<4x8xf32>
  %y = ah.gemm <extern> ins(%a, %b : tensor<4x8xf32>, tensor<4x8xf32>) outs(%old : tensor<4x4xf32>)
      attributes {rhs_transposed, note = "kept"} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x4xf32>
  return %y, %old : tensor<4x4xf32>, tensor<4x4xf32>
}
