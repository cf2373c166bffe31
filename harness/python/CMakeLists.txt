# Lays the Python package out in the build folder, as links, so that edits need no rebuild.
function(link_into_package source destination)
  cmake_path(GET destination PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${package}/${destination} SYMBOLIC)
endfunction()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} branchsmith/*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  link_into_package(harness/python/${module} ${name})
endforeach()
link_into_package(harness/worker worker)
link_into_package(backends backends)
link_into_package(corpus corpus)
link_into_package(harness/report/page page)
# The worker compiles these against the user's torch.
foreach(folder oracles harness/search harness/worker/native)
  link_into_package(${folder} sources/${folder})
endforeach()

set(metadata ${package}-${PROJECT_VERSION}.dist-info)
file(WRITE ${metadata}/METADATA
     "Metadata-Version: 2.1\nName: branchsmith\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${metadata}/entry_points.txt "[pytest11]\nbranchsmith = branchsmith.pytest_plugin\n")
