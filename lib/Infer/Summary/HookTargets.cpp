#include "Infer/Summary/HookTargets.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {

/// A pointer with more sources than this is a callback, and no allocator.
constexpr size_t MostSources = 256;

bool HookTarget::operator==(const HookTarget &O) const {
  bool BothExternal =
      !Function->hasLocalLinkage() && !O.Function->hasLocalLinkage();
  return (Function == O.Function ||
          (BothExternal && Function->getName() == O.Function->getName())) &&
         Arguments == O.Arguments;
}

static void addOnce(SmallVectorImpl<HookTarget> &All, const HookTarget &New) {
  if (!is_contained(All, New))
    All.push_back(New);
}

HookTargetFinder::HookTargetFinder(const Program &Whole) : Whole(Whole) {
  for (const Module *M : Whole.modules()) {
    Slots.add(*M);
    for (const Function &F : *M) {
      for (const Instruction &I : instructions(F)) {
        const auto *Call = dyn_cast<CallBase>(&I);
        if (!Call)
          continue;
        if (const Definition *Callee = Whole.calleeOf(*Call))
          Callers[Callee->F].push_back(Call);
        else if (Call->isIndirectCall() && !Whole.isIdentified(*Call))
          Indirect.push_back(Call);
      }
    }
  }
  for (const CallBase *Call : Indirect)
    noteFallback(*Call);
}

namespace {

/// The test in `if (hook != Unset) hook(n); else Instead`. Unset is null, or a
/// default that the hook holds.
struct Guard {
  const Value *Unset = nullptr;
  const BasicBlock *Instead = nullptr;
};

} // namespace

static Guard guardOf(const CallBase &Call, StringRef Slot) {
  const BasicBlock *Before = Call.getParent()->getSinglePredecessor();
  const auto *Branch =
      Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  const auto *Test = Branch && Branch->isConditional()
                         ? dyn_cast<ICmpInst>(Branch->getCondition())
                         : nullptr;
  if (Slot.empty() || !Test || !Test->isEquality() ||
      !isa<Constant>(Test->getOperand(1)) ||
      SlotNames(detail::slotsLoadedInto(*Test->getOperand(0))).mostSpecific() !=
          Slot)
    return {};
  const BasicBlock *Instead =
      Branch->getSuccessor(Test->getPredicate() == CmpInst::ICMP_NE);
  if (Instead == Call.getParent())
    return {};
  return {Test->getOperand(1)->stripPointerCasts(), Instead};
}

/// Returns \p Other as a target, if it takes some of the arguments of \p Call.
static std::optional<HookTarget> asFallback(const CallBase &Other,
                                            const CallBase &Call) {
  if (!Other.getCalledFunction() || isa<IntrinsicInst>(Other) ||
      Other.arg_empty() || Other.getType() != Call.getType())
    return std::nullopt;
  HookTarget Fallback{Other.getCalledFunction(), {}, true};
  for (const Value *Argument : Other.args()) {
    const Use *Same = llvm::find(Call.args(), Argument);
    if (Same == Call.arg_end())
      return std::nullopt;
    Fallback.Arguments.push_back(Same->getOperandNo());
  }
  if (Fallback.Arguments.size() == Call.arg_size() &&
      is_sorted(Fallback.Arguments))
    Fallback.Arguments.clear();
  return Fallback;
}

/// Notes `g` in `hook ? hook(user, n) : g(n)`.
void HookTargetFinder::noteFallback(const CallBase &Call) {
  constexpr size_t MostBlocks = 8;
  std::string Slot = SlotNames(detail::slotsOfCallee(Call)).mostSpecific();
  SmallSetVector<const BasicBlock *, MostBlocks> Blocks;
  if (const BasicBlock *Instead = guardOf(Call, Slot).Instead)
    Blocks.insert(Instead);
  for (size_t N = 0; N < Blocks.size() && N < MostBlocks; ++N) {
    // What the hook's path reaches too is no alternative to the hook.
    if (is_contained(successors(Call.getParent()), Blocks[N]))
      continue;
    for (const Instruction &I : *Blocks[N])
      if (const auto *Other = dyn_cast<CallBase>(&I))
        if (std::optional<HookTarget> Fallback = asFallback(*Other, Call))
          return addOnce(Fallbacks[Slot], *Fallback);
    Blocks.insert(succ_begin(Blocks[N]), succ_end(Blocks[N]));
  }
}

