allocfn_layer(Annotate
  Annotate.cpp
  Annotation.cpp
  BlockUses.cpp
  ObjectSize.cpp
  Remarks.cpp
  TransientAnnotation.cpp)
