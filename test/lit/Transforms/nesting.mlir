// RUN: ah-opt %s --allow-unregistered-dialect --ah-mixed-mm --ah-pad-mm=force=pad | FileCheck %s

!a = tensor<7x8xf32>
!w = tensor<8x8xi8>
!b = tensor<8x8xf32>

// The weights' cast lies outside the loop, and the accumulator is carried by it.
// CHECK-LABEL: @loop
// CHECK-NOT:   arith.sitofp
// CHECK:       scf.for {{.*}} iter_args(%[[SUM:.*]] = %arg0)
// CHECK:         ah.gemm {{.*}} ins(%arg0, %arg1 : {{.*}}) inputs(%[[SUM]] :
func.func @loop(%a: !a, %w: !w, %first: index, %end: index, %step: index) -> !a {
  %b = arith.sitofp %w : !w to !b
  %r = scf.for %i = %first to %end step %step iter_args(%sum = %a) -> !a {
    %y = linalg.matmul ins(%a, %b : !a, !b) outs(%sum : !a) -> !a
    scf.yield %y : !a
  }
  return %r : !a
}

// CHECK-LABEL: ml_program.func @other_function
// CHECK:       tensor.pad
ml_program.func @other_function(%a: !a, %b: !b) -> !a {
  %y = linalg.matmul ins(%a, %b : !a, !b) outs(%a : !a) -> !a
  ml_program.return %y : !a
}

// CHECK-LABEL: "host.func"
// CHECK:       tensor.pad
"host.func"() ({
^bb0(%a: !a, %b: !b):
  %y = linalg.matmul ins(%a, %b : !a, !b) outs(%a : !a) -> !a
  "host.return"(%y) : (!a) -> ()
}) : () -> ()
