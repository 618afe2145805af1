# One library holds every layer, MLIR and the programs' logic; the programs only call into it.
get_property(layers GLOBAL PROPERTY AH_LIBRARIES)
file(GLOB program_sources CONFIGURE_DEPENDS */*Main.cpp)
add_library(AH SHARED ${program_sources})
foreach(layer ${layers})
  target_sources(AH PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
add_dependencies(AH ${layers})
target_compile_definitions(AH PRIVATE AH_VERSION="${PROJECT_VERSION}")
target_link_libraries(AH PRIVATE AHOptions AHStaticMLIR)
target_link_options(AH PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)

# All that code which was compiled ahead of time needs.
add_library(AHSharedRuntime SHARED $<TARGET_OBJECTS:AHRuntime>)
set_target_properties(AHSharedRuntime PROPERTIES OUTPUT_NAME AHRuntime LINKER_LANGUAGE CXX)
target_link_libraries(AHSharedRuntime PRIVATE ${CMAKE_DL_LIBS})
target_link_options(AHSharedRuntime PRIVATE LINKER:--gc-sections
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)

# For a stock mlir-opt, whose shared MLIR it uses.
add_library(AHPlugin MODULE plugin/Plugin.cpp)
set_target_properties(AHPlugin PROPERTIES EXPORT_NAME Plugin)
target_link_libraries(AHPlugin PRIVATE AHPipelines MLIR LLVM)
target_link_options(AHPlugin PRIVATE LINKER:--no-undefined)

function(ah_program name entry)
  add_executable(${name} Main.c)
  target_compile_definitions(${name} PRIVATE AH_MAIN=${entry})
  target_link_libraries(${name} PRIVATE AH)
endfunction()

ah_program(ah-opt ahOptMain)
ah_program(ah-runner ahRunnerMain)
