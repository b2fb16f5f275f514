#include "Infer/Assume/Lists.h"

#include "Infer/IR/LinearSum.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

static bool isLoadOf(const Value *V, const Value *Address) {
  const auto *Load = dyn_cast<LoadInst>(V->stripPointerCasts());
  return Load && isSameValue(Load->getPointerOperand(), Address);
}

/// Returns true for `head = head->next`.
static bool unlinksHead(const StoreInst &Store) {
  const auto *Next =
      dyn_cast<LoadInst>(Store.getValueOperand()->stripPointerCasts());
  return Next &&
         any_of(alternativesOf(
                    *Next->getPointerOperand()->stripInBoundsConstantOffsets()),
                [&](const Value *Head) {
                  return isLoadOf(Head, Store.getPointerOperand());
                });
}

/// Returns true for `count += Step`, where `count` is an index of \p Element.
static bool movesIndexOf(const StoreInst &Store, int64_t Step,
                         const Value &Element, const Program &Whole) {
  const Value *Before = beforeAdding(Step, *Store.getValueOperand());
  return Before && isLoadOf(Before, Store.getPointerOperand()) &&
         any_of(leavesOf(Element, Whole), [&](const Value *Leaf) {
           return isLoadOf(Leaf, Store.getPointerOperand());
         });
}

static SmallVector<Pop, 1> findOwnPops(const Function &F,
                                       const Program &Whole) {
  SmallVector<const LoadInst *, 2> Returned;
  for (PointerSource Result : sourcesOfResult(F, Whole))
    if (const auto *Load = dyn_cast<LoadInst>(Result.Origin))
      Returned.push_back(Load);
  SmallVector<Pop, 1> All;
  // Each store is held against each of these loads.
  constexpr size_t MostLoads = 16;
  if (Returned.empty() || Returned.size() > MostLoads)
    return All;
  for (const Instruction &I : instructions(F)) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store)
      continue;
    bool IsLinked = unlinksHead(*Store);
    Pop Found{Store, {}, {}};
    copy_if(
        Returned, std::back_inserter(Found.Loads), [&](const LoadInst *Load) {
          // A list may also be a stack in an array: `spare[--count]`.
          return IsLinked ? isLoadOf(Load, Store->getPointerOperand())
                          : Load->getParent() == Store->getParent() &&
                                movesIndexOf(*Store, -1,
                                             *Load->getPointerOperand(), Whole);
        });
    if (Found.Loads.empty())
      continue;
    Found.Head = pathOf(*Found.Loads.front(), Whole);
    All.push_back(Found);
  }
  return All;
}

SmallVector<Pop, 1> findPops(const Function &F, const Program &Whole) {
  SmallVector<Pop, 1> All = findOwnPops(F, Whole);
  for (const Value *Result : resultsOf(F)) {
    const auto *Call = dyn_cast<CallBase>(Result);
    const Definition *Helper = Call ? Whole.calleeOf(*Call) : nullptr;
    if (!Helper || !Helper->F || Whole.entryOf(*Call))
      continue;
    SmallVector<Pop, 1> Inner = findOwnPops(*Helper->F, Whole);
    if (Inner.size() == 1 && all_of(resultsOf(*Helper->F), [&](const Value *V) {
          return isa<ConstantPointerNull>(V) || Inner.front().gives(V);
        })) {
      All.push_back(Inner.front());
      All.back().Helper = Call;
    }
  }
  return All;
}

bool isPop(const Instruction &Access, const Program &Whole) {
  if (const auto *Store = dyn_cast<StoreInst>(&Access))
    return unlinksHead(*Store);
  return Access.getType()->isPointerTy() &&
         any_of(*Access.getParent(), [&](const Instruction &I) {
           return isa<StoreInst>(I) &&
                  movesIndexOf(cast<StoreInst>(I), -1, *Access.getOperand(0),
                               Whole);
         });
}

