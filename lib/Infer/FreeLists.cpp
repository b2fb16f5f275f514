#include "Infer/FreeLists.h"

#include "Infer/Addresses.h"
#include "Infer/Classify.h"
#include "Infer/Summary/Formulas.h"
#include "Recognizer/FindSlots.h"
#include "Support/Text.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

/// Unoptimized code computes an address anew for each use.
static bool isSameValue(const Value *A, const Value *B, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 6;
  A = A->stripPointerCasts();
  B = B->stripPointerCasts();
  const auto *Left = dyn_cast<Instruction>(A);
  const auto *Right = dyn_cast<Instruction>(B);
  if (A == B || !Left || !Right || Depth == MostDepth)
    return A == B;
  // The address of a thread's variable comes from an intrinsic.
  return isa<GetElementPtrInst, LoadInst, CastInst, BinaryOperator,
             IntrinsicInst>(Left) &&
         Left->getOpcode() == Right->getOpcode() &&
         std::equal(Left->op_begin(), Left->op_end(), Right->op_begin(),
                    Right->op_end(), [&](const Value *L, const Value *R) {
                      return isSameValue(L, R, Depth + 1);
                    });
}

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
  const auto *Sum = dyn_cast<BinaryOperator>(Store.getValueOperand());
  const auto *By = Sum ? dyn_cast<ConstantInt>(Sum->getOperand(1)) : nullptr;
  return By && Sum->getOpcode() == Instruction::Add &&
         By->getValue().sextOrTrunc(64).getSExtValue() == Step &&
         isLoadOf(Sum->getOperand(0), Store.getPointerOperand()) &&
         any_of(leavesOf(Element, Whole), [&](const Value *Leaf) {
           return isLoadOf(Leaf, Store.getPointerOperand());
         });
}

static SmallVector<Pop, 1> findOwnPops(const Function &F,
                                       const Program &Whole) {
  SmallVector<const LoadInst *, 2> Returned;
  for (const Value *Result : resultsOf(F))
    if (const auto *Load = dyn_cast<LoadInst>(Result))
      Returned.push_back(Load);
  SmallVector<Pop, 1> All;
  // Each pop rewrites the function, so their number is limited.
  constexpr size_t MostLoads = 16;
  if (Returned.empty() || Returned.size() > MostLoads)
    return All;
  for (const Instruction &I : instructions(F)) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store)
      continue;
    bool IsLinked = unlinksHead(*Store);
    Pop Found{Store, {}, nullptr};
    copy_if(
        Returned, std::back_inserter(Found.Loads), [&](const LoadInst *Load) {
          // A list may also be a stack in an array: `spare[--count]`.
          return IsLinked ? isLoadOf(Load, Store->getPointerOperand())
                          : Load->getParent() == Store->getParent() &&
                                movesIndexOf(*Store, -1,
                                             *Load->getPointerOperand(), Whole);
        });
    if (!Found.Loads.empty())
      All.push_back(Found);
  }
  return All;
}

