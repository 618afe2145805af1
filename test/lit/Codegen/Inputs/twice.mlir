!t = tensor<512x512xf16>
func.func @main(%a: !t, %b: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %0 = linalg.matmul ins(%a, %b : !t, !t) outs(%zero : !t) -> !t
  %1 = linalg.matmul ins(%0, %a : !t, !t) outs(%zero : !t) -> !t
  return %1 : !t
}
