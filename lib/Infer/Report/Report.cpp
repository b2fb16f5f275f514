#include "Infer/Report/Report.h"

#include "Infer/IR/Slots.h"
#include "Infer/IR/Threads.h"
#include "Infer/Report/Causes.h"
#include "Infer/Report/Layout.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Report/Signature.h"
#include "Infer/Report/SourceTypes.h"
#include "Recognizer/Rules.h"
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
/// also drop, split or reorder. But a front end such as Zig's gives that
/// convention itself, and the optimizer needs to see every call.
bool isRewritten(const Finding *F) {
  const Function *Body = F->Body->F;
  return Body && Body->hasLocalLinkage() &&
         (Body->getCallingConv() == CallingConv::Fast ||
          Body->getCallingConv() == CallingConv::Cold) &&
         !Body->hasAddressTaken() && !hasSourceParameters(*Body);
}

constexpr const char *Rewritten = "the optimizer has changed its calling "
                                  "convention, and so perhaps its parameters.";

/// What they rest on does not count, as one entry can rest on all of that.
bool agree(const Namesakes &All, const Program &Whole) {
  auto Claims = [&](const Finding *F) {
    Conclusion Plain = *F;
    if (Plain.Facts)
      Plain.Facts->Assumed = {};
    return std::tuple(Plain.Facts, Plain.refinement(),
                      prototypeOf(Declared::of(*F->Body),
                                  Plain.Facts.value_or(HeapFacts()), Whole));
  };
  return all_of(drop_begin(All), [&](const Finding *F) {
    return Claims(F) == Claims(All.front());
  });
}

/// Returns true if \p F has no entry, although it deals with the heap.
bool isRefused(const Finding &F) {
  const Definition &D = *F.Body;
  return !F.Facts && !D.IsKnown && D.Summary &&
         (D.Summary->General.isOnHeap() ||
          (D.F && (F.Refused.Why == Refusal::Cause::TooManyObjects ||
                   F.Refused.Why == Refusal::Cause::TooManyPaths)));
}

/// Returns why a profile cannot hold \p Proposed, if it cannot.
std::optional<std::string> findFault(const Accepted &Proposed,
                                     StringRef Prototype) {
  detail::Entry E;
  static_cast<HeapFacts &>(E) = Proposed.Facts;
  E.IsHook = Proposed.Described.IsHook;
  StringRef Symbol = Proposed.Described.Symbol;
  E.Symbols = Symbol;
  std::string Declaration = Prototype.str();
  E.Declaration =
      Declaration.insert(Prototype.find('('), E.IsHook ? "(*f)" : "f");
  if (Error Fault = detail::checkWritable(E))
    return llvm::toString(std::move(Fault));
  return std::nullopt;
}

class Reporter {
public:
  /// Says nothing of the functions in \p Hidden, if that is given.
  Reporter(const Program &Whole, ArrayRef<Finding> All,
           const LibraryInternals *Hidden)
      : Whole(Whole) {
    // Hooks come first, as the rest may be built on them.
    for (auto &[Symbol, F] : collect<std::pair<std::string, const Finding *>>(
             Whole.Code.Threads, All, [&](const Finding &Next, auto &Found) {
               if (std::string Own = symbolOf(*Next.Body);
                   !Own.empty() && !(Hidden && Hidden->contains(Own)))
                 Found.emplace_back(std::move(Own), &Next);
             }))
      ByName[{!F->Body->StandsFor, std::move(Symbol)}].push_back(F);
    for (const Hook &H : Whole.hooks())
      for (const detail::Slot &Slot : slotsOfCallee(*H.Calls.front()).Slots)
        if (Slot != H.Slot)
          OtherHooksIn[Slot.spell().str().str()].push_back(&H);
    for (const auto &[Key, Same] : ByName)
      propose(Key.second, Same);
    proposeAliases();
    // Reading each entry back takes most of the time, and touches no IR.
    forEachIndex(Whole.Code.Threads, Proposals.size(), [&](size_t I) {
      Proposals[I].Fault =
          findFault(Proposals[I].Entry, Proposals[I].Prototype);
    });
    for (auto &[Entry, Prototype, Fault] : Proposals)
      if (Fault)
        leaveOut(*Entry.Copies.front(),
                 " is left out: a profile cannot hold it: " + *Fault);
      else
        accept(std::move(Entry));
  }

