ah_library(AHTransforms USES AHAnalysis)
