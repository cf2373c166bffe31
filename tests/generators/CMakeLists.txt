file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(generators_test ${sources})
target_link_libraries(generators_test PRIVATE branchsmith_generators GTest::gmock_main fmt::fmt rapidcheck)
# Parsing the test frameworks once for each file would be most of the build.
set_target_properties(generators_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME generators_test COMMAND generators_test)
