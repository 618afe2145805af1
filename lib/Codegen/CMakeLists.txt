ah_library(AHCodegen USES AHTransforms)
