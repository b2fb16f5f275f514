// An entry for the user to fill in. Its prototype comes from the IR, and its
// kind and family are guesses, so it is marked as `assumed`.

#include "Format/ProfileWriter.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/Report.h"
#include "Recognizer/FindSlots.h"
#include "Support/Text.h"

namespace allocfn::infer {

/// Guesses from the calls in \p F which parameter it releases, and its family.
static void takeClues(const Function &F, const Program &Whole,
                      HeapFacts &Facts) {
  for (const CallBase &Call : callsIn(F, Whole))
    if (const Summary *Callee = Whole.summaryOf(Call))
      Callee->General.forEachRelease([&](unsigned Index, const Release &How) {
        for (PointerSource S : sourcesOf(Call.getArgOperandUse(Index), Whole))
          if (const auto *Parameter = dyn_cast<Argument>(S.Origin)) {
            Facts.Releases = Place{Place::In::Argument, Parameter->getArgNo()};
            Facts.Families = How.Facts.Families.take_front();
          }
      });
  for (PointerSource S : sourcesOfResult(F, Whole))
    if (const ObjectState *Made = blockFrom(*S.Origin, Whole))
      Facts.Families = Made->Block->Facts.Families.take_front();
}

static void guessKind(const FunctionType &Type, HeapFacts &Facts) {
  bool Returns = Type.getReturnType()->isPointerTy();
  for (unsigned N = Type.getNumParams();
       N-- > 0 && !Returns && !Facts.Releases;)
    if (Type.getParamType(N)->isPointerTy())
      Facts.Releases = Place{Place::In::Argument, N};
  if (Facts.Releases)
    Facts.Kind = Returns ? Kind::Realloc : Kind::Free;
  else if (Type.getReturnType()->isVoidTy())
    Facts.Kind = Kind::FreeAll;
  if (Facts.allocates())
    Facts.Result = Place{Place::In::Return, 0};
  Facts.Copies = Facts.defaultCopies();
}

Expected<std::string> draftFor(const Named &Subject, const Program &Whole) {
  const Function *F = Subject.prototype();
  const CallBase *Call = F ? nullptr : Subject.HookCalls.front();
  const GlobalValue *Owner = F;
  if (Subject.Slot && Subject.Slot->Where == detail::Slot::In::Variable)
    Owner = detail::slotsOfCallee(*Call).Variable;
  const FunctionType &Type =
      F ? *F->getFunctionType() : *Call->getFunctionType();
  detail::Entry E;
  E.IsHook = !F;
  E.Local = Owner && Owner->hasLocalLinkage();
  E.Symbols = Whole.Memory.names(StringRef(Subject.Symbol));
  E.Assumed = "A draft that nobody has checked.";
  if (F)
    takeClues(*F, Whole, E);
  guessKind(Type, E);

  detail::EntryNote Note;
  Note.Comments.emplace_back(E.Families.empty()
                                 ? "The kind is a guess. Fill in the family, "
                                   "which an allocator shares with its free."
                                 : "The kind and the family are guesses.");
  if (E.Families.empty())
    E.Families = Whole.Memory.names(StringRef("my_family"));
  if (E.allocates())
    Note.Comments.emplace_back(
        "Add size, contents and on-failure where you know them.");
  Note.Comments.emplace_back("Delete 'assumed' once the entry is true.");
  unsigned SizeBits =
      Whole.Code.recognizerFor(F ? *F->getParent() : *Call->getModule())
          .sizeBits();
  E.Declaration = Whole.Memory.text(
      declare(Subject.Symbol, Type,
              F ? F->getAttributes() : Call->getAttributes(), F, SizeBits, E));
  if (E.Declaration.empty())
    return detail::makeError("a profile has no name for its result type");
  if (Error Fault = detail::checkWritable(E))
    return Fault;
  return detail::writeEntries(E, Note);
}

} // namespace allocfn::infer
