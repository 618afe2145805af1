#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d2)>
#map4 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module @module {
  func.func @main(%arg0: tensor<8x197x768xf16>, %arg1: tensor<768xf16>, %arg2: tensor<768xf16>, %arg3: tensor<768xf16>, %arg4: tensor<768xf16>, %arg5: tensor<2304x768xf16>, %arg6: tensor<2304xf16>, %arg7: tensor<768x768xf16>, %arg8: tensor<768xf16>, %arg9: tensor<3072x768xf16>, %arg10: tensor<3072xf16>, %arg11: tensor<768x3072xf16>, %arg12: tensor<768xf16>) -> tensor<8x197x768xf16> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f16
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %cst_2 = arith.constant 1.000000e+00 : f32
    %cst_3 = arith.constant 5.000000e-01 : f32
    %cst_4 = arith.constant 1.000000e-05 : f64
    %cst_5 = arith.constant 7.680000e+02 : f16
    %cst_6 = arith.constant 8.000000e+00 : f16
    %cst_7 = arith.constant 1.41421354 : f32
    %0 = tensor.empty() : tensor<8x197x1xf16>
    %1 = linalg.fill ins(%cst : f16) outs(%0 : tensor<8x197x1xf16>) -> tensor<8x197x1xf16>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0 : tensor<8x197x768xf16>) outs(%1 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.addf %in, %out : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%2 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.divf %in, %cst_5 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %4 = tensor.empty() : tensor<8x197x768xf16>
    %collapsed = tensor.collapse_shape %3 [[0], [1, 2]] : tensor<8x197x1xf16> into tensor<8x197xf16>
    %5 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed : tensor<8x197xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x197x768xf16>
    %6 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %5 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.subf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %7 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6, %6 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.mulf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %8 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%7 : tensor<8x197x768xf16>) outs(%1 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.addf %in, %out : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %9 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.divf %in, %cst_5 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %10 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.truncf %cst_4 : f64 to f16
      %94 = arith.addf %in, %93 : f16
      linalg.yield %94 : f16
    } -> tensor<8x197x1xf16>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = math.rsqrt %in : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %collapsed_8 = tensor.collapse_shape %11 [[0], [1, 2]] : tensor<8x197x1xf16> into tensor<8x197xf16>
    %12 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_8 : tensor<8x197xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x197x768xf16>
    %13 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6, %12 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.mulf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %14 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13, %arg1 : tensor<8x197x768xf16>, tensor<768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.mulf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %15 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%14, %arg2 : tensor<8x197x768xf16>, tensor<768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %16 = tensor.empty() : tensor<768x2304xf16>
    %transposed = linalg.transpose ins(%arg5 : tensor<2304x768xf16>) outs(%16 : tensor<768x2304xf16>) permutation = [1, 0] 
    %17 = tensor.empty() : tensor<8x768x2304xf16>
    %18 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed : tensor<768x2304xf16>) outs(%17 : tensor<8x768x2304xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x768x2304xf16>
    %19 = tensor.empty() : tensor<8x197x2304xf32>
    %20 = linalg.fill ins(%cst_0 : f32) outs(%19 : tensor<8x197x2304xf32>) -> tensor<8x197x2304xf32>
    %21 = linalg.batch_matmul ins(%15, %18 : tensor<8x197x768xf16>, tensor<8x768x2304xf16>) outs(%20 : tensor<8x197x2304xf32>) -> tensor<8x197x2304xf32>
    %22 = tensor.empty() : tensor<8x197x2304xf16>
    %23 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%21 : tensor<8x197x2304xf32>) outs(%22 : tensor<8x197x2304xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<8x197x2304xf16>
    %24 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%23, %arg6 : tensor<8x197x2304xf16>, tensor<2304xf16>) outs(%22 : tensor<8x197x2304xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x2304xf16>
    %extracted_slice = tensor.extract_slice %24[0, 0, 0] [8, 197, 768] [1, 1, 1] : tensor<8x197x2304xf16> to tensor<8x197x768xf16>
    %extracted_slice_9 = tensor.extract_slice %24[0, 0, 768] [8, 197, 768] [1, 1, 1] : tensor<8x197x2304xf16> to tensor<8x197x768xf16>
    %extracted_slice_10 = tensor.extract_slice %24[0, 0, 1536] [8, 197, 768] [1, 1, 1] : tensor<8x197x2304xf16> to tensor<8x197x768xf16>
    %expanded = tensor.expand_shape %extracted_slice [[0], [1], [2, 3]] output_shape [8, 197, 12, 64] : tensor<8x197x768xf16> into tensor<8x197x12x64xf16>
    %25 = tensor.empty() : tensor<8x12x197x64xf16>
    %transposed_11 = linalg.transpose ins(%expanded : tensor<8x197x12x64xf16>) outs(%25 : tensor<8x12x197x64xf16>) permutation = [0, 2, 1, 3] 
    %expanded_12 = tensor.expand_shape %extracted_slice_9 [[0], [1], [2, 3]] output_shape [8, 197, 12, 64] : tensor<8x197x768xf16> into tensor<8x197x12x64xf16>
    %expanded_13 = tensor.expand_shape %extracted_slice_10 [[0], [1], [2, 3]] output_shape [8, 197, 12, 64] : tensor<8x197x768xf16> into tensor<8x197x12x64xf16>
    %transposed_14 = linalg.transpose ins(%expanded_13 : tensor<8x197x12x64xf16>) outs(%25 : tensor<8x12x197x64xf16>) permutation = [0, 2, 1, 3] 
    %26 = tensor.empty() : tensor<8x12x64x197xf16>
    %transposed_15 = linalg.transpose ins(%expanded_12 : tensor<8x197x12x64xf16>) outs(%26 : tensor<8x12x64x197xf16>) permutation = [0, 2, 3, 1] 
    %collapsed_16 = tensor.collapse_shape %transposed_11 [[0, 1], [2], [3]] : tensor<8x12x197x64xf16> into tensor<96x197x64xf16>
    %collapsed_17 = tensor.collapse_shape %transposed_15 [[0, 1], [2], [3]] : tensor<8x12x64x197xf16> into tensor<96x64x197xf16>
    %27 = tensor.empty() : tensor<96x197x197xf32>
    %28 = linalg.fill ins(%cst_0 : f32) outs(%27 : tensor<96x197x197xf32>) -> tensor<96x197x197xf32>
    %29 = linalg.batch_matmul ins(%collapsed_16, %collapsed_17 : tensor<96x197x64xf16>, tensor<96x64x197xf16>) outs(%28 : tensor<96x197x197xf32>) -> tensor<96x197x197xf32>
    %30 = tensor.empty() : tensor<96x197x197xf16>
    %31 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%29 : tensor<96x197x197xf32>) outs(%30 : tensor<96x197x197xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<96x197x197xf16>
    %expanded_18 = tensor.expand_shape %31 [[0, 1], [2], [3]] output_shape [8, 12, 197, 197] : tensor<96x197x197xf16> into tensor<8x12x197x197xf16>
    %32 = tensor.empty() : tensor<8x12x197x197xf16>
    %33 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_18 : tensor<8x12x197x197xf16>) outs(%32 : tensor<8x12x197x197xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.divf %in, %cst_6 : f16
      linalg.yield %93 : f16
    } -> tensor<8x12x197x197xf16>
    %34 = tensor.empty() : tensor<8x12x197x197xf32>
    %35 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%33 : tensor<8x12x197x197xf16>) outs(%34 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f16, %out: f32):
      %93 = arith.extf %in : f16 to f32
      linalg.yield %93 : f32
    } -> tensor<8x12x197x197xf32>
    %36 = tensor.empty() : tensor<8x12x197xi64>
    %37 = linalg.fill ins(%c0_i64 : i64) outs(%36 : tensor<8x12x197xi64>) -> tensor<8x12x197xi64>
    %38 = tensor.empty() : tensor<8x12x197xf32>
    %39 = linalg.fill ins(%cst_1 : f32) outs(%38 : tensor<8x12x197xf32>) -> tensor<8x12x197xf32>
    %40:2 = linalg.generic {indexing_maps = [#map5, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%35 : tensor<8x12x197x197xf32>) outs(%39, %37 : tensor<8x12x197xf32>, tensor<8x12x197xi64>) {
    ^bb0(%in: f32, %out: f32, %out_30: i64):
      %93 = linalg.index 3 : index
      %94 = arith.index_cast %93 : index to i64
      %95 = arith.maximumf %in, %out : f32
      %96 = arith.cmpf ogt, %in, %out : f32
      %97 = arith.select %96, %94, %out_30 : i64
      linalg.yield %95, %97 : f32, i64
    } -> (tensor<8x12x197xf32>, tensor<8x12x197xi64>)
    %expanded_19 = tensor.expand_shape %40#0 [[0], [1], [2, 3]] output_shape [8, 12, 197, 1] : tensor<8x12x197xf32> into tensor<8x12x197x1xf32>
    %41 = linalg.generic {indexing_maps = [#map5, #map7, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%35, %expanded_19 : tensor<8x12x197x197xf32>, tensor<8x12x197x1xf32>) outs(%34 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %93 = arith.subf %in, %in_30 : f32
      linalg.yield %93 : f32
    } -> tensor<8x12x197x197xf32>
    %42 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%41 : tensor<8x12x197x197xf32>) outs(%34 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = math.exp %in : f32
      linalg.yield %93 : f32
    } -> tensor<8x12x197x197xf32>
    %43 = tensor.empty() : tensor<8x12x197x1xf32>
    %44 = linalg.fill ins(%cst_0 : f32) outs(%43 : tensor<8x12x197x1xf32>) -> tensor<8x12x197x1xf32>
    %45 = linalg.generic {indexing_maps = [#map5, #map7], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%42 : tensor<8x12x197x197xf32>) outs(%44 : tensor<8x12x197x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %93 = arith.addf %in, %out : f32
      linalg.yield %93 : f32
    } -> tensor<8x12x197x1xf32>
    %46 = linalg.generic {indexing_maps = [#map5, #map7, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%42, %45 : tensor<8x12x197x197xf32>, tensor<8x12x197x1xf32>) outs(%34 : tensor<8x12x197x197xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %93 = arith.divf %in, %in_30 : f32
      linalg.yield %93 : f32
    } -> tensor<8x12x197x197xf32>
    %47 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%46 : tensor<8x12x197x197xf32>) outs(%32 : tensor<8x12x197x197xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<8x12x197x197xf16>
    %collapsed_20 = tensor.collapse_shape %47 [[0, 1], [2], [3]] : tensor<8x12x197x197xf16> into tensor<96x197x197xf16>
    %collapsed_21 = tensor.collapse_shape %transposed_14 [[0, 1], [2], [3]] : tensor<8x12x197x64xf16> into tensor<96x197x64xf16>
    %48 = tensor.empty() : tensor<96x197x64xf32>
    %49 = linalg.fill ins(%cst_0 : f32) outs(%48 : tensor<96x197x64xf32>) -> tensor<96x197x64xf32>
    %50 = linalg.batch_matmul ins(%collapsed_20, %collapsed_21 : tensor<96x197x197xf16>, tensor<96x197x64xf16>) outs(%49 : tensor<96x197x64xf32>) -> tensor<96x197x64xf32>
    %51 = tensor.empty() : tensor<96x197x64xf16>
    %52 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%50 : tensor<96x197x64xf32>) outs(%51 : tensor<96x197x64xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<96x197x64xf16>
    %expanded_22 = tensor.expand_shape %52 [[0, 1], [2], [3]] output_shape [8, 12, 197, 64] : tensor<96x197x64xf16> into tensor<8x12x197x64xf16>
    %53 = tensor.empty() : tensor<8x197x12x64xf16>
    %transposed_23 = linalg.transpose ins(%expanded_22 : tensor<8x12x197x64xf16>) outs(%53 : tensor<8x197x12x64xf16>) permutation = [0, 2, 1, 3] 
    %collapsed_24 = tensor.collapse_shape %transposed_23 [[0], [1], [2, 3]] : tensor<8x197x12x64xf16> into tensor<8x197x768xf16>
    %54 = tensor.empty() : tensor<768x768xf16>
    %transposed_25 = linalg.transpose ins(%arg7 : tensor<768x768xf16>) outs(%54 : tensor<768x768xf16>) permutation = [1, 0] 
    %55 = tensor.empty() : tensor<8x768x768xf16>
    %56 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_25 : tensor<768x768xf16>) outs(%55 : tensor<8x768x768xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x768x768xf16>
    %57 = tensor.empty() : tensor<8x197x768xf32>
    %58 = linalg.fill ins(%cst_0 : f32) outs(%57 : tensor<8x197x768xf32>) -> tensor<8x197x768xf32>
    %59 = linalg.batch_matmul ins(%collapsed_24, %56 : tensor<8x197x768xf16>, tensor<8x768x768xf16>) outs(%58 : tensor<8x197x768xf32>) -> tensor<8x197x768xf32>
    %60 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%59 : tensor<8x197x768xf32>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %61 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%60, %arg8 : tensor<8x197x768xf16>, tensor<768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %62 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %61 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %63 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%62 : tensor<8x197x768xf16>) outs(%1 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.addf %in, %out : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %64 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%63 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.divf %in, %cst_5 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %collapsed_26 = tensor.collapse_shape %64 [[0], [1, 2]] : tensor<8x197x1xf16> into tensor<8x197xf16>
    %65 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_26 : tensor<8x197xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x197x768xf16>
    %66 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%62, %65 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.subf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %67 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%66, %66 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.mulf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %68 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%67 : tensor<8x197x768xf16>) outs(%1 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.addf %in, %out : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %69 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%68 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.divf %in, %cst_5 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %70 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%69 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.truncf %cst_4 : f64 to f16
      %94 = arith.addf %in, %93 : f16
      linalg.yield %94 : f16
    } -> tensor<8x197x1xf16>
    %71 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%70 : tensor<8x197x1xf16>) outs(%0 : tensor<8x197x1xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = math.rsqrt %in : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x1xf16>
    %collapsed_27 = tensor.collapse_shape %71 [[0], [1, 2]] : tensor<8x197x1xf16> into tensor<8x197xf16>
    %72 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_27 : tensor<8x197xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x197x768xf16>
    %73 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%66, %72 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.mulf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %74 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%73, %arg3 : tensor<8x197x768xf16>, tensor<768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.mulf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %75 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%74, %arg4 : tensor<8x197x768xf16>, tensor<768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %76 = tensor.empty() : tensor<768x3072xf16>
    %transposed_28 = linalg.transpose ins(%arg9 : tensor<3072x768xf16>) outs(%76 : tensor<768x3072xf16>) permutation = [1, 0] 
    %77 = tensor.empty() : tensor<8x768x3072xf16>
    %78 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_28 : tensor<768x3072xf16>) outs(%77 : tensor<8x768x3072xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x768x3072xf16>
    %79 = tensor.empty() : tensor<8x197x3072xf32>
    %80 = linalg.fill ins(%cst_0 : f32) outs(%79 : tensor<8x197x3072xf32>) -> tensor<8x197x3072xf32>
    %81 = linalg.batch_matmul ins(%75, %78 : tensor<8x197x768xf16>, tensor<8x768x3072xf16>) outs(%80 : tensor<8x197x3072xf32>) -> tensor<8x197x3072xf32>
    %82 = tensor.empty() : tensor<8x197x3072xf16>
    %83 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%81 : tensor<8x197x3072xf32>) outs(%82 : tensor<8x197x3072xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<8x197x3072xf16>
    %84 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%83, %arg10 : tensor<8x197x3072xf16>, tensor<3072xf16>) outs(%82 : tensor<8x197x3072xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x3072xf16>
    %85 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%84 : tensor<8x197x3072xf16>) outs(%82 : tensor<8x197x3072xf16>) {
    ^bb0(%in: f16, %out: f16):
      %93 = arith.extf %in : f16 to f32
      %94 = arith.divf %93, %cst_7 : f32
      %95 = math.erf %94 : f32
      %96 = arith.addf %95, %cst_2 : f32
      %97 = arith.mulf %96, %cst_3 : f32
      %98 = arith.mulf %93, %97 : f32
      %99 = arith.truncf %98 : f32 to f16
      linalg.yield %99 : f16
    } -> tensor<8x197x3072xf16>
    %86 = tensor.empty() : tensor<3072x768xf16>
    %transposed_29 = linalg.transpose ins(%arg11 : tensor<768x3072xf16>) outs(%86 : tensor<3072x768xf16>) permutation = [1, 0] 
    %87 = tensor.empty() : tensor<8x3072x768xf16>
    %88 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_29 : tensor<3072x768xf16>) outs(%87 : tensor<8x3072x768xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<8x3072x768xf16>
    %89 = linalg.batch_matmul ins(%85, %88 : tensor<8x197x3072xf16>, tensor<8x3072x768xf16>) outs(%58 : tensor<8x197x768xf32>) -> tensor<8x197x768xf32>
    %90 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%89 : tensor<8x197x768xf32>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %93 = arith.truncf %in : f32 to f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %91 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%90, %arg12 : tensor<8x197x768xf16>, tensor<768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    %92 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%62, %91 : tensor<8x197x768xf16>, tensor<8x197x768xf16>) outs(%4 : tensor<8x197x768xf16>) {
    ^bb0(%in: f16, %in_30: f16, %out: f16):
      %93 = arith.addf %in, %in_30 : f16
      linalg.yield %93 : f16
    } -> tensor<8x197x768xf16>
    return %92 : tensor<8x197x768xf16>
  }
}

