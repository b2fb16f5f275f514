#include "Infer/Summary/PathExplorer.h"

#include "Infer/Summary/ApplyCase.h"
#include "Infer/Summary/BlockStates.h"
#include "Infer/Summary/Cases.h"
#include "Infer/Summary/Merging.h"
#include "Infer/Summary/Operands.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {
namespace {

constexpr size_t MostCases = 64;
constexpr size_t StepsPerInstruction = 256;

class PathExplorer {
public:
  PathExplorer(const PointerOrigins &Origins, const TrackedObjects &Tracked)
      : Origins(Origins), Whole(Origins.Whole), Tracked(Tracked),
        Values(Origins, Tracked), Applier(Values), Blocks(Values),
        Exits(Values),
        Budget(StepsPerInstruction * Origins.Body.F->getInstructionCount()) {}

  std::optional<std::vector<Case>> run() {
    States Current;
    while (const BasicBlock *Block = Blocks.takeNext(Current)) {
      for (const Instruction &I : *Block) {
        if (isa<PHINode>(I))
          continue;
        if (Current.size() > std::min(Budget, BlockStates::MostStates))
          return std::nullopt;
        Budget -= Current.size();
        step(I, Current);
      }
      if (Blocks.hasOverflowed() || Exits.size() > MostCases)
        return std::nullopt;
    }
    return Exits.take();
  }

private:
  /// Replaces \p Current by the states behind \p I in the same block.
  void step(const Instruction &I, States &Current) {
    if (Tracked.followsParameterFields() && !Tracked.growsField())
      for (State &S : Current)
        exposeParameterFields(I, S);
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call) {
      for (State &S : std::exchange(Current, {}))
        call(*Call, std::move(S), Current);
    } else {
      erase_if(Current, [&](State &S) { return !useOperands(I, nullptr, S); });
    }
    if (const auto *Select = dyn_cast<SelectInst>(&I))
      for (State &S : std::exchange(Current, {}))
        select(*Select, std::move(S), Current);
    if (I.isTerminator())
      for (const State &S : Current)
        branch(I, S);
  }

  bool useOperands(const Instruction &I, const CaseTable *ByCases, State &S) {
    if (applyOperands(I, ByCases, Values, S))
      return true;
    if (S.UsedFailure)
      Exits.add(S, Ending::Terminates, I);
    return false;
  }

  /// Returns true if the callee's cases can tell this path anything.
  bool needsCases(const CallBase &Call, const CaseTable &Callee,
                  const State &S) const {
    auto IsFlag = [&](const Input &In) {
      const Value *Given = Call.getArgOperand(In.Parameter);
      return !In.Field && Given->getType()->isIntegerTy() &&
             (isa<ConstantInt>(Given) || Tracked.objectOfParameter(Given));
    };
    auto IsTracked = [&](const Input &In) {
      if (In.Field)
        return Tracked.fieldFor(Call, In).has_value();
      Term Given = Values.locate(Call.getArgOperand(In.Parameter), S);
      return Given.isAddress() ? !Tracked.isOnlyTested(Given.Object)
                               : Given.Kind != Term::Form::Number;
    };
    // A helper that checks its argument may end the path after a failure, or
    // give a result that depends on a flag.
    bool IsCheck =
        !Callee.makesBlocks() &&
        (S.Failed || (!Call.use_empty() && any_of(Callee.Inputs, IsFlag)));
    return Tracked.objectOfSite(Call) || Tracked.matters(&Call) || IsCheck ||
           any_of(Callee.Inputs, IsTracked);
  }

  /// Returns true if \p Call may run any of the program's code.
  bool mayRunProgram(const CallBase &Call) const {
    return !isa<IntrinsicInst>(Call) && !Whole.callsLibrary(Call) &&
           !Whole.measuredBy(Call) && !Whole.entryOf(Call);
  }

