# Finds the C++ libraries. pip cannot install them, so a package build on Debian or Ubuntu unpacks
# those that are missing into its build folder, which needs no root.
set(libraries benchmark CLI11 fmt nlohmann_json pugixml SQLiteCpp tomlplusplus)
set(debian_packages libbenchmark-dev libclang-rt-dev libcli11-dev libfmt-dev libpugixml-dev
                    libsqlite3-dev libsqlitecpp-dev libtomlplusplus-dev nlohmann-json3-dev)

macro(find_libraries)
  set(missing)
  foreach(library IN LISTS libraries)
    find_package(${library} QUIET)
    if(NOT ${library}_FOUND)
      list(APPEND missing ${library})
    endif()
  endforeach()
endmacro()

function(unpack_debian_packages folder)
  file(MAKE_DIRECTORY ${folder}/lists/partial)
  set(own_lists -o Dir::State::Lists=${folder}/lists -o Dir::Cache=${folder})
  execute_process(COMMAND apt-get -qq ${own_lists} update)
  # Their CMake files look for the shared libraries beside them, even for those that are installed.
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C apt-cache ${own_lists} depends --important
                          ${debian_packages} OUTPUT_VARIABLE needs)
  string(REGEX MATCHALL "Depends: lib[^\n]+" needs "${needs}")
  list(TRANSFORM needs REPLACE "^Depends: " "")
  list(FILTER needs EXCLUDE REGEX "^lib(c6|gcc|stdc)")
  execute_process(COMMAND apt-get -qq ${own_lists} download ${debian_packages} ${needs}
                  WORKING_DIRECTORY ${folder})
  file(GLOB archives ${folder}/*.deb)
  foreach(archive IN LISTS archives)
    execute_process(COMMAND dpkg-deb --extract ${archive} ${folder} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endfunction()

find_package(Threads REQUIRED)
find_libraries()
find_program(APT_GET apt-get)
if(missing AND SKBUILD AND APT_GET)
  unpack_debian_packages(${PROJECT_BINARY_DIR}/debian)
  list(APPEND CMAKE_PREFIX_PATH ${PROJECT_BINARY_DIR}/debian/usr)
  find_libraries()
endif()
if(missing)
  list(JOIN missing ", " missing)
  list(JOIN debian_packages " " debian_packages)
  message(FATAL_ERROR "These C++ libraries are missing: ${missing}. Install Debian's "
                      "${debian_packages}, or see docs/install.md for other systems.")
endif()
