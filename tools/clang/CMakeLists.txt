# The analyzer's interface for checkers changes with each release.
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(STATUS "allocfn: no plugin for Clang's analyzer, which needs LLVM 22")
  return()
endif()
# Not cached, so that the plugin is built once the headers have been installed.
find_path(clang_headers clang/StaticAnalyzer/Core/Checker.h
  PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(NOT clang_headers)
  message(STATUS "allocfn: no plugin for Clang's analyzer, which needs Clang's "
    "headers (Debian: libclang-${LLVM_VERSION_MAJOR}-dev)")
  return()
endif()

add_library(AllocFnClang MODULE
  ../plugin/Parameters.cpp
  Checker.cpp
  Lookup.cpp
  Model.cpp
  Rewrite.cpp
  Slots.cpp
  StandIn.cpp)
allocfn_internal(AllocFnClang)
# Clang's own symbols come from the program that loads the plugin.
target_link_libraries(AllocFnClang PRIVATE allocfn)
target_link_options(AllocFnClang PRIVATE
  $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>
  $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
set_target_properties(AllocFnClang PROPERTIES
  PREFIX ""
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(ALLOCFN_INSTALL)
  install(TARGETS AllocFnClang DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
