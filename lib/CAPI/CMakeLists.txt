ah_library(AHCAPI USES AHPipelines)
