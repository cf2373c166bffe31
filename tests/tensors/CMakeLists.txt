# ci/sanitize runs every test that is listed, and LibTorch is not built with the sanitizers.
if(BRANCHSMITH_SANITIZE)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
set(torch ${Python_SITEARCH}/torch)
set(torch_libraries ${torch}/lib/libtorch_cpu.so ${torch}/lib/libc10.so)

include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_INCLUDES ${torch}/include)
set(CMAKE_REQUIRED_LIBRARIES ${torch_libraries})
# A function that returns a string also shows whether the two sides have one C++ ABI.
check_cxx_source_compiles(
  "#include <ATen/Parallel.h>
   int main() { return at::get_parallel_info().empty(); }" BRANCHSMITH_LINKS_LIBTORCH)
if(NOT BRANCHSMITH_LINKS_LIBTORCH)
  message(STATUS "tensors_test is skipped: the LibTorch in ${torch} cannot be linked")
  # Asked again next time, since torch may have been installed by then.
  unset(BRANCHSMITH_LINKS_LIBTORCH CACHE)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc ${PROJECT_SOURCE_DIR}/oracles/tensors/*.cc)
add_executable(tensors_test ${sources})
target_include_directories(tensors_test SYSTEM PRIVATE ${torch}/include)
# As torch and the worker's extension are built.
target_compile_definitions(tensors_test PRIVATE NDEBUG)
# Optimising would take far longer than the tests do.
target_compile_options(tensors_test PRIVATE -O0)
target_link_libraries(tensors_test PRIVATE ${torch_libraries} GTest::gtest_main rapidcheck)
# Parsing ATen and the test frameworks once for each file would be most of the build.
set_target_properties(tensors_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME tensors_test COMMAND tensors_test)
