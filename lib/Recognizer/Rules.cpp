// The verdict table of docs/rules.md, in its order.

#include "Recognizer/Rules.h"

#include "Config/Shipped.h"
#include "Recognizer/Operands.h"

using namespace llvm;

namespace allocfn::detail {

static bool isProved(const Condition &Test, const ResolvedCall &Site) {
  return Site.Call && evaluate(Test, *Site.Call) == true;
}

static bool optsOut(const ResolvedCall &Site, const CallerOptOuts &Caller,
                    bool Hosted) {
  if (Caller.ThisSymbol)
    return true;
  // -ffreestanding puts nobuiltin on every call, so in such a caller it is
  // ignored for a function that is not hosted.
  return (Site.CalleeAttributes.hasFnAttr(Attribute::NoBuiltin) ||
          ((Hosted || !Caller.All) &&
           Site.CallAttributes.hasFnAttr(Attribute::NoBuiltin))) &&
         !Site.isBuiltin();
}

Verdict Rules::judge(const ResolvedCall &Site, HeapFunction &Found,
                     const Entry *&Dormant) const {
  if (!Site.Callee && !Site.isHook() && !Site.hasAllocKind())
    return Verdict::IndirectCall;
  if (Site.isIntrinsic())
    return Verdict::UnknownName;
  if (Site.Listed.DisabledBy)
    return Verdict::NotEnabled;
  if (!Site.Listed.hasEntries() && !Site.hasAllocKind()) {
    Dormant = findDormant(Site);
    if (!Dormant)
      Dormant = findForeign(Site);
    return Dormant ? Verdict::NotEnabled : Verdict::UnknownName;
  }

  if (!describe(Site, Found))
    return Verdict::PrototypeMismatch;
  EntryView Facts(Found);
  if (!Facts.findFlaw(*Site.Type).empty())
    return Verdict::PrototypeMismatch;
  if (Site.Call && !Site.agreesWith(*Site.Call))
    return Verdict::CallMismatch;

  bool Internalized = false;
  if (const Entry *E = Found.Row) {
    Internalized = Site.declinesLinkage(*E);
    if (Internalized && !InUse.isWholeProgram())
      return Verdict::LocalLinkage;
    if (E->OnlyIf && !isProved(*E->OnlyIf, Site))
      return Verdict::Conditional;
  }

  bool Hosted = isHosted(*Facts, Site.Symbol);
  CallerOptOuts Caller(Site);
  if (Hosted && (Caller.All || InUse.isFreestanding()))
    return Verdict::Freestanding;
  if (optsOut(Site, Caller, Hosted))
    return Verdict::NoBuiltin;
  if (Internalized || (Hosted && Site.Callee && !Site.Callee->isDeclaration() &&
                       !Site.isBuiltin()))
    return Verdict::DefinedHere;
  if (!Facts->Assumed.empty() || Found.SlotIsUncertain)
    return Verdict::Assumed;
  return Verdict::Recognized;
}

HeapFunction Rules::fromAttributes(const ResolvedCall &Site) {
  HeapFunction Found;
  Found.Symbol = Site.isHook() ? StringRef() : Site.Symbol;
  Found.CallAttributes = Site.CallAttributes;
  Found.CalleeAttributes = Site.calleePromises();
  return Found;
}

bool Rules::describe(const ResolvedCall &Site, HeapFunction &Found) const {
  // Entries come first: LLVM may have inferred allockind from the name alone.
  const Entry *E = findEntry(Site);
  if (!Site.Listed.hasEntries() ||
      ((!E || Site.declinesLinkage(*E)) && attributesTakeOver(Site))) {
    Found = fromAttributes(Site);
    return Site.Type != nullptr;
  }
  Found.Symbol = Site.Symbol;
  Found.Row = E;
  Found.SlotIsUncertain = Site.SlotIsUncertain;
  return E != nullptr;
}

bool Rules::attributesTakeOver(const ResolvedCall &Site) const {
  // LLVM infers allockind only for the names of the hosted library.
  auto IsHosted = [&](const Entry &E) { return isHosted(E, Site.Symbol); };
  return Site.Type && Site.hasAllocKind() &&
         !Table.find(Site.Symbol, Site.Listed, IsHosted) &&
         EntryView(fromAttributes(Site)).findFlaw(*Site.Type).empty();
}

const Entry *Rules::findEntry(const ResolvedCall &Site) const {
  const SymbolTable::Row *Last = Table.find(
      Site.Symbol, Site.Listed, [&](const Entry &E) { return fits(E, Site); });
  if (!Last || !Last->MayHaveCases)
    return Last ? Last->Facts : nullptr;

  // The last case that is proved wins, and then the entry with no condition.
  // A call of another type may lack the operands that the cases test.
  bool HasOperands = Site.Call && Site.agreesWith(*Site.Call);
  const Entry *General = nullptr;
  for (const auto *Row = Last; Row && Row->File == Last->File;
       Row = Row->Earlier) {
    const Entry &E = *Row->Facts;
    if (!fits(E, Site))
      continue;
    if (!E.OnlyIf)
      General = General ? General : &E;
    else if (HasOperands && !refusesStatic(E, Site) &&
             isProved(*E.OnlyIf, Site))
      return &E;
  }
  return General ? General : Last->Facts;
}

bool Rules::fits(const Entry &E, const ResolvedCall &Site) const {
  return Site.Type && Site.admits(E) &&
         Target.fits(E.Type, *Site.Type, Site.Token) &&
         !findChangedParameter(E.Type, Site.CallAttributes,
                               Site.CalleeAttributes)
              .isValid() &&
         !lacksStructReturn(E.Type, Site.CallAttributes,
                            Site.CalleeAttributes) &&
         (isCConvention(Site.Convention) || !isHosted(E, Site.Symbol) ||
          // The optimizer gives an internalized function a faster convention.
          (InUse.isWholeProgram() && Site.Convention == CallingConv::Fast &&
           Site.declinesLinkage(E)));
}

const Entry *Rules::findForeign(const ResolvedCall &Site) const {
  return findShippedEntry(Site.Symbol, [&](const Entry &E) {
    return Site.Type && isSuggested(E) && !Table.applies(E) &&
           Target.fitsAtSomeWidth(E.Type, *Site.Type);
  });
}

Rules::Rules(const Triple &Triple, const DataLayout &Layout, const Config &C)
    : InUse(llvm::Triple(Triple::normalize(Triple.str())), C),
      Target(InUse, Layout), Table(InUse, Target.sizeBits()) {}

std::optional<HeapFunction> Rules::function(const ResolvedCall &Site,
                                            Query Asked) const {
  // Return early: judge() would search the libraries that are off, which only
  // explain() needs.
  if (!Site.Listed.hasEntries() && !Site.hasAllocKind())
    return std::nullopt;
  HeapFunction Found;
  const Entry *Dormant = nullptr;
  Found.Outcome = judge(Site, Found, Dormant);
  if (!accepts(Asked, Found.Outcome))
    return std::nullopt;
  return Found;
}

std::optional<HeapCall> Rules::call(const ResolvedCall &Site,
                                    Query Asked) const {
  if (std::optional<HeapFunction> Found = function(Site, Asked))
    return bind(*Found, *Site.Call);
  return std::nullopt;
}

} // namespace allocfn::detail
