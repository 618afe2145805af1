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
  func.func @main(%arg0: tensor<1x16x4096xf16>, %arg1: tensor<16x128xf16>, %arg2: tensor<16x128xf16>, %arg3: tensor<4096xf16>, %arg4: tensor<12288x4096xi8>, %arg5: tensor<12288xf16>, %arg6: tensor<4096x4096xi8>, %arg7: tensor<4096xf16>, %arg8: tensor<4096xf16>, %arg9: tensor<11008x4096xi8>, %arg10: tensor<11008xf16>, %arg11: tensor<11008x4096xi8>, %arg12: tensor<11008xf16>, %arg13: tensor<4096x11008xi8>, %arg14: tensor<4096xf16>) -> tensor<1x16x4096xf16> {
    %c2_i64 = arith.constant 2 : i64
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %cst_2 = arith.constant dense<0xFC00> : tensor<f16>
    %cst_3 = arith.constant 11.313708498984761 : f64
    %cst_4 = arith.constant 1.000000e-05 : f64
    %cst_5 = arith.constant 4.096000e+03 : f32
    %0 = tensor.empty() : tensor<1x16x4096xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x16x4096xf16>) outs(%0 : tensor<1x16x4096xf32>) {
    ^bb0(%in: f16, %out: f32):
      %109 = arith.extf %in : f16 to f32
      linalg.yield %109 : f32
    } -> tensor<1x16x4096xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<1x16x4096xf32>) outs(%0 : tensor<1x16x4096xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %109 : f32
    } -> tensor<1x16x4096xf32>
    %3 = tensor.empty() : tensor<1x16x1xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<1x16x1xf32>) -> tensor<1x16x1xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%2 : tensor<1x16x4096xf32>) outs(%4 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.addf %in, %out : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x1xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<1x16x1xf32>) outs(%3 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.divf %in, %cst_5 : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x16x1xf32>) outs(%3 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.truncf %cst_4 : f64 to f32
      %110 = arith.addf %in, %109 : f32
      linalg.yield %110 : f32
    } -> tensor<1x16x1xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%7 : tensor<1x16x1xf32>) outs(%3 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = math.rsqrt %in : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x1xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %8 : tensor<1x16x4096xf32>, tensor<1x16x1xf32>) outs(%0 : tensor<1x16x4096xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %109 = arith.mulf %in, %in_41 : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x4096xf32>
    %10 = tensor.empty() : tensor<1x16x4096xf16>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<1x16x4096xf32>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %12 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11, %arg3 : tensor<1x16x4096xf16>, tensor<4096xf16>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %13 = tensor.empty() : tensor<12288x4096xf16>
    %14 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg4 : tensor<12288x4096xi8>) outs(%13 : tensor<12288x4096xf16>) {
    ^bb0(%in: i8, %out: f16):
      %109 = arith.sitofp %in : i8 to f16
      linalg.yield %109 : f16
    } -> tensor<12288x4096xf16>
    %15 = tensor.empty() : tensor<4096x12288xf16>
    %transposed = linalg.transpose ins(%14 : tensor<12288x4096xf16>) outs(%15 : tensor<4096x12288xf16>) permutation = [1, 0] 
    %collapsed = tensor.collapse_shape %12 [[0, 1], [2]] : tensor<1x16x4096xf16> into tensor<16x4096xf16>
    %16 = tensor.empty() : tensor<16x12288xf32>
    %17 = linalg.fill ins(%cst : f32) outs(%16 : tensor<16x12288xf32>) -> tensor<16x12288xf32>
    %18 = linalg.matmul ins(%collapsed, %transposed : tensor<16x4096xf16>, tensor<4096x12288xf16>) outs(%17 : tensor<16x12288xf32>) -> tensor<16x12288xf32>
    %19 = tensor.empty() : tensor<16x12288xf16>
    %20 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%18 : tensor<16x12288xf32>) outs(%19 : tensor<16x12288xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<16x12288xf16>
    %expanded = tensor.expand_shape %20 [[0, 1], [2]] output_shape [1, 16, 12288] : tensor<16x12288xf16> into tensor<1x16x12288xf16>
    %21 = tensor.empty() : tensor<1x16x12288xf16>
    %22 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded, %arg5 : tensor<1x16x12288xf16>, tensor<12288xf16>) outs(%21 : tensor<1x16x12288xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x12288xf16>
    %extracted_slice = tensor.extract_slice %22[0, 0, 0] [1, 16, 4096] [1, 1, 1] : tensor<1x16x12288xf16> to tensor<1x16x4096xf16>
    %extracted_slice_6 = tensor.extract_slice %22[0, 0, 4096] [1, 16, 4096] [1, 1, 1] : tensor<1x16x12288xf16> to tensor<1x16x4096xf16>
    %extracted_slice_7 = tensor.extract_slice %22[0, 0, 8192] [1, 16, 4096] [1, 1, 1] : tensor<1x16x12288xf16> to tensor<1x16x4096xf16>
    %expanded_8 = tensor.expand_shape %extracted_slice [[0], [1], [2, 3]] output_shape [1, 16, 32, 128] : tensor<1x16x4096xf16> into tensor<1x16x32x128xf16>
    %23 = tensor.empty() : tensor<1x32x16x128xf16>
    %transposed_9 = linalg.transpose ins(%expanded_8 : tensor<1x16x32x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) permutation = [0, 2, 1, 3] 
    %expanded_10 = tensor.expand_shape %extracted_slice_6 [[0], [1], [2, 3]] output_shape [1, 16, 32, 128] : tensor<1x16x4096xf16> into tensor<1x16x32x128xf16>
    %transposed_11 = linalg.transpose ins(%expanded_10 : tensor<1x16x32x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) permutation = [0, 2, 1, 3] 
    %expanded_12 = tensor.expand_shape %extracted_slice_7 [[0], [1], [2, 3]] output_shape [1, 16, 32, 128] : tensor<1x16x4096xf16> into tensor<1x16x32x128xf16>
    %transposed_13 = linalg.transpose ins(%expanded_12 : tensor<1x16x32x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) permutation = [0, 2, 1, 3] 
    %extracted_slice_14 = tensor.extract_slice %transposed_9[0, 0, 0, 0] [1, 32, 16, 64] [1, 1, 1, 1] : tensor<1x32x16x128xf16> to tensor<1x32x16x64xf16>
    %extracted_slice_15 = tensor.extract_slice %transposed_9[0, 0, 0, 64] [1, 32, 16, 64] [1, 1, 1, 1] : tensor<1x32x16x128xf16> to tensor<1x32x16x64xf16>
    %24 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_9, %arg1 : tensor<1x32x16x128xf16>, tensor<16x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x128xf16>
    %25 = tensor.empty() : tensor<1x32x16x64xf16>
    %26 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_15 : tensor<1x32x16x64xf16>) outs(%25 : tensor<1x32x16x64xf16>) {
    ^bb0(%in: f16, %out: f16):
      %109 = arith.negf %in : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x64xf16>
    %concat = tensor.concat dim(3) %26, %extracted_slice_14 : (tensor<1x32x16x64xf16>, tensor<1x32x16x64xf16>) -> tensor<1x32x16x128xf16>
    %27 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat, %arg2 : tensor<1x32x16x128xf16>, tensor<16x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x128xf16>
    %28 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%24, %27 : tensor<1x32x16x128xf16>, tensor<1x32x16x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.addf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x128xf16>
    %extracted_slice_16 = tensor.extract_slice %transposed_11[0, 0, 0, 0] [1, 32, 16, 64] [1, 1, 1, 1] : tensor<1x32x16x128xf16> to tensor<1x32x16x64xf16>
    %extracted_slice_17 = tensor.extract_slice %transposed_11[0, 0, 0, 64] [1, 32, 16, 64] [1, 1, 1, 1] : tensor<1x32x16x128xf16> to tensor<1x32x16x64xf16>
    %29 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_11, %arg1 : tensor<1x32x16x128xf16>, tensor<16x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x128xf16>
    %30 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_17 : tensor<1x32x16x64xf16>) outs(%25 : tensor<1x32x16x64xf16>) {
    ^bb0(%in: f16, %out: f16):
      %109 = arith.negf %in : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x64xf16>
    %concat_18 = tensor.concat dim(3) %30, %extracted_slice_16 : (tensor<1x32x16x64xf16>, tensor<1x32x16x64xf16>) -> tensor<1x32x16x128xf16>
    %31 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_18, %arg2 : tensor<1x32x16x128xf16>, tensor<16x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x128xf16>
    %32 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29, %31 : tensor<1x32x16x128xf16>, tensor<1x32x16x128xf16>) outs(%23 : tensor<1x32x16x128xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.addf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x128xf16>
    %33 = tensor.empty() : tensor<1x32x128x16xf16>
    %transposed_19 = linalg.transpose ins(%32 : tensor<1x32x16x128xf16>) outs(%33 : tensor<1x32x128x16xf16>) permutation = [0, 1, 3, 2] 
    %collapsed_20 = tensor.collapse_shape %28 [[0, 1], [2], [3]] : tensor<1x32x16x128xf16> into tensor<32x16x128xf16>
    %collapsed_21 = tensor.collapse_shape %transposed_19 [[0, 1], [2], [3]] : tensor<1x32x128x16xf16> into tensor<32x128x16xf16>
    %34 = tensor.empty() : tensor<32x16x16xf32>
    %35 = linalg.fill ins(%cst : f32) outs(%34 : tensor<32x16x16xf32>) -> tensor<32x16x16xf32>
    %36 = linalg.batch_matmul ins(%collapsed_20, %collapsed_21 : tensor<32x16x128xf16>, tensor<32x128x16xf16>) outs(%35 : tensor<32x16x16xf32>) -> tensor<32x16x16xf32>
    %37 = tensor.empty() : tensor<32x16x16xf16>
    %38 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%36 : tensor<32x16x16xf32>) outs(%37 : tensor<32x16x16xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<32x16x16xf16>
    %expanded_22 = tensor.expand_shape %38 [[0, 1], [2], [3]] output_shape [1, 32, 16, 16] : tensor<32x16x16xf16> into tensor<1x32x16x16xf16>
    %39 = tensor.empty() : tensor<1x32x16x16xf16>
    %40 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_22 : tensor<1x32x16x16xf16>) outs(%39 : tensor<1x32x16x16xf16>) {
    ^bb0(%in: f16, %out: f16):
      %109 = arith.truncf %cst_3 : f64 to f16
      %110 = arith.divf %in, %109 : f16
      linalg.yield %110 : f16
    } -> tensor<1x32x16x16xf16>
    %41 = tensor.empty() : tensor<16xi64>
    %42 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel"]} outs(%41 : tensor<16xi64>) {
    ^bb0(%out: i64):
      %109 = linalg.index 0 : index
      %110 = arith.index_cast %109 : index to i64
      linalg.yield %110 : i64
    } -> tensor<16xi64>
    %expanded_23 = tensor.expand_shape %42 [[0, 1]] output_shape [1, 16] : tensor<16xi64> into tensor<1x16xi64>
    %expanded_24 = tensor.expand_shape %42 [[0, 1]] output_shape [16, 1] : tensor<16xi64> into tensor<16x1xi64>
    %43 = tensor.empty() : tensor<16x16xi1>
    %44 = linalg.generic {indexing_maps = [#map7, #map8, #map3], iterator_types = ["parallel", "parallel"]} ins(%expanded_23, %expanded_24 : tensor<1x16xi64>, tensor<16x1xi64>) outs(%43 : tensor<16x16xi1>) {
    ^bb0(%in: i64, %in_41: i64, %out: i1):
      %109 = arith.cmpi sgt, %in, %in_41 : i64
      linalg.yield %109 : i1
    } -> tensor<16x16xi1>
    %45 = linalg.generic {indexing_maps = [#map5, #map9, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%44, %cst_2, %40 : tensor<16x16xi1>, tensor<f16>, tensor<1x32x16x16xf16>) outs(%39 : tensor<1x32x16x16xf16>) {
    ^bb0(%in: i1, %in_41: f16, %in_42: f16, %out: f16):
      %109 = arith.select %in, %in_41, %in_42 : f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x16xf16>
    %46 = tensor.empty() : tensor<1x32x16x16xf32>
    %47 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%45 : tensor<1x32x16x16xf16>) outs(%46 : tensor<1x32x16x16xf32>) {
    ^bb0(%in: f16, %out: f32):
      %109 = arith.extf %in : f16 to f32
      linalg.yield %109 : f32
    } -> tensor<1x32x16x16xf32>
    %48 = tensor.empty() : tensor<1x32x16xi64>
    %49 = linalg.fill ins(%c0_i64 : i64) outs(%48 : tensor<1x32x16xi64>) -> tensor<1x32x16xi64>
    %50 = tensor.empty() : tensor<1x32x16xf32>
    %51 = linalg.fill ins(%cst_0 : f32) outs(%50 : tensor<1x32x16xf32>) -> tensor<1x32x16xf32>
    %52:2 = linalg.generic {indexing_maps = [#map4, #map10, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%47 : tensor<1x32x16x16xf32>) outs(%51, %49 : tensor<1x32x16xf32>, tensor<1x32x16xi64>) {
    ^bb0(%in: f32, %out: f32, %out_41: i64):
      %109 = linalg.index 3 : index
      %110 = arith.index_cast %109 : index to i64
      %111 = arith.maximumf %in, %out : f32
      %112 = arith.cmpf ogt, %in, %out : f32
      %113 = arith.select %112, %110, %out_41 : i64
      linalg.yield %111, %113 : f32, i64
    } -> (tensor<1x32x16xf32>, tensor<1x32x16xi64>)
    %expanded_25 = tensor.expand_shape %52#0 [[0], [1], [2, 3]] output_shape [1, 32, 16, 1] : tensor<1x32x16xf32> into tensor<1x32x16x1xf32>
    %53 = linalg.generic {indexing_maps = [#map4, #map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%47, %expanded_25 : tensor<1x32x16x16xf32>, tensor<1x32x16x1xf32>) outs(%46 : tensor<1x32x16x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %109 = arith.subf %in, %in_41 : f32
      linalg.yield %109 : f32
    } -> tensor<1x32x16x16xf32>
    %54 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%53 : tensor<1x32x16x16xf32>) outs(%46 : tensor<1x32x16x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = math.exp %in : f32
      linalg.yield %109 : f32
    } -> tensor<1x32x16x16xf32>
    %55 = tensor.empty() : tensor<1x32x16x1xf32>
    %56 = linalg.fill ins(%cst : f32) outs(%55 : tensor<1x32x16x1xf32>) -> tensor<1x32x16x1xf32>
    %57 = linalg.generic {indexing_maps = [#map4, #map11], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%54 : tensor<1x32x16x16xf32>) outs(%56 : tensor<1x32x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.addf %in, %out : f32
      linalg.yield %109 : f32
    } -> tensor<1x32x16x1xf32>
    %58 = linalg.generic {indexing_maps = [#map4, #map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%54, %57 : tensor<1x32x16x16xf32>, tensor<1x32x16x1xf32>) outs(%46 : tensor<1x32x16x16xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %109 = arith.divf %in, %in_41 : f32
      linalg.yield %109 : f32
    } -> tensor<1x32x16x16xf32>
    %59 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%58 : tensor<1x32x16x16xf32>) outs(%39 : tensor<1x32x16x16xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<1x32x16x16xf16>
    %collapsed_26 = tensor.collapse_shape %59 [[0, 1], [2], [3]] : tensor<1x32x16x16xf16> into tensor<32x16x16xf16>
    %collapsed_27 = tensor.collapse_shape %transposed_13 [[0, 1], [2], [3]] : tensor<1x32x16x128xf16> into tensor<32x16x128xf16>
    %60 = tensor.empty() : tensor<32x16x128xf32>
    %61 = linalg.fill ins(%cst : f32) outs(%60 : tensor<32x16x128xf32>) -> tensor<32x16x128xf32>
    %62 = linalg.batch_matmul ins(%collapsed_26, %collapsed_27 : tensor<32x16x16xf16>, tensor<32x16x128xf16>) outs(%61 : tensor<32x16x128xf32>) -> tensor<32x16x128xf32>
    %63 = tensor.empty() : tensor<32x16x128xf16>
    %64 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%62 : tensor<32x16x128xf32>) outs(%63 : tensor<32x16x128xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<32x16x128xf16>
    %expanded_28 = tensor.expand_shape %64 [[0, 1], [2], [3]] output_shape [1, 32, 16, 128] : tensor<32x16x128xf16> into tensor<1x32x16x128xf16>
    %65 = tensor.empty() : tensor<1x16x32x128xf16>
    %transposed_29 = linalg.transpose ins(%expanded_28 : tensor<1x32x16x128xf16>) outs(%65 : tensor<1x16x32x128xf16>) permutation = [0, 2, 1, 3] 
    %66 = tensor.empty() : tensor<4096x4096xf16>
    %67 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg6 : tensor<4096x4096xi8>) outs(%66 : tensor<4096x4096xf16>) {
    ^bb0(%in: i8, %out: f16):
      %109 = arith.sitofp %in : i8 to f16
      linalg.yield %109 : f16
    } -> tensor<4096x4096xf16>
    %transposed_30 = linalg.transpose ins(%67 : tensor<4096x4096xf16>) outs(%66 : tensor<4096x4096xf16>) permutation = [1, 0] 
    %collapsed_31 = tensor.collapse_shape %transposed_29 [[0, 1], [2, 3]] : tensor<1x16x32x128xf16> into tensor<16x4096xf16>
    %68 = tensor.empty() : tensor<16x4096xf32>
    %69 = linalg.fill ins(%cst : f32) outs(%68 : tensor<16x4096xf32>) -> tensor<16x4096xf32>
    %70 = linalg.matmul ins(%collapsed_31, %transposed_30 : tensor<16x4096xf16>, tensor<4096x4096xf16>) outs(%69 : tensor<16x4096xf32>) -> tensor<16x4096xf32>
    %71 = tensor.empty() : tensor<16x4096xf16>
    %72 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%70 : tensor<16x4096xf32>) outs(%71 : tensor<16x4096xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<16x4096xf16>
    %expanded_32 = tensor.expand_shape %72 [[0, 1], [2]] output_shape [1, 16, 4096] : tensor<16x4096xf16> into tensor<1x16x4096xf16>
    %73 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_32, %arg7 : tensor<1x16x4096xf16>, tensor<4096xf16>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %74 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %73 : tensor<1x16x4096xf16>, tensor<1x16x4096xf16>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.addf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %75 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%74 : tensor<1x16x4096xf16>) outs(%0 : tensor<1x16x4096xf32>) {
    ^bb0(%in: f16, %out: f32):
      %109 = arith.extf %in : f16 to f32
      linalg.yield %109 : f32
    } -> tensor<1x16x4096xf32>
    %76 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%75 : tensor<1x16x4096xf32>) outs(%0 : tensor<1x16x4096xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = math.fpowi %in, %c2_i64 : f32, i64
      linalg.yield %109 : f32
    } -> tensor<1x16x4096xf32>
    %77 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%76 : tensor<1x16x4096xf32>) outs(%4 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.addf %in, %out : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x1xf32>
    %78 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%77 : tensor<1x16x1xf32>) outs(%3 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.divf %in, %cst_5 : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x1xf32>
    %79 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%78 : tensor<1x16x1xf32>) outs(%3 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.truncf %cst_4 : f64 to f32
      %110 = arith.addf %in, %109 : f32
      linalg.yield %110 : f32
    } -> tensor<1x16x1xf32>
    %80 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%79 : tensor<1x16x1xf32>) outs(%3 : tensor<1x16x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = math.rsqrt %in : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x1xf32>
    %81 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%75, %80 : tensor<1x16x4096xf32>, tensor<1x16x1xf32>) outs(%0 : tensor<1x16x4096xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %109 = arith.mulf %in, %in_41 : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x4096xf32>
    %82 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%81 : tensor<1x16x4096xf32>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %83 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%82, %arg8 : tensor<1x16x4096xf16>, tensor<4096xf16>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %84 = tensor.empty() : tensor<11008x4096xf16>
    %85 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg9 : tensor<11008x4096xi8>) outs(%84 : tensor<11008x4096xf16>) {
    ^bb0(%in: i8, %out: f16):
      %109 = arith.sitofp %in : i8 to f16
      linalg.yield %109 : f16
    } -> tensor<11008x4096xf16>
    %86 = tensor.empty() : tensor<4096x11008xf16>
    %transposed_33 = linalg.transpose ins(%85 : tensor<11008x4096xf16>) outs(%86 : tensor<4096x11008xf16>) permutation = [1, 0] 
    %collapsed_34 = tensor.collapse_shape %83 [[0, 1], [2]] : tensor<1x16x4096xf16> into tensor<16x4096xf16>
    %87 = tensor.empty() : tensor<16x11008xf32>
    %88 = linalg.fill ins(%cst : f32) outs(%87 : tensor<16x11008xf32>) -> tensor<16x11008xf32>
    %89 = linalg.matmul ins(%collapsed_34, %transposed_33 : tensor<16x4096xf16>, tensor<4096x11008xf16>) outs(%88 : tensor<16x11008xf32>) -> tensor<16x11008xf32>
    %90 = tensor.empty() : tensor<16x11008xf16>
    %91 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%89 : tensor<16x11008xf32>) outs(%90 : tensor<16x11008xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<16x11008xf16>
    %expanded_35 = tensor.expand_shape %91 [[0, 1], [2]] output_shape [1, 16, 11008] : tensor<16x11008xf16> into tensor<1x16x11008xf16>
    %92 = tensor.empty() : tensor<1x16x11008xf16>
    %93 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_35, %arg10 : tensor<1x16x11008xf16>, tensor<11008xf16>) outs(%92 : tensor<1x16x11008xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x11008xf16>
    %94 = tensor.empty() : tensor<1x16x11008xf32>
    %95 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%93 : tensor<1x16x11008xf16>) outs(%94 : tensor<1x16x11008xf32>) {
    ^bb0(%in: f16, %out: f32):
      %109 = arith.extf %in : f16 to f32
      linalg.yield %109 : f32
    } -> tensor<1x16x11008xf32>
    %96 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95 : tensor<1x16x11008xf32>) outs(%94 : tensor<1x16x11008xf32>) {
    ^bb0(%in: f32, %out: f32):
      %109 = arith.negf %in : f32
      %110 = math.exp %109 : f32
      %111 = arith.addf %110, %cst_1 : f32
      %112 = arith.divf %cst_1, %111 : f32
      linalg.yield %112 : f32
    } -> tensor<1x16x11008xf32>
    %97 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95, %96 : tensor<1x16x11008xf32>, tensor<1x16x11008xf32>) outs(%94 : tensor<1x16x11008xf32>) {
    ^bb0(%in: f32, %in_41: f32, %out: f32):
      %109 = arith.mulf %in, %in_41 : f32
      linalg.yield %109 : f32
    } -> tensor<1x16x11008xf32>
    %98 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%97 : tensor<1x16x11008xf32>) outs(%92 : tensor<1x16x11008xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<1x16x11008xf16>
    %99 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg11 : tensor<11008x4096xi8>) outs(%84 : tensor<11008x4096xf16>) {
    ^bb0(%in: i8, %out: f16):
      %109 = arith.sitofp %in : i8 to f16
      linalg.yield %109 : f16
    } -> tensor<11008x4096xf16>
    %transposed_36 = linalg.transpose ins(%99 : tensor<11008x4096xf16>) outs(%86 : tensor<4096x11008xf16>) permutation = [1, 0] 
    %100 = linalg.matmul ins(%collapsed_34, %transposed_36 : tensor<16x4096xf16>, tensor<4096x11008xf16>) outs(%88 : tensor<16x11008xf32>) -> tensor<16x11008xf32>
    %101 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%100 : tensor<16x11008xf32>) outs(%90 : tensor<16x11008xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<16x11008xf16>
    %expanded_37 = tensor.expand_shape %101 [[0, 1], [2]] output_shape [1, 16, 11008] : tensor<16x11008xf16> into tensor<1x16x11008xf16>
    %102 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_37, %arg12 : tensor<1x16x11008xf16>, tensor<11008xf16>) outs(%92 : tensor<1x16x11008xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x11008xf16>
    %103 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%98, %102 : tensor<1x16x11008xf16>, tensor<1x16x11008xf16>) outs(%92 : tensor<1x16x11008xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x11008xf16>
    %104 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%arg13 : tensor<4096x11008xi8>) outs(%86 : tensor<4096x11008xf16>) {
    ^bb0(%in: i8, %out: f16):
      %109 = arith.sitofp %in : i8 to f16
      linalg.yield %109 : f16
    } -> tensor<4096x11008xf16>
    %transposed_38 = linalg.transpose ins(%104 : tensor<4096x11008xf16>) outs(%84 : tensor<11008x4096xf16>) permutation = [1, 0] 
    %collapsed_39 = tensor.collapse_shape %103 [[0, 1], [2]] : tensor<1x16x11008xf16> into tensor<16x11008xf16>
    %105 = linalg.matmul ins(%collapsed_39, %transposed_38 : tensor<16x11008xf16>, tensor<11008x4096xf16>) outs(%69 : tensor<16x4096xf32>) -> tensor<16x4096xf32>
    %106 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%105 : tensor<16x4096xf32>) outs(%71 : tensor<16x4096xf16>) {
    ^bb0(%in: f32, %out: f16):
      %109 = arith.truncf %in : f32 to f16
      linalg.yield %109 : f16
    } -> tensor<16x4096xf16>
    %expanded_40 = tensor.expand_shape %106 [[0, 1], [2]] output_shape [1, 16, 4096] : tensor<16x4096xf16> into tensor<1x16x4096xf16>
    %107 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_40, %arg14 : tensor<1x16x4096xf16>, tensor<4096xf16>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.mulf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    %108 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%74, %107 : tensor<1x16x4096xf16>, tensor<1x16x4096xf16>) outs(%10 : tensor<1x16x4096xf16>) {
    ^bb0(%in: f16, %in_41: f16, %out: f16):
      %109 = arith.addf %in, %in_41 : f16
      linalg.yield %109 : f16
    } -> tensor<1x16x4096xf16>
    return %108 : tensor<1x16x4096xf16>
  }
}
