#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1) -> (d1)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<8x197x768xf16>, %arg1: tensor<768xf16>, %arg2: tensor<768xf16>, %arg3: tensor<768xf16>, %arg4: tensor<768xf16>, %arg5: tensor<2304x768xf16>, %arg6: tensor<2304xf16>, %arg7: tensor<768x768xf16>, %arg8: tensor<768xf16>, %arg9: tensor<3072x768xf16>, %arg10: tensor<3072xf16>, %arg11: tensor<768x3072xf16>, %arg12: tensor<768xf16>) -> tensor<8x197x768xf16> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %cst_2 = arith.constant 1.000000e+00 : f16
    %cst_3 = arith.constant 2.000000e+00 : f16
    %cst_4 = arith.constant 5.000000e-01 : f16
    %cst_5 = arith.constant 1.000000e-05 : f64
    %cst_6 = arith.constant 7.680000e+02 : f64
    %cst_7 = arith.constant 7.680000e+02 : f32
    %cst_8 = arith.constant 8.000000e+00 : f16
    %0 = tensor.empty() : tensor<8x197x768xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<8x197x768xf16>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<8x197x768xf32>
    %2 = tensor.empty() : tensor<8x197x768xf64>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<8x197x768xf32>) outs(%2 : tensor<8x197x768xf64>) {
    ^bb0(%in: f32, %out: f64):
      %124 = arith.extf %in : f32 to f64
      linalg.yield %124 : f64
    } -> tensor<8x197x768xf64>
    %4 = tensor.empty() : tensor<8x197x1xf64>
    %5 = linalg.fill ins(%cst : f64) outs(%4 : tensor<8x197x1xf64>) -> tensor<8x197x1xf64>
    %6 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%3 : tensor<8x197x768xf64>) outs(%5 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.addf %in, %out : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<8x197x1xf64>) outs(%4 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.divf %in, %cst_6 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %8 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%3, %7 : tensor<8x197x768xf64>, tensor<8x197x1xf64>) outs(%2 : tensor<8x197x768xf64>) {
    ^bb0(%in: f64, %in_34: f64, %out: f64):
      %124 = arith.subf %in, %in_34 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x768xf64>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %8 : tensor<8x197x768xf64>, tensor<8x197x768xf64>) outs(%2 : tensor<8x197x768xf64>) {
    ^bb0(%in: f64, %in_34: f64, %out: f64):
      %124 = arith.mulf %in, %in_34 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x768xf64>
    %10 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%9 : tensor<8x197x768xf64>) outs(%5 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.addf %in, %out : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<8x197x1xf64>) outs(%4 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.divf %in, %cst_6 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %12 = tensor.empty() : tensor<8x197x1xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11 : tensor<8x197x1xf64>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %124 = arith.truncf %in : f64 to f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %14 = linalg.fill ins(%cst_0 : f32) outs(%12 : tensor<8x197x1xf32>) -> tensor<8x197x1xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%1 : tensor<8x197x768xf32>) outs(%14 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.addf %in, %out : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%15 : tensor<8x197x1xf32>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.divf %in, %cst_7 : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<8x197x1xf32>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.truncf %cst_5 : f64 to f32
      %125 = arith.addf %in, %124 : f32
      linalg.yield %125 : f32
    } -> tensor<8x197x1xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17 : tensor<8x197x1xf32>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = math.rsqrt %in : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %16 : tensor<8x197x768xf32>, tensor<8x197x1xf32>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.subf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x768xf32>
    %20 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%19, %18 : tensor<8x197x768xf32>, tensor<8x197x1xf32>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.mulf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x768xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20, %arg1 : tensor<8x197x768xf32>, tensor<768xf16>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f16, %out: f32):
      %124 = arith.extf %in_34 : f16 to f32
      %125 = arith.mulf %in, %124 : f32
      linalg.yield %125 : f32
    } -> tensor<8x197x768xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%21, %arg2 : tensor<8x197x768xf32>, tensor<768xf16>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f16, %out: f32):
      %124 = arith.extf %in_34 : f16 to f32
      %125 = arith.addf %in, %124 : f32
      linalg.yield %125 : f32
    } -> tensor<8x197x768xf32>
    %23 = tensor.empty() : tensor<8x197x768xf16>
    %24 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22 : tensor<8x197x768xf32>) outs(%23 : tensor<8x197x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<8x197x768xf16>
    %collapsed = tensor.collapse_shape %24 [[0, 1], [2]] : tensor<8x197x768xf16> into tensor<1576x768xf16>
    %25 = tensor.empty() : tensor<768x2304xf16>
    %transposed = linalg.transpose ins(%arg5 : tensor<2304x768xf16>) outs(%25 : tensor<768x2304xf16>) permutation = [1, 0] 
    %26 = tensor.empty() : tensor<2304xf32>
    %27 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg6 : tensor<2304xf16>) outs(%26 : tensor<2304xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<2304xf32>
    %28 = tensor.empty() : tensor<1576x768xf32>
    %29 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<1576x768xf16>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<1576x768xf32>
    %30 = tensor.empty() : tensor<768x2304xf32>
    %31 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed : tensor<768x2304xf16>) outs(%30 : tensor<768x2304xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<768x2304xf32>
    %32 = tensor.empty() : tensor<1576x2304xf32>
    %33 = linalg.fill ins(%cst_0 : f32) outs(%32 : tensor<1576x2304xf32>) -> tensor<1576x2304xf32>
    %34 = linalg.matmul ins(%29, %31 : tensor<1576x768xf32>, tensor<768x2304xf32>) outs(%33 : tensor<1576x2304xf32>) -> tensor<1576x2304xf32>
    %35 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%27 : tensor<2304xf32>) outs(%32 : tensor<1576x2304xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1576x2304xf32>
    %36 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%34, %35 : tensor<1576x2304xf32>, tensor<1576x2304xf32>) outs(%32 : tensor<1576x2304xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.addf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<1576x2304xf32>
    %37 = tensor.empty() : tensor<1576x2304xf16>
    %38 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%36 : tensor<1576x2304xf32>) outs(%37 : tensor<1576x2304xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<1576x2304xf16>
    %expanded = tensor.expand_shape %38 [[0, 1], [2]] output_shape [8, 197, 2304] : tensor<1576x2304xf16> into tensor<8x197x2304xf16>
    %extracted_slice = tensor.extract_slice %expanded[0, 0, 0] [8, 197, 768] [1, 1, 1] : tensor<8x197x2304xf16> to tensor<8x197x768xf16>
    %extracted_slice_9 = tensor.extract_slice %expanded[0, 0, 768] [8, 197, 768] [1, 1, 1] : tensor<8x197x2304xf16> to tensor<8x197x768xf16>
    %extracted_slice_10 = tensor.extract_slice %expanded[0, 0, 1536] [8, 197, 768] [1, 1, 1] : tensor<8x197x2304xf16> to tensor<8x197x768xf16>
    %expanded_11 = tensor.expand_shape %extracted_slice [[0], [1], [2, 3]] output_shape [8, 197, 12, 64] : tensor<8x197x768xf16> into tensor<8x197x12x64xf16>
    %39 = tensor.empty() : tensor<8x12x197x64xf16>
    %transposed_12 = linalg.transpose ins(%expanded_11 : tensor<8x197x12x64xf16>) outs(%39 : tensor<8x12x197x64xf16>) permutation = [0, 2, 1, 3] 
    %expanded_13 = tensor.expand_shape %extracted_slice_9 [[0], [1], [2, 3]] output_shape [8, 197, 12, 64] : tensor<8x197x768xf16> into tensor<8x197x12x64xf16>
    %expanded_14 = tensor.expand_shape %extracted_slice_10 [[0], [1], [2, 3]] output_shape [8, 197, 12, 64] : tensor<8x197x768xf16> into tensor<8x197x12x64xf16>
    %transposed_15 = linalg.transpose ins(%expanded_14 : tensor<8x197x12x64xf16>) outs(%39 : tensor<8x12x197x64xf16>) permutation = [0, 2, 1, 3] 
    %40 = tensor.empty() : tensor<8x12x64x197xf16>
    %transposed_16 = linalg.transpose ins(%expanded_13 : tensor<8x197x12x64xf16>) outs(%40 : tensor<8x12x64x197xf16>) permutation = [0, 2, 3, 1] 
    %collapsed_17 = tensor.collapse_shape %transposed_12 [[0, 1], [2], [3]] : tensor<8x12x197x64xf16> into tensor<96x197x64xf16>
    %collapsed_18 = tensor.collapse_shape %transposed_16 [[0, 1], [2], [3]] : tensor<8x12x64x197xf16> into tensor<96x64x197xf16>
    %41 = tensor.empty() : tensor<96x197x197xf32>
    %42 = linalg.fill ins(%cst_0 : f32) outs(%41 : tensor<96x197x197xf32>) -> tensor<96x197x197xf32>
    %43 = linalg.batch_matmul ins(%collapsed_17, %collapsed_18 : tensor<96x197x64xf16>, tensor<96x64x197xf16>) outs(%42 : tensor<96x197x197xf32>) -> tensor<96x197x197xf32>
    %44 = tensor.empty() : tensor<96x197x197xf16>
    %45 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%43 : tensor<96x197x197xf32>) outs(%44 : tensor<96x197x197xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<96x197x197xf16>
    %expanded_19 = tensor.expand_shape %45 [[0, 1], [2], [3]] output_shape [8, 12, 197, 197] : tensor<96x197x197xf16> into tensor<8x12x197x197xf16>
    %46 = tensor.empty() : tensor<8x12x197x197xf16>
    %47 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_19 : tensor<8x12x197x197xf16>) outs(%46 : tensor<8x12x197x197xf16>) {
    ^bb0(%in: f16, %out: f16):
      %124 = arith.divf %in, %cst_8 : f16
      linalg.yield %124 : f16
    } -> tensor<8x12x197x197xf16>
    %48 = tensor.empty() : tensor<8x12x197x197xf32>
    %49 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%47 : tensor<8x12x197x197xf16>) outs(%48 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<8x12x197x197xf32>
    %50 = tensor.empty() : tensor<8x12x197xi64>
    %51 = linalg.fill ins(%c0_i64 : i64) outs(%50 : tensor<8x12x197xi64>) -> tensor<8x12x197xi64>
    %52 = tensor.empty() : tensor<8x12x197xf32>
    %53 = linalg.fill ins(%cst_1 : f32) outs(%52 : tensor<8x12x197xf32>) -> tensor<8x12x197xf32>
    %54:2 = linalg.generic {indexing_maps = [#map6, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%49 : tensor<8x12x197x197xf32>) outs(%53, %51 : tensor<8x12x197xf32>, tensor<8x12x197xi64>) {
    ^bb0(%in: f32, %out: f32, %out_34: i64):
      %124 = linalg.index 3 : index
      %125 = arith.index_cast %124 : index to i64
      %126 = arith.maximumf %in, %out : f32
      %127 = arith.cmpf ogt, %in, %out : f32
      %128 = arith.select %127, %125, %out_34 : i64
      linalg.yield %126, %128 : f32, i64
    } -> (tensor<8x12x197xf32>, tensor<8x12x197xi64>)
    %expanded_20 = tensor.expand_shape %54#0 [[0], [1], [2, 3]] output_shape [8, 12, 197, 1] : tensor<8x12x197xf32> into tensor<8x12x197x1xf32>
    %55 = linalg.generic {indexing_maps = [#map6, #map8, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%49, %expanded_20 : tensor<8x12x197x197xf32>, tensor<8x12x197x1xf32>) outs(%48 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.subf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<8x12x197x197xf32>
    %56 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%55 : tensor<8x12x197x197xf32>) outs(%48 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = math.exp %in : f32
      linalg.yield %124 : f32
    } -> tensor<8x12x197x197xf32>
    %57 = tensor.empty() : tensor<8x12x197x1xf32>
    %58 = linalg.fill ins(%cst_0 : f32) outs(%57 : tensor<8x12x197x1xf32>) -> tensor<8x12x197x1xf32>
    %59 = linalg.generic {indexing_maps = [#map6, #map8], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%56 : tensor<8x12x197x197xf32>) outs(%58 : tensor<8x12x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.addf %in, %out : f32
      linalg.yield %124 : f32
    } -> tensor<8x12x197x1xf32>
    %60 = linalg.generic {indexing_maps = [#map6, #map8, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%56, %59 : tensor<8x12x197x197xf32>, tensor<8x12x197x1xf32>) outs(%48 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.divf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<8x12x197x197xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%60 : tensor<8x12x197x197xf32>) outs(%46 : tensor<8x12x197x197xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<8x12x197x197xf16>
    %collapsed_21 = tensor.collapse_shape %61 [[0, 1], [2], [3]] : tensor<8x12x197x197xf16> into tensor<96x197x197xf16>
    %collapsed_22 = tensor.collapse_shape %transposed_15 [[0, 1], [2], [3]] : tensor<8x12x197x64xf16> into tensor<96x197x64xf16>
    %62 = tensor.empty() : tensor<96x197x64xf32>
    %63 = linalg.fill ins(%cst_0 : f32) outs(%62 : tensor<96x197x64xf32>) -> tensor<96x197x64xf32>
    %64 = linalg.batch_matmul ins(%collapsed_21, %collapsed_22 : tensor<96x197x197xf16>, tensor<96x197x64xf16>) outs(%63 : tensor<96x197x64xf32>) -> tensor<96x197x64xf32>
    %65 = tensor.empty() : tensor<96x197x64xf16>
    %66 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%64 : tensor<96x197x64xf32>) outs(%65 : tensor<96x197x64xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<96x197x64xf16>
    %expanded_23 = tensor.expand_shape %66 [[0, 1], [2], [3]] output_shape [8, 12, 197, 64] : tensor<96x197x64xf16> into tensor<8x12x197x64xf16>
    %67 = tensor.empty() : tensor<8x197x12x64xf16>
    %transposed_24 = linalg.transpose ins(%expanded_23 : tensor<8x12x197x64xf16>) outs(%67 : tensor<8x197x12x64xf16>) permutation = [0, 2, 1, 3] 
    %collapsed_25 = tensor.collapse_shape %transposed_24 [[0, 1], [2, 3]] : tensor<8x197x12x64xf16> into tensor<1576x768xf16>
    %68 = tensor.empty() : tensor<768x768xf16>
    %transposed_26 = linalg.transpose ins(%arg7 : tensor<768x768xf16>) outs(%68 : tensor<768x768xf16>) permutation = [1, 0] 
    %69 = tensor.empty() : tensor<768xf32>
    %70 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg8 : tensor<768xf16>) outs(%69 : tensor<768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<768xf32>
    %71 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed_25 : tensor<1576x768xf16>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<1576x768xf32>
    %72 = tensor.empty() : tensor<768x768xf32>
    %73 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed_26 : tensor<768x768xf16>) outs(%72 : tensor<768x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<768x768xf32>
    %74 = linalg.fill ins(%cst_0 : f32) outs(%28 : tensor<1576x768xf32>) -> tensor<1576x768xf32>
    %75 = linalg.matmul ins(%71, %73 : tensor<1576x768xf32>, tensor<768x768xf32>) outs(%74 : tensor<1576x768xf32>) -> tensor<1576x768xf32>
    %76 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%70 : tensor<768xf32>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1576x768xf32>
    %77 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%75, %76 : tensor<1576x768xf32>, tensor<1576x768xf32>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.addf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<1576x768xf32>
    %78 = tensor.empty() : tensor<1576x768xf16>
    %79 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%77 : tensor<1576x768xf32>) outs(%78 : tensor<1576x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<1576x768xf16>
    %expanded_27 = tensor.expand_shape %79 [[0, 1], [2]] output_shape [8, 197, 768] : tensor<1576x768xf16> into tensor<8x197x768xf16>
    %80 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %expanded_27 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%23 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_34: f16, %out: f16):
      %124 = arith.addf %in, %in_34 : f16
      linalg.yield %124 : f16
    } -> tensor<8x197x768xf16>
    %81 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%80 : tensor<8x197x768xf16>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<8x197x768xf32>
    %82 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%81 : tensor<8x197x768xf32>) outs(%2 : tensor<8x197x768xf64>) {
    ^bb0(%in: f32, %out: f64):
      %124 = arith.extf %in : f32 to f64
      linalg.yield %124 : f64
    } -> tensor<8x197x768xf64>
    %83 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%82 : tensor<8x197x768xf64>) outs(%5 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.addf %in, %out : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %84 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%83 : tensor<8x197x1xf64>) outs(%4 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.divf %in, %cst_6 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %85 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%82, %84 : tensor<8x197x768xf64>, tensor<8x197x1xf64>) outs(%2 : tensor<8x197x768xf64>) {
    ^bb0(%in: f64, %in_34: f64, %out: f64):
      %124 = arith.subf %in, %in_34 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x768xf64>
    %86 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%85, %85 : tensor<8x197x768xf64>, tensor<8x197x768xf64>) outs(%2 : tensor<8x197x768xf64>) {
    ^bb0(%in: f64, %in_34: f64, %out: f64):
      %124 = arith.mulf %in, %in_34 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x768xf64>
    %87 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%86 : tensor<8x197x768xf64>) outs(%5 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.addf %in, %out : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %88 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%87 : tensor<8x197x1xf64>) outs(%4 : tensor<8x197x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %124 = arith.divf %in, %cst_6 : f64
      linalg.yield %124 : f64
    } -> tensor<8x197x1xf64>
    %89 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%88 : tensor<8x197x1xf64>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %124 = arith.truncf %in : f64 to f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %90 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%81 : tensor<8x197x768xf32>) outs(%14 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.addf %in, %out : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %91 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%90 : tensor<8x197x1xf32>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.divf %in, %cst_7 : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %92 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%89 : tensor<8x197x1xf32>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = arith.truncf %cst_5 : f64 to f32
      %125 = arith.addf %in, %124 : f32
      linalg.yield %125 : f32
    } -> tensor<8x197x1xf32>
    %93 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%92 : tensor<8x197x1xf32>) outs(%12 : tensor<8x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %124 = math.rsqrt %in : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x1xf32>
    %94 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%81, %91 : tensor<8x197x768xf32>, tensor<8x197x1xf32>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.subf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x768xf32>
    %95 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%94, %93 : tensor<8x197x768xf32>, tensor<8x197x1xf32>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.mulf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<8x197x768xf32>
    %96 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95, %arg3 : tensor<8x197x768xf32>, tensor<768xf16>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f16, %out: f32):
      %124 = arith.extf %in_34 : f16 to f32
      %125 = arith.mulf %in, %124 : f32
      linalg.yield %125 : f32
    } -> tensor<8x197x768xf32>
    %97 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%96, %arg4 : tensor<8x197x768xf32>, tensor<768xf16>) outs(%0 : tensor<8x197x768xf32>) {
    ^bb0(%in: f32, %in_34: f16, %out: f32):
      %124 = arith.extf %in_34 : f16 to f32
      %125 = arith.addf %in, %124 : f32
      linalg.yield %125 : f32
    } -> tensor<8x197x768xf32>
    %98 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%97 : tensor<8x197x768xf32>) outs(%23 : tensor<8x197x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<8x197x768xf16>
    %collapsed_28 = tensor.collapse_shape %98 [[0, 1], [2]] : tensor<8x197x768xf16> into tensor<1576x768xf16>
    %99 = tensor.empty() : tensor<768x3072xf16>
    %transposed_29 = linalg.transpose ins(%arg9 : tensor<3072x768xf16>) outs(%99 : tensor<768x3072xf16>) permutation = [1, 0] 
    %100 = tensor.empty() : tensor<3072xf32>
    %101 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg10 : tensor<3072xf16>) outs(%100 : tensor<3072xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<3072xf32>
    %102 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed_28 : tensor<1576x768xf16>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<1576x768xf32>
    %103 = tensor.empty() : tensor<768x3072xf32>
    %104 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed_29 : tensor<768x3072xf16>) outs(%103 : tensor<768x3072xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<768x3072xf32>
    %105 = tensor.empty() : tensor<1576x3072xf32>
    %106 = linalg.fill ins(%cst_0 : f32) outs(%105 : tensor<1576x3072xf32>) -> tensor<1576x3072xf32>
    %107 = linalg.matmul ins(%102, %104 : tensor<1576x768xf32>, tensor<768x3072xf32>) outs(%106 : tensor<1576x3072xf32>) -> tensor<1576x3072xf32>
    %108 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%101 : tensor<3072xf32>) outs(%105 : tensor<1576x3072xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1576x3072xf32>
    %109 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%107, %108 : tensor<1576x3072xf32>, tensor<1576x3072xf32>) outs(%105 : tensor<1576x3072xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.addf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<1576x3072xf32>
    %110 = tensor.empty() : tensor<1576x3072xf16>
    %111 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%109 : tensor<1576x3072xf32>) outs(%110 : tensor<1576x3072xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<1576x3072xf16>
    %expanded_30 = tensor.expand_shape %111 [[0, 1], [2]] output_shape [8, 197, 3072] : tensor<1576x3072xf16> into tensor<8x197x3072xf16>
    %112 = tensor.empty() : tensor<8x197x3072xf16>
    %113 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_30 : tensor<8x197x3072xf16>) outs(%112 : tensor<8x197x3072xf16>) {
    ^bb0(%in: f16, %out: f16):
      %124 = math.sqrt %cst_3 : f16
      %125 = arith.divf %in, %124 : f16
      %126 = math.erf %125 : f16
      %127 = arith.addf %126, %cst_2 : f16
      %128 = arith.mulf %127, %cst_4 : f16
      %129 = arith.mulf %in, %128 : f16
      linalg.yield %129 : f16
    } -> tensor<8x197x3072xf16>
    %collapsed_31 = tensor.collapse_shape %113 [[0, 1], [2]] : tensor<8x197x3072xf16> into tensor<1576x3072xf16>
    %114 = tensor.empty() : tensor<3072x768xf16>
    %transposed_32 = linalg.transpose ins(%arg11 : tensor<768x3072xf16>) outs(%114 : tensor<3072x768xf16>) permutation = [1, 0] 
    %115 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg12 : tensor<768xf16>) outs(%69 : tensor<768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<768xf32>
    %116 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed_31 : tensor<1576x3072xf16>) outs(%105 : tensor<1576x3072xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<1576x3072xf32>
    %117 = tensor.empty() : tensor<3072x768xf32>
    %118 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed_32 : tensor<3072x768xf16>) outs(%117 : tensor<3072x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %124 = arith.extf %in : f16 to f32
      linalg.yield %124 : f32
    } -> tensor<3072x768xf32>
    %119 = linalg.matmul ins(%116, %118 : tensor<1576x3072xf32>, tensor<3072x768xf32>) outs(%74 : tensor<1576x768xf32>) -> tensor<1576x768xf32>
    %120 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%115 : tensor<768xf32>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1576x768xf32>
    %121 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%119, %120 : tensor<1576x768xf32>, tensor<1576x768xf32>) outs(%28 : tensor<1576x768xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %124 = arith.addf %in, %in_34 : f32
      linalg.yield %124 : f32
    } -> tensor<1576x768xf32>
    %122 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%121 : tensor<1576x768xf32>) outs(%78 : tensor<1576x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %124 = arith.truncf %in : f32 to f16
      linalg.yield %124 : f16
    } -> tensor<1576x768xf16>
    %expanded_33 = tensor.expand_shape %122 [[0, 1], [2]] output_shape [8, 197, 768] : tensor<1576x768xf16> into tensor<8x197x768xf16>
    %123 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%80, %expanded_33 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%23 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_34: f16, %out: f16):
      %124 = arith.addf %in, %in_34 : f16
      linalg.yield %124 : f16
    } -> tensor<8x197x768xf16>
    return %123 : tensor<8x197x768xf16>
  }
}
