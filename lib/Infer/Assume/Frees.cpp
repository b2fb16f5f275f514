// The assumption that a function is the free of an assumed allocator: callers
// give it that allocator's blocks and then leave them alone, and it uses the
// block to change a location which the allocator reads.

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Flow.h"
#include "Infer/Assume/Guards.h"
#include "Infer/Assume/Lists.h"
#include "Infer/Assume/Sources.h"
#include "Infer/Assume/Trials.h"
#include "Infer/Assume/Votes.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

namespace {

/// What a function does with one parameter, for one allocator.
struct Handling {
  /// It changes the allocator's books, by something computed from the block.
  bool Books = false;
  /// It puts the block on a list that only its type connects with the books.
  bool Links = false;
  bool ChangesState = false, Releases = false;

  bool frees() const { return Books || ((Releases || Links) && ChangesState); }
};

/// The results of isGenericLink so far.
using GenericLinks = Memo<Location, bool>;

} // namespace

/// Returns true if \p V is computed from \p Block, or loaded by way of it.
static bool isFrom(const Value &V, const Argument &Block,
                   const Program &Whole) {
  return leavesThroughLoads(V, Whole).count(&Block);
}

/// Returns true if \p Address is in the header of the pointer that it is from.
static bool isBefore(const Value &Address, const Instruction &At) {
  const DataLayout &Layout = At.getModule()->getDataLayout();
  APInt Bytes(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
  Address.stripAndAccumulateConstantOffsets(Layout, Bytes, true);
  return Bytes.isNegative();
}

/// Returns true if \p Link is a field of a struct that is a member of many
/// others, as the links of a generic list are.
static bool isGenericLink(const Location &Link, const Program &Whole) {
  constexpr size_t FewestOwners = 3;
  std::set<Location> Owners;
  for (InstructionId Id : Whole.Index.aliasing({Link}).Stores) {
    LocationPath Path = pathOf(Whole.Code[Id], Whole);
    if (Path.size() > 1 && !(Path.front() == Link))
      Owners.insert(Path.front().owner());
    if (Owners.size() == FewestOwners)
      return true;
  }
  return false;
}

/// Returns true if all that \p Store shares with \p State is a generic link.
static bool sharesOnlyLinkType(const Instruction &Store, const PathSet &State,
                               GenericLinks &Links, const Program &Whole) {
  LocationPath Path = pathOf(Store, Whole);
  return Store.getOperand(0)->getType()->isPointerTy() &&
         all_of(State,
                [&](const LocationPath &Own) {
                  return !mayAlias(Own, Path) ||
                         std::min(Own.size(), Path.size()) == 1;
                }) &&
         Links.get(Path.back(),
                   [&] { return isGenericLink(Path.back(), Whole); });
}

static bool isFreeOf(const CallBase &Call, const Source &From,
                     const Program &Whole) {
  const KnownEntry *Entry = Whole.entryOf(Call);
  return Entry && Entry->Facts.Kind == Kind::Free &&
         Whole.Memory.hasSentence(Entry->Facts.Assumed, From.Name);
}

static Handling handlingOf(const Argument &Block, const Source &From,
                           GenericLinks &Links, const Program &Whole,
                           unsigned Depth = 0) {
  constexpr unsigned MostDepth = 2;
  Handling Found;
  for (const Instruction &I : instructions(*Block.getParent())) {
    if (isa<StoreInst>(I) && From.State.overlaps(pathOf(I, Whole))) {
      if (any_of(From.Lists, [&](const Assumption::FreeList &List) {
            return mayAlias(List.Head, pathOf(I, Whole)) &&
                   isOtherList(I, List, Whole);
          }))
        return {};
      bool IsGeneric = sharesOnlyLinkType(I, From.State, Links, Whole);
      Found.ChangesState |= !IsGeneric;
      bool IsInBlock =
          I.getOperand(1)->stripInBoundsConstantOffsets() == &Block &&
          !isBefore(*I.getOperand(1), I);
      // An address that is computed from the block's leads to its page or bit.
      (IsGeneric ? Found.Links : Found.Books) |=
          !IsInBlock && (isFrom(*I.getOperand(1), Block, Whole) ||
                         leavesOf(*I.getOperand(0), Whole).count(&Block));
    }
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<IntrinsicInst>(Call))
      continue;
    const Definition *Callee = Whole.calleeOf(*Call);
    const Hook *H = Whole.hookOf(*Call);
    for (const Use &U : Call->args()) {
      if (!U->getType()->isPointerTy() || !isFrom(*U, Block, Whole))
        continue;
      bool IsBlock = leavesOf(*U, Whole).count(&Block);
      bool IsReleased = IsBlock && releasedBy(*Call, Whole).count(U);
      // What lies at an offset from the allocator's block is another family's.
      if (IsReleased && !alternativesOf(*U).count(&Block) &&
          isFreeOf(*Call, From, Whole))
        return {};
      Found.Releases |= IsReleased;
      Found.Books |= IsBlock && H && H->Slot && Call->use_empty() &&
                     From.HookOwners.count(H->Where.owner());
      Found.Books |= IsBlock && pushedBy(*Call, From.State, Whole) == U;
      // One that gets the block unchanged would be the free itself.
      if (IsBlock && U != &Block && Callee && Callee->hasBody() &&
          Depth < MostDepth && U.getOperandNo() < Callee->F->arg_size() &&
          !Call->getType()->isPointerTy() && !hasEntry(*Callee, Whole))
        Found.Books |= handlingOf(*Callee->F->getArg(U.getOperandNo()), From,
                                  Links, Whole, Depth + 1)
                           .frees();
    }
  }
  return Found;
}

