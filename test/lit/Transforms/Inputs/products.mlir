func.func @mixed(%a: tensor<7x64xf16>, %w: tensor<64x32xi8>, %c: tensor<7x32xf32>) -> tensor<7x32xf32> {
  %y = linalg.matmul ins(%a, %w : tensor<7x64xf16>, tensor<64x32xi8>) outs(%c : tensor<7x32xf32>) -> tensor<7x32xf32>
  return %y : tensor<7x32xf32>
}

func.func @dense(%a: tensor<7x63xf16>, %b: tensor<63x32xf16>, %c: tensor<7x32xf32>) -> tensor<7x32xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<7x63xf16>, tensor<63x32xf16>) outs(%c : tensor<7x32xf32>) -> tensor<7x32xf32>
  return %y : tensor<7x32xf32>
}

func.func @tall(%a: tensor<2048x2047xf16>, %b: tensor<2047x2048xf16>, %c: tensor<2048x2048xf32>) -> tensor<2048x2048xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<2048x2047xf16>, tensor<2047x2048xf16>) outs(%c : tensor<2048x2048xf32>) -> tensor<2048x2048xf32>
  return %y : tensor<2048x2048xf32>
}

func.func @dynamic(%a: tensor<8x?xf16>, %b: tensor<?x32xf16>, %c: tensor<8x32xf32>) -> tensor<8x32xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<8x?xf16>, tensor<?x32xf16>) outs(%c : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %y : tensor<8x32xf32>
}
