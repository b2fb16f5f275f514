#include "Format/Expression.h"

#include "Format/Limits.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::detail {

using Op = Step::Op;

static bool atNumber(const Lexer &Tokens) {
  return !Tokens.peek().empty() && isDigit(Tokens.peek().front());
}

static uint64_t parseNumber(Lexer &Tokens) {
  if (!atNumber(Tokens))
    Tokens.unexpected("a number");
  StringRef Word = Tokens.take();
  StringRef Digits = Word.rtrim("uUlL");
  if (Digits.size() > 1 && Digits[0] == '0' && isDigit(Digits[1]))
    fail(inQuotes(Word) + " could be octal or decimal; drop the leading zero, "
                          "or write it with 0x");
  uint64_t Value = 0;
  if (Digits.getAsInteger(0, Value))
    fail(inQuotes(Word) + " is not a number of at most 64 bits");
  return Value;
}

namespace {

/// Recursive descent, with C's precedence.
class FormulaParser {
public:
  FormulaParser(Lexer &Tokens, const Declaration &D) : Tokens(Tokens), D(D) {}

  SmallVector<Step, 4> Steps;

  void shift() {
    if (++Depth > limits::Depth + 1)
      fail("the expression is nested too deeply: the limit is " +
           Twine(limits::Depth) + " levels");
    for (sum(); Tokens.accept("<<"); Steps.push_back({Op::Shl, 0}))
      sum();
    --Depth;
  }

private:
  void sum() {
    for (product(); Tokens.accept("+"); Steps.push_back({Op::Add, 0}))
      product();
  }

  void product() {
    for (operand(); Tokens.accept("*"); Steps.push_back({Op::Mul, 0}))
      operand();
  }

  void operand() {
    if (Tokens.accept("(")) {
      shift();
      Tokens.expect(")");
    } else if (atNumber(Tokens)) {
      Steps.push_back({Op::Constant, parseNumber(Tokens)});
    } else if (!isIdentifier(Tokens.peek())) {
      Tokens.unexpected("a parameter, a number or '('");
    } else if (Tokens.peekSecond() == "(") {
      stringLength();
    } else {
      argument();
    }
  }

  void stringLength() {
    StringRef Name = Tokens.take();
    bool Bounded = Name == "strnlen";
    if (!Bounded && Name != "strlen")
      fail("unknown function " + inQuotes(Name) +
           expectedOneOf(Name, {"strlen", "strnlen"}));
    Tokens.expect("(");
    unsigned String = D.takePointer(Tokens, Name);
    if (Bounded) {
      Tokens.expect(",");
      shift();
    }
    Tokens.expect(")");
    Steps.push_back({Bounded ? Op::StrNLen : Op::StrLen, String});
  }

  void argument() {
    unsigned Index = D.takeParameter(Tokens);
    CType Type = D.Parameters[Index];
    if (!Type.isInteger())
      fail(inQuotes(D.ParameterNames[Index]) + " is not an integer");
    Steps.push_back(
        {Type.Signed ? Op::SignedArgument : Op::UnsignedArgument, Index});
  }

  Lexer &Tokens;
  const Declaration &D;
  unsigned Depth = 0;
};

} // namespace

SmallVector<Step, 4> parseFormula(Lexer &Tokens, const Declaration &D) {
  FormulaParser Parser(Tokens, D);
  Parser.shift();
  if (!Tokens.peek().empty())
    Tokens.unexpected("'*', '+', '<<' or the end");
  return std::move(Parser.Steps);
}

/// Reads the right side of a comparison with the parameter \p Name.
static uint64_t parseComparand(Lexer &Tokens, CType Type,
                               std::optional<uint64_t> Mask,
                               const std::string &Name) {
  if (Tokens.accept("0") || Tokens.accept("null") || Tokens.accept("NULL"))
    return 0;
  if (!Type.isInteger())
    Tokens.unexpected("0 or null");
  bool Negative = Tokens.accept("-");
  uint64_t Magnitude = parseNumber(Tokens);
  unsigned Bits =
      Type.Kind == CType::Base::Fixed ? std::min<unsigned>(Type.Bits, 64) : 64;
  if (Magnitude > (Negative ? uint64_t{1} << (Bits - 1) : maxUIntN(Bits)))
    fail("the number does not fit in " + Name);
  uint64_t Value = Negative ? -Magnitude : Magnitude;
  if (Mask && (Value & ~*Mask) != 0)
    fail("the number has bits that the mask clears, so it is never equal");
  return Value;
}

