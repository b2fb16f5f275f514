#include "Infer/Assume/Territory.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

std::optional<int64_t> constantStepOf(const Instruction &Address) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(&Address);
  if (!GEP || !GEP->getType()->isPointerTy())
    return std::nullopt;
  const DataLayout &Layout = GEP->getModule()->getDataLayout();
  APInt Bytes(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
  if (!GEP->accumulateConstantOffset(Layout, Bytes))
    return std::nullopt;
  return Bytes.getSExtValue();
}

std::optional<StepBack> stepBackAt(const Instruction &I) {
  using namespace PatternMatch;
  if (std::optional<int64_t> Bytes = constantStepOf(I))
    return *Bytes < 0 ? std::optional(StepBack{&I, -uint64_t(*Bytes)})
                      : std::nullopt;
  if (isa<GetElementPtrInst>(I) && I.getNumOperands() == 2 &&
      match(I.getOperand(1), m_Neg(m_Value())))
    return StepBack{&I, 0};
  if (!isa<IntToPtrInst>(I))
    return std::nullopt;
  const Value *Number = I.getOperand(0);
  const APInt *By = nullptr;
  auto Address = m_PtrToInt(m_Value());
  if (match(Number, m_c_And(Address, m_APInt(By))) ||
      (match(Number, m_c_Add(Address, m_APInt(By))) && By->isNegative()))
    return StepBack{&I, (-*By).getLimitedValue()};
  if (match(Number, m_Sub(Address, m_APInt(By))))
    return StepBack{&I, By->getLimitedValue()};
  if (match(Number, m_c_And(Address, m_Value())) ||
      match(Number, m_Sub(Address, m_Value())))
    return StepBack{&I, 0};
  return std::nullopt;
}

/// Returns the structs that \p Pointer is used as in its function.
static std::set<Location> structsAt(const Value &Pointer,
                                    const Program &Whole) {
  constexpr size_t MostCopies = 16;
  std::set<Location> All;
  walkUses(
      Pointer,
      [&](const Use &U) {
        const auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser());
        const auto *By = dyn_cast<Instruction>(U.getUser());
        if (GEP && GEP->getNumIndices() > 1 && !U.getOperandNo()) {
          for (const Location &Field :
               Whole.Code.locatorFor(*GEP->getModule()).pathAt(*GEP, 0))
            if (Field.Where == Location::Kind::Field)
              All.insert(Field.owner());
          return Next::Skip;
        }
        // Optimized code names the struct only in the tag of an access.
        if (By && getLoadStorePointerOperand(By) == U)
          if (LocationPath Path = pathOf(*By, Whole);
              isNamed(Path) && Path.front().Where == Location::Kind::Field)
            All.insert(Path.front().owner());
        return isa<BitCastInst, PHINode, SelectInst>(U.getUser()) ? Next::Follow
                                                                  : Next::Skip;
      },
      MostCopies);
  return All;
}

/// Returns true for a call like `mmap`, unless its flags lack `MAP_SHARED`.
static bool mayMapShared(const Instruction &I, const Program &Whole) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const KnownEntry *Entry = Call ? Whole.targetOf(*Call).Listed : nullptr;
  if (!Entry || !Entry->Facts.allocates() || Entry->Facts.Accessible ||
      Call->arg_size() != 6)
    return false;
  const auto *Flags = dyn_cast<ConstantInt>(Call->getArgOperand(3));
  return !Flags || Flags->getValue()[0];
}

/// Returns the structs whose fields \p F addresses by its parameters, if it
/// does so by two or more.
static std::set<Location> structsOfTwoParameters(const Function &F,
                                                 const Program &Whole) {
  const Locator &Places = Whole.Code.locatorFor(*F.getParent());
  std::set<Location> All;
  unsigned Count = 0;
  for (const Argument &Parameter : F.args()) {
    bool IsStruct = false;
    for (const User *By : Parameter.users())
      if (isa<GetElementPtrInst>(By))
        if (LocationPath Path = Places.pathAt(*By, 0); isNamed(Path)) {
          All.insert(Path.front().owner());
          IsStruct = true;
        }
    Count += IsStruct;
  }
  return Count < 2 ? std::set<Location>() : All;
}

