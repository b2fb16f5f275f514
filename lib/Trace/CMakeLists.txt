allocfn_layer(Trace
  ControlFlow.cpp
  Parts.cpp
  RealAddresses.cpp
  Trace.cpp
  TraceTable.cpp)
