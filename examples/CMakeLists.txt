# Host compilers on an installation:  cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(AutoHeuristicExamples LANGUAGES C CXX)

find_package(AH 0.1 REQUIRED)

add_executable(compile-to-ptx CompileToPtx.cpp)
target_link_libraries(compile-to-ptx PRIVATE AH::Pipelines)
target_compile_definitions(compile-to-ptx PRIVATE HEURISTICS_DIR="${AH_HEURISTICS_DIR}")

add_executable(own-decision OwnDecision.cpp)
target_link_libraries(own-decision PRIVATE AH::Dialect)

add_executable(own-timing OwnTiming.cpp)
target_link_libraries(own-timing PRIVATE AH::Transforms)

# MLIR's C API comes only as an archive. Its target would add a second, static copy of MLIR.
add_executable(list-decisions list_decisions.c)
target_link_libraries(list-decisions PRIVATE $<TARGET_FILE:MLIRCAPIIR> AH::CAPI)
target_compile_definitions(list-decisions PRIVATE HEURISTICS_DIR="${AH_HEURISTICS_DIR}")