/// Returns a store that puts the old head of \p Link's list in \p Block, or
/// null.
static const StoreInst *findLinkToHead(const Value &Block,
                                       const Instruction &Link) {
  const StoreInst *Found = nullptr;
  auto LinksToHead = [&](const Value &V) {
    const auto *Store = dyn_cast<StoreInst>(&V);
    if (Store && isLoadOf(Store->getValueOperand(), Link.getOperand(1)) &&
        Store->getPointerOperand()->stripInBoundsConstantOffsets() == &Block)
      Found = Store;
    return Found != nullptr;
  };
  if (isa<Constant>(Block))
    return any_of(instructions(*Link.getFunction()), LinksToHead) ? Found
                                                                  : nullptr;
  // A function may push many blocks, so this reads only the uses of one. It
  // may also push one in many places, so a field's uses come first.
  walkUses(Block, [&](const Use &U) {
    const User &By = *U.getUser();
    bool IsField = By.stripInBoundsConstantOffsets() == &Block;
    if (LinksToHead(By) ||
        (IsField && any_of(make_pointee_range(By.users()), LinksToHead)))
      return Next::Stop;
    return IsField ? Next::Follow : Next::Skip;
  });
  return Found;
}

bool isPush(const Instruction &Link, const Program &Whole) {
  const Value *Block = Link.getOperand(0)->stripInBoundsConstantOffsets();
  return Block->getType()->isPointerTy() &&
         (findLinkToHead(*Block, Link) ||
          any_of(*Link.getParent(), [&](const Instruction &I) {
            return isa<StoreInst>(I) &&
                   movesIndexOf(cast<StoreInst>(I), 1, *Link.getOperand(1),
                                Whole);
          }));
}

const Value *pushedBy(const CallBase &Call, const PathSet &Heads,
                      const Program &Whole) {
  const Definition *Helper = Whole.calleeOf(Call);
  if (!Helper || !Helper->hasBody() || !hasSingleElement(*Helper->F))
    return nullptr;
  for (const Instruction &I : Helper->F->front()) {
    if (!isa<StoreInst>(I))
      continue;
    const auto *Block =
        dyn_cast<Argument>(I.getOperand(0)->stripPointerCasts());
    const auto *Head = dyn_cast<Argument>(I.getOperand(1)->stripPointerCasts());
    if (Block && Head && isPush(I, Whole) &&
        Heads.overlaps(Whole.Code.locatorFor(*Call.getModule())
                           .pathAt(*Call.getArgOperand(Head->getArgNo()), 0)))
      return Call.getArgOperand(Block->getArgNo());
  }
  return nullptr;
}

/// Adds the variables and members whose struct \p Pointer may point to, as far
/// as this function and its callers show. Returns false if there may be others.
static bool addInstances(const Value &Pointer, const Instruction &At,
                         const Program &Whole, std::vector<Location> &All,
                         bool AskCallers = true) {
  const Value *Base = Pointer.stripInBoundsOffsets();
  LocationPath Path =
      isa<LoadInst>(Pointer)
          ? pathOf(cast<LoadInst>(Pointer), Whole)
          : Whole.Code.locatorFor(*At.getModule()).pathAt(Pointer, 0);
  if (!Path.empty() && Path.front().Where != Location::Kind::Untyped &&
      (!AskCallers || isa<GlobalVariable>(Base) || isa<LoadInst>(Pointer))) {
    All.push_back(Path.front());
    return true;
  }
  // Optimized code tells two members of one struct apart by their offsets.
  if (auto [Struct, Offset] = baseOf(Pointer, At);
      !AskCallers && isa<Argument>(Struct)) {
    All.emplace_back().Offset = Offset;
    return true;
  }
  if (AskCallers && isa<LoadInst>(Base))
    return addInstances(*Base, At, Whole, All, false);
  const auto *Parameter = AskCallers ? dyn_cast<Argument>(Base) : nullptr;
  ArrayRef<InstructionId> Calls =
      Parameter ? Whole.Index.callsOf(Whole.Code.idOf(*At.getFunction()))
                : ArrayRef<InstructionId>();
  bool IsKnown = !Calls.empty();
  for (InstructionId Call : Calls)
    IsKnown &= addInstances(*Whole.Code[Call].getOperand(Parameter->getArgNo()),
                            Whole.Code[Call], Whole, All, false);
  return IsKnown;
}

