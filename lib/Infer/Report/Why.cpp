// `allocfn infer --why`: says why a function or a hook is or is not an entry.

#include "Infer/Report/Causes.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/Report.h"
#include "Support/Text.h"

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

/// Adds the causes for the functions that inference has not looked into.
static void noteUnanalysed(const Named &Subject, ArrayRef<Finding> Own,
                           const Program &Whole, Standing &Result) {
  for (const GlobalValue *Global : Subject.Functions) {
    const auto *F = dyn_cast<Function>(Global);
    if (!F)
      Result.Causes.push_back(
          mention(Subject.Symbol) +
          " is an alias or an ifunc, which is not inferred.");
    else if (!F->isDeclarationForLinker() &&
             none_of(Own, [&](const Finding &N) { return N.Body->F == F; }))
      Result.Causes.push_back(positionOf(*F) + ": " + mention(Subject.Symbol) +
                              " " + whyNotAnalysed(*F, Whole) + ".");
  }
  const Function *F = Subject.prototype();
  if (!F || !Own.empty() || !Result.Causes.empty())
    return;
  Result.Causes.push_back(mention(Subject.Symbol) + " " +
                          whyNotAnalysed(*F, Whole) + ".");
  if (Explanation Why =
          Whole.Code.recognizerFor(*F->getParent()).explainFunction(*F);
      !Why.suggestedLibrary().empty())
    Result.Causes.push_back("It fits a shipped library: add --use " +
                            Why.suggestedLibrary().str() + ".");
}

static Standing standingOf(const Named &Subject, const Program &Whole,
                           ArrayRef<Finding> All, CauseTracer &Tracer) {
  // An entry for a struct's field is inferred under the most specific slot.
  std::set<std::string> Symbols{Subject.Symbol};
  for (const CallBase *Call : Subject.HookCalls)
    Symbols.insert(symbolOf(*Call));
  Findings Own;
  for (const Finding &F : All)
    if (Symbols.count(symbolOf(*F.Body)) &&
        (F.Body->StandsFor != nullptr) == Subject.Functions.empty())
      Own.push_back(F);

  Standing Result = reportAlone(Whole, Own);
  for (const Finding &F : Own)
    if (!F.Facts)
      append_range(Result.Causes,
                   F.Body->StandsFor
                       ? Tracer.ofHook(*F.Body->StandsFor->Calls.front())
                       : Tracer.ofFunction(F));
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

static void printDraft(raw_ostream &Out, const Named &Subject,
                       const Program &Whole) {
  if (!Subject.prototype() && Subject.HookCalls.empty())
    return;
  Expected<std::string> Text = draftFor(Subject, Whole);
  if (!Text)
    Out << "There is no draft of an entry: " << llvm::toString(Text.takeError())
        << ".\n";
  else
    Out << "\nAn entry must be true of every call. If one is, fill in this "
           "draft, put it\n"
           "under 'functions:' in a profile, and pass that with --config:\n\n"
        << *Text;
}

static void printStanding(raw_ostream &Out, const Named &Subject,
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
    return printDraft(Out, Subject, Whole);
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

std::string Explainer::text(Assuming Mode) const {
  std::string Text;
  raw_string_ostream Out(Text);
  ListSeparator Gap("\n");
  for (auto [Subject, Without, With] : zip(Subjects, Proved, Assumed)) {
    Out << StringRef(Gap) << (Subject.HookCalls.empty() ? "" : "The hook ")
        << mention(Subject.Symbol) << " ";
    if (std::string Known = whyKnown(Subject, Whole); !Known.empty())
      Out << Known << "\n";
    else
      printStanding(Out, Subject, Without, With, Mode, Whole);
  }
  if (any_of(Subjects, lacksLines))
    Out << "\n# For source lines, compile with -g.\n";
  return Out.str();
}

} // namespace allocfn::infer