Landmarks::Landmarks(const Program &Whole, ArrayRef<Finding> All) {
  for (const Finding &F : All)
    if (F.Facts && F.Body->F)
      Entries[F.Body->F] = &*F.Facts;
  for (const auto &[Struct, D] :
       collect<std::pair<Location, const Definition *>>(
           Whole.Code.Threads, Whole.definitions(),
           [&](const Definition &Next, auto &Found) {
             if (Next.hasBody() && Next.F->arg_size() > 1)
               for (const Location &Own :
                    structsOfTwoParameters(*Next.F, Whole))
                 Found.emplace_back(Own, &Next);
           }))
    TakeTwoStructs[Struct].push_back(D->Id);
  auto IsMemberArray = [](const Instruction &I) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    return GEP && GEP->getSourceElementType()->isStructTy() &&
           GEP->getResultElementType()->isArrayTy();
  };
  for (const Instruction *Next :
       Whole.Code.instructionsWhere([&](const Instruction &I) {
         return (mayMapShared(I, Whole) || stepBackAt(I) || IsMemberArray(I) ||
                 isa<MemIntrinsic>(I)) &&
                Whole.Link.isAnalysed(*I.getFunction());
       })) {
    const Instruction &I = *Next;
    const Function &F = *I.getFunction();
    const Locator &Places = Whole.Code.locatorFor(*F.getParent());
    if (!SharedMapping && mayMapShared(I, Whole))
      SharedMapping = &I;
    if (std::optional<StepBack> Step = stepBackAt(I)) {
      bool IsAccessor = (hasSingleElement(F) || F.hasLinkOnceODRLinkage()) &&
                        isa<Argument>(I.getOperand(0)->stripPointerCasts());
      StepsByModule[IsAccessor ? nullptr : I.getModule()].push_back(*Step);
      std::set<Location> Structs = structsAt(I, Whole);
      if (hasSingleElement(F) && resultsOf(F).count(&I))
        for (const CallBase *Call : callsOf(F, Whole))
          Structs.merge(structsAt(*Call, Whole));
      if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
        if (LocationPath Path = Places.pathAt(*GEP, 0); isNamed(Path))
          Structs.insert(Path.front().owner());
      for (const Location &Struct : Structs)
        StepsByStruct[Struct].push_back(*Step);
    }
    if (IsMemberArray(I))
      if (LocationPath Path = Places.pathAt(I, 0); isNamed(Path))
        Arrays[Path.front()].push_back(&I);
    if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
      if (LocationPath Path = Places.pathAt(*Fill->getRawDest(), 0);
          isNamed(Path))
        Fills[Path.front().owner()].push_back(Fill);
  }
}

static void addHelpers(FunctionSet &To, const Territory &Own) {
  // A logger leads to the rest of the program, and is none.
  constexpr size_t MostFunctions = 96;
  auto Add = [&](const Function *F) {
    if (F && !F->isDeclaration() && !F->isVarArg() &&
        !Own.Whole.Link.isKnown(*F) && !Own.Known.Entries.count(F))
      To.insert(linkedCopy(F, Own.Whole));
  };
  for (size_t N = 0; N < To.size() && To.size() < MostFunctions; ++N)
    for (const CallBase &Call : callsIn(*To[N], Own.Whole)) {
      if (const Definition *Callee = Own.Whole.calleeOf(Call))
        Add(Callee->F);
      for (const Value *Operand : Call.args())
        Add(dyn_cast<Function>(Operand->stripPointerCasts()));
    }
}

