// Follows the addresses that a pool itself holds: its cursor, its lists, its
// chunks and the buffer that it was given. Other code may compare those with
// each other, read the pool's own records through them, and free them. Anything
// more could reach a live block, or tell where one lies.

#include "Infer/Assume/Territory.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

namespace {

class PoolWalk {
public:
  PoolWalk(const Territory &Own, PoolMemory &Memory)
      : Own(Own), Memory(Memory) {}

  MaybeTrespass run() {
    for (const Function *Part : Own.Parts)
      for (const Value *Result : resultsOf(*Part)) {
        startAtOrigins(*Result);
        if (const auto *Call = dyn_cast<CallBase>(Result))
          startAtKeptResults(*Call);
      }
    for (const LocationPath &Base : Own.Bases)
      startAtLocation(Base);
    // Where a store goes is clear only once its address may have been reached.
    do {
      Walk.run([&](const Use &U) { visit(U); });
    } while (!Found && settle());
    for (const Use *U : Comparisons)
      if (const Value *Other = U->getUser()->getOperand(!U->getOperandNo());
          !isPools(*Other) && !Own.isInside(*cast<Instruction>(U->getUser())))
        Found = Found.value_or(Trespass{"compares an address with the pool's",
                                        cast<Instruction>(U->getUser())});
    if (!Found && Memory.IsInPool)
      followPool();
    return Found;
  }

private:
  void note(StringRef What, const Instruction &At) {
    if (!Found && !Own.isInside(At))
      Found = {What, &At};
  }

  bool isPools(const Value &V) const {
    const auto *Number = dyn_cast<PtrToIntOperator>(&V);
    return Walk.hasReached(&V) || isa<ConstantData>(V) ||
           (isa<LoadInst>(V) &&
            Own.Accessed.overlaps(pathOf(cast<LoadInst>(V), Whole))) ||
           (Number ? isPools(*Number->getPointerOperand())
                   : Own.isPool(*V.stripInBoundsConstantOffsets()));
  }

  void startAt(const Value &V) {
    const auto *Call = dyn_cast<CallBase>(&V);
    if (Own.isPool(V) || (Call && isOwnCall(*Call)))
      return;
    const auto *Variable = dyn_cast<GlobalVariable>(&V);
    Memory.IsFixed |= Variable != nullptr;
    if (!Variable || Variable->hasLocalLinkage())
      return Walk.start(V);
    for (const GlobalValue *Same : Whole.Link.symbolsNamed(V.getName()))
      if (isa<GlobalVariable>(Same))
        Walk.start(*Same);
  }

  bool isOwnCall(const CallBase &Call) const {
    return any_of(bodiesOf(Call, Whole),
                  [&](const Function *F) { return Own.Entries.count(F); });
  }

  /// The allocator whose block the pool passes on may keep that on a list.
  void startAtKeptResults(const CallBase &Call) {
    for (const Function *Supplier : bodiesOf(Call, Whole))
      for (const Value *Block : resultsOf(*Supplier))
        if (isa<CallBase>(Block) && !Own.Parts.count(Supplier))
          for (const Use &U : Block->uses())
            if (isa<StoreInst>(U.getUser()) && !U.getOperandNo())
              Stores.push_back(cast<StoreInst>(U.getUser()));
  }

  /// Whoever has given the pool its memory may still have a pointer to it.
  void startAtOrigins(const Value &Address) {
    if (!Traced.insert(&Address).second)
      return;
    BackwardWalk Back(Through::Offsets);
    Back.follow(&Address);
    Back.run([&](const Value &V) {
      if (isa<IntToPtrInst, PtrToIntInst>(V)) {
        for (const Value *Leaf : leavesOf(V, Whole))
          if (Leaf->getType()->isPointerTy())
            Back.follow(Leaf);
        return;
      }
      if (isa<ConstantData>(V) || !V.getType()->isPointerTy() || Own.isPool(V))
        return;
      startAt(V);
      if (const auto *Load = dyn_cast<LoadInst>(&V);
          Load && isNamed(pathOf(*Load, Whole)) && !isInFreeBlock(*Load))
        startAtLocation(pathOf(*Load, Whole));
      const auto *Parameter = dyn_cast<Argument>(&V);
      if (Parameter)
        Memory.Suppliers.insert(Parameter);
      if (Parameter && !Own.Entries.count(Parameter->getParent()))
        for (const CallBase *Call : callsOf(*Parameter->getParent(), Whole))
          if (Parameter->getArgNo() < Call->arg_size())
            startAtOrigins(*Call->getArgOperand(Parameter->getArgNo()));
    });
    for (const Value *V : Back.reached())
      if (const auto *Member = dyn_cast<GetElementPtrInst>(V);
          Member && Own.isPool(*Member->getPointerOperand()))
        startAtArray(*Member);
  }

