#include "Infer/Wrapper.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace allocfn::test {

/// In the order of Role.
static const struct {
  const char *Type, *Name;
} Declarations[] = {
    {"char *", "p"},   {"size_t ", "n"},      {nullptr, "m"},
    {"int ", "flags"}, {"const char *", "s"}, {"struct heap *", "h"},
    {"size_t ", "a"},  {"void **", "out"},    {"size_t *", "usable"}};

const char *parameterName(Role Parameter) {
  return Declarations[Parameter].Name;
}

std::vector<Role> parametersUsedBy(const std::string &Body) {
  auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  std::set<StringRef> Words;
  for (StringRef Rest = Body; !Rest.empty(); Rest = Rest.drop_until(IsInName)) {
    Words.insert(Rest.take_while(IsInName));
    Rest = Rest.drop_while(IsInName);
  }
  std::vector<Role> Used;
  for (unsigned I = 0; I < std::size(Declarations); ++I)
    if (Words.count(Declarations[I].Name))
      Used.push_back(static_cast<Role>(I));
  return Used;
}

std::string Wrapper::prototype() const {
  std::vector<std::string> List;
  List.reserve(Parameters.size());
  for (Role Parameter : Parameters)
    List.push_back(
        (Parameter == SizeM ? TypeOfM + " " : Declarations[Parameter].Type) +
        parameterName(Parameter));
  return ResultType + (ResultType.back() == '*' ? "" : " ") + Name + "(" +
         (List.empty() ? "void" : join(List, ", ")) + ")";
}

static std::string asOneLine(StringRef Text) {
  SmallVector<StringRef, 0> Words;
  SplitString(Text, Words);
  return Words.empty() ? "" : join(Words, " ") + "\n";
}

std::string Wrapper::definition() const {
  const char *Linkage = WrittenIn == Language::Cxx ? "extern \"C\" " : "";
  return asOneLine(Prelude) +
         asOneLine(Linkage + prototype() + " { " + Body + " }");
}

} // namespace allocfn::test
