// Puts a verdict's cause into words.

#include "Recognizer/Rules.h"

#include "Config/Shipped.h"
#include "Recognizer/FindSlots.h"
#include "Support/Text.h"
#include "Table/FactSpeller.h"
#include "Table/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace allocfn {

StringRef toString(Verdict Value) {
  constexpr StringRef Words[] = {
      "indirect-call", "not-enabled",   "unknown-name", "prototype-mismatch",
      "call-mismatch", "local-linkage", "conditional",  "freestanding",
      "nobuiltin",     "defined-here",  "recognized",   "assumed"};
  static_assert(detail::coversEnum(Words, Verdict::Assumed));
  return Words[static_cast<size_t>(Value)];
}

namespace detail {

static std::string spell(const Type &T) {
  std::string Text;
  raw_string_ostream(Text) << T;
  return printable(Text);
}

static std::string spell(CallingConv::ID Convention) {
  switch (Convention) {
  case CallingConv::C:
    return "ccc";
  case CallingConv::Fast:
    return "fastcc";
  case CallingConv::Cold:
    return "coldcc";
  case CallingConv::Swift:
    return "swiftcc";
  case CallingConv::X86_StdCall:
    return "x86_stdcallcc";
  default:
    return "cc " + utostr(Convention);
  }
}

static std::string nameOf(const ResolvedCall &Site) {
  if (Site.isHook())
    return "the hook " + inQuotes(Site.Symbol);
  return Site.Callee ? inQuotes(Site.Symbol) : "the callee";
}

static std::string explainIndirectCall(const ResolvedCall &Site) {
  SmallVector<std::string, 4> Names;
  for (const Slot &Source : slotsOfCallee(*Site.Call).Slots)
    Names.push_back(inQuotes(Source.spell()));
  if (Names.empty())
    return "the callee is not known, and the call has no allockind";
  std::string Others = join(drop_begin(Names), ", ");
  return "the callee is loaded from " + Names.front() +
         (Others.empty() ? "" : " (also " + Others + ")") +
         ", which has no entry in use, and the call has no allockind";
}

/// Returns true if \p Site may call a method, and would fit \p Declared if that
/// had a parameter for the object.
static bool lacksThis(const Prototype &Declared, const ResolvedCall &Site,
                      const Abi &Target) {
  if (!compat::startsWith(Site.Symbol, "_ZN") &&
      !compat::startsWith(Site.Symbol, "?") &&
      !Site.Symbol.contains("->vtable"))
    return false;
  SmallVector<CType, 8> Parameters(Declared.Parameters.begin(),
                                   Declared.Parameters.end());
  bool AfterResult = !Parameters.empty() &&
                     Parameters.front().Kind == CType::Base::StructReturn;
  Parameters.insert(Parameters.begin() + AfterResult,
                    CType{CType::Base::DataPointer});
  Prototype Method = Declared;
  Method.Parameters = Parameters;
  return Target.fits(Method, *Site.Type, Site.Token);
}

std::string Rules::explainMismatch(const ResolvedCall &Site,
                                   const HeapFunction &Found) const {
  if (!Site.Type)
    return nameOf(Site) + " is not a function";
  if (!Site.Listed.hasEntries())
    return "allockind " + EntryView(Found).findFlaw(*Site.Type).str() +
           ": found " + spell(*Site.Type);

  const Value *Callee =
      Site.Callee ? Site.Callee : Site.Call->getCalledOperand();
  bool Typed = compat::pointeeType(*Callee->getType()) != nullptr;
  SmallVector<std::string, 2> Expected;
  StringRef Hint;
  const SymbolTable::Row *SameType =
      Table.find(Site.Symbol, Site.Listed, [&](const Entry &E) {
        if (!Site.admits(E))
          return false;
        std::string Text = Target.spell(E.Type, Typed);
        if (Site.Token == TokenPlace::LastParameter)
          Text += " followed by a token of a pointer's width";
        if (!is_contained(Expected, Text))
          Expected.push_back(Text);
        if (lacksThis(E.Type, Site, Target))
          Hint = "; a method's entry must declare 'this' too, as in 'void "
                 "*self'";
        return Target.fits(E.Type, *Site.Type, Site.Token);
      });
  if (!SameType)
    return "expected " + join(Expected, " or ") + ", found " +
           spell(*Site.Type) + Hint.str();

  std::string Start = "expected " + Expected.back() + ", found it with ";
  if (Attribute A = findChangedParameter(
          SameType->Facts->Type, Site.CallAttributes, Site.CalleeAttributes);
      A.isValid())
    return Start + Attribute::getNameFromAttrKind(A.getKindAsEnum()).str() +
           " on a parameter";
  if (lacksStructReturn(SameType->Facts->Type, Site.CallAttributes,
                        Site.CalleeAttributes))
    return Start + "no sret on the first parameter";
  return Start + "the calling convention " + spell(Site.Convention) +
         ", which no C function has";
}

static std::string explainCallMismatch(const ResolvedCall &Site) {
  if (Site.Call->getFunctionType() != Site.Type)
    return nameOf(Site) + " is declared as " + spell(*Site.Type) +
           " and called as " + spell(*Site.Call->getFunctionType());
  return nameOf(Site) + " has the calling convention " +
         spell(Site.Convention) + " and is called with " +
         spell(Site.Call->getCallingConv());
}

static std::string spell(const Condition &Test) {
  std::string Operand = "argument " + utostr(Test.Parameter);
  if (Test.Mask)
    Operand = "(" + Operand + " & 0x" + utohexstr(*Test.Mask) + ")";
  return Operand + spellComparison(Test);
}

static std::string explainOtherTarget(const When &Applies, unsigned SizeBits) {
  if (!Applies.fitsWidth(SizeBits))
    return "where size_t has " +
           join(map_range(Applies.SizeBits,
                          [](unsigned Bits) { return utostr(Bits); }),
                " or ") +
           " bits, and here it has " + utostr(SizeBits);
  SmallVector<std::string, 4> Parts;
  for (auto [Key, List] :
       {std::pair("arch", Applies.Arch), std::pair("vendor", Applies.Vendor),
        std::pair("os", Applies.OS), std::pair("env", Applies.Env)})
    if (!List.empty())
      Parts.push_back(Key + (" " + join(List, " or ")));
  return "for other targets (" + join(Parts, "; ") + ")";
}

static std::string explainNoBuiltin(const ResolvedCall &Site) {
  if (CallerOptOuts(Site).ThisSymbol)
    return "the caller has \"no-builtin-" + printable(Site.Symbol) + "\"";
  if (Site.CalleeAttributes.hasFnAttr(Attribute::NoBuiltin))
    return nameOf(Site) + " is declared nobuiltin, and the call is not builtin";
  return "the call is marked nobuiltin";
}

Explanation Rules::explain(const ResolvedCall &Site) const {
  HeapFunction Found;
  const Entry *Dormant = nullptr;
  Verdict Outcome = judge(Site, Found, Dormant);
  auto Because = [&](std::string Message, StringRef Library = "") {
    return Explanation(Outcome, std::move(Message), Library);
  };
  auto SuggestingLibrary = [&](std::string Message) {
    if (!Dormant)
      return Because(std::move(Message));
    // A target may switch a library on and disable some of its symbols.
    bool IsOn = any_of(InUse.parts(), [&](const ActiveProfiles::Part &P) {
      return P.Implied && P.File == findLibrary(Dormant->Source);
    });
    Message += "; it fits the library " + inQuotes(Dormant->Source);
    if (!IsOn && isForOtherSystems(*Dormant))
      return Because(Message + ", which is for other targets");
    return Because(Message + (IsOn ? ", but this target is taken to lack it"
                                   : ", which is off"),
                   Dormant->Source);
  };

  switch (Outcome) {
  case Verdict::IndirectCall:
    Dormant = findDormantHook(Site);
    return SuggestingLibrary(explainIndirectCall(Site));
  case Verdict::NotEnabled:
    if (const Profile *File = Site.Listed.DisabledBy)
      return Because(nameOf(Site) + " is under 'disable' in " +
                     printable(File->Name));
    if (Dormant && !Table.applies(*Dormant))
      return Because(nameOf(Site) + " has an entry in the library " +
                     inQuotes(Dormant->Source) + " only " +
                     explainOtherTarget(Dormant->Applies, sizeBits()));
    return SuggestingLibrary(nameOf(Site) + " has no entry in use");
  case Verdict::UnknownName:
    return Because(nameOf(Site) +
                   (Site.isIntrinsic()
                        ? " is an intrinsic"
                        : " has no entry in use and no allockind"));
  case Verdict::PrototypeMismatch:
    if (Site.Callee && Site.Listed.hasEntries())
      Dormant = findDormant(Site);
    return SuggestingLibrary(explainMismatch(Site, Found));
  case Verdict::CallMismatch:
    return Because(explainCallMismatch(Site));
  case Verdict::LocalLinkage:
    return Because(nameOf(Site) +
                   " has local linkage, as any file's static of "
                   "that name would; an entry with 'local: true' "
                   "accepts that");
  case Verdict::Conditional:
    return Because(nameOf(Site) + " is of kind " +
                   toString(Found.kind()).str() + " only if " +
                   spell(Found.Row->OnlyIf.value_or(Condition())) +
                   ", and no constant operand shows that");
  case Verdict::Freestanding:
    return Because(nameOf(Site) + " belongs to the hosted library, and " +
                   (CallerOptOuts(Site).All
                        ? "the caller has \"no-builtins\""
                        : "the configuration is freestanding"));
  case Verdict::NoBuiltin:
    return Because(explainNoBuiltin(Site));
  case Verdict::DefinedHere:
    return Because(nameOf(Site) + " is defined in this module, where code may "
                                  "rely on how it works");
  case Verdict::Assumed:
    return Because("the entry for " + nameOf(Site) + " in " +
                   printable(Found.source()) +
                   " is assumed: " + Found.assumption().str());
  case Verdict::Recognized:
    break;
  }
  if (!Found.Row)
    return Because((Site.Callee ? nameOf(Site) : "the callee") +
                   " is described by its allockind");
  return Because(
      nameOf(Site) + " has the name and prototype of an entry in " +
      printable(Found.source()) +
      (Found.Row->OnlyIf ? ", and " + spell(*Found.Row->OnlyIf) : ""));
}

} // namespace detail
} // namespace allocfn
