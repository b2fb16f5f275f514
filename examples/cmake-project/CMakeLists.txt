# A project that uses allocfn. With an installed allocfn:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
#
# Or add -DALLOCFN_GIT_URL=URL to fetch and build it as a subproject.
cmake_minimum_required(VERSION 3.21)
project(heap-calls LANGUAGES CXX)

if(ALLOCFN_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(allocfn GIT_REPOSITORY ${ALLOCFN_GIT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(allocfn)
else()
  find_package(allocfn REQUIRED)
endif()

# Asking about calls needs only the core.
add_executable(heap-calls HeapCalls.cpp)
target_link_libraries(heap-calls PRIVATE allocfn::core)

# Inference needs the whole library. Build this with --target infer-wrappers.
add_executable(infer-wrappers EXCLUDE_FROM_ALL InferWrappers.cpp)
target_link_libraries(infer-wrappers PRIVATE allocfn::allocfn)
