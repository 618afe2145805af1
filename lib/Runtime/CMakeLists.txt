ah_library(AHRuntime USES ${CMAKE_DL_LIBS})
