ah_library(AHPipelines USES AHCodegen AHTransforms)
