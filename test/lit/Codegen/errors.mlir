// RUN: ah-opt %s --ah-lower-to-gpu --split-input-file --verify-diagnostics

func.func private @unknown(tensor<4xf32>) -> tensor<4xf32>
func.func @call(%a: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{cannot lower the call of 'unknown', which is recursive or has no body}}
  %r = call @unknown(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @host_read(%a: tensor<4xf32>, %i: index) -> f32 {
  // expected-error @+1 {{it would read device memory from the host}}
  %r = tensor.extract %a[%i] : tensor<4xf32>
  return %r : f32
}

// -----

func.func @elided() -> tensor<4xf32> {
  // expected-error @+1 {{the data of resource '__elided__' was elided}}
  %r = arith.constant dense_resource<__elided__> : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// expected-error @+1 {{cannot lower a function with an unranked argument or result}}
func.func @unranked(%a: memref<*xf32>) {
  return
}

// -----

func.func @tiny_floats(%a: tensor<4xf8E5M2>) -> tensor<4xf8E5M2> {
  // expected-error @+1 {{a kernel cannot hold 'arith.addf'}}
  %r = arith.addf %a, %a : tensor<4xf8E5M2>
  return %r : tensor<4xf8E5M2>
}

// -----

!t = tensor<8x8xf32>
func.func @kernel_of_the_cpu(%a: !t) -> !t {
  // expected-error @+1 {{kernel loops_m8_n8_k64 cannot compute this product on h100}}
  %r = ah.gemm <loops_m8_n8_k64> ins(%a, %a : !t, !t) outs(%a : !t) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> !t
  return %r : !t
}

// -----

// expected-error @+1 {{the target is cpu; use --ah-lower-to-cpu}}
module attributes {ah.target = #ah.target<cpu>} {
}

// -----

// expected-error @+1 {{cannot lower 'tensor<4xtf32>': LLVM has no type for its elements}}
func.func @foreign_elements(%a: tensor<4xtf32>) -> tensor<4xtf32> {
  return %a : tensor<4xtf32>
}

// -----

func.func @wide_floats(%a: tensor<4xf128>) -> tensor<4xf128> {
  // expected-error @+1 {{more than 64 bits}}
  %r = arith.addf %a, %a : tensor<4xf128>
  return %r : tensor<4xf128>
}

// -----

func.func @wide_integers(%a: tensor<4xi128>) -> tensor<4xf32> {
  // expected-error @+1 {{more than 64 bits}}
  %r = arith.sitofp %a : tensor<4xi128> to tensor<4xf32>
  return %r : tensor<4xf32>
}
