// RUN: ah-opt %s --split-input-file --verify-diagnostics --ah-mm="target=cpu force=extern" | FileCheck %s

!t = tensor<8x8xf32>

// CHECK-LABEL: @per_op
// CHECK: ah.gemm <loops_m8_n8_k64> {{.*}} #ah.decision<mm = loops_m8_n8_k64, override>
// CHECK: linalg.matmul {ah.skip}
// CHECK: ah.gemm <extern>
func.func @per_op(%a: !t) -> !t {
  %0 = linalg.matmul {ah.force = "loops_m8_n8_k64"} ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  %1 = linalg.matmul {ah.skip} ins(%0, %a : !t, !t) outs(%a : !t) -> !t
  %2 = linalg.matmul ins(%1, %a : !t, !t) outs(%a : !t) -> !t
  return %2 : !t
}

// -----

!t = tensor<8x8xf32>

func.func @unknown(%a: !t) -> !t {
  // expected-error @+1 {{cannot force 'fastest': no decision has this choice}}
  %0 = linalg.matmul {ah.force = "fastest"} ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  return %0 : !t
}
