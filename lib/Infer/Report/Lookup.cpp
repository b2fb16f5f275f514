// Finds the functions and hooks that a user may mean by a name.

#include "Infer/Assume/Addresses.h"
#include "Infer/Report/Report.h"
#include "Recognizer/FindSlots.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

namespace allocfn::infer {

/// Returns \p Name without the brackets at its end, and what follows them.
static StringRef withoutLastGroup(StringRef Name, char Open, char Close) {
  size_t Depth = 0;
  for (size_t I = Name.size(); I-- > 0;) {
    if (Name[I] == Open && Depth == 1)
      return Name.take_front(I);
    if (Name[I] == Close)
      ++Depth;
    else if (Name[I] == Open && Depth > 0)
      --Depth;
  }
  return Name;
}

/// Returns a demangled name in full, without its parameters, and also without
/// its ABI tag and template arguments.
static SmallVector<StringRef, 4> spellingsOf(StringRef Readable) {
  SmallVector<StringRef, 4> All{Readable};
  if (Readable.contains(')'))
    All.push_back(Readable.take_front(Readable.rfind(')') + 1));
  All.push_back(withoutLastGroup(Readable, '(', ')'));
  if (All.back().take_back() == ">")
    All.push_back(withoutLastGroup(All.back(), '<', '>'));
  if (size_t Tag = All.back().rfind("[abi:"); Tag != StringRef::npos)
    All.push_back(All.back().take_front(Tag));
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
        for (const detail::Slot &Slot : detail::slotsOfCallee(Call).Slots) {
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
  if (!Longer.empty())
    Near = "; it is part of " + join(Longer, ", ");
  return detail::makeError(
      "the inputs have no function " + detail::inQuotes(Name) +
      ", and no call through a slot of that name" +
      (Near.empty() ? "; it may be a macro, unused or inlined" : Near));
}

Expected<std::vector<Named>> lookUp(StringRef Name, const Program &Whole) {
  std::vector<Named> Found;
  std::vector<std::string> Known;
  for (auto &[Key, Next] : allNamesIn(Whole)) {
    Next.Symbol = Key.first;
    std::string Readable = detail::readableSlot(Next.Symbol);
    SmallVector<StringRef, 4> Spellings = spellingsOf(Readable);
    Known.push_back(Spellings.back().str());
    // A struct's name stands for each of its hooks.
    std::string Owner;
    if (Next.Slot)
      Spellings.push_back(
          Owner =
              (Next.Slot->Where == detail::Slot::In::Struct ? "struct." : "") +
              detail::readableName(Next.Slot->Name));
    if (Next.Symbol == Name ||
        (!Name.trim().empty() && any_of(Spellings, [&](StringRef Spelling) {
          return endsInName(Spelling, Name.trim());
        })))
      Found.push_back(std::move(Next));
  }
  if (Found.empty())
    return noSuchName(Name, Known);
  return Found;
}

} // namespace allocfn::infer
