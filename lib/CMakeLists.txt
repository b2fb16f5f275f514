include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

# Each of these may include only itself and those before it.
set(core_layers Support Table Format Config Recognizer Analysis)
set(upper_layers Emit Annotate Trace Inline Export
  Infer/IR Infer/Index Infer/Summary Infer/Header Infer/Assume Infer/Report)
allocfn_check_layers(${core_layers} ${upper_layers} CAPI)
foreach(layer IN LISTS core_layers upper_layers)
  add_subdirectory(${layer})
endforeach()

allocfn_objects(format_objects Support Table Format)
add_executable(allocfn-tablegen EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/tools/tablegen/TableGen.cpp ${format_objects})
allocfn_internal(allocfn-tablegen)
target_link_libraries(allocfn-tablegen PRIVATE allocfn::LLVM ${ALLOCFN_YAML})

file(GLOB profiles CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/config/targets/*.yaml
  ${PROJECT_SOURCE_DIR}/config/libraries/*.yaml)
add_custom_command(OUTPUT ShippedTables.cpp
  COMMAND allocfn-tablegen ShippedTables.cpp ${profiles}
  DEPENDS allocfn-tablegen ${profiles}
  COMMENT "Generating the shipped tables"
  VERBATIM)

# All that an analysis needs in order to ask about calls.
allocfn_objects(core_objects ${core_layers})
add_library(allocfn-core STATIC
  ${core_objects} ${CMAKE_CURRENT_BINARY_DIR}/ShippedTables.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/ShippedTables.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(allocfn::core ALIAS allocfn-core)
allocfn_internal(allocfn-core)
add_dependencies(allocfn-core allocfn-layers)
set_target_properties(allocfn-core PROPERTIES EXPORT_NAME core)
target_include_directories(allocfn-core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(allocfn-core PUBLIC allocfn::LLVM PRIVATE ${ALLOCFN_YAML})

# The whole library.
allocfn_objects(upper_objects ${upper_layers})
add_library(allocfn STATIC ${upper_objects})
add_library(allocfn::allocfn ALIAS allocfn)
allocfn_internal(allocfn)
find_package(Threads REQUIRED)
target_link_libraries(allocfn PUBLIC allocfn-core PRIVATE ${CMAKE_THREAD_LIBS_INIT})
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ALLOCFN_INSTALL)
  # Built only if the parent links it.
  set_target_properties(allocfn PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
