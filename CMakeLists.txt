cmake_minimum_required(VERSION 3.21)
# The CMake packages of LLVM 14 to 16 need C enabled.
project(allocfn VERSION 1.0.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, which need GoogleTest" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
option(ALLOCFN_TOOLS "Build the command line and the plugin" ${PROJECT_IS_TOP_LEVEL})
option(ALLOCFN_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_subdirectory(lib)
if(ALLOCFN_TOOLS)
  add_subdirectory(tools)
endif()
if(ALLOCFN_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(unittests)
endif()
