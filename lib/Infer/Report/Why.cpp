// `allocfn infer --why`: says why a function or a hook is or is not an entry.

#include "Infer/Report/Causes.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/Report.h"
#include "Infer/Report/Signature.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

/// Returns why inference leaves \p Subject to the configuration, or nothing.
static std::string whyKnown(const Named &Subject, const Program &Whole) {
  auto From = [](const HeapFunction &Heap) {
    return "already has an entry, from " + detail::inQuotes(Heap.source()) +
           ": " + toString(Heap.kind()).str() +
           (Heap.family().empty()
                ? ""
                : ", family " + detail::printable(Heap.family())) +
           (Heap.assumption().empty()
                ? "."
                : ". It is assumed: " + detail::printable(Heap.assumption()));
  };
  for (const CallBase *Call : Subject.HookCalls)
    if (auto Heap =
            Whole.Code.recognizerFor(*Call->getModule()).identify(*Call))
      return From(*Heap);
  for (const GlobalValue *Global : Subject.Functions) {
    const auto *F = dyn_cast<Function>(Global);
    if (!F || !Whole.Link.isKnown(*F))
      continue;
    const Recognizer &R = Whole.Code.recognizerFor(*F->getParent());
    if (std::optional<HeapFunction> Heap = R.identifyFunction(*F))
      return From(*Heap);
    Explanation Why = R.explainFunction(*F);
    return "is not inferred, as the configuration speaks of it [" +
           toString(Why.verdict()).str() + "]: " + Why.message() + ".";
  }
  return "";
}

/// Returns the body whose entry \p Global shares as an alias, or null.
static const Function *bodyBehind(const GlobalValue &Global,
                                  const Program &Whole) {
  const auto *Alias = dyn_cast<GlobalAlias>(&Global);
  return Alias ? bodySharedBy(*Alias, Whole) : nullptr;
}

/// Adds the causes for the functions that inference has not looked into.
static void noteUnanalysed(const Named &Subject, ArrayRef<Finding> Own,
                           const Program &Whole, Standing &Result) {
  for (const GlobalValue *Global : Subject.Functions) {
    const auto *F = dyn_cast<Function>(Global);
    if (const Function *Body = bodyBehind(*Global, Whole))
      Result.Causes.insert(Result.Causes.begin(),
                           mention(Subject.Symbol) + " is an alias of " +
                               mention(Body->getName()) + ".");
    else if (!F)
      Result.Causes.push_back(
          mention(Subject.Symbol) +
          " is an ifunc, or an alias that is static, may be replaced by the "
          "linker, or does not share the prototype of an analysed body.");
    else if (!F->isDeclarationForLinker() &&
             none_of(Own, [&](const Finding &N) { return N.Body->F == F; }))
      Result.Causes.push_back(positionOf(*F) + ": " + mention(Subject.Symbol) +
                              " " + whyNotAnalysed(*F, Whole) + ".");
  }
  const Function *F = Subject.prototype();
  if (!F || !Result.Entry.empty())
    return;
  if (Own.empty() && Result.Causes.empty())
    Result.Causes.push_back(mention(Subject.Symbol) + " " +
                            whyNotAnalysed(*F, Whole) + ".");
  if (Explanation Why =
          Whole.Code.recognizerFor(*F->getParent()).explainFunction(*F);
      !Why.suggestedLibrary().empty())
    Result.Causes.push_back("It fits a shipped library: add --use " +
                            Why.suggestedLibrary().str() + ".");
}

/// Adds a cause if the walks back from some pointer in \p F are cut short.
static void noteLongWalk(const Function &F, Standing &Result) {
  auto IsTooFar = [](const Value *V) {
    return V->getType()->isPointerTy() && hasTooManyInputs(*V);
  };
  for (const Instruction &I : instructions(F))
    if (isa<ReturnInst, StoreInst, CallBase>(I) &&
        any_of(I.operands(), IsTooFar))
      return Result.Causes.push_back(
          positionOf(I) + ": " + mention(F.getName()) +
          " has a pointer that comes from more values than inference follows.");
}

