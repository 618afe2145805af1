// GPT-2's logits for 1024 tokens. The vocabulary of 50257 gives the result an odd row pitch.
func.func @main(%h: tensor<1024x768xf16>,
                %wte: tensor<50257x768xf16>)
    -> tensor<1024x50257xf16> {
  %wt_empty = tensor.empty() : tensor<768x50257xf16>
  %wt = linalg.transpose ins(%wte : tensor<50257x768xf16>)
      outs(%wt_empty : tensor<768x50257xf16>) permutation = [1, 0]
  %zero_f32 = arith.constant 0.0 : f32
  %y_init_empty = tensor.empty() : tensor<1024x50257xf32>
  %y_init = linalg.fill ins(%zero_f32 : f32) outs(%y_init_empty : tensor<1024x50257xf32>) -> tensor<1024x50257xf32>
  %y = linalg.matmul
      ins(%h, %wt : tensor<1024x768xf16>, tensor<768x50257xf16>)
      outs(%y_init : tensor<1024x50257xf32>) -> tensor<1024x50257xf32>
  %logits_empty = tensor.empty() : tensor<1024x50257xf16>
  %logits = linalg.generic {
        indexing_maps = [affine_map<(i, j) -> (i, j)>,
                         affine_map<(i, j) -> (i, j)>],
        iterator_types = ["parallel", "parallel"]}
      ins(%y : tensor<1024x50257xf32>)
      outs(%logits_empty : tensor<1024x50257xf16>) {
  ^bb0(%v: f32, %unused: f16):
    %r = arith.truncf %v : f32 to f16
    linalg.yield %r : f16
  } -> tensor<1024x50257xf16>
  return %logits : tensor<1024x50257xf16>
}