/// Returns true if \p Store notes a parameter's index, as in a bitmap.
static bool notesIndex(const Instruction &Store) {
  BackwardWalk Walk(Through::Arithmetic);
  for_each(Store.operands(), [&](const Use &U) { Walk.follow(U); });
  Walk.sources();
  return Store.getFunction()->getReturnType()->isVoidTy() &&
         any_of(Walk.reached(), [](const Value *V) {
           return isa<PtrToIntInst>(V) &&
                  isa<Argument>(
                      cast<User>(V)->getOperand(0)->stripPointerCasts());
         });
}

bool hasFreeList(const Anatomy &Body, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  for (const LocationPath &Path : Body.State)
    for (InstructionId Store : Whole.Index.aliasing(Path).Stores)
      if (notesIndex(Whole.Code[Store]))
        return true;
  return any_of(Body.Bases, [&](const LocationPath &Head) {
    return (Body.State.overlaps(Head) || Chunks.usageOf(Head).HoldsSlices) &&
           any_of(Whole.Index.aliasing(Head).Stores, [&](InstructionId Store) {
             const Instruction &Link = Whole.Code[Store];
             return isa<Argument>(
                        Link.getOperand(0)->stripInBoundsConstantOffsets()) &&
                    isPush(Link, Whole);
           });
  });
}

/// Returns true if \p Pointer is the allocator itself, and none of its blocks:
/// its own fields are among the books, and it is not linked into them.
static bool holdsState(const Argument &Pointer, const PathSet &State,
                       const Program &Whole) {
  // Only a block has a header before it.
  if (!walkUses(Pointer, [](const Use &U) {
        const auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser());
        const auto *Index = GEP && GEP->hasIndices()
                                ? dyn_cast<ConstantInt>(GEP->getOperand(1))
                                : nullptr;
        return Index && Index->isNegative()    ? Next::Stop
               : isa<BitCastInst>(U.getUser()) ? Next::Follow
                                               : Next::Skip;
      }))
    return false;
  bool Holds = false, IsLinked = false;
  for (const Instruction &I : instructions(*Pointer.getParent())) {
    if (!isa<LoadInst, StoreInst>(I) || !State.overlaps(pathOf(I, Whole)))
      continue;
    Holds |= isFrom(*getLoadStorePointerOperand(&I), Pointer, Whole);
    IsLinked |= isa<StoreInst>(I) &&
                I.getOperand(0)->getType()->isPointerTy() &&
                any_of(alternativesOf(*I.getOperand(0)), [&](const Value *V) {
                  return V->stripInBoundsConstantOffsets() == &Pointer;
                });
  }
  return Holds && !IsLinked && !structsOf(Pointer, Whole).empty();
}

