#include "Infer/Header/SymbolicExecutor.h"

#include "Support/Compat.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

constexpr unsigned MostCalleeInstructions = 150;
constexpr unsigned MostNestedCalls = 4;

const SymbolicExecutor::Shape &SymbolicExecutor::shapeOf(const Function &F) {
  auto [Found, IsNew] = Shapes.try_emplace(&F);
  Shape &S = Found->second;
  if (!IsNew)
    return S;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 2> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  for (auto [From, Head] : BackEdges)
    S.LoopHeads.insert(Head);
  S.IsSmall = BackEdges.empty() && !F.isVarArg() &&
              F.getInstructionCount() <= MostCalleeInstructions;
  for (const BasicBlock &Block : F)
    S.Stores |= any_of(Block, [](auto &I) { return isa<StoreInst>(I); });
  return S;
}

bool SymbolicExecutor::choose() {
  if (ChoicesMade == Choices.size())
    Choices.push_back(false);
  return Choices[ChoicesMade++];
}

/// Returns 0 for a value that is no Sum.
unsigned SymbolicExecutor::bitsOf(const Value &V) const {
  if (!V.getType()->isIntOrPtrTy())
    return 0;
  uint64_t Bits = Layout->getTypeSizeInBits(V.getType());
  return Bits <= 64 ? Bits : 0;
}

bool SymbolicExecutor::compare(CmpInst::Predicate Test, const Value *A,
                               const Value *B, Frame &Values) {
  if (!bitsOf(*A))
    return choose();
  Sum Left = valueOf(A, Values);
  return Path.Numbers.compare(Test, Left, valueOf(B, Values), bitsOf(*A),
                              [&] { return choose(); });
}

Sum SymbolicExecutor::valueOf(const Value *V, Frame &Values) {
  if (auto Found = Values.find(V); Found != Values.end())
    return Path.Numbers.simplify(Found->second);
  if (const auto *Number = dyn_cast<ConstantInt>(V); Number && bitsOf(*V))
    return Number->getSExtValue();
  if (isa<ConstantPointerNull>(V))
    return 0;
  Unknown New = Path.Numbers.makeUnknown(false, bitsOf(*V) ? bitsOf(*V) : 64);
  if (const auto *Global = dyn_cast<Constant>(V))
    Globals[New] = Global;
  return Values[V] = New;
}

Sum SymbolicExecutor::addressOf(const GetElementPtrInst &GEP, Frame &Values) {
  Sum Address = valueOf(GEP.getPointerOperand(), Values);
  std::optional<ValueSum> Bytes = offsetOf(cast<GEPOperator>(GEP), *Layout);
  if (!Bytes)
    return Address + Path.Numbers.makeUnknown(false);
  Address.Constant += Bytes->Constant;
  for (const Value *Operand : GEP.indices()) {
    uint64_t Factor = std::exchange(Bytes->Factors[Operand], 0);
    Sum Index = valueOf(Operand, Values);
    if (unsigned Bits = bitsOf(*Operand); Bits && Bits < bitsOf(GEP))
      Index = Path.Numbers.signExtend(Index, Bits);
    Address = Address + Index * Factor;
  }
  return Address;
}

/// Returns nothing unless \p Load is from a constant. Each entry of a small
/// table gets a path of its own.
std::optional<Sum> SymbolicExecutor::lookUp(const LoadInst &Load,
                                            const Sum &Address) {
  auto Base = find_if(Address.Factors, [&](auto Term) {
    return Term.second == 1 && Globals.count(Term.first);
  });
  if (Base == Address.Factors.end())
    return std::nullopt;
  const Constant *Table = Globals[Base->first];
  const auto *Variable =
      dyn_cast<GlobalVariable>(Table->stripInBoundsOffsets());
  if (!Variable || !Variable->isConstant())
    return std::nullopt;
  Sum Offset = Address - Base->first;
  if (Offset.Factors.size() == 1)
    Path.Numbers.enumerate(Offset.Factors.begin()->first,
                           [&] { return choose(); });
  Offset = Path.Numbers.simplify(Offset);
  // Folding writes to the context, so only one thread may run an executor.
  if (Offset.isConstant())
    if (const auto *Number =
            dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConstPtr(
                const_cast<Constant *>(Table), Load.getType(),
                APInt(64, Offset.Constant)
                    .sextOrTrunc(
                        Layout->getIndexTypeSizeInBits(Table->getType())),
                *Layout)))
      return Number->getSExtValue();
  return Path.Numbers.resultOf(Instruction::Load, bitsOf(Load), Offset,
                               reinterpret_cast<uintptr_t>(Table));
}

