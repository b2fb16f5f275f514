#include "Infer/Assume/StructCopies.h"

#include "Infer/Assume/Guards.h"
#include "Infer/IR/Constants.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

/// Returns true if \p Object is a constant, or a local variable that no
/// function is given.
static bool isUnused(const Value &Object) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Object))
    return Variable->isConstant();
  return isa<AllocaInst>(Object) && walkUses(Object, [](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           if (Call && !isa<IntrinsicInst>(Call) &&
               !(Call->isArgOperand(&U) &&
                 Call->paramHasAttr(U.getOperandNo(), Attribute::StructRet)))
             return Next::Stop;
           return isa<GetElementPtrInst, BitCastInst>(U.getUser())
                      ? Next::Follow
                      : Next::Skip;
         });
}

static bool mayRunAgain(const Instruction &I, const Program &Whole,
                        unsigned Depth = 0) {
  constexpr unsigned MostDepth = 4;
  ArrayRef<InstructionId> Calls =
      Whole.Index.callsOf(Whole.Code.idOf(*I.getFunction()));
  return Depth == MostDepth || Calls.size() > 1 ||
         blocksInLoops(*I.getFunction()).contains(I.getParent()) ||
         (!Calls.empty() &&
          mayRunAgain(Whole.Code[Calls.front()], Whole, Depth + 1));
}

/// Returns true for `struct arena a = {static_buffer}`, if that may run again.
/// All those pools hand out the same memory, as copies of one would.
static bool sharesBuffer(const MemTransferInst &Copy, const Program &Whole) {
  const auto *Source = dyn_cast<GlobalVariable>(Copy.getSource());
  bool HasBuffer = false;
  if (Source && Source->hasInitializer())
    forEachPart(*Source->getInitializer(), Copy.getModule()->getDataLayout(),
                [&](const ConstantPart &Part) {
                  const auto *Buffer = dyn_cast<GlobalVariable>(
                      Part.Value->stripInBoundsOffsets());
                  HasBuffer |= Buffer && !Buffer->isConstant();
                });
  return HasBuffer && mayRunAgain(Copy, Whole);
}

namespace {

/// Collects the structs in the first Bytes at an address.
struct CopiedStructs {
  const Program &Whole;
  uint64_t Bytes;
  std::set<Location> All = {};

  void add(Type *Object, const Module &In, uint64_t Offset = 0) {
    if (!Object->isAggregateType() || !Object->isSized())
      return;
    if (Object->isArrayTy())
      return add(Object->getArrayElementType(), In, Offset);
    const StructLayout &Layout =
        *In.getDataLayout().getStructLayout(cast<StructType>(Object));
    std::optional<Location> Struct = Whole.Code.locatorFor(In).startOf(*Object);
    bool IsWhole = Offset + uint64_t(Layout.getSizeInBytes()) <= Bytes;
    if (Offset >= Bytes || (Struct && IsWhole && !All.insert(*Struct).second))
      return;
    for (unsigned I = 0; I < Object->getStructNumElements(); ++I)
      add(Object->getStructElementType(I), In,
          Offset + uint64_t(Layout.getElementOffset(I)));
  }

  /// The type shows in a variable, in a member's address, or in how the pointer
  /// is used: here, or by the callers.
  void addAt(const Value *Address, const Module &In, bool MayLeave = true) {
    constexpr size_t MostUses = 16;
    if (isa<BitCastOperator>(Address))
      Address = cast<User>(Address)->getOperand(0);
    if (const auto *Local = dyn_cast<AllocaInst>(Address))
      return add(Local->getAllocatedType(), In);
    if (const auto *Variable = dyn_cast<GlobalVariable>(Address))
      return add(Variable->getValueType(), In);
    if (const auto *Member = dyn_cast<GEPOperator>(Address))
      return add(Member->getResultElementType(), In);
    if (isa<Constant>(Address))
      return;
    size_t Seen = 0;
    walkUses(*Address, [&](const Use &U) {
      if (const auto *Field = dyn_cast<GetElementPtrInst>(U.getUser()))
        add(Field->getSourceElementType(), In);
      return ++Seen == MostUses              ? Next::Stop
             : isa<BitCastInst>(U.getUser()) ? Next::Follow
                                             : Next::Skip;
    });
    if (const auto *Parameter = dyn_cast<Argument>(Address);
        Parameter && MayLeave)
      for (InstructionId Call :
           Whole.Index.callsOf(Whole.Code.idOf(*Parameter->getParent()))
               .take_front(MostUses))
        addAt(Whole.Code[Call].getOperand(Parameter->getArgNo()),
              *Whole.Code[Call].getModule(), false);
  }
};

} // namespace

std::set<Location> structsCopiedBy(const Instruction &I, const Program &Whole) {
  if (!isa<CallBase, ReturnInst>(I))
    return {};
  CopiedStructs Copied{Whole, UINT64_MAX};
  const Module &In = *I.getModule();
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    if (isUnused(*Copy->getSource()) && !sharesBuffer(*Copy, Whole))
      return {};
    if (const auto *Length = dyn_cast<ConstantInt>(Copy->getLength()))
      Copied.Bytes = Length->getLimitedValue();
    Copied.addAt(Copy->getRawDest(), In);
    Copied.addAt(Copy->getRawSource(), In);
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    for (const Use &U : Call->args())
      if (Call->isByValArgument(U.getOperandNo()) && !isUnused(*U))
        Copied.add(Call->getParamByValType(U.getOperandNo()), In);
    if (const KnownEntry *Entry = Whole.entryOf(*Call);
        Entry && Entry->Facts.Kind == Kind::Realloc)
      Copied.addAt(Call, In);
    if (Call->getCalledOperand()->getName() == "qsort" && !Call->arg_empty())
      Copied.addAt(Call->getArgOperand(0), In);
  } else if (const auto *Load = dyn_cast_or_null<LoadInst>(
                 cast<ReturnInst>(I).getReturnValue())) {
    // A small struct is returned in registers.
    const Value *Local = Load->getPointerOperand()->stripPointerCasts();
    Copied.Bytes =
        In.getDataLayout().getTypeAllocSize(Load->getType()).getKnownMinValue();
    if (isa<AllocaInst>(Local) && !isUnused(*Local))
      Copied.addAt(Local, In);
  }
  return std::move(Copied.All);
}

} // namespace allocfn::infer