/// Returns true if its function counts a number in \p Block down.
static bool dropsReference(const Argument &Block) {
  return any_of(instructions(*Block.getParent()), [&](const Instruction &I) {
    LoweredCount Count = countLoweredBy(I);
    return Count.IsByOne &&
           alternativesOf(*Count.Address->stripInBoundsConstantOffsets())
               .count(&Block);
  });
}

/// Returns true if its function gives \p Block to the free of \p From, unless
/// an argument is invalid.
static bool checksAndPassesOn(const Argument &Block, const Source &From,
                              const Program &Whole) {
  return any_of(callsIn(*Block.getParent(), Whole), [&](const CallBase &Call) {
    return isFreeOf(Call, From, Whole) &&
           releasedBy(Call, Whole).count(&Block) && isUnconditional(Call);
  });
}

/// Returns true if \p D always gives \p Block to a free, though not to one of a
/// single family.
static bool alwaysPassesToFree(const Definition &D, const Argument &Block,
                               const Program &Whole) {
  const CaseTable &Table = D.Summary->General;
  std::optional<unsigned> Input = Table.indexOf({Block.getArgNo()});
  return Input && Table.releases(Block.getArgNo()) &&
         all_of(Table.Cases,
                [&](const Case &C) {
                  return !C.returns() || C.Objects[*Input].Released ||
                         C.Objects[*Input].Presence == Presence::Zero;
                }) &&
         all_of(callsIn(*D.F, Whole), [&](const CallBase &Call) {
           const Definition *Callee = Whole.calleeOf(Call);
           return !Callee || !Callee->hasBody() ||
                  !releasedBy(Call, Whole).count(&Block) ||
                  hasEntry(*Callee, Whole);
         });
}

/// Returns true if each path from \p From to a return uses \p Pointer.
static bool isAlwaysUsedAfter(const Instruction &From, const Value &Pointer) {
  SmallPtrSet<const BasicBlock *, 8> Using;
  walkUses(Pointer, [&](const Use &U) {
    const auto *By = dyn_cast<Instruction>(U.getUser());
    if (By && (isa<CallBase>(By) || getLoadStorePointerOperand(By) == U) &&
        (By->getParent() != From.getParent() || From.comesBefore(By)))
      Using.insert(By->getParent());
    return isa<GetElementPtrInst, BitCastInst>(U.getUser()) ? Next::Follow
                                                            : Next::Skip;
  });
  return passesBeforeReturn(*From.getParent(), [&](const BasicBlock &Block) {
    return Using.contains(&Block);
  });
}

