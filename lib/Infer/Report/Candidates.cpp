// Which functions without an entry are worth describing by hand.
//
// A function that only passes on the result of one such function is a thin
// wrapper: it would be inferred once that one had an entry. So the wrappers
// form trees, and a root is worth the calls of its whole tree. Most roots are
// getters. One is listed only if
//
//   - a good share of the tree's results is passed to a known free, or
//   - most of its callers give it a size and then fill the result, or
//   - all that it returns comes from allocators,
//
// and never if it looks something up or walks a list: the results of those are
// freed too, but were made elsewhere.

#include "Infer/Report/Report.h"

#include "Infer/Report/Mentions.h"
#include "Infer/Summary/PointerUses.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

namespace {

/// A symbol that returns a pointer and has no entry.
struct Suspect {
  /// Statics of several files may share the symbol.
  SmallSetVector<const Definition *, 1> Bodies;
  /// Its calls, and those whose result is freed or is filled.
  size_t Calls = 0, Freed = 0, Filled = 0;
  /// The calls of other suspects whose result it passes on.
  SmallVector<const Value *, 1> Passed;
  /// It may also return a new block, or anything else.
  bool Makes = false, Loads = false;
  /// No `alloc` entry could be true of it.
  bool IsRuledOut = false;
  /// The one suspect of which it is a thin wrapper, or null.
  Suspect *Wraps = nullptr;
  size_t Wrappers = 0;
};

using SuspectByCall = DenseMap<const Value *, Suspect *>;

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
  return !walkUses(Call, [&](const Use &U) {
    const User *By = U.getUser();
    const auto *Fill = dyn_cast<MemIntrinsic>(By);
    if (Fill ? Fill->getRawDest() == U && IsGiven(Fill->getLength())
             : GivesSizeOf && isa<StoreInst>(By) && U.getOperandNo() == 1)
      return Next::Stop;
    return isa<BitCastInst, GetElementPtrInst>(By) && !isa<GetElementPtrInst>(U)
               ? Next::Follow
               : Next::Skip;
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

/// An entry for the symbol would have to be true of every body.
void readBody(const Definition &Body, const SuspectByCall &ByCall,
              const Program &Whole, Suspect &S) {
  // As in `find(table, key)->text`.
  auto IsLookedUp = [&](const Value *V) {
    return isa<LoadInst>(V) &&
           any_of(
               sourcesOf(cast<LoadInst>(V)->getOperandUse(0), Whole),
               [&](PointerSource From) { return ByCall.count(From.Origin); });
  };
  bool Makes = false, Loads = false;
  for (auto [V, At] : sourcesOfResult(*Body.F, Whole)) {
    const ObjectState *New = blockFrom(*V, Whole);
    if (ByCall.count(V)) {
      S.Passed.push_back(V);
      PointerUse Use = usesOf(*V, PointerOrigins(Body, Whole));
      S.Loads |= Use.Escapes || Use.StoredInto != 0;
    } else if (isa<Argument, GlobalValue>(V) || IsLookedUp(V)) {
      S.IsRuledOut = true;
    } else {
      (New && !New->MadeFrom ? Makes : Loads) = true;
    }
  }
  // Whoever hands over a block that it has loaded must note that somewhere.
  S.IsRuledOut |= Loads && !Makes && (!mayWrite(Body) || walksList(*Body.F));
  S.Makes |= Makes;
  S.Loads |= Loads;
}

} // namespace

std::vector<Candidate> findCandidates(const Program &Whole,
                                      ArrayRef<Finding> All,
                                      ArrayRef<const Function *> Callers) {
  DenseMap<const Definition *, const Finding *> Findings;
  for (const Finding &F : All)
    Findings[F.Body] = &F;
  auto IsDescribed = [&](const Definition *D) {
    return D && (D->IsKnown || Findings[D]->Facts);
  };
  DenseSet<const Function *> FirstCopies(Callers.begin(), Callers.end());
  std::map<std::string, Suspect> Suspects;
  SuspectByCall ByCall;
  ValueSet Freed;
  for (const Function *F : Callers) {
    for (const CallBase &Call : callsIn(*F, Whole)) {
      const Definition *Body = Whole.calleeOf(Call);
      if (Whole.entryOf(Call) || IsDescribed(Body)) {
        for (const Value *Block : releasedBy(Call, Whole))
          Freed.set_union(alternativesOf(*Block));
      } else if (Call.getType()->isPointerTy() &&
                 !Whole.Link.callsLibrary(Call) &&
                 !IsDescribed(Whole.definitionOf(Whole.Code.idOf(*F))) &&
                 !symbolOf(Call).empty()) {
        Suspect &S = *(ByCall[&Call] = &Suspects[symbolOf(Call)]);
        if (Body && Body->F &&
            (S.Bodies.empty() || FirstCopies.contains(Body->F)))
          S.Bodies.insert(Body);
        ++S.Calls;
        S.Filled += isSizedAndFilled(Call);
      }
    }
  }
  for (const Value *Block : Freed)
    if (Suspect *S = ByCall.lookup(Block))
      ++S->Freed;

  for (auto &[Symbol, S] : Suspects) {
    for (const Definition *Body : S.Bodies) {
      S.IsRuledOut |=
          Findings[Body]->Refused.Why == Refusal::Cause::SeveralFamilies;
      readBody(*Body, ByCall, Whole, S);
    }
    Suspect *Inner = S.Passed.empty() ? &S : ByCall[S.Passed.front()];
    if (Inner != &S && !S.IsRuledOut && !S.Loads &&
        all_of(S.Passed,
               [&](const Value *Call) { return ByCall[Call] == Inner; }))
      S.Wraps = Inner;
  }
  for (const Suspect &S : make_second_range(Suspects)) {
    // The bound ends a cycle of wrappers.
    constexpr unsigned MostDepth = 64;
    Suspect *Root = S.Wraps;
    for (unsigned Depth = 0; Root && Root->Wraps && Depth < MostDepth; ++Depth)
      Root = Root->Wraps;
    if (!Root || Root->Wraps)
      continue;
    // The calls that a wrapper passes on would be inside an allocator.
    Root->Calls += S.Calls - S.Passed.size();
    Root->Freed += S.Freed;
    Root->Filled += S.Filled;
    ++Root->Wrappers;
  }

  // Most results are returned or stored, and freed far from the call.
  constexpr size_t CallsPerFree = 10;
  std::vector<Candidate> Found;
  for (const auto &[Symbol, S] : Suspects)
    if (!S.Wraps && !S.IsRuledOut && S.Calls > 0 &&
        ((S.Makes && !S.Loads && S.Passed.empty()) ||
         S.Freed * CallsPerFree >= S.Calls || S.Filled * 2 >= S.Calls))
      Found.push_back({Symbol, S.Calls, S.Wrappers});
  sort(Found, [](auto &A, auto &B) {
    return std::tie(B.Sites, A.Symbol) < std::tie(A.Sites, B.Symbol);
  });
  return Found;
}

} // namespace allocfn::infer
