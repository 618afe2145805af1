#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map6 = affine_map<(d0) -> (d0)>
#map7 = affine_map<(d0, d1) -> (0, d1)>
#map8 = affine_map<(d0, d1) -> (d0, 0)>
#map9 = affine_map<(d0, d1, d2, d3) -> ()>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<1x8x32xf16>, %arg1: tensor<8x16xf16>, %arg2: tensor<8x16xf16>, %arg3: tensor<32xf16>, %arg4: tensor<96x32xi8>, %arg5: tensor<96xf16>, %arg6: tensor<32x32xi8>, %arg7: tensor<32xf16>, %arg8: tensor<32xf16>, %arg9: tensor<88x32xi8>, %arg10: tensor<88xf16>, %arg11: tensor<88x32xi8>, %arg12: tensor<88xf16>, %arg13: tensor<32x88xi8>, %arg14: tensor<32xf16>) -> tensor<1x8x32xf16> {
    %c2_i64 = arith.constant 2 : i64
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %cst_2 = arith.constant dense<0xFC00> : tensor<f16>
    %cst_3 = arith.constant 1.000000e-05 : f64
    %cst_4 = arith.constant 3.200000e+01 : f32
    %cst_5 = arith.constant 4.000000e+00 : f16
    %0 = tensor.empty() : tensor<1x8x32xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x8x32xf16>) outs(%0 : tensor<1x8x32xf32>) {
    ^bb0(%in: f16, %out: f32):
      %108 = arith.extf %in : f16 to f32
      linalg.yield %108 : f32
    } -> tensor<1x8x32xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<1x8x32xf32>) outs(%0 : tensor<1x8x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %108 : f32
    } -> tensor<1x8x32xf32>
    %3 = tensor.empty() : tensor<1x8x1xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<1x8x1xf32>) -> tensor<1x8x1xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%2 : tensor<1x8x32xf32>) outs(%4 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.addf %in, %out : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x1xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<1x8x1xf32>) outs(%3 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.divf %in, %cst_4 : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x8x1xf32>) outs(%3 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.truncf %cst_3 : f64 to f32
      %109 = arith.addf %in, %108 : f32
      linalg.yield %109 : f32
    } -> tensor<1x8x1xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%7 : tensor<1x8x1xf32>) outs(%3 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = math.rsqrt %in : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x1xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %8 : tensor<1x8x32xf32>, tensor<1x8x1xf32>) outs(%0 : tensor<1x8x32xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %108 = arith.mulf %in, %in_41 : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x32xf32>
    %10 = tensor.empty() : tensor<1x8x32xf16>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<1x8x32xf32>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %12 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11, %arg3 : tensor<1x8x32xf16>, tensor<32xf16>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %13 = tensor.empty() : tensor<96x32xf16>
    %14 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg4 : tensor<96x32xi8>) outs(%13 : tensor<96x32xf16>) {
    ^bb0(%in: i8, %out: f16):
      %108 = arith.sitofp %in : i8 to f16
      linalg.yield %108 : f16
    } -> tensor<96x32xf16>
    %15 = tensor.empty() : tensor<32x96xf16>
    %transposed = linalg.transpose ins(%14 : tensor<96x32xf16>) outs(%15 : tensor<32x96xf16>) permutation = [1, 0] 
    %collapsed = tensor.collapse_shape %12 [[0, 1], [2]] : tensor<1x8x32xf16> into tensor<8x32xf16>
    %16 = tensor.empty() : tensor<8x96xf32>
    %17 = linalg.fill ins(%cst : f32) outs(%16 : tensor<8x96xf32>) -> tensor<8x96xf32>
    %18 = linalg.matmul ins(%collapsed, %transposed : tensor<8x32xf16>, tensor<32x96xf16>) outs(%17 : tensor<8x96xf32>) -> tensor<8x96xf32>
    %19 = tensor.empty() : tensor<8x96xf16>
    %20 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%18 : tensor<8x96xf32>) outs(%19 : tensor<8x96xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<8x96xf16>
    %expanded = tensor.expand_shape %20 [[0, 1], [2]] output_shape [1, 8, 96] : tensor<8x96xf16> into tensor<1x8x96xf16>
    %21 = tensor.empty() : tensor<1x8x96xf16>
    %22 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded, %arg5 : tensor<1x8x96xf16>, tensor<96xf16>) outs(%21 : tensor<1x8x96xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x96xf16>
    %extracted_slice = tensor.extract_slice %22[0, 0, 0] [1, 8, 32] [1, 1, 1] : tensor<1x8x96xf16> to tensor<1x8x32xf16>
    %extracted_slice_6 = tensor.extract_slice %22[0, 0, 32] [1, 8, 32] [1, 1, 1] : tensor<1x8x96xf16> to tensor<1x8x32xf16>
    %extracted_slice_7 = tensor.extract_slice %22[0, 0, 64] [1, 8, 32] [1, 1, 1] : tensor<1x8x96xf16> to tensor<1x8x32xf16>
    %expanded_8 = tensor.expand_shape %extracted_slice [[0], [1], [2, 3]] output_shape [1, 8, 2, 16] : tensor<1x8x32xf16> into tensor<1x8x2x16xf16>
    %23 = tensor.empty() : tensor<1x2x8x16xf16>
    %transposed_9 = linalg.transpose ins(%expanded_8 : tensor<1x8x2x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) permutation = [0, 2, 1, 3] 
    %expanded_10 = tensor.expand_shape %extracted_slice_6 [[0], [1], [2, 3]] output_shape [1, 8, 2, 16] : tensor<1x8x32xf16> into tensor<1x8x2x16xf16>
    %transposed_11 = linalg.transpose ins(%expanded_10 : tensor<1x8x2x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) permutation = [0, 2, 1, 3] 
    %expanded_12 = tensor.expand_shape %extracted_slice_7 [[0], [1], [2, 3]] output_shape [1, 8, 2, 16] : tensor<1x8x32xf16> into tensor<1x8x2x16xf16>
    %transposed_13 = linalg.transpose ins(%expanded_12 : tensor<1x8x2x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) permutation = [0, 2, 1, 3] 
    %extracted_slice_14 = tensor.extract_slice %transposed_9[0, 0, 0, 0] [1, 2, 8, 8] [1, 1, 1, 1] : tensor<1x2x8x16xf16> to tensor<1x2x8x8xf16>
    %extracted_slice_15 = tensor.extract_slice %transposed_9[0, 0, 0, 8] [1, 2, 8, 8] [1, 1, 1, 1] : tensor<1x2x8x16xf16> to tensor<1x2x8x8xf16>
    %24 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_9, %arg1 : tensor<1x2x8x16xf16>, tensor<8x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x16xf16>
    %25 = tensor.empty() : tensor<1x2x8x8xf16>
    %26 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_15 : tensor<1x2x8x8xf16>) outs(%25 : tensor<1x2x8x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %108 = arith.negf %in : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x8xf16>
    %concat = tensor.concat dim(3) %26, %extracted_slice_14 : (tensor<1x2x8x8xf16>, tensor<1x2x8x8xf16>) -> tensor<1x2x8x16xf16>
    %27 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat, %arg2 : tensor<1x2x8x16xf16>, tensor<8x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x16xf16>
    %28 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%24, %27 : tensor<1x2x8x16xf16>, tensor<1x2x8x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.addf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x16xf16>
    %extracted_slice_16 = tensor.extract_slice %transposed_11[0, 0, 0, 0] [1, 2, 8, 8] [1, 1, 1, 1] : tensor<1x2x8x16xf16> to tensor<1x2x8x8xf16>
    %extracted_slice_17 = tensor.extract_slice %transposed_11[0, 0, 0, 8] [1, 2, 8, 8] [1, 1, 1, 1] : tensor<1x2x8x16xf16> to tensor<1x2x8x8xf16>
    %29 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_11, %arg1 : tensor<1x2x8x16xf16>, tensor<8x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x16xf16>
    %30 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_17 : tensor<1x2x8x8xf16>) outs(%25 : tensor<1x2x8x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %108 = arith.negf %in : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x8xf16>
    %concat_18 = tensor.concat dim(3) %30, %extracted_slice_16 : (tensor<1x2x8x8xf16>, tensor<1x2x8x8xf16>) -> tensor<1x2x8x16xf16>
    %31 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_18, %arg2 : tensor<1x2x8x16xf16>, tensor<8x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x16xf16>
    %32 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29, %31 : tensor<1x2x8x16xf16>, tensor<1x2x8x16xf16>) outs(%23 : tensor<1x2x8x16xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.addf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x16xf16>
    %33 = tensor.empty() : tensor<1x2x16x8xf16>
    %transposed_19 = linalg.transpose ins(%32 : tensor<1x2x8x16xf16>) outs(%33 : tensor<1x2x16x8xf16>) permutation = [0, 1, 3, 2] 
    %collapsed_20 = tensor.collapse_shape %28 [[0, 1], [2], [3]] : tensor<1x2x8x16xf16> into tensor<2x8x16xf16>
    %collapsed_21 = tensor.collapse_shape %transposed_19 [[0, 1], [2], [3]] : tensor<1x2x16x8xf16> into tensor<2x16x8xf16>
    %34 = tensor.empty() : tensor<2x8x8xf32>
    %35 = linalg.fill ins(%cst : f32) outs(%34 : tensor<2x8x8xf32>) -> tensor<2x8x8xf32>
    %36 = linalg.batch_matmul ins(%collapsed_20, %collapsed_21 : tensor<2x8x16xf16>, tensor<2x16x8xf16>) outs(%35 : tensor<2x8x8xf32>) -> tensor<2x8x8xf32>
    %37 = tensor.empty() : tensor<2x8x8xf16>
    %38 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%36 : tensor<2x8x8xf32>) outs(%37 : tensor<2x8x8xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<2x8x8xf16>
    %expanded_22 = tensor.expand_shape %38 [[0, 1], [2], [3]] output_shape [1, 2, 8, 8] : tensor<2x8x8xf16> into tensor<1x2x8x8xf16>
    %39 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_22 : tensor<1x2x8x8xf16>) outs(%25 : tensor<1x2x8x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %108 = arith.divf %in, %cst_5 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x8xf16>
    %40 = tensor.empty() : tensor<8xi64>
    %41 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel"]} outs(%40 : tensor<8xi64>) {
    ^bb0(%out: i64):
      %108 = linalg.index 0 : index
      %109 = arith.index_cast %108 : index to i64
      linalg.yield %109 : i64
    } -> tensor<8xi64>
    %expanded_23 = tensor.expand_shape %41 [[0, 1]] output_shape [1, 8] : tensor<8xi64> into tensor<1x8xi64>
    %expanded_24 = tensor.expand_shape %41 [[0, 1]] output_shape [8, 1] : tensor<8xi64> into tensor<8x1xi64>
    %42 = tensor.empty() : tensor<8x8xi1>
    %43 = linalg.generic {indexing_maps = [#map7, #map8, #map3], iterator_types = ["parallel", "parallel"]} ins(%expanded_23, %expanded_24 : tensor<1x8xi64>, tensor<8x1xi64>) outs(%42 : tensor<8x8xi1>) {
    ^bb0(%in: i64, %in_41: i64, %out: i1):
      %108 = arith.cmpi sgt, %in, %in_41 : i64
      linalg.yield %108 : i1
    } -> tensor<8x8xi1>
    %44 = linalg.generic {indexing_maps = [#map5, #map9, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%43, %cst_2, %39 : tensor<8x8xi1>, tensor<f16>, tensor<1x2x8x8xf16>) outs(%25 : tensor<1x2x8x8xf16>) {
    ^bb0(%in: i1, %in_41: f16, %in_42: f16, %out: f16):
      %108 = arith.select %in, %in_41, %in_42 : f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x8xf16>
    %45 = tensor.empty() : tensor<1x2x8x8xf32>
    %46 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%44 : tensor<1x2x8x8xf16>) outs(%45 : tensor<1x2x8x8xf32>) {
    ^bb0(%in: f16, %out: f32):
      %108 = arith.extf %in : f16 to f32
      linalg.yield %108 : f32
    } -> tensor<1x2x8x8xf32>
    %47 = tensor.empty() : tensor<1x2x8xi64>
    %48 = linalg.fill ins(%c0_i64 : i64) outs(%47 : tensor<1x2x8xi64>) -> tensor<1x2x8xi64>
    %49 = tensor.empty() : tensor<1x2x8xf32>
    %50 = linalg.fill ins(%cst_0 : f32) outs(%49 : tensor<1x2x8xf32>) -> tensor<1x2x8xf32>
    %51:2 = linalg.generic {indexing_maps = [#map4, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%46 : tensor<1x2x8x8xf32>) outs(%50, %48 : tensor<1x2x8xf32>, tensor<1x2x8xi64>) {
    ^bb0(%in: f32, %out: f32, %out_41: i64):
      %108 = linalg.index 3 : index
      %109 = arith.index_cast %108 : index to i64
      %110 = arith.maximumf %in, %out : f32
      %111 = arith.cmpf ogt, %in, %out : f32
      %112 = arith.select %111, %109, %out_41 : i64
      linalg.yield %110, %112 : f32, i64
    } -> (tensor<1x2x8xf32>, tensor<1x2x8xi64>)
    %expanded_25 = tensor.expand_shape %51#0 [[0], [1], [2, 3]] output_shape [1, 2, 8, 1] : tensor<1x2x8xf32> into tensor<1x2x8x1xf32>
    %52 = linalg.generic {indexing_maps = [#map4, #map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%46, %expanded_25 : tensor<1x2x8x8xf32>, tensor<1x2x8x1xf32>) outs(%45 : tensor<1x2x8x8xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %108 = arith.subf %in, %in_41 : f32
      linalg.yield %108 : f32
    } -> tensor<1x2x8x8xf32>
    %53 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%52 : tensor<1x2x8x8xf32>) outs(%45 : tensor<1x2x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = math.exp %in : f32
      linalg.yield %108 : f32
    } -> tensor<1x2x8x8xf32>
    %54 = tensor.empty() : tensor<1x2x8x1xf32>
    %55 = linalg.fill ins(%cst : f32) outs(%54 : tensor<1x2x8x1xf32>) -> tensor<1x2x8x1xf32>
    %56 = linalg.generic {indexing_maps = [#map4, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%53 : tensor<1x2x8x8xf32>) outs(%55 : tensor<1x2x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.addf %in, %out : f32
      linalg.yield %108 : f32
    } -> tensor<1x2x8x1xf32>
    %57 = linalg.generic {indexing_maps = [#map4, #map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%53, %56 : tensor<1x2x8x8xf32>, tensor<1x2x8x1xf32>) outs(%45 : tensor<1x2x8x8xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %108 = arith.divf %in, %in_41 : f32
      linalg.yield %108 : f32
    } -> tensor<1x2x8x8xf32>
    %58 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%57 : tensor<1x2x8x8xf32>) outs(%25 : tensor<1x2x8x8xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<1x2x8x8xf16>
    %collapsed_26 = tensor.collapse_shape %58 [[0, 1], [2], [3]] : tensor<1x2x8x8xf16> into tensor<2x8x8xf16>
    %collapsed_27 = tensor.collapse_shape %transposed_13 [[0, 1], [2], [3]] : tensor<1x2x8x16xf16> into tensor<2x8x16xf16>
    %59 = tensor.empty() : tensor<2x8x16xf32>
    %60 = linalg.fill ins(%cst : f32) outs(%59 : tensor<2x8x16xf32>) -> tensor<2x8x16xf32>
    %61 = linalg.batch_matmul ins(%collapsed_26, %collapsed_27 : tensor<2x8x8xf16>, tensor<2x8x16xf16>) outs(%60 : tensor<2x8x16xf32>) -> tensor<2x8x16xf32>
    %62 = tensor.empty() : tensor<2x8x16xf16>
    %63 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%61 : tensor<2x8x16xf32>) outs(%62 : tensor<2x8x16xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<2x8x16xf16>
    %expanded_28 = tensor.expand_shape %63 [[0, 1], [2], [3]] output_shape [1, 2, 8, 16] : tensor<2x8x16xf16> into tensor<1x2x8x16xf16>
    %64 = tensor.empty() : tensor<1x8x2x16xf16>
    %transposed_29 = linalg.transpose ins(%expanded_28 : tensor<1x2x8x16xf16>) outs(%64 : tensor<1x8x2x16xf16>) permutation = [0, 2, 1, 3] 
    %65 = tensor.empty() : tensor<32x32xf16>
    %66 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg6 : tensor<32x32xi8>) outs(%65 : tensor<32x32xf16>) {
    ^bb0(%in: i8, %out: f16):
      %108 = arith.sitofp %in : i8 to f16
      linalg.yield %108 : f16
    } -> tensor<32x32xf16>
    %transposed_30 = linalg.transpose ins(%66 : tensor<32x32xf16>) outs(%65 : tensor<32x32xf16>) permutation = [1, 0] 
    %collapsed_31 = tensor.collapse_shape %transposed_29 [[0, 1], [2, 3]] : tensor<1x8x2x16xf16> into tensor<8x32xf16>
    %67 = tensor.empty() : tensor<8x32xf32>
    %68 = linalg.fill ins(%cst : f32) outs(%67 : tensor<8x32xf32>) -> tensor<8x32xf32>
    %69 = linalg.matmul ins(%collapsed_31, %transposed_30 : tensor<8x32xf16>, tensor<32x32xf16>) outs(%68 : tensor<8x32xf32>) -> tensor<8x32xf32>
    %70 = tensor.empty() : tensor<8x32xf16>
    %71 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%69 : tensor<8x32xf32>) outs(%70 : tensor<8x32xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<8x32xf16>
    %expanded_32 = tensor.expand_shape %71 [[0, 1], [2]] output_shape [1, 8, 32] : tensor<8x32xf16> into tensor<1x8x32xf16>
    %72 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_32, %arg7 : tensor<1x8x32xf16>, tensor<32xf16>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %73 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %72 : tensor<1x8x32xf16>, tensor<1x8x32xf16>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.addf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %74 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%73 : tensor<1x8x32xf16>) outs(%0 : tensor<1x8x32xf32>) {
    ^bb0(%in: f16, %out: f32):
      %108 = arith.extf %in : f16 to f32
      linalg.yield %108 : f32
    } -> tensor<1x8x32xf32>
    %75 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%74 : tensor<1x8x32xf32>) outs(%0 : tensor<1x8x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %108 : f32
    } -> tensor<1x8x32xf32>
    %76 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%75 : tensor<1x8x32xf32>) outs(%4 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.addf %in, %out : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x1xf32>
    %77 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%76 : tensor<1x8x1xf32>) outs(%3 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.divf %in, %cst_4 : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x1xf32>
    %78 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%77 : tensor<1x8x1xf32>) outs(%3 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.truncf %cst_3 : f64 to f32
      %109 = arith.addf %in, %108 : f32
      linalg.yield %109 : f32
    } -> tensor<1x8x1xf32>
    %79 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%78 : tensor<1x8x1xf32>) outs(%3 : tensor<1x8x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = math.rsqrt %in : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x1xf32>
    %80 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%74, %79 : tensor<1x8x32xf32>, tensor<1x8x1xf32>) outs(%0 : tensor<1x8x32xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %108 = arith.mulf %in, %in_41 : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x32xf32>
    %81 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%80 : tensor<1x8x32xf32>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %82 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%81, %arg8 : tensor<1x8x32xf16>, tensor<32xf16>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %83 = tensor.empty() : tensor<88x32xf16>
    %84 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg9 : tensor<88x32xi8>) outs(%83 : tensor<88x32xf16>) {
    ^bb0(%in: i8, %out: f16):
      %108 = arith.sitofp %in : i8 to f16
      linalg.yield %108 : f16
    } -> tensor<88x32xf16>
    %85 = tensor.empty() : tensor<32x88xf16>
    %transposed_33 = linalg.transpose ins(%84 : tensor<88x32xf16>) outs(%85 : tensor<32x88xf16>) permutation = [1, 0] 
    %collapsed_34 = tensor.collapse_shape %82 [[0, 1], [2]] : tensor<1x8x32xf16> into tensor<8x32xf16>
    %86 = tensor.empty() : tensor<8x88xf32>
    %87 = linalg.fill ins(%cst : f32) outs(%86 : tensor<8x88xf32>) -> tensor<8x88xf32>
    %88 = linalg.matmul ins(%collapsed_34, %transposed_33 : tensor<8x32xf16>, tensor<32x88xf16>) outs(%87 : tensor<8x88xf32>) -> tensor<8x88xf32>
    %89 = tensor.empty() : tensor<8x88xf16>
    %90 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%88 : tensor<8x88xf32>) outs(%89 : tensor<8x88xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<8x88xf16>
    %expanded_35 = tensor.expand_shape %90 [[0, 1], [2]] output_shape [1, 8, 88] : tensor<8x88xf16> into tensor<1x8x88xf16>
    %91 = tensor.empty() : tensor<1x8x88xf16>
    %92 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_35, %arg10 : tensor<1x8x88xf16>, tensor<88xf16>) outs(%91 : tensor<1x8x88xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x88xf16>
    %93 = tensor.empty() : tensor<1x8x88xf32>
    %94 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%92 : tensor<1x8x88xf16>) outs(%93 : tensor<1x8x88xf32>) {
    ^bb0(%in: f16, %out: f32):
      %108 = arith.extf %in : f16 to f32
      linalg.yield %108 : f32
    } -> tensor<1x8x88xf32>
    %95 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%94 : tensor<1x8x88xf32>) outs(%93 : tensor<1x8x88xf32>) {
    ^bb0(%in: f32, %out: f32):
      %108 = arith.negf %in : f32
      %109 = math.exp %108 : f32
      %110 = arith.addf %109, %cst_1 : f32
      %111 = arith.divf %cst_1, %110 : f32
      linalg.yield %111 : f32
    } -> tensor<1x8x88xf32>
    %96 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%94, %95 : tensor<1x8x88xf32>, tensor<1x8x88xf32>) outs(%93 : tensor<1x8x88xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %108 = arith.mulf %in, %in_41 : f32
      linalg.yield %108 : f32
    } -> tensor<1x8x88xf32>
    %97 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%96 : tensor<1x8x88xf32>) outs(%91 : tensor<1x8x88xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<1x8x88xf16>
    %98 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg11 : tensor<88x32xi8>) outs(%83 : tensor<88x32xf16>) {
    ^bb0(%in: i8, %out: f16):
      %108 = arith.sitofp %in : i8 to f16
      linalg.yield %108 : f16
    } -> tensor<88x32xf16>
    %transposed_36 = linalg.transpose ins(%98 : tensor<88x32xf16>) outs(%85 : tensor<32x88xf16>) permutation = [1, 0] 
    %99 = linalg.matmul ins(%collapsed_34, %transposed_36 : tensor<8x32xf16>, tensor<32x88xf16>) outs(%87 : tensor<8x88xf32>) -> tensor<8x88xf32>
    %100 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%99 : tensor<8x88xf32>) outs(%89 : tensor<8x88xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<8x88xf16>
    %expanded_37 = tensor.expand_shape %100 [[0, 1], [2]] output_shape [1, 8, 88] : tensor<8x88xf16> into tensor<1x8x88xf16>
    %101 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_37, %arg12 : tensor<1x8x88xf16>, tensor<88xf16>) outs(%91 : tensor<1x8x88xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x88xf16>
    %102 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%97, %101 : tensor<1x8x88xf16>, tensor<1x8x88xf16>) outs(%91 : tensor<1x8x88xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x88xf16>
    %103 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg13 : tensor<32x88xi8>) outs(%85 : tensor<32x88xf16>) {
    ^bb0(%in: i8, %out: f16):
      %108 = arith.sitofp %in : i8 to f16
      linalg.yield %108 : f16
    } -> tensor<32x88xf16>
    %transposed_38 = linalg.transpose ins(%103 : tensor<32x88xf16>) outs(%83 : tensor<88x32xf16>) permutation = [1, 0] 
    %collapsed_39 = tensor.collapse_shape %102 [[0, 1], [2]] : tensor<1x8x88xf16> into tensor<8x88xf16>
    %104 = linalg.matmul ins(%collapsed_39, %transposed_38 : tensor<8x88xf16>, tensor<88x32xf16>) outs(%68 : tensor<8x32xf32>) -> tensor<8x32xf32>
    %105 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%104 : tensor<8x32xf32>) outs(%70 : tensor<8x32xf16>) {
    ^bb0(%in: f32, %out: f16):
      %108 = arith.truncf %in : f32 to f16
      linalg.yield %108 : f16
    } -> tensor<8x32xf16>
    %expanded_40 = tensor.expand_shape %105 [[0, 1], [2]] output_shape [1, 8, 32] : tensor<8x32xf16> into tensor<1x8x32xf16>
    %106 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_40, %arg14 : tensor<1x8x32xf16>, tensor<32xf16>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.mulf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    %107 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%73, %106 : tensor<1x8x32xf16>, tensor<1x8x32xf16>) outs(%10 : tensor<1x8x32xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %108 = arith.addf %in, %in_41 : f16
      linalg.yield %108 : f16
    } -> tensor<1x8x32xf16>
    return %107 : tensor<1x8x32xf16>
  }
}
