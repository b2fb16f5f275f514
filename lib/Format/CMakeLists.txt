allocfn_layer(Format
  Declaration.cpp
  Diagnostics.cpp
  EntryReader.cpp
  Expression.cpp
  FactReader.cpp
  Fields.cpp
  FreeKeys.cpp
  Keys.cpp
  Lexer.cpp
  Like.cpp
  Precedents.cpp
  ProfileParser.cpp
  ProfileWriter.cpp
  TargetReader.cpp
  Types.cpp
  YamlSize.cpp
  YamlText.cpp
  YamlTree.cpp)
target_link_libraries(allocfn-Format PRIVATE ${ALLOCFN_YAML})
# yaml-cpp throws, whatever flags a parent project has taken over from LLVM.
target_compile_options(allocfn-Format PRIVATE -fexceptions)
