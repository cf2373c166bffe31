file(GLOB sources CONFIGURE_DEPENDS *.cc constructs/*.cc)
add_library(branchsmith_generators STATIC ${sources})
target_include_directories(branchsmith_generators PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(branchsmith_generators PRIVATE fmt::fmt)
# The files are small, so parsing the standard headers once for each would be most of the build.
set_target_properties(branchsmith_generators PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
