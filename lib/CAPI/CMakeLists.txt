# The client's modules must come from the same copy of LLVM that reads them.
if(NOT TARGET LLVM)
  message(STATUS "allocfn: no C API, since this LLVM has no shared libLLVM")
  return()
endif()

add_library(allocfn-c SHARED Facts.cpp Queries.cpp)
add_library(allocfn::c ALIAS allocfn-c)
allocfn_internal(allocfn-c)
target_include_directories(allocfn-c PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(allocfn-c PUBLIC allocfn::LLVM PRIVATE allocfn-core)
target_link_options(allocfn-c PRIVATE
  $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
set_target_properties(allocfn-c PROPERTIES
  EXPORT_NAME c
  # A client need not enable C++.
  INTERFACE_COMPILE_FEATURES ""
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(ALLOCFN_INSTALL)
  install(TARGETS allocfn-c EXPORT allocfnTargets)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/allocfn-c TYPE INCLUDE)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # Built only if the parent links it.
  set_target_properties(allocfn-c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
