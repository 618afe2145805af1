ah_library(AHMatmul)
