# The folders of lib/ as build targets, and the check of what each includes.

# Makes the current folder the object library allocfn-NAME.
function(allocfn_layer name)
  set(target allocfn-${name})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  allocfn_internal(${target})
  target_link_libraries(${target} PRIVATE allocfn::LLVM)
  # A query is many small steps across a layer's files, and a few calls into
  # libLLVM. It is faster with each layer as one unit, and without the PLT.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE
    $<$<PLATFORM_ID:Linux>:-fno-plt -fno-semantic-interposition>)
endfunction()

# Sets the variable `result` to the object files of these layers.
function(allocfn_objects result)
  list(TRANSFORM ARGN REPLACE "^(.*/)?([^/]+)$" "$<TARGET_OBJECTS:allocfn-\\2>")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Adds the target allocfn-layers, which fails if one of these folders includes
# a header of a later one.
function(allocfn_check_layers)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckLayers.cmake)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.h *.cpp
    ${PROJECT_SOURCE_DIR}/tools/allocfn/*)
  add_custom_command(OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} "-DLAYERS=${ARGN}" -DROOT=${PROJECT_SOURCE_DIR} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${script} ${sources}
    COMMENT "Checking the layers"
    VERBATIM)
  add_custom_target(allocfn-layers DEPENDS layers.checked)
endfunction()
