ah_library(AHHeuristic)

# Where an installation has the shipped models.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/autoheuristic)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/heuristics ${PROJECT_BINARY_DIR}/share/autoheuristic/heuristics SYMBOLIC)
