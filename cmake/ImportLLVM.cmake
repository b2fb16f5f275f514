# Defines allocfn::LLVM, since LLVM's own targets bring no include path. Both
# the build and the installed package include this, after finding LLVM.
if(NOT TARGET allocfn::LLVM)
  add_library(allocfn::LLVM INTERFACE IMPORTED GLOBAL)
  separate_arguments(_allocfn_flags NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  target_compile_options(allocfn::LLVM INTERFACE ${_allocfn_flags})
  target_include_directories(allocfn::LLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  if(TARGET LLVM)
    target_link_libraries(allocfn::LLVM INTERFACE LLVM)
  else()
    llvm_map_components_to_libnames(_allocfn_components
      Analysis AsmParser BitReader BitWriter Core Object Passes TransformUtils)
    target_link_libraries(allocfn::LLVM INTERFACE ${_allocfn_components})
  endif()
endif()
