// Finds the functions and hooks that a user may mean by a name.

#include "Infer/Assume/Addresses.h"
#include "Infer/IR/Slots.h"
#include "Infer/Report/Report.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

namespace allocfn::infer {

/// Returns \p Name with `80` for `80ul`, as the source has a template argument.
static std::string withoutNumberSuffixes(StringRef Name) {
  std::string Plain;
  while (!Name.empty()) {
    StringRef Word =
        Name.take_while([](char C) { return isAlnum(C) || C == '_'; });
    if (Word.empty())
      Word = Name.take_front();
    Plain += isDigit(Word.front()) ? Word.rtrim("uUlL") : Word;
    Name = Name.drop_front(Word.size());
  }
  return Plain;
}

/// Returns a demangled name in full and without its parameters, each also
/// without template arguments. The last is the plain name.
static SmallVector<std::string, 8> spellingsOf(const Named &Subject) {
  std::string Readable = detail::readableSlot(Subject.Symbol);
  if (Readable == detail::printable(Subject.Symbol) || Subject.Slot)
    return {Readable};
  Readable = withoutNumberSuffixes(Readable);
  StringRef Bare = withoutParameters(Readable);
  SmallVector<std::string, 8> All;
  for (StringRef Form :
       {StringRef(Readable),
        StringRef(Readable).take_front(Readable.rfind(')') + 1), Bare}) {
    All.push_back(Form.str());
    All.push_back(detail::withoutTemplateArguments(Form));
  }
  // The class may have its arguments where the member's own are left out.
  if (Bare.take_back() == ">")
    for (size_t At = Bare.find('<'); At != StringRef::npos;
         At = Bare.find('<', At + 1))
      if (detail::withoutTemplateArguments(Bare.drop_front(At)).empty())
        All.push_back(Bare.take_front(At).str());
  All.push_back(Bare.rsplit("[abi:").first.str());
  const Function *F = Subject.prototype();
  All.push_back(F ? plainNameOf(*F) : plainNameOf(Subject.Symbol));
  return All;
}

/// Spaces do not count, and a scope or a result type may be left out.
static bool endsInName(StringRef Spelling, StringRef Name) {
  for (char C : reverse(Name)) {
    Spelling = Spelling.rtrim(' ');
    if (C != ' ' && !Spelling.consume_back(StringRef(&C, 1)))
      return false;
  }
  return Spelling.empty() || StringRef(" :*&").contains(Spelling.back());
}

const Function *Named::prototype() const {
  const Function *Best = nullptr;
  for (const GlobalValue *Global : Functions)
    if (const auto *F = dyn_cast<Function>(Global);
        F && (!Best || (Best->isDeclaration() && !F->isDeclaration())))
      Best = F;
  return Best;
}

static std::map<std::pair<std::string, bool>, Named>
allNamesIn(const Program &Whole) {
  std::map<std::pair<std::string, bool>, Named> All;
  for (const Module &M : Whole.Code.all()) {
    for (const GlobalValue &Global : M.global_values())
      if (Global.hasName() && Global.getValueType()->isFunctionTy())
        All[{Global.getName().str(), false}].Functions.push_back(&Global);
    for (const Function &F : M)
      for (const CallBase &Call : callsIn(F, Whole))
        for (const detail::Slot &Slot : slotsOfCallee(Call).Slots) {
          Named &Hook = All[{Slot.spell().str().str(), true}];
          Hook.Slot = Slot;
          Hook.HookCalls.push_back(&Call);
        }
  }
  return All;
}

static Error noSuchName(StringRef Name, ArrayRef<std::string> Known) {
  constexpr size_t MostShown = 5, ShortestPart = 3;
  std::string Near = detail::didYouMean(
      Name, SmallVector<StringRef, 0>(Known.begin(), Known.end()));
  SmallVector<std::string, MostShown> Longer;
  for (StringRef Other : Known)
    if (Name.size() >= ShortestPart && Longer.size() < MostShown &&
        Other.contains_insensitive(Name) &&
        !is_contained(Longer, detail::inQuotes(Other)))
      Longer.push_back(detail::inQuotes(Other));
  // The demangler also writes the default arguments, and every scope.
  if (std::string Plain = detail::withoutTemplateArguments(Name);
      Plain != Name &&
      any_of(Known, [&](StringRef Other) { return endsInName(Other, Plain); }))
    Near = "; " + detail::inQuotes(Plain) + " shows every instance";
  else if (!Longer.empty())
    Near = "; it is part of " + join(Longer, ", ");
  return detail::makeError(
      "the inputs have no function " + detail::inQuotes(Name) +
      ", and no call through a slot of that name" +
      (Near.empty() ? "; it may be a macro, unused or inlined" : Near));
}

Expected<std::vector<Named>> lookUp(StringRef Name, const Program &Whole) {
  std::vector<Named> Found;
  std::vector<std::string> Known;
  std::string Wanted = withoutNumberSuffixes(Name.trim());
  for (auto &[Key, Next] : allNamesIn(Whole)) {
    Next.Symbol = Key.first;
    SmallVector<std::string, 8> Spellings = spellingsOf(Next);
    Known.push_back(Spellings.back());
    // A struct's name stands for each of its hooks.
    if (Next.Slot)
      Spellings.push_back(
          (Next.Slot->Where == detail::Slot::In::Struct ? "struct." : "") +
          detail::readableName(Next.Slot->Name));
    if (Next.Symbol == Name ||
        (!Wanted.empty() && any_of(Spellings, [&](StringRef Spelling) {
          return endsInName(Spelling, Wanted);
        })))
      Found.push_back(std::move(Next));
  }
  if (Found.empty())
    return noSuchName(Name, Known);
  return Found;
}

} // namespace allocfn::infer
