// Finds the functions that each indirect call is seen to reach.

#include "Infer/Summary/Hooks.h"

#include "Infer/IR/Slots.h"
#include "Infer/IR/Walk.h"
#include "Infer/Summary/HookStores.h"
#include "Support/Compat.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

#include <set>

namespace allocfn::infer {

/// A pointer with more sources than this is a callback.
constexpr size_t MostSources = 256;

std::optional<detail::Slot> slotIn(const detail::FoundSlots &Found) {
  if (Found.Slots.empty())
    return std::nullopt;
  return Found.Variable ? Found.Slots.front() : Found.Slots.back();
}

/// The declarations of one function in several modules are equal.
static bool isSameFunction(const Function &A, const Function &B) {
  return &A == &B || (!A.hasLocalLinkage() && !B.hasLocalLinkage() &&
                      A.getName() == B.getName());
}

static bool operator==(const HookTarget &A, const HookTarget &B) {
  return isSameFunction(*A.F, *B.F) && A.Arguments == B.Arguments;
}

static void addOnce(SmallVectorImpl<HookTarget> &All, const HookTarget &New) {
  if (!is_contained(All, New))
    All.push_back(New);
}

/// Returns the test in `if (hook != Unset) hook(n); else Instead`, as Unset and
/// Instead. Unset is null, or a default that the hook holds.
static std::pair<const Value *, const BasicBlock *>
guardOf(const CallBase &Call) {
  const BasicBlock *Before = Call.getParent()->getSinglePredecessor();
  const auto *Branch =
      Before ? compat::asConditionalBranch(*Before->getTerminator()) : nullptr;
  const auto *Test =
      Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  std::optional<detail::Slot> Slot = slotIn(slotsOfCallee(Call));
  if (!Slot || !Test || !Test->isEquality() ||
      !isa<Constant>(Test->getOperand(1)) ||
      slotIn(slotsLoadedInto(*Test->getOperand(0))) != Slot)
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
      Other.arg_size() != Other.getCalledFunction()->arg_size() ||
      Other.arg_empty() || Other.getType() != Call.getType())
    return std::nullopt;
  HookTarget Fallback{{}, Other.getCalledFunction(), {}, true};
  for (const Value *Argument : Other.args()) {
    const Use *Same = llvm::find(Call.args(), Argument);
    if (Same == Call.arg_end())
      return std::nullopt;
    Fallback.Arguments.push_back(Same->getOperandNo());
  }
  if (equal(Fallback.Arguments, seq<unsigned>(0, Call.arg_size())))
    Fallback.Arguments.clear();
  return Fallback;
}

using NearBlocks = SmallSetVector<const BasicBlock *, 8>;

/// Returns the first few basic blocks that \p Start leads to, itself included,
/// without passing \p Guard again.
static NearBlocks blocksFrom(const BasicBlock &Start, const BasicBlock *Guard,
                             size_t Most) {
  NearBlocks Blocks;
  Blocks.insert(&Start);
  for (size_t N = 0; N < Blocks.size() && N < Most; ++N)
    for (const BasicBlock *Next : successors(Blocks[N]))
      if (Next != Guard)
        Blocks.insert(Next);
  return Blocks;
}

/// Finds `g` in `hook ? hook(user, n) : g(n)`.
static std::optional<HookTarget> fallbackOf(const CallBase &Call) {
  constexpr size_t MostBlocks = 8, MostAfterHook = 64;
  const BasicBlock *Instead = guardOf(Call).second;
  if (!Instead)
    return std::nullopt;
  NearBlocks AfterHook =
      blocksFrom(*Call.getParent(), Call.getParent()->getSinglePredecessor(),
                 MostAfterHook);
  NearBlocks Blocks;
  Blocks.insert(Instead);
  for (size_t N = 0; N < Blocks.size() && N < MostBlocks; ++N) {
    // What the hook's path reaches too is no alternative to the hook.
    if (AfterHook.contains(Blocks[N]))
      continue;
    for (const Instruction &I : *Blocks[N])
      if (const auto *Other = dyn_cast<CallBase>(&I))
        if (std::optional<HookTarget> Fallback = asFallback(*Other, Call))
          return Fallback;
    Blocks.insert(succ_begin(Blocks[N]), succ_end(Blocks[N]));
  }
  return std::nullopt;
}

/// A union's initializer may spell an address as an integer, which is not
/// indexed.
static bool startsAsPointer(const LoadInst &Load,
                            const GlobalVariable &Variable, int64_t Offset) {
  if (!Variable.hasInitializer())
    return true;
  const Constant *First = initialValueOf(
      Variable, Offset,
      Load.getModule()->getDataLayout().getTypeStoreSize(Load.getType()));
  return First && (First->isNullValue() || isa<GlobalValue>(First));
}