Sum SymbolicExecutor::load(const LoadInst &Load, const Sum &Address) {
  if (std::optional<Sum> Entry = lookUp(Load, Address))
    return *Entry;
  unsigned Width = bitsOf(*Load.getPointerOperand());
  int64_t Bytes = Layout->getTypeStoreSize(Load.getType());
  auto Distance = [&](const Sum &To) {
    return Path.Numbers.rangeOf(To - Address, Width);
  };
  for (const Trace::Write &W : reverse(Path.Writes)) {
    // The path leaves out some rounds of a loop, and their writes.
    if (!W.Start || HasLooped || !isFromBlock(Address))
      break;
    if (W.Value && W.Bytes && W.Bytes->Constant == uint64_t(Bytes) &&
        Distance(*W.Start).getUnsignedMax().isZero())
      return *W.Value;
    ConstantRange Start = Distance(*W.Start);
    bool IsAfter = Start.getSignedMin().sge(Bytes);
    bool EndsBefore = W.Bytes && W.Bytes->isConstant() &&
                      Start.getUnsignedMin().uge(Bytes) &&
                      (-Start.getUnsignedMax()).uge(W.Bytes->Constant);
    if (!IsAfter && !EndsBefore)
      break;
  }
  return Path.Numbers.makeUnknown(Path.AddressIsStored, bitsOf(Load));
}

Sum SymbolicExecutor::evaluate(const Instruction &I, Frame &Values) {
  auto Operand = [&](unsigned N) { return valueOf(I.getOperand(N), Values); };
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    Sum Stored = Operand(0);
    Sum Address = Operand(1);
    Path.AddressIsStored |= isFromBlock(Stored);
    TypeSize Bytes = Layout->getTypeStoreSize(I.getOperand(0)->getType());
    if (isFromBlock(Address) && bitsOf(*Store->getValueOperand()))
      Path.Writes.push_back({Address, Sum(Bytes), Stored});
    else if (isFromBlock(Address) && !Bytes.isScalable())
      Path.Writes.push_back({Address, Sum(Bytes), {}});
    else if (isFromBlock(Address))
      Path.Writes.emplace_back();
    return 0;
  }
  if (unsigned Bits = bitsOf(I)) {
    if (const auto *Load = dyn_cast<LoadInst>(&I); Load && !Load->isVolatile())
      return load(*Load, Operand(0));
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
      return addressOf(*GEP, Values);
    if (const auto *Test = dyn_cast<ICmpInst>(&I))
      return compare(Test->getPredicate(), I.getOperand(0), I.getOperand(1),
                     Values);
    if (isa<SelectInst>(I))
      return Operand(compare(CmpInst::ICMP_EQ, I.getOperand(0),
                             ConstantInt::getTrue(I.getContext()), Values)
                         ? 1
                         : 2);
    if (const auto *Op = dyn_cast<BinaryOperator>(&I)) {
      Sum Left = Operand(0);
      return Path.Numbers.apply(Op->getOpcode(), Left, Operand(1), Bits);
    }
    if (isa<CastInst, FreezeInst>(I) && !isa<AddrSpaceCastInst>(I))
      if (unsigned From = bitsOf(*I.getOperand(0)))
        return From >= Bits       ? Operand(0)
               : isa<SExtInst>(I) ? Path.Numbers.signExtend(Operand(0), From)
                                  : Path.Numbers.zeroExtend(Operand(0), From);
  }
  bool FromBlock = Path.AddressIsStored && I.mayReadFromMemory();
  for (unsigned N = 0; N < I.getNumOperands(); ++N)
    FromBlock |= isFromBlock(Operand(N));
  if (FromBlock && I.mayWriteToMemory()) {
    Path.Writes.emplace_back();
    Path.AddressIsStored = true;
  }
  return Path.Numbers.makeUnknown(FromBlock);
}