/// Returns the assumption that \p Block's function frees it, if that fits.
/// \p Hidden is where it releases it in a way that no proof follows, or null.
static std::optional<Assumption>
asFree(const Definition &D, const Argument &Block, const Instruction *Hidden,
       const Source &From, GenericLinks &Links, const Program &Whole) {
  Handling Handled = handlingOf(Block, From, Links, Whole);
  // A function that passes the block on to its free is proved once that is
  // found.
  const auto *Call = dyn_cast_or_null<CallBase>(Hidden);
  Handled.Books |=
      From.IsWrapper && Call && isUnconditional(*Call) &&
      (Call->isIndirectCall() || !is_contained(Call->args(), &Block));
  Handled.Books |= From.IsWrapper && alwaysPassesToFree(D, Block, Whole);
  Handled.Books |=
      D.F->getReturnType()->isVoidTy() && checksAndPassesOn(Block, From, Whole);
  // One that may refuse a block says so by its result.
  bool MayRefuse =
      resultsOf(*D.F).size() > 1 && !From.Lists.empty() && !Handled.Releases;
  if (!Handled.frees() || MayRefuse || dropsReference(Block))
    return std::nullopt;
  size_t Given = 0, UsedAfter = 0;
  std::vector<const CallBase *> Calls = callsThroughHooks(*D.F, Whole);
  for (const CallBase *Next : Calls) {
    const Use &Operand = Next->getOperandUse(Block.getArgNo());
    Given += isBlockOf(Operand, From, Whole);
    // A use on only some paths counts less: it may be a bug, or be excluded.
    if (!isa<Constant>(Operand) && firstUseAfter(*Next, *Operand))
      UsedAfter += isAlwaysUsedAfter(*Next, *Operand) ? 4 : 2;
  }
  // Whatever is given a block and goes on using it is no free.
  if (Given == 0 || UsedAfter > Calls.size())
    return std::nullopt;
  HeapFacts Facts;
  Facts.Kind = Kind::Free;
  Facts.Families = Whole.Memory.names(From.Families);
  Facts.Releases = Place{Place::In::Argument, Block.getArgNo()};
  Facts.Lifetime = From.Lifetime;
  Facts.Assumed = From.Sentences;
  if (findHiddenRelease(D, Facts))
    return std::nullopt;
  Assumption New;
  New.Entry = {D.Id, Facts};
  New.Sentence = Whole.Memory.text(
      detail::printable(detail::readableName(D.F->getName())) +
      " releases each block of " +
      detail::printable(detail::readableName(From.Families.front())) +
      " that it gets, or at least no caller uses that block again.");
  New.Evidence =
      Whole.Memory.text(Twine(Given) + " of " + Twine(Calls.size()) +
                        " callers are seen to give it such a block.");
  return New;
}

/// Returns how many of the books of \p From are written by \p F.
static size_t booksWrittenBy(const Function &F, const Source &From,
                             const Program &Whole) {
  return count_if(From.State, [&](const LocationPath &Path) {
    return any_of(instructions(F), [&](const Instruction &I) {
      return isa<StoreInst>(I) && mayAlias(Path, pathOf(I, Whole));
    });
  });
}

/// Two allocators may share their statistics. A free belongs to the one of
/// whose books it writes the most.
static std::optional<Assumption> asFreeOfAny(const Definition &D,
                                             ArrayRef<const Source *> Sources,
                                             const HiddenFrees &Hidden,
                                             GenericLinks &Links,
                                             const Program &Whole) {
  std::optional<Assumption> Best;
  size_t MostBooks = 0;
  for (const Source *From : Sources)
    // The block follows the pool, where a free takes both.
    for (const Argument &Block : reverse(D.F->args())) {
      if (!Block.getType()->isPointerTy() ||
          holdsState(Block, From->State, Whole))
        continue;
      auto At = Hidden.find(Block.getArgNo());
      std::optional<Assumption> New = asFree(
          D, Block, At == Hidden.end() ? nullptr : &Whole.Code[At->second],
          *From, Links, Whole);
      size_t Books = New ? booksWrittenBy(*D.F, *From, Whole) : 0;
      if (New && (!Best || Books > MostBooks)) {
        Best = std::move(New);
        MostBooks = Books;
      }
    }
  return Best;
}

/// Returns the functions that write \p Books, and their callers.
static std::set<FunctionId> writersOf(const PathSet &Books,
                                      const Program &Whole) {
  std::set<FunctionId> All;
  for (const LocationPath &Path : Books)
    for (InstructionId Store : Whole.Index.aliasing(Path).Stores)
      All.insert(Store.Function);
  for (FunctionId Id : std::set<FunctionId>(All))
    for (const CallBase &Call : callsIn(Whole.Code[Id], Whole))
      if (pushedBy(Call, Books, Whole))
        All.insert(Whole.calleeOf(Call)->Id);
  for (FunctionId Id : std::set<FunctionId>(All))
    for (InstructionId Call : Whole.Index.callsOf(Id))
      All.insert(Call.Function);
  return All;
}

