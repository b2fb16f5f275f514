#include "Infer/Summary/Program.h"

#include "Infer/Summary/Cases.h"
#include "Recognizer/EntryView.h"
#include "Recognizer/SizeQueries.h"

namespace allocfn::infer {

Program::Program(const Modules &Code)
    : Code(Code), Link(Code), Index(Code, Link) {
  for (const Module &M : Code.all())
    for (const Function &F : M)
      if (Link.isAnalysed(F))
        define(F);
  forEachIndex(Code.Threads, Definitions.size(), [&](size_t I) {
    Definitions[I].IsKnown = Link.isKnown(*Definitions[I].F);
  });
  resolveCalls();
  addHooks();
  Link.learnLibrary();
}

Definition &Program::define(const Function &F) {
  Graph.reset();
  Definition &D = *(ById[&F] = &Definitions.emplace_back());
  D.Id = Code.idOf(F);
  D.F = &F;
  D.Type = F.getFunctionType();
  D.SizeBits = Code.recognizerFor(*F.getParent()).sizeBits();
  return D;
}

const KnownEntry &Program::makeEntry(const HeapFacts &Facts, bool Resettable) {
  KnownEntry &New = Entries.emplace_back(KnownEntry{Facts, {}});
  Memory.own(New.Facts);
  New.Summary = summarizeEntry(New.Facts, Resettable, Memory);
  return New;
}

const KnownEntry *Program::keepEntry(const HeapFunction &Heap,
                                     const Recognizer &R) {
  detail::EntryView View(Heap);
  // Attributes are decoded anew for each call, and have no row to share. A call
  // may also be assumed where its row is not.
  bool IsRow =
      !Heap.declaration().empty() && Heap.assumption() == View->Assumed;
  const KnownEntry *&Kept = EntriesByRow[{IsRow ? &*View : nullptr, &R}];
  if (!Kept || !IsRow) {
    HeapFacts Facts = *View;
    Facts.Assumed = Heap.assumption();
    auto [Known, IsNew] = Resettable.try_emplace(&R);
    if (IsNew)
      for (const HeapFunction &E : R.entries())
        if (detail::EntryView(E)->resets())
          for (StringRef Family : E.families())
            Known->second.insert(Family);
    Kept = &makeEntry(Facts, Known->second.contains(Heap.family()));
  }
  return Kept;
}

CallTarget Program::resolve(const Value &Called, const Function *Body,
                            const HeapFunction *Heap, bool IsBuiltin,
                            const Module &In) {
  CallTarget Found;
  Found.Body = ById.lookup(Body);
  if (!Heap)
    return Found;
  const KnownEntry *Entry = keepEntry(*Heap, Code.recognizerFor(In));
  bool IsAssumed = !Heap->assumption().empty();
  // Where the program defines a hosted name, the body says what it does. Only a
  // `new` or `delete` expression keeps its meaning.
  if (!Heap->isHosted() || IsBuiltin || !Link.isOverridden(Called))
    (IsAssumed ? Found.Pending : Found.Listed) = Entry;
  else if (Body && isReplaceable(*Body) && !IsAssumed)
    Found.Body->Replaces = Entry;
  return Found;
}

void Program::resolveCalls() {
  struct Resolved {
    const CallBase *Call;
    CallTarget Target;
    bool IsOnHeap;
  };
  auto CalledBy = [](const CallBase &Call) -> const Value & {
    return *Call.getCalledOperand()->stripPointerCasts();
  };
  std::vector<Resolved> All = collect<Resolved>(
      Code.Threads, Index.ByModule, [&](const ModuleIndex &Part, auto &Found) {
        for (const ModuleIndex::Call &At : Part.Calls) {
          const auto &Call = cast<CallBase>(Code[At.At]);
          const Recognizer &R = Code.recognizerFor(*Call.getModule());
          Resolved New{&Call, {}, false};
          if (auto Query = detail::findSizeQuery(R, Call);
              Query && !Link.isOverridden(CalledBy(Call))) {
            New.Target.Measures = Query->Block;
          } else {
            New.IsOnHeap = R.identify(Call).has_value();
            New.Target.Body = At.Callee ? definitionOf(*At.Callee) : nullptr;
          }
          if (New.IsOnHeap || New.Target.Body || New.Target.Measures)
            Found.push_back(New);
        }
      });
  Targets.reserve(All.size());
  for (auto &[Call, Target, IsOnHeap] : All) {
    // Keeping an entry writes to the Program.
    const Module &In = *Call->getModule();
    if (std::optional<HeapCall> Heap =
            IsOnHeap ? Code.recognizerFor(In).identify(*Call) : std::nullopt)
      Target = resolve(CalledBy(*Call), Target.Body ? Target.Body->F : nullptr,
                       &*Heap, Call->hasFnAttr(Attribute::Builtin), In);
    Targets[Call] = Target;
  }
}

} // namespace allocfn::infer