  /// Returns true if \p I may read or replace a pointer in \p Holder by some
  /// other name for it.
  bool mayReachByAlias(const Instruction &I, const Value *Holder,
                       const State &S) const {
    auto IsForeign = [&](const Value *Address) {
      const Value *Base = Origins.originOf(Address).Base;
      Term Known = Values.locate(Address, S);
      const auto *Variable = dyn_cast<GlobalVariable>(Base);
      return Address->getType()->isPointerTy() && Base != Holder &&
             !isa<AllocaInst, ConstantData>(Base) &&
             !(Variable && Variable->isConstant()) &&
             !(Known.isAddress() && Tracked.isSite(Known.Object));
    };
    if (const auto *Call = dyn_cast<CallBase>(&I))
      return mayRunProgram(*Call) || any_of(Call->args(), IsForeign);
    if (const Value *Address = getLoadStorePointerOperand(&I))
      return IsForeign(Address) &&
             Origins.layout().getTypeStoreSize(
                 (isa<LoadInst>(I) ? &I : I.getOperand(0))->getType()) >=
                 Origins.layout().getPointerSize() &&
             (isa<LoadInst>(I) || !I.getOperand(0)->getType()->isIntegerTy());
    return I.mayReadOrWriteMemory();
  }

  void exposeParameterFields(const Instruction &I, State &S) const {
    for (auto [Field, Value] : zip(Tracked.Fields, S.Fields))
      if (isa<Argument>(Field.Holder) && Value.isAddress() &&
          Tracked.isSite(Value.Object) && mayReachByAlias(I, Field.Holder, S))
        S.Objects[Value.Object].Exposed = true;
  }

  void call(const CallBase &Call, State S, States &Next) {
    const CaseTable *Callee = Tracked.casesOf(Call);
    if (Callee && !needsCases(Call, *Callee, S))
      Callee = nullptr;
    S.set(Call, Term());
    if (!useOperands(Call, Callee, S))
      return;
    if (Whole.mayReset(Call))
      for (unsigned I = 0; I < S.Objects.size(); ++I)
        if (S.Objects[I].Block ? S.Objects[I].Block->Resettable
                               : Tracked.mayBeReset() && !Tracked.isSite(I) &&
                                     !Tracked.isOnlyTested(I))
          S.mayFree(Term::address(I), Call);

    if (Callee)
      callByCases(Call, *Callee, S, Next);
    else
      callUnknown(Call, std::move(S), Next);
  }

  void callByCases(const CallBase &Call, const CaseTable &Callee,
                   const State &S, States &Next) {
    // An entry says how it fails, and not whether that is by an exception.
    bool IsEntry = Whole.entryOf(Call) != nullptr;
    if (IsEntry)
      unwindByChance(Call, S);
    for (const Case &C : Callee.Cases) {
      for (State &After : Applier.apply(Call, Callee, C, S)) {
        if (C.Ending == Ending::Throws || (IsEntry && !C.returns()))
          unwind(Call, After);
        if (C.returns() && !Whole.neverReturns(Call))
          addMerging(Next, std::move(After));
        else if (C.Ending != Ending::Throws)
          Exits.add(After, C.returns() ? Ending::Terminates : C.Ending, Call);
      }
    }
  }

  void callUnknown(const CallBase &Call, State S, States &Next) {
    bool Stops = Whole.neverReturns(Call);
    if (Stops)
      unwind(Call, S);
    else
      unwindByChance(Call, S);
    if (S.Failed && mayRunProgram(Call) && !Whole.mayJump(Call))
      Exits.add(S, Ending::MayJump, Call);
    bool Failed = std::exchange(S.Failed, S.Failed && Stops);
    if (Whole.mayJump(Call))
      Exits.add(S, Ending::Jumps, Call);
    S.Failed = Failed;
    if (Stops)
      Exits.add(S, Ending::Terminates, Call);
    else
      addMerging(Next, std::move(S));
  }

  /// That a call may throw does not make it the answer to an earlier failure.
  void unwindByChance(const CallBase &Call, State S) {
    S.Failed &= isa<InvokeInst>(Call);
    unwind(Call, S);
  }

