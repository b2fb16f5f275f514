# Finds LLVM and yaml-cpp, and defines the settings of allocfn's own targets.

# The newest LLVM that the suite has passed on.
set(newest_llvm 22)

# Without these, the first LLVM in directory order would win, not the newest.
set(CMAKE_FIND_PACKAGE_SORT_ORDER NATURAL)
set(CMAKE_FIND_PACKAGE_SORT_DIRECTION DEC)
# LLVM's package fits only its own major and minor version, so a range cannot
# choose. A request that none fits lists them all, in the order of the search.
if(NOT LLVM_DIR AND NOT LLVM_FOUND)
  find_package(LLVM 9999 CONFIG QUIET)
  foreach(config version IN ZIP_LISTS LLVM_CONSIDERED_CONFIGS LLVM_CONSIDERED_VERSIONS)
    string(REGEX MATCH "^[0-9]+" major "${version}")
    if(major GREATER_EQUAL 14 AND major LESS_EQUAL newest_llvm)
      cmake_path(GET config PARENT_PATH folder)
      set(LLVM_DIR "${folder}" CACHE PATH "The folder of LLVMConfig.cmake" FORCE)
      break()
    endif()
  endforeach()
endif()
find_package(LLVM CONFIG REQUIRED)
if(LLVM_VERSION_MAJOR GREATER newest_llvm)
  message(WARNING "allocfn is tested with LLVM 14 to ${newest_llvm}, and found "
    "${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}. Choose another with -DLLVM_DIR.")
endif()
if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "allocfn needs LLVM 14 or later, and found "
    "${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}. Choose another with -DLLVM_DIR.")
endif()
message(STATUS "allocfn: using LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")
include(${CMAKE_CURRENT_LIST_DIR}/ImportLLVM.cmake)

find_package(yaml-cpp CONFIG REQUIRED)
# The target has had a namespace since 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(ALLOCFN_YAML yaml-cpp::yaml-cpp)
else()
  set(ALLOCFN_YAML yaml-cpp)
endif()

# For a target that is part of allocfn and so may use its private headers.
function(allocfn_internal target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PRIVATE
    ${allocfn_SOURCE_DIR}/include ${allocfn_SOURCE_DIR}/lib)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    INSTALL_RPATH_USE_LINK_PATH ON)
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${target} PRIVATE -fno-rtti)
  endif()
endfunction()