  void addRefusals(ArrayRef<Finding> All) {
    const CauseTracer Tracer(Whole, All);
    auto Groups = to_vector<0>(make_second_range(ByName));
    append_range(Result.Refusals,
                 collect<RefusedFunction>(
                     Whole.Code.Threads, Groups,
                     [&](const Namesakes &Same, auto &Found) {
                       const Finding &F = *Same.front();
                       if (isRefused(F))
                         Found.push_back({describe(F), Tracer.of(F)});
                     }));
  }

  InferredProfile Result;
  std::vector<Accepted> Entries;

private:
  struct Proposal {
    Accepted Entry;
    std::string Prototype;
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
      std::string Symbol = IsCall ? symbolOf(cast<CallBase>(I))
                           : Whole.effectsOf(I).IsBuffer ? "a buffer"
                                                         : "a free list";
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
    if (!Opaque && agree(All, Whole))
      return true;
    SmallVector<std::string, 2> Places;
    for (const Finding *F : All)
      Places.push_back(positionOf(Whole.Code[F->Body->Id]));
    if (Opaque)
      Places.emplace_back("and one without a body to rely on");
    erase_if(All, isStatic);
    bool Saved = First.Body->F && !All.empty() && All.front()->Facts &&
                 agree(All, Whole);
    leaveOut(First, Twine(Saved ? ": the static ones are" : " is") +
                        " left out, as the functions of that name disagree (" +
                        join(Places, ", ") + ")");
    return Saved;
  }

  /// An entry for a struct's slot also answers for each variable of a struct of
  /// that name, such as another instance of a template, unless the variable has
  /// an entry. Returns a function that only such a variable holds, or null.
  const Function *findStranger(StringRef Symbol, const Namesakes &All) const {
    auto IsOwn = [&](const HookTarget &Other) {
      return any_of(All, [&](const Finding *F) {
        return any_of(F->Body->StandsFor->Targets, [&](const HookTarget &Own) {
          return Own.F->getName() == Other.F->getName();
        });
      });
    };
    for (const Hook *H : OtherHooksIn.lookup(Symbol))
      if (!H->Slot || !H->IsLinked || !classify(*H->Joined, Whole.Memory).Facts)
        for (const HookTarget &Target : H->Targets)
          if (!Target.IsFallback && !IsOwn(Target))
            return Target.F;
    return nullptr;
  }

  void propose(StringRef Symbol, Namesakes All) {
    if (none_of(All, [](const Finding *F) { return F->Facts.has_value(); }) ||
        any_of(All, [](const Finding *F) { return F->Body->IsKnown; }) ||
        !settleDisagreement(Symbol, All))
      return;
    erase_if(All, [](const Finding *F) { return !F->Facts; });
    if (const Function *Other =
            All.front()->Body->F ? nullptr : findStranger(Symbol, All))
      return leaveOut(*All.front(), " is left out, as another struct of that "
                                    "name holds " +
                                        mention(Other->getName()));
    // An assumption about a static must not weaken a proved external function.
    auto IsProved = [](const Finding *F) {
      return F->Facts && F->Facts->Assumed.empty();
    };
    if (any_of(All,
               [&](const Finding *F) { return !isStatic(F) && IsProved(F); }) &&
        !all_of(All, IsProved))
      erase_if(All, isStatic);
    if (auto *Unchanged = find_if_not(All, isRewritten); Unchanged != All.end())
      std::iter_swap(All.begin(), Unchanged);
    const Finding &F = *All.front();
    HeapFacts Facts = F.Facts.value_or(HeapFacts());
    for (const Finding *Same : drop_begin(All))
      if (const std::optional<HeapFacts> &Other = Same->Facts)
        Facts.Assumed =
            Whole.Memory.joinSentences(Facts.Assumed, Other->Assumed);
    Facts.Local = any_of(All, isStatic);
    std::string Prototype = prototypeOf(Declared::of(*F.Body), Facts, Whole);
    if (Prototype.empty())
      return leaveOut(
          F, " is left out: a profile has no name for its result type");
    Proposals.push_back(
        {{All, describe(F), Facts, isRewritten(&F) ? Rewritten : ""},
         Prototype,
         std::nullopt});
  }