/// Returns true if \p D has no entry, and neither returns nor makes a block.
static bool mayBecomeFree(const Definition &D, const Program &Whole) {
  return !D.F->getReturnType()->isPointerTy() && !hasEntry(D, Whole) &&
         none_of(callsIn(*D.F, Whole), [&](const CallBase &Call) {
           return !Call.use_empty() && blockFrom(Call, Whole);
         });
}

/// What gives another free an address that it derives from its block waits for
/// the next round, whose summaries show the offset and the conditions.
static void dropOuterFrees(Assumptions &Frees, const Program &Whole) {
  DenseMap<const Definition *, unsigned> BlockOf;
  for (const Assumption &Made : Frees)
    if (Made.Entry && Made.Entry->second.Releases)
      BlockOf[Whole.definitionOf(Made.Entry->first)] =
          Made.Entry->second.Releases->Index;
  erase_if(Frees, [&](const Assumption &Made) {
    const Definition *D =
        Made.Entry ? Whole.definitionOf(Made.Entry->first) : nullptr;
    return D && any_of(callsIn(*D->F, Whole), [&](const CallBase &Call) {
             auto Inner = BlockOf.find(Whole.calleeOf(Call));
             if (Inner == BlockOf.end() || Inner->first == D ||
                 Inner->second >= Call.arg_size())
               return false;
             const Argument *Block = D->F->getArg(BlockOf.lookup(D));
             const Value *Given = Call.getArgOperand(Inner->second);
             return Given->stripPointerCasts() != Block &&
                    leavesOf(*Given, Whole).count(Block);
           });
  });
}

Assumptions findFrees(ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::vector<Source> Sources = findSources(Chunks);
  // The free of a wrapper may be any function that releases a parameter.
  std::map<FunctionId, HiddenFrees> Hidden;
  std::set<FunctionId> Releasing;
  if (any_of(Sources, [](const Source &S) { return S.IsWrapper; })) {
    Hidden = findHiddenFrees(Whole);
    for (const Definition &D : Whole.definitions())
      if (D.hasBody() && (Hidden.count(D.Id) || D.Summary->General.releases()))
        Releasing.insert(D.Id);
  }
  std::multimap<Location, const Hook *> HooksIn;
  for (const Hook &H : Whole.hooks())
    if (H.Slot)
      HooksIn.emplace(H.Where.owner(), &H);
  auto FindSuspects = [&](const Source &From) {
    std::set<FunctionId> All = writersOf(From.State, Whole);
    for (const Location &Owner : From.HookOwners)
      for (const auto &Entry : make_range(HooksIn.equal_range(Owner)))
        for (const CallBase *Call : Entry.second->Calls)
          All.insert(Whole.Code.idOf(*Call->getFunction()));
    if (From.IsWrapper)
      All.insert(Releasing.begin(), Releasing.end());
    std::vector<const Definition *> Found;
    for (FunctionId Id : All)
      if (const Definition *D = Whole.definitionOf(Id);
          D && mayBecomeFree(*D, Whole))
        Found.push_back(D);
    return Found;
  };
  GenericLinks Links;
  Assumptions All = trySuspects(
      Sources, Whole,
      [](const Source &From) {
        return std::tuple(From.State, From.HookOwners, From.IsWrapper);
      },
      FindSuspects,
      [&](const Definition &D, ArrayRef<Alike<Source>> Groups) {
        std::vector<const Source *> Of;
        for (Alike<Source> Group : Groups)
          append_range(Of, Group);
        auto Own = Hidden.find(D.Id);
        return asFreeOfAny(D, Of,
                           Own == Hidden.end() ? HiddenFrees() : Own->second,
                           Links, Whole);
      });
  dropOuterFrees(All, Whole);
  return All;
}

} // namespace allocfn::infer
