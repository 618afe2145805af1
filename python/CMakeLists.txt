# The build tree has the launcher and the package where an installation has them.
configure_file(ah ${PROJECT_BINARY_DIR}/bin/ah COPYONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/autoheuristic
     ${PROJECT_BINARY_DIR}/lib/python/autoheuristic SYMBOLIC)
