file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(units_test ${sources})
target_link_libraries(units_test PRIVATE branchsmith_harness GTest::gtest_main pugixml::pugixml
                                         rapidcheck)
# Parsing the test frameworks once for each file would be most of the build.
set_target_properties(units_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The report finds its style and script relative to the executable.
set_target_properties(units_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)
add_test(NAME units_test COMMAND units_test)
