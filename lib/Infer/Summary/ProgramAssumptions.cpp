// Changes what the calls of a linked Program reach.

#include "Infer/Summary/Program.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace allocfn::summary {

void Program::markStale(const CallBase &Call, StringRef RestsOn) {
  if (Definition *Caller = ByFunction.lookup(Call.getFunction())) {
    Caller->IsStale = true;
    if (Caller->RestsOn.empty())
      Caller->RestsOn = RestsOn;
  }
}

void Program::linkCalls(Hook &H) {
  H.IsLinked = true;
  for (const CallBase *Call : H.Calls) {
    Targets[Call].Body = H.Stub;
    markStale(*Call, H.Assumption);
  }
}

void Program::assumeEntry(const CallBase &Call, const KnownEntry &Entry) {
  Targets[&Call].Entry = &Entry;
  markStale(Call, Entry.Facts.Assumed);
}

void Program::assumeEntry(Definition &Callee, const KnownEntry &Entry) {
  Callee.Assumed = &Entry;
  Callee.RestsOn = Entry.Facts.Assumed;
  Callee.IsStale = true;
}

void Program::assumeDeclaration(const Function &F, const KnownEntry &Entry) {
  Definition &D = Definitions.emplace_back();
  D.F = &F;
  D.SizeBits = PlatformOf.lookup(F.getParent())->R.sizeBits();
  D.Assumed = &Entry;
  D.IsStale = false;
  for (const Unit &U : Units) {
    const Function *Same = U.M->getFunction(F.getName());
    if (!Same || !Same->isDeclaration())
      continue;
    for (const User *By : Same->users())
      if (const auto *Call = dyn_cast<CallBase>(By);
          Call && Call->getCalledOperand() == Same &&
          isAlike(*Call->getFunctionType(), *F.getFunctionType()))
        assumeEntry(*Call, Entry);
  }
}

bool Program::acceptAssumedEntries() {
  for (const CallBase *Call : AssumedCalls)
    if (const KnownEntry *Entry = Targets.lookup(Call).AssumedEntry)
      assumeEntry(*Call, *Entry);
  return !AssumedCalls.empty();
}

} // namespace allocfn::summary
