# libFuzzer programs for the readers of users' files. Only scripts/fuzz builds them.
set(lib ${PROJECT_SOURCE_DIR}/lib)
file(GLOB readers CONFIGURE_DEPENDS ${lib}/Heuristic/*.cpp ${lib}/Matmul/*.cpp)
add_library(AHInstrumented STATIC EXCLUDE_FROM_ALL
  ${readers} ${lib}/CAPI/Learning.cpp ${lib}/Runner/Npy.cpp ${lib}/Runner/Signature.cpp)
set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(AHInstrumented PUBLIC ${checks} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(AHInstrumented PUBLIC ${checks})
target_link_libraries(AHInstrumented PUBLIC AHOptions AHStaticMLIR)
# Or clang-tidy would check these sources twice.
set_target_properties(AHInstrumented PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(format Log Model Npy)
  add_executable(${format}Fuzzer EXCLUDE_FROM_ALL ${format}Fuzzer.cpp)
  target_link_libraries(${format}Fuzzer PRIVATE AHInstrumented)
  set_target_properties(${format}Fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
