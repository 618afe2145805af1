// The linear layers of one Llama-2-7B block, and its head, decoding one token. Weights are int8,
// stored [n, k], and each channel has the f16 magnitude that the value 127 stands for. The products
// are independent here: attention, norms and activations are left out.
//
// `ah.immutable` promises that no kernel writes a weight, so that loading it may start early.
#x = affine_map<(m, n, k) -> (m, k)>
#w = affine_map<(m, n, k) -> (n, k)>
#y = affine_map<(m, n, k) -> (m, n)>
#per_channel = {
  indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (n)>,
                   affine_map<(m, n) -> (m, n)>],
  iterator_types = ["parallel", "parallel"]
}

func.func @main(
    %qkv_x: tensor<1x4096xf16>, %qkv_w: tensor<12288x4096xi8> {ah.immutable},
    %qkv_scale: tensor<12288xf16>,
    %out_x: tensor<1x4096xf16>, %out_w: tensor<4096x4096xi8> {ah.immutable},
    %out_scale: tensor<4096xf16>,
    %gate_x: tensor<1x4096xf16>, %gate_w: tensor<11008x4096xi8> {ah.immutable},
    %gate_scale: tensor<11008xf16>,
    %up_x: tensor<1x4096xf16>, %up_w: tensor<11008x4096xi8> {ah.immutable},
    %up_scale: tensor<11008xf16>,
    %down_x: tensor<1x11008xf16>, %down_w: tensor<4096x11008xi8> {ah.immutable},
    %down_scale: tensor<4096xf16>,
    %head_x: tensor<1x4096xf16>, %head_w: tensor<32000x4096xi8> {ah.immutable},
    %head_scale: tensor<32000xf16>)
    -> (tensor<1x12288xf16>, tensor<1x4096xf16>, tensor<1x11008xf16>,
        tensor<1x11008xf16>, tensor<1x4096xf16>, tensor<1x32000xf16>) {
  %zero = arith.constant 0.0 : f32
  %one_127th = arith.constant 7.874016e-03 : f32

  // Query, key and value, fused.
  %qkv_empty = tensor.empty() : tensor<1x12288xf32>
  %qkv_init = linalg.fill ins(%zero : f32) outs(%qkv_empty : tensor<1x12288xf32>) -> tensor<1x12288xf32>
  %qkv_sum = linalg.matmul indexing_maps = [#x, #w, #y]
      ins(%qkv_x, %qkv_w : tensor<1x4096xf16>, tensor<12288x4096xi8>)
      outs(%qkv_init : tensor<1x12288xf32>) -> tensor<1x12288xf32>
  %qkv_result = tensor.empty() : tensor<1x12288xf16>
  %qkv = linalg.generic #per_channel
      ins(%qkv_sum, %qkv_scale : tensor<1x12288xf32>, tensor<12288xf16>)
      outs(%qkv_result : tensor<1x12288xf16>) {
  ^bb0(%sum: f32, %scale: f16, %unused: f16):
    %magnitude = arith.extf %scale : f16 to f32
    %step = arith.mulf %magnitude, %one_127th : f32
    %scaled = arith.mulf %sum, %step : f32
    %rounded = arith.truncf %scaled : f32 to f16
    linalg.yield %rounded : f16
  } -> tensor<1x12288xf16>

  // The attention's output.
  %out_empty = tensor.empty() : tensor<1x4096xf32>
  %out_init = linalg.fill ins(%zero : f32) outs(%out_empty : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %out_sum = linalg.matmul indexing_maps = [#x, #w, #y]
      ins(%out_x, %out_w : tensor<1x4096xf16>, tensor<4096x4096xi8>)
      outs(%out_init : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %out_result = tensor.empty() : tensor<1x4096xf16>
  %out = linalg.generic #per_channel
      ins(%out_sum, %out_scale : tensor<1x4096xf32>, tensor<4096xf16>)
      outs(%out_result : tensor<1x4096xf16>) {
  ^bb0(%sum: f32, %scale: f16, %unused: f16):
    %magnitude = arith.extf %scale : f16 to f32
    %step = arith.mulf %magnitude, %one_127th : f32
    %scaled = arith.mulf %sum, %step : f32
    %rounded = arith.truncf %scaled : f32 to f16
    linalg.yield %rounded : f16
  } -> tensor<1x4096xf16>

  // The MLP's gate.
  %gate_empty = tensor.empty() : tensor<1x11008xf32>
  %gate_init = linalg.fill ins(%zero : f32) outs(%gate_empty : tensor<1x11008xf32>) -> tensor<1x11008xf32>
  %gate_sum = linalg.matmul indexing_maps = [#x, #w, #y]
      ins(%gate_x, %gate_w : tensor<1x4096xf16>, tensor<11008x4096xi8>)
      outs(%gate_init : tensor<1x11008xf32>) -> tensor<1x11008xf32>
  %gate_result = tensor.empty() : tensor<1x11008xf16>
  %gate = linalg.generic #per_channel
      ins(%gate_sum, %gate_scale : tensor<1x11008xf32>, tensor<11008xf16>)
      outs(%gate_result : tensor<1x11008xf16>) {
  ^bb0(%sum: f32, %scale: f16, %unused: f16):
    %magnitude = arith.extf %scale : f16 to f32
    %step = arith.mulf %magnitude, %one_127th : f32
    %scaled = arith.mulf %sum, %step : f32
    %rounded = arith.truncf %scaled : f32 to f16
    linalg.yield %rounded : f16
  } -> tensor<1x11008xf16>

  // The MLP's up projection.
  %up_empty = tensor.empty() : tensor<1x11008xf32>
  %up_init = linalg.fill ins(%zero : f32) outs(%up_empty : tensor<1x11008xf32>) -> tensor<1x11008xf32>
  %up_sum = linalg.matmul indexing_maps = [#x, #w, #y]
      ins(%up_x, %up_w : tensor<1x4096xf16>, tensor<11008x4096xi8>)
      outs(%up_init : tensor<1x11008xf32>) -> tensor<1x11008xf32>
  %up_result = tensor.empty() : tensor<1x11008xf16>
  %up = linalg.generic #per_channel
      ins(%up_sum, %up_scale : tensor<1x11008xf32>, tensor<11008xf16>)
      outs(%up_result : tensor<1x11008xf16>) {
  ^bb0(%sum: f32, %scale: f16, %unused: f16):
    %magnitude = arith.extf %scale : f16 to f32
    %step = arith.mulf %magnitude, %one_127th : f32
    %scaled = arith.mulf %sum, %step : f32
    %rounded = arith.truncf %scaled : f32 to f16
    linalg.yield %rounded : f16
  } -> tensor<1x11008xf16>

  // The MLP's down projection.
  %down_empty = tensor.empty() : tensor<1x4096xf32>
  %down_init = linalg.fill ins(%zero : f32) outs(%down_empty : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %down_sum = linalg.matmul indexing_maps = [#x, #w, #y]
      ins(%down_x, %down_w : tensor<1x11008xf16>, tensor<4096x11008xi8>)
      outs(%down_init : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %down_result = tensor.empty() : tensor<1x4096xf16>
  %down = linalg.generic #per_channel
      ins(%down_sum, %down_scale : tensor<1x4096xf32>, tensor<4096xf16>)
      outs(%down_result : tensor<1x4096xf16>) {
  ^bb0(%sum: f32, %scale: f16, %unused: f16):
    %magnitude = arith.extf %scale : f16 to f32
    %step = arith.mulf %magnitude, %one_127th : f32
    %scaled = arith.mulf %sum, %step : f32
    %rounded = arith.truncf %scaled : f32 to f16
    linalg.yield %rounded : f16
  } -> tensor<1x4096xf16>

  // The logits.
  %head_empty = tensor.empty() : tensor<1x32000xf32>
  %head_init = linalg.fill ins(%zero : f32) outs(%head_empty : tensor<1x32000xf32>) -> tensor<1x32000xf32>
  %head_sum = linalg.matmul indexing_maps = [#x, #w, #y]
      ins(%head_x, %head_w : tensor<1x4096xf16>, tensor<32000x4096xi8>)
      outs(%head_init : tensor<1x32000xf32>) -> tensor<1x32000xf32>
  %head_result = tensor.empty() : tensor<1x32000xf16>
  %head = linalg.generic #per_channel
      ins(%head_sum, %head_scale : tensor<1x32000xf32>, tensor<32000xf16>)
      outs(%head_result : tensor<1x32000xf16>) {
  ^bb0(%sum: f32, %scale: f16, %unused: f16):
    %magnitude = arith.extf %scale : f16 to f32
    %step = arith.mulf %magnitude, %one_127th : f32
    %scaled = arith.mulf %sum, %step : f32
    %rounded = arith.truncf %scaled : f32 to f16
    linalg.yield %rounded : f16
  } -> tensor<1x32000xf16>

  return %qkv, %out, %gate, %up, %down, %head
      : tensor<1x12288xf16>, tensor<1x4096xf16>, tensor<1x11008xf16>,
        tensor<1x11008xf16>, tensor<1x4096xf16>, tensor<1x32000xf16>
}
