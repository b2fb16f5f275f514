#include "Recognizer/Abi.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace allocfn::detail {

using Base = CType::Base;

/// For a module without a data layout, returns the pointer width that its
/// triple implies. Returns nothing if the layout's own width is right.
static std::optional<unsigned> impliedPointerBits(const Triple &Target,
                                                  const DataLayout &Layout) {
  // LLVM's readers turn the empty layout of a GPU module into "G1".
  const std::string &Text = Layout.getStringRepresentation();
  if (!Text.empty() && Text != "G1")
    return std::nullopt;
  StringRef Env = Target.getEnvironmentName();
  if (Target.isArch32Bit() || compat::endsWith(Env, "x32") ||
      compat::endsWith(Env, "abin32") || compat::endsWith(Env, "ilp32"))
    return 32;
  if (Target.isArch16Bit())
    return 16;
  return std::nullopt;
}

static unsigned defaultHeapSpace(const DataLayout &Layout) {
  unsigned Stack = Layout.getAllocaAddrSpace();
  return Stack == Layout.getDefaultGlobalsAddressSpace() &&
                 Stack == Layout.getProgramAddressSpace()
             ? Stack
             : 0;
}

Abi::Abi(const ActiveProfiles &InUse, const DataLayout &Layout) {
  const Triple &Target = InUse.triple();
  const TargetFacts &Facts = InUse.facts();
  HeapSpace = Facts.Heap ? Facts.Heap->Number : defaultHeapSpace(Layout);
  unsigned Space = HeapSpace.value_or(0);
  std::optional<unsigned> Implied = impliedPointerBits(Target, Layout);
  PointerBits = Implied.value_or(Layout.getPointerSizeInBits(Space));
  SizeBits = Facts.SizeBits.value_or(
      Implied.value_or(Layout.getIndexSizeInBits(Space)));
  IntBits = Facts.IntBits.value_or(32);
  LongBits = Facts.LongBits.value_or(SizeBits);

  for (const ActiveProfiles::Part &P : InUse.parts())
    for (const auto &[Applies, Bytes] : P.File->Alignments)
      if (Applies.fitsWidth(SizeBits) && InUse.fits(Applies))
        Alignment = Bytes;

  HasMicrosoftDecoration = Target.isOSBinFormatCOFF();
  HasUnderscorePrefix =
      Target.getArch() == Triple::UnknownArch
          ? Layout.getGlobalPrefix() == '_'
          : Target.isOSBinFormatMachO() ||
                (HasMicrosoftDecoration && Target.getArch() == Triple::x86);
}

unsigned Abi::bits(CType Type) const {
  switch (Type.Kind) {
  case Base::Int:
    return IntBits;
  case Base::Long:
    return LongBits;
  case Base::Size:
    return SizeBits;
  case Base::IntPtr:
    return PointerBits;
  default:
    return Type.Bits;
  }
}

bool Abi::fits(CType Wanted, const Type &Found) const {
  if (Wanted.isInteger()) {
    const auto *Integer = dyn_cast<IntegerType>(&Found);
    return Integer && Integer->getBitWidth() == bits(Wanted);
  }
  if (Wanted.isPointer()) {
    const auto *Pointer = dyn_cast<PointerType>(&Found);
    if (!Pointer || Wanted.Kind == Base::AnyPointer ||
        Wanted.Kind == Base::StructReturn)
      return Pointer != nullptr;
    const Type *Pointee = compat::pointeeType(Found);
    return (!HeapSpace || Pointer->getAddressSpace() == *HeapSpace) &&
           (Wanted.Kind == Base::DataPointer || !Pointee ||
            Pointee->isIntegerTy(8));
  }
  return (Wanted.Kind == Base::Void && Found.isVoidTy()) ||
         Wanted.Kind == Base::Any ||
         (Wanted.Kind == Base::Float && Found.isFloatTy()) ||
         (Wanted.Kind == Base::Double && Found.isDoubleTy());
}

bool Abi::fits(const Prototype &Wanted, const FunctionType &Found,
               TokenPlace Token) const {
  ArrayRef<Type *> Parameters = Found.params();
  if (Token == TokenPlace::LastParameter) {
    if (Parameters.empty() || !Parameters.back()->isIntegerTy(PointerBits))
      return false;
    Parameters = Parameters.drop_back();
  }
  auto AllFit = [&](ArrayRef<CType> Left, ArrayRef<Type *> Right) {
    return std::equal(Left.begin(), Left.end(), Right.begin(), Right.end(),
                      [&](CType L, const Type *R) { return fits(L, *R); });
  };
  if (Wanted.Variadic != Found.isVarArg() ||
      !AllFit(Wanted.Parameters, Parameters))
    return false;
  if (!Wanted.ReturnsStruct)
    return fits(Wanted.Result[0], *Found.getReturnType());
  const auto *Struct = dyn_cast<StructType>(Found.getReturnType());
  return Struct && !Struct->isPacked() &&
         AllFit(Wanted.Result, Struct->elements());
}