/// Returns the array of pointers in which \p Load picks by a variable index, or
/// null. It may have several dimensions.
static Type *arrayIndexedBy(const LoadInst &Load) {
  Type *Array = nullptr;
  Type *Element = Load.getType();
  for (const auto *GEP = dyn_cast<GEPOperator>(Load.getPointerOperand());
       GEP && GEP->getSourceElementType()->isArrayTy() &&
       GEP->getResultElementType() == Element;
       GEP = dyn_cast<GEPOperator>(GEP->getPointerOperand())) {
    Element = GEP->getSourceElementType();
    if (!GEP->hasAllConstantIndices())
      Array = Element;
  }
  return Array;
}

namespace {

struct SearchResult : Hook {
  /// See HiddenStores::inTablesLike. Only one with a call's prototype counts.
  SmallSetVector<const Function *, 2> InLikeTables;
};

/// Walks back from one call to the functions that it may reach.
struct TargetSearch {
  const Program &Whole;
  const HiddenStores &Hidden;
  SearchResult &Found;
  BackwardWalk Walk{Through::Copies, MostSources};
  std::set<Location> Visited = {};
  /// What functions that nothing uses would store through a parameter.
  std::vector<const Value *> Dormant = {};

  void run(const Value &Callee) {
    auto Visit = [&](const Value &V) {
      if (!Walk.isPastLimit())
        visit(V);
    };
    Walk.follow(&Callee);
    Walk.run(Visit);
    size_t Installed = Found.Targets.size();
    while (!Dormant.empty()) {
      for (const Value *Stored : std::exchange(Dormant, {}))
        Walk.follow(Stored);
      Walk.run(Visit);
    }
    for (HookTarget &Target : drop_begin(Found.Targets, Installed))
      Target.IsDormant = true;
    if (Walk.isPastLimit()) {
      Found.Targets.clear();
      Found.InLikeTables.clear();
      Found.IsComplete = false;
      Found.HasTooManySources = true;
    }
  }

  bool isDormant(const Instruction &Store) const {
    FunctionId Setter = Whole.Code.idOf(*Store.getFunction());
    return isa<Argument>(getUnderlyingObject(Store.getOperand(1))) &&
           Whole.Index.callsOf(Setter).empty() &&
           !Whole.Index.hasAddressTaken(Setter);
  }

  /// \p ForVariable: \p Where is the field of any struct, and only one variable
  /// of that type matters.
  void followStored(const Location &Where, bool ForVariable = false) {
    if (!Visited.insert(Where).second)
      return;
    const Accesses &Known = Whole.Index.within(Where);
    for (std::optional<FunctionId> Constant : Known.Constants) {
      Found.IsComplete &= Constant.has_value();
      if (Constant)
        Walk.follow(&Whole.Code[*Constant]);
    }
    for (InstructionId Id : Known.Stores) {
      const Instruction &Store = Whole.Code[Id];
      const Value *Stored = pointerIn(*Store.getOperand(0));
      if (!Stored)
        Found.HasUnseenSource |= !isa<ConstantInt>(Store.getOperand(0));
      else if (ForVariable && isDormant(Store))
        Dormant.push_back(Stored);
      else if (!Walk.isPastLimit())
        Walk.follow(Stored);
    }
    for (const Value *Stored : Hidden.to(Where))
      if (!Walk.isPastLimit())
        Walk.follow(Stored);
  }

  /// Follows `table->get[i] = f` for a load of `table->get[1]`.
  void followAnyIndex(const LoadInst &Load) {
    const auto *GEP = dyn_cast<GEPOperator>(Load.getPointerOperand());
    if (!GEP || !GEP->getSourceElementType()->isArrayTy())
      return;
    LocationPath Start = Whole.Code.locatorFor(*Load.getModule())
                             .pathAt(*GEP->getPointerOperand(), 0);
    if (Start.empty() || Start.back().Where != Location::Kind::Field)
      return;
    for (InstructionId Id : Whole.Index.within(Start.back()).Stores) {
      const Instruction &Store = Whole.Code[Id];
      if (const auto *At = dyn_cast<GEPOperator>(Store.getOperand(1));
          At && !At->hasAllConstantIndices() &&
          At->getSourceElementType()->isArrayTy())
        Walk.follow(Store.getOperand(0));
    }
  }

  /// \p Where is the start of the array.
  void followElements(Location Where, Type &Array, const DataLayout &Layout) {
    constexpr uint64_t Longest = 4096;
    uint64_t Count = Layout.getTypeAllocSize(&Array) / Layout.getPointerSize();
    // A declaration may leave out the length.
    if (Count == 0 && Where.Where == Location::Kind::Global)
      Count = Longest;
    Found.HasUnseenSource |= Count == 0 || Count > Longest;
    if (Count > Longest)
      return;
    followStored(Where);
    Where.IsElement = false;
    for (; Count > 0 && !Walk.isPastLimit(); --Count) {
      followStored(Where);
      Where.Offset += Layout.getPointerSize();
    }
  }

