# Holds the targets and the tables against real compilers, and the JSON Schema
# against a real validator. Debian's packages for them are clang-22, flang-22,
# ldc, rustc and python3-jsonschema.
allocfn_test(allocfn-front-end-tests
  ProgramTest.cpp
  SchemaTest.cpp
  TargetTest.cpp)
target_link_libraries(allocfn-front-end-tests PRIVATE ${ALLOCFN_YAML})
add_dependencies(allocfn-front-end-tests allocfn-tool)