bool Abi::fitsAtSomeWidth(const Prototype &Wanted,
                          const FunctionType &Found) const {
  auto Resembles = [&](CType Left, const Type *Right) {
    return (Left.isInteger() && Right->isIntegerTy()) ||
           (Left.isPointer() && Right->isPointerTy()) || fits(Left, *Right);
  };
  const Type *Result = Found.getReturnType();
  return Wanted.Variadic == Found.isVarArg() &&
         std::equal(Wanted.Parameters.begin(), Wanted.Parameters.end(),
                    Found.param_begin(), Found.param_end(), Resembles) &&
         (Wanted.ReturnsStruct ? Result->isStructTy()
                               : Resembles(Wanted.Result[0], Result));
}

std::string Abi::spell(const Prototype &Wanted, bool TypedPointers) const {
  return Wanted.spell([&](CType Type) -> std::string {
    if (Type.isInteger())
      return "i" + utostr(bits(Type));
    switch (Type.Kind) {
    case Base::Void:
      return "void";
    case Base::Float:
      return "float";
    case Base::Double:
      return "double";
    case Base::Any:
      return "any";
    case Base::StructReturn:
      return "sret";
    default:
      std::string Space;
      if (Type.Kind != Base::AnyPointer && HeapSpace.value_or(0) != 0)
        Space = " addrspace(" + utostr(HeapSpace.value_or(0)) + ")";
      return TypedPointers && Type.Kind == Base::BytePointer
                 ? "i8" + Space + "*"
                 : "ptr" + Space;
    }
  });
}

StringRef Abi::undecorate(StringRef Name) const {
  StringRef Symbol = Name.drop_front();
  if (HasMicrosoftDecoration) {
    // MSVC's manglings get neither prefix nor suffix.
    if (compat::startsWith(Symbol, "?"))
      return Symbol;
    auto [Stem, Bytes] = Symbol.rsplit('@');
    if (!Bytes.empty() && all_of(Bytes, isDigit)) {
      // vectorcall is f@@8; on x86 fastcall is @f@8 and stdcall is _f@8.
      bool Decorated = Stem.consume_back("@") ||
                       (HasUnderscorePrefix &&
                        (Stem.consume_front("@") || Stem.consume_front("_")));
      return Decorated ? Stem : Name;
    }
  }
  return !HasUnderscorePrefix || Symbol.consume_front("_") ? Symbol : Name;
}

bool isCConvention(CallingConv::ID Convention) {
  switch (Convention) {
  case CallingConv::C:
  case CallingConv::X86_StdCall:
  case CallingConv::X86_FastCall:
  case CallingConv::X86_VectorCall:
  case CallingConv::X86_64_SysV:
  case CallingConv::Win64:
  case CallingConv::ARM_APCS:
  case CallingConv::ARM_AAPCS:
  case CallingConv::ARM_AAPCS_VFP:
  case compat::M68kRTD:
  case CallingConv::PTX_Device:
  case CallingConv::SPIR_FUNC:
    return true;
  default:
    return false;
  }
}

static Attribute findChange(AttributeSet Parameter) {
  if (!Parameter.hasAttributes())
    return {};
  for (const Attribute &A : Parameter) {
    if (A.isStringAttribute())
      break;
    switch (A.getKindAsEnum()) {
    case Attribute::StructRet:
    case Attribute::ByVal:
    case Attribute::ByRef:
    case Attribute::InAlloca:
    case Attribute::Preallocated:
    case Attribute::Nest:
    case Attribute::SwiftSelf:
    case Attribute::SwiftAsync:
    case Attribute::SwiftError:
      return A;
    default:
      break;
    }
  }
  return {};
}

Attribute findChangedParameter(const Prototype &Wanted, AttributeList Call,
                               AttributeList Callee) {
  // Reading an attribute is a call into libLLVM. Equal sets are one object, so
  // skip a set that is the same as the last one checked.
  AttributeSet LastChecked;
  auto Check = [&](AttributeSet Set) {
    return Set == std::exchange(LastChecked, Set) ? Attribute()
                                                  : findChange(Set);
  };
  for (unsigned I = 0; I < Wanted.Parameters.size(); ++I) {
    if (Wanted.Parameters[I].Kind == Base::Any ||
        Wanted.Parameters[I].Kind == Base::StructReturn)
      continue;
    if (Attribute A = Check(Call.getParamAttrs(I)); A.isValid())
      return A;
    if (Attribute A = Check(Callee.getParamAttrs(I)); A.isValid())
      return A;
  }
  return {};
}

bool lacksStructReturn(const Prototype &Wanted, AttributeList Call,
                       AttributeList Callee) {
  return Wanted.returnsInMemory() &&
         !Call.hasParamAttr(0, Attribute::StructRet) &&
         !Callee.hasParamAttr(0, Attribute::StructRet);
}

} // namespace allocfn::detail
