allocfn_layer(Analysis
  Analysis.cpp
  CallLine.cpp
  Printer.cpp)
