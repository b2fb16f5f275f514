add_executable(allocfn-tool
  allocfn/CallLine.cpp
  allocfn/Input.cpp
  allocfn/List.cpp
  allocfn/Main.cpp
  allocfn/Output.cpp
  allocfn/Scan.cpp
  allocfn/Worker.cpp)
allocfn_internal(allocfn-tool)
target_link_libraries(allocfn-tool PRIVATE allocfn)
target_compile_definitions(allocfn-tool PRIVATE ALLOCFN_VERSION="${PROJECT_VERSION}")
set_target_properties(allocfn-tool PROPERTIES
  OUTPUT_NAME allocfn
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(ALLOCFN_INSTALL)
  install(TARGETS allocfn-tool)
endif()
