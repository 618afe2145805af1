# The installed tree is relocatable. Beside the product it holds what can only run on a GPU host.
get_directory_property(tools DIRECTORY tools BUILDSYSTEM_TARGETS)
install(TARGETS ${tools})
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/ah TYPE BIN OPTIONAL)

set(no_caches PATTERN __pycache__ EXCLUDE)
install(DIRECTORY python/autoheuristic DESTINATION lib/python OPTIONAL ${no_caches})
install(DIRECTORY heuristics DESTINATION share/autoheuristic OPTIONAL)
install(DIRECTORY bench docs kernels DESTINATION . OPTIONAL USE_SOURCE_PERMISSIONS ${no_caches})
install(DIRECTORY test/corpus test/gpu DESTINATION test OPTIONAL ${no_caches})
install(FILES test/conftest.py DESTINATION test)
install(FILES CHANGELOG.md LICENSE README.md pytest.ini DESTINATION . OPTIONAL)
