// Private copies of the user's modules, in SSA form and linked by name, and
// what each call in them reaches.

#ifndef ALLOCFN_SUMMARY_PROGRAM_H
#define ALLOCFN_SUMMARY_PROGRAM_H

#include "Infer/Summary/Interner.h"
#include "Infer/Summary/Threads.h"
#include "allocfn/Recognizer.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

#include <deque>

namespace allocfn::summary {

/// A table entry, as inference uses it.
struct KnownEntry {
  HeapFacts Facts;
  summary::Summary Summary;
};

struct Hook;

/// A function with a body that the linker will not replace by a different one.
struct Definition {
  const llvm::Function *F = nullptr;
  unsigned SizeBits = 0;
  /// See Program::isKnown.
  bool IsKnown = false;
  /// It, or something that it calls, may leave by longjmp.
  bool MayJump = false;
  /// The entry of the `operator new` or `delete` that it replaces, or null.
  const KnownEntry *Replaces = nullptr;
  /// For a stub (Hooks.h), and else null.
  const Hook *StandsFor = nullptr;
  /// If set, callers take this entry in place of the body.
  const KnownEntry *Assumed = nullptr;
  /// An assumption on which its summary may depend, or nothing.
  llvm::StringRef RestsOn;
  /// Something that it calls has changed since it was last analysed.
  bool IsStale = true;
  /// Null until it has been analysed, and for a declaration.
  std::unique_ptr<summary::Summary> Summary;
};

/// The calls through one slot that reach the same functions.
struct Hook {
  /// As a profile spells it. Empty where the IR does not show it.
  llvm::StringRef Slot;
  /// The slot is in a static variable.
  bool IsLocal = false;
  /// Empty if the slot can hold nothing but what the stub calls.
  llvm::StringRef Assumption;
  /// The calls have been linked to the stub.
  bool IsLinked = false;
  Definition *Stub = nullptr;
  std::vector<const llvm::CallBase *> Calls;
};

/// Compares types that may be from two contexts.
bool isAlike(const llvm::FunctionType &A, const llvm::FunctionType &B);

/// Returns what the modules that can share a Recognizer have in common.
std::string platformKey(const llvm::Module &M);

/// A verified module, as LLVM has written it.
struct ModuleBitcode {
  std::string Name;
  std::string Bytes;
};

class Program {
public:
  /// No result depends on how many threads \p Threads runs.
  explicit Program(Config Settings, RunOnThreads Threads = runOnThisThread)
      : Settings(std::move(Settings)), Threads(std::move(Threads)) {}

  /// Adds the modules. Returns an error for each one that it has to leave out.
  llvm::Error load(std::vector<ModuleBitcode> Modules);

  const RunOnThreads &threads() const { return Threads; }

  /// Resolves callees, and then identifies calls. Follows the last load.
  void link();

  std::deque<Definition> &definitions() { return Definitions; }
  const std::deque<Definition> &definitions() const { return Definitions; }

  std::deque<Hook> &hooks() { return Hooks; }
  const std::deque<Hook> &hooks() const { return Hooks; }
  const Recognizer &recognizerFor(const llvm::Module &M) const {
    return PlatformOf.lookup(&M)->R;
  }
  llvm::SmallVector<const llvm::Module *, 0> modules() const;

  /// Adds a function that addHooks has built. \p Calls pairs each of its calls
  /// with the function that it stands for.
  Definition &
  addStub(const llvm::Function &Stub,
          llvm::ArrayRef<
              std::pair<const llvm::CallBase *, const llvm::GlobalValue *>>
              Calls);

  // Each of these changes what some calls reach, and marks their functions as
  // stale.
  void linkCalls(Hook &H);
  void assumeEntry(const llvm::CallBase &Call, const KnownEntry &Entry);
  void assumeEntry(Definition &Callee, const KnownEntry &Entry);
  /// Adds a Definition without a body, for every call of that name.
  void assumeDeclaration(const llvm::Function &F, const KnownEntry &Entry);
  /// Takes in the entries of the configuration that are `assumed`, which link
  /// leaves out. Returns false if no call has one.
  bool acceptAssumedEntries();

  /// Keeps an entry for as long as the Program lives.
  KnownEntry &makeEntry(const HeapFacts &Facts, bool Resettable = false);

  /// Keeping a copy changes no answer, so a const Program allows it.
  Interner &memory() const { return Memory; }