  /// The users of a list's blocks may have lists of their own in that field.
  bool isInFreeBlock(const LoadInst &Link) const {
    return loadsFrom(
        alternativesOf(*Link.getPointerOperand()->stripInBoundsOffsets()),
        Own.Bases, Whole);
  }

  /// The pool's memory may be an array in its own struct.
  void startAtArray(const GetElementPtrInst &Member) {
    LocationPath Path =
        Whole.Code.locatorFor(*Member.getModule()).pathAt(Member, 0);
    auto Uses = isNamed(Path) ? Own.Known.Arrays.find(Path.front())
                              : Own.Known.Arrays.end();
    if (Uses == Own.Known.Arrays.end())
      return;
    Memory.IsFixed = Memory.IsInPool = true;
    for (const Instruction *Address : Uses->second)
      Walk.start(*Address);
  }

  void startAtLocation(const LocationPath &Path) {
    if (!Locations.insert(Path).second)
      return;
    const Accesses &All = Whole.Index.aliasing(Path);
    for (InstructionId Load : All.Loads)
      startAt(Whole.Code[Load]);
    for (InstructionId Store : Own.Bases.overlaps(Path)
                                   ? ArrayRef<InstructionId>(All.Stores)
                                   : ArrayRef<InstructionId>())
      if (!Own.Siblings.count(&Whole.Code[Store.Function]))
        startAtOrigins(*Whole.Code[Store].getOperand(0));
  }

  /// Follows the stored addresses. Returns false if there were none.
  bool settle() {
    std::vector<const StoreInst *> All = std::exchange(Stores, {});
    for (const StoreInst *Store : All) {
      const Value *Home = Store->getPointerOperand();
      LocationPath Path = pathOf(*Store, Whole);
      if (Walk.hasReached(Home))
        continue;
      if (isNamed(Path))
        startAtLocation(Path);
      else if (Path.empty())
        startAtCopies(*Home->stripInBoundsOffsets());
      else if (!Own.accessesLike(*Store))
        note("hands out one of the pool's own pointers", *Store);
    }
    return !All.empty();
  }

  void startAtCopies(const Value &Local) {
    walkUses(Local, [&](const Use &U) {
      const User *By = U.getUser();
      if (isa<LoadInst>(By) && !By->getType()->isIntegerTy())
        startAt(*By);
      return isa<GetElementPtrInst, BitCastInst>(By) ? Next::Follow
                                                     : Next::Skip;
    });
  }

  void visitCall(const Use &U, const CallBase &Call) {
    if (Call.isCallee(&U) || isOwnCall(Call) ||
        releasedBy(Call, Whole).count(U))
      return;
    if (isa<MemIntrinsic>(Call) && !U.getOperandNo())
      return Memory.Writes.push_back(&Call);
    if (isa<IntrinsicInst>(Call) && !isa<MemIntrinsic>(Call))
      return Walk.follow(Call);
    // A clean-up that the pool runs would get the real block.
    if (Call.isIndirectCall() && !Found && Own.isInside(Call) &&
        isa<LoadInst>(Call.getCalledOperand()) &&
        Walk.hasReached(cast<LoadInst>(Call.getCalledOperand())
                            ->getPointerOperand()
                            ->stripInBoundsOffsets()))
      Found = {"gives one of the pool's own pointers to a callback", &Call};
    SmallVector<const Function *, 1> Bodies = bodiesOf(Call, Whole);
    if (Bodies.empty() && U->getType()->isPointerTy())
      note("passes on one of the pool's own pointers", Call);
    for (const Function *Callee : Bodies)
      if (U.getOperandNo() < Callee->arg_size() &&
          !Own.isPool(*Callee->getArg(U.getOperandNo())) &&
          (!Own.isInside(Call) || Own.Inside.count(Callee)))
        Walk.enter(U, *Callee);
      else if (Own.isInside(Call) && Call.getType()->isPointerTy())
        Walk.follow(Call);
  }