/// Drops from \p Set each function that is called from elsewhere, unless it is
/// \p Kept.
static void dropShared(FunctionSet &Set, const Program &Whole,
                       function_ref<bool(const Function *)> Kept) {
  auto IsShared = [&](const Function *F) {
    return !Kept(F) && any_of(callsOf(*F, Whole), [&](const CallBase *Call) {
      return !Set.count(linkedCopy(Call->getFunction(), Whole)) &&
             (!Call->isIndirectCall() || !F->hasLocalLinkage());
    });
  };
  for (auto Shared = find_if(Set, IsShared); Shared != Set.end();
       Shared = find_if(Set, IsShared))
    Set.erase(Shared);
}

void Territory::findSiblings() {
  FunctionSet Heads;
  for (const LocationPath &Base : Bases)
    for (InstructionId Store : Whole.Index.aliasing(Base).Stores) {
      const Function &F = Whole.Code[Store.Function];
      const HeapFacts *Facts = Known.Entries.lookup(&F);
      auto IsAtCursor = [&](const Value *V) {
        return loadsFrom(leavesOf(*V, Whole), Bases, Whole);
      };
      // Without an entry, it moves the cursor and returns what that has passed.
      bool Allocates = Facts ? Facts->Kind == Kind::Alloc
                             : !Reached.count(&F) &&
                                   F.getReturnType()->isPointerTy() &&
                                   !rewinds(F, Bases, Whole) &&
                                   any_of(resultsOf(F), IsAtCursor);
      bool MayMove = Entries.count(&F) &&
                     (!Facts || !Facts->usableSize().empty() ||
                      any_of(callsOf(F, Whole), [&](const CallBase *Call) {
                        return Reached.count(Call->getFunction());
                      }));
      if (Allocates && !MayMove)
        Heads.insert(&F);
    }
  Siblings = Heads;
  addHelpers(Siblings, *this);
  FunctionSet Others;
  for (const Function *F : make_first_range(Entries))
    if (!Heads.count(F))
      Others.insert(F);
  addHelpers(Others, *this);
  Siblings.set_subtract(Others);
  dropShared(Siblings, Whole, [&](auto *F) { return Heads.count(F); });
}

/// The type of an access that has no name, as a number that any module shares.
static uint64_t shapeOf(const Instruction &Access) {
  Type *T = isa<LoadInst>(Access) ? Access.getType()
                                  : Access.getOperand(0)->getType();
  return T->isIntegerTy() ? T->getIntegerBitWidth() : !T->isPointerTy();
}

void Territory::survey() {
  for (const Function *F : make_first_range(Entries))
    Reached.insert(F);
  addHelpers(Reached, *this);
  for (const Function *F : Reached)
    for (const Instruction &I : instructions(*F)) {
      if (std::optional<StepBack> Step = stepBackAt(I))
        Headers.insert(Step->Bytes);
      LocationPath Path =
          isa<LoadInst, StoreInst>(I) ? pathOf(I, Whole) : LocationPath();
      if (isNamed(Path))
        Accessed.insert(Path);
      else if (!Path.empty())
        Unnamed.emplace(Path.front(), shapeOf(I));
      if (isNamed(Path) && isa<StoreInst>(I))
        Written.insert(Path);
    }
}

std::vector<const Instruction *> signsOfKinship(const Function &Entry,
                                                const Landmarks &Known,
                                                const Program &Whole) {
  const HeapFacts &Facts = *Known.Entries.lookup(&Entry);
  FunctionSet Near;
  Near.insert(&Entry);
  for (const CallBase &Call : callsIn(Entry, Whole))
    if (const Definition *Callee = Whole.calleeOf(Call);
        Callee && Callee->hasBody() && !Known.Entries.count(Callee->F))
      Near.insert(Callee->F);
  std::vector<const Instruction *> All;
  for (const Function *Part : Near)
    for (const Instruction &I : instructions(*Part))
      if (isa<StoreInst>(I) ||
          (isa<LoadInst>(I) && Facts.Kind != Kind::Alloc) ||
          (Facts.Releases && stepBackAt(I)))
        All.push_back(&I);
  return All;
}

