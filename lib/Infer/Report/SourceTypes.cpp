#include "Infer/Report/SourceTypes.h"

#include "Format/ProfileWriter.h"
#include "Infer/IR/DebugInfo.h"
#include "Support/Compat.h"
#include "Support/Demangle.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace allocfn::infer {

/// A profile needs no definition of a type that is only \p PointedTo. Any other
/// must be spelled in the words that it knows.
static std::string spellType(const DIType *T, bool PointedTo,
                             unsigned Depth = 0) {
  if (!T)
    return "void ";
  if (Depth == MostTypeDepth)
    return "";
  const auto *Derived = dyn_cast<DIDerivedType>(T);
  if (Derived && isAddressType(*T)) {
    std::string Target = spellType(Derived->getBaseType(), true, Depth + 1);
    bool IsPointer = T->getTag() == dwarf::DW_TAG_pointer_type;
    return Target.empty() ? "" : Target + (IsPointer ? "*" : "&");
  }
  std::string Name = detail::withoutTemplateArguments(T->getName());
  if (!Name.empty() &&
      (PointedTo || (Derived ? compat::endsWith(Name, "_t") &&
                                   detail::tryParse(Name + " f()")
                             : isa<DIBasicType>(T))))
    return (T->getTag() == dwarf::DW_TAG_structure_type ? "struct "
            : T->getTag() == dwarf::DW_TAG_union_type   ? "union "
                                                        : "") +
           Name + " ";
  if (T->getTag() == dwarf::DW_TAG_enumeration_type && !Name.empty())
    return "enum " + Name + " ";
  if (!Derived || T->getTag() == dwarf::DW_TAG_ptr_to_member_type)
    return "";
  std::string Inner = spellType(Derived->getBaseType(), PointedTo, Depth + 1);
  if (Inner.empty() || !PointedTo || T->getTag() != dwarf::DW_TAG_const_type)
    return Inner;
  return Inner.back() == '*' ? Inner + "const " : "const " + Inner;
}

/// Returns the result and then the parameters, without a `...`.
static SmallVector<const DIType *, 8> sourceTypesOf(const Function &F) {
  SmallVector<const DIType *, 8> Types;
  if (const DISubprogram *Source = F.getSubprogram();
      Source && Source->getType())
    for (const DIType *T : Source->getType()->getTypeArray())
      if (T || Types.empty())
        Types.push_back(T);
  return Types;
}

std::vector<SourceParameter> sourceParametersOf(const Function &F) {
  std::vector<SourceParameter> Found(F.arg_size());
  SmallVector<const DIType *, 8> Types = sourceTypesOf(F);
  if (Types.empty())
    return Found;
  auto Written = ArrayRef<const DIType *>(Types).drop_front();
  SmallVector<unsigned, 8> Passed;
  for (const Argument &A : F.args())
    if (!A.hasStructRetAttr())
      Passed.push_back(A.getArgNo());

  // A struct may take any number of arguments. So only the parameters before
  // the first struct and after the last have known places.
  size_t Before = Written.take_while(isScalarType).size();
  size_t After = find_if_not(reverse(Written), isScalarType) - Written.rbegin();
  if (Before == Written.size() ? Before != Passed.size()
                               : Before + After > Passed.size())
    return Found;
  for (size_t I = 0; I < Written.size(); ++I)
    if (size_t FromEnd = Written.size() - I; I < Before || FromEnd <= After)
      Found[Passed[I < Before ? I : Passed.size() - FromEnd]] = {
          spellType(Written[I], false), parameterNameOf(F, I)};
  return Found;
}

/// Returns true if \p Passed could be the parameters \p Written. A struct may
/// take any number of arguments, so only those around the structs are compared.
static bool couldBePassedAs(ArrayRef<const DIType *> Written,
                            ArrayRef<Type *> Passed) {
  auto Agree = [](const DIType *Source, const Type *Lowered) {
    return isAddressType(*underlyingType(Source)) == Lowered->isPointerTy();
  };
  for (; !Written.empty() && isScalarType(Written.front());
       Written = Written.drop_front(), Passed = Passed.drop_front())
    if (Passed.empty() || !Agree(Written.front(), Passed.front()))
      return false;
  for (; !Written.empty() && isScalarType(Written.back());
       Written = Written.drop_back(), Passed = Passed.drop_back())
    if (Passed.empty() || !Agree(Written.back(), Passed.back()))
      return false;
  return !Written.empty() || Passed.empty();
}

/// The optimizer may pass `p->next` in place of `p`, which the types do not
/// show. Such a parameter lacks the `noundef` that a front end gives its own.
static bool mayHavePromotedPointer(const Function &F) {
  auto IsMarked = [](const Argument &A) {
    return A.hasAttribute(Attribute::NoUndef);
  };
  if (all_of(F.args(), [&](const Argument &A) {
        return !A.getType()->isPointerTy() || A.hasStructRetAttr() ||
               IsMarked(A);
      }))
    return false;
  // `opt` leaves the flag alone, so it counts only where noundef is not in use.
  return F.getSubprogram()->isOptimized() ||
         any_of(*F.getParent(), [&](const Function &Other) {
           return !Other.isIntrinsic() && any_of(Other.args(), IsMarked);
         });
}

bool hasSourceParameters(const Function &F) {
  SmallVector<const DIType *, 8> Types = sourceTypesOf(F);
  // The optimizer marks a function so when it drops a parameter or the result.
  if (Types.empty() ||
      F.getSubprogram()->getType()->getCC() == dwarf::DW_CC_nocall)
    return false;
  auto Written = ArrayRef<const DIType *>(Types).drop_front();
  ArrayRef<Type *> Passed = F.getFunctionType()->params();
  // Zig lists the address of a result in memory, and clang does not.
  return (couldBePassedAs(Written, Passed) ||
          (F.hasStructRetAttr() &&
           couldBePassedAs(Written, Passed.drop_front()))) &&
         !mayHavePromotedPointer(F);
}

std::string sourceResultOf(const Function &F) {
  SmallVector<const DIType *, 8> Types = sourceTypesOf(F);
  return !Types.empty() && isScalarType(Types.front())
             ? spellType(Types.front(), false)
             : "";
}

} // namespace allocfn::infer
