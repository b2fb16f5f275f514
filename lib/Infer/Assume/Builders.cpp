// The assumption that the buffer which a builder hands out is a new block.
//
//   char *collect(const char *in) {
//     struct rope r = {NULL, 0};
//     each_char(in, add_to_rope, &r);
//     return r.bytes;
//   }
//
// The proof loses such a field in a callback, or in code with too many paths.
// This looks at all that is seen to get the struct. Some of it must grow the
// field with a realloc, none may put another's pointer there, and none may keep
// the buffer. The struct is a local, or a parameter whose field is then reset.

#include "Infer/Assume/Addresses.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Keepers.h"
#include "Support/Text.h"

#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {
namespace {

const Value *structAt(const Value &Address) {
  return Address.stripInBoundsConstantOffsets();
}

/// One struct of one function, and what is seen to happen to its buffer.
struct Builder {
  const Definition &D;
  const Value &Struct;
  const Program &Whole;
  /// A load of the field whose value the function returns.
  const LoadInst *Taken = nullptr;
  /// The values that lead to the struct, each through so many loads.
  SetVector<std::pair<const Value *, unsigned>> Pointers = {};
  SmallSetVector<const CallBase *, 16> Calls = {};
  std::vector<const LoadInst *> Loads = {};
  std::vector<const StoreInst *> Stores = {};
  std::optional<NewBlock> Block = {};
  bool Grows = false;
  /// The field may point to memory that is no block, for a start.
  bool Borrows = false;

  bool isField(const Instruction &Access) const {
    return mayAlias(Whole.Code.pathOf(Access), Whole.Code.pathOf(*Taken));
  }

  /// Returns true if each result of \p F is null, a new block, or the field of
  /// \p Own, which is the struct as \p F has it.
  bool returnsField(const Function &F, const Value &Own, unsigned Depth = 0) {
    constexpr unsigned MostDepth = 3;
    return all_of(resultsOf(F), [&](const Value *Result) {
      if (const auto *Load = dyn_cast<LoadInst>(Result)) {
        Taken = Taken ? Taken : Load;
        return structAt(*Load->getPointerOperand()) == &Own && isField(*Load);
      }
      const auto *Call = dyn_cast<CallBase>(Result);
      if (!Call)
        return isa<ConstantPointerNull>(Result);
      if (isNewBlock(*Call, Whole))
        return addBlock(*Call);
      const Definition *Callee = Whole.calleeOf(*Call);
      return Callee && Callee->hasBody() && Depth < MostDepth &&
             any_of(
                 Callee->F->args(),
                 [&](const Argument &Parameter) {
                   return Call->getArgOperand(Parameter.getArgNo()) == &Own &&
                          returnsField(*Callee->F, Parameter, Depth + 1);
                 });
    });
  }

  /// Returns false if the block is of another family than those before.
  bool addBlock(const CallBase &Call) {
    Grows |= !releasedBy(Call, Whole).empty();
    for (const Case &C : Whole.summaryOf(Call)->General.Cases) {
      if (!C.returnsBlock())
        continue;
      const NewBlock &Next = *C.block()->Block;
      if (!Block)
        Block = Next;
      HeapFacts &Facts = Block->Facts;
      if (Facts.Families != Next.Facts.Families ||
          Facts.Lifetime != Next.Facts.Lifetime ||
          Block->Position::key() != Next.Position::key())
        return false;
      if (Block->SlabFamily.empty())
        Block->SlabFamily = Next.SlabFamily;
      Block->Resettable |= Next.Resettable;
      Facts.Assumed =
          Whole.Memory.joinSentences(Facts.Assumed, Next.Facts.Assumed);
    }
    return true;
  }

  /// Finds the field's loads and stores. Returns false if the struct is copied,
  /// or if its address is kept.
  bool findAccesses() {
    constexpr size_t MostPointers = 512;
    Pointers.insert({&Struct, 0});
    for (size_t I = 0; I < Pointers.size(); ++I) {
      std::pair<const Value *, unsigned> Next = Pointers[I];
      if (I == MostPointers || !walkUses(*Next.first, [&](const Use &U) {
            return visit(U, Next.second);
          }))
        return false;
    }
    return true;
  }