bool Territory::needsRealAddress(const Function &Entry) const {
  bool IsMaker = Known.Entries.lookup(&Entry)->Kind == Kind::Alloc;
  return any_of(signsOfKinship(Entry, Known, Whole), [&](const Instruction *I) {
    // A constructor that makes and ends a pool for its own use is no part of
    // it.
    if (IsMaker && I->getFunction() != &Entry &&
        !Reached.count(I->getFunction()))
      return false;
    if (std::optional<StepBack> Step = stepBackAt(*I))
      return Headers.count(Step->Bytes) &&
             I->getModule() == Parts.front()->getParent();
    LocationPath Path = pathOf(*I, Whole);
    return Bases.overlaps(Path) || (isa<StoreInst>(I) && State.overlaps(Path));
  });
}

Territory::Territory(const DissectedRoots &Roots, ArrayRef<const Finding *> Kin,
                     const Landmarks &Known, const Program &Whole)
    : Whole(Whole), Known(Known) {
  auto Admit = [&](const Finding &F) {
    Entries[F.Body->F] = Known.Entries.lookup(F.Body->F);
  };
  auto HasSize = [&](const Finding *F) {
    return !Known.Entries.lookup(F->Body->F)->usableSize().empty();
  };
  SmallPtrSet<const Function *, 4> RootBodies;
  for (const Finding *Root : make_first_range(Roots))
    RootBodies.insert(Root->Body->F);
  bool SomeHaveSize = any_of(make_first_range(Roots), HasSize);
  auto IsCalledByRoot = [&](const Finding *F) {
    return any_of(callsOf(*F->Body->F, Whole), [&](const CallBase *Call) {
      return RootBodies.contains(Call->getFunction());
    });
  };
  for (const auto &[Root, Body] : Roots) {
    // That is a sibling.
    if (!HasSize(Root) && SomeHaveSize && !IsCalledByRoot(Root))
      continue;
    Admit(*Root);
    for (const Function *Part : Body.Parts)
      Parts.insert(linkedCopy(Part, Whole));
    for (const LocationPath &Path : Body.Bases)
      if (isNamed(Path))
        Bases.insert(Path);
    for (const LocationPath &Path : Body.State)
      State.insert(Path);
    if (Body.Pool)
      PoolStructs.merge(structsOf(*Body.Pool, Whole));
  }
  for (const Function *Part : Parts)
    for (const Value *Result : resultsOf(*Part))
      if (const auto *Address = dyn_cast<Instruction>(Result))
        if (int64_t Bytes = constantStepOf(*Address).value_or(0); Bytes > 0)
          Headers.insert(Bytes);
  // The family's own free is one even where it hands the block to a hook.
  for (const Finding *F : Kin)
    if (F->Body->Assumed && F->Body->Assumed->Facts.releasesOneBlock())
      Admit(*F);
  survey();
  for (const Finding *F : Kin)
    if (needsRealAddress(*F->Body->F))
      Admit(*F);
  survey();

  Inside = Reached;
  dropShared(Inside, Whole, [&](auto *F) { return Entries.count(F); });
  findSiblings();
}

bool Territory::accessesLike(const Instruction &Access) const {
  LocationPath Path = pathOf(Access, Whole);
  return isNamed(Path)
             ? Accessed.overlaps(Path)
             : !Path.empty() && Unnamed.count({Path.front(), shapeOf(Access)});
}

bool Territory::isPool(const Value &Pointer) const {
  return !PoolStructs.empty() && !isa<Constant>(Pointer) &&
         any_of(structsAt(Pointer, Whole), [&](const Location &Struct) {
           return PoolStructs.count(Struct);
         });
}

} // namespace allocfn::infer
