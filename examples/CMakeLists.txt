# The scripts use the clang of the same LLVM.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/llvm-bin "${LLVM_TOOLS_BINARY_DIR}\n")

add_executable(heap-to-stack heap-to-stack/HeapToStack.cpp)
target_link_libraries(heap-to-stack PRIVATE allocfn::core)

# What a traced build needs. See docs/trace.md.
if(TARGET AllocFnPlugin AND TARGET allocfn-trace)
  add_custom_target(leak-trace DEPENDS AllocFnPlugin allocfn-trace)
endif()

# As strict C99, which holds the C API's header to that too.
if(TARGET allocfn-c)
  add_library(c-example OBJECT c-project/HeapCalls.c)
  target_link_libraries(c-example PRIVATE allocfn::c)
  target_compile_options(c-example PRIVATE -Wall -Wextra -pedantic-errors)
  set_target_properties(c-example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
endif()

# These are built elsewhere. Here the warnings and clang-tidy reach them. They see
# the public headers alone.
add_library(other-examples OBJECT
  cmake-project/HeapCalls.cpp
  cmake-project/InferWrappers.cpp)
target_link_libraries(other-examples PRIVATE allocfn::allocfn)
# Each has a main.
set_target_properties(other-examples PROPERTIES UNITY_BUILD OFF)
