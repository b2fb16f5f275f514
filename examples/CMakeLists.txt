# The examples see the public headers alone.
add_executable(leak-trace leak-trace/Instrument.cpp)
target_link_libraries(leak-trace PRIVATE allocfn::allocfn)
set_target_properties(leak-trace PROPERTIES OUTPUT_NAME leak-trace-instrument)
# leak-trace/run needs the clang of the same LLVM.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/llvm-bin "${LLVM_TOOLS_BINARY_DIR}\n")

# These two are built elsewhere. Here the warnings and clang-tidy reach them.
add_library(other-examples OBJECT leak-trace/Runtime.cpp cmake-project/HeapCalls.cpp)
target_link_libraries(other-examples PRIVATE allocfn::allocfn)
