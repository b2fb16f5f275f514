#include "Table/Slot.h"

#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace allocfn::detail {

constexpr StringLiteral VTableSuffix = "->vtable";

SmallString<64> plainTypeName(StringRef Symbol) {
  if (!Symbol.consume_front("_ZTS")) {
    bool IsC = all_of(Symbol, [](char C) { return isAlnum(C) || C == '_'; });
    return IsC ? Symbol : StringRef();
  }
  if (Symbol.consume_front("N") && !Symbol.consume_back("E"))
    return {};
  SmallString<64> Name(Symbol.consume_front("St") ? "std" : "");
  while (!Symbol.empty()) {
    size_t Length = 0;
    if (Symbol.consumeInteger(10, Length) || Length > Symbol.size())
      return {};
    StringRef Part = Symbol.take_front(Length);
    Name += Name.empty() ? "" : "::";
    Name += Part == "_GLOBAL__N_1" ? "(anonymous namespace)" : Part;
    Symbol = Symbol.drop_front(Length);
  }
  return Name;
}

static bool namesType(StringRef Name) {
  auto [Keyword, Rest] = Name.split('.');
  return !Rest.empty() &&
         (Keyword == "struct" || Keyword == "class" || Keyword == "union");
}

/// LLVM appends `.12` to make a name unique, and clang `.base` to a base class.
static StringRef withoutSuffixes(StringRef Name, bool IsClangs) {
  while (true) {
    auto [Start, Suffix] = Name.rsplit('.');
    if (Suffix.empty() ||
        !(all_of(Suffix, isDigit) || (IsClangs && Suffix == "base")))
      return Name;
    Name = Start;
  }
}

std::optional<Slot> Slot::inVariable(StringRef Name, uint64_t Offset) {
  if (Name.empty() || namesType(Name) || compat::endsWith(Name, VTableSuffix))
    return std::nullopt;
  return Slot{In::Variable, Name, Offset};
}

std::optional<Slot> Slot::inType(StringRef TypeName, uint64_t Offset) {
  if (compat::startsWith(TypeName, "union."))
    return std::nullopt;
  bool IsClangs =
      TypeName.consume_front("struct.") || TypeName.consume_front("class.");
  StringRef Name = withoutSuffixes(TypeName, IsClangs);
  // In a profile, another front end's `x.base` would read as `x`.
  if (Name.empty() || Name == "anon" || Name.rsplit("::").second == "anon" ||
      compat::endsWith(Name, ".base"))
    return std::nullopt;
  return Slot{In::Struct, Name, Offset};
}

std::optional<Slot> Slot::inVTable(StringRef TypeId, uint64_t Offset) {
  // The first is Itanium's mangling and the second Microsoft's. A pointer to a
  // member has the suffix `.virtual`.
  if ((!compat::startsWith(TypeId, "_ZTS") &&
       !compat::startsWith(TypeId, "?")) ||
      TypeId.contains('.'))
    return std::nullopt;
  SmallString<64> Name = plainTypeName(TypeId);
  return Slot{In::VTable, Name.empty() ? TypeId : Name.str(), Offset};
}

static Expected<Slot> parseMethod(StringRef Text, StringRef Class,
                                  uint64_t Offset) {
  if (!Text.contains('+'))
    return makeError(inQuotes(Text) + " must give the method as an offset in "
                                      "bytes, as in 'Pool->vtable+16'");
  if (std::optional<Slot> Mangled = Slot::inVTable(Class, Offset))
    return *Mangled;
  if (Class.empty() || Class.find_first_of(" <(.") != StringRef::npos)
    return makeError(inQuotes(Class) +
                     " is no plain name of a class; write the "
                     "slot as 'allocfn scan --all' prints it");
  return Slot{Slot::In::VTable, Class, Offset};
}

Expected<Slot> Slot::parse(StringRef Text) {
  auto [Base, Number] = Text.rsplit('+');
  uint64_t Offset = 0;
  if (Base != Text && Number.trim().getAsInteger(10, Offset))
    return makeError("the offset in " + inQuotes(Text) +
                     " must be a decimal number of bytes");
  Base = Base.trim();
  if (Base.consume_back(VTableSuffix))
    return parseMethod(Text, Base.rtrim(), Offset);
  if (namesType(Base)) {
    std::optional<Slot> Field = inType(Base, Offset);
    if (!Field)
      return makeError(inQuotes(Base) +
                       " is no struct or class with a name of its own");
    if (Base == Text)
      return makeError(inQuotes(Text) + " must give the field as an offset in "
                                        "bytes, as in 'struct.hooks+8'");
    return *Field;
  }
  if (Base.empty() || Base.contains(' ') || Base.contains("->"))
    return makeError(inQuotes(Text) +
                     " is no slot; write 'variable', "
                     "'variable+8', 'struct.name+8' or 'Class->vtable+8'");
  return Slot{In::Variable, Base, Offset};
}

SmallString<96> Slot::spell() const {
  SmallString<96> Text(Where == In::Struct ? "struct." : "");
  Text += Name;
  if (Where == In::VTable)
    Text += VTableSuffix;
  if (Where != In::Variable || Offset != 0 || Name.str().contains('+'))
    raw_svector_ostream(Text) << '+' << Offset;
  return Text;
}

} // namespace allocfn::detail
