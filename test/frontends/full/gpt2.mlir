#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1) -> (d1)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map7 = affine_map<(d0, d1) -> (0, d1)>
#map8 = affine_map<(d0, d1) -> (d0, 0)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map10 = affine_map<(d0, d1, d2, d3) -> ()>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<1x1024x768xf16>, %arg1: tensor<768xf16>, %arg2: tensor<768xf16>, %arg3: tensor<768xf16>, %arg4: tensor<768xf16>, %arg5: tensor<2304x768xf16>, %arg6: tensor<2304xf16>, %arg7: tensor<768x768xf16>, %arg8: tensor<768xf16>, %arg9: tensor<3072x768xf16>, %arg10: tensor<3072xf16>, %arg11: tensor<768x3072xf16>, %arg12: tensor<768xf16>, %arg13: tensor<768xf16>, %arg14: tensor<768xf16>, %arg15: tensor<50257x768xf16>) -> tensor<1x1024x50257xf16> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %c3_i64 = arith.constant 3 : i64
    %cst_2 = arith.constant 4.470830e-02 : f16
    %cst_3 = arith.constant 7.978520e-01 : f16
    %cst_4 = arith.constant 1.000000e+00 : f16
    %cst_5 = arith.constant 5.000000e-01 : f16
    %cst_6 = arith.constant dense<0xFC00> : tensor<f16>
    %cst_7 = arith.constant 1.000000e-05 : f64
    %cst_8 = arith.constant 7.680000e+02 : f64
    %cst_9 = arith.constant 7.680000e+02 : f32
    %cst_10 = arith.constant 8.000000e+00 : f16
    %0 = tensor.empty() : tensor<1x1024x768xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x1024x768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %2 = tensor.empty() : tensor<1x1024x768xf64>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<1x1024x768xf32>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f32, %out: f64):
      %153 = arith.extf %in : f32 to f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %4 = tensor.empty() : tensor<1x1024x1xf64>
    %5 = linalg.fill ins(%cst : f64) outs(%4 : tensor<1x1024x1xf64>) -> tensor<1x1024x1xf64>
    %6 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%3 : tensor<1x1024x768xf64>) outs(%5 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.addf %in, %out : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x1024x1xf64>) outs(%4 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.divf %in, %cst_8 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %8 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%3, %7 : tensor<1x1024x768xf64>, tensor<1x1024x1xf64>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f64, %in_41: f64, %out: f64):
      %153 = arith.subf %in, %in_41 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %8 : tensor<1x1024x768xf64>, tensor<1x1024x768xf64>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f64, %in_41: f64, %out: f64):
      %153 = arith.mulf %in, %in_41 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %10 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%9 : tensor<1x1024x768xf64>) outs(%5 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.addf %in, %out : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<1x1024x1xf64>) outs(%4 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.divf %in, %cst_8 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %12 = tensor.empty() : tensor<1x1024x1xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11 : tensor<1x1024x1xf64>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %153 = arith.truncf %in : f64 to f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %14 = linalg.fill ins(%cst_0 : f32) outs(%12 : tensor<1x1024x1xf32>) -> tensor<1x1024x1xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%1 : tensor<1x1024x768xf32>) outs(%14 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.addf %in, %out : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%15 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.divf %in, %cst_9 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.truncf %cst_7 : f64 to f32
      %154 = arith.addf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x1xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = math.rsqrt %in : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %16 : tensor<1x1024x768xf32>, tensor<1x1024x1xf32>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.subf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %20 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%19, %18 : tensor<1x1024x768xf32>, tensor<1x1024x1xf32>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.mulf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20, %arg1 : tensor<1x1024x768xf32>, tensor<768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f16, %out: f32):
      %153 = arith.extf %in_41 : f16 to f32
      %154 = arith.mulf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x768xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%21, %arg2 : tensor<1x1024x768xf32>, tensor<768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f16, %out: f32):
      %153 = arith.extf %in_41 : f16 to f32
      %154 = arith.addf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x768xf32>
    %23 = tensor.empty() : tensor<1x1024x768xf16>
    %24 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22 : tensor<1x1024x768xf32>) outs(%23 : tensor<1x1024x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1x1024x768xf16>
    %collapsed = tensor.collapse_shape %24 [[0, 1], [2]] : tensor<1x1024x768xf16> into tensor<1024x768xf16>
    %25 = tensor.empty() : tensor<768x2304xf16>
    %transposed = linalg.transpose ins(%arg5 : tensor<2304x768xf16>) outs(%25 : tensor<768x2304xf16>) permutation = [1, 0] 
    %26 = tensor.empty() : tensor<2304xf32>
    %27 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg6 : tensor<2304xf16>) outs(%26 : tensor<2304xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<2304xf32>
    %28 = tensor.empty() : tensor<1024x768xf32>
    %29 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<1024x768xf16>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1024x768xf32>
    %30 = tensor.empty() : tensor<768x2304xf32>
    %31 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed : tensor<768x2304xf16>) outs(%30 : tensor<768x2304xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<768x2304xf32>
    %32 = tensor.empty() : tensor<1024x2304xf32>
    %33 = linalg.fill ins(%cst_0 : f32) outs(%32 : tensor<1024x2304xf32>) -> tensor<1024x2304xf32>
    %34 = linalg.matmul ins(%29, %31 : tensor<1024x768xf32>, tensor<768x2304xf32>) outs(%33 : tensor<1024x2304xf32>) -> tensor<1024x2304xf32>
    %35 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%27 : tensor<2304xf32>) outs(%32 : tensor<1024x2304xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1024x2304xf32>
    %36 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%34, %35 : tensor<1024x2304xf32>, tensor<1024x2304xf32>) outs(%32 : tensor<1024x2304xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.addf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1024x2304xf32>
    %37 = tensor.empty() : tensor<1024x2304xf16>
    %38 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%36 : tensor<1024x2304xf32>) outs(%37 : tensor<1024x2304xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1024x2304xf16>
    %expanded = tensor.expand_shape %38 [[0, 1], [2]] output_shape [1, 1024, 2304] : tensor<1024x2304xf16> into tensor<1x1024x2304xf16>
    %extracted_slice = tensor.extract_slice %expanded[0, 0, 0] [1, 1024, 768] [1, 1, 1] : tensor<1x1024x2304xf16> to tensor<1x1024x768xf16>
    %extracted_slice_11 = tensor.extract_slice %expanded[0, 0, 768] [1, 1024, 768] [1, 1, 1] : tensor<1x1024x2304xf16> to tensor<1x1024x768xf16>
    %extracted_slice_12 = tensor.extract_slice %expanded[0, 0, 1536] [1, 1024, 768] [1, 1, 1] : tensor<1x1024x2304xf16> to tensor<1x1024x768xf16>
    %expanded_13 = tensor.expand_shape %extracted_slice [[0], [1], [2, 3]] output_shape [1, 1024, 12, 64] : tensor<1x1024x768xf16> into tensor<1x1024x12x64xf16>
    %39 = tensor.empty() : tensor<1x12x1024x64xf16>
    %transposed_14 = linalg.transpose ins(%expanded_13 : tensor<1x1024x12x64xf16>) outs(%39 : tensor<1x12x1024x64xf16>) permutation = [0, 2, 1, 3] 
    %expanded_15 = tensor.expand_shape %extracted_slice_11 [[0], [1], [2, 3]] output_shape [1, 1024, 12, 64] : tensor<1x1024x768xf16> into tensor<1x1024x12x64xf16>
    %expanded_16 = tensor.expand_shape %extracted_slice_12 [[0], [1], [2, 3]] output_shape [1, 1024, 12, 64] : tensor<1x1024x768xf16> into tensor<1x1024x12x64xf16>
    %transposed_17 = linalg.transpose ins(%expanded_16 : tensor<1x1024x12x64xf16>) outs(%39 : tensor<1x12x1024x64xf16>) permutation = [0, 2, 1, 3] 
    %40 = tensor.empty() : tensor<1x12x64x1024xf16>
    %transposed_18 = linalg.transpose ins(%expanded_15 : tensor<1x1024x12x64xf16>) outs(%40 : tensor<1x12x64x1024xf16>) permutation = [0, 2, 3, 1] 
    %collapsed_19 = tensor.collapse_shape %transposed_14 [[0, 1], [2], [3]] : tensor<1x12x1024x64xf16> into tensor<12x1024x64xf16>
    %collapsed_20 = tensor.collapse_shape %transposed_18 [[0, 1], [2], [3]] : tensor<1x12x64x1024xf16> into tensor<12x64x1024xf16>
    %41 = tensor.empty() : tensor<12x1024x1024xf32>
    %42 = linalg.fill ins(%cst_0 : f32) outs(%41 : tensor<12x1024x1024xf32>) -> tensor<12x1024x1024xf32>
    %43 = linalg.batch_matmul ins(%collapsed_19, %collapsed_20 : tensor<12x1024x64xf16>, tensor<12x64x1024xf16>) outs(%42 : tensor<12x1024x1024xf32>) -> tensor<12x1024x1024xf32>
    %44 = tensor.empty() : tensor<12x1024x1024xf16>
    %45 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%43 : tensor<12x1024x1024xf32>) outs(%44 : tensor<12x1024x1024xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<12x1024x1024xf16>
    %expanded_21 = tensor.expand_shape %45 [[0, 1], [2], [3]] output_shape [1, 12, 1024, 1024] : tensor<12x1024x1024xf16> into tensor<1x12x1024x1024xf16>
    %46 = tensor.empty() : tensor<1x12x1024x1024xf16>
    %47 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_21 : tensor<1x12x1024x1024xf16>) outs(%46 : tensor<1x12x1024x1024xf16>) {
    ^bb0(%in: f16, %out: f16):
      %153 = arith.divf %in, %cst_10 : f16
      linalg.yield %153 : f16
    } -> tensor<1x12x1024x1024xf16>
    %48 = tensor.empty() : tensor<1024xi64>
    %49 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel"]} outs(%48 : tensor<1024xi64>) {
    ^bb0(%out: i64):
      %153 = linalg.index 0 : index
      %154 = arith.index_cast %153 : index to i64
      linalg.yield %154 : i64
    } -> tensor<1024xi64>
    %expanded_22 = tensor.expand_shape %49 [[0, 1]] output_shape [1, 1024] : tensor<1024xi64> into tensor<1x1024xi64>
    %expanded_23 = tensor.expand_shape %49 [[0, 1]] output_shape [1024, 1] : tensor<1024xi64> into tensor<1024x1xi64>
    %50 = tensor.empty() : tensor<1024x1024xi1>
    %51 = linalg.generic {indexing_maps = [#map7, #map8, #map4], iterator_types = ["parallel", "parallel"]} ins(%expanded_22, %expanded_23 : tensor<1x1024xi64>, tensor<1024x1xi64>) outs(%50 : tensor<1024x1024xi1>) {
    ^bb0(%in: i64, %in_41: i64, %out: i1):
      %153 = arith.cmpi sgt, %in, %in_41 : i64
      linalg.yield %153 : i1
    } -> tensor<1024x1024xi1>
    %52 = linalg.generic {indexing_maps = [#map9, #map10, #map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%51, %cst_6, %47 : tensor<1024x1024xi1>, tensor<f16>, tensor<1x12x1024x1024xf16>) outs(%46 : tensor<1x12x1024x1024xf16>) {
    ^bb0(%in: i1, %in_41: f16, %in_42: f16, %out: f16):
      %153 = arith.select %in, %in_41, %in_42 : f16
      linalg.yield %153 : f16
    } -> tensor<1x12x1024x1024xf16>
    %53 = tensor.empty() : tensor<1x12x1024x1024xf32>
    %54 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%52 : tensor<1x12x1024x1024xf16>) outs(%53 : tensor<1x12x1024x1024xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1x12x1024x1024xf32>
    %55 = tensor.empty() : tensor<1x12x1024xi64>
    %56 = linalg.fill ins(%c0_i64 : i64) outs(%55 : tensor<1x12x1024xi64>) -> tensor<1x12x1024xi64>
    %57 = tensor.empty() : tensor<1x12x1024xf32>
    %58 = linalg.fill ins(%cst_1 : f32) outs(%57 : tensor<1x12x1024xf32>) -> tensor<1x12x1024xf32>
    %59:2 = linalg.generic {indexing_maps = [#map6, #map11, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%54 : tensor<1x12x1024x1024xf32>) outs(%58, %56 : tensor<1x12x1024xf32>, tensor<1x12x1024xi64>) {
    ^bb0(%in: f32, %out: f32, %out_41: i64):
      %153 = linalg.index 3 : index
      %154 = arith.index_cast %153 : index to i64
      %155 = arith.maximumf %in, %out : f32
      %156 = arith.cmpf ogt, %in, %out : f32
      %157 = arith.select %156, %154, %out_41 : i64
      linalg.yield %155, %157 : f32, i64
    } -> (tensor<1x12x1024xf32>, tensor<1x12x1024xi64>)
    %expanded_24 = tensor.expand_shape %59#0 [[0], [1], [2, 3]] output_shape [1, 12, 1024, 1] : tensor<1x12x1024xf32> into tensor<1x12x1024x1xf32>
    %60 = linalg.generic {indexing_maps = [#map6, #map12, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%54, %expanded_24 : tensor<1x12x1024x1024xf32>, tensor<1x12x1024x1xf32>) outs(%53 : tensor<1x12x1024x1024xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.subf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x12x1024x1024xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%60 : tensor<1x12x1024x1024xf32>) outs(%53 : tensor<1x12x1024x1024xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = math.exp %in : f32
      linalg.yield %153 : f32
    } -> tensor<1x12x1024x1024xf32>
    %62 = tensor.empty() : tensor<1x12x1024x1xf32>
    %63 = linalg.fill ins(%cst_0 : f32) outs(%62 : tensor<1x12x1024x1xf32>) -> tensor<1x12x1024x1xf32>
    %64 = linalg.generic {indexing_maps = [#map6, #map12], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%61 : tensor<1x12x1024x1024xf32>) outs(%63 : tensor<1x12x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.addf %in, %out : f32
      linalg.yield %153 : f32
    } -> tensor<1x12x1024x1xf32>
    %65 = linalg.generic {indexing_maps = [#map6, #map12, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%61, %64 : tensor<1x12x1024x1024xf32>, tensor<1x12x1024x1xf32>) outs(%53 : tensor<1x12x1024x1024xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.divf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x12x1024x1024xf32>
    %66 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%65 : tensor<1x12x1024x1024xf32>) outs(%46 : tensor<1x12x1024x1024xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1x12x1024x1024xf16>
    %collapsed_25 = tensor.collapse_shape %66 [[0, 1], [2], [3]] : tensor<1x12x1024x1024xf16> into tensor<12x1024x1024xf16>
    %collapsed_26 = tensor.collapse_shape %transposed_17 [[0, 1], [2], [3]] : tensor<1x12x1024x64xf16> into tensor<12x1024x64xf16>
    %67 = tensor.empty() : tensor<12x1024x64xf32>
    %68 = linalg.fill ins(%cst_0 : f32) outs(%67 : tensor<12x1024x64xf32>) -> tensor<12x1024x64xf32>
    %69 = linalg.batch_matmul ins(%collapsed_25, %collapsed_26 : tensor<12x1024x1024xf16>, tensor<12x1024x64xf16>) outs(%68 : tensor<12x1024x64xf32>) -> tensor<12x1024x64xf32>
    %70 = tensor.empty() : tensor<12x1024x64xf16>
    %71 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%69 : tensor<12x1024x64xf32>) outs(%70 : tensor<12x1024x64xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<12x1024x64xf16>
    %expanded_27 = tensor.expand_shape %71 [[0, 1], [2], [3]] output_shape [1, 12, 1024, 64] : tensor<12x1024x64xf16> into tensor<1x12x1024x64xf16>
    %72 = tensor.empty() : tensor<1x1024x12x64xf16>
    %transposed_28 = linalg.transpose ins(%expanded_27 : tensor<1x12x1024x64xf16>) outs(%72 : tensor<1x1024x12x64xf16>) permutation = [0, 2, 1, 3] 
    %collapsed_29 = tensor.collapse_shape %transposed_28 [[0, 1], [2, 3]] : tensor<1x1024x12x64xf16> into tensor<1024x768xf16>
    %73 = tensor.empty() : tensor<768x768xf16>
    %transposed_30 = linalg.transpose ins(%arg7 : tensor<768x768xf16>) outs(%73 : tensor<768x768xf16>) permutation = [1, 0] 
    %74 = tensor.empty() : tensor<768xf32>
    %75 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg8 : tensor<768xf16>) outs(%74 : tensor<768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<768xf32>
    %76 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed_29 : tensor<1024x768xf16>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1024x768xf32>
    %77 = tensor.empty() : tensor<768x768xf32>
    %78 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed_30 : tensor<768x768xf16>) outs(%77 : tensor<768x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<768x768xf32>
    %79 = linalg.fill ins(%cst_0 : f32) outs(%28 : tensor<1024x768xf32>) -> tensor<1024x768xf32>
    %80 = linalg.matmul ins(%76, %78 : tensor<1024x768xf32>, tensor<768x768xf32>) outs(%79 : tensor<1024x768xf32>) -> tensor<1024x768xf32>
    %81 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%75 : tensor<768xf32>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1024x768xf32>
    %82 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%80, %81 : tensor<1024x768xf32>, tensor<1024x768xf32>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.addf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1024x768xf32>
    %83 = tensor.empty() : tensor<1024x768xf16>
    %84 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%82 : tensor<1024x768xf32>) outs(%83 : tensor<1024x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1024x768xf16>
    %expanded_31 = tensor.expand_shape %84 [[0, 1], [2]] output_shape [1, 1024, 768] : tensor<1024x768xf16> into tensor<1x1024x768xf16>
    %85 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %expanded_31 : tensor<1x1024x768xf16>, tensor<1x1024x768xf16>) outs(%23 : tensor<1x1024x768xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %153 = arith.addf %in, %in_41 : f16
      linalg.yield %153 : f16
    } -> tensor<1x1024x768xf16>
    %86 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%85 : tensor<1x1024x768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %87 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%86 : tensor<1x1024x768xf32>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f32, %out: f64):
      %153 = arith.extf %in : f32 to f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %88 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%87 : tensor<1x1024x768xf64>) outs(%5 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.addf %in, %out : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %89 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%88 : tensor<1x1024x1xf64>) outs(%4 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.divf %in, %cst_8 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %90 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%87, %89 : tensor<1x1024x768xf64>, tensor<1x1024x1xf64>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f64, %in_41: f64, %out: f64):
      %153 = arith.subf %in, %in_41 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %91 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%90, %90 : tensor<1x1024x768xf64>, tensor<1x1024x768xf64>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f64, %in_41: f64, %out: f64):
      %153 = arith.mulf %in, %in_41 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %92 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%91 : tensor<1x1024x768xf64>) outs(%5 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.addf %in, %out : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %93 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%92 : tensor<1x1024x1xf64>) outs(%4 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.divf %in, %cst_8 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %94 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%93 : tensor<1x1024x1xf64>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %153 = arith.truncf %in : f64 to f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %95 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%86 : tensor<1x1024x768xf32>) outs(%14 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.addf %in, %out : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %96 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.divf %in, %cst_9 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %97 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%94 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.truncf %cst_7 : f64 to f32
      %154 = arith.addf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x1xf32>
    %98 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%97 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = math.rsqrt %in : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %99 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%86, %96 : tensor<1x1024x768xf32>, tensor<1x1024x1xf32>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.subf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %100 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%99, %98 : tensor<1x1024x768xf32>, tensor<1x1024x1xf32>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.mulf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %101 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%100, %arg3 : tensor<1x1024x768xf32>, tensor<768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f16, %out: f32):
      %153 = arith.extf %in_41 : f16 to f32
      %154 = arith.mulf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x768xf32>
    %102 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%101, %arg4 : tensor<1x1024x768xf32>, tensor<768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f16, %out: f32):
      %153 = arith.extf %in_41 : f16 to f32
      %154 = arith.addf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x768xf32>
    %103 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%102 : tensor<1x1024x768xf32>) outs(%23 : tensor<1x1024x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1x1024x768xf16>
    %collapsed_32 = tensor.collapse_shape %103 [[0, 1], [2]] : tensor<1x1024x768xf16> into tensor<1024x768xf16>
    %104 = tensor.empty() : tensor<768x3072xf16>
    %transposed_33 = linalg.transpose ins(%arg9 : tensor<3072x768xf16>) outs(%104 : tensor<768x3072xf16>) permutation = [1, 0] 
    %105 = tensor.empty() : tensor<3072xf32>
    %106 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg10 : tensor<3072xf16>) outs(%105 : tensor<3072xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<3072xf32>
    %107 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed_32 : tensor<1024x768xf16>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1024x768xf32>
    %108 = tensor.empty() : tensor<768x3072xf32>
    %109 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed_33 : tensor<768x3072xf16>) outs(%108 : tensor<768x3072xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<768x3072xf32>
    %110 = tensor.empty() : tensor<1024x3072xf32>
    %111 = linalg.fill ins(%cst_0 : f32) outs(%110 : tensor<1024x3072xf32>) -> tensor<1024x3072xf32>
    %112 = linalg.matmul ins(%107, %109 : tensor<1024x768xf32>, tensor<768x3072xf32>) outs(%111 : tensor<1024x3072xf32>) -> tensor<1024x3072xf32>
    %113 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%106 : tensor<3072xf32>) outs(%110 : tensor<1024x3072xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1024x3072xf32>
    %114 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%112, %113 : tensor<1024x3072xf32>, tensor<1024x3072xf32>) outs(%110 : tensor<1024x3072xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.addf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1024x3072xf32>
    %115 = tensor.empty() : tensor<1024x3072xf16>
    %116 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%114 : tensor<1024x3072xf32>) outs(%115 : tensor<1024x3072xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1024x3072xf16>
    %expanded_34 = tensor.expand_shape %116 [[0, 1], [2]] output_shape [1, 1024, 3072] : tensor<1024x3072xf16> into tensor<1x1024x3072xf16>
    %117 = tensor.empty() : tensor<1x1024x3072xf16>
    %118 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_34 : tensor<1x1024x3072xf16>) outs(%117 : tensor<1x1024x3072xf16>) {
    ^bb0(%in: f16, %out: f16):
      %153 = math.fpowi %in, %c3_i64 : f16, i64
      %154 = arith.mulf %153, %cst_2 : f16
      %155 = arith.addf %in, %154 : f16
      %156 = arith.mulf %155, %cst_3 : f16
      %157 = math.tanh %156 : f16
      %158 = arith.addf %157, %cst_4 : f16
      %159 = arith.mulf %158, %cst_5 : f16
      %160 = arith.mulf %in, %159 : f16
      linalg.yield %160 : f16
    } -> tensor<1x1024x3072xf16>
    %collapsed_35 = tensor.collapse_shape %118 [[0, 1], [2]] : tensor<1x1024x3072xf16> into tensor<1024x3072xf16>
    %119 = tensor.empty() : tensor<3072x768xf16>
    %transposed_36 = linalg.transpose ins(%arg11 : tensor<768x3072xf16>) outs(%119 : tensor<3072x768xf16>) permutation = [1, 0] 
    %120 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg12 : tensor<768xf16>) outs(%74 : tensor<768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<768xf32>
    %121 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%collapsed_35 : tensor<1024x3072xf16>) outs(%110 : tensor<1024x3072xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1024x3072xf32>
    %122 = tensor.empty() : tensor<3072x768xf32>
    %123 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%transposed_36 : tensor<3072x768xf16>) outs(%122 : tensor<3072x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<3072x768xf32>
    %124 = linalg.matmul ins(%121, %123 : tensor<1024x3072xf32>, tensor<3072x768xf32>) outs(%79 : tensor<1024x768xf32>) -> tensor<1024x768xf32>
    %125 = linalg.generic {indexing_maps = [#map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%120 : tensor<768xf32>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1024x768xf32>
    %126 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%124, %125 : tensor<1024x768xf32>, tensor<1024x768xf32>) outs(%28 : tensor<1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.addf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1024x768xf32>
    %127 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%126 : tensor<1024x768xf32>) outs(%83 : tensor<1024x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1024x768xf16>
    %expanded_37 = tensor.expand_shape %127 [[0, 1], [2]] output_shape [1, 1024, 768] : tensor<1024x768xf16> into tensor<1x1024x768xf16>
    %128 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%85, %expanded_37 : tensor<1x1024x768xf16>, tensor<1x1024x768xf16>) outs(%23 : tensor<1x1024x768xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %153 = arith.addf %in, %in_41 : f16
      linalg.yield %153 : f16
    } -> tensor<1x1024x768xf16>
    %129 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%128 : tensor<1x1024x768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f16, %out: f32):
      %153 = arith.extf %in : f16 to f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %130 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%129 : tensor<1x1024x768xf32>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f32, %out: f64):
      %153 = arith.extf %in : f32 to f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %131 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%130 : tensor<1x1024x768xf64>) outs(%5 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.addf %in, %out : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %132 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%131 : tensor<1x1024x1xf64>) outs(%4 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.divf %in, %cst_8 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %133 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%130, %132 : tensor<1x1024x768xf64>, tensor<1x1024x1xf64>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f64, %in_41: f64, %out: f64):
      %153 = arith.subf %in, %in_41 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %134 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%133, %133 : tensor<1x1024x768xf64>, tensor<1x1024x768xf64>) outs(%2 : tensor<1x1024x768xf64>) {
    ^bb0(%in: f64, %in_41: f64, %out: f64):
      %153 = arith.mulf %in, %in_41 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x768xf64>
    %135 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%134 : tensor<1x1024x768xf64>) outs(%5 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.addf %in, %out : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %136 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%135 : tensor<1x1024x1xf64>) outs(%4 : tensor<1x1024x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %153 = arith.divf %in, %cst_8 : f64
      linalg.yield %153 : f64
    } -> tensor<1x1024x1xf64>
    %137 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%136 : tensor<1x1024x1xf64>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %153 = arith.truncf %in : f64 to f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %138 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%129 : tensor<1x1024x768xf32>) outs(%14 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.addf %in, %out : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %139 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%138 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.divf %in, %cst_9 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %140 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%137 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = arith.truncf %cst_7 : f64 to f32
      %154 = arith.addf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x1xf32>
    %141 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%140 : tensor<1x1024x1xf32>) outs(%12 : tensor<1x1024x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %153 = math.rsqrt %in : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x1xf32>
    %142 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%129, %139 : tensor<1x1024x768xf32>, tensor<1x1024x1xf32>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.subf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %143 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%142, %141 : tensor<1x1024x768xf32>, tensor<1x1024x1xf32>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %153 = arith.mulf %in, %in_41 : f32
      linalg.yield %153 : f32
    } -> tensor<1x1024x768xf32>
    %144 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%143, %arg13 : tensor<1x1024x768xf32>, tensor<768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f16, %out: f32):
      %153 = arith.extf %in_41 : f16 to f32
      %154 = arith.mulf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x768xf32>
    %145 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%144, %arg14 : tensor<1x1024x768xf32>, tensor<768xf16>) outs(%0 : tensor<1x1024x768xf32>) {
    ^bb0(%in: f32, %in_41: f16, %out: f32):
      %153 = arith.extf %in_41 : f16 to f32
      %154 = arith.addf %in, %153 : f32
      linalg.yield %154 : f32
    } -> tensor<1x1024x768xf32>
    %146 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%145 : tensor<1x1024x768xf32>) outs(%23 : tensor<1x1024x768xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1x1024x768xf16>
    %147 = tensor.empty() : tensor<768x50257xf16>
    %transposed_38 = linalg.transpose ins(%arg15 : tensor<50257x768xf16>) outs(%147 : tensor<768x50257xf16>) permutation = [1, 0] 
    %collapsed_39 = tensor.collapse_shape %146 [[0, 1], [2]] : tensor<1x1024x768xf16> into tensor<1024x768xf16>
    %148 = tensor.empty() : tensor<1024x50257xf32>
    %149 = linalg.fill ins(%cst_0 : f32) outs(%148 : tensor<1024x50257xf32>) -> tensor<1024x50257xf32>
    %150 = linalg.matmul ins(%collapsed_39, %transposed_38 : tensor<1024x768xf16>, tensor<768x50257xf16>) outs(%149 : tensor<1024x50257xf32>) -> tensor<1024x50257xf32>
    %151 = tensor.empty() : tensor<1024x50257xf16>
    %152 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%150 : tensor<1024x50257xf32>) outs(%151 : tensor<1024x50257xf16>) {
    ^bb0(%in: f32, %out: f16):
      %153 = arith.truncf %in : f32 to f16
      linalg.yield %153 : f16
    } -> tensor<1024x50257xf16>
    %expanded_40 = tensor.expand_shape %152 [[0, 1], [2]] output_shape [1, 1024, 50257] : tensor<1024x50257xf16> into tensor<1x1024x50257xf16>
    return %expanded_40 : tensor<1x1024x50257xf16>
  }
}
