#include "Infer/IR/DebugTypes.h"

#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace allocfn::infer {

bool isAddressType(const DIType &T) {
  return T.getTag() == dwarf::DW_TAG_pointer_type ||
         T.getTag() == dwarf::DW_TAG_reference_type ||
         T.getTag() == dwarf::DW_TAG_rvalue_reference_type;
}

const DIType *underlyingType(const DIType *T) {
  for (unsigned Depth = 0; Depth < MostTypeDepth; ++Depth) {
    const auto *Derived = dyn_cast_or_null<DIDerivedType>(T);
    if (!Derived || isAddressType(*T) ||
        T->getTag() == dwarf::DW_TAG_ptr_to_member_type)
      break;
    T = Derived->getBaseType();
  }
  return T;
}

bool isScalarType(const DIType *Written) {
  constexpr uint64_t WordBits = 64;
  const DIType *T = underlyingType(Written);
  if (const auto *Basic = dyn_cast_or_null<DIBasicType>(T))
    return T->getSizeInBits() <= WordBits &&
           Basic->getEncoding() != dwarf::DW_ATE_complex_float;
  return T &&
         (isAddressType(*T) || T->getTag() == dwarf::DW_TAG_enumeration_type);
}

SmallSetVector<const DIScope *, 4> scopesOf(const DIScope &Inner) {
  SmallSetVector<const DIScope *, 4> All;
  const DIScope *Next = &Inner;
  while (Next && !isa<DIFile, DICompileUnit>(Next) && All.insert(Next))
    Next = Next->getScope();
  return All;
}

std::string plainNameOf(const DIScope &Scope) {
  SmallVector<std::string, 4> Parts;
  SmallSetVector<const DIScope *, 4> Scopes = scopesOf(Scope);
  for (const DIScope *Part : reverse(Scopes))
    if (!Part->getName().empty())
      Parts.push_back(detail::withoutTemplateArguments(Part->getName()));
    else if (isa<DINamespace>(Part))
      Parts.emplace_back("(anonymous namespace)");
  return detail::printable(join(Parts, "::"));
}

} // namespace allocfn::infer
