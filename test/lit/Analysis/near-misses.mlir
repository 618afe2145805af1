// RUN: ah-opt %s -o %t
// RUN: ah-opt %s --ah-annotate --ah-mixed-mm --ah-pad-mm=force=pad --ah-mm | diff - %t
// RUN: ah-opt %s --ah-annotate --remarks-filter='ah-.*' --verify-diagnostics -o /dev/null

!t = tensor<7x7xf32>
#lhs = affine_map<(m, n, k) -> (m, k)>
#rhs = affine_map<(m, n, k) -> (k, n)>
#out = affine_map<(m, n, k) -> (m, n)>
#matmul = {indexing_maps = [#lhs, #rhs, #out], iterator_types = ["parallel", "parallel", "reduction"]}

func.func @bodies(%a: !t, %scalar: f32) -> !t {
  // expected-remark @+1 {{its body applies math.exp to a factor}}
  %0 = linalg.generic #matmul ins(%a, %a : !t, !t) outs(%a : !t) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    %e = math.exp %l : f32
    %p = arith.mulf %e, %r : f32
    %next = arith.addf %sum, %p : f32
    linalg.yield %next : f32
  } -> !t
  // expected-remark @+1 {{its body does not add a product to the accumulator}}
  %1 = linalg.generic #matmul ins(%a, %a : !t, !t) outs(%0 : !t) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    %p = arith.mulf %l, %r : f32
    %next = arith.maximumf %sum, %p : f32
    linalg.yield %next : f32
  } -> !t
  // expected-remark @+1 {{its body does not add a product to the accumulator}}
  %2 = linalg.generic #matmul ins(%a, %a : !t, !t) outs(%1 : !t) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    %p = arith.mulf %l, %sum : f32
    %next = arith.addf %sum, %p : f32
    linalg.yield %next : f32
  } -> !t
  // expected-remark @+1 {{its body uses more than arithmetic on its operands and constants}}
  %3 = linalg.generic #matmul ins(%a, %a : !t, !t) outs(%2 : !t) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    vector.print %l : f32
    %p = arith.mulf %l, %r : f32
    %next = arith.addf %sum, %p : f32
    linalg.yield %next : f32
  } -> !t
  // expected-remark @+1 {{its body uses more than arithmetic on its operands and constants}}
  %4 = linalg.generic #matmul ins(%a, %a : !t, !t) outs(%3 : !t) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    %p = arith.mulf %l, %scalar : f32
    %next = arith.addf %sum, %p : f32
    linalg.yield %next : f32
  } -> !t
  // expected-remark @+1 {{loop 1 is not a batch, a row, a column or the sum of a matrix product}}
  %5 = linalg.generic #matmul ins(%a, %a : !t, !t) outs(%4 : !t) {
  ^bb0(%l: f32, %r: f32, %sum: f32):
    %p = arith.mulf %l, %l : f32
    %next = arith.addf %sum, %p : f32
    linalg.yield %next : f32
  } -> !t
  return %5 : !t
}

func.func @maps(%a: !t, %v: tensor<7xf32>, %long: tensor<13xf32>, %s: tensor<f32>) -> (tensor<7xf32>, tensor<f32>, !t) {
  // expected-remark @+1 {{tensor<13xf32> is not indexed by distinct loops}}
  %0 = linalg.conv_1d ins(%long, %v : tensor<13xf32>, tensor<7xf32>) outs(%v : tensor<7xf32>) -> tensor<7xf32>
  // expected-remark @+1 {{it is a dot product}}
  %1 = linalg.dot ins(%v, %v : tensor<7xf32>, tensor<7xf32>) outs(%s : tensor<f32>) -> tensor<f32>
  // expected-remark @+1 {{loop 0 is not a batch}}
  %2 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k)>, #rhs, #out]
      ins(%v, %a : tensor<7xf32>, !t) outs(%a : !t) -> !t
  return %0, %1, %2 : tensor<7xf32>, tensor<f32>, !t
}

!ints = tensor<7x7xi32>
!doubles = tensor<7x7xf64>
!huge = tensor<4294967296x4294967296xf32>
!encoded = tensor<7x7xf32, "tiled">

func.func @types(%i: !ints, %d: !doubles, %a: !t, %rows: tensor<?x7xf32>, %none: tensor<0x7xf32>, %h: !huge, %e: !encoded) {
  // expected-remark @+1 {{it sums in i32, not in f16, bf16 or f32}}
  %0 = linalg.matmul ins(%i, %i : !ints, !ints) outs(%i : !ints) -> !ints
  // expected-remark @+1 {{it sums in f64}}
  %1 = linalg.matmul ins(%d, %d : !doubles, !doubles) outs(%d : !doubles) -> !doubles
  // expected-remark @+1 {{a size is static in one operand and dynamic in another}}
  %2 = linalg.matmul ins(%a, %rows : !t, tensor<?x7xf32>) outs(%a : !t) -> !t
  // expected-remark @+1 {{tensor<0x7xf32> is empty}}
  %3 = linalg.matmul ins(%none, %a : tensor<0x7xf32>, !t) outs(%none : tensor<0x7xf32>) -> tensor<0x7xf32>
  // expected-remark @+1 {{that is not supported}}
  %4 = linalg.matmul ins(%h, %h : !huge, !huge) outs(%h : !huge) -> !huge
  // expected-remark @+1 {{that is not supported}}
  %5 = linalg.matmul ins(%a, %e : !t, !encoded) outs(%a : !t) -> !t
  return
}

!m = memref<7x7xf32>
!unknown = memref<7x7xf32, strided<[?, 1]>>

func.func @buffers(%a: !m, %c: !m, %u: !unknown) {
  // expected-remark @+1 {{its output shares a buffer with an input}}
  linalg.matmul ins(%a, %c : !m, !m) outs(%c : !m)
  // expected-remark @+1 {{cannot be read as matrices of one type without a copy}}
  linalg.matmul ins(%a, %u : !m, !unknown) outs(%c : !m)
  return
}
