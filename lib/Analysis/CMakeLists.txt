ah_library(AHAnalysis USES AHDialect)
