ah_library(AHRunner USES AHPipelines AHRuntime)