  /// Other files call a body by its alias, as they do a C++ destructor. In its
  /// own file, an alias is looked up under the body's name anyway.
  void proposeAliases() {
    for (const Module &M : Whole.Code.all())
      for (const GlobalAlias &Alias : M.aliases()) {
        const Finding *F = findingOf(Alias);
        if (!F || !F->Facts || F->Body->IsKnown)
          continue;
        HeapFacts Facts = *F->Facts;
        Facts.Local = false;
        InferredFunction Described = describe(*F);
        Described.Symbol = Alias.getName().str();
        if (std::string Prototype =
                prototypeOf(Declared::of(*F->Body), Facts, Whole);
            !Prototype.empty())
          Proposals.push_back(
              {{{F}, Described, Facts, ""}, Prototype, std::nullopt});
      }
    sort(Proposals, [](const Proposal &A, const Proposal &B) {
      const InferredFunction &L = A.Entry.Described, &R = B.Entry.Described;
      return std::tie(R.IsHook, L.Symbol) < std::tie(L.IsHook, R.Symbol);
    });
  }

  const Finding *findingOf(const GlobalAlias &Alias) const {
    const Function *Body = bodySharedBy(Alias, Whole);
    auto Same =
        Body ? ByName.find({true, Body->getName().str()}) : ByName.end();
    if (Same != ByName.end())
      for (const Finding *F : Same->second)
        if (F->Body->F == Body)
          return F;
    return nullptr;
  }

  void accept(Accepted Entry) {
    if (!Entry.LeftOff.empty())
      Result.Refusals.push_back({Entry.Described,
                                 {mention(Entry.Described.Symbol) +
                                  " is commented out: " + Entry.LeftOff.str() +
                                  " Compile with -O0 and -g."}});
    Entries.push_back(std::move(Entry));
  }

  const Program &Whole;
  std::map<std::pair<bool, std::string>, Namesakes> ByName;
  /// By a slot, the hooks that are in it and go by another, or by none.
  StringMap<SmallVector<const Hook *, 1>> OtherHooksIn;
  std::vector<Proposal> Proposals;
};

} // namespace

const Function *bodySharedBy(const GlobalAlias &Alias, const Program &Whole) {
  const Function *Body = Whole.Link.bodyOf(Alias);
  const auto *Type = dyn_cast<FunctionType>(Alias.getValueType());
  const Recognizer &R = Whole.Code.recognizerFor(*Alias.getParent());
  bool Shares = Body && Type && isAlike(*Type, *Body->getFunctionType()) &&
                Whole.Link.bodyOf(Alias.getName()) == Body &&
                detail::Rules::of(R).resolve(nullptr, &Alias).Listed.isEmpty();
  return Shares ? Body : nullptr;
}

InferredProfile report(const Program &Whole, ArrayRef<Finding> All,
                       const LibraryInternals &Hidden, bool WithRefusals) {
  Reporter Out(Whole, All, &Hidden);
  if (WithRefusals)
    Out.addRefusals(All);
  Layout Arranged = layOut(Out.Entries, Whole, Sections::Titled);
  Out.Result.Entries = std::move(Arranged.Listed);
  detail::Profile Inferred;
  Inferred.Entries = Arranged.Entries;
  std::string Heading =
      "Wrappers that allocfn has inferred. Review them before use.";
  if (any_of(Arranged.Entries,
             [](const detail::Entry &E) { return !E.Assumed.empty(); }))
    Heading += "\nAn entry with 'assumed' is not proved: it rests on that "
               "sentence. Its calls\n"
               "are identified, but never matched or annotated. Check it, and "
               "delete the key.";
  Out.Result.Text = detail::writeProfile(Inferred, Heading, Arranged.Notes);
  return std::move(Out.Result);
}

Standing reportAlone(const Program &Whole, ArrayRef<Finding> Own) {
  Reporter Out(Whole, Own, nullptr);
  Layout Arranged = layOut(Out.Entries, Whole, Sections::Untitled);
  Standing Found;
  Found.Own = Own;
  if (!Arranged.Listed.empty()) {
    Found.Entry = detail::writeEntries(Arranged.Entries, Arranged.Notes);
    Found.Assumption = printable(Arranged.Listed.front().Assumption);
  }
  for (const RefusedFunction &Left : Out.Result.Refusals)
    append_range(Found.Causes, Left.Reasons);
  return Found;
}

} // namespace allocfn::infer
