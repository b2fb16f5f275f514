#include "Infer/Candidates.h"

#include "Infer/Addresses.h"
#include "Infer/Mentions.h"
#include "Infer/Sources.h"
#include "Infer/Summary/PointerUses.h"
#include "Support/Source.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

namespace {

/// What the calls of a function, or of a tree, show.
struct Evidence {
  size_t Calls = 0;
  size_t Freed = 0;
  size_t Filled = 0;
};

/// A symbol that returns a pointer and has no entry.
struct Suspect : Evidence {
  /// Statics of several files may share the symbol.
  SmallSetVector<const Definition *, 1> Bodies;
  /// The one suspect whose result it passes on, or null.
  Suspect *Wraps = nullptr;
  size_t Wrappers = 0;
  /// The wrappers that are not yet added to its counts.
  size_t Waiting = 0;
  bool OnlyNewBlocks = false;
  /// No `alloc` entry could be true of it.
  bool IsRuledOut = false;
};

/// What one body of a suspect shows.
struct Reading {
  bool IsRuledOut = false;
  bool OnlyNewBlocks = false;
  Suspect *Wraps = nullptr;
  /// Its calls of Wraps.
  size_t InnerCalls = 0;
};

/// Returns true if the caller gives a size, and sets what it gets.
bool isSizedAndFilled(const CallBase &Call) {
  // An index is seldom a constant that could be the size of a struct.
  constexpr uint64_t LeastStruct = 16, Alignment = 8;
  bool GivesSizeOf = any_of(Call.args(), [](const Value *V) {
    const auto *Number = dyn_cast<ConstantInt>(V);
    return Number && Number->getValue().sge(LeastStruct) &&
           Number->getValue().urem(Alignment) == 0;
  });
  auto IsGiven = [&](const Value *Length) {
    return any_of(Call.args(), [&](const Value *V) {
      return V == Length || (isa<BinaryOperator>(V) &&
                             is_contained(cast<User>(V)->operands(), Length));
    });
  };
  auto IsStoredTo = [](const Value *Address) {
    return any_of(Address->users(), [&](const User *U) {
      return isa<StoreInst>(U) && U->getOperand(1) == Address;
    });
  };
  SmallVector<const Value *, 4> Copies{&Call};
  copy_if(Call.users(), std::back_inserter(Copies),
          [](const User *U) { return isa<BitCastInst>(U); });
  return any_of(Copies, [&](const Value *Block) {
    return any_of(Block->users(), [&](const User *U) {
      if (const auto *Fill = dyn_cast<MemIntrinsic>(U))
        return Fill->getRawDest() == Block && IsGiven(Fill->getLength());
      return GivesSizeOf && IsStoredTo(isa<GetElementPtrInst>(U) ? U : Block);
    });
  });
}

/// Returns true if \p D is seen to write through a parameter, or to store to
/// anything but a local variable.
bool mayWrite(const Definition &D) {
  return !D.Summary || any_of(D.Summary->Parameters, [](const PointerUse &Use) {
    return Use.Writes && !Use.Escapes;
  }) || any_of(instructions(*D.F), [](const Instruction &I) {
    return isa<StoreInst>(I) &&
           !isa<AllocaInst>(I.getOperand(1)->stripInBoundsOffsets());
  });
}

/// Returns true for `item = it->next; it->next = item->next; return item`.
bool walksList(const Function &F) {
  ValueSet Results = resultsOf(F);
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Next =
        isa<StoreInst>(I)
            ? dyn_cast<LoadInst>(I.getOperand(0)->stripPointerCasts())
            : nullptr;
    return Next && Next->getType()->isPointerTy() &&
           Results.contains(Next->getPointerOperand()->stripInBoundsOffsets());
  });
}

class CandidateFinder {
public:
  CandidateFinder(const Program &Whole, ArrayRef<Finding> All) : Whole(Whole) {
    for (const Finding &F : All)
      if (F.Facts || F.Body->IsKnown)
        Described.insert(F.Body->F);
      else if (F.Refused.Why == Refusal::Cause::SeveralFamilies)
        Mixed.insert(F.Body);
  }

  std::vector<Candidate> run(ArrayRef<Caller> Callers) {
    for (const Caller &Next : Callers)
      FirstCopies.insert(Next.F);
    for (const Caller &Next : Callers)
      if (!Described.contains(Next.F))
        for (const CallBase *Call : Next.Calls)
          noteCall(*Call);
    for (const Caller &Next : Callers)
      for (const CallBase *Call : Next.Calls)
        noteRelease(*Call);
    for (auto &Entry : Suspects)
      if (!Entry.second.Bodies.empty())
        readBodies(Entry.second);
    addUpTrees();

    std::vector<Candidate> Found;
    for (const auto &Entry : Suspects)
      if (const Suspect &S = Entry.second; isLikely(S))
        Found.push_back({Entry.first().str(), S.Calls, S.Wrappers});
    sort(Found, [](const Candidate &A, const Candidate &B) {
      return std::tie(B.Sites, A.Symbol) < std::tie(A.Sites, B.Symbol);
    });
    return Found;
  }

private:
  static bool isLikely(const Suspect &S) {
    // Most results are returned or stored, and freed far from the call.
    constexpr size_t CallsPerFree = 10;
    return !S.Wraps && !S.IsRuledOut && S.Calls > 0 &&
           (S.OnlyNewBlocks || S.Freed * CallsPerFree >= S.Calls ||
            S.Filled * 2 >= S.Calls);
  }

