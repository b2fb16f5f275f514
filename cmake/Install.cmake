# Installs the library, its CMake package and the shipped profiles.
include(CMakePackageConfigHelpers)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/allocfn)
install(TARGETS allocfn allocfn-core EXPORT allocfnTargets)
install(EXPORT allocfnTargets NAMESPACE allocfn:: DESTINATION ${package})
install(DIRECTORY include/allocfn TYPE INCLUDE)
install(DIRECTORY config/ DESTINATION ${CMAKE_INSTALL_DATADIR}/allocfn)

configure_file(cmake/allocfnConfig.cmake.in allocfnConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/allocfnConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES
  cmake/ImportLLVM.cmake
  ${PROJECT_BINARY_DIR}/allocfnConfig.cmake
  ${PROJECT_BINARY_DIR}/allocfnConfigVersion.cmake
  DESTINATION ${package})
