#include "Format/Declaration.h"

#include "Format/Limits.h"
#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::detail {

using Base = CType::Base;

/// Where two words stand in the place of one name, one is a macro. Macros
/// mostly shout or start with an underscore.
[[noreturn]] static void failOnTwoNames(StringRef First, StringRef Second) {
  auto Suspicion = [](StringRef Word) {
    return (Word.upper() == Word ? 2 : 0) + Word.take_front(2).count('_');
  };
  failOnMacro(Suspicion(Second) > Suspicion(First) ? Second : First);
}

static void parseResult(Lexer &Tokens, TypeScope &Types, Declaration &D) {
  skipQualifiers(Tokens);
  D.ReturnsStruct = Tokens.accept("{");
  do {
    CType Type = Types.parse(Tokens).byValue();
    if (Type.Kind == Base::Any)
      fail("'any' stands only for a parameter");
    if (Type.Kind == Base::Void && D.ReturnsStruct)
      fail("a field cannot be 'void'");
    D.Result.push_back(Type);
  } while (D.ReturnsStruct && Tokens.accept(","));
  if (D.ReturnsStruct)
    Tokens.expect("}");
}

static std::string parseName(Lexer &Tokens, bool &IsPointer) {
  // `void *(name)(...)` keeps a macro of that name from expanding.
  bool Parenthesized = Tokens.accept("(");
  IsPointer = Parenthesized && Tokens.accept("*");
  if (IsPointer)
    skipQualifiers(Tokens);
  std::string Name;
  StringRef Word;
  while (true) {
    if (!isIdentifier(Tokens.peek()))
      Tokens.unexpected("the function's name");
    Word = Tokens.take();
    Name += Word;
    if (!Tokens.accept("::"))
      break;
    Name += "::";
  }
  if (Word == "operator" && isIdentifier(Tokens.peek())) {
    Name += " " + Tokens.take().str();
    if (Tokens.accept("[")) {
      Tokens.expect("]");
      Name += "[]";
    }
  }
  if (IsPointer && (Tokens.peek() == "." || Tokens.peek() == "-"))
    fail("declare a field by its own name, and give its slot under 'symbols', "
         "as 'variable+8' or 'struct.name+8'");
  if (Parenthesized && Tokens.peek() != "*")
    Tokens.expect(")");
  if (Tokens.peek() == "*")
    failOnMacro(Word);
  if (isIdentifier(Tokens.peek()))
    failOnTwoNames(Word, Tokens.peek());
  if (Tokens.peek() == ".")
    fail("the declared name must be a C identifier; give the IR name under "
         "'symbols'");
  return Name;
}

static void parseParameter(Lexer &Tokens, TypeScope &Types, Declaration &D) {
  WrittenType Type = Types.parse(Tokens);
  bool IsFunction = Tokens.accept("(");
  if (IsFunction) {
    if (isIdentifier(Tokens.peek()))
      failOnMacro(Tokens.peek());
    Tokens.expect("*");
    skipQualifiers(Tokens);
  }
  StringRef Name = isIdentifier(Tokens.peek()) ? Tokens.take() : "";
  if (IsFunction)
    Tokens.expect(")");
  if (Tokens.peek() == "(") {
    Tokens.skipGroup("(", ")");
    // Code may live in another address space than data.
    Type = {CType{Base::AnyPointer}, Name};
  }
  for (skipQualifiers(Tokens); Tokens.peek() == "["; skipQualifiers(Tokens)) {
    Tokens.skipGroup("[", "]");
    Type = Type.pointer();
  }
  if (Tokens.peek() == "*" && !Name.empty())
    failOnMacro(Name);
  if (isIdentifier(Tokens.peek()))
    failOnTwoNames(Name.empty() ? Tokens.peek() : Name, Tokens.peek());

  // The word is not reserved: a program may have a type of that name.
  if (!Type.Known && Type.Name == "sret") {
    if (!D.Parameters.empty())
      fail("'sret' stands only for the first parameter; write 'any' here");
    Type.Known = CType{Base::StructReturn};
  }
  if (Type.byValue().Kind == Base::Void) {
    if (!Name.empty() || !D.Parameters.empty() || Tokens.peek() != ")")
      fail("a parameter cannot be 'void'");
    return;
  }
  if (!Name.empty() && is_contained(D.ParameterNames, Name))
    fail("two parameters are named " + inQuotes(Name));
  if (D.Parameters.size() == limits::Parameters)
    fail("too many parameters: the limit is " + Twine(limits::Parameters));
  D.Parameters.push_back(Type.byValue());
  D.ParameterNames.push_back(Name);
  D.HasOutParameter |= Type.PointsToPointer;
}

