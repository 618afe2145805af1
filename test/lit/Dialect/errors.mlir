// RUN: ah-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<4x8xi8>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{lhs must hold f16, bf16 or f32, but holds 'i8'}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xi8>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xbf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{rhs must hold 'f16', f8E4M3FN, f8E5M2, i8 or i4, but holds 'bf16'}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xbf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf64>) {
  // expected-error @+1 {{dest must hold f16, bf16 or f32}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf64>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf64>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{'rhs_unsigned' needs an rhs of integers}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>)
      attributes {rhs_unsigned} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<?x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{only m may be dynamic}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<?x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: memref<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{all tensors or all memrefs}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, memref<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<8xf32>) {
  // expected-error @+1 {{dest must have rank 2 or 3}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<8xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<1x4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{must have rank 2 or the rank of dest}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<1x4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<3x4x2xf32>) {
  // expected-error @+1 {{must have a batch of 3}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<2x4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<3x4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<3x4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{cannot multiply 4x8 by 2x8 into 4x2}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>)
      attributes {rhs_transposed} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>, %in: tensor<2xf32>) {
  // expected-error @+1 {{has 1 inputs but 0 input maps}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>)
      inputs(%in : tensor<2xf32>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>, %in: tensor<2xf32>) {
  // expected-error @+1 {{does not lead from}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>)
      inputs(%in : tensor<2xf32>) outs(%y : tensor<4x2xf32>)
      attributes {input_maps = [affine_map<(m, n) -> (m)>]} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>, %in: tensor<5xf32>) {
  // expected-error @+1 {{does not lead from}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>)
      inputs(%in : tensor<5xf32>) outs(%y : tensor<4x2xf32>)
      attributes {input_maps = [affine_map<(m, n) -> (m + n)>]} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>, %in: tensor<2xi4>) {
  // expected-error @+1 {{an input must hold}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>)
      inputs(%in : tensor<2xi4>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  // expected-error @+1 {{must take the sum and one element of each input}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f16):
    ah.yield %sum : f16
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf16>) {
  // expected-error @+1 {{must end with an 'ah.yield' of one 'f16'}}
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf16>) {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  } -> tensor<4x2xf16>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    // expected-error @+1 {{cannot be in an epilogue}}
    vector.print %sum : f32
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf16>, %b: tensor<8x2xf16>, %y: tensor<4x2xf32>) {
  %r = ah.gemm <extern> ins(%a, %b : tensor<4x8xf16>, tensor<8x2xf16>) outs(%y : tensor<4x2xf32>) {
  ^bb0(%sum: f32):
    // expected-error @+1 {{cannot be in an epilogue}}
    %v = arith.constant dense<1.0> : vector<2xf32>
    ah.yield %sum : f32
  } -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has 1 regions but 2 choices}}
  %y = ah.variants "d" backend "" #ah.features<> choices ["a", "b"] selected 0 (%x)
      : (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%v: tensor<4xf32>):
    ah.yield %v : tensor<4xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{selects region 1 of 1}}
  %y = ah.variants "d" backend "" #ah.features<> choices ["a"] selected 1 (%x)
      : (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%v: tensor<4xf32>):
    ah.yield %v : tensor<4xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{has two choices named "a"}}
  %y = ah.variants "d" backend "" #ah.features<> choices ["a", "a"] selected 0 (%x)
      : (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%v: tensor<4xf32>):
    ah.yield %v : tensor<4xf32>
  }, {
  ^bb0(%v: tensor<4xf32>):
    ah.yield %v : tensor<4xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{must take the operands as its arguments}}
  %y = ah.variants "d" backend "" #ah.features<> choices ["a"] selected 0 (%x)
      : (tensor<4xf32>) -> tensor<4xf32> {
    %v = tensor.empty() : tensor<4xf32>
    ah.yield %v : tensor<4xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{must end with an 'ah.yield' of the result types}}
  %y = ah.variants "d" backend "" #ah.features<> choices ["a"] selected 0 (%x)
      : (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%v: tensor<4xf32>):
    ah.yield
  }
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  %y = ah.variants "d" backend "" #ah.features<> choices ["a"] selected 0 (%x)
      : (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%v: tensor<4xf32>):
    // expected-note @+1 {{computed here}}
    %t = arith.negf %v : tensor<4xf32>
    // expected-error @+1 {{is marked 'ah.setup' but uses a timed value}}
    %r = arith.negf %t {ah.setup} : tensor<4xf32>
    ah.yield %r : tensor<4xf32>
  }
  return
}