  Next visit(const Use &U, unsigned Level) {
    const auto &I = *cast<Instruction>(U.getUser());
    if (const auto *Call = dyn_cast<CallBase>(&I))
      return Call->isArgOperand(&U) ? visitCall(*Call, U, Level) : Next::Skip;
    if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      if (Level != 0 && I.getType()->isPointerTy())
        Pointers.insert({Load, Level - 1});
      else if (Level == 0 && isField(I))
        Loads.push_back(Load);
    } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      const Value *Holder = structAt(*Store->getPointerOperand());
      if (U.getOperandNo() == 0 && Holder != structAt(*U)) {
        if (!isa<AllocaInst>(Holder))
          return Next::Stop;
        Pointers.insert({Holder, Level + 1});
      } else if (U.getOperandNo() != 0 && Level == 0 && isField(I)) {
        Stores.push_back(Store);
      }
    }
    return isa<GetElementPtrInst, CastInst, PHINode, SelectInst>(I)
               ? Next::Follow
               : Next::Skip;
  }

  Next visitCall(const CallBase &Call, const Use &U, unsigned Level) {
    if (const auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
      if (Level != 0 || U->stripPointerCasts() != structAt(*U))
        return Next::Skip;
      const Value *Initial =
          U.getOperandNo() == 0
              ? constantAt(*Copy->getRawSource(), offset(), *Taken->getType(),
                           Call.getModule()->getDataLayout())
              : nullptr;
      Borrows |= Initial && !isa<ConstantPointerNull>(Initial);
      return Initial ? Next::Skip : Next::Stop;
    }
    Calls.insert(&Call);
    if (const Definition *Callee = Whole.calleeOf(Call);
        Callee && Callee->hasBody() && U.getOperandNo() < Callee->F->arg_size())
      Pointers.insert({Callee->F->getArg(U.getOperandNo()), Level});
    // A function that is passed beside the struct gets it as its context.
    for (const Value *Other : Call.args())
      if (const auto *Named = dyn_cast<Function>(Other->stripPointerCasts()))
        if (const Function *Callback = Whole.Link.bodyOf(*Named))
          for (const Argument &Parameter : Callback->args())
            if (Parameter.getType()->isPointerTy())
              Pointers.insert({&Parameter, Level});
    return Next::Skip;
  }

  int64_t offset() const {
    const DataLayout &Layout = Taken->getModule()->getDataLayout();
    const Value *Address = Taken->getPointerOperand();
    APInt Bytes(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
    Address->stripAndAccumulateInBoundsConstantOffsets(Layout, Bytes);
    return Bytes.getSExtValue();
  }

  bool storesOnlyOwnMemory() {
    BackwardWalk Walk(Through::Copies);
    for (const StoreInst *Store : Stores)
      Walk.follow(Store->getValueOperand());
    bool Holds = true;
    Walk.run([&](const Value &Stored) {
      if (const auto *Parameter = dyn_cast<Argument>(&Stored)) {
        bool IsPassed = false;
        for (const CallBase *Call : Calls)
          if (const Definition *Callee = Whole.calleeOf(*Call);
              Callee && Callee->F == Parameter->getParent()) {
            Walk.follow(Call->getArgOperand(Parameter->getArgNo()));
            IsPassed = true;
          }
        Holds &= IsPassed && Parameter->getParent() != D.F;
      } else if (isNewBlock(Stored, Whole)) {
        Holds &= !blockFrom(Stored, Whole)->Escaped &&
                 addBlock(cast<CallBase>(Stored));
      } else if (isa<GlobalVariable, AllocaInst>(structAt(Stored))) {
        Borrows = true;
      } else {
        Holds &=
            isa<ConstantPointerNull>(Stored) || is_contained(Loads, &Stored);
      }
    });
    return Holds;
  }

  bool isKept(KeeperFinder &Keepers) const {
    return any_of(Loads, [&](const LoadInst *Load) {
      Fate Found = Keepers.follow({{Load}});
      return Found.IsKept || any_of(Found.StoredInto, [&](const auto &Into) {
               return !Pointers.count(
                   {Load->getFunction()->getArg(Into.first), 0});
             });
    });
  }

  /// Returns true if the function that takes the buffer out of a struct which
  /// it is given can first replace borrowed memory by a block.
  bool movesToHeap() const {
    const Function &Finisher = *Taken->getFunction();
    auto Fills = [&](const Function *F) {
      return any_of(Stores, [&](const StoreInst *Store) {
        return Store->getFunction() == F &&
               any_of(alternativesOf(*Store->getValueOperand()),
                      [&](const Value *V) { return isNewBlock(*V, Whole); });
      });
    };
    return isa<Argument>(structAt(*Taken->getPointerOperand())) &&
           (Fills(&Finisher) || any_of(Calls, [&](const CallBase *Call) {
              const Definition *Callee = Whole.calleeOf(*Call);
              return Call->getFunction() == &Finisher && Callee &&
                     Fills(Callee->F);
            }));
  }

  /// Returns true if the struct does not hold the result after the call.
  bool letsGo() const {
    const auto *Parameter = dyn_cast<Argument>(&Struct);
    if (!Parameter)
      return true;
    const CaseTable &Table = D.Summary->WithFields;
    std::optional<unsigned> Field =
        Table.indexOf({Parameter->getArgNo(), offset()});
    return Field && all_of(Table.Cases, [&](const Case &C) {
             return !C.returns() || C.Result.isNull() ||
                    (C.Result.isAddress() && !C.Fields[*Field].isAddress() &&
                     !C.Objects[C.Result.Object].isLost());
           });
  }

  /// A builder may use a slab only for some callers. Returns true if a result
  /// of this function goes to a free that knows no slab.
  bool bypassesSlab() const {
    for (InstructionId Id : Whole.Index.callsOf(D.Id))
      for (const Use &U : Whole.Code[Id].uses()) {
        const auto *Call = dyn_cast<CallBase>(U.getUser());
        const Summary *Callee = Call ? Whole.summaryOf(*Call) : nullptr;
        if (!Callee || !Callee->General.releases(U.getOperandNo()))
          continue;
        bool KnowsSlab = false;
        Callee->General.forEachRelease([&](unsigned, const Release &How) {
          KnowsSlab |= !How.SlabFamily.empty();
        });
        if (!KnowsSlab)
          return true;
      }
    return false;
  }

  Assumption assumption() const {
    NewBlock Made;
    static_cast<Position &>(Made) = *Block;
    Made.Facts.Families = Block->Facts.Families;
    Made.Facts.Lifetime = Block->Facts.Lifetime;
    Made.Facts.Assumed = Block->Facts.Assumed;
    Made.Facts.Pool = Block->Facts.Pool;
    Made.Resettable = Block->Resettable;
    Made.forgetPool();
    Made.IsExact = false;
    Made.FailureUnknown = true;
    if (bypassesSlab())
      Made.SlabFamily = {};
    Assumption New;
    New.Sentence = Whole.Memory.text(
        "The buffer that " + detail::printable(D.F->getName()) +
        " hands out counts as a new block of the allocator that grows it, and "
        "its caller is the only holder.");
    for (const Value *Result : resultsOf(*D.F))
      if (const auto *I = dyn_cast<Instruction>(Result);
          I && !isNewBlock(*I, Whole))
        New.Takes.push_back(
            {Whole.Code.idOf(*I), Whole.Code.idOf(*I), Made, true});
    return New;
  }
};

