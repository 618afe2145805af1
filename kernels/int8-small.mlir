// 8x1024 f16 activations times a transposed 1024x1024 int8 weight, as a front end spells it:
// a transpose, a cast, a product summed in f32, and one rounding to f16.
func.func @main(%a: tensor<8x1024xf16>,
                %w: tensor<1024x1024xi8>)
    -> tensor<8x1024xf16> {
  %wt_empty = tensor.empty() : tensor<1024x1024xi8>
  %wt = linalg.transpose ins(%w : tensor<1024x1024xi8>)
      outs(%wt_empty : tensor<1024x1024xi8>) permutation = [1, 0]
  %wf_empty = tensor.empty() : tensor<1024x1024xf16>
  %wf = linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>,
                         affine_map<(i, j) -> (i, j)>],
        iterator_types = ["parallel", "parallel"]}
      ins(%wt : tensor<1024x1024xi8>)
      outs(%wf_empty : tensor<1024x1024xf16>) {
  ^bb0(%v: i8, %unused: f16):
    %r = arith.sitofp %v : i8 to f16
    linalg.yield %r : f16
  } -> tensor<1024x1024xf16>
  %zero_f32 = arith.constant 0.0 : f32
  %y_init_empty = tensor.empty() : tensor<8x1024xf32>
  %y_init = linalg.fill ins(%zero_f32 : f32) outs(%y_init_empty : tensor<8x1024xf32>) -> tensor<8x1024xf32>
  %y = linalg.matmul
      ins(%a, %wf : tensor<8x1024xf16>, tensor<1024x1024xf16>)
      outs(%y_init : tensor<8x1024xf32>) -> tensor<8x1024xf32>
  %yh_empty = tensor.empty() : tensor<8x1024xf16>
  %yh = linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>,
                         affine_map<(i, j) -> (i, j)>],
        iterator_types = ["parallel", "parallel"]}
      ins(%y : tensor<8x1024xf32>)
      outs(%yh_empty : tensor<8x1024xf16>) {
  ^bb0(%v: f32, %unused: f16):
    %r = arith.truncf %v : f32 to f16
    linalg.yield %r : f16
  } -> tensor<8x1024xf16>
  return %yh : tensor<8x1024xf16>
}
