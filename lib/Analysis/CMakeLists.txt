allocfn_layer(Analysis
  Analysis.cpp
  Printer.cpp)
