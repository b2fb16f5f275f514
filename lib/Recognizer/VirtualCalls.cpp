#include "Recognizer/VirtualCalls.h"

#include "Recognizer/ResolvedCall.h"
#include "Recognizer/TypeLayout.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

/// Keeps a query cheap in a huge function.
constexpr unsigned MaxVTableUses = 256, MaxDistance = 1024;

std::optional<Slot> VirtualMethod::slot() const {
  const auto *Name = dyn_cast<MDString>(Class);
  return Name ? Slot::inVTable(Name->getString(), Offset) : std::nullopt;
}

/// Old versions of LLVM have no number for some of these intrinsics.
static const CallBase *asCallOf(const Value &V, StringRef Intrinsic) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && Call->getCalledFunction()->getName() == Intrinsic ? Call
                                                                   : nullptr;
}

static const Metadata *classIn(const CallBase &Intrinsic) {
  return cast<MetadataAsValue>(
             Intrinsic.getArgOperand(Intrinsic.arg_size() - 1))
      ->getMetadata();
}

/// Returns true if control has passed \p Assume when it reaches \p Load. Both
/// use \p VTable. A dominator tree would cost too much for one query.
static bool isPassedBefore(const Instruction &Assume, const Instruction &Load,
                           const Instruction &VTable) {
  const BasicBlock *Block = Load.getParent();
  if (Assume.getParent() == Block) {
    const Instruction *Next = &Assume;
    for (unsigned N = 0; N < MaxDistance && Next && Next != &Load; ++N)
      Next = Next->getNextNode();
    return Next == &Load;
  }
  for (unsigned N = 0; N < MaxHops && Block && Block != Assume.getParent(); ++N)
    Block = Block->getSinglePredecessor();
  return Assume.getParent() && (Assume.getParent() == Block ||
                                Assume.getParent() == VTable.getParent());
}

/// Returns the instruction that \p Load's address is a constant \p Offset from,
/// or null.
static const Instruction *tableOf(const LoadInst &Load, uint64_t &Offset) {
  const Module *M = moduleOf(Load);
  const Value *Address = Load.getPointerOperand();
  for (unsigned Hops = 0; M && Hops < MaxHops; ++Hops) {
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(Address)) {
      const auto *Index = GEP->getNumIndices() == 1
                              ? dyn_cast<ConstantInt>(GEP->getOperand(1))
                              : nullptr;
      if (!Index || !Index->getValue().isIntN(31))
        return nullptr;
      std::optional<uint64_t> Stride =
          TypeLayout(M->getDataLayout()).sizeOf(*GEP->getSourceElementType());
      if (!Stride)
        return nullptr;
      Offset += *Stride * Index->getZExtValue();
    } else if (!isPointerCast(*Address)) {
      return dyn_cast<Instruction>(Address);
    }
    Address = cast<User>(Address)->getOperand(0);
  }
  return nullptr;
}

static SmallVector<VirtualMethod, 1> testedBefore(const LoadInst &Load) {
  uint64_t Offset = 0;
  const Instruction *VTable = tableOf(Load, Offset);
  if (!VTable || VTable->hasNUsesOrMore(MaxVTableUses))
    return {};
  SmallVector<VirtualMethod, 1> Found;
  auto Visit = [&](const User &By) {
    const CallBase *Test = asCallOf(By, "llvm.public.type.test");
    Test = Test ? Test : asCallOf(By, "llvm.type.test");
    if (Test && any_of(Test->users(), [&](const User *Next) {
          return isa<AssumeInst>(Next) &&
                 isPassedBefore(*cast<AssumeInst>(Next), Load, *VTable);
        }))
      Found.push_back({classIn(*Test), Offset});
  };
  for (const User *By : VTable->users()) {
    Visit(*By);
    if (isPointerCast(*By) && !By->hasNUsesOrMore(MaxVTableUses))
      for (const User *OfCast : By->users())
        Visit(*OfCast);
  }
  return Found;
}

SmallVector<VirtualMethod, 1> methodsLoadedBy(const Value &Loaded) {
  if (const auto *Load = dyn_cast<LoadInst>(&Loaded))
    return testedBefore(*Load);
  const auto *Part = dyn_cast<ExtractValueInst>(&Loaded);
  const CallBase *Checked =
      Part ? asCallOf(*Part->getAggregateOperand(), "llvm.type.checked.load")
           : nullptr;
  const auto *Offset =
      Checked ? dyn_cast<ConstantInt>(Checked->getArgOperand(1)) : nullptr;
  if (!Offset || Offset->isNegative())
    return {};
  return {{classIn(*Checked), Offset->getZExtValue()}};
}

} // namespace allocfn::detail
