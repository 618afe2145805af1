// RUN: ah-opt %s --ah-pad-mm="use=none decide-only" | FileCheck %s
// RUN: ah-opt %s --ah-pad-mm="use=none decide-only allow-tf32" | FileCheck %s --check-prefix=TF32
// RUN: ah-opt %s --ah-pad-mm="use=none max-pad-bytes=1000000" | not grep tensor.pad
// RUN: ah-opt %s --ah-pad-mm="use=none target=cpu" | not grep tensor.pad

// An odd size that is no operand's pitch costs nothing.
// CHECK-LABEL: @odd_rows
// CHECK: #ah.decision<pad_mm = orig, fallback>
func.func @odd_rows(%a: tensor<2047x2048xf16>, %b: tensor<2048x2048xf16>) -> tensor<2047x2048xf16> {
  %y = linalg.matmul ins(%a, %b : tensor<2047x2048xf16>, tensor<2048x2048xf16>)
      outs(%a : tensor<2047x2048xf16>) -> tensor<2047x2048xf16>
  return %y : tensor<2047x2048xf16>
}

// CHECK-LABEL: @odd_pitch
// CHECK: #ah.decision<pad_mm = pad, fallback>
func.func @odd_pitch(%a: tensor<2048x2048xf16>, %b: tensor<2048x2047xf16>) -> tensor<2048x2047xf16> {
  %y = linalg.matmul ins(%a, %b : tensor<2048x2048xf16>, tensor<2048x2047xf16>)
      outs(%b : tensor<2048x2047xf16>) -> tensor<2048x2047xf16>
  return %y : tensor<2048x2047xf16>
}

// Copying the weights would take longer than the slow product.
// CHECK-LABEL: @skinny
// CHECK: #ah.decision<pad_mm = orig, fallback>
func.func @skinny(%a: tensor<16x768xf16>, %b: tensor<768x50257xf16>, %c: tensor<16x50257xf16>) -> tensor<16x50257xf16> {
  %y = linalg.matmul ins(%a, %b : tensor<16x768xf16>, tensor<768x50257xf16>)
      outs(%c : tensor<16x50257xf16>) -> tensor<16x50257xf16>
  return %y : tensor<16x50257xf16>
}

// CHECK-LABEL: @single
// CHECK: #ah.decision<pad_mm = orig, fallback>
// TF32-LABEL: @single
// TF32: #ah.decision<pad_mm = pad, fallback>{{.*}} using_tf32 = "True"
func.func @single(%a: tensor<2047x2047xf32>) -> tensor<2047x2047xf32> {
  %y = linalg.matmul ins(%a, %a : tensor<2047x2047xf32>, tensor<2047x2047xf32>)
      outs(%a : tensor<2047x2047xf32>) -> tensor<2047x2047xf32>
  return %y : tensor<2047x2047xf32>
}
