add_executable(allocfn-tool
  allocfn/CallJson.cpp
  allocfn/Clang.cpp
  allocfn/Compiler.cpp
  allocfn/Containers.cpp
  allocfn/Copies.cpp
  allocfn/Crash.cpp
  allocfn/Database.cpp
  allocfn/EntryJson.cpp
  allocfn/Export.cpp
  allocfn/Flags.cpp
  allocfn/Infer.cpp
  allocfn/Input.cpp
  allocfn/List.cpp
  allocfn/Main.cpp
  allocfn/Modules.cpp
  allocfn/Output.cpp
  allocfn/Recompile.cpp
  allocfn/Report.cpp
  allocfn/Scan.cpp
  allocfn/ScanReport.cpp
  allocfn/Worker.cpp
  allocfn/WrongInput.cpp)
allocfn_internal(allocfn-tool)
target_link_libraries(allocfn-tool PRIVATE allocfn)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(allocfn-tool PRIVATE
  ALLOCFN_VERSION="${PROJECT_VERSION}"
  ALLOCFN_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}"
  ALLOCFN_BIN_TO_LIB="${bin_to_lib}")
set_target_properties(allocfn-tool PROPERTIES
  OUTPUT_NAME allocfn
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(ALLOCFN_INSTALL)
  install(TARGETS allocfn-tool)
endif()

# A plugin with its own copy of LLVM's static libraries aborts its host.
if(NOT TARGET LLVM)
  message(STATUS "allocfn: no plugin, since this LLVM has no shared libLLVM")
  return()
endif()
add_library(AllocFnPlugin MODULE plugin/Parameters.cpp plugin/Plugin.cpp)
allocfn_internal(AllocFnPlugin)
target_link_libraries(AllocFnPlugin PRIVATE allocfn ${CMAKE_DL_LIBS})
target_compile_definitions(AllocFnPlugin PRIVATE ALLOCFN_VERSION="${PROJECT_VERSION}")
# Another plugin in the same host may hold another version of allocfn.
target_link_options(AllocFnPlugin PRIVATE
  $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin/exports.map>)
set_target_properties(AllocFnPlugin PROPERTIES
  PREFIX ""
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/plugin/exports.map
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(ALLOCFN_INSTALL)
  install(TARGETS AllocFnPlugin DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
add_subdirectory(clang)