  /// Returns true if \p Name also stands for something that is no Definition
  /// of that name.
  bool isOpaqueSymbol(llvm::StringRef Name) const;

  /// Returns true if some module has a body, even a weak one, of that name.
  bool isDefined(llvm::StringRef Name) const {
    return DefinedNames.contains(Name);
  }
  /// Returns true if the configuration or its own attributes have a say about
  /// the symbol of \p F.
  bool isKnown(const llvm::Function &F) const;

  /// Each returns null where nothing is known.
  Definition *calleeOf(const llvm::CallBase &Call) const {
    return Targets.lookup(&Call).Body;
  }
  const KnownEntry *entryOf(const llvm::CallBase &Call) const {
    Target Found = Targets.lookup(&Call);
    return Found.Entry || !Found.Body ? Found.Entry : Found.Body->Assumed;
  }
  /// Returns true if the configuration has an entry for it, assumed or not.
  bool isIdentified(const llvm::CallBase &Call) const {
    Target Found = Targets.lookup(&Call);
    return Found.Entry || Found.AssumedEntry;
  }
  /// Returns the argument of which the call only asks the usable size.
  std::optional<unsigned> measuredBy(const llvm::CallBase &Call) const {
    return Targets.lookup(&Call).Measures;
  }
  /// The summary of the callee's body.
  const Summary *bodySummaryOf(const llvm::CallBase &Call) const;
  /// The summary of the call's entry, or else of the callee's body.
  const Summary *summaryOf(const llvm::CallBase &Call) const;

  /// Return true if LLVM knows the callee as a function of the C library.
  bool callsLibrary(const llvm::CallBase &Call) const;
  bool callsStrlen(const llvm::CallBase &Call) const;

  bool neverReturns(const llvm::CallBase &Call) const;
  bool mayReset(const llvm::CallBase &Call) const;
  bool mayJump(const llvm::CallBase &Call) const;

private:
  /// What the modules of one triple and data layout share.
  struct Platform {
    Platform(const llvm::Module &M, const Config &C);

    Recognizer R;
    /// The families that have a `free-all`.
    llvm::StringSet<> Resettable;
  };

  struct Unit {
    /// Small modules share one.
    std::shared_ptr<llvm::LLVMContext> Context;
    std::unique_ptr<llvm::Module> M;
    const Platform *On = nullptr;
  };

  struct Target {
    Definition *Body = nullptr;
    const KnownEntry *Entry = nullptr;
    const KnownEntry *AssumedEntry = nullptr;
    std::optional<unsigned> Measures;
  };

  void addDefinitions(const Unit &U);
  void resolveCalls(const Unit &U);
  Target resolve(const llvm::CallBase &Call, const Platform &On);
  void learnLibrary(llvm::Module &M);
  Definition *findBody(const llvm::CallBase &Call,
                       const llvm::GlobalValue *Called) const;
  void markStale(const llvm::CallBase &Call, llvm::StringRef RestsOn);
  const KnownEntry *keepEntry(const HeapFunction &Heap, const Platform &On);

  Config Settings;
  RunOnThreads Threads;
  mutable Interner Memory;
  llvm::StringMap<Platform> Platforms;
  std::deque<Unit> Units;
  llvm::DenseMap<const llvm::Module *, const Platform *> PlatformOf;
  std::deque<Hook> Hooks;
  std::deque<Definition> Definitions;
  llvm::DenseMap<const llvm::Function *, Definition *> ByFunction;
  /// Null for a name that has definitions which need not be equivalent.
  llvm::StringMap<Definition *> ByExternalName;
  llvm::StringSet<> ExternalNames;
  /// Those of them that have a body, even one that may be replaced.
  llvm::StringSet<> DefinedNames;
  bool ReplacesOperators = false;
  llvm::StringSet<> OpaqueStatics;
  std::deque<KnownEntry> Entries;
  llvm::DenseMap<std::pair<const void *, const Platform *>, const KnownEntry *>
      EntriesByRow;
  llvm::DenseMap<const llvm::CallBase *, Target> Targets;
  /// The calls that have an AssumedEntry, in the program's order.
  std::vector<const llvm::CallBase *> AssumedCalls;
  llvm::DenseSet<const llvm::Function *> Library;
  llvm::DenseSet<const llvm::Function *> Strlen;
};

} // namespace allocfn::summary

#endif
