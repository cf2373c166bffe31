# libFuzzer comes with Clang's runtime and links with g++ as well. Without it, fuzz is unguided.
set(archive linux/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)
foreach(prefix IN LISTS CMAKE_PREFIX_PATH ITEMS $ENV{CONDA_PREFIX} /usr)
  file(GLOB found ${prefix}/lib/clang/*/lib/${archive} ${prefix}/lib/llvm-*/lib/clang/*/lib/${archive})
  if(found AND NOT BRANCHSMITH_LIBFUZZER)
    list(GET found -1 BRANCHSMITH_LIBFUZZER)
  endif()
endforeach()
if(NOT BRANCHSMITH_LIBFUZZER)
  message(WARNING "libFuzzer was not found; set BRANCHSMITH_LIBFUZZER to its archive")
  return()
endif()

add_executable(branchsmith-engine relay.cc)
target_link_libraries(branchsmith-engine PRIVATE ${BRANCHSMITH_LIBFUZZER} Threads::Threads
                                                 ${CMAKE_DL_LIBS})
set_target_properties(branchsmith-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)
add_dependencies(branchsmith branchsmith-engine)