/// Notes what a call that is not run may write.
void SymbolicExecutor::noteWrites(const CallBase &Call,
                                  ArrayRef<Sum> Arguments) {
  if (Call.onlyReadsMemory() || Whole.measuredBy(Call))
    return;
  if (isa<MemIntrinsic>(Call)) {
    if (isFromBlock(Arguments[0]))
      Path.Writes.push_back({Arguments[0], Arguments[2], {}});
    return;
  }
  bool IsLibrary = Whole.Link.callsLibrary(Call);
  const Summary *Callee = Whole.bodySummaryOf(Call);
  for (unsigned I = 0; I < Arguments.size(); ++I) {
    if (!isFromBlock(Arguments[I]))
      continue;
    PointerUse Use = Callee && I < Callee->Parameters.size() &&
                             Call.getArgOperand(I)->getType()->isPointerTy()
                         ? Callee->Parameters[I]
                         : PointerUse::anything();
    Path.AddressIsStored |= !IsLibrary && (Use.Escapes || Use.StoredInto);
    if (!Use.Writes || Call.onlyReadsMemory(I))
      continue;
    Path.Writes.emplace_back();
    // These write nothing before the pointer that they are given.
    if (IsLibrary || Use.Words != PointerUse::AllWords)
      Path.Writes.back().Start = Arguments[I];
  }
  if (Path.AddressIsStored && !IsLibrary)
    Path.Writes.emplace_back();
}

/// Returns the block if \p Callee gives one kind of new block, or else null.
static const NewBlock *soleBlockOf(const Summary &Callee) {
  const NewBlock *Found = nullptr;
  for (const Case &C : Callee.General.Cases) {
    if (!C.returns() || C.Result.isNull())
      continue;
    const NewBlock *Next = C.returnsBlock() ? C.block()->Block : nullptr;
    if (!Next || Next->VariesIn ||
        (Found && (Found->Offset != Next->Offset ||
                   Found->Facts.Families != Next->Facts.Families)))
      return nullptr;
    if (!Found || Found->Facts.Size.empty())
      Found = Next;
  }
  return Found;
}

Sum SymbolicExecutor::resultOf(const CallBase &Call, ArrayRef<Sum> Arguments) {
  if (const Summary *Callee = Whole.summaryOf(Call)) {
    if (Callee->ReturnsNull)
      return 0;
    if (Callee->Returns)
      return Arguments[*Callee->Returns];
    if (const NewBlock *Block = soleBlockOf(*Callee)) {
      Path.Allocations.push_back({Path.Numbers.makeUnknown(true), Block, {}});
      for (const auto &Part : Block->Facts.Size)
        if (detail::isIntegerArgument(Part))
          Path.Allocations.back().Sizes.push_back(Arguments[Part.Value]);
      return Path.Allocations.back().Address;
    }
  }
  for (unsigned I = 0; I < Arguments.size(); ++I)
    if (Call.paramHasAttr(I, Attribute::Returned))
      return Arguments[I];
  bool IsNumber = Whole.Link.callsStrlen(Call) || Whole.measuredBy(Call);
  return Path.Numbers.makeUnknown(
      !IsNumber && (Path.AddressIsStored || any_of(Arguments, isFromBlock)),
      bitsOf(Call) ? bitsOf(Call) : 64);
}

/// Returns true for a small helper that is given the block, that computes a
/// number, or that makes blocks with different headers.
bool SymbolicExecutor::isWorthRunning(const CallBase &Call,
                                      ArrayRef<Sum> Arguments) {
  const Summary *Callee = Whole.bodySummaryOf(Call);
  if (!Callee || Whole.entryOf(Call) || Whole.hookOf(Call))
    return false;
  const Function &F = *Whole.calleeOf(Call)->F;
  if (!shapeOf(F).IsSmall || F.getParent()->getDataLayout() != *Layout ||
      !isAlike(*Call.getFunctionType(), *F.getFunctionType()) ||
      any_of(F.args(), std::mem_fn(&Argument::hasPointeeInMemoryValueAttr)))
    return false;
  if (any_of(Arguments, isFromBlock))
    return true;
  if (Callee->General.makesBlocks())
    return !soleBlockOf(*Callee);
  return Call.getType()->isIntegerTy() && !Call.use_empty() &&
         !shapeOf(F).Stores;
}

std::optional<Sum> SymbolicExecutor::call(const CallBase &Call, Frame &Values,
                                          unsigned Depth) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
      Intrinsic && Intrinsic->isAssumeLikeIntrinsic() && Call.use_empty())
    return 0;
  SmallVector<Sum, 4> Arguments;
  for (const Value *Argument : Call.args())
    Arguments.push_back(valueOf(Argument, Values));
  if (const auto *Pick = dyn_cast<MinMaxIntrinsic>(&Call); Pick && bitsOf(Call))
    return Arguments[!compare(Pick->getPredicate(), Pick->getLHS(),
                              Pick->getRHS(), Values)];
  bool IsRun = Depth < MostNestedCalls && isWorthRunning(Call, Arguments);
  if (!OnCall(Call, Arguments, IsRun, Path))
    return std::nullopt;
  if (IsRun) {
    const Definition *Callee = Whole.calleeOf(Call);
    Frame Inner;
    for (const Argument &Parameter : Callee->F->args())
      Inner[&Parameter] = Arguments[Parameter.getArgNo()];
    return runBody(*Callee->F, std::move(Inner), Depth + 1);
  }
  if (isa<CallInst>(Call) && Whole.neverReturns(Call))
    return std::nullopt;
  noteWrites(Call, Arguments);
  return resultOf(Call, Arguments);
}

