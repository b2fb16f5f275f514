option(ALLOCFN_CATALOG_CHECKS
  "Test the shipped tables against real headers, libraries and front ends" OFF)
option(ALLOCFN_GENERATED_TESTS
  "Test inference and the plugin on generated programs" ON)

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(allocfn-test-support STATIC Support/Shell.cpp Support/TestModule.cpp)
allocfn_internal(allocfn-test-support)
target_include_directories(allocfn-test-support PUBLIC .)
target_link_libraries(allocfn-test-support PUBLIC allocfn GTest::gtest_main)
target_compile_definitions(allocfn-test-support PRIVATE
  ALLOCFN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ALLOCFN_BINARY_DIR="${PROJECT_BINARY_DIR}"
  ALLOCFN_CMAKE="${CMAKE_COMMAND}"
  ALLOCFN_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

# All that ctest needs, which is less than `all`.
add_custom_target(allocfn-test-programs)

#   allocfn_test(NAME SOURCE... [DISCOVER OPTION...])
# The options go to gtest_discover_tests.
function(allocfn_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DISCOVER)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  add_dependencies(allocfn-test-programs ${name})
  allocfn_internal(${name})
  target_link_libraries(${name} PRIVATE allocfn-test-support)
  # Optimizing GoogleTest's macros takes far longer than it saves.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 ${arg_DISCOVER})
endfunction()

if(NOT ALLOCFN_GENERATED_TESTS)
  set(filter TEST_FILTER -Plugin/RandomPool.*)
endif()
allocfn_test(allocfn-tests
  Analysis/AnalysisTest.cpp
  Config/ConfigTest.cpp
  Config/ShippedPairsTest.cpp
  Conformance/ConformanceTest.cpp
  Examples/HeapToStackTest.cpp
  Format/LikeTest.cpp
  Format/ParserTest.cpp
  Format/WriterTest.cpp
  Recognizer/CasesTest.cpp
  Recognizer/ClientQueriesTest.cpp
  Recognizer/DescribeTest.cpp
  Recognizer/DifferentialTest.cpp
  Recognizer/HeapCallTest.cpp
  Recognizer/HooksTest.cpp
  Recognizer/PropertyTest.cpp
  Recognizer/PrototypeTest.cpp
  Recognizer/RecognizerTest.cpp
  Recognizer/LibraryKeysTest.cpp
  Recognizer/SlotsTest.cpp
  Tool/CommandLineTest.cpp
  Tool/ScanSummaryTest.cpp
  Tool/WorkersTest.cpp
  Annotate/AnnotateTest.cpp
  Emit/EmitFreeTest.cpp
  Emit/EmitTest.cpp
  Inline/InlineTest.cpp
  Export/ExportTest.cpp
  Build/LayersTest.cpp
  DISCOVER ${filter})
add_dependencies(allocfn-tests allocfn-tool heap-to-stack)
if(LLVM_VERSION_MAJOR GREATER_EQUAL 15)
  target_sources(allocfn-tests PRIVATE Recognizer/AttributesTest.cpp)
endif()
if(TARGET AllocFnPlugin)
  target_sources(allocfn-tests PRIVATE
    Inline/ProgramsTest.cpp
    Plugin/PipelineTest.cpp
    Plugin/PluginTest.cpp
    Plugin/PoolProgram.cpp
    Plugin/SameOutputTest.cpp)
  add_dependencies(allocfn-tests AllocFnPlugin)
  foreach(library glib gnat)
    add_library(client-${library} MODULE Plugin/ClientPlugin.cpp)
    # As a client builds it: every symbol is exported.
    target_include_directories(client-${library} PRIVATE ../lib)
    target_link_libraries(client-${library} PRIVATE allocfn)
    target_compile_definitions(client-${library} PRIVATE LIBRARY="${library}")
    target_compile_options(client-${library} PRIVATE -O0 -fno-rtti)
    add_dependencies(allocfn-tests client-${library})
  endforeach()
endif()

if(LLVM_VERSION_MAJOR EQUAL 22)
  target_sources(allocfn-tests PRIVATE Clang/AnalyzerTest.cpp)
endif()
if(TARGET AllocFnClang)
  add_dependencies(allocfn-tests AllocFnClang)
endif()

if(TARGET leak-trace)
  target_sources(allocfn-tests PRIVATE
    Trace/MarkedSitesTest.cpp
    Trace/PlantedTest.cpp
    Trace/ProgramsTest.cpp
    Trace/RunTest.cpp
    Trace/UnchangedTest.cpp)
  add_dependencies(allocfn-tests leak-trace)
endif()

allocfn_test(allocfn-build-tests Tool/InputsTest.cpp)
add_dependencies(allocfn-build-tests allocfn-tool)
if(TARGET AllocFnPlugin AND TARGET allocfn-trace)
  target_sources(allocfn-build-tests PRIVATE Tool/CompilerTest.cpp)
  add_dependencies(allocfn-build-tests AllocFnPlugin allocfn-trace)
endif()

allocfn_test(allocfn-infer-tests
  Infer/InferTest.cpp
  Infer/LinearSumTest.cpp
  Infer/LocationTest.cpp
  Infer/ReviewTest.cpp
  Infer/ScaleTest.cpp
  Infer/SolverTest.cpp
  Infer/WhyTest.cpp)
add_dependencies(allocfn-infer-tests allocfn-tool)

if(ALLOCFN_GENERATED_TESTS)
  allocfn_test(allocfn-execution-tests
    Infer/Claims.cpp
    Infer/ExecutionTest.cpp
    Infer/Generator.cpp
    Infer/Grammar.cpp
    Infer/Judge.cpp
    Infer/JudgeTest.cpp
    Infer/Program.cpp
    Infer/Wrapper.cpp)
  add_dependencies(allocfn-execution-tests allocfn-tool)
endif()

if(TARGET allocfn-c)
  allocfn_test(allocfn-capi-tests CAPI/CAPITest.cpp)
  target_link_libraries(allocfn-capi-tests PRIVATE allocfn::c)
endif()

# The longest test starts first, so that it does not end up running alone.
allocfn_test(allocfn-memory-tests Host/MemoryTest.cpp DISCOVER PROPERTIES COST 100)
allocfn_test(allocfn-thread-tests Host/ThreadTest.cpp)

option(ALLOCFN_FUZZER "Link the fuzz target with libFuzzer, which needs clang" OFF)
if(ALLOCFN_FUZZER)
  add_executable(profile-fuzzer Fuzz/ProfileFuzzer.cpp)
  target_link_options(profile-fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(profile-fuzzer OBJECT Fuzz/ProfileFuzzer.cpp)
endif()
allocfn_internal(profile-fuzzer)
target_link_libraries(profile-fuzzer PRIVATE allocfn)

if(ALLOCFN_CATALOG_CHECKS)
  add_subdirectory(Catalog)
  add_subdirectory(FrontEnds)
endif()
