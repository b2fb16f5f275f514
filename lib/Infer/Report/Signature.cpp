// The C declaration under which a profile names a function of the IR.

#include "Infer/Report/Mentions.h"

#include "Support/Compat.h"
#include "Support/Text.h"

namespace allocfn::infer {

/// Returns true if a declaration may have \p Name as it is.
static bool isPlainWord(StringRef Name) {
  // C, a profile or YAML would read these as something other than a name.
  constexpr StringRef Reserved[] = {
      "const",  "volatile", "restrict", "static", "inline", "register",
      "extern", "operator", "return",   "null",   "true",   "false",
      "yes",    "no",       "on",       "off",    "none",   "unknown"};
  return !Name.empty() && isAlpha(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }) &&
         !is_contained(Reserved, Name.lower());
}

/// Includes the space before a name. Returns nothing if C has no such type.
static std::string cNameOf(const Type &T, bool Signed, unsigned SizeBits) {
  if (T.isPointerTy()) {
    const Type *Pointee = compat::pointeeType(T);
    bool IsBytes = T.getPointerAddressSpace() == 0 &&
                   (!Pointee || Pointee->isIntegerTy(8));
    return IsBytes ? "void *" : "ptr ";
  }
  if (T.isIntegerTy(SizeBits))
    return Signed ? "ssize_t " : "size_t ";
  if (T.isIntegerTy(1) && !Signed)
    return "bool ";
  if (T.isIntegerTy() && isUInt<16>(T.getIntegerBitWidth()))
    return (Signed ? "int" : "uint") + utostr(T.getIntegerBitWidth()) + "_t ";
  return T.isFloatTy()    ? "float "
         : T.isDoubleTy() ? "double "
         : T.isVoidTy()   ? "void "
                          : "";
}

static bool isPassedSpecially(AttributeSet Parameter) {
  constexpr Attribute::AttrKind Special[] = {
      Attribute::ByVal,        Attribute::StructRet, Attribute::InAlloca,
      Attribute::Preallocated, Attribute::ByRef,     Attribute::Nest,
      Attribute::SwiftError,   Attribute::SwiftSelf, Attribute::SwiftAsync};
  return any_of(Special, [&](Attribute::AttrKind K) {
    return Parameter.hasAttribute(K);
  });
}

std::string declare(StringRef Symbol, const FunctionType &Type,
                    const AttributeList &Attributes, const Function *F,
                    unsigned SizeBits, const HeapFacts &Facts) {
  constexpr size_t LongestParameter = 32, LongestSymbol = 200;
  SmallVector<std::string, 4> Parameters;
  for (unsigned N = 0; N < Type.getNumParams(); ++N) {
    bool Signed = is_contained(
        concat<const Step>(Facts.Size, Facts.MinSize, Facts.Alignment),
        Step{Step::Op::SignedArgument, N});
    std::string Own = cNameOf(*Type.getParamType(N), Signed, SizeBits);
    StringRef Name = F ? F->getArg(N)->getName() : "";
    bool Usable = isPlainWord(Name) && Name.size() <= LongestParameter &&
                  !compat::startsWith(Name, "arg");
    if (N == 0 && Attributes.hasParamAttr(N, Attribute::StructRet))
      Own = "sret ";
    else if (Own.empty() || isPassedSpecially(Attributes.getParamAttrs(N)))
      Own = "any ";
    Parameters.push_back(Own + (Usable ? Name.str() : "arg" + utostr(N)));
  }
  if (Type.isVarArg())
    Parameters.emplace_back("...");
  bool IsPlain = isPlainWord(Symbol) && Symbol.size() <= LongestSymbol;
  std::string Name = IsPlain ? Symbol.str() : F ? "wrapper" : "hook";
  std::string Result = cNameOf(*Type.getReturnType(), false, SizeBits);
  return Result.empty()
             ? ""
             : Result + (F ? Name : "(*" + Name + ")") + "(" +
                   (Parameters.empty() ? "void" : join(Parameters, ", ")) + ")";
}

} // namespace allocfn::infer
