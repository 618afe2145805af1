ah_library(AHCodegen USES AHDialect)
