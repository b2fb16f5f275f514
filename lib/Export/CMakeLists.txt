allocfn_layer(Export
  CodeQL.cpp
  Cppcheck.cpp
  Export.cpp
  Ownership.cpp
  SourceFunction.cpp)
