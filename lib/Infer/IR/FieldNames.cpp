#include "Infer/IR/FieldNames.h"

#include "Infer/IR/Slots.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"

namespace allocfn::infer {

const FieldNames::Members &
FieldNames::membersOf(const DICompositeType &Struct) {
  auto [Known, IsNew] = ByStruct.try_emplace(&Struct);
  if (IsNew)
    for (const DINode *Element : Struct.getElements())
      if (const auto *Field = dyn_cast_or_null<DIDerivedType>(Element);
          Field && !Field->isStaticMember() && !Field->isVirtual())
        Known->second[Field->getOffsetInBits()].push_back(Field);
  return Known->second;
}

/// Adds the names of the innermost fields that start \p Bits into \p Outer. A
/// union may have several.
void FieldNames::addFieldsAt(const DIType *Outer, uint64_t Bits, unsigned Depth,
                             std::set<StringRef> &Found) {
  const auto *Struct = dyn_cast_or_null<DICompositeType>(underlyingType(Outer));
  if (!Struct || Depth == MostTypeDepth)
    return;
  const Members &All = membersOf(*Struct);
  auto After = All.upper_bound(Bits);
  if (After == All.begin())
    return;
  for (const DIDerivedType *Field : std::prev(After)->second) {
    const DIType *T = underlyingType(Field->getBaseType());
    uint64_t Inside = Bits - Field->getOffsetInBits();
    if (!T)
      continue;
    if (T->getTag() == dwarf::DW_TAG_array_type
            ? Inside < T->getSizeInBits()
            : isScalarType(T) && Inside == 0)
      Found.insert(Field->getName());
    else if (Inside < T->getSizeInBits())
      addFieldsAt(T, Inside, Depth + 1, Found);
  }
}

FieldNames::FieldNames(const Module &M) {
  if (M.debug_compile_units().empty())
    return;
  DebugInfoFinder Finder;
  Finder.processModule(M);
  for (const DIType *T : Finder.types())
    if (const auto *Struct =
            dyn_cast_or_null<DICompositeType>(underlyingType(T));
        Struct && !T->getName().empty() &&
        (Struct == T ||
         (Struct->getName().empty() && T->getTag() == dwarf::DW_TAG_typedef)))
      Unsorted.push_back(T);
}

StringRef FieldNames::nameOf(const Instruction &I) {
  detail::FoundSlots Found =
      isa<CallBase>(I) ? slotsOfCallee(cast<CallBase>(I)) : slotsAccessedBy(I);
  for (const detail::Slot &Slot : Found.Slots) {
    std::set<StringRef> Fields;
    auto AddFrom = [&](const DIType *T) {
      addFieldsAt(T, Slot.Offset * CHAR_BIT, 0, Fields);
    };
    if (Slot.Where == detail::Slot::In::Struct) {
      for (const DIType *T : std::exchange(Unsorted, {}))
        ByName.emplace(plainNameOf(*T), T);
      for (const auto &[Name, Struct] :
           make_range(ByName.equal_range(Slot.Name.str().str())))
        AddFrom(Struct);
    } else if (Slot.Where == detail::Slot::In::Variable && Found.Variable) {
      SmallVector<DIGlobalVariableExpression *, 1> Sources;
      Found.Variable->getDebugInfo(Sources);
      // The optimizer may have split the variable.
      if (Sources.size() == 1 &&
          Sources[0]->getExpression()->getNumElements() == 0)
        AddFrom(Sources[0]->getVariable()->getType());
    }
    if (Fields.size() == 1)
      return *Fields.begin();
  }
  return "";
}

} // namespace allocfn::infer
