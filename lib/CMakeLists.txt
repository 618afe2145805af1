# Each layer uses only those above it.
foreach(layer Heuristic Matmul Dialect/AH Analysis Transforms Codegen Pipelines Runtime Runner CAPI)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()
