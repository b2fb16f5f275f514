allocfn_layer(Trace
  Trace.cpp
  TraceTable.cpp)
