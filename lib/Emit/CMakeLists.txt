allocfn_layer(Emit
  ChooseFree.cpp
  EmitFree.cpp
  EmitPointer.cpp
  EmitSize.cpp
  FreeCallee.cpp
  InsertPoint.cpp)
