file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(with_python_test ${sources})
target_link_libraries(with_python_test PRIVATE branchsmith_harness GTest::gtest_main)
# A worker finds its Python files relative to the executable.
set_target_properties(with_python_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin
                                                  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME with_python_test COMMAND with_python_test)