bool isOtherList(const Instruction &Link, const Assumption::FreeList &List,
                 const Program &Whole) {
  std::vector<Location> Own;
  addInstances(*Link.getOperand(1), Link, Whole, Own);
  // Optimized code may name one member, and reach the first by no offset at
  // all.
  if (const auto *Head = dyn_cast<Argument>(Link.getOperand(1)))
    for (InstructionId Id :
         Whole.Index.callsOf(Whole.Code.idOf(*Link.getFunction())))
      if (auto [Struct, Offset] = baseOf(
              *Whole.Code[Id].getOperand(Head->getArgNo()), Whole.Code[Id]);
          isa<Argument>(Struct) && Offset != 0)
        Own.emplace_back().Offset = Offset;
  if (List.Instances && any_of(Own, [&](const Location &L) {
        return !is_contained(*List.Instances, L) &&
               all_of(*List.Instances, [&](const Location &Known) {
                 return Known.Name.empty() == L.Name.empty();
               });
      }))
    return true;
  // Its blocks are linked through a field of another type.
  auto IsField = [](const LocationPath &Path) {
    return !Path.empty() && Path.front().Where == Location::Kind::Field;
  };
  ValueSet Blocks = alternativesOf(*Link.getOperand(0));
  Blocks.insert(Link.getOperand(0));
  return IsField(List.Link) && any_of(Blocks, [&](const Value *Block) {
           const StoreInst *Own =
               findLinkToHead(*Block->stripInBoundsConstantOffsets(), Link);
           return Own && IsField(pathOf(*Own, Whole)) &&
                  !mayAlias(pathOf(*Own, Whole), List.Link);
         });
}

std::vector<std::pair<const Assumption::FreeList *, const Assumption *>>
freeListsOf(const Program &Whole) {
  std::vector<std::pair<const Assumption::FreeList *, const Assumption *>> All;
  for (const Assumption &Made : Whole.assumptions())
    for (const Assumption::FreeList &List : Made.Lists)
      All.emplace_back(&List, &Made);
  return All;
}

StringRef sentenceFor(const Pop &Taken, const Program &Whole) {
  return Whole.Memory.text(
      "The free list that " +
      detail::printable(Taken.Unlink->getFunction()->getName()) +
      " takes from holds only blocks that are not in use.");
}

void addList(const Pop &Taken, const NewBlock &Block, const Program &Whole,
             Assumption &To) {
  // `*list` may be any list, and so may an offset of which nothing is known.
  Location Head = Taken.Head.empty() ? Location() : Taken.Head.front();
  if (Head.Name.empty() || Head.isAnyPointee())
    return;
  Assumption::FreeList &List = To.Lists.emplace_back();
  List.Head = Taken.Head;
  for (const LocationPath &Link :
       loadedBy(alternativesOf(*Taken.Unlink->getValueOperand()), Whole))
    List.Link = Link;
  if (std::vector<Location> Known;
      Taken.Head.back().Where == Location::Kind::Field &&
      addInstances(*Taken.Loads.front()->getPointerOperand(), *Taken.Unlink,
                   Whole, Known))
    List.Instances = Known;
  if (Taken.Helper)
    List.Helper = Whole.Code.idOf(*Taken.Unlink->getFunction());
  List.How.Offset = Block.Offset;
  List.How.SlabFamily = Block.SlabFamily;
  HeapFacts &Facts = List.How.Facts;
  Facts.Kind = Kind::Free;
  Facts.Families = Block.Facts.Families;
  Facts.Lifetime = Block.Facts.Lifetime;
  Facts.Assumed = Whole.Memory.joinSentences(sentenceFor(Taken, Whole),
                                             Block.Facts.Assumed);
}

} // namespace allocfn::infer