/// Returns null if there is none.
const BasicBlock *SymbolicExecutor::successorOf(const Instruction &Last,
                                                Frame &Values) {
  if (const auto *Switch = dyn_cast<SwitchInst>(&Last)) {
    for (const auto &Arm : Switch->cases())
      if (compare(CmpInst::ICMP_EQ, Switch->getCondition(), Arm.getCaseValue(),
                  Values))
        return Arm.getCaseSuccessor();
    return Switch->getDefaultDest();
  }
  if (const auto *Branch = compat::asConditionalBranch(Last))
    return Branch->getSuccessor(
        compare(CmpInst::ICMP_EQ, Branch->getCondition(),
                ConstantInt::getFalse(Last.getContext()), Values));
  if (const auto *Invoke = dyn_cast<InvokeInst>(&Last))
    return Invoke->getNormalDest();
  for (unsigned I = Last.getNumSuccessors(); I-- > 0;)
    if (I == 0 || choose())
      return Last.getSuccessor(I);
  return nullptr;
}

std::optional<Sum> SymbolicExecutor::runBody(const Function &F, Frame Values,
                                             unsigned Depth) {
  DenseMap<const BasicBlock *, unsigned> Rounds;
  const BasicBlock *From = nullptr;
  for (const BasicBlock *Block = &F.getEntryBlock(); Block;) {
    // With unknown phis, one round of a loop stands for any round, and a second
    // one leads to the exit. A nested loop is entered in each of them.
    bool IsLoop = shapeOf(F).LoopHeads.contains(Block);
    HasLooped |= IsLoop;
    Path.AddressIsStored |= IsLoop;
    if (IsLoop && ++Rounds[Block] > 1 + shapeOf(F).LoopHeads.size())
      return std::nullopt;
    SmallVector<std::pair<const Value *, Sum>, 4> Phis;
    for (const PHINode &Phi : Block->phis())
      Phis.emplace_back(
          &Phi, IsLoop ? Path.Numbers.makeUnknown(true)
                       : valueOf(Phi.getIncomingValueForBlock(From), Values));
    for (auto &[Phi, Value] : Phis)
      Values[Phi] = std::move(Value);

    const BasicBlock *Handler = nullptr;
    for (const Instruction &I : *Block) {
      if (StepsLeft == 0)
        return std::nullopt;
      --StepsLeft;
      if (const auto *Return = dyn_cast<ReturnInst>(&I))
        return Return->getReturnValue() ? valueOf(I.getOperand(0), Values) : 0;
      const auto *Call = dyn_cast<CallBase>(&I);
      if (isa<PHINode>(I) || (I.isTerminator() && !Call))
        continue;
      if (const auto *Invoke = dyn_cast<InvokeInst>(&I); Invoke && choose())
        Handler = Invoke->getUnwindDest();
      // A callee that throws may have stopped anywhere, so it is not run.
      std::optional<Sum> Result =
          Call ? call(*Call, Values, Handler ? MostNestedCalls : Depth)
               : evaluate(I, Values);
      if (!Result)
        return std::nullopt;
      Values[&I] = std::move(*Result);
    }
    From = Block;
    Block = Handler ? Handler : successorOf(*Block->getTerminator(), Values);
  }
  return std::nullopt;
}

bool SymbolicExecutor::run(const Function &F, const Trace &Start,
                           const std::map<unsigned, Sum> &Given,
                           CallHandler Handler, ReturnHandler OnReturn) {
  Layout = &F.getParent()->getDataLayout();
  OnCall = Handler;
  Frame Parameters;
  for (const auto &[Index, Value] : Given)
    Parameters[F.getArg(Index)] = Value;
  Choices.clear();
  while (StepsLeft) {
    Path = Start;
    Globals.clear();
    HasLooped = false;
    ChoicesMade = 0;
    if (std::optional<Sum> Result = runBody(F, Parameters, 0))
      OnReturn(*Result, Path);
    while (!Choices.empty() && Choices.back())
      Choices.pop_back();
    if (Choices.empty())
      break;
    Choices.back() = true;
  }
  return StepsLeft != 0;
}

} // namespace allocfn::infer
