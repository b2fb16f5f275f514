// Makes an assumption hold in the Program.

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

void Program::markStale(const Instruction &Changed, StringRef Sentence) {
  if (Definition *Around = ById.lookup(Changed.getFunction()))
    Around->markStale(Sentence);
}

void Program::assumeEntry(const Function &F, const KnownEntry &Entry) {
  Definition &D = F.isDeclaration() ? define(F) : *ById.lookup(&F);
  assert(!D.Assumed && !D.IsKnown && "it has an entry already");
  D.Assumed = &Entry;
  D.RestsOn = Entry.Facts.Assumed;
  D.IsStale = D.hasBody();
  if (D.hasBody()) {
    for (InstructionId Call : Index.callsOf(D.Id))
      markStale(Code[Call], D.RestsOn);
    return;
  }
  for (const GlobalValue *Symbol : Link.symbolsNamed(F.getName()))
    if (const auto *Same = dyn_cast<Function>(Symbol);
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
  for (size_t Number : New.Hooks) {
    Hooks[Number].View = New.View;
    link(Hooks[Number], Sentence);
  }
  for (const Assumption::Take &Take : New.Takes) {
    const NewBlock *Block = Memory.block(Marked(Take.Block));
    Assumed[&Code[Take.After]].Takes.push_back(&Code[Take.Pointer]);
    Assumed[&Code[Take.Pointer]].Becomes = Block;
    Assumed[&Code[Take.Pointer]].IsBuffer = Take.IsBuffer;
    markStale(Code[Take.After], Block->Facts.Assumed);
  }
  for (const auto &[Store, How] : New.Puts) {
    const Release *Kept = Assumed[&Code[Store]].Puts =
        Memory.release(Marked(How));
    markStale(Code[Store], Kept->Facts.Assumed);
  }
  if (New.OnlyHolder) {
    Definition &D = *definitionOf(New.OnlyHolder->first);
    D.OnlyHolder = {New.OnlyHolder->second, Sentence};
    D.markStale(Sentence);
  }
  for (InstructionId Call : New.MinusOnes) {
    Assumed[&Code[Call]].MinusOne = Sentence;
    markStale(Code[Call], Sentence);
  }
  for (InstructionId Call : New.FatalCalls) {
    Assumed[&Code[Call]].Fatal = Sentence;
    markStale(Code[Call], Sentence);
  }
  for (InstructionId Rounding : New.Roundings) {
    Assumed[&Code[Rounding]].SmallAlignment = Sentence;
    markStale(Code[Rounding], Sentence);
  }
  const Assumption &Made = Assumptions.emplace_back(std::move(New));
  if (!Made.Entry)
    return;
  const Function &F = Code[Made.Entry->first];
  AssumptionAbout[&F] = &Made;
  ++AssumedNames[F.getName()];
  if (Made.Entry->second.allocates())
    for (const LocationPath &Path : Made.State)
      AllocatorStates.insert(Path, Assumptions.size() - 1);
}

bool Program::acceptAssumedEntries() {
  bool Found = false;
  auto Accept = [&](CallTarget &Target, Definition *Caller) {
    Target.Listed = std::exchange(Target.Pending, nullptr);
    if (Caller)
      Caller->markStale(Target.Listed->Facts.Assumed);
    Found = true;
  };
  for (const CallBase *Call :
       callsWhere([&](const CallBase &Next) { return targetOf(Next).Pending; }))
    Accept(Targets[Call], ById.lookup(Call->getFunction()));
  for (Hook &H : Hooks)
    for (HookTarget &Target : H.Targets)
      if (Target.Pending)
        Accept(Target, H.Joined);
  return Found;
}

} // namespace allocfn::infer
