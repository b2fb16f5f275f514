allocfn_layer(Trace
  ControlFlow.cpp
  RealAddresses.cpp
  Trace.cpp
  TraceTable.cpp)
