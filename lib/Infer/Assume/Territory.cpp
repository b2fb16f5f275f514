#include "Infer/Assume/Territory.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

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
