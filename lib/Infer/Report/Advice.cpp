// How much a profile covers, and how to cover more.

#include "Infer/Assume/Addresses.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/Report.h"
#include "Support/Source.h"

#include "llvm/Support/Format.h"

namespace allocfn::infer {

/// Returns the program's functions, with one copy of each inline one.
static std::vector<const Function *>
distinctFunctions(const Program &Whole, InferredProfile &Result) {
  StringSet<> Seen;
  std::set<StringRef> Twice;
  std::vector<const Function *> All;
  for (const Module &M : Whole.Code.all()) {
    for (const Function &F : M) {
      if (F.isDeclaration())
        continue;
      std::string Key =
          F.hasLocalLinkage() ? detail::placeInHeader(F) : F.getName().str();
      bool IsFirst = Key.empty() || Seen.insert(Key).second;
      if (IsFirst || F.hasExternalLinkage())
        All.push_back(&F);
      if (!IsFirst && F.hasExternalLinkage() && F.getName() != "main" &&
          !Whole.Link.bodyOf(F.getName()))
        Twice.insert(F.getName());
    }
  }
  // An archive beside its own objects would silently hide every wrapper.
  if (!Twice.empty())
    Result.Warnings.push_back(
        "the inputs have several bodies for " +
        counted(Twice.size(), "function") + ", such as " +
        mention(*Twice.begin()) +
        "; calls of those from other files are not followed");
  return All;
}

namespace {

struct SiteCount {
  size_t Allocations = 0, Frees = 0;

  std::string text() const {
    return counted(Allocations, "allocation site") + " and " +
           counted(Frees, "free");
  }
};

} // namespace

/// Counts the heap calls, and the assumed ones, that \p Profile and \p C
/// identify. As in `allocfn scan`, the calls inside allocators are left out.
static std::pair<SiteCount, SiteCount>
coverageOf(StringRef Profile, Config C, ArrayRef<const Function *> Callers,
           const Program &Whole, InferredProfile &Result) {
  if (!Profile.empty())
    handleAllErrors(C.addText(Profile, "the inferred profile"),
                    [&](const ErrorInfoBase &Fault) {
                      Result.Warnings.push_back(
                          StringRef(Fault.message()).split('\n').first.str());
                    });
  std::map<const Recognizer *, Recognizer> WithProfile;
  for (const Module &M : Whole.Code.all())
    WithProfile.try_emplace(&Whole.Code.recognizerFor(M), M, C);
  SiteCount All, Assumed;
  for (const HeapCall &Heap : collect<HeapCall>(
           Whole.Code.Threads, Callers, [&](const Function *F, auto &Found) {
             const Recognizer &R =
                 WithProfile.at(&Whole.Code.recognizerFor(*F->getParent()));
             size_t Before = Found.size();
             for (const CallBase &Call : callsIn(*F, Whole))
               if (std::optional<HeapCall> Own = R.identify(Call))
                 Found.push_back(*Own);
             if (Found.size() > Before && R.isHeapFunction(*F))
               Found.erase(Found.begin() + Before, Found.end());
           })) {
    bool Makes = Heap.kind() == Kind::Alloc || Heap.kind() == Kind::Realloc;
    ++(Makes ? All.Allocations : All.Frees);
    (Makes ? Assumed.Allocations : Assumed.Frees) += !Heap.assumption().empty();
  }
  return {All, Assumed};
}

/// Names the shipped libraries that are off, and of which the program defines
/// several functions. One name alone is often chance.
static void nameLibraries(ArrayRef<const Function *> Defined,
                          const Program &Whole, raw_ostream &Out) {
  std::map<std::string, std::set<StringRef>> ByLibrary;
  for (const auto &[Library, Symbol] :
       collect<std::pair<std::string, StringRef>>(
           Whole.Code.Threads, Defined, [&](const Function *F, auto &Found) {
             if (F->hasLocalLinkage())
               return;
             Explanation Why =
                 Whole.Code.recognizerFor(*F->getParent()).explainFunction(*F);
             if (Why.verdict() == Verdict::NotEnabled &&
                 !Why.suggestedLibrary().empty())
               Found.emplace_back(Why.suggestedLibrary().str(), F->getName());
           }))
    ByLibrary[Library].insert(Symbol);
  for (const auto &[Library, Symbols] : ByLibrary)
    if (Symbols.size() > 1)
      Out << "The program defines " << counted(Symbols.size(), "function")
          << " of the shipped library '" << Library
          << "' with their exact prototypes, such as "
          << mention(*Symbols.begin())
          << ". If they are that library's, add --use " << Library << ".\n";
}

static std::string evidenceFor(const Candidate &Root) {
  SmallVector<std::string, 3> Parts;
  for (auto [Count, What] : {std::pair{Root.Sized, " used at the size given"},
                             std::pair{Root.Written, " written first"},
                             std::pair{Root.Freed, " freed"}})
    if (Count > 0)
      Parts.push_back(utostr(Count) + What);
  return join(Parts, ", ");
}

void advise(const Program &Whole, ArrayRef<Finding> All,
            const LibraryInternals &Hidden, const Config &C,
            const InferredProfile *WithAssume, InferredProfile &Result) {
  constexpr size_t MostShown = 5;
  std::vector<const Function *> Callers = distinctFunctions(Whole, Result);
  auto Covered = [&](StringRef Profile) {
    return coverageOf(Profile, C, Callers, Whole, Result);
  };
  raw_string_ostream Out(Result.Advice);
  auto [Now, Assumed] = Covered(Result.Text);
  SiteCount Before = Covered("").first;
  Out << "This profile covers " << Now.text() << " (without it, "
      << Before.Allocations << " and " << Before.Frees << ").\n";
  if (!WithAssume || Assumed.Allocations + Assumed.Frees > 0)
    Out << "Of those, " << Assumed.text() << " are assumed.\n";
  if (WithAssume && WithAssume->Entries.size() == Result.Entries.size())
    Out << "--assume would add nothing.\n";
  else if (WithAssume)
    Out << "With --assume it would cover "
        << Covered(WithAssume->Text).first.text() << ".\n";

  nameLibraries(Callers, Whole, Out);
  std::vector<Candidate> Likely = findCandidates(Whole, All, Hidden, Callers);
  if (!Likely.empty())
    Out << "These look like allocators, and get no entry even with --assume. "
           "--why NAME drafts one:\n";
  for (const Candidate &Root :
       ArrayRef<Candidate>(Likely).take_front(MostShown))
    Out << right_justify(counted(Root.Calls, "call"), 12) << "  " << Root.Name
        << ": " << evidenceFor(Root) << "\n";
}

} // namespace allocfn::infer
