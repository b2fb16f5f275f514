allocfn_layer(Support
  Demangle.cpp
  Source.cpp
  Text.cpp)