/// Returns the locals and parameters from which \p D may take its result.
ValueSet structsOf(const Definition &D, const Program &Whole) {
  ValueSet All;
  for (const Value *Result : resultsOf(*D.F)) {
    if (Whole.effectsOf(*Result).Becomes)
      return {};
    if (isa<LoadInst, CallInst>(Result))
      for (const Value *Operand : cast<User>(Result)->operands())
        if (Operand->getType()->isPointerTy() &&
            isa<AllocaInst, Argument>(structAt(*Operand)))
          All.insert(structAt(*Operand));
  }
  return All;
}

} // namespace

Assumptions findBuilders(const Program &Whole) {
  Assumptions All;
  KeeperFinder Keepers(Whole);
  for (const Definition &D : Whole.definitions()) {
    if (!D.hasBody() || !D.Type->getReturnType()->isPointerTy())
      continue;
    for (const Value *Struct : structsOf(D, Whole)) {
      Builder B{D, *Struct, Whole};
      if (B.returnsField(*D.F, *Struct) && B.Taken && B.letsGo() &&
          !hasEntry(D, Whole) && B.findAccesses() && B.storesOnlyOwnMemory() &&
          B.Grows && (!B.Borrows || B.movesToHeap()) && !B.isKept(Keepers)) {
        All.push_back(B.assumption());
        break;
      }
    }
  }
  return All;
}

} // namespace allocfn::infer
