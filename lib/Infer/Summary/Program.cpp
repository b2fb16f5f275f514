#include "Infer/Summary/Program.h"

#include "Infer/Summary/Cases.h"
#include "Infer/Summary/Hooks.h"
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

  Hooks = findHooks(*this);
  for (Hook &H : Hooks) {
    const CallBase &First = *H.Calls.front();
    for (HookTarget &Target : H.Targets)
      resolve(Target, First);
    Definition &D = *(H.Joined = &Definitions.emplace_back());
    D.Id = Code.idOf(*First.getFunction());
    D.StandsFor = &H;
    D.Type = First.getFunctionType();
    D.SizeBits = Code.recognizerFor(*First.getModule()).sizeBits();
    for (const CallBase *Call : H.Calls)
      HookOf[Call] = &H;
    if (H.IsComplete && !H.IsCallback && !H.Targets.empty())
      link(H, "");
  }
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

void Program::resolve(HookTarget &Target, const CallBase &Call) {
  const Function &F = *Target.F;
  // The call has the hook's type, which the function need not have. A fallback
  // is called directly.
  if (!Target.IsFallback &&
      (F.getCallingConv() != Call.getCallingConv() ||
       !isAlike(*F.getFunctionType(), *Call.getFunctionType())))
    return;
  const Recognizer &R = Code.recognizerFor(*F.getParent());
  if (auto Query = detail::findSizeQuery(R, F);
      Query && !Link.isOverridden(F)) {
    Target.Measures = Query->Block;
    return;
  }
  const Function *Body = Link.bodyOf(F);
  if (Body && !isAlike(*Body->getFunctionType(), *F.getFunctionType()))
    Body = nullptr;
  std::optional<HeapFunction> Heap = R.identifyFunction(F);
  static_cast<CallTarget &>(Target) =
      resolve(F, Body, Heap ? &*Heap : nullptr, false, *F.getParent());
}

void Program::markStale(const Instruction &Changed, StringRef Sentence) {
  if (Definition *Around = ById.lookup(Changed.getFunction()))
    Around->markStale(Sentence);
}

void Program::link(Hook &H, StringRef Sentence) {
  assert(!H.IsLinked && H.IsComplete == Sentence.empty());
  H.IsLinked = true;
  H.Sentence = Sentence;
  H.Joined->markStale(Sentence);
  for (const CallBase *Call : H.Calls) {
    Targets[Call].Body = H.Joined;
    markStale(*Call, Sentence);
  }
}

void Program::assumeEntry(const Function &F, const KnownEntry &Entry) {
  Definition &D = F.isDeclaration() ? define(F) : *ById.lookup(&F);
  assert(!D.Assumed && !D.IsKnown && "it has an entry already");
  D.Assumed = &Entry;
  D.RestsOn = Entry.Facts.Assumed;
  D.IsStale = D.hasBody();
  if (D.hasBody())
    return;
  for (const Module &M : Code.all())
    if (const Function *Same = M.getFunction(F.getName());
        Same && Same->isDeclaration())
      for (const User *By : Same->users())
        if (const auto *Call = dyn_cast<CallBase>(By);
            Call && Call->getCalledOperand() == Same &&
            isAlike(*Call->getFunctionType(), *D.Type)) {
          Targets[Call].Listed = &Entry;
          markStale(*Call, D.RestsOn);
        }
}

void Program::assume(Assumption New) {
  assert(!New.Sentence.empty() && "a user could not review it");
  StringRef Sentence = New.Sentence = Memory.text(New.Sentence);
  auto Marked = [&](auto Effect) {
    Effect.Facts.Assumed = Memory.joinSentences(Sentence, Effect.Facts.Assumed);
    return Effect;
  };
  if (New.Entry) {
    HeapFacts &Facts = New.Entry->second;
    Facts.Assumed = Memory.joinSentences(Facts.Assumed, Sentence);
    const KnownEntry &Entry = makeEntry(Facts, false);
    Facts = Entry.Facts;
    assumeEntry(Code[New.Entry->first], Entry);
  }
  for (size_t Number : New.Hooks)
    link(Hooks[Number], Sentence);
  for (const Assumption::Take &Take : New.Takes) {
    const NewBlock *Block = Memory.block(Marked(Take.Block));
    Assumed[&Code[Take.After]].Takes.push_back(&Code[Take.Pointer]);
    Assumed[&Code[Take.Pointer]].Becomes = Block;
    markStale(Code[Take.After], Block->Facts.Assumed);
  }
  for (const auto &[Store, How] : New.Puts) {
    const Release *Kept = Assumed[&Code[Store]].Puts =
        Memory.release(Marked(How));
    markStale(Code[Store], Kept->Facts.Assumed);
  }
  Assumptions.push_back(std::move(New));
}

bool Program::acceptAssumedEntries() {
  bool Found = false;
  auto Accept = [&](CallTarget &Target, Definition *Caller) {
    Target.Listed = std::exchange(Target.Pending, nullptr);
    if (Caller)
      Caller->markStale(Target.Listed->Facts.Assumed);
    Found = true;
  };
  for (const ModuleIndex &Part : Index.ByModule)
    for (const ModuleIndex::Call &At : Part.Calls)
      if (const auto &Call = cast<CallBase>(Code[At.At]);
          targetOf(Call).Pending)
        Accept(Targets[&Call], ById.lookup(Call.getFunction()));
  for (Hook &H : Hooks)
    for (HookTarget &Target : H.Targets)
      if (Target.Pending)
        Accept(Target, H.Joined);
  return Found;
}

} // namespace allocfn::infer