  void followLoad(const LoadInst &Load) {
    detail::FoundSlots Slots = slotsAccessedBy(Load);
    LocationPath Path = Whole.Code.pathOf(Load);
    bool IsGlobal = Slots.Variable && !Path.empty() &&
                    Path.front().Where == Location::Kind::Global;
    bool IsClosed = IsGlobal && Whole.Index.isClosed(Path.front().owner());
    Found.IsComplete &=
        IsClosed && !Load.isVolatile() &&
        startsAsPointer(Load, *Slots.Variable, Path.front().Offset);
    bool IsField = !Path.empty() && Path.back().Where == Location::Kind::Field;
    if (Type *Array = arrayIndexedBy(Load);
        Array && !Path.empty() && Path.back().Where != Location::Kind::Untyped)
      return followElements(Path.back(), *Array,
                            Load.getModule()->getDataLayout());
    Found.HasUnseenSource |= !IsGlobal && !IsField;
    if (IsGlobal && !IsClosed) {
      Location AnyElement = Path.front().owner();
      AnyElement.IsElement = true;
      followStored(AnyElement);
    }
    if (IsGlobal)
      followStored(Path.front());
    // A whole struct may be copied into a variable that is not closed.
    if (IsClosed || !IsField)
      return;
    followStored(Path.back(), IsGlobal);
    followAnyIndex(Load);
    Found.InLikeTables.set_union(
        Hidden.inTablesLike(Path.back(), *Load.getModule()));
  }

  /// Follows the functions that a getter returns, as a lambda's conversion
  /// does. Other results may be from any container.
  void followResults(const Function &Getter) {
    for (const Value *Result : resultsOf(Getter)) {
      const auto *Load = dyn_cast<LoadInst>(Result);
      if (Load ? slotsAccessedBy(*Load).Variable != nullptr
               : isa<Constant>(Result))
        Walk.follow(Result);
      else
        Found.HasUnseenSource = true;
    }
  }

  void visit(const Value &V) {
    if (const auto *F = dyn_cast<Function>(&V))
      return addOnce(Found.Targets, {{}, F, {}, false});
    if (const auto *Load = dyn_cast<LoadInst>(&V))
      return followLoad(*Load);
    Found.IsComplete &= isa<ConstantPointerNull>(V);
    if (const auto *Alias = dyn_cast<GlobalAlias>(&V))
      return Walk.follow(Alias->getAliasee());
    if (const Definition *Getter =
            isa<CallBase>(V) ? Whole.calleeOf(cast<CallBase>(V)) : nullptr)
      return followResults(*Getter->F);
    const auto *Parameter = dyn_cast<Argument>(&V);
    if (!Parameter) {
      Found.HasUnseenSource |= !isa<ConstantPointerNull, UndefValue>(V);
      return;
    }
    FunctionId Setter = Whole.Code.idOf(*Parameter->getParent());
    ArrayRef<InstructionId> Callers = Whole.Index.callsOf(Setter);
    Found.HasUnseenSource |=
        Callers.empty() || Whole.Index.hasAddressTaken(Setter);
    for (InstructionId Caller : Callers.take_front(MostSources + 1))
      Walk.follow(Whole.Code[Caller].getOperand(Parameter->getArgNo()));
  }
};

/// Searches once for all the calls that load their callee from one place.
class Searches {
public:
  explicit Searches(const Program &Whole) : Whole(Whole), Hidden(Whole) {}

  /// Returns a hook that has only the results of the search.
  Hook from(const CallBase &Call) {
    const Value &Callee = *Call.getCalledOperand();
    const auto *Load = dyn_cast<LoadInst>(Callee.stripPointerCasts());
    SearchResult Unshared;
    auto [Found, IsNew] = std::pair(&Unshared, true);
    if (Load && !Load->isVolatile()) {
      auto [Entry, Added] = Known.try_emplace({Whole.Code.pathOf(*Load),
                                               slotsAccessedBy(*Load).Variable,
                                               arrayIndexedBy(*Load)});
      Found = &Entry->second;
      IsNew = Added;
    }
    if (IsNew)
      TargetSearch{Whole, Hidden, *Found}.run(Callee);
    Hook H = static_cast<const Hook &>(*Found);
    for (const Function *F : Found->InLikeTables)
      if (H.Targets.size() <= MostSources &&
          isAlike(*F->getFunctionType(), *Call.getFunctionType()))
        addOnce(H.Targets, {{}, F, {}, false});
    H.HasTooManySources |= H.Targets.size() > MostSources;
    if (H.HasTooManySources)
      H.Targets.clear();
    return H;
  }

private:
  const Program &Whole;
  HiddenStores Hidden;
  std::map<std::tuple<LocationPath, const Value *, Type *>, SearchResult> Known;
};

} // namespace

