# What a traced program links. See docs/trace.md.
add_library(allocfn-trace-objects OBJECT
  Allocate.c
  Blocks.c
  Calls.c
  Leaks.c
  LibcHeap.c
  Memory.c
  Options.c
  Output.c
  Process.c
  Release.c
  Report.c
  Sites.c
  Stacks.c
  Summary.c
  Sweeps.c
  Symbols.c)
target_include_directories(allocfn-trace-objects PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_features(allocfn-trace-objects PRIVATE c_std_11)
target_compile_definitions(allocfn-trace-objects PRIVATE _GNU_SOURCE
  ALLOCFN_SYMBOLIZER="${LLVM_TOOLS_BINARY_DIR}/llvm-symbolizer")
target_compile_options(allocfn-trace-objects PRIVATE -fno-lto -funwind-tables)
set_target_properties(allocfn-trace-objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden)

# One object with its inner names made local, so that none meets a name of the
# program's.
add_custom_command(OUTPUT runtime.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:allocfn-trace-objects> -o runtime.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden runtime.o
  DEPENDS allocfn-trace-objects $<TARGET_OBJECTS:allocfn-trace-objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(allocfn-trace STATIC runtime.o)
set_target_properties(allocfn-trace PROPERTIES
  LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
configure_file(liballocfn-trace.ld ${PROJECT_BINARY_DIR}/lib/liballocfn-trace.so COPYONLY)

if(ALLOCFN_INSTALL)
  install(TARGETS allocfn-trace)
  install(FILES ${PROJECT_BINARY_DIR}/lib/liballocfn-trace.so TYPE LIB)
endif()