static void parseTrailer(Lexer &Tokens, const Declaration &D) {
  skipQualifiers(Tokens);
  if ((Tokens.accept("noexcept") || Tokens.accept("throw")) &&
      Tokens.peek() == "(")
    Tokens.skipGroup("(", ")");
  skipQualifiers(Tokens);
  if (Tokens.peek().trim('_') == "asm")
    fail(inQuotes(Tokens.peek()) + " renames the function; remove it, and give "
                                   "the IR name under 'symbols'");
  if (isIdentifier(Tokens.peek()))
    failOnMacro(Tokens.peek());
  if (Tokens.peek() == "(")
    failOnMacro(D.Name);
  Tokens.accept(";");
  Tokens.expectEnd();
}

/// Returns true if the parentheses ahead hold no parameters, because the word
/// before them was a macro and not the function's name.
static bool atMacroArguments(Lexer Ahead) {
  StringRef First = Ahead.peekSecond();
  Ahead.skipGroup("(", ")");
  return Ahead.peek() == "*" || (!First.empty() && isDigit(First.front()));
}

Declaration parseDeclaration(StringRef Text, TypeScope &Types) {
  Lexer Tokens(Text, Lexer::Of::Declaration);
  Declaration D;
  parseResult(Tokens, Types, D);
  D.Name = parseName(Tokens, D.IsPointer);
  if (Tokens.peek() == "(" && atMacroArguments(Tokens))
    failOnMacro(D.Name);
  Tokens.expect("(");
  if (!Tokens.accept(")")) {
    do {
      D.Variadic = Tokens.accept("...");
      if (!D.Variadic)
        parseParameter(Tokens, Types, D);
    } while (!D.Variadic && Tokens.accept(","));
    Tokens.expect(")");
  }
  parseTrailer(Tokens, D);
  return D;
}

bool Declaration::mayReturnStatus() const {
  CType Type = Result.front();
  bool PlainInt =
      Type.Signed && (Type.Kind == Base::Int || Type.Kind == Base::Fixed);
  // A pointer to a typedef may be an out-parameter too.
  bool TakesPointer = any_of(Parameters, [](CType T) { return T.isPointer(); });
  return Type.isInteger() && (HasOutParameter || (PlainInt && TakesPointer));
}

unsigned Declaration::takeParameter(Lexer &Tokens) const {
  if (!isIdentifier(Tokens.peek()))
    Tokens.unexpected("a parameter's name");
  StringRef Word = Tokens.take();
  const auto *Found = find(ParameterNames, Word);
  if (Found != ParameterNames.end())
    return Found - ParameterNames.begin();
  std::string Hint = didYouMean(Word, ParameterNames);
  if (Hint.empty() && Word.upper() == Word)
    Hint = "; write a macro's value as a number";
  else if (Hint.empty() && is_contained(ParameterNames, ""))
    Hint = "; name it in the declaration";
  fail(inQuotes(Word) + " is not a parameter of " + Name + Hint);
}

unsigned Declaration::takePointer(Lexer &Tokens, StringRef Role) const {
  unsigned Index = takeParameter(Tokens);
  if (!Parameters[Index].isPointer())
    fail(inQuotes(ParameterNames[Index]) + " is not a pointer, which " +
         inQuotes(Role) + " needs");
  return Index;
}

} // namespace allocfn::detail