  void visitAccess(const Instruction &Access) {
    if (isa<LoadInst>(Access) && !Own.accessesLike(Access))
      note("reaches a block by the pool's own pointer", Access);
    if (isa<StoreInst>(Access))
      Memory.Writes.push_back(&Access);
    else if (Access.getType()->isPointerTy() && !Own.isPool(Access))
      Walk.follow(Access);
  }

  void visit(const Use &U) {
    const auto *By = dyn_cast<Instruction>(U.getUser());
    if (!By)
      return Walk.follow(*U.getUser());
    const Function &F = *By->getFunction();
    if (Found || isSpareCopy(F, Whole) || Own.Siblings.count(&F))
      return;
    auto IsAddress = [](const Value *V) {
      return V->getType()->isPointerTy() || isa<PtrToIntOperator>(V);
    };
    if (const auto *Call = dyn_cast<CallBase>(By)) {
      visitCall(U, *Call);
    } else if (isa<LoadInst>(By) || (isa<StoreInst>(By) && U.getOperandNo())) {
      visitAccess(*By);
    } else if (const auto *Store = dyn_cast<StoreInst>(By)) {
      if (IsAddress(U))
        Stores.push_back(Store);
    } else if (isa<ReturnInst>(By)) {
      if (!Own.Entries.count(&F) && !Walk.leave(F) &&
          U->getType()->isPointerTy() && !F.hasLocalLinkage())
        note("returns one of the pool's own pointers", *By);
    } else if ((isa<ICmpInst>(By) || By->getOpcode() == Instruction::Sub) &&
               IsAddress(By->getOperand(!U.getOperandNo()))) {
      Comparisons.push_back(&U);
    } else if (isa<GetElementPtrInst>(By)
                   ? !U.getOperandNo()
                   : isa<CastInst, BinaryOperator, PHINode, SelectInst,
                         ExtractValueInst, FreezeInst>(By)) {
      if (!Own.isPool(*By))
        Walk.follow(*By);
    }
  }

  /// A copy of the pool's struct is one of its blocks too.
  void followPool() {
    Flow Pool(Whole);
    for (auto [F, Facts] : Own.Entries)
      for (const CallBase *Call : callsOf(*F, Whole))
        if (Facts->Pool && *Facts->Pool < Call->arg_size())
          Pool.start(*Call->getArgOperand(*Facts->Pool)->stripPointerCasts());
    Pool.run([&](const Use &U) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      if (isa<BitCastOperator, PHINode>(U.getUser()))
        Pool.follow(*U.getUser());
      if (!Call || isOwnCall(*Call) || releasedBy(*Call, Whole).count(U))
        return;
      SmallVector<const Function *, 1> Bodies = bodiesOf(*Call, Whole);
      for (const Function *Callee : Bodies)
        Pool.enter(U, *Callee);
      if (isa<MemIntrinsic>(Call) && !U.getOperandNo())
        Memory.Writes.push_back(Call);
      else if (isa<MemTransferInst>(Call) ||
               (Bodies.empty() && !isa<IntrinsicInst>(Call)))
        note("passes on the pool with its blocks in it", *Call);
    });
  }

  const Territory &Own;
  const Program &Whole = Own.Whole;
  PoolMemory &Memory;
  Flow &Walk = Memory.Addresses;
  MaybeTrespass Found;
  std::set<LocationPath> Locations;
  DenseSet<const Value *> Traced;
  std::vector<const StoreInst *> Stores;
  /// The operands that are compared with an address, or subtracted.
  std::vector<const Use *> Comparisons;
};

} // namespace

MaybeTrespass findUseOfPool(const Territory &Own, PoolMemory &Memory) {
  return PoolWalk(Own, Memory).run();
}

} // namespace allocfn::infer
