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
// field with a realloc, and none may keep the buffer. If the field may hold
// other memory, the last step must be able to replace that. The struct is a
// local, or a parameter whose field is then reset.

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
  /// The stores to the field, and the copies over the whole struct.
  std::vector<const Instruction *> Stores = {}, Copies = {};
  std::optional<NewBlock> Block = {};
  bool Grows = false;
  /// Makes the field point to other memory, such as a first buffer on the
  /// stack.
  const Instruction *Borrows = nullptr;
  Obstacle Why = {};

  /// Notes the first obstacle, and returns false.
  bool refuse(StringRef Reason, const Instruction *At) {
    if (!Why)
      Why = {Reason,
             At ? MaybeInstruction(Whole.Code.idOf(*At)) : std::nullopt};
    return false;
  }

  bool isCallOf(const CallBase &Call, const Function &F) const {
    const Definition *Callee = Whole.calleeOf(Call);
    return Callee && Callee->F == &F;
  }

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
        return refuse("gets a buffer of a second family from {}", &Call);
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
        return refuse("has more pointers to the struct than inference follows",
                      nullptr);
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
        if (!isa<AllocaInst>(Holder)) {
          refuse("stores the struct's address in {}", Store);
          return Next::Stop;
        }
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
    if (const auto *Copy = dyn_cast<MemTransferInst>(&Call))
      return Level != 0 || U->stripPointerCasts() != structAt(*U) ||
                     isHarmless(*Copy, U) ||
                     refuse("copies the struct to or from other memory", Copy)
                 ? Next::Skip
                 : Next::Stop;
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

  /// The struct may be copied from a constant, and to or from a local, which
  /// then counts as the struct too.
  bool isHarmless(const MemTransferInst &Copy, const Use &Own) {
    bool IsTarget = Own.getOperandNo() == 0;
    const Value *Other = IsTarget ? Copy.getSource() : Copy.getDest();
    if (IsTarget)
      Copies.push_back(&Copy);
    if (isa<AllocaInst>(Other))
      Pointers.insert({Other, 0});
    const DataLayout &Layout = Copy.getModule()->getDataLayout();
    const Constant *Initial = constantAt(
        *Other, offset(), Layout.getTypeStoreSize(Taken->getType()), Layout);
    if (Initial && !Initial->isNullValue())
      Borrows = &Copy;
    return Initial || Pointers.count({Other, 0});
  }

  int64_t offset() const {
    const DataLayout &Layout = Taken->getModule()->getDataLayout();
    const Value *Address = Taken->getPointerOperand();
    APInt Bytes(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
    Address->stripAndAccumulateInBoundsConstantOffsets(Layout, Bytes);
    return Bytes.getSExtValue();
  }

  /// Returns true for a call that gives null, a block that nothing else holds,
  /// or the block that it was to grow.
  bool allocatesOrGrows(const Value &V) const {
    if (!blockFrom(V, Whole))
      return false;
    const CaseTable &Table = Whole.summaryOf(cast<CallBase>(V))->General;
    return all_of(Table.Cases, [&](const Case &C) {
      if (!C.returns() || !C.Result.isAddress())
        return !C.returns() || C.Result.isNull();
      return C.returnsBlock()
                 ? !C.block()->Escaped
                 : Table.releases(Table.Inputs[C.Result.Object].Parameter);
    });
  }

  /// Returns false if the field may get a block of a second family, or one of
  /// the function's own arguments.
  bool sortStores() {
    BackwardWalk Walk(Through::Copies);
    for (const Instruction *Store : Stores)
      Walk.follow(Store->getOperandUse(0));
    bool Holds = true;
    Walk.run([&](const Value &Stored) {
      if (const auto *Parameter = dyn_cast<Argument>(&Stored)) {
        size_t Passed = 0;
        for (const CallBase *Call : Calls)
          if (isCallOf(*Call, *Parameter->getParent())) {
            Walk.follow(Call->getArgOperandUse(Parameter->getArgNo()));
            ++Passed;
          }
        if (Passed == 0 || Parameter->getParent() == D.F)
          Holds = refuse("may put a pointer that it is given in the buffer's "
                         "place",
                         Walk.shownAt(Stored));
      } else if (allocatesOrGrows(Stored)) {
        Holds &= addBlock(cast<CallBase>(Stored));
      } else if (!isa<ConstantPointerNull>(Stored) &&
                 !is_contained(Loads, &Stored)) {
        Borrows = Walk.shownAt(Stored);
      }
    });
    return Holds;
  }

  Obstacle findKeeper(KeeperFinder &Keepers) const {
    for (const LoadInst *Load : Loads) {
      Fate Found = Keepers.follow({{Load}});
      if (Found.Kept)
        return Found.Kept;
      for (const auto &[Into, By] : Found.StoredInto)
        if (!Pointers.count({Load->getFunction()->getArg(Into.first), 0}))
          return keptBy(*By, Whole);
    }
    return {};
  }

  /// Returns true if the function that takes the buffer out of a struct which
  /// it is given can first replace borrowed memory by a block.
  bool movesToHeap() const {
    const Function &Finisher = *Taken->getFunction();
    auto Fills = [&](const Function *F) {
      return any_of(Stores, [&](const Instruction *Store) {
        return Store->getFunction() == F &&
               any_of(alternativesOf(*Store->getOperand(0)),
                      [&](const Value *V) { return allocatesOrGrows(*V); });
      });
    };
    return isa<Argument>(structAt(*Taken->getPointerOperand())) &&
           (Fills(&Finisher) || any_of(Calls, [&](const CallBase *Call) {
              const Definition *Callee = Whole.calleeOf(*Call);
              return Call->getFunction() == &Finisher && Callee &&
                     Fills(Callee->F);
            }));
  }

  /// Returns true if the field is seen to be overwritten once it has been read.
  bool isReset() const {
    auto IsLater = [&](const Instruction *I) {
      return I->getFunction() == Taken->getFunction() &&
             Whole.Code.idOf(*Taken) < Whole.Code.idOf(*I);
    };
    return any_of(concat<const Instruction *const>(Stores, Copies),
                  [&](const Instruction *Write) {
                    return IsLater(Write) ||
                           any_of(Calls, [&](const CallBase *Call) {
                             return IsLater(Call) &&
                                    isCallOf(*Call, *Write->getFunction());
                           });
                  });
  }

  /// Returns false if the struct may still hold the result after the call.
  bool letsGo() const {
    const auto *Parameter = dyn_cast<Argument>(&Struct);
    if (!Parameter)
      return true;
    const CaseTable &Table = D.Summary->WithFields;
    std::optional<unsigned> Field =
        Table.indexOf({Parameter->getArgNo(), offset()});
    return Field && all_of(Table.Cases, [&](const Case &C) {
             return !C.returns() || C.Result.isNull() ||
                    (C.Result.isAddress() && !C.Fields[*Field].isAddress());
           });
  }

  /// Returns true if the buffer counts as a new block. Otherwise Why is the
  /// obstacle, unless the function is nothing like a builder.
  bool qualifies(KeeperFinder &Keepers) {
    constexpr StringLiteral Stays =
        "may leave the buffer in its caller's struct";
    bool IsLocal = isa<AllocaInst>(Struct);
    if (!returnsField(*D.F, Struct))
      return Taken && IsLocal &&
             refuse("may also return something other than the buffer", nullptr);
    if (!Taken)
      return false;
    if (!letsGo())
      return refuse(Stays, Taken);
    if (hasEntry(D, Whole) || !findAccesses() || !sortStores())
      return false;
    if (!Grows)
      return refuse("takes its result from {}, which nothing that gets the "
                    "struct is seen to grow with a realloc",
                    Taken);
    if (!IsLocal && !isReset())
      return refuse(Stays, Taken);
    if (Borrows && !movesToHeap())
      return refuse(
          "may put other memory than a new block in the buffer's place",
          Borrows);
    Why = findKeeper(Keepers);
    return !Why;
  }

  /// A builder may use a slab only for some of its users. Returns how many more
  /// results of \p F go to a free that knows the slab than to one that does
  /// not.
  int votesForSlab(FunctionId F, StringRef Slab, unsigned Depth = 0) const {
    constexpr unsigned MostWrappers = 2;
    int Votes = 0;
    for (InstructionId Id : Whole.Index.callsOf(F))
      walkUses(Whole.Code[Id], [&](const Use &U) {
        const auto *Call = dyn_cast<CallBase>(U.getUser());
        const Summary *Callee = Call ? Whole.summaryOf(*Call) : nullptr;
        if (isa<ReturnInst>(U.getUser()) && Depth < MostWrappers) {
          Votes += votesForSlab(Id.Function, Slab, Depth + 1);
        } else if (Callee && Callee->General.releases(U.getOperandNo())) {
          bool KnowsSlab = false;
          Callee->General.forEachRelease([&](unsigned, const Release &How) {
            KnowsSlab |= How.SlabFamily == Slab ||
                         is_contained(How.Facts.Families, Slab);
          });
          Votes += KnowsSlab ? 1 : -1;
        }
        return isa<PHINode>(U.getUser()) ? Next::Follow : Next::Skip;
      });
    return Votes;
  }

  Assumption assumption(const NewBlock &Grown) const {
    NewBlock Made;
    static_cast<Position &>(Made) = Grown;
    Made.Facts.Families = Grown.Facts.Families;
    Made.Facts.Lifetime = Grown.Facts.Lifetime;
    Made.Facts.Assumed = Grown.Facts.Assumed;
    Made.Facts.Pool = Grown.Facts.Pool;
    Made.Resettable = Grown.Resettable;
    Made.forgetPool();
    Made.IsExact = false;
    Made.FailureUnknown = true;
    if (!Made.SlabFamily.empty() && votesForSlab(D.Id, Made.SlabFamily) < 0)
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
  return collectInParts<Assumption>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const auto &Part, Assumptions &All) {
        KeeperFinder Keepers(Whole);
        for (const Definition &D : Part) {
          if (!D.hasBody() || !D.Type->getReturnType()->isPointerTy())
            continue;
          D.NotAssumed.erase(Attempt::Builder);
          for (const Value *Struct : structsOf(D, Whole)) {
            Builder B{D, *Struct, Whole};
            if (B.qualifies(Keepers) && B.Block) {
              All.push_back(B.assumption(*B.Block));
              break;
            }
            if (B.Why)
              D.NotAssumed.try_emplace(Attempt::Builder, B.Why);
          }
        }
      });
}

} // namespace allocfn::infer