static Standing standingOf(const Named &Subject, const Program &Whole,
                           ArrayRef<Finding> All, const CauseTracer &Tracer) {
  // An entry for a struct's field is inferred under the most specific slot.
  std::set<std::string> Symbols{Subject.Symbol};
  for (const CallBase *Call : Subject.HookCalls)
    Symbols.insert(symbolOf(*Call));
  SmallPtrSet<const Function *, 1> Aliased;
  for (const GlobalValue *Global : Subject.Functions)
    if (const Function *Body = bodyBehind(*Global, Whole))
      Aliased.insert(Body);
  Findings Own;
  for (const Finding &F : All)
    if (Aliased.contains(F.Body->F) ||
        (Symbols.count(symbolOf(*F.Body)) &&
         (F.Body->StandsFor != nullptr) == Subject.Functions.empty()))
      Own.push_back(F);

  Standing Result = reportAlone(Whole, Own);
  for (const Finding &F : Own) {
    if (F.Facts)
      continue;
    append_range(Result.Causes, Tracer.of(F));
    if (F.Body->F)
      noteLongWalk(*F.Body->F, Result);
  }
  if (Own.empty() && !Subject.HookCalls.empty())
    append_range(Result.Causes, Tracer.ofHook(*Subject.HookCalls.front()));
  noteUnanalysed(Subject, Own, Whole, Result);
  return Result;
}

Expected<Explainer> Explainer::create(StringRef Name, const Program &Whole) {
  Explainer New{Whole};
  if (!Name.empty())
    if (Error Fault = lookUp(Name, Whole).moveInto(New.Subjects))
      return Fault;
  return New;
}

void Explainer::note(ArrayRef<Finding> All, Assuming Mode) {
  CauseTracer Tracer(Whole, Subjects.empty() ? ArrayRef<Finding>() : All);
  for (const Named &Subject : Subjects)
    (Mode == Assuming::Yes ? Assumed : Proved)
        .push_back(standingOf(Subject, Whole, All, Tracer));
}

static void printCauses(raw_ostream &Out, const Standing &Found) {
  // Each copy of an inline function has the same causes.
  StringSet<> Shown;
  for (const std::string &Line : Found.Causes)
    if (Shown.insert(Line).second)
      Out << "  " << Line << "\n";
}

static void printDraft(raw_ostream &Out, ArrayRef<const Named *> Alike,
                       const Program &Whole) {
  if (!Alike.front()->prototype() && Alike.front()->HookCalls.empty())
    return;
  Expected<std::string> Text = draftFor(Alike, Whole);
  if (!Text)
    Out << "There is no draft of an entry: " << llvm::toString(Text.takeError())
        << ".\n";
  else
    Out << "\nAn entry must be true of every call. If one is, fill in this "
           "draft, put it\n"
           "under 'functions:' in a profile, and pass that with --config:\n\n"
        << *Text;
}

static void printStanding(raw_ostream &Out, ArrayRef<const Named *> Alike,
                          const Standing &Proved, const Standing &Assumed,
                          Assuming Mode, const Program &Whole) {
  const Standing &Shown =
      Mode == Assuming::No && !Proved.Entry.empty() ? Proved : Assumed;
  if (Shown.Entry.empty() && !Proved.Entry.empty()) {
    Out << "is an entry only without --assume.\n";
    printCauses(Out, Assumed);
    Out << "\n" << Proved.Entry;
    return;
  }
  if (Shown.Entry.empty()) {
    Out << "is not an entry, with or without --assume.\n";
    printCauses(Out, Assumed);
    return printDraft(Out, Alike, Whole);
  }
  if (Proved.Entry.empty()) {
    Out << "is an entry only with --assume. It is not proved:\n";
    printCauses(Out, Proved);
  } else {
    Out << (Shown.Assumption.empty() ? "is an entry: it is proved.\n"
                                     : "is an entry, and is assumed.\n");
    printCauses(Out, Shown);
  }
  if (!Shown.Assumption.empty())
    Out << "It rests on this: " << Shown.Assumption << "\n";
  Out << "\n" << Shown.Entry;
}

static bool lacksLines(const Named &Subject) {
  const Function *F = Subject.HookCalls.empty()
                          ? Subject.prototype()
                          : Subject.HookCalls.front()->getFunction();
  return F && !F->isDeclaration() && !F->getSubprogram();
}

