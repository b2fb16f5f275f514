// An entry for the user to fill in. Its prototype comes from the IR, and its
// kind and family are guesses, so it is marked as `assumed`.

#include "Format/ProfileWriter.h"
#include "Infer/IR/Slots.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/Report.h"
#include "Infer/Report/Signature.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"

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

/// Guesses that \p F stores a new block through a parameter, by itself or in a
/// callee, as `asprintf` does.
static void findOutParameter(const Function &F, const Program &Whole,
                             HeapFacts &Facts, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 2;
  auto Note = [&](const Value *Address, Names Families) {
    if (const auto *Parameter =
            dyn_cast<Argument>(Address->stripPointerCasts())) {
      Facts.Result = Place{Place::In::Pointee, Parameter->getArgNo()};
      Facts.Families = Families.take_front();
    }
  };
  for (const Instruction &I : instructions(F)) {
    if (const auto *Store = dyn_cast<StoreInst>(&I);
        Store && Store->getValueOperand()->getType()->isPointerTy())
      for (PointerSource S : sourcesOf(Store->getOperandUse(0), Whole))
        if (const ObjectState *Made = blockFrom(*S.Origin, Whole))
          Note(Store->getPointerOperand(), Made->Block->Facts.Families);
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    HeapFacts Inner;
    if (const KnownEntry *Entry = Whole.entryOf(*Call))
      Inner = Entry->Facts;
    else if (const Definition *Callee = Whole.calleeOf(*Call);
             Callee && Callee->hasBody() && Depth < MostDepth)
      findOutParameter(*Callee->F, Whole, Inner, Depth + 1);
    if (Inner.Result && Inner.Result->Where == Place::In::Pointee)
      Note(Call->getArgOperand(Inner.Result->Index), Inner.Families);
  }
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

Expected<std::string> draftFor(ArrayRef<const Named *> Alike,
                               const Program &Whole) {
  const Named &Subject = *Alike.front();
  const Function *F = Subject.prototype();
  const CallBase *Call = F ? nullptr : Subject.HookCalls.front();
  const GlobalValue *Owner = F;
  if (Subject.Slot && Subject.Slot->Where == detail::Slot::In::Variable)
    Owner = slotsOfCallee(*Call).Variable;
  const FunctionType &Type =
      F ? *F->getFunctionType() : *Call->getFunctionType();
  detail::Entry E;
  E.IsHook = !F;
  E.Local = Owner && Owner->hasLocalLinkage();
  SmallVector<StringRef, 1> Symbols;
  SmallVector<Declared, 1> Subjects;
  for (const Named *Next : Alike) {
    Symbols.push_back(Next->Symbol);
    Subjects.push_back({Next->prototype(), Call});
  }
  E.Symbols = Whole.Memory.names(Symbols);
  E.Assumed = "A draft that nobody has checked.";
  if (F)
    takeClues(*F, Whole, E);
  if (F && !E.Releases && !Type.getReturnType()->isPointerTy())
    findOutParameter(*F, Whole, E);
  if (!E.Result)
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
  if (prototypeOf(Subjects.front(), E, Whole).empty())
    return detail::makeError("a profile has no name for its result type");
  E.Declaration = Whole.Memory.text(declare(Subjects, E, Whole));
  if (Error Fault = detail::checkWritable(E))
    return Fault;
  return detail::writeEntries(E, Note);
}

} // namespace allocfn::infer
