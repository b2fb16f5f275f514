#include "Infer/Why.h"

#include "Infer/Causes.h"
#include "Infer/Lookup.h"
#include "Infer/Mentions.h"
#include "Infer/Report.h"
#include "Infer/Template.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

namespace {

/// What one round of inference makes of one symbol.
struct Standing {
  /// As the profile has it, or empty.
  std::string Entry;
  /// The sentence of that entry, if it is assumed.
  std::string Assumption;
  /// Why it, or some function of its name, is not in the profile.
  std::vector<std::string> Causes;
};

} // namespace

/// Returns the function that best shows the prototype: a body, if there is one.
static const Function *prototypeOf(const Named &Subject) {
  const Function *Best = nullptr;
  for (const GlobalValue *Global : Subject.Functions)
    if (const auto *F = dyn_cast<Function>(Global);
        F && (!Best || (Best->isDeclaration() && !F->isDeclaration())))
      Best = F;
  return Best;
}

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
    if (auto Heap = Whole.recognizerFor(*Call->getModule()).identify(*Call))
      return From(*Heap);
  for (const GlobalValue *Global : Subject.Functions) {
    const auto *F = dyn_cast<Function>(Global);
    if (!F || !Whole.isKnown(*F))
      continue;
    const Recognizer &R = Whole.recognizerFor(*F->getParent());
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
  const Function *F = prototypeOf(Subject);
  if (!F || !Own.empty() || !Result.Causes.empty())
    return;
  Result.Causes.push_back(mention(Subject.Symbol) + " " +
                          whyNotAnalysed(*F, Whole) + ".");
  if (Explanation Why =
          Whole.recognizerFor(*F->getParent()).explainFunction(*F);
      !Why.suggestedLibrary().empty())
    Result.Causes.push_back("It fits a shipped library: add --use " +
                            Why.suggestedLibrary().str() + ".");
}

static Standing standingOf(const Named &Subject, const Program &Whole,
                           ArrayRef<Finding> All, CauseTracer &Tracer) {
  // An entry for a struct's field is inferred under the most specific slot.
  std::set<std::string> Symbols{Subject.Symbol};
  for (const CallBase *Call : Subject.HookCalls)
    Symbols.insert(slotOf(*Call));
  Findings Own;
  for (const Finding &F : All)
    if (Symbols.count(F.symbol().str()) &&
        (F.Body->StandsFor != nullptr) == Subject.Functions.empty())
      Own.push_back(F);

  Standing Result;
  InferredProfile Written = report(Whole, Own);
  Result.Entry = entriesIn(Written.Text).str();
  if (StringRef(Written.Text).contains("\nfunctions: []") &&
      !Result.Entry.empty()) {
    Result.Entry.clear();
    Result.Causes.push_back(
        mention(Subject.Symbol) +
        " is commented out: the optimizer has changed its calling convention, "
        "and so perhaps its parameters. Compile with -O0.");
  }
  for (const std::string &Warning : Written.Warnings)
    Result.Causes.push_back(Warning + ".");
  for (const Finding &F : Own) {
    if (F.Facts && !F.Facts->Assumed.empty())
      Result.Assumption = detail::printable(F.Facts->Assumed);
    if (!F.Facts)
      append_range(Result.Causes,
                   F.Body->StandsFor
                       ? Tracer.ofHook(*F.Body->StandsFor->Calls.front())
                       : Tracer.ofFunction(F));
  }
  if (Own.empty() && !Subject.HookCalls.empty())
    append_range(Result.Causes, Tracer.ofHook(*Subject.HookCalls.front()));
  noteUnanalysed(Subject, Own, Whole, Result);
  return Result;
}

static std::vector<Standing> standingsOf(ArrayRef<Named> Subjects,
                                         const Program &Whole,
                                         ArrayRef<Finding> All) {
  CauseTracer Tracer(Whole, All);
  std::vector<Standing> Result;
  for (const Named &Subject : Subjects)
    Result.push_back(standingOf(Subject, Whole, All, Tracer));
  return Result;
}

static void printCauses(raw_ostream &Out, const Standing &Found) {
  // Each copy of an inline function has the same causes.
  StringSet<> Shown;
  for (const std::string &Line : Found.Causes)
    if (Shown.insert(Line).second)
      Out << "  " << Line << "\n";
}

static void printTemplate(raw_ostream &Out, const Named &Subject,
                          const Program &Whole) {
  const Function *F = prototypeOf(Subject);
  if (!F && Subject.HookCalls.empty())
    return;
  Expected<std::string> Text =
      F ? templateFor(*F, Whole)
        : templateForHook(Subject.Symbol, *Subject.HookCalls.front(), Whole);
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
    return printTemplate(Out, Subject, Whole);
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
                          ? prototypeOf(Subject)
                          : Subject.HookCalls.front()->getFunction();
  return F && !F->isDeclaration() && !F->getSubprogram();
}

Expected<std::string> explainName(Program &Whole, StringRef Name,
                                  Assuming Mode) {
  // Inference adds functions and declarations, so this comes first.
  Expected<std::vector<Named>> Subjects = lookUp(Name, Whole);
  if (!Subjects)
    return Subjects.takeError();
  // The summaries change with the assumptions, and so do the causes.
  Findings All = findAllocators(Whole);
  std::vector<Standing> Proved = standingsOf(*Subjects, Whole, All);
  All = assumeMore(Whole, std::move(All));
  std::vector<Standing> Assumed = standingsOf(*Subjects, Whole, All);

  std::string Text;
  raw_string_ostream Out(Text);
  ListSeparator Gap("\n");
  for (auto [Subject, Without, With] : zip(*Subjects, Proved, Assumed)) {
    Out << StringRef(Gap) << (Subject.HookCalls.empty() ? "" : "The hook ")
        << mention(Subject.Symbol) << " ";
    if (std::string Known = whyKnown(Subject, Whole); !Known.empty())
      Out << Known << "\n";
    else
      printStanding(Out, Subject, Without, With, Mode, Whole);
  }
  if (any_of(*Subjects, lacksLines))
    Out << "\n# For source lines, compile with -g.\n";
  return Out.str();
}

} // namespace allocfn::infer
