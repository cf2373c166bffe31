add_library(branchsmith-timer MODULE timer.cc yardstick.cc)
# The same in every kind of build, or the yardstick of a stored baseline would be another.
target_compile_options(branchsmith-timer PRIVATE -O1)
target_link_libraries(branchsmith-timer PRIVATE benchmark::benchmark)
set_target_properties(branchsmith-timer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}/bin)
add_dependencies(branchsmith branchsmith-timer)
