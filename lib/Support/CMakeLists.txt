allocfn_layer(Support
  Advice.cpp
  Demangle.cpp
  Source.cpp
  Text.cpp)
