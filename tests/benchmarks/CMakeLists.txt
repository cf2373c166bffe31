add_executable(generator_benchmark generator_benchmark.cc)
target_link_libraries(generator_benchmark PRIVATE branchsmith_generators benchmark::benchmark_main
                                                  fmt::fmt)

add_executable(verdicts verdicts.cc)
target_link_libraries(verdicts PRIVATE branchsmith_harness)
# A worker finds its Python files relative to the executable.
set_target_properties(verdicts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)
