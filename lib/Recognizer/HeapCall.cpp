#include "allocfn/HeapCall.h"

#include "Config/Shipped.h"
#include "Recognizer/EntryView.h"
#include "Recognizer/Operands.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace allocfn {

using detail::EntryView;

Kind HeapFunction::kind() const { return EntryView(*this)->Kind; }

bool HeapFunction::isPattern() const {
  return Row && any_of(Row->Patterns, [&](StringRef Pattern) {
           return Pattern.data() == Symbol.data();
         });
}

bool HeapFunction::isHook() const { return Row && Row->IsHook; }

StringRef HeapFunction::declaration() const {
  return EntryView(*this)->Declaration;
}

StringRef HeapFunction::source() const { return EntryView(*this)->Source; }

StringRef HeapFunction::family() const {
  EntryView E(*this);
  return E->Families.empty() ? StringRef() : E->Families.front();
}

SmallVector<StringRef, 2> HeapFunction::families() const {
  return to_vector<2>(EntryView(*this)->Families);
}

StringRef HeapFunction::releasesFamily() const {
  return Row ? Row->ReleasesFamily : StringRef();
}

bool HeapFunction::mayRelease(const HeapFunction &Allocation) const {
  EntryView E(*this);
  EntryView Block(Allocation);
  detail::Names Families =
      E->ReleasesFamily.empty() ? E->Families : E->ReleasesFamily;
  return E->Kind != Kind::Alloc && Block->allocates() &&
         is_contained(Families, Allocation.family()) &&
         (E->ReleasesVariants.empty() ||
          is_contained(E->ReleasesVariants, Block->Variant));
}

std::optional<unsigned> HeapFunction::poolIndex() const {
  return Row ? Row->Pool : std::nullopt;
}

std::optional<SmallVector<unsigned, 2>> HeapFunction::touches() const {
  if (!Row || !Row->Touches)
    return std::nullopt;
  return Row->Touches->elements();
}

std::optional<Place> HeapFunction::resultPlace() const {
  return EntryView(*this)->Result;
}

std::optional<Place> HeapFunction::releasedPlace() const {
  return EntryView(*this)->Releases;
}

SmallVector<Step, 4> HeapFunction::sizeFormula() const {
  return to_vector<4>(EntryView(*this)->Size);
}

SmallVector<Step, 4> HeapFunction::alignmentFormula() const {
  return to_vector<4>(EntryView(*this)->Alignment);
}

SmallVector<Step, 4> HeapFunction::minSizeFormula() const {
  return to_vector<4>(EntryView(*this)->usableSize());
}

CopySource HeapFunction::copies() const { return EntryView(*this)->Copies; }

bool HeapFunction::isAccessible() const { return !Row || Row->Accessible; }

OnZeroSize HeapFunction::onZeroSize() const {
  return Row ? Row->OnZeroSize : OnZeroSize::Unknown;
}

Contents HeapFunction::contents() const {
  EntryView E(*this);
  return E->ZeroedIf ? Contents::Unknown : E->Contents;
}

std::optional<Condition> HeapFunction::onlyIf() const {
  return Row ? Row->OnlyIf : std::nullopt;
}

std::optional<Condition> HeapFunction::zeroedIf() const {
  return Row ? Row->ZeroedIf : std::nullopt;
}

Contents HeapFunction::contentsUnlessZeroed() const {
  return EntryView(*this)->Contents;
}

OnFailure HeapFunction::onFailure() const {
  return EntryView(*this)->OnFailure;
}

Lifetime HeapFunction::lifetime() const { return EntryView(*this)->Lifetime; }

bool HeapFunction::releasesOnFailure() const {
  return Row && Row->ReleasesOnFailure;
}

bool HeapFunction::isHosted() const {
  return detail::isHosted(*EntryView(*this), Symbol);
}

bool HeapFunction::isLocal() const { return Row && Row->Local; }

bool HeapFunction::isRemovable() const { return Row && Row->Removable; }
bool HeapFunction::isMovable() const { return Row && Row->Movable; }

