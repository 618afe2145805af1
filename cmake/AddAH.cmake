# Headers and flags that every target shares.
add_library(AHOptions INTERFACE)
target_include_directories(AHOptions INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(AHOptions SYSTEM INTERFACE
  ${PROJECT_BINARY_DIR}/include ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_compile_options(AHOptions INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections -fvisibility-inlines-hidden)
target_link_libraries(AHOptions INTERFACE nlohmann_json::nlohmann_json)

# MLIR and LLVM from their static archives. The packages' imported targets lead to the shared
# libraries, which are too large to ship and need z3 and ICU. lld takes archives in any order.
file(GLOB mlir_archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(FILTER mlir_archives EXCLUDE REGEX "Test|Tblgen|Exegesis|Fuzz")
add_library(AHStaticMLIR INTERFACE)
target_link_libraries(AHStaticMLIR INTERFACE
  ${mlir_archives} ZLIB::ZLIB zstd::libzstd_static Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(AHStaticMLIR INTERFACE LINKER:--gc-sections LINKER:--icf=all)

add_custom_target(AHGeneratedHeaders)

# ah_tablegen(ah/Dir/File.td Output.h.inc ARGS...): generates a header beside where the .td's would be.
function(ah_tablegen source output)
  cmake_path(GET source PARENT_PATH folder)
  set(generated ${PROJECT_BINARY_DIR}/include/${folder}/${output})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/${folder})
  add_custom_command(OUTPUT ${generated}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${ARGN} ${PROJECT_SOURCE_DIR}/include/${source}
            -I ${PROJECT_SOURCE_DIR}/include -I ${LLVM_INCLUDE_DIR}
            --write-if-changed -o ${generated} -d ${generated}.d
    DEPENDS ${PROJECT_SOURCE_DIR}/include/${source}
    DEPFILE ${generated}.d)
  string(MAKE_C_IDENTIFIER ${folder}/${output} target)
  add_custom_target(${target} DEPENDS ${generated})
  add_dependencies(AHGeneratedHeaders ${target})
endfunction()

# What a host compiler's code needs. It shares its own MLIR with the layers.
add_library(AHHost INTERFACE)
target_compile_features(AHHost INTERFACE cxx_std_20)
target_include_directories(AHHost INTERFACE $<INSTALL_INTERFACE:include> ${LLVM_INCLUDE_DIRS})
target_link_libraries(AHHost INTERFACE MLIR LLVM)

# ah_library(Name USES layers...): one layer, from the sources in and below the current folder.
function(ah_library name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC
    $<BUILD_INTERFACE:AHOptions> $<INSTALL_INTERFACE:AH::Host> ${ARG_USES})
  add_dependencies(${name} AHGeneratedHeaders)
  set_property(GLOBAL APPEND PROPERTY AH_LIBRARIES ${name})
endfunction()
