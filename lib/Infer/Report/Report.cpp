#include "Infer/Report/Report.h"

#include "Format/ProfileWriter.h"
#include "Infer/IR/Threads.h"
#include "Infer/Report/Causes.h"
#include "Infer/Report/Mentions.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

namespace allocfn::infer {

namespace {

using detail::printable;
/// The functions of one name.
using Namesakes = SmallVector<const Finding *, 1>;

bool isStatic(const Finding *F) {
  const Hook *H = F->Body->StandsFor;
  return H ? H->IsLocal : F->Body->F->hasLocalLinkage();
}

/// The optimizer changes the convention of the statics whose parameters it may
/// also drop, split or reorder.
bool isRewritten(const Finding *F) {
  const Function *Body = F->Body->F;
  return Body && Body->hasLocalLinkage() &&
         (Body->getCallingConv() == CallingConv::Fast ||
          Body->getCallingConv() == CallingConv::Cold);
}

constexpr const char *Rewritten = "the optimizer has changed its calling "
                                  "convention, and so perhaps its parameters.";

/// With \p Names null, the parameters are numbered.
std::string declare(StringRef Symbol, const Definition &D,
                    const Function *Names, const HeapFacts &Facts) {
  return infer::declare(Symbol, *D.Type,
                        D.F ? D.F->getAttributes()
                            : D.StandsFor->Calls.front()->getAttributes(),
                        Names, D.SizeBits, Facts);
}

/// What they rest on does not count, as one entry can rest on all of that.
bool agree(const Namesakes &All) {
  auto Claims = [](const Finding *F) {
    Conclusion Plain = *F;
    if (Plain.Facts)
      Plain.Facts->Assumed = {};
    return std::tuple(
        Plain.Facts, Plain.refinement(),
        declare("", *F->Body, nullptr, Plain.Facts.value_or(HeapFacts())));
  };
  return all_of(drop_begin(All), [&](const Finding *F) {
    return Claims(F) == Claims(All.front());
  });
}

class Reporter {
public:
  Reporter(const Program &Whole, ArrayRef<Finding> All) : Whole(Whole) {
    // Hooks come first, as the rest may be built on them.
    for (const Finding &F : All)
      if (std::string Symbol = symbolOf(*F.Body); !Symbol.empty())
        ByName[{!F.Body->StandsFor, Symbol}].push_back(&F);
    for (const auto &[Key, Same] : ByName)
      propose(Key.second, Same);
    // Reading each entry back takes most of the time, and touches no IR.
    forEachIndex(Whole.Code.Threads, Proposals.size(), [&](size_t I) {
      if (Error Fault = detail::checkWritable(Proposals[I].Entry))
        Proposals[I].Fault = llvm::toString(std::move(Fault));
    });
    for (const auto &[Found, Entry, Fault] : Proposals)
      if (Fault)
        leaveOut(*Found, " is left out: a profile cannot hold it: " + *Fault);
      else
        addEntry(*Found, Entry);
  }

  /// Adds each function that has no entry, although it deals with the heap.
  void addRefusals(ArrayRef<Finding> All) {
    CauseTracer Tracer(Whole, All);
    for (const Namesakes &Same : make_second_range(ByName)) {
      const Finding &F = *Same.front();
      const Definition &D = *F.Body;
      if (F.Facts || D.IsKnown || !D.Summary ||
          (!D.F && !D.Summary->General.isOnHeap()))
        continue;
      if (D.Summary->General.isOnHeap() ||
          F.Refused.Why == Refusal::Cause::TooManyObjects ||
          F.Refused.Why == Refusal::Cause::TooManyPaths)
        Result.Refusals.push_back(
            {describe(F), D.F ? Tracer.ofFunction(F)
                              : Tracer.ofHook(*D.StandsFor->Calls.front())});
    }
  }

  InferredProfile Result;
  std::vector<detail::Entry> Entries;
  std::vector<detail::EntryNote> Notes;

private:
  struct Proposal {
    const Finding *Found;
    detail::Entry Entry;
    /// Why a profile cannot hold the entry.
    std::optional<std::string> Fault;
  };

  InferredFunction describe(const Finding &F) const {
    std::set<InstructionId> Through = F.Wraps;
    for (const Case &C : F.Facts || !F.Body->Summary
                             ? ArrayRef<Case>()
                             : ArrayRef<Case>(F.Body->Summary->General.Cases))
      for (MaybeInstruction Call : make_second_range(C.Calls))
        if (Call)
          Through.insert(*Call);
    std::set<std::string> Wraps;
    for (InstructionId Id : Through) {
      const Instruction &I = Whole.Code[Id];
      bool IsCall = isa<CallBase>(I) && !Whole.effectsOf(I).Becomes;
      std::string Symbol = IsCall ? symbolOf(cast<CallBase>(I)) : "a free list";
      Wraps.insert(Symbol.empty() ? "an indirect call" : Symbol);
    }
    for (const HookTarget &Target :
         F.Body->F ? ArrayRef<HookTarget>() : F.Body->StandsFor->Targets)
      Wraps.insert(Target.F->getName().str());
    auto [File, Line] = sourceLineOf(Whole.Code[F.Body->Id]);
    return {symbolOf(*F.Body),
            !F.Body->F,
            File.str(),
            Line,
            {Wraps.begin(), Wraps.end()}};
  }

