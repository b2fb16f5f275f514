allocfn_layer(Config
  ActiveProfiles.cpp
  Config.cpp
  Shipped.cpp)
