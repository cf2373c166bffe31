# Lays the Python package out: as copies in a wheel, and otherwise in the build folder as links, so
# that edits need no rebuild.
function(add_to_package source destination)
  set(source ${PROJECT_SOURCE_DIR}/${source})
  if(NOT SKBUILD)
    cmake_path(GET destination PARENT_PATH folder)
    file(MAKE_DIRECTORY ${package}/${folder})
    file(CREATE_LINK ${source} ${package}/${destination} SYMBOLIC)
  elseif(IS_DIRECTORY ${source})
    install(DIRECTORY ${source}/ DESTINATION branchsmith/${destination}
            REGEX "/(__pycache__|CMakeLists.txt)$" EXCLUDE ${ARGN})
  else()
    install(FILES ${source} DESTINATION branchsmith)
  endif()
endfunction()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} branchsmith/*.py
     branchsmith/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  add_to_package(harness/python/${module} ${name})
endforeach()
add_to_package(harness/worker worker PATTERN native EXCLUDE)
add_to_package(backends backends)
add_to_package(corpus corpus)
add_to_package(harness/report/page page)
# The worker compiles these against the user's torch.
foreach(folder oracles harness/explore harness/timer harness/worker/native)
  add_to_package(${folder} sources/${folder})
endforeach()

if(SKBUILD)
  include(binaries.cmake)
else()
  file(GLOB older ${package}-*.dist-info)
  file(REMOVE_RECURSE ${package}-${PROJECT_VERSION}.dist-info ${older})
  set(metadata ${package}-${PROJECT_VERSION}.dist-info)
  file(WRITE ${metadata}/METADATA
       "Metadata-Version: 2.1\nName: branchsmith\nVersion: ${PROJECT_VERSION}\n")
  file(WRITE ${metadata}/entry_points.txt "[pytest11]\nbranchsmith = branchsmith.pytest_plugin\n")
endif()
