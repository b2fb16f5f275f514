#include "Infer/Report/SourceTypes.h"

#include "Format/ProfileWriter.h"
#include "Infer/Report/PlainNames.h"
#include "Support/Compat.h"
#include "Support/Demangle.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <set>

namespace allocfn::infer {

/// The verifier allows a cycle of types.
constexpr unsigned MostTypeDepth = 32;

static bool isAddressType(const DIType &T) {
  return T.getTag() == dwarf::DW_TAG_pointer_type ||
         T.getTag() == dwarf::DW_TAG_reference_type ||
         T.getTag() == dwarf::DW_TAG_rvalue_reference_type;
}

/// Looks through qualifiers and typedefs. Null stands for `void`.
static const DIType *underlyingType(const DIType *T) {
  for (unsigned Depth = 0; Depth < MostTypeDepth; ++Depth) {
    const auto *Derived = dyn_cast_or_null<DIDerivedType>(T);
    if (!Derived || isAddressType(*T) ||
        T->getTag() == dwarf::DW_TAG_ptr_to_member_type)
      break;
    T = Derived->getBaseType();
  }
  return T;
}

/// Returns true if \p T is surely passed as one argument.
static bool isScalarType(const DIType *Written) {
  constexpr uint64_t WordBits = 64;
  const DIType *T = underlyingType(Written);
  if (const auto *Basic = dyn_cast_or_null<DIBasicType>(T))
    return T->getSizeInBits() <= WordBits &&
           Basic->getEncoding() != dwarf::DW_ATE_complex_float;
  return T &&
         (isAddressType(*T) || T->getTag() == dwarf::DW_TAG_enumeration_type);
}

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

/// By their numbers in the source, which start at 1.
static std::map<unsigned, StringRef> sourceNamesOf(const Function &F) {
  std::map<unsigned, StringRef> Found;
  auto Note = [&](const DILocalVariable &Variable) {
    if (Variable.getScope() == F.getSubprogram())
      Found.emplace(Variable.getArg(), Variable.getName());
  };
  for (const Instruction &I : instructions(F)) {
    compat::forEachRecordedVariable(I, Note);
    if (const auto *Intrinsic = dyn_cast<DbgVariableIntrinsic>(&I))
      Note(*Intrinsic->getVariable());
  }
  return Found;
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
  std::map<unsigned, StringRef> NameOf = sourceNamesOf(F);
  for (size_t I = 0; I < Written.size(); ++I)
    if (size_t FromEnd = Written.size() - I; I < Before || FromEnd <= After)
      Found[Passed[I < Before ? I : Passed.size() - FromEnd]] = {
          spellType(Written[I], false), NameOf[I + 1]};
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

/// Adds the names of the innermost fields that start \p Bits into \p Outer. A
/// union may have several.
static void addFieldsAt(const DIType *Outer, uint64_t Bits, unsigned Depth,
                        std::set<StringRef> &Found) {
  const auto *Struct = dyn_cast_or_null<DICompositeType>(underlyingType(Outer));
  if (!Struct || Depth == MostTypeDepth)
    return;
  for (const DINode *Element : Struct->getElements()) {
    const auto *Field = dyn_cast_or_null<DIDerivedType>(Element);
    if (!Field || Field->isStaticMember() || Field->isVirtual() ||
        Bits < Field->getOffsetInBits())
      continue;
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

const FieldNames::Structs &FieldNames::structsOf(const Module &M) {
  auto [Known, IsNew] = ByModule.try_emplace(&M);
  if (!IsNew)
    return Known->second;
  DebugInfoFinder Finder;
  Finder.processModule(M);
  // A struct without a name goes by that of its typedef.
  for (const DIType *T : Finder.types())
    if (const auto *Struct =
            dyn_cast_or_null<DICompositeType>(underlyingType(T));
        Struct && !T->getName().empty() &&
        (Struct == T ||
         (Struct->getName().empty() && T->getTag() == dwarf::DW_TAG_typedef)))
      Known->second.emplace(plainNameOf(*T), Struct);
  return Known->second;
}

StringRef FieldNames::nameOf(const detail::FoundSlots &Found, const Module &M) {
  if (M.debug_compile_units().empty())
    return "";
  for (const detail::Slot &Slot : Found.Slots) {
    std::set<StringRef> Fields;
    auto AddFrom = [&](const DIType *T) {
      addFieldsAt(T, Slot.Offset * CHAR_BIT, 0, Fields);
    };
    if (Slot.Where == detail::Slot::In::Struct) {
      for (const auto &[Name, Struct] :
           make_range(structsOf(M).equal_range(Slot.Name.str().str())))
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