  void unwind(const CallBase &Call, const State &S) {
    if (const auto *Invoke = dyn_cast<InvokeInst>(&Call))
      Blocks.enter(*Invoke->getUnwindDest(), Call, S);
    else if (!Call.doesNotThrow() && !Origins.Body.F->doesNotThrow())
      Exits.add(S, Ending::Throws, Call);
  }

  void select(const SelectInst &Select, State S, States &Next) {
    auto IsTracked = [&](const Value *V) {
      Term Given = Values.locate(V, S);
      return Given.isAddress() && !Tracked.isOnlyTested(Given.Object);
    };
    if (!Tracked.matters(&Select) && !IsTracked(Select.getTrueValue()) &&
        !IsTracked(Select.getFalseValue())) {
      S.set(Select, Term());
      return addMerging(Next, std::move(S));
    }
    for (bool Taken : {true, false}) {
      for (State &After : Values.assume(Select.getCondition(), Taken, S)) {
        After.set(Select,
                  Values.locateOrName(Select.getOperand(Taken ? 1 : 2), After));
        addMerging(Next, std::move(After));
      }
    }
  }

  void branch(const Instruction &I, const State &S) {
    if (const auto *Return = dyn_cast<ReturnInst>(&I))
      return leave(*Return, S);
    if (const auto *Invoke = dyn_cast<InvokeInst>(&I))
      return Blocks.enter(*Invoke->getNormalDest(), I, S);
    if (isa<UnreachableInst>(I))
      return Exits.add(S, Ending::Terminates, I);
    if (unwindsToCaller(I))
      Exits.add(S, Ending::Throws, I);
    const auto *Branch = dyn_cast<BranchInst>(&I);
    for (unsigned Edge = 0; Edge < I.getNumSuccessors(); ++Edge) {
      if (!Branch || !Branch->isConditional()) {
        Blocks.enter(*I.getSuccessor(Edge), I, S);
        continue;
      }
      for (const State &Next :
           Values.assume(Branch->getCondition(), Edge == 0, S))
        Blocks.enter(*I.getSuccessor(Edge), I, Next);
    }
  }

  static bool unwindsToCaller(const Instruction &I) {
    const auto *Switch = dyn_cast<CatchSwitchInst>(&I);
    return Switch ? Switch->unwindsToCaller() : I.getNumSuccessors() == 0;
  }

  void leave(const ReturnInst &Return, const State &S) {
    const Value *Returned = Return.getReturnValue();
    const Value *Flag = Returned && isa<ZExtInst, SExtInst>(Returned)
                            ? cast<User>(Returned)->getOperand(0)
                            : Returned;
    if (Flag && isa<ICmpInst, BinaryOperator, SelectInst>(Flag) &&
        Flag->getType()->isIntegerTy(1)) {
      Signs True = isa<ZExtInst>(Returned) ? sign::Positive : sign::MinusOne;
      for (bool Holds : {true, false})
        for (const State &Next : Values.assume(Flag, Holds, S))
          Exits.add(Next, Ending::Returns, Return,
                    Term::number(Holds ? True : sign::Zero));
      return;
    }
    Term Result = Returned ? Values.locateOrName(Returned, S) : Term();
    // Whoever adds an offset has not asked for 0 bytes.
    if (Result.Kind != Term::Form::EmptyPointer || Result.isNull())
      Exits.add(S, Ending::Returns, Return, Result);
  }

  const PointerOrigins &Origins;
  const Program &Whole;
  const TrackedObjects &Tracked;
  Evaluator Values;
  CaseApplier Applier;
  BlockStates Blocks;
  CaseList Exits;
  size_t Budget;
};

} // namespace

std::optional<std::vector<Case>> explorePaths(const PointerOrigins &Origins,
                                              const TrackedObjects &Tracked) {
  return PathExplorer(Origins, Tracked).run();
}

} // namespace allocfn::summary
