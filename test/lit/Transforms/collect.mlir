// RUN: ah-opt %s --ah-mixed-mm="target=cpu collect=foo" --ah-pad-mm --ah-mm | not grep ah.variants
// RUN: ah-opt %s --ah-mixed-mm="target=cpu collect=mixed_mm allow-extern=false heuristics=%S/Inputs/first" \
// RUN:   | FileCheck %s --check-prefix=MIXED
// RUN: ah-opt %s --ah-mixed-mm="target=cpu collect=mixed_mm collect-top=1 heuristics=%S/Inputs/first" \
// RUN:   | FileCheck %s --check-prefix=TOP
// RUN: env AH_COLLECT=foo,pad_mm ah-opt %s --ah-pad-mm=heuristics=%S/Inputs/first --ah-mm=backend=cublas \
// RUN:   | FileCheck %s --check-prefix=PAD

// The library call is the reference even where it may not be picked, and the model still decides.
// MIXED: ah.variants "mixed_mm" backend "ah" #ah.features<m = 8, k = 64, n = 32,
// MIXED-SAME: choices ["extern_fallback_mixed_mm", "loops_
// MIXED-SAME: #ah.decision<mixed_mm = loops_m32_n32_k32, learned>
// MIXED: ah.gemm <extern> {{.*}} attributes {input_maps = [{{[^ ]*}}], rhs_immutable}
// MIXED: ah.gemm <loops_m32_n32_k32> {{.*}} #ah.decision<mixed_mm = loops_m32_n32_k32, learned>

// TOP: choices ["extern_fallback_mixed_mm", "loops_m32_n32_k32"] selected 1
func.func @mixed(%a: tensor<8x64xf16>, %w: tensor<64x32xi8> {ah.immutable}, %c: tensor<8x32xf32>)
    -> tensor<8x32xf32> {
  %y = linalg.matmul ins(%a, %w : tensor<8x64xf16>, tensor<64x32xi8>)
      outs(%c : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %y : tensor<8x32xf32>
}

// Only the copy that can fuse into its producer is left out of the timing.
// PAD-LABEL: @dense
// PAD: %[[B:.*]] = math.absf
// PAD: ah.variants "pad_mm" backend "cublas" {{.*}} prepadded_mat1 = "False", prepadded_mat2 = "True"
// PAD-SAME: choices ["orig", "pad"] selected 1 (%arg0, %[[B]], %arg2)
// PAD: ah.gemm <extern> ins({{.*}} : tensor<8x63xf16>, tensor<63x32xf16>)
// PAD: }, {
// PAD: } : tensor<8x63xf16> to tensor<8x64xf16>
// PAD: } {ah.setup} : tensor<63x32xf16> to tensor<64x32xf16>
// PAD: ah.gemm <extern> ins({{.*}} : tensor<8x64xf16>, tensor<64x32xf16>)
func.func @dense(%a: tensor<8x63xf16>, %b: tensor<63x32xf16>, %c: tensor<8x32xf32>) -> tensor<8x32xf32> {
  %abs = math.absf %b : tensor<63x32xf16>
  %y = linalg.matmul ins(%a, %abs : tensor<8x63xf16>, tensor<63x32xf16>)
      outs(%c : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %y : tensor<8x32xf32>
}
