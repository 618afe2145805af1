// An f16 product with an odd m: the case for deciding whether padding pays.
func.func @main(%a: tensor<2047x2048xf16>,
                %b: tensor<2048x2048xf16>)
    -> tensor<2047x2048xf16> {
  %zero_f16 = arith.constant 0.0 : f16
  %y_init_empty = tensor.empty() : tensor<2047x2048xf16>
  %y_init = linalg.fill ins(%zero_f16 : f16) outs(%y_init_empty : tensor<2047x2048xf16>) -> tensor<2047x2048xf16>
  %y = linalg.matmul
      ins(%a, %b : tensor<2047x2048xf16>, tensor<2048x2048xf16>)
      outs(%y_init : tensor<2047x2048xf16>) -> tensor<2047x2048xf16>
  return %y : tensor<2047x2048xf16>
}