  void leaveOut(const Finding &F, const Twine &Message) {
    Result.Warnings.push_back(
        (detail::inQuotes(symbolOf(*F.Body)) + Message).str());
    Result.Refusals.push_back({describe(F), {Result.Warnings.back() + "."}});
  }

  /// `local: true` speaks for every function of that name, anywhere. So where
  /// they disagree, this drops the statics. Returns false if no entry is left.
  bool settleDisagreement(StringRef Symbol, Namesakes &All) {
    const Finding &First = *All.front();
    bool Opaque = First.Body->hasBody() && Whole.Link.isOpaqueSymbol(Symbol);
    if (!Opaque && agree(All))
      return true;
    SmallVector<std::string, 2> Places;
    for (const Finding *F : All)
      Places.push_back(positionOf(Whole.Code[F->Body->Id]));
    if (Opaque)
      Places.emplace_back("and one without a body to rely on");
    erase_if(All, isStatic);
    bool Saved =
        First.Body->F && !All.empty() && All.front()->Facts && agree(All);
    leaveOut(First, Twine(Saved ? ": the static ones are" : " is") +
                        " left out, as the functions of that name disagree (" +
                        join(Places, ", ") + ")");
    return Saved;
  }

  void propose(StringRef Symbol, Namesakes All) {
    if (none_of(All, [](const Finding *F) { return F->Facts.has_value(); }) ||
        any_of(All, [](const Finding *F) { return F->Body->IsKnown; }) ||
        !settleDisagreement(Symbol, All))
      return;
    const auto *Unchanged = find_if_not(All, isRewritten);
    const Finding &F = Unchanged == All.end() ? *All.front() : **Unchanged;
    detail::Entry E;
    for (const Finding *Same : All) {
      if (!Same->Facts)
        continue;
      StringRef Assumed =
          Whole.Memory.joinSentences(E.Assumed, Same->Facts->Assumed);
      static_cast<HeapFacts &>(E) = *Same->Facts;
      E.Assumed = Assumed;
    }
    E.IsHook = !F.Body->F;
    E.Declaration = Whole.Memory.text(declare(Symbol, *F.Body, F.Body->F, E));
    if (E.Declaration.empty())
      return leaveOut(
          F, " is left out: a profile has no name for its result type");
    E.Symbols = Whole.Memory.names(Symbol);
    E.Local = any_of(All, isStatic);
    Proposals.push_back({&F, E, std::nullopt});
  }

  void addEntry(const Finding &F, detail::Entry E) {
    InferredFunction Own = describe(F);
    std::string Role = Own.IsHook ? "calls this hook"
                       : !Own.Wraps.empty()
                           ? "wraps " + printable(join(Own.Wraps, ", "))
                       : E.Lifetime == Lifetime::Arena ? "belongs to a pool"
                                                       : "says so itself";
    Entries.push_back(E);
    detail::EntryNote &Note = Notes.emplace_back();
    Note.Comments.push_back(positionOf(Whole.Code[F.Body->Id]) + ": " + Role);
    if (std::string Readable = detail::readableName(Own.Symbol);
        Readable != printable(Own.Symbol))
      Note.Comments.push_back(Readable);
    Note.CommentedOut = isRewritten(&F);
    if (Note.CommentedOut) {
      Note.Comments.push_back(std::string("Left off: ") + Rewritten);
      Result.Refusals.push_back({Own,
                                 {mention(Own.Symbol) + " is commented out: " +
                                  Rewritten + " Compile with -O0."}});
    } else {
      Result.Entries.push_back({Own,
                                E.Kind,
                                {E.Families.begin(), E.Families.end()},
                                E.Assumed.str()});
    }
    if (std::optional<HeapFacts> Case = F.refinement()) {
      Case->Local = E.Local;
      Case->Assumed = E.Assumed;
      static_cast<HeapFacts &>(E) = *Case;
      Entries.push_back(E);
      Notes.push_back({{}, isRewritten(&F)});
    }
  }

  const Program &Whole;
  std::map<std::pair<bool, std::string>, Namesakes> ByName;
  std::vector<Proposal> Proposals;
};

} // namespace

InferredProfile report(const Program &Whole, ArrayRef<Finding> All,
                       bool WithRefusals) {
  Reporter Out(Whole, All);
  if (WithRefusals)
    Out.addRefusals(All);
  detail::Profile Inferred;
  Inferred.Entries = Out.Entries;
  std::string Heading =
      "Wrappers that allocfn has inferred. Review them before use.";
  if (any_of(Out.Entries,
             [](const detail::Entry &E) { return !E.Assumed.empty(); }))
    Heading += "\nAn entry with 'assumed' is not proved: it rests on that "
               "sentence. Its calls\n"
               "are identified, but never matched or annotated. Check it, and "
               "delete the key.";
  Out.Result.Text = detail::writeProfile(Inferred, Heading, Out.Notes);
  return std::move(Out.Result);
}

Standing reportAlone(const Program &Whole, ArrayRef<Finding> Own) {
  Reporter Out(Whole, Own);
  Standing Found;
  for (const InferredEntry &E : Out.Result.Entries) {
    Found.Entry = detail::writeEntries(Out.Entries, Out.Notes);
    Found.Assumption = printable(E.Assumption);
  }
  for (const RefusedFunction &Left : Out.Result.Refusals)
    append_range(Found.Causes, Left.Reasons);
  return Found;
}

} // namespace allocfn::infer
