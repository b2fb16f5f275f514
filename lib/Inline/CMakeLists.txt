allocfn_layer(Inline
  FirstFields.cpp
  Inline.cpp
  Obstacles.cpp
  Origins.cpp
  Plan.cpp)
