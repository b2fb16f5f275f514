#include "Analysis/Infer/EntryText.h"

#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::infer {

using detail::makeError;
using Op = Step::Op;
using Names = SmallVector<std::string, 4>;

/// Returns true if neither a declaration nor YAML reads \p Name as anything but
/// a name.
static bool isPlainWord(StringRef Name) {
  constexpr StringRef Reserved[] = {
      "const",  "volatile", "restrict", "static", "inline", "register",
      "extern", "operator", "return",   "null",   "true",   "false",
      "yes",    "no",       "on",       "off"};
  return !Name.empty() && isAlpha(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }) &&
         !is_contained(Reserved, Name.lower());
}

/// \p Text must be printable, but for a leading \01.
static std::string scalar(StringRef Text) {
  // Names such as _Znwm and malloc+16 need no quotes either.
  auto [Word, Suffix] = Text.ltrim('_').split('+');
  if (isPlainWord(Word) && all_of(Suffix, isAlnum))
    return Text.str();
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Quoted += '\\';
    Quoted += C == '\1' ? StringRef("\\x01") : StringRef(&C, 1);
  }
  return Quoted + "\"";
}

static bool canBeWritten(StringRef Name) {
  Name.consume_front("\1");
  return !Name.empty() && detail::printable(Name) == Name;
}

static Names parameterNames(const Function &F, Naming How) {
  constexpr size_t LongestName = 32;
  Names All;
  for (const Argument &A : F.args()) {
    StringRef Name = A.getName();
    bool Usable = How == Naming::Source && isPlainWord(Name) &&
                  Name.size() <= LongestName &&
                  !compat::startsWith(Name, "arg");
    All.push_back(Usable ? Name.str() : "arg" + utostr(A.getArgNo()));
  }
  return All;
}

/// Returns the type and the space before a name, or nothing if it has no name.
static std::string typeName(const Type &T, bool Signed, unsigned SizeBits) {
  if (T.isPointerTy()) {
    const Type *Pointee = compat::pointeeType(T);
    bool IsBytes = T.getPointerAddressSpace() == 0 &&
                   (!Pointee || Pointee->isIntegerTy(8));
    return IsBytes ? "void *" : "ptr ";
  }
  if (T.isIntegerTy(1) && !Signed)
    return "bool ";
  if (T.isIntegerTy(SizeBits))
    return Signed ? "ssize_t " : "size_t ";
  if (T.isIntegerTy() && isUInt<16>(T.getIntegerBitWidth()))
    return (Signed ? "int" : "uint") + utostr(T.getIntegerBitWidth()) + "_t ";
  if (T.isFloatTy() || T.isDoubleTy())
    return T.isFloatTy() ? "float " : "double ";
  return T.isVoidTy() ? "void " : "";
}

static bool isPassedSpecially(const Argument &A) {
  return A.hasPointeeInMemoryValueAttr() || A.hasNestAttr() ||
         A.hasSwiftErrorAttr() || A.hasSwiftSelfAttr() ||
         A.hasAttribute(Attribute::SwiftAsync);
}

static std::string spell(const Formula &F, const Names &Parameters) {
  enum Binding : uint8_t { Shift, Sum, Product, Atom };
  SmallVector<std::pair<std::string, Binding>, 4> Stack;
  auto Pop = [&](int Least) {
    auto [Text, Binds] = Stack.pop_back_val();
    return Binds < Least ? "(" + Text + ")" : Text;
  };
  auto Binary = [&](const char *Symbol, Binding Binds) {
    std::string Right = Pop(Binds + 1);
    std::string Left = Pop(Binds);
    Stack.emplace_back(Left + Symbol + Right, Binds);
  };
  for (const Step &S : F) {
    switch (S.Operation) {
    case Op::Constant:
      Stack.emplace_back(utostr(S.Value), Atom);
      break;
    case Op::UnsignedArgument:
    case Op::SignedArgument:
      Stack.emplace_back(Parameters[S.Value], Atom);
      break;
    case Op::StrLen:
      Stack.emplace_back("strlen(" + Parameters[S.Value] + ")", Atom);
      break;
    case Op::StrNLen:
      Stack.emplace_back(
          "strnlen(" + Parameters[S.Value] + ", " + Pop(Shift) + ")", Atom);
      break;
    case Op::Add:
      Binary(" + ", Sum);
      break;
    case Op::Mul:
      Binary(" * ", Product);
      break;
    case Op::Shl:
      Binary(" << ", Shift);
      break;
    }
  }
  return Stack.empty() ? "" : Pop(Shift);
}

static Expected<std::string> declaration(const Definition &D, const Effect &E,
                                         StringRef Name,
                                         const Names &Parameters) {
  const Function &F = *D.F;
  std::string Result = typeName(*F.getReturnType(), false, D.SizeBits);
  if (Result.empty())
    return makeError("a profile has no name for its result type");
  Names Declared;
  for (const Argument &A : F.args()) {
    bool Signed = is_contained(concat<const Step>(E.Size, E.Alignment),
                               Step{Op::SignedArgument, A.getArgNo()});
    std::string Type = typeName(*A.getType(), Signed, D.SizeBits);
    Declared.push_back((Type.empty() || isPassedSpecially(A) ? "any " : Type) +
                       Parameters[A.getArgNo()]);
  }
  if (F.isVarArg())
    Declared.emplace_back("...");
  return Result + Name.str() + "(" +
         (Declared.empty() ? "void" : join(Declared, ", ")) + ")";
}

Expected<std::string> entryText(const Definition &D, const Wrapper &Is,
                                Naming How) {
  constexpr size_t LongestDeclaredName = 200;
  const Effect &E = Is.Does;
  StringRef Symbol = D.F->getName();
  if (!canBeWritten(Symbol) || !all_of(E.Of.Names, canBeWritten))
    return makeError("a profile cannot hold its name, or its family's");
  bool Plain = isPlainWord(Symbol) && Symbol.size() <= LongestDeclaredName;
  Names Parameters = parameterNames(*D.F, How);
  Expected<std::string> Declared =
      declaration(D, E, Plain ? Symbol : "wrapper", Parameters);
  if (!Declared)
    return Declared.takeError();

  Names Families;
  for (const std::string &Name : E.Of.Names)
    Families.push_back(
        scalar(E.Of.Offset ? Name + "+" + itostr(E.Of.Offset) : Name));

  std::string Text = "  - declare: " + *Declared + "\n";
  auto Key = [&](StringRef Name, StringRef Value, StringRef Default = "") {
    if (Value != Default)
      Text += ("    " + Name + ": " + Value + "\n").str();
  };
  Key("symbols", Plain ? "" : "[" + scalar(Symbol) + "]");
  Key("kind", toString(E.What));
  std::string Family = join(Families, ", ");
  Key("family", StringRef(Family).find_first_of(", ") == StringRef::npos
                    ? Family
                    : "[" + Family + "]");
  Key("releases", E.Releases ? Parameters[E.Releases->Index] : "");
  Key("size", spell(E.Size, Parameters));
  Key("align", spell(E.Alignment, Parameters));
  Key("contents", toString(E.Holds), "unknown");
  Key("on-failure", toString(E.Failure), "unknown");
  Key("releases-on-failure", E.ReleasesOnFailure ? "true" : "");
  Key("lifetime", toString(E.Lives), "manual");
  return Text;
}

} // namespace allocfn::infer