// -----

// expected-error @+1 {{unknown target 'v100'; the targets are h100, h200, a100, a10, cpu}}
module attributes {ah.target = #ah.target<v100>} {}

// -----

// expected-error @+1 {{'ah.target' must be an #ah.target}}
module attributes {ah.target = "h100"} {}

// -----

// expected-error @+1 {{'ah.target' belongs on a module}}
func.func private @f() attributes {ah.target = #ah.target<cpu>}

// -----

// expected-error @+1 {{'tile_m8' is not the name of a kernel}}
module attributes {test.kernel = #ah.kernel<tile_m8>} {}

// -----

// expected-error @+1 {{feature "m" is given twice}}
module attributes {ah.features = #ah.features<m = 1, m = 2>} {}

// -----

// expected-error @+1 {{feature "m" must be an i64, an f64 or a string}}
module attributes {ah.features = #ah.features<m = true>} {}

// -----

// expected-error @+1 {{source is override, measured, learned or fallback, not 'guess'}}
module attributes {ah.decision = #ah.decision<mm = extern_mm, guess>} {}

// -----

// expected-error @+1 {{'ah.force' must be the name of a choice in quotes}}
module attributes {ah.force = 1} {}

// -----

// expected-error @+1 {{'ah.setup' belongs on an op in a region of 'ah.variants'}}
module attributes {ah.setup} {}

// -----

// expected-error @+1 {{unknown attribute 'ah.froce'}}
module attributes {ah.froce = "pad"} {}

// -----

// expected-error @+1 {{unknown argument attribute 'ah.constant'}}
func.func private @f(tensor<4xi8> {ah.constant})

// -----

// expected-error @+1 {{'ah.immutable' must be given without a value}}
func.func private @f(tensor<4xi8> {ah.immutable = false})

// -----

func.func @f(%a: memref<?x64xf16>, %b: memref<64x8xf16>, %c: memref<?x8xf32>) {
  // expected-error @below {{'row_limits' that are as many and ascend}}
  ah.gemm <hopper_m64_n64_w4_s4> ins(%a, %b : memref<?x64xf16>, memref<64x8xf16>) outs(%c : memref<?x8xf32>)
      attributes {row_limits = array<i64: 8>} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  }
  return
}

// -----

func.func @f(%a: memref<?x64xf16>, %b: memref<64x8xf16>, %c: memref<?x8xf32>) {
  // expected-error @below {{the library call takes any m}}
  ah.gemm <extern> ins(%a, %b : memref<?x64xf16>, memref<64x8xf16>) outs(%c : memref<?x8xf32>)
      attributes {row_limits = array<i64: 8>, row_kernels = [#ah.kernel<hopper_m64_n64_w4_s4>]} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  }
  return
}

// -----

func.func @f(%a: memref<?x64xf16>, %b: memref<64x8xf16>, %c: memref<?x8xf32>) {
  // expected-error @below {{the library call takes any m}}
  ah.gemm <hopper_m64_n64_w4_s4> ins(%a, %b : memref<?x64xf16>, memref<64x8xf16>) outs(%c : memref<?x8xf32>)
      attributes {row_limits = array<i64: 8>, row_kernels = [#ah.kernel<extern>]} {
  ^bb0(%sum: f32):
    ah.yield %sum : f32
  }
  return
}
