#include "Infer/Summary/Hooks.h"

#include "Infer/Summary/HookTargets.h"
#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace allocfn::summary {

/// A slot with more targets is a callback or a table of methods.
constexpr size_t MostTargets = 8;

/// Returns what a call in \p M must name to reach \p Target. A static of
/// another module has no name there.
static Value *calleeIn(Module &M, const GlobalValue &Target,
                       FunctionType &Type) {
  PointerType *Pointer =
      compat::pointerTo(&Type, M.getDataLayout().getProgramAddressSpace());
  GlobalValue *Named = M.getNamedValue(Target.getName());
  if (Named == &Target ||
      (!Target.hasLocalLinkage() && Named && !Named->hasLocalLinkage()))
    return ConstantExpr::getPointerCast(Named, Pointer);
  if (Target.hasLocalLinkage() || Named)
    return UndefValue::get(Pointer);
  return Function::Create(&Type, GlobalValue::ExternalLinkage, Target.getName(),
                          M);
}

static Definition &buildStub(const CallBase &Like, ArrayRef<HookTarget> Targets,
                             Program &Whole) {
  // The module is the Program's own copy.
  auto &M = const_cast<Module &>(*Like.getModule());
  Function *Stub = Function::Create(Like.getFunctionType(),
                                    GlobalValue::PrivateLinkage, "", M);

  BasicBlock *Entry = BasicBlock::Create(M.getContext(), "", Stub);
  SwitchInst *Choice = nullptr;
  SmallVector<std::pair<const CallBase *, const GlobalValue *>, 2> Calls;
  for (const HookTarget &Target : Targets) {
    SmallVector<Value *, 4> Arguments;
    for (unsigned Index : Target.Arguments)
      Arguments.push_back(Stub->getArg(Index));
    if (Arguments.empty())
      append_range(Arguments, make_pointer_range(Stub->args()));
    SmallVector<Type *, 4> Types;
    for (const Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    FunctionType *Type = FunctionType::get(Like.getType(), Types, false);

    IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Stub));
    CallInst *Call = Builder.CreateCall(
        Type, calleeIn(M, *Target.Function, *Type), Arguments);
    Call->setCallingConv(Like.getCallingConv());
    Like.getType()->isVoidTy() ? Builder.CreateRetVoid()
                               : Builder.CreateRet(Call);
    Calls.emplace_back(Call, Target.Function);
    if (Choice)
      Choice->addCase(Builder.getInt32(Calls.size()), Call->getParent());
    else
      Choice = IRBuilder<>(Entry).CreateSwitch(
          UndefValue::get(Builder.getInt32Ty()), Call->getParent());
  }
  return Whole.addStub(*Stub, Calls);
}

static std::string describe(StringRef Slot, ArrayRef<HookTarget> Targets) {
  SmallVector<StringRef, 2> Names;
  for (const HookTarget &Target : Targets)
    Names.push_back(Target.Function->getName());
  bool OnlyFallback = Targets.front().IsFallback;
  return detail::printable(
      (Slot.empty() ? "A function pointer" : "Whatever is in " + Slot.str()) +
      " behaves as " + join(Names, " or ") +
      (OnlyFallback ? ", which is called where it is not set."
                    : ", which the program puts there."));
}

void addHooks(Program &Whole) {
  struct Built {
    Hook *Result;
    HookTargets Targets;
  };
  HookTargetFinder Finder(Whole);
  StringMap<SmallVector<Built, 1>> BySlot;
  for (const CallBase *Call : Finder.indirectCalls()) {
    SlotNames Names(detail::slotsOfCallee(*Call));
    HookTargets Targets = Finder.find(*Call);
    // What one caller passes for a parameter says nothing of the others.
    bool IsCallback =
        isa<Argument>(Call->getCalledOperand()->stripPointerCasts());
    if (Targets.Seen.empty() || Targets.Seen.size() > MostTargets ||
        IsCallback || Call->getFunctionType()->isVarArg())
      continue;
    auto &Known = BySlot[Names.mostSpecific()];
    auto *Same = find_if(Known, [&](const Built &B) {
      return B.Targets.Seen == Targets.Seen &&
             B.Targets.IsComplete == Targets.IsComplete &&
             isAlike(*B.Result->Stub->F->getFunctionType(),
                     *Call->getFunctionType());
    });
    if (Same == Known.end()) {
      Hook &New = Whole.hooks().emplace_back();
      New.Stub = &buildStub(*Call, Targets.Seen, Whole);
      New.Stub->StandsFor = &New;
      // What is proved of some variables is not true of their struct's type.
      if (Names.Variable || !Targets.IsComplete)
        New.Slot = Whole.memory().text(Names.mostSpecific());
      if (!Targets.IsComplete)
        New.Assumption = Whole.memory().text(describe(New.Slot, Targets.Seen));
      Same = &Known.emplace_back(Built{&New, Targets});
    }
    Same->Result->IsLocal |=
        Names.Variable && Names.Variable->hasLocalLinkage();
    Same->Result->Calls.push_back(Call);
  }
  for (Hook &H : Whole.hooks())
    if (H.Assumption.empty())
      Whole.linkCalls(H);
}

} // namespace allocfn::summary
