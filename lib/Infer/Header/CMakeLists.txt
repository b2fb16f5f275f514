allocfn_layer(Header
  Arithmetic.cpp
  Families.cpp
  HeaderProof.cpp
  SymbolicExecutor.cpp)
