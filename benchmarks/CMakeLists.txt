find_package(benchmark CONFIG REQUIRED)
add_executable(allocfn-benchmark Main.cpp Queries.cpp Scaling.cpp)
allocfn_internal(allocfn-benchmark)
target_link_libraries(allocfn-benchmark PRIVATE allocfn benchmark::benchmark)
add_dependencies(allocfn-benchmark allocfn-tool AllocFnPlugin)
target_compile_definitions(allocfn-benchmark PRIVATE
  ALLOCFN_TOOL="$<TARGET_FILE:allocfn-tool>"
  ALLOCFN_OPT="${LLVM_TOOLS_BINARY_DIR}/opt")
