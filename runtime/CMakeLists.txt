# What a traced program links. See docs/trace.md.
add_library(allocfn-trace-objects OBJECT
  Allocate.c Blocks.c Calls.c LeakCheck.c Memory.c Output.c Process.c Release.c
  Report.c Resets.c Sanitizer.c Sites.c Stacks.c Summary.c Threads.c Twins.c)
target_include_directories(allocfn-trace-objects PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_features(allocfn-trace-objects PRIVATE c_std_11)
target_compile_definitions(allocfn-trace-objects PRIVATE _GNU_SOURCE)
# A sanitizer follows frame pointers from a twin's malloc to the program.
target_compile_options(allocfn-trace-objects PRIVATE -fno-lto -funwind-tables -fno-omit-frame-pointer)
set_target_properties(allocfn-trace-objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# One object with its inner names made local, so that none meets a name of the
# program's.
add_custom_command(OUTPUT runtime.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:allocfn-trace-objects> -o runtime.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden runtime.o
  DEPENDS allocfn-trace-objects $<TARGET_OBJECTS:allocfn-trace-objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(allocfn-trace STATIC runtime.o)
set_target_properties(allocfn-trace PROPERTIES
  LINKER_LANGUAGE C OUTPUT_NAME allocfn-trace-runtime
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(script ${PROJECT_BINARY_DIR}/lib/liballocfn-trace)
configure_file(liballocfn-trace.ld ${script}.so COPYONLY)
configure_file(liballocfn-trace.ld ${script}.a COPYONLY)
if(ALLOCFN_INSTALL)
  install(TARGETS allocfn-trace)
  install(FILES ${script}.so ${script}.a TYPE LIB)
endif()
