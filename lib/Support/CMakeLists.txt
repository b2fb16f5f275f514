allocfn_layer(Support
  Advice.cpp
  Demangle.cpp
  Digest.cpp
  Source.cpp
  Text.cpp)
