#include "Infer/Report/Signature.h"

#include "Format/Limits.h"
#include "Format/ProfileWriter.h"
#include "Infer/IR/Slots.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/PlainNames.h"
#include "Recognizer/Rules.h"
#include "Support/Compat.h"
#include "Table/FactSpeller.h"

namespace allocfn::infer {

/// Returns true if a function, a scope or a parameter may have \p Name as it
/// is.
static bool isPlainWord(StringRef Name, size_t Longest = 200) {
  // A profile or YAML would read these as something other than a name.
  constexpr StringRef Reserved[] = {"operator", "return", "null",   "true",
                                    "false",    "yes",    "no",     "on",
                                    "off",      "none",   "unknown"};
  if (Name.size() > Longest || !detail::isIdentifier(Name) ||
      is_contained(Reserved, Name.lower()))
    return false;
  std::string Text = ("void *" + Name + "(void)").str();
  std::optional<detail::Declaration> Read = detail::tryParse(Text);
  return Read && Read->Name == Name;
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

namespace {

/// The types have the space before a name.
struct Signature {
  std::string Result;
  SmallVector<std::string, 4> Types;
  SmallVector<StringRef, 4> ParameterNames;
  bool IsVariadic = false;

  std::string text(StringRef Name) const {
    SmallVector<std::string, 4> Parameters;
    for (size_t N = 0; N < Types.size(); ++N)
      Parameters.push_back(Types[N] + detail::parameterName(ParameterNames, N));
    if (IsVariadic)
      Parameters.emplace_back("...");
    return Result + Name.str() + "(" +
           (Parameters.empty() ? "void" : join(Parameters, ", ")) + ")";
  }
};

class SignatureMaker {
public:
  SignatureMaker(Declared Subject, const HeapFacts &Facts, const Program &Whole)
      : Subject(Subject), Facts(Facts), Whole(Whole),
        Type(Subject.F ? *Subject.F->getFunctionType()
                       : *Subject.Call->getFunctionType()),
        Target(detail::Rules::of(Whole.Code.recognizerFor(
                                     Subject.F ? *Subject.F->getParent()
                                               : *Subject.Call->getModule()))
                   .abi()) {}

  Signature fromIR() const {
    AttributeList Attributes =
        Subject.F ? Subject.F->getAttributes() : Subject.Call->getAttributes();
    Signature Made;
    Made.Result = cNameOf(*Type.getReturnType(), false, Target.sizeBits());
    Made.IsVariadic = Type.isVarArg();
    for (unsigned N = 0; N < Type.getNumParams(); ++N) {
      std::string Own =
          cNameOf(*Type.getParamType(N), isRead(N, true), Target.sizeBits());
      if (N == 0 && Attributes.hasParamAttr(N, Attribute::StructRet))
        Own = "sret ";
      else if (Own.empty() || isPassedSpecially(Attributes.getParamAttrs(N)))
        Own = "any ";
      Made.Types.push_back(Own);
    }
    return Made;
  }

  Signature fromSource() const {
    Signature Made = fromIR();
    const Function *Model = Subject.F ? Subject.F : modelOfHook();
    if (!Model)
      return Made;
    if (std::string Result = sourceResultOf(*Model);
        readType(Result, *Type.getReturnType()))
      Made.Result = Result;
    std::vector<SourceParameter> Source = sourceParametersOf(*Model);
    for (unsigned N = 0; N < Source.size(); ++N) {
      bool IsResult = Made.Types[N] == "sret ";
      std::optional<detail::CType> Own =
          readType(Source[N].Type, *Type.getParamType(N));
      // An override has the `this` of its own class.
      if (!Subject.F && Source[N].Name == "this")
        Own.reset();
      // A formula takes its signs from the declaration.
      if (Own && !IsResult && Made.Types[N] != "any " &&
          !isRead(N, !Own->Signed))
        Made.Types[N] = Source[N].Type;
      StringRef Name = Source[N].Name;
      if (Name.empty())
        Name = IsResult ? "result" : Model->getArg(N)->getName();
      constexpr size_t LongestParameter = 32;
      bool IsUsable = isPlainWord(Name, LongestParameter) &&
                      !isNumberedName(Name) &&
                      !is_contained(Made.ParameterNames, Name) &&
                      hasParameter(Made.Types[N], Name);
      Made.ParameterNames.push_back(IsUsable ? Name : "");
    }
    return Made;
  }

  /// Returns a function in the hook that has its parameters, or null.
  const Function *modelOfHook() const {
    const Function *Best = nullptr;
    if (const Hook *H = Whole.hookOf(*Subject.Call))
      for (const HookTarget &Held : H->Targets)
        if (const Function *Body = Whole.Link.bodyOf(*Held.F);
            Body && Body->getSubprogram() && Held.Arguments.empty() &&
            isAlike(*Body->getFunctionType(), Type) &&
            (!Best || Body->getName() < Best->getName()))
          Best = Body;
    return Best;
  }

private:
  bool isRead(unsigned N, bool AsSigned) const {
    return is_contained(
        concat<const Step>(Facts.Size, Facts.MinSize, Facts.Alignment),
        Step{AsSigned ? Step::Op::SignedArgument : Step::Op::UnsignedArgument,
             N});
  }

  static bool isNumberedName(StringRef Name) {
    return Name.consume_front("arg") && !Name.empty() && all_of(Name, isDigit);
  }

  /// Returns false where the reader would take \p Name for a part of the type.
  static bool hasParameter(const std::string &Spelled, StringRef Name) {
    std::string Text = "void f(" + Spelled + Name.str() + ")";
    std::optional<detail::Declaration> Read = detail::tryParse(Text);
    return Read && Read->ParameterNames.front() == Name;
  }

  /// Returns what a profile makes of \p Spelled, if that is exactly \p Lowered.
  std::optional<detail::CType> readType(const std::string &Spelled,
                                        const llvm::Type &Lowered) const {
    constexpr size_t LongestType = 60;
    std::string Text = Spelled + "f(" + Spelled + "x)";
    std::optional<detail::Declaration> Read;
    if (!Spelled.empty() && Spelled.size() <= LongestType)
      Read = detail::tryParse(Text);
    if (!Read || !Target.fits(Read->Result.front(), Lowered))
      return std::nullopt;
    return Read->Result.front();
  }

  Declared Subject;
  const HeapFacts &Facts;
  const Program &Whole;
  const FunctionType &Type;
  const detail::Abi &Target;
};

} // namespace

/// Returns as much of the end of a qualified name as a declaration can have.
static std::string declarableName(StringRef Qualified) {
  constexpr StringRef Operators[] = {"operator new", "operator new[]",
                                     "operator delete", "operator delete[]"};
  SmallVector<StringRef, 4> Parts;
  Qualified.split(Parts, "::");
  if (!isPlainWord(Parts.back()) && !is_contained(Operators, Parts.back()))
    return "";
  auto *First = &Parts.back();
  while (First != Parts.begin() && isPlainWord(First[-1]))
    --First;
  return join(First, Parts.end(), "::");
}

static std::string nameOfFunction(const Function &F) {
  if (isDeletingDestructor(F))
    return "deleting_destructor";
  std::string Name = declarableName(plainNameOf(F));
  return Name.empty() ? "wrapper" : Name;
}

static std::string nameOfHook(const CallBase &Call, const Function *Model) {
  std::string Name = declarableName(plainNameOf(symbolOf(Call)));
  detail::FoundSlots Found = slotsOfCallee(Call);
  if (Name.empty())
    Name = declarableName(fieldNameOf(Call));
  // The overrides of a virtual method have its name.
  if (Name.empty() && Model && any_of(Found.Slots, [](const detail::Slot &S) {
        return S.Where == detail::Slot::In::VTable;
      }))
    Name =
        declarableName(StringRef(nameOfFunction(*Model)).rsplit("::").second);
  return "(*" + (Name.empty() ? "hook" : Name) + ")";
}

std::string prototypeOf(Declared Subject, const HeapFacts &Facts,
                        const Program &Whole) {
  Signature Plain = SignatureMaker(Subject, Facts, Whole).fromIR();
  return Plain.Result.empty() ? "" : Plain.text("");
}

std::string declare(ArrayRef<Declared> All, const HeapFacts &Facts,
                    const Program &Whole) {
  SignatureMaker First(All.front(), Facts, Whole);
  Signature Plain = First.fromIR(), Common = First.fromSource();
  for (Declared Next : All.drop_front()) {
    Signature Other = SignatureMaker(Next, Facts, Whole).fromSource();
    if (Other.Result != Common.Result)
      Common.Result = Plain.Result;
    for (size_t N = 0; N < Common.Types.size(); ++N)
      if (Other.Types[N] != Common.Types[N])
        Common.Types[N] = Plain.Types[N];
  }
  const Function *F = All.front().F;
  std::string Text =
      Common.text(F ? nameOfFunction(*F)
                    : nameOfHook(*All.front().Call, First.modelOfHook()));
  return Text.size() <= detail::limits::TextBytes
             ? Text
             : Plain.text(F ? "wrapper" : "(*hook)");
}

} // namespace allocfn::infer
