ah_library(AHCAPI USES AHMatmul)
