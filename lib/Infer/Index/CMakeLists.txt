allocfn_layer(Index
  Index.cpp)
