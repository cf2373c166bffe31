cmake_minimum_required(VERSION 3.22)
project(branchsmith VERSION 0.5.0 LANGUAGES CXX)

option(BRANCHSMITH_TESTS "Build the tests" OFF)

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
  add_subdirectory(tests/generators)
  add_subdirectory(tests/units)
  add_subdirectory(tests/with_python)
endif()
