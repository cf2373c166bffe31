cmake_minimum_required(VERSION 3.22)
project(branchsmith VERSION 1.0.0 LANGUAGES CXX)

option(BRANCHSMITH_TESTS "Build the tests" OFF)
option(BRANCHSMITH_SANITIZE "Build with ASan, UBSan and libFuzzer's coverage; needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The driver spends its time waiting for torch, so a short build is worth more than -O2.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O1)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(BRANCHSMITH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                      -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/libraries.cmake)

set(package ${PROJECT_BINARY_DIR}/python/branchsmith)

add_subdirectory(generators)
add_subdirectory(oracles)
add_subdirectory(harness)

if(BRANCHSMITH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  include(GoogleTest)
  add_subdirectory(tests/benchmarks)
  add_subdirectory(tests/fuzz)
  add_subdirectory(tests/generators)
  add_subdirectory(tests/tensors)
  add_subdirectory(tests/units)
  add_subdirectory(tests/with_python)
endif()
