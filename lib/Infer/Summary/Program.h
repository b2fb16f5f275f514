// The linked program as the solver sees it: a summary for each function and
// hook, what each call reaches, and the assumptions made so far.

#ifndef ALLOCFN_INFER_SUMMARY_PROGRAM_H
#define ALLOCFN_INFER_SUMMARY_PROGRAM_H

#include "Infer/Index/Index.h"
#include "Infer/Summary/Assumption.h"
#include "Infer/Summary/CallGraph.h"
#include "Infer/Summary/Interner.h"

namespace allocfn::infer {

class Program {
public:
  explicit Program(const Modules &Code);

  const Modules &Code;
  Linker Link;
  const ProgramIndex Index;

  std::deque<Definition> &definitions() { return Definitions; }
  const std::deque<Definition> &definitions() const { return Definitions; }
  const std::deque<Hook> &hooks() const { return Hooks; }
  const std::deque<Assumption> &assumptions() const { return Assumptions; }

  /// Returns the hooks that may pass their arguments on to \p F, in order.
  SmallVector<const Hook *, 1> hooksHolding(const Function &F) const {
    return HooksHolding.lookup(&F);
  }

  /// Returns the assumption that gives \p F its entry, or null.
  const Assumption *assumptionAbout(const Function &F) const {
    return AssumptionAbout.lookup(&F);
  }
  /// Returns how many functions of that name an assumption gives an entry.
  unsigned countAssumed(StringRef Name) const {
    return AssumedNames.lookup(Name);
  }
  /// The State of each assumed allocator, by its index in assumptions().
  const PathIndex &allocatorStates() const { return AllocatorStates; }

  /// It is made anew after an assumption that changes what a call reaches.
  CallGraph &callGraph() { return Graph ? *Graph : Graph.emplace(*this); }

  /// Makes \p New hold, and marks the definitions that it changes as stale.
  void assume(Assumption New);
  /// Takes in the entries of the configuration that are `assumed`. Returns
  /// false if nothing calls one.
  bool acceptAssumedEntries();

  /// More might have been assumed, had the search not met a limit.
  bool AssumptionsWereCutShort = false;

  /// Keeping a copy changes no answer, so a const Program allows it.
  mutable Interner Memory;

  // Each of these returns null where nothing is known.
  Definition *definitionOf(FunctionId Id) const {
    return ById.lookup(&Code[Id]);
  }
  Definition *calleeOf(const CallBase &Call) const {
    return targetOf(Call).Body;
  }
  const KnownEntry *entryOf(const CallBase &Call) const {
    return targetOf(Call).entry();
  }
  const Summary *bodySummaryOf(const CallBase &Call) const {
    return targetOf(Call).bodySummary();
  }
  const Summary *summaryOf(const CallBase &Call) const {
    return targetOf(Call).summary();
  }
  const Hook *hookOf(const CallBase &Call) const {
    return HookOf.lookup(&Call);
  }
  CallTarget targetOf(const CallBase &Call) const {
    return Targets.lookup(&Call);
  }
  std::optional<unsigned> measuredBy(const CallBase &Call) const {
    return targetOf(Call).Measures;
  }

  /// Returns, in order, the calls that pass \p Test, without those of
  /// intrinsics. All threads test.
  std::vector<const CallBase *>
  callsWhere(function_ref<bool(const CallBase &)> Test) const;

  /// What the assumptions say of one instruction.
  struct Effects {
    /// The pointers that are new blocks from here on.
    SmallVector<const Instruction *, 1> Takes;
    /// The block that this instruction's own value may become.
    const NewBlock *Becomes = nullptr;
    /// See Assumption::Take.
    bool IsBuffer = false;
    /// The sentence that this call's negative status is -1.
    StringRef MinusOne;
    /// The sentence that this call ends the process.
    StringRef Fatal;
    /// How this store releases its value.
    const Release *Puts = nullptr;
    /// The sentence that the alignment which it uses is small.
    StringRef SmallAlignment;
  };
  const Effects &effectsOf(const Value &V) const {
    auto Found = Assumed.find(&V);
    return Found == Assumed.end() ? NoEffects : Found->second;
  }

  bool neverReturns(const CallBase &Call) const;
  bool mayReset(const CallBase &Call) const;
  Jump jumpOf(const CallBase &Call) const;
  /// Returns the most that the calls in \p D, or its targets, may do.
  Jump jumpOf(const Definition &D) const;

private:
  Definition &define(const Function &F);
  CallTarget resolve(const Value &Called, const Function *Body,
                     const HeapFunction *Heap, bool IsBuiltin,
                     const Module &In);
  void resolveCalls();
  void resolve(HookTarget &Target, const CallBase &Call);
  void addHooks();
  void link(Hook &H, StringRef Sentence);
  void assumeEntry(const Function &F, const KnownEntry &Entry);
  void markStale(const Instruction &Changed, StringRef Sentence);
  const KnownEntry &makeEntry(const HeapFacts &Facts, bool Resettable);
  const KnownEntry *keepEntry(const HeapFunction &Heap, const Recognizer &R);

  std::deque<Hook> Hooks;
  std::deque<Definition> Definitions;
  std::deque<KnownEntry> Entries;
  std::deque<Assumption> Assumptions;
  DenseMap<const Function *, Definition *> ById;
  DenseMap<std::pair<const void *, const Recognizer *>, const KnownEntry *>
      EntriesByRow;
  DenseMap<const CallBase *, CallTarget> Targets;
  DenseMap<const CallBase *, const Hook *> HookOf;
  DenseMap<const Function *, SmallVector<const Hook *, 1>> HooksHolding;
  DenseMap<const Function *, const Assumption *> AssumptionAbout;
  StringMap<unsigned> AssumedNames;
  PathIndex AllocatorStates;
  DenseMap<const Value *, Effects> Assumed;
  Effects NoEffects;
  std::optional<CallGraph> Graph;
  /// The families that have a `free-all` or a `free-some`.
  std::map<const Recognizer *, StringSet<>> Resettable;
};

/// Works out a summary of \p D from those of its callees.
Summary summarize(const Definition &D, const Program &Whole);

/// Summarizes each definition that is stale, and the callers of those whose
/// summary changes.
void solve(Program &Whole);

} // namespace allocfn::infer

#endif
