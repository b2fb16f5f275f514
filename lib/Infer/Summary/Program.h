// The linked program as the solver sees it: a summary for each function and
// hook, what each call reaches, and the assumptions made so far.

#ifndef ALLOCFN_INFER_SUMMARY_PROGRAM_H
#define ALLOCFN_INFER_SUMMARY_PROGRAM_H

#include "Infer/Index/Index.h"
#include "Infer/Summary/Assumption.h"
#include "Infer/Summary/Interner.h"
#include "Table/Slot.h"

namespace allocfn::infer {

/// A table entry, as inference uses it.
struct KnownEntry {
  HeapFacts Facts;
  infer::Summary Summary;
};

struct Hook;

/// Something that has a summary or an entry of its own: an analysed body, a
/// hook, or a declaration with an assumed entry.
struct Definition {
  /// For a hook, the function of its first call.
  FunctionId Id = {};
  /// Null for a hook.
  const Function *F = nullptr;
  const Hook *StandsFor = nullptr;
  const FunctionType *Type = nullptr;
  unsigned SizeBits = 0;
  /// See Linker::isKnown.
  bool IsKnown = false;
  /// It, or something that it calls, may leave by longjmp.
  bool MayJump = false;
  /// The entry of the `operator new` or `delete` that it replaces, or null.
  const KnownEntry *Replaces = nullptr;
  /// If set, callers take this entry in place of the body.
  const KnownEntry *Assumed = nullptr;
  /// An assumption on which its summary may depend, or nothing.
  StringRef RestsOn;
  /// Something that it calls has changed since it was last analysed.
  bool IsStale = true;
  /// Null until it has been analysed, and for a declaration.
  std::unique_ptr<infer::Summary> Summary;

  bool hasBody() const { return F && !F->isDeclaration(); }
  void markStale(StringRef Sentence) {
    IsStale = true;
    if (RestsOn.empty())
      RestsOn = Sentence;
  }
};

/// What a call reaches. Each member is empty where nothing is known.
struct CallTarget {
  Definition *Body = nullptr;
  const KnownEntry *Listed = nullptr;
  /// An entry that the configuration only assumes, until that is accepted.
  const KnownEntry *Pending = nullptr;
  /// The argument of which the callee only asks the usable size.
  std::optional<unsigned> Measures;

  const KnownEntry *entry() const {
    return Listed || !Body ? Listed : Body->Assumed;
  }
  const Summary *bodySummary() const {
    return Body ? Body->Summary.get() : nullptr;
  }
  /// The summary of the entry, or else of the body.
  const Summary *summary() const {
    return entry() ? &entry()->Summary : bodySummary();
  }
};

struct HookTarget : CallTarget {
  const Function *F = nullptr;
  /// For a fallback that takes other arguments than the hook: which of the
  /// hook's it gets. Else empty.
  SmallVector<unsigned, 2> Arguments;
  /// It is called where the hook is not set.
  bool IsFallback = false;
};

/// The indirect calls through one location that reach the same functions.
struct Hook {
  /// How a profile names it. Nothing where the IR does not show that.
  std::optional<detail::Slot> Slot;
  /// The variable or the innermost struct field that Slot stands for.
  Location Where;
  /// That is in a static variable.
  bool IsLocal = false;
  /// That is a part of a struct or an array.
  bool IsMember = false;
  SmallVector<HookTarget, 1> Targets;
  /// The calls can reach no other function.
  bool IsComplete = true;
  /// It is a parameter, is variadic, or holds many functions.
  bool IsCallback = false;
  /// Its calls take the summary of Joined: it is complete, or assumed to be.
  bool IsLinked = false;
  /// The assumption under which it is linked.
  StringRef Sentence;
  Definition *Joined = nullptr;
  std::vector<const CallBase *> Calls;
};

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

  /// Makes \p New hold, and marks the definitions that it changes as stale.
  void assume(Assumption New);
  /// Takes in the entries of the configuration that are `assumed`. Returns
  /// false if nothing calls one.
  bool acceptAssumedEntries();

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

  /// What the assumptions say of one instruction.
  struct Effects {
    /// The pointers that are new blocks from here on.
    SmallVector<const Instruction *, 1> Takes;
    /// The block that this instruction's own value may become.
    const NewBlock *Becomes = nullptr;
    /// How this store releases its value.
    const Release *Puts = nullptr;
  };
  const Effects &effectsOf(const Value &V) const {
    auto Found = Assumed.find(&V);
    return Found == Assumed.end() ? NoEffects : Found->second;
  }

  bool neverReturns(const CallBase &Call) const;
  bool mayReset(const CallBase &Call) const;
  bool mayJump(const CallBase &Call) const;
  /// Returns true if one of the calls in \p D, or of its targets, may jump.
  bool mayJump(const Definition &D) const;

private:
  Definition &define(const Function &F);
  CallTarget resolve(const Value &Called, const Function *Body,
                     const HeapFunction *Heap, bool IsBuiltin,
                     const Module &In);
  void resolve(const CallBase &Call);
  void resolve(HookTarget &Target, const CallBase &Call);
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
  DenseMap<const Value *, Effects> Assumed;
  Effects NoEffects;
  /// The families that have a `free-all` or a `free-some`.
  std::map<const Recognizer *, StringSet<>> Resettable;
};

/// Summarizes each definition that is stale, and the callers of those whose
/// summary changes.
void solve(Program &Whole);

} // namespace allocfn::infer

#endif