  bool isDescribed(const CallBase &Call) const {
    const Definition *Callee = Whole.calleeOf(Call);
    return Whole.entryOf(Call) || (Callee && Described.contains(Callee->F));
  }

  void noteCall(const CallBase &Call) {
    if (!Call.getType()->isPointerTy() || isDescribed(Call) ||
        (Whole.callsLibrary(Call) && !Whole.calleeOf(Call)))
      return;
    const GlobalValue *Callee = detail::calleeOf(Call);
    std::string Symbol = Callee ? Callee->getName().str() : slotOf(Call);
    if (Symbol.empty())
      return;
    Suspect &S = Suspects[Symbol];
    if (const Definition *Body = Callee ? Whole.calleeOf(Call) : nullptr;
        Body && (S.Bodies.empty() || FirstCopies.contains(Body->F)))
      S.Bodies.insert(Body);
    ++S.Calls;
    S.Filled += isSizedAndFilled(Call);
    ByCall[&Call] = &S;
  }

  void noteRelease(const CallBase &Call) {
    if (!isDescribed(Call))
      return;
    for (const Value *Block : releasedBy(Call, Whole))
      for (const Value *From : alternativesOf(*Block))
        if (Suspect *S = ByCall.lookup(From); S && Freed.insert(From).second)
          ++S->Freed;
  }

  /// Returns true for `find(table, key)->text`, as in interning.
  bool isLookedUp(const Value &V) const {
    return isa<LoadInst>(V) &&
           any_of(
               sourcesOf(cast<LoadInst>(V).getOperandUse(0), Whole),
               [&](PointerSource From) { return ByCall.count(From.Origin); });
  }

  Reading readBody(const Definition &Body) const {
    Reading Found;
    SmallVector<const Value *, 2> Passed;
    bool Makes = false;
    bool Loads = false;
    Found.IsRuledOut = Mixed.contains(&Body);
    for (PointerSource Source : sourcesOfResult(*Body.F, Whole)) {
      const Value *V = Source.Origin;
      if (ByCall.count(V))
        Passed.push_back(V);
      else if (isa<Argument, GlobalValue>(V) || isLookedUp(*V))
        Found.IsRuledOut = true;
      else if (const ObjectState *New = blockFrom(*V, Whole);
               New && !New->MadeFrom)
        Makes = true;
      else
        Loads = true;
    }
    // Whoever hands over a block that it has loaded must note that somewhere.
    Found.IsRuledOut |=
        Loads && !Makes && (!mayWrite(Body) || walksList(*Body.F));
    Found.OnlyNewBlocks = Makes && !Loads && Passed.empty();
    if (Found.IsRuledOut || Loads || Passed.empty())
      return Found;
    Suspect *Inner = ByCall.lookup(Passed.front());
    if (any_of(Passed,
               [&](const Value *Call) { return ByCall.lookup(Call) != Inner; }))
      return Found;
    PointerOrigins Origins(Body, Whole);
    if (any_of(Passed, [&](const Value *Call) {
          PointerUse Use = usesOf(*Call, Origins);
          return Use.Escapes || Use.StoredInto != 0;
        }))
      return Found;
    Found.Wraps = Inner;
    Found.InnerCalls = Passed.size();
    return Found;
  }

  /// An entry for the symbol would have to be true of every body.
  void readBodies(Suspect &S) {
    Reading All = readBody(*S.Bodies.front());
    for (const Definition *Body : drop_begin(S.Bodies)) {
      Reading Next = readBody(*Body);
      All.IsRuledOut |= Next.IsRuledOut;
      All.OnlyNewBlocks &= Next.OnlyNewBlocks;
      All.InnerCalls += Next.InnerCalls;
      if (All.Wraps != Next.Wraps)
        All.Wraps = nullptr;
    }
    S.IsRuledOut = All.IsRuledOut;
    S.OnlyNewBlocks = All.OnlyNewBlocks;
    if (!All.Wraps || All.Wraps == &S)
      return;
    S.Wraps = All.Wraps;
    ++S.Wraps->Waiting;
    // These calls would be inside an allocator.
    S.Wraps->Calls -= All.InnerCalls;
  }

  /// Goes from the leaves up. A cycle of wrappers is never reached.
  void addUpTrees() {
    SmallVector<Suspect *, 0> Ready;
    for (auto &Entry : Suspects)
      if (Entry.second.Waiting == 0)
        Ready.push_back(&Entry.second);
    while (!Ready.empty()) {
      const Suspect &S = *Ready.pop_back_val();
      Suspect *Inner = S.Wraps;
      if (!Inner)
        continue;
      Inner->Calls += S.Calls;
      Inner->Freed += S.Freed;
      Inner->Filled += S.Filled;
      Inner->Wrappers += S.Wrappers + 1;
      if (--Inner->Waiting == 0)
        Ready.push_back(Inner);
    }
  }

  const Program &Whole;
  DenseSet<const Function *> Described;
  /// The calls of a function's other copies are not noted.
  DenseSet<const Function *> FirstCopies;
  /// The functions that deal in several families.
  DenseSet<const Definition *> Mixed;
  StringMap<Suspect> Suspects;
  DenseMap<const Value *, Suspect *> ByCall;
  DenseSet<const Value *> Freed;
};

} // namespace

std::vector<Candidate> findCandidates(const Program &Whole,
                                      ArrayRef<Finding> All,
                                      ArrayRef<Caller> Callers) {
  return CandidateFinder(Whole, All).run(Callers);
}

} // namespace allocfn::infer