/// Returns a hook for \p Call alone, without its fallbacks.
static Hook hookFor(const CallBase &Call, Searches &Search,
                    const Program &Whole) {
  Hook H = Search.from(Call);
  detail::FoundSlots Slots = slotsOfCallee(Call);
  const auto *Load =
      dyn_cast<LoadInst>(alternativesOf(*Call.getCalledOperand()).front());
  LocationPath Path = Load ? Whole.Code.pathOf(*Load) : LocationPath();
  H.IsWholeArray = Path.size() == 1 &&
                   Path.front().Where == Location::Kind::Global &&
                   arrayIndexedBy(*Load);
  // What is proved of some variables is not true of their struct's type.
  if (Path.empty() || Slots.Slots.empty() || (H.IsComplete && !Slots.Variable))
    return H;
  H.Slot = slotIn(Slots);
  H.Where = Slots.Variable ? Path.front() : Path.back();
  H.IsMember =
      !Slots.Variable || Slots.Variable->getValueType()->isAggregateType();
  if (H.IsMember)
    H.Table = Path.back().owner();
  H.IsLocal = Slots.Variable && Slots.Variable->hasLocalLinkage();
  auto IsCaller = [&](const HookTarget &Target) {
    return isSameFunction(*Target.F, *Call.getFunction());
  };
  if (H.IsComplete || none_of(H.Targets, IsCaller))
    return H;

  // A wrapper that is put in a struct calls the function that it has replaced,
  // from a copy of that struct. It is not in the copy itself.
  auto IsOnlyLoaded = [](const Accesses &Own) {
    return !Own.Loads.empty() && Own.Stores.empty() && Own.Constants.empty();
  };
  if ((H.IsLocal && Path.size() > 1 &&
       IsOnlyLoaded(Whole.Index.within(H.Where))) ||
      guardOf(Call).first == Call.getFunction())
    erase_if(H.Targets, IsCaller);
  return H;
}

std::deque<Hook> findHooks(const Program &Whole) {
  std::vector<const CallBase *> Calls =
      Whole.callsWhere([&](const CallBase &Call) {
        return Call.isIndirectCall() && !Whole.entryOf(Call) &&
               !Whole.targetOf(Call).Pending;
      });
  std::deque<Hook> All = takeVirtualCalls(Calls, Whole.Code);

  std::vector<Hook> Single;
  // A union may hold functions of several prototypes at one location.
  auto KeyOf = [](const Hook &H) {
    const CallBase &Call = *H.Calls.front();
    return std::tuple(H.Where, Call.arg_size(), Call.getType()->getTypeID());
  };
  std::map<std::invoke_result_t<decltype(KeyOf), Hook>,
           SmallVector<HookTarget, 1>>
      Fallbacks;
  Searches Search(Whole);
  for (const CallBase *Call : Calls) {
    Hook H = hookFor(*Call, Search, Whole);
    H.Calls.push_back(Call);
    if (std::optional<HookTarget> Fallback =
            H.Slot ? fallbackOf(*Call) : std::nullopt)
      addOnce(Fallbacks[KeyOf(H)], *Fallback);
    if (H.Slot || !H.Targets.empty())
      Single.push_back(std::move(H));
  }

  // Hooks without a slot have no location, so a target tells them apart.
  std::map<std::pair<Location, StringRef>, SmallVector<Hook *, 1>> ByLocation;
  for (Hook &H : Single) {
    const CallBase &Call = *H.Calls.front();
    if (H.Slot && !H.IsComplete)
      for (const HookTarget &Fallback : Fallbacks[KeyOf(H)])
        addOnce(H.Targets, Fallback);
    // What one caller passes for a parameter says nothing of the others.
    H.IsCallback =
        isa<Argument>(Call.getCalledOperand()->stripPointerCasts()) ||
        Call.getFunctionType()->isVarArg();
    SmallVector<Hook *, 1> &Known =
        ByLocation[{H.Where, H.Slot ? "" : H.Targets.front().F->getName()}];
    auto *Same = find_if(Known, [&](const Hook *Old) {
      return Old->Targets == H.Targets && Old->IsComplete == H.IsComplete &&
             Old->IsCallback == H.IsCallback && Old->Slot == H.Slot &&
             Old->IsWholeArray == H.IsWholeArray &&
             isAlike(*Old->Calls.front()->getFunctionType(),
                     *Call.getFunctionType());
    });
    if (Same == Known.end()) {
      Known.push_back(&All.emplace_back(std::move(H)));
    } else {
      (*Same)->Calls.push_back(&Call);
      (*Same)->HasUnseenSource |= H.HasUnseenSource;
    }
  }
  return All;
}

} // namespace allocfn::infer