/// A union's initializer may spell an address as an integer, which is not
/// indexed.
static bool startsAsPointer(const LoadInst &Load,
                            const GlobalVariable &Variable) {
  if (!Variable.hasInitializer())
    return true;
  const DataLayout &Layout = Load.getModule()->getDataLayout();
  uint64_t Offset = detail::slotsAccessedBy(Load).Slots.front().Offset;
  const Constant *Part = Variable.getInitializer();
  while (Part && isa<ConstantAggregate>(Part)) {
    Type *Element = Part->getType();
    APInt Rest(64, Offset);
    auto Index = Layout.getGEPIndexForOffset(Element, Rest);
    Part = Index ? Part->getAggregateElement(Index->getZExtValue()) : nullptr;
    Offset = Rest.getZExtValue();
  }
  return Part && (Part->isNullValue() ||
                  (Offset == 0 && Part->getType()->isPointerTy()));
}

/// Adds what `set(&hook)` stores through its parameter.
template <typename Set>
static void addStoredByCallees(const Value &Address, const Program &Whole,
                               Set &Values) {
  if (Address.hasNUsesOrMore(MostSources))
    return;
  for (const Use &U : Address.uses()) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    const Definition *Setter = Call ? Whole.calleeOf(*Call) : nullptr;
    if (!Setter || U.getOperandNo() >= Setter->F->arg_size())
      continue;
    for (const User *By : Setter->F->getArg(U.getOperandNo())->users())
      if (const auto *Store = dyn_cast<StoreInst>(By))
        Values.insert(Store->getValueOperand());
  }
}

void HookTargetFinder::followLoad(const LoadInst &Load, Worklist &Values,
                                  StringSet<> &Visited,
                                  HookTargets &Found) const {
  SlotNames Names(detail::slotsAccessedBy(Load));
  bool IsClosed = Names.Variable && Slots.isClosed(*Names.Variable);
  Found.IsComplete &=
      IsClosed && !Load.isVolatile() && startsAsPointer(Load, *Names.Variable);
  if (Names.Variable && !IsClosed &&
      Visited.insert("&" + Names.InVariable).second)
    addStoredByCallees(*Load.getPointerOperand(), Whole, Values);
  // A whole struct may be copied into a variable that is not closed.
  for (StringRef Name : {StringRef(Names.InVariable),
                         IsClosed ? StringRef() : StringRef(Names.InStruct)}) {
    ArrayRef<const Value *> Stored =
        Slots.valuesIn(Name).take_front(MostSources + 1);
    if (Visited.insert(Name).second)
      Values.insert(Stored.begin(), Stored.end());
  }
}

HookTargets HookTargetFinder::find(const CallBase &Call) const {
  HookTargets Found;
  Worklist Values;
  StringSet<> Visited;
  Values.insert(Call.getCalledOperand());
  for (size_t I = 0; I < Values.size(); ++I) {
    if (Values.size() > MostSources)
      return {{}, false};
    const Value *V = Values[I]->stripPointerCasts();
    if (const auto *Global = dyn_cast<GlobalValue>(V);
        Global && Global->getValueType()->isFunctionTy()) {
      addOnce(Found.Seen, {Global, {}, false});
    } else if (const auto *Phi = dyn_cast<PHINode>(V)) {
      Values.insert(Phi->op_begin(), Phi->op_end());
    } else if (const auto *Select = dyn_cast<SelectInst>(V)) {
      Values.insert(Select->op_begin() + 1, Select->op_end());
    } else if (const auto *Load = dyn_cast<LoadInst>(V)) {
      followLoad(*Load, Values, Visited, Found);
    } else if (const auto *Parameter = dyn_cast<Argument>(V)) {
      Found.IsComplete = false;
      auto Known = Callers.find(Parameter->getParent());
      if (Known != Callers.end() && Known->second.size() > MostSources)
        return {{}, false};
      if (Known != Callers.end())
        for (const CallBase *Caller : Known->second)
          Values.insert(Caller->getArgOperand(Parameter->getArgNo()));
    } else if (!isa<ConstantPointerNull>(V)) {
      Found.IsComplete = false;
    }
  }
  if (Found.IsComplete)
    return Found;
  SlotNames Names(detail::slotsOfCallee(Call));
  StringRef Slot = Names.mostSpecific();
  // A wrapper that is put in a struct calls the function that it has replaced,
  // from a copy of that struct. It is not in the copy itself.
  bool IsSavedCopy = Names.Variable && Names.Variable->hasLocalLinkage() &&
                     !Names.InStruct.empty() &&
                     Slots.valuesIn(Names.InVariable).empty();
  if (IsSavedCopy || guardOf(Call, Slot).Unset == Call.getFunction())
    erase_if(Found.Seen, [&](const HookTarget &Target) {
      return Target == HookTarget{Call.getFunction(), {}, false};
    });
  for (const HookTarget &Fallback : Fallbacks.lookup(Slot))
    addOnce(Found.Seen, Fallback);
  return Found;
}

} // namespace allocfn::summary
