#include "ScanReport.h"

#include "Output.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::tool {

using detail::printable;

void ScanReport::receive(ScanRecord Record, StringRef Data) {
  switch (Record) {
  case ModuleRead:
    ++Modules;
    printReadyLines();
    break;
  case Definition:
    Defined.insert(Data);
    break;
  case InlineFunction:
  case OrdinaryFunction:
    startFunction(Data, Record == InlineFunction);
    break;
  case ProfileApplies:
    Applying.insert(Data);
    break;
  case SymbolMet:
  case SymbolMissed:
    Symbols[Data.str()] |= Record == SymbolMet;
    break;
  default:
    if (!InCopy)
      receiveCall(Record, Data);
    else if (Record == Line)
      ++InCopies;
  }
}

void ScanReport::startFunction(StringRef Name, bool IsInline) {
  // Two ordinary functions of one name, such as main, are from two programs.
  auto [First, IsNew] = Functions.try_emplace(Name, IsInline);
  InCopy = !Name.empty() && !IsNew && (IsInline || First->second);
}

void ScanReport::receiveCall(ScanRecord Record, StringRef Data) {
  switch (Record) {
  case Line:
    Pending.push_back({Data.str(), "", ""});
    break;
  case AdvisedCallee:
    Pending.back().AdvisedCallee = Data.str();
    Waiting = true;
    break;
  case LineIfDefined:
    Pending.back().TextIfDefined = Data.str();
    break;
  case MatchedCall:
  case UnmatchedCall:
  case AssumedCall:
    ++Families[Data.drop_front().str()].at(Data.front());
    ++(Record == MatchedCall ? Matched : Unmatched);
    Assumed += Record == AssumedCall;
    break;
  case CallInAllocator:
    ++InAllocators;
    break;
  case NearMiss:
    ++NearMisses;
    break;
  case UnknownHook:
    ++UnknownHooks[Data.str()];
    break;
  default:
    llvm_unreachable("not the record of a call");
  }
}

void ScanReport::printReadyLines() {
  if (Waiting)
    return;
  for (const PendingLine &Call : Pending)
    outs() << Call.Text;
  Pending.clear();
}

void ScanReport::finish(const Options &Opts) const {
  for (const PendingLine &Call : Pending) {
    bool IsOwn =
        !Call.AdvisedCallee.empty() && Defined.contains(Call.AdvisedCallee);
    outs() << (IsOwn ? Call.TextIfDefined : Call.Text);
  }
  if (Opts.Json || Modules == 0)
    return;
  if (!Families.empty())
    printFamilies();
  printTotals();
  printUnusedEntries(Opts);
  printAdvice();
}

static std::string calls(size_t Count) {
  return utostr(Count) + (Count == 1 ? " call" : " calls");
}

void ScanReport::printTotals() const {
  if (Matched + Unmatched + NearMisses + InAllocators > 0)
    outs() << "\n";
  outs() << Matched << " recognized, " << Unmatched
         << " identified but not matched, " << NearMisses
         << (NearMisses == 1 ? " near miss\n" : " near misses\n");
  if (Assumed > 0)
    outs() << "Not matched because of an assumption: " << calls(Assumed)
           << ". Check each entry, and delete its 'assumed' key.\n";
  if (InAllocators > 0)
    outs() << "Counted apart: " << calls(InAllocators)
           << " inside allocators.\n";
  if (InCopies > 0)
    outs() << "Left out: " << calls(InCopies)
           << " in further copies of inline functions.\n";
}

void ScanReport::printAdvice() const {
  // Whoever has assumed entries has followed this advice already.
  if (Assumed > 0)
    return;
  if (!UnknownHooks.empty()) {
    constexpr size_t MostShown = 5;
    std::vector<std::pair<std::string, size_t>> Hooks(UnknownHooks.begin(),
                                                      UnknownHooks.end());
    llvm::sort(Hooks, [](const auto &Left, const auto &Right) {
      return std::tie(Right.second, Left.first) <
             std::tie(Left.second, Right.first);
    });
    outs()
        << "\nFunction pointers that have no entry, and may be allocators:\n";
    for (size_t I = 0; I < std::min(Hooks.size(), MostShown); ++I)
      outs() << "  " << Hooks[I].first << ": " << calls(Hooks[I].second)
             << "\n";
    if (Hooks.size() > MostShown)
      outs() << "  and " << Hooks.size() - MostShown << " more\n";
  } else if (Families.empty() && InAllocators == 0) {
    outs() << "\nNo heap call was identified.\n";
  } else {
    return;
  }
  outs()
      << "To find the program's own allocators, try allocfn infer --assume.\n";
}

void ScanReport::printUnusedEntries(const Options &Opts) const {
  StringRef Heading =
      "\nEntries that met no declaration (a wrong mangling, a macro, or a "
      "function that was inlined or is not used):\n";
  for (const auto &[Symbol, Met] : Symbols)
    if (!Met)
      outs() << std::exchange(Heading, "") << "  " << Symbol << "\n";
  for (const std::string &Profile : Opts.Profiles)
    if (!Applying.contains(Profile))
      outs() << "\nNo entry of " << printable(Profile)
             << " is in force for this target.\n";
}

void ScanReport::printFamilies() const {
  std::vector<std::vector<std::string>> Rows = {
      {"family", "alloc", "realloc", "free", "free-all", "free-some"}};
  for (const auto &[Family, Counts] : Families) {
    Rows.push_back({Family.empty() ? "(unknown)" : Family});
    for (size_t Count : Counts)
      Rows.back().push_back(utostr(Count));
  }
  // Few programs have a free-some.
  if (all_of(drop_begin(Rows),
             [](const auto &Row) { return Row.back() == "0"; }))
    for (std::vector<std::string> &Row : Rows)
      Row.pop_back();
  outs() << "\n";
  printTable(Rows);
}

} // namespace allocfn::tool
