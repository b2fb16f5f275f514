// Which functions without an entry are worth describing by hand: those whose
// callers use the result as a new block. See Assume/Votes.h. Some look-alikes
// are used like that too, and their bodies rule them out.

#include "Infer/Report/Report.h"

#include "Infer/Assume/Votes.h"
#include "Infer/Report/Mentions.h"
#include "Support/Demangle.h"

#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

/// Returns true if \p D is seen to write through a parameter, or to store to
/// anything but a local variable.
static bool mayWrite(const Definition &D) {
  return !D.Summary || any_of(D.Summary->Parameters, [](const PointerUse &Use) {
    return Use.Writes && !Use.Escapes;
  }) || any_of(instructions(*D.F), [](const Instruction &I) {
    return isa<StoreInst>(I) &&
           !isa<AllocaInst>(I.getOperand(1)->stripInBoundsOffsets());
  });
}

/// Returns true for `item = it->next; it->next = item->next; return item`.
static bool walksList(const Function &F) {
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

/// Returns true if no `alloc` entry could be true of \p Refused.
static bool isRuledOut(const Finding &Refused, const Program &Whole) {
  const Definition &D = *Refused.Body;
  // As in `find(table, key)->text`.
  auto IsLookedUp = [&](const Value *V) {
    return isa<LoadInst>(V) &&
           any_of(sourcesOf(cast<LoadInst>(V)->getOperandUse(0), Whole),
                  [&](PointerSource From) {
                    return isa<CallBase>(From.Origin) &&
                           !blockFrom(*From.Origin, Whole);
                  });
  };
  bool OnlyLoads = true;
  for (PointerSource S : sourcesOfResult(*D.F, Whole)) {
    if (isa<Argument, GlobalValue>(S.Origin))
      return true;
    OnlyLoads &= !isa<CallBase>(S.Origin);
  }
  // Whoever hands over a block that it has loaded must note that somewhere.
  return Refused.Refused.Why == Refusal::Cause::SeveralFamilies ||
         (OnlyLoads && (!mayWrite(D) || walksList(*D.F) ||
                        any_of(resultsOf(*D.F), IsLookedUp)));
}

/// Returns true for `p = put(p + n)`, where `p` came from `put` too. Such a
/// function moves a cursor: no allocator is given the end of its last block.
static bool continuesAfterItself(const CallBase &Call, const Program &Whole) {
  return any_of(Call.args(), [&](const Use &Given) {
    if (!Given->getType()->isPointerTy())
      return false;
    const auto *Step =
        dyn_cast<GetElementPtrInst>(Given->stripInBoundsConstantOffsets());
    return Step && Step->getSourceElementType()->isIntegerTy(CHAR_BIT) &&
           any_of(sourcesOf(Given, Whole), [&](PointerSource From) {
             const auto *Earlier = dyn_cast<CallBase>(From.Origin);
             return Earlier &&
                    Earlier->getCalledOperand() == Call.getCalledOperand();
           });
  });
}

namespace {

class CandidateFinder {
public:
  CandidateFinder(const Program &Whole, ArrayRef<Finding> All,
                  const LibraryInternals &Hidden)
      : Whole(Whole) {
    for (const Finding &F : All)
      ByBody[F.Body] = &F;
    ByFunction =
        countVotes(Whole, [&](const Definition &D) { return isDescribed(&D); });
    std::vector<std::pair<FunctionId, Votes>> Voted(ByFunction.begin(),
                                                    ByFunction.end());
    for (const auto &[Name, Used, IsOut] :
         collect<std::tuple<std::string, Votes, bool>>(
             Whole.Code.Threads, Voted, [&](const auto &Next, auto &Found) {
               const Definition &D = *Whole.definitionOf(Next.first);
               if (!Next.second.IsThinWrapper &&
                   !Hidden.contains(D.F->getName()))
                 Found.emplace_back(plainNameOf(*D.F), Next.second,
                                    isRuledOut(*ByBody.lookup(&D), Whole));
             })) {
      add(Name, Used);
      // An entry for a symbol must be true of every static of that name.
      if (IsOut)
        RuledOut.insert(Name);
    }
  }

  void addCalls(ArrayRef<const Function *> Callers) {
    for (const CallBase *Call : collect<const CallBase *>(
             Whole.Code.Threads, Callers, [&](const Function *F, auto &Found) {
               for (const CallBase &Next : callsIn(*F, Whole))
                 if (mayAllocateUnseen(Next))
                   Found.push_back(&Next);
             })) {
      std::string Name = nameOf(*Call);
      addVote(*Call, Whole, WithoutBody[Name]);
      if (continuesAfterItself(*Call, Whole))
        RuledOut.insert(Name);
    }
    Freed = collect<std::string>(
        Whole.Code.Threads, Callers, [&](const Function *F, auto &Found) {
          ValueSet Blocks;
          for (const CallBase &Call : callsIn(*F, Whole))
            if (isDescribed(Call))
              for (const Value *Block : releasedBy(Call, Whole))
                Blocks.set_union(alternativesOf(*Block));
          for (const Value *Block : Blocks)
            if (const auto *Call = dyn_cast<CallBase>(Block))
              Found.push_back(nameOf(rootOf(*Call)));
        });
  }

  std::vector<Candidate> finish() {
    for (const auto &[Name, Used] : WithoutBody)
      add(Name, Used);
    for (const std::string &Name : Freed)
      if (auto Root = ByName.find(Name); Root != ByName.end())
        ++Root->second.Freed;

    std::vector<Candidate> Found;
    for (const auto &[Name, Next] : ByName)
      if (!RuledOut.contains(Name) && isLikely(Next))
        Found.push_back(Next);
    auto Evidence = [](const Candidate &C) {
      return std::pair(C.Sized + C.Freed, C.Written);
    };
    sort(Found, [&](const Candidate &A, const Candidate &B) {
      return Evidence(A) != Evidence(B) ? Evidence(A) > Evidence(B)
                                        : A.Name < B.Name;
    });
    return Found;
  }

private:
  /// Most results are returned or stored, and filled or freed far from the
  /// call. Being written first is no evidence alone: so is room in an array.
  static bool isLikely(const Candidate &C) {
    constexpr size_t CallsPerVote = 10;
    return (C.Sized + C.Freed) * CallsPerVote >= C.Calls &&
           C.Sized + C.Freed > C.Read;
  }

  bool isDescribed(const Definition *D) const {
    return D && (D->IsKnown || ByBody.lookup(D)->Facts);
  }

  bool isDescribed(const CallBase &Call) const {
    return Whole.entryOf(Call) || isDescribed(Whole.calleeOf(Call));
  }

  bool mayAllocateUnseen(const CallBase &Call) const {
    return !bodyOf(Call) && Call.getType()->isPointerTy() &&
           !isDescribed(Call) && !Whole.Link.callsLibrary(Call) &&
           !symbolOf(Call).empty() && !isInReservedNamespace(symbolOf(Call));
  }

  const Definition *bodyOf(const CallBase &Call) const {
    const Definition *D = Whole.calleeOf(Call);
    return D && D->hasBody() ? D : nullptr;
  }

  /// The instances of a template count as one.
  std::string nameOf(const CallBase &Call) const {
    if (const Definition *D = bodyOf(Call))
      return plainNameOf(*D->F);
    return Call.isIndirectCall() ? detail::readableSlot(symbolOf(Call))
                                 : plainNameOf(symbolOf(Call));
  }

  /// Returns the call whose result the thin wrappers below \p Outer pass on.
  const CallBase &rootOf(const CallBase &Outer) const {
    const CallBase *Call = &Outer;
    SmallPtrSet<const Definition *, 4> Seen;
    while (const Definition *D = bodyOf(*Call)) {
      auto Used = ByFunction.find(D->Id);
      if (Used == ByFunction.end() || !Used->second.IsThinWrapper ||
          !Seen.insert(D).second)
        break;
      Call = cast<CallBase>(sourcesOfResult(*D->F, Whole).front().Origin);
    }
    return *Call;
  }

  void add(const std::string &Name, const Votes &Used) {
    Candidate &Total = ByName[Name];
    Total.Name = Name;
    Total.Calls += Used.Calls;
    Total.Sized += Used.size().second;
    Total.Written += Used.Written;
    Total.Read += Used.Read;
  }

  const Program &Whole;
  DenseMap<const Definition *, const Finding *> ByBody;
  std::map<FunctionId, Votes> ByFunction;
  /// For hooks, and for functions that the inputs only declare.
  std::map<std::string, Votes> WithoutBody;
  std::map<std::string, Candidate> ByName;
  StringSet<> RuledOut;
  /// The maker of each block that goes to a known free.
  std::vector<std::string> Freed;
};

} // namespace

std::vector<Candidate> findCandidates(const Program &Whole,
                                      ArrayRef<Finding> All,
                                      const LibraryInternals &Hidden,
                                      ArrayRef<const Function *> Callers) {
  CandidateFinder Finder(Whole, All, Hidden);
  Finder.addCalls(Callers);
  return Finder.finish();
}

} // namespace allocfn::infer