SmallVector<Pop, 1> findPops(const Function &F, const Program &Whole) {
  SmallVector<Pop, 1> All = findOwnPops(F, Whole);
  for (const Value *Result : resultsOf(F)) {
    const auto *Call = dyn_cast<CallInst>(Result);
    const Definition *Helper = Call ? Whole.calleeOf(*Call) : nullptr;
    if (!Helper || Whole.entryOf(*Call))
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

/// Inserts a call that stands for an assumed entry, behind \p After.
static CallInst &insertCall(const Instruction &After, Type &Result,
                            ArrayRef<Value *> Arguments) {
  // The function is the Program's own copy.
  IRBuilder<> Builder(const_cast<Instruction *>(After.getNextNode()));
  Builder.SetCurrentDebugLocation(After.getDebugLoc());
  SmallVector<Type *, 1> Types;
  for (const Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  Function *Callee = Function::Create(FunctionType::get(&Result, Types, false),
                                      GlobalValue::ExternalLinkage, "",
                                      *Builder.GetInsertBlock()->getModule());
  Callee->setDoesNotThrow();
  return *Builder.CreateCall(Callee, Arguments);
}

/// Makes the paths through \p New see it in place of \p Old, which comes first.
static void replaceBehind(Instruction &Old, Instruction &New) {
  SSAUpdater Values;
  Values.Initialize(Old.getType(), "");
  Values.AddAvailableValue(Old.getParent(), &Old);
  Values.AddAvailableValue(New.getParent(), &New);
  for (Use *U : to_vector<8>(make_pointer_range(Old.uses()))) {
    auto *By = cast<Instruction>(U->getUser());
    bool IsPhi = isa<PHINode>(By);
    if (!IsPhi && By->getParent() == New.getParent() && New.comesBefore(By))
      U->set(&New);
    else if (IsPhi || By->getParent() != Old.getParent())
      Values.RewriteUse(*U);
  }
}

/// Puts a new block in place of \p Load and of its casts, behind \p Unlink.
static const CallInst *replaceByCall(const LoadInst &Load,
                                     const StoreInst &Unlink) {
  auto &Old = const_cast<LoadInst &>(Load);
  DominatorTree Tree(*Old.getFunction());
  bool IsBefore = Tree.dominates(&Old, &Unlink);
  if (!IsBefore && !isa<BinaryOperator>(Unlink.getValueOperand()))
    return nullptr;
  CallInst &Call = insertCall(IsBefore ? cast<Instruction>(Unlink) : Old,
                              *Old.getType(), {});
  for (User *By : to_vector<4>(Old.users()))
    if (auto *Cast = dyn_cast<BitCastInst>(By);
        Cast && Tree.dominates(Cast, &Call))
      replaceBehind(*Cast,
                    *cast<Instruction>(
                        IRBuilder<>(Call.getNextNode())
                            .Insert(new BitCastInst(&Call, Cast->getType()))));
  replaceBehind(Old, Call);
  return &Call;
}

/// Puts a new block in place of what \p Helper returns, unless that is null.
static const CallInst &replaceResult(const CallInst &Helper) {
  auto &Old = const_cast<CallInst &>(Helper);
  auto Uses = to_vector<4>(make_pointer_range(Old.uses()));
  CallInst &Call = insertCall(Old, *Old.getType(), {});
  IRBuilder<> Builder(Call.getNextNode());
  Value *New = Builder.CreateSelect(
      Builder.CreateIsNull(&Old), Constant::getNullValue(Old.getType()), &Call);
  for (Use *U : Uses)
    U->set(New);
  return Call;
}

StringRef FreeLists::sentenceFor(const Pop &Taken, StringRef Earlier) const {
  Interner &Memory = Whole.memory();
  return Memory.joinSentences(
      Memory.text("The free list that " +
                  detail::printable(Taken.Unlink->getFunction()->getName()) +
                  " takes from holds only blocks that are not in use."),
      Earlier);
}

void FreeLists::addList(const Pop &Taken, const NewBlock &Block) {
  Release How;
  How.Offset = Block.Offset;
  How.SlabFamily = Block.SlabFamily;
  How.Facts.Kind = Kind::Free;
  How.Facts.Families = Block.Facts.Families;
  How.Facts.Lifetime = Block.Facts.Lifetime;
  How.Facts.Assumed = sentenceFor(Taken, Block.Facts.Assumed);
  // `*list` may be any list, unless the IR shows its struct.
  const LoadInst &Head = *Taken.Loads.front();
  if (!isa<Argument>(Head.getPointerOperand()) ||
      !detail::slotsAccessedBy(Head).Slots.empty())
    HasNewLists |= Lists.try_emplace(placeOf(Head), How).second;
  if (Taken.Helper)
    Helpers[Head.getFunction()] = placeOf(Head);
}

bool FreeLists::assumePops(const Definition &D) {
  const std::vector<Case> &Cases = D.Summary->General.Cases;
  auto Fresh = find_if(Cases, [](const Case &C) {
    return C.returnsBlock() && !C.block()->Escaped && !C.block()->MadeFrom;
  });
  if (Fresh == Cases.end())
    return false;
  NewBlock Block = *Fresh->block()->Block;
  Block.IsExact = false;
  Block.Facts.Alignment = {};
  Block.setContents(Contents::Unknown);

  // Nothing says that a block on the list is as large as this call asks.
  if (!constantIn(Block.Facts.Size))
    Block.Facts.Size = {};
  StringRef Earlier = Block.Facts.Assumed;
  SmallVector<Pop, 1> Pops = findPops(*D.F, Whole);
  for (const Pop &Taken : Pops) {
    std::string Head = placeOf(*Taken.Loads.front());
    if (Finder.mayBeStatic(Head))
      return false;
    if (Finder.holdsSlices(Head))
      Block.SlabFamily = Whole.memory().text(D.F->getName());
  }

  bool Found = false;
  for (const Pop &Taken : Pops) {
    if (!Done.insert(Taken.Helper ? cast<Instruction>(Taken.Helper)
                                  : Taken.Unlink)
             .second)
      continue;
    Block.Facts.Assumed = sentenceFor(Taken, Earlier);
    addList(Taken, Block);
    if (Block.SlabFamily.empty())
      OfWholeBlocks.insert(placeOf(*Taken.Loads.front()));
    KnownEntry &Entry = Whole.makeEntry({});
    Entry.Facts.Assumed = Block.Facts.Assumed;
    Case &Only = Entry.Summary.General.Cases.emplace_back();
    Only.Result = Term::address(0);
    Only.Objects.emplace_back().Presence = Presence::Nonzero;
    Only.Objects.back().Block = Whole.memory().block(Block);
    if (Taken.Helper)
      Whole.assumeEntry(replaceResult(*Taken.Helper), Entry);
    else
      for (const LoadInst *Load : Taken.Loads)
        if (const CallInst *Call = replaceByCall(*Load, *Taken.Unlink))
          Whole.assumeEntry(*Call, Entry);
    Found = true;
  }
  return Found;
}

/// Returns true if \p Link makes its value the head of a list: beside it, the
/// old head is stored in that block, or the count goes up.
static bool isPush(const StoreInst &Link, const Program &Whole) {
  const Value *Block = Link.getValueOperand()->stripInBoundsConstantOffsets();
  return any_of(*Link.getParent(), [&](const Instruction &I) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    return Store &&
           ((isLoadOf(Store->getValueOperand(), Link.getPointerOperand()) &&
             Store->getPointerOperand()->stripInBoundsConstantOffsets() ==
                 Block) ||
            movesIndexOf(*Store, 1, *Link.getPointerOperand(), Whole));
  });
}

void FreeLists::assumePush(const StoreInst &Link, const Release &How) {
  HeapFacts Facts = How.Facts;
  Facts.Releases = Place{Place::In::Argument, 0};
  KnownEntry &Entry = Whole.makeEntry(Facts);
  for (Case &C : Entry.Summary.General.Cases)
    C.Objects.front().Released = Whole.memory().release(How);
  Whole.assumeEntry(insertCall(Link, *Link.getType(), Link.getOperand(0)),
                    Entry);
}

bool FreeLists::assumePushes() {
  if (!std::exchange(HasNewLists, false))
    return false;
  SmallVector<std::pair<const StoreInst *, const Release *>, 4> Pushes;
  for (const Definition &D : Whole.definitions()) {
    for (const Instruction &I : instructions(*D.F)) {
      const auto *Link = dyn_cast<StoreInst>(&I);
      if (!Link || !Link->getValueOperand()->getType()->isPointerTy() ||
          !isa<Argument>(
              Link->getValueOperand()->stripInBoundsConstantOffsets()))
        continue;
      auto List = Lists.find(placeOf(*Link));
      if (List != Lists.end() && isPush(*Link, Whole) &&
          Done.insert(Link).second)
        Pushes.emplace_back(Link, &List->second);
    }
  }
  for (auto [Link, How] : Pushes)
    assumePush(*Link, *How);
  return !Pushes.empty();
}

std::string FreeLists::listTakenBy(const Instruction &I) const {
  if (Helpers.count(I.getFunction()))
    return "";
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const Definition *Callee = Whole.calleeOf(*Call);
    return Callee ? Helpers.lookup(Callee->F) : "";
  }
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (Load ? !Load->getType()->isPointerTy()
           : !isa<StoreInst>(I) || !unlinksHead(cast<StoreInst>(I)))
    return "";
  std::string Place = placeOf(I);
  auto CountsDown = [&](const Instruction &Other) {
    return isa<StoreInst>(Other) &&
           movesIndexOf(cast<StoreInst>(Other), -1, *Load->getPointerOperand(),
                        Whole);
  };
  return Lists.count(Place) && (!Load || any_of(*I.getParent(), CountsDown))
             ? Place
             : "";
}

/// Returns true if \p F frees what it takes off \p List.
static bool empties(const Function &F, StringRef List, const Program &Whole) {
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      for (const Value *Released : releasedBy(*Call, Whole))
        if (loadsFrom(alternativesOf(*Released), {List}))
          return true;
  return false;
}

FunctionSet FreeLists::findUnpaired() const {
  struct Side {
    FunctionSet Users;
    bool LacksEntry = false;
  };
  StringMap<Side> Takers, Givers;
  if (Lists.empty())
    return {};
  for (const Definition &D : Whole.definitions()) {
    auto Note = [&](Side &On, bool Allocates) {
      if (!On.Users.insert(D.F).second || D.Assumed || D.IsKnown)
        return;
      auto Facts = classify(*D.F, *D.Summary, Whole.memory()).Facts;
      On.LacksEntry |= !Facts || Facts->allocates() != Allocates;
    };
    for (const Instruction &I : instructions(*D.F)) {
      if (std::string List = listTakenBy(I);
          !List.empty() && !empties(*D.F, List, Whole))
        Note(Takers[List], true);
      const auto *Link = dyn_cast<StoreInst>(&I);
      if (!Link || !Link->getValueOperand()->getType()->isPointerTy())
        continue;
      std::string List = placeOf(*Link);
      if (!Lists.count(List) || !isPush(*Link, Whole))
        continue;
      // Only a parameter's push is a release. A pool pushes new parts too.
      if (Done.contains(Link))
        Note(Givers[List], false);
      else if (OfWholeBlocks.contains(List))
        Givers[List].LacksEntry = true;
    }
  }

  FunctionSet Unpaired;
  for (StringRef List : Lists.keys()) {
    const Side &Taking = Takers[List], &Giving = Givers[List];
    if (Giving.LacksEntry)
      Unpaired.insert(Taking.Users.begin(), Taking.Users.end());
    if (Taking.LacksEntry)
      Unpaired.insert(Giving.Users.begin(), Giving.Users.end());
  }
  return Unpaired;
}

} // namespace allocfn::infer
