ah_library(AHMatmul USES AHHeuristic)