OtherEffects HeapFunction::otherEffects() const {
  return Row ? Row->OtherEffects : OtherEffects::Unknown;
}

StringRef HeapFunction::assumption() const {
  if (Row && !Row->Assumed.empty())
    return Row->Assumed;
  return SlotIsUncertain ? "linking has given this struct's name to no other "
                           "struct of the same layout"
                         : "";
}

std::optional<uint64_t> HeapCall::constantSize(OperandMap Map) const {
  return detail::evaluate(EntryView(*this)->Size, *Call, SizeBits, Map);
}

std::optional<uint64_t> HeapCall::constantMinSize(OperandMap Map) const {
  return detail::evaluate(EntryView(*this)->usableSize(), *Call, SizeBits, Map);
}

std::optional<uint64_t> HeapCall::constantAlignment(OperandMap Map) const {
  std::optional<uint64_t> Bytes =
      detail::evaluate(EntryView(*this)->Alignment, *Call, SizeBits, Map);
  return Bytes && isPowerOf2_64(*Bytes) ? Bytes : std::nullopt;
}

uint64_t HeapCall::minAlignment(OperandMap Map) const {
  using detail::ImpliedAlignment;
  if (!resultPlace())
    return 1;
  uint64_t Stated = constantAlignment(Map).value_or(1);
  ImpliedAlignment Rule = Row ? Row->ImpliedAlignment : ImpliedAlignment::None;
  if (Rule == ImpliedAlignment::None)
    return Stated;
  // The target speaks only for its own library. A direct call of `operator new`
  // reaches that too, although every such call is nobuiltin.
  const Function *Callee = Call->getCalledFunction();
  bool IsDirectNew = Outcome == Verdict::NoBuiltin && Callee &&
                     Callee->isDeclaration() &&
                     Rule == ImpliedAlignment::ExactSize;
  uint64_t Size = constantMinSize(Map).value_or(0);
  if (Size == 0 || (Outcome != Verdict::Recognized && !IsDirectNew))
    return Stated;
  // An object's size is a multiple of its alignment.
  uint64_t Needed = Rule == ImpliedAlignment::ExactSize
                        ? Size & (~Size + 1)
                        : uint64_t{1} << Log2_64(Size);
  return std::max(Stated, std::min<uint64_t>(Needed, DefaultAlignment));
}

bool HeapCall::mayBeElided() const {
  if (Outcome != Verdict::Recognized)
    return false;
  if (isRemovable())
    return true;
  // Front ends declare the replaceable operators nobuiltin.
  const Function *Callee = Call->getCalledFunction();
  bool IsOperator = declaration().contains("operator ") ||
                    (Callee && Callee->hasFnAttribute(Attribute::NoBuiltin));
  return IsOperator && isHosted() &&
         Call->getAttributes().hasFnAttr(Attribute::Builtin);
}

SmallVector<Value *, 2> HeapCall::sizeOperands() const {
  SmallVector<uint64_t, 2> Indices;
  SmallVector<Value *, 2> Operands;
  for (const Step &S : sizeFormula()) {
    if (detail::readsArgument(S) && !is_contained(Indices, S.Value)) {
      Indices.push_back(S.Value);
      Operands.push_back(Call->getArgOperand(S.Value));
    }
  }
  return Operands;
}

Contents HeapCall::contents() const {
  if (!Row || !Row->ZeroedIf)
    return HeapFunction::contents();
  std::optional<bool> Zeroed = detail::evaluate(*Row->ZeroedIf, *Call);
  if (!Zeroed)
    return Contents::Unknown;
  return *Zeroed ? Contents::Zeroed : Row->Contents;
}

Value *HeapCall::releasedPointer() const {
  std::optional<Place> At = releasedPlace();
  return At && At->Where == Place::In::Argument ? Call->getArgOperand(At->Index)
                                                : nullptr;
}

Value *HeapCall::pool() const {
  return Row && Row->Pool ? Call->getArgOperand(*Row->Pool) : nullptr;
}

} // namespace allocfn