static Condition parseComparison(Lexer &Tokens, const Declaration &D) {
  Condition Result;
  bool Parenthesized = Tokens.accept("(");
  Result.Parameter = D.takeParameter(Tokens);
  CType Type = D.Parameters[Result.Parameter];
  std::string Name = inQuotes(D.ParameterNames[Result.Parameter]);
  if (!Type.isInteger() && !Type.isPointer())
    fail(Name + " is neither an integer nor a pointer");
  if (Tokens.accept("&")) {
    if (!Type.isInteger())
      fail(Name + " is not an integer, so it has no bits to test");
    Result.Mask = parseNumber(Tokens);
    if (*Result.Mask == 0 || (Type.Kind == CType::Base::Fixed &&
                              Type.Bits < 64 && *Result.Mask >> Type.Bits != 0))
      fail("the mask must test bits that " + Name + " has");
  }
  if (Parenthesized)
    Tokens.expect(")");
  if (Tokens.peek().empty() || Tokens.peek() == ")")
    return Result;

  Result.IfZero = Tokens.accept("==");
  if (!Result.IfZero && !Tokens.accept("!="))
    Tokens.unexpected("'==', '!=' or the end");
  if (Result.Mask && !Parenthesized)
    fail("in C '&' binds weaker than a comparison; put parentheses around it, "
         "as in '(flags & 0x8) == 0'");
  Result.Value = parseComparand(Tokens, Type, Result.Mask, Name);
  return Result;
}

/// Returns true if the parentheses ahead hold a comparison, as in `(x == 0)`.
static bool atGroupedComparison(Lexer Ahead) {
  if (!Ahead.accept("("))
    return false;
  if (Ahead.peek() == "(")
    return true;
  Ahead.take();
  return Ahead.peek() == "==" || Ahead.peek() == "!=";
}

Condition parseCondition(Lexer &Tokens, const Declaration &D) {
  bool Negated = false;
  while (Tokens.accept("!"))
    Negated = !Negated;
  bool Grouped = atGroupedComparison(Tokens) && Tokens.accept("(");
  Condition Result = parseComparison(Tokens, D);
  if (Grouped)
    Tokens.expect(")");
  Result.IfZero ^= Negated;
  return Result;
}

Place parseResultPlace(Lexer &Tokens, const Declaration &D) {
  if (!Tokens.accept("return"))
    return {Place::In::Pointee, D.takePointer(Tokens, "result")};
  if (!Tokens.accept("."))
    return {Place::In::Return, 0};
  uint64_t Field = parseNumber(Tokens);
  if (!D.ReturnsStruct || Field >= D.Result.size())
    fail("the result of " + D.Name + " has no field " + Twine(Field));
  return {Place::In::ReturnField, static_cast<unsigned>(Field)};
}

/// Reads `p` or `deref(p)`, which the key \p Role needs to be a block.
static Place parseBlock(Lexer &Tokens, const Declaration &D, StringRef Role) {
  if (Tokens.peek() == "deref" && Tokens.peekSecond() == "(") {
    Tokens.take();
    Tokens.take();
    unsigned Index = D.takePointer(Tokens, "deref");
    Tokens.expect(")");
    return {Place::In::Pointee, Index};
  }
  unsigned Index = D.takeParameter(Tokens);
  if (!D.Parameters[Index].mayBeAddress())
    fail(inQuotes(D.ParameterNames[Index]) + " cannot hold the address that " +
         inQuotes(Role) + " needs");
  return {Place::In::Argument, Index};
}

Place parseReleasedPlace(Lexer &Tokens, const Declaration &D) {
  return parseBlock(Tokens, D, "releases");
}

CopySource parseCopySource(Lexer &Tokens, const Declaration &D) {
  using From = CopySource::From;
  if (Tokens.accept("unknown"))
    return {From::Unknown, 0};
  if (Tokens.accept("none"))
    return {From::None, 0};
  // `(none)` is a parameter of that name.
  bool Parenthesized = Tokens.accept("(");
  Place Block = parseBlock(Tokens, D, "copies");
  if (Parenthesized)
    Tokens.expect(")");
  return {Block.Where == Place::In::Pointee ? From::Pointee : From::Argument,
          Block.Index};
}

} // namespace allocfn::detail
