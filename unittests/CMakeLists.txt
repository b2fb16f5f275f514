option(ALLOCFN_CATALOG_CHECKS
  "Test the shipped tables against real headers, libraries and front ends" OFF)

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(allocfn-test-support STATIC Support/Shell.cpp Support/TestModule.cpp)
allocfn_internal(allocfn-test-support)
target_include_directories(allocfn-test-support PUBLIC .)
target_link_libraries(allocfn-test-support PUBLIC allocfn GTest::gtest_main)
target_compile_definitions(allocfn-test-support PRIVATE
  ALLOCFN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ALLOCFN_BINARY_DIR="${PROJECT_BINARY_DIR}"
  ALLOCFN_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

function(allocfn_test name)
  add_executable(${name} ${ARGN})
  allocfn_internal(${name})
  target_link_libraries(${name} PRIVATE allocfn-test-support)
  add_dependencies(${name} allocfn-tool)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endfunction()

allocfn_test(allocfn-tests
  Conformance/ConformanceTest.cpp)

if(ALLOCFN_CATALOG_CHECKS)
  add_subdirectory(Catalog)
endif()
