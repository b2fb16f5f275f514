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
        define(F).IsKnown = Link.isKnown(F);
  for (const ModuleIndex &Part : Index.ByModule)
    for (const ModuleIndex::Call &Call : Part.Calls)
      resolve(cast<CallBase>(Code[Call.At]));
  addHooks();
  Link.learnLibrary();
}

Definition &Program::define(const Function &F) {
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

void Program::resolve(const CallBase &Call) {
  const Value &Called = *Call.getCalledOperand()->stripPointerCasts();
  const Recognizer &R = Code.recognizerFor(*Call.getModule());
  if (auto Query = detail::findSizeQuery(R, Call);
      Query && !Link.isOverridden(Called)) {
    Targets[&Call].Measures = Query->Block;
    return;
  }
  std::optional<HeapCall> Heap = R.identify(Call);
  if (const Function *Body = Link.bodyOf(Call, Called); Body || Heap)
    Targets[&Call] =
        resolve(Called, Body, Heap ? &*Heap : nullptr,
                Call.hasFnAttr(Attribute::Builtin), *Call.getModule());
}

} // namespace allocfn::infer
