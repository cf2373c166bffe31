# The worker builds the extension itself. This target is never built: it only tells clang-tidy and
# editors how.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import sysconfig; print(sysconfig.get_path('include'), end='')"
  OUTPUT_VARIABLE python_headers)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc ${PROJECT_SOURCE_DIR}/oracles/tensors/*.cc)
add_library(extension_for_tools OBJECT EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(extension_for_tools PRIVATE NDEBUG)
target_include_directories(extension_for_tools SYSTEM PRIVATE ${python_headers}
                           ${Python_SITEARCH}/torch/include)
set_target_properties(extension_for_tools PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
