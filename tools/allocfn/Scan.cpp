// `allocfn scan`: finds the heap calls and near misses in each input.

#include "CallJson.h"
#include "Modules.h"
#include "ScanReport.h"
#include "Support/Advice.h"
#include "Support/Demangle.h"
#include "Support/Pattern.h"
#include "Support/Source.h"
#include "Support/Text.h"
#include "allocfn/Analysis.h"
#include "allocfn/Describe.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Mangler.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::tool {
namespace {

using detail::printable;

/// Returns the symbol by which other modules refer to \p Global.
std::string linkerName(const GlobalValue &Global) {
  std::string Name;
  raw_string_ostream Out(Name);
  Mangler::getNameWithPrefix(Out, Global.getName(),
                             Global.getParent()->getDataLayout());
  return Name;
}

/// Opens the records of \p F with what tells its copies in other modules.
void startFunction(const Function &F, Report &Findings) {
  if (F.hasLocalLinkage() || !F.hasName())
    Findings.add(InlineFunction, detail::placeInHeader(F));
  else if (F.hasLinkOnceLinkage() || F.hasWeakODRLinkage() ||
           F.hasAvailableExternallyLinkage())
    Findings.add(InlineFunction, linkerName(F));
  else
    Findings.add(OrdinaryFunction, linkerName(F));
}

/// Reports a call through a variable or field that no entry describes, if it
/// could be an allocation (it takes an integer and returns a pointer), or if it
/// fits \p Library, which is off.
void noteUnknownHook(const CallBase &Call, StringRef Library,
                     Report &Findings) {
  bool MayAllocate =
      Call.getType()->isPointerTy() && any_of(Call.args(), [](const Value *V) {
        return V->getType()->isIntegerTy();
      });
  if (!MayAllocate && Library.empty())
    return;
  std::vector<std::string> Slots = describeSlots(Call);
  if (Slots.empty())
    return;
  std::string Hook = detail::readableSlot(Slots.front());
  if (!Library.empty())
    Hook += " (add --use " + Library.str() + ")";
  Findings.add(UnknownHook, Hook);
}

void countHeapCall(const CallFinding &Found, const HeapCall &Heap,
                   Report &Findings) {
  if (Found.InAllocator)
    return Findings.add(CallInAllocator, "");
  ScanRecord Record = UnmatchedCall;
  if (Found.Outcome == Verdict::Recognized)
    Record = MatchedCall;
  else if (Found.Outcome == Verdict::Assumed)
    Record = AssumedCall;
  Findings.add(Record,
               static_cast<char>(Heap.kind()) + printable(Heap.family()));
}

void scanCall(const CallBase &Call, size_t Index, bool InAllocator,
              const Recognizer &R, const Options &Opts, Report &Findings) {
  const GlobalValue *Callee = detail::calleeOf(Call);
  if (const auto *F = dyn_cast_or_null<Function>(Callee); F && F->isIntrinsic())
    return;
  Explanation Why = R.explain(Call);
  if (Why.verdict() == Verdict::IndirectCall && !InAllocator)
    noteUnknownHook(Call, Why.suggestedLibrary(), Findings);
  bool Unrelated = !detail::isOfInterest(Why);
  if (Unrelated && !Opts.All)
    return;

  CallFinding Found{Call, Why.verdict(), R.identify(Call),
                    detail::withRemedy(Why, Call, "--use "), InAllocator};
  auto Describe = [&] {
    std::string Text;
    raw_string_ostream Out(Text);
    if (Opts.Json)
      printCallJson(Out, Found, Index);
    else
      printCall(Out, R, Call, Found.Message);
    return Text;
  };
  Findings.add(Line, Describe());
  if (Callee && !Why.suggestedLibrary().empty() &&
      !detail::isInlineFunction(*Callee)) {
    Found.Message = detail::asOwnFunction(Why, *Callee);
    Findings.add(AdvisedCallee, linkerName(*Callee));
    Findings.add(LineIfDefined, Describe());
  }

  if (Found.Heap)
    countHeapCall(Found, *Found.Heap, Findings);
  else if (!Unrelated)
    Findings.add(NearMiss, "");
}

void scanFunction(const Function &F, const Recognizer &R, const Options &Opts,
                  Report &Findings) {
  // JSON has every copy, since its reader may work on any one of the files.
  if (!Opts.Json)
    startFunction(F, Findings);
  bool InAllocator = R.isHeapFunction(F);
  size_t Index = 0;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallBase>(&I))
      scanCall(*Call, Index, InAllocator, R, Opts, Findings);
    ++Index;
  }
}

/// Returns the symbol as the profile has it, and what that stands for.
std::string describeSymbol(const HeapFunction &E) {
  std::string Symbol = printable(E.symbol());
  std::string Name = detail::readableName(E.symbol());
  return Name == Symbol ? Symbol : Symbol + ", which is " + Name;
}

/// Returns the slots that callees are loaded from.
StringSet<> calledHooks(const Module &M) {
  StringSet<> Called;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        for (const std::string &Slot : describeSlots(*Call))
          Called.insert(Slot);
  return Called;
}

void checkUserEntries(const Module &M, const Recognizer &R, const Options &Opts,
                      Report &Findings) {
  // A decorated name is found only through the recognizer.
  StringSet<> Declared;
  for (const GlobalValue &Global : M.global_values())
    Declared.insert(Global.getName());
  for (const Function &F : M)
    if (std::optional<HeapFunction> Found = R.identifyFunction(F))
      Declared.insert(Found->symbol());

  std::vector<HeapFunction> Entries = R.allEntries();
  StringSet<> Called;
  if (any_of(Entries, [](const HeapFunction &E) { return E.isHook(); }))
    Called = calledHooks(M);

  for (const HeapFunction &E : Entries) {
    if (!is_contained(Opts.Profiles, E.source()))
      continue;
    auto Fits = [&](StringRef Name) {
      return detail::fitsPattern(Name, E.symbol());
    };
    bool Met = E.isPattern()
                   ? any_of(Declared.keys(), Fits)
                   : (E.isHook() ? Called : Declared).contains(E.symbol());
    Findings.add(ProfileApplies, E.source());
    Findings.add(Met ? SymbolMet : SymbolMissed,
                 printable(E.source()) + ": " + describeSymbol(E));
  }
}

void scanModule(const Module &M, const Options &Opts, Report &Findings) {
  Recognizer R(M, Opts.Configuration);
  for (const GlobalValue &Global : M.global_values())
    if (Global.hasName() && !Global.isDeclarationForLinker() &&
        !Global.hasLocalLinkage() && !isa<GlobalVariable>(Global))
      Findings.add(Definition, linkerName(Global));
  for (const Function &F : M)
    if (!F.isDeclaration())
      scanFunction(F, R, Opts, Findings);
  if (!Opts.Json && !Opts.Profiles.empty())
    checkUserEntries(M, R, Opts, Findings);
  Findings.add(ModuleRead, "");
}

} // namespace

Status scan(const Options &Opts) {
  ScanReport Total;
  Status Result = forEachModule(
      Opts, [&](Module &M, Report &Findings) { scanModule(M, Opts, Findings); },
      [&](char Record, StringRef Data) {
        Total.receive(static_cast<ScanRecord>(Record), Data);
      });
  Total.finish(Opts);
  return Result;
}

} // namespace allocfn::tool
