allocfn_layer(Table
  FactSpeller.cpp
  Prototype.cpp
  Slot.cpp
  Words.cpp)
