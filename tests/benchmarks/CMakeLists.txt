add_executable(generator_benchmark generator_benchmark.cc)
target_link_libraries(generator_benchmark PRIVATE branchsmith_generators benchmark::benchmark_main
                                                  fmt::fmt)