/// Returns \p Found without the names in it, which differ between the instances
/// of a template. Without lines, so do the files.
static std::string outlineOf(const Standing &Found, bool HasLines) {
  std::set<std::string> Lines;
  for (StringRef Cause : Found.Causes) {
    if (!HasLines && Cause.contains(": '"))
      Cause = Cause.substr(Cause.find(": '"));
    std::string Line;
    bool IsQuoted = false;
    for (StringRef Piece : split(Cause, '\''))
      if (!std::exchange(IsQuoted, !IsQuoted))
        Line += Piece;
    Lines.insert(Line);
  }
  return itostr(Found.Entry.empty()) + itostr(Found.Assumption.empty()) +
         join(Lines, "\n");
}

/// Returns the first of the standings \p Which, with the entries of them all.
static Standing mergeStandings(ArrayRef<Standing> All, ArrayRef<size_t> Which,
                               const Program &Whole) {
  Standing Merged = All[Which.front()];
  for (size_t I : Which.drop_front())
    append_range(Merged.Own, All[I].Own);
  if (Which.size() > 1 && !Merged.Entry.empty())
    Merged.Entry = reportAlone(Whole, Merged.Own).Entry;
  return Merged;
}

std::vector<SmallVector<size_t, 1>>
Explainer::groupSubjects(const LibraryInternals &Hidden) const {
  std::vector<SmallVector<size_t, 1>> Groups;
  StringMap<size_t> ByAnswer;
  for (size_t I = 0; I < Subjects.size(); ++I) {
    size_t Place = Groups.size();
    if (const Function *F = Subjects[I].prototype(); F && isInstance(*F)) {
      bool HasLines = F->getSubprogram() != nullptr;
      std::string Answer[] = {plainNameOf(*F),
                              prototypeOf({F}, {}, Whole),
                              itostr(F->hasLocalLinkage()),
                              itostr(Hidden.contains(F->getName())),
                              whyKnown(Subjects[I], Whole),
                              outlineOf(Proved[I], HasLines),
                              outlineOf(Assumed[I], HasLines)};
      Place = ByAnswer
                  .try_emplace(join(std::begin(Answer), std::end(Answer), "\n"),
                               Place)
                  .first->second;
    }
    if (Place == Groups.size())
      Groups.emplace_back();
    Groups[Place].push_back(I);
  }
  return Groups;
}

std::string Explainer::text(Assuming Mode,
                            const LibraryInternals &Hidden) const {
  std::string Text;
  raw_string_ostream Out(Text);
  ListSeparator Gap("\n");
  std::vector<SmallVector<size_t, 1>> Groups = groupSubjects(Hidden);
  // The standard library has an `allocate` too, and is not what was meant.
  bool HasOwn = any_of(Subjects, [&](const Named &Subject) {
    return !Hidden.contains(Subject.Symbol);
  });
  std::set<std::string> Skipped;
  for (ArrayRef<size_t> Group : Groups) {
    const Named &Subject = Subjects[Group.front()];
    bool IsHidden = Hidden.contains(Subject.Symbol);
    if (IsHidden && HasOwn) {
      Skipped.insert(plainNameOf(*Subject.prototype()));
      continue;
    }
    Out << StringRef(Gap);
    if (IsHidden)
      Out << "# The profile leaves this out: only the standard library calls "
             "it.\n";
    if (Group.size() > 1)
      Out << "For " << counted(Group.size(), "instance") << " of '"
          << plainNameOf(*Subject.prototype()) << "' the answer is the same.\n";
    Out << (Subject.HookCalls.empty() ? "" : "The hook ")
        << mention(Subject.Symbol) << " ";
    SmallVector<const Named *, 1> Alike;
    for (size_t I : Group)
      Alike.push_back(&Subjects[I]);
    if (std::string Known = whyKnown(Subject, Whole); !Known.empty())
      Out << Known << "\n";
    else
      printStanding(Out, Alike, mergeStandings(Proved, Group, Whole),
                    mergeStandings(Assumed, Group, Whole), Mode, Whole);
  }
  if (!Skipped.empty())
    Out << "\n# Not shown, as only the standard library calls them: "
        << join(Skipped, ", ") << ".\n";
  if (any_of(Subjects, lacksLines))
    Out << "\n# For source lines, compile with -g.\n";
  if (Whole.AssumptionsWereCutShort)
    Out << "\nThe search for assumptions has met its limit of rounds, so what "
           "builds on very many others is not found.\n";
  return Out.str();
}

} // namespace allocfn::infer
