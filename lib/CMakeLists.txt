# Each layer uses only those above it.
foreach(layer Heuristic Matmul Dialect/AH Analysis Transforms Runtime Codegen Pipelines Runner Eager
              CAPI)
  add_subdirectory(${layer})
endforeach()
