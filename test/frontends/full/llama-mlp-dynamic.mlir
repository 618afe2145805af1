#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<1x?x4096xf16>, %arg1: tensor<4096xf16>, %arg2: tensor<11008x4096xi8>, %arg3: tensor<11008xf16>, %arg4: tensor<11008x4096xi8>, %arg5: tensor<11008xf16>, %arg6: tensor<4096x11008xi8>, %arg7: tensor<4096xf16>) -> tensor<1x?x4096xf16> {
    %c2_i64 = arith.constant 2 : i64
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 1.000000e+00 : f32
    %cst_1 = arith.constant 1.000000e-05 : f64
    %cst_2 = arith.constant 4.096000e+03 : f32
    %dim = tensor.dim %arg0, %c1 : tensor<1x?x4096xf16>
    %0 = tensor.empty(%dim) : tensor<1x?x4096xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x?x4096xf16>) outs(%0 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f16, %out: f32):
      %41 = arith.extf %in : f16 to f32
      linalg.yield %41 : f32
    } -> tensor<1x?x4096xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<1x?x4096xf32>) outs(%0 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %41 : f32
    } -> tensor<1x?x4096xf32>
    %3 = tensor.empty(%dim) : tensor<1x?x1xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<1x?x1xf32>) -> tensor<1x?x1xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%2 : tensor<1x?x4096xf32>) outs(%4 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = arith.addf %in, %out : f32
      linalg.yield %41 : f32
    } -> tensor<1x?x1xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<1x?x1xf32>) outs(%3 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = arith.divf %in, %cst_2 : f32
      linalg.yield %41 : f32
    } -> tensor<1x?x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x?x1xf32>) outs(%3 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = arith.truncf %cst_1 : f64 to f32
      %42 = arith.addf %in, %41 : f32
      linalg.yield %42 : f32
    } -> tensor<1x?x1xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%7 : tensor<1x?x1xf32>) outs(%3 : tensor<1x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = math.rsqrt %in : f32
      linalg.yield %41 : f32
    } -> tensor<1x?x1xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %8 : tensor<1x?x4096xf32>, tensor<1x?x1xf32>) outs(%0 : tensor<1x?x4096xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %41 = arith.mulf %in, %in_8 : f32
      linalg.yield %41 : f32
    } -> tensor<1x?x4096xf32>
    %10 = tensor.empty(%dim) : tensor<1x?x4096xf16>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<1x?x4096xf32>) outs(%10 : tensor<1x?x4096xf16>) {
    ^bb0(%in: f32, %out: f16):
      %41 = arith.truncf %in : f32 to f16
      linalg.yield %41 : f16
    } -> tensor<1x?x4096xf16>
    %12 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11, %arg1 : tensor<1x?x4096xf16>, tensor<4096xf16>) outs(%10 : tensor<1x?x4096xf16>) {
    ^bb0(%in: f16, %in_8: f16, %out: f16):
      %41 = arith.mulf %in, %in_8 : f16
      linalg.yield %41 : f16
    } -> tensor<1x?x4096xf16>
    %13 = tensor.empty() : tensor<11008x4096xf16>
    %14 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg2 : tensor<11008x4096xi8>) outs(%13 : tensor<11008x4096xf16>) {
    ^bb0(%in: i8, %out: f16):
      %41 = arith.sitofp %in : i8 to f16
      linalg.yield %41 : f16
    } -> tensor<11008x4096xf16>
    %15 = tensor.empty() : tensor<4096x11008xf16>
    %transposed = linalg.transpose ins(%14 : tensor<11008x4096xf16>) outs(%15 : tensor<4096x11008xf16>) permutation = [1, 0] 
    %collapsed = tensor.collapse_shape %12 [[0, 1], [2]] : tensor<1x?x4096xf16> into tensor<?x4096xf16>
    %16 = tensor.empty(%dim) : tensor<?x11008xf32>
    %17 = linalg.fill ins(%cst : f32) outs(%16 : tensor<?x11008xf32>) -> tensor<?x11008xf32>
    %18 = linalg.matmul ins(%collapsed, %transposed : tensor<?x4096xf16>, tensor<4096x11008xf16>) outs(%17 : tensor<?x11008xf32>) -> tensor<?x11008xf32>
    %19 = tensor.empty(%dim) : tensor<?x11008xf16>
    %20 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%18 : tensor<?x11008xf32>) outs(%19 : tensor<?x11008xf16>) {
    ^bb0(%in: f32, %out: f16):
      %41 = arith.truncf %in : f32 to f16
      linalg.yield %41 : f16
    } -> tensor<?x11008xf16>
    %expanded = tensor.expand_shape %20 [[0, 1], [2]] output_shape [1, %dim, 11008] : tensor<?x11008xf16> into tensor<1x?x11008xf16>
    %21 = tensor.empty(%dim) : tensor<1x?x11008xf16>
    %22 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded, %arg3 : tensor<1x?x11008xf16>, tensor<11008xf16>) outs(%21 : tensor<1x?x11008xf16>) {
    ^bb0(%in: f16, %in_8: f16, %out: f16):
      %41 = arith.mulf %in, %in_8 : f16
      linalg.yield %41 : f16
    } -> tensor<1x?x11008xf16>
    %23 = tensor.empty(%dim) : tensor<1x?x11008xf32>
    %24 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22 : tensor<1x?x11008xf16>) outs(%23 : tensor<1x?x11008xf32>) {
    ^bb0(%in: f16, %out: f32):
      %41 = arith.extf %in : f16 to f32
      linalg.yield %41 : f32
    } -> tensor<1x?x11008xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24 : tensor<1x?x11008xf32>) outs(%23 : tensor<1x?x11008xf32>) {
    ^bb0(%in: f32, %out: f32):
      %41 = arith.negf %in : f32
      %42 = math.exp %41 : f32
      %43 = arith.addf %42, %cst_0 : f32
      %44 = arith.divf %cst_0, %43 : f32
      linalg.yield %44 : f32
    } -> tensor<1x?x11008xf32>
    %26 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24, %25 : tensor<1x?x11008xf32>, tensor<1x?x11008xf32>) outs(%23 : tensor<1x?x11008xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %41 = arith.mulf %in, %in_8 : f32
      linalg.yield %41 : f32
    } -> tensor<1x?x11008xf32>
    %27 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26 : tensor<1x?x11008xf32>) outs(%21 : tensor<1x?x11008xf16>) {
    ^bb0(%in: f32, %out: f16):
      %41 = arith.truncf %in : f32 to f16
      linalg.yield %41 : f16
    } -> tensor<1x?x11008xf16>
    %28 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg4 : tensor<11008x4096xi8>) outs(%13 : tensor<11008x4096xf16>) {
    ^bb0(%in: i8, %out: f16):
      %41 = arith.sitofp %in : i8 to f16
      linalg.yield %41 : f16
    } -> tensor<11008x4096xf16>
    %transposed_3 = linalg.transpose ins(%28 : tensor<11008x4096xf16>) outs(%15 : tensor<4096x11008xf16>) permutation = [1, 0] 
    %29 = linalg.matmul ins(%collapsed, %transposed_3 : tensor<?x4096xf16>, tensor<4096x11008xf16>) outs(%17 : tensor<?x11008xf32>) -> tensor<?x11008xf32>
    %30 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%29 : tensor<?x11008xf32>) outs(%19 : tensor<?x11008xf16>) {
    ^bb0(%in: f32, %out: f16):
      %41 = arith.truncf %in : f32 to f16
      linalg.yield %41 : f16
    } -> tensor<?x11008xf16>
    %expanded_4 = tensor.expand_shape %30 [[0, 1], [2]] output_shape [1, %dim, 11008] : tensor<?x11008xf16> into tensor<1x?x11008xf16>
    %31 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_4, %arg5 : tensor<1x?x11008xf16>, tensor<11008xf16>) outs(%21 : tensor<1x?x11008xf16>) {
    ^bb0(%in: f16, %in_8: f16, %out: f16):
      %41 = arith.mulf %in, %in_8 : f16
      linalg.yield %41 : f16
    } -> tensor<1x?x11008xf16>
    %32 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%27, %31 : tensor<1x?x11008xf16>, tensor<1x?x11008xf16>) outs(%21 : tensor<1x?x11008xf16>) {
    ^bb0(%in: f16, %in_8: f16, %out: f16):
      %41 = arith.mulf %in, %in_8 : f16
      linalg.yield %41 : f16
    } -> tensor<1x?x11008xf16>
    %33 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg6 : tensor<4096x11008xi8>) outs(%15 : tensor<4096x11008xf16>) {
    ^bb0(%in: i8, %out: f16):
      %41 = arith.sitofp %in : i8 to f16
      linalg.yield %41 : f16
    } -> tensor<4096x11008xf16>
    %transposed_5 = linalg.transpose ins(%33 : tensor<4096x11008xf16>) outs(%13 : tensor<11008x4096xf16>) permutation = [1, 0] 
    %collapsed_6 = tensor.collapse_shape %32 [[0, 1], [2]] : tensor<1x?x11008xf16> into tensor<?x11008xf16>
    %34 = tensor.empty(%dim) : tensor<?x4096xf32>
    %35 = linalg.fill ins(%cst : f32) outs(%34 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %36 = linalg.matmul ins(%collapsed_6, %transposed_5 : tensor<?x11008xf16>, tensor<11008x4096xf16>) outs(%35 : tensor<?x4096xf32>) -> tensor<?x4096xf32>
    %37 = tensor.empty(%dim) : tensor<?x4096xf16>
    %38 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%36 : tensor<?x4096xf32>) outs(%37 : tensor<?x4096xf16>) {
    ^bb0(%in: f32, %out: f16):
      %41 = arith.truncf %in : f32 to f16
      linalg.yield %41 : f16
    } -> tensor<?x4096xf16>
    %expanded_7 = tensor.expand_shape %38 [[0, 1], [2]] output_shape [1, %dim, 4096] : tensor<?x4096xf16> into tensor<1x?x4096xf16>
    %39 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_7, %arg7 : tensor<1x?x4096xf16>, tensor<4096xf16>) outs(%10 : tensor<1x?x4096xf16>) {
    ^bb0(%in: f16, %in_8: f16, %out: f16):
      %41 = arith.mulf %in, %in_8 : f16
      linalg.yield %41 : f16
    } -> tensor<1x?x4096xf16>
    %40 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %39 : tensor<1x?x4096xf16>, tensor<1x?x4096xf16>) outs(%10 : tensor<1x?x4096xf16>) {
    ^bb0(%in: f16, %in_8: f16, %out: f16):
      %41 = arith.addf %in, %in_8 : f16
      linalg.yield %41 : f16
    } -> tensor<1x?x4096xf16>
    return %40 : tensor<1x?x4096xf16>
  }
}
