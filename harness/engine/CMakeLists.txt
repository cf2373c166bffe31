# libFuzzer comes with Clang's runtime and links with g++ as well. Without it, fuzz is unguided.
set(archive linux/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib/clang/*/lib/${archive} OUTPUT_VARIABLE in_prefixes)
foreach(pattern IN LISTS in_prefixes ITEMS /usr/lib/llvm-*/lib/clang/*/lib/${archive})
  file(GLOB found ${pattern})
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
