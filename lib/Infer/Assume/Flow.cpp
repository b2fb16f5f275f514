#include "Infer/Assume/Flow.h"

namespace allocfn::infer {

const Function *linkedCopy(const Function *F, const Program &Whole) {
  const Function *Linked =
      F->hasLocalLinkage() ? nullptr : Whole.Link.bodyOf(F->getName());
  return Linked ? Linked : F;
}

SmallVector<const Function *, 1> bodiesOf(const CallBase &Call,
                                          const Program &Whole) {
  SmallVector<const Function *, 1> All;
  auto Add = [&](const Definition *D) {
    if (D && D->hasBody())
      All.push_back(linkedCopy(D->F, Whole));
  };
  Add(Whole.calleeOf(Call));
  if (const Hook *H = Whole.hookOf(Call))
    for (const HookTarget &Target : H->Targets)
      if (Target.Arguments.empty())
        Add(Target.Body);
  return All;
}

std::vector<const CallBase *> callsThroughHooks(const Function &F,
                                                const Program &Whole) {
  std::vector<const CallBase *> All;
  FunctionId Id = Whole.Code.idOf(F);
  for (InstructionId Call : Whole.Index.callsOf(Id))
    All.push_back(&cast<CallBase>(Whole.Code[Call]));
  if (Whole.Index.hasAddressTaken(Id))
    for (const Hook *H : Whole.hooksHolding(F))
      copy_if(H->Calls, std::back_inserter(All), [&](const CallBase *Call) {
        return Call->arg_size() == F.arg_size();
      });
  return All;
}

std::vector<const CallBase *> callsOf(const Function &F, const Program &Whole) {
  if (!F.hasLinkOnceLinkage() && !F.hasWeakODRLinkage())
    return callsThroughHooks(F, Whole);
  std::vector<const CallBase *> All;
  for (const GlobalValue *Symbol : Whole.Link.symbolsNamed(F.getName()))
    if (const auto *Copy = dyn_cast<Function>(Symbol);
        Copy && !Copy->isDeclaration())
      append_range(All, callsThroughHooks(*Copy, Whole));
  return All;
}

void Flow::add(const Value &V, const CallBase *Entered) {
  // A function that has very many callers is read once for all of them.
  constexpr size_t MostSteps = 4096;
  Work.insert({&V, Work.size() < MostSteps ? Entered : nullptr});
  Reached.insert(&V);
}

void Flow::run(function_ref<void(const Use &)> Visit) {
  while (Visited < Work.size()) {
    const Value *V = nullptr;
    std::tie(V, Through) = Work[Visited++];
    for (const Use &U : V->uses())
      if (isa<Instruction, ConstantExpr>(U.getUser()))
        Visit(U);
  }
  Through = nullptr;
}

void Flow::enter(const Use &Operand, const Function &Callee) {
  const auto *Call = cast<CallBase>(Operand.getUser());
  if (Operand.getOperandNo() >= Callee.arg_size())
    return;
  Outer[Call].insert(Through);
  add(*Callee.getArg(Operand.getOperandNo()), Call);
}

bool Flow::leave(const Function &F) {
  if (Through) {
    for (const CallBase *Before : Outer[Through])
      add(*Through, Before);
    return true;
  }
  std::vector<const CallBase *> Calls = callsOf(F, Whole);
  for (const CallBase *Call : Calls)
    start(*Call);
  return !Calls.empty();
}

} // namespace allocfn::infer
