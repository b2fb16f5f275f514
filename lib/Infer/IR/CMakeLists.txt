allocfn_layer(IR
  LinearSum.cpp
  Linker.cpp
  Location.cpp
  Modules.cpp
  Normalize.cpp
  Threads.cpp
  Walk.cpp)
