// What a call can reach: a table entry, a body, or the targets of a hook.

#ifndef ALLOCFN_INFER_SUMMARY_CALLEES_H
#define ALLOCFN_INFER_SUMMARY_CALLEES_H

#include "Infer/IR/Location.h"
#include "Infer/Summary/HookView.h"
#include "Table/Slot.h"

#include <array>
#include <map>

namespace allocfn::infer {

/// A table entry, as inference uses it.
struct KnownEntry {
  HeapFacts Facts;
  infer::Summary Summary;
};

struct Hook;

/// Whether a call may leave by longjmp.
enum class Jump : uint8_t {
  No,
  /// It runs code that is not among the inputs, and that is expected to return.
  IfUnseenCodeDoes,
  May,
};

/// See Assumption::OnlyHolder.
struct SoleHolder {
  Place Of;
  StringRef Sentence;
};

/// The assumptions whose refusal `--why` explains.
enum class Attempt : uint8_t {
  Allocator,
  Constructor,
  Builder,
  MinusOne,
  FatalHandler,
  Decorator,
  Hook,
};

/// Why an assumption is not made.
struct Obstacle {
  /// What the function of At does, as what follows its name. `{}` stands for
  /// what At calls or accesses. Empty if there is no obstacle.
  StringRef Reason = {};
  /// Without this, the subject is the function or hook that was refused.
  MaybeInstruction At = {};
  /// What would refuse the function even with the assumption.
  Refusal Remains = {};

  explicit operator bool() const { return !Reason.empty(); }
};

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
  Jump Jumps = Jump::No;
  /// The entry of the `operator new` or `delete` that it replaces, or null.
  const KnownEntry *Replaces = nullptr;
  /// If set, callers take this entry in place of the body.
  const KnownEntry *Assumed = nullptr;
  std::optional<SoleHolder> OnlyHolder;
  /// An assumption on which its summary may depend, or nothing.
  StringRef RestsOn;
  /// Something that it calls has changed since it was last analysed.
  bool IsStale = true;
  /// False if its cycle of calls was left before its summaries stopped
  /// changing.
  bool HasSettled = true;
  /// Null until it has been analysed, and for a declaration.
  std::unique_ptr<infer::Summary> Summary;

  /// For each table of its summary: the number of tracked objects with which it
  /// has had too many paths. Without cases a callee gives its callers fewer
  /// paths, so a cycle that tried again each time would never settle.
  mutable std::array<std::optional<size_t>, 2> TooManyPathsWith;

  /// The latest obstacle to each assumption that was tried. Only reports read
  /// this, so a search may note one in a const Program.
  mutable std::map<Attempt, Obstacle> NotAssumed;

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
  /// Only a function that no input calls or refers to would put it there.
  bool IsDormant = false;
};

/// The indirect calls through one location that reach the same functions.
struct Hook {
  /// How a profile names it. Nothing where the IR does not show that.
  std::optional<detail::Slot> Slot;
  /// The variable or the innermost struct field that Slot stands for.
  Location Where;
  /// The innermost struct, the class or the array that it is a part of. All
  /// plain variables have the same.
  Location Table;
  /// That is in a static variable.
  bool IsLocal = false;
  /// That is a part of a struct or an array.
  bool IsMember = false;
  /// It is any element of an array variable, and so has no slot.
  bool IsWholeArray = false;
  bool IsVirtual = false;
  SmallVector<HookTarget, 1> Targets;
  /// The calls can reach no other function.
  bool IsComplete = true;
  /// The program also stores something there whose origin is not known.
  bool HasUnseenSource = false;
  /// It has more sources than the search follows, and so is given no target.
  bool HasTooManySources = false;
  /// It is a parameter, or is variadic.
  bool IsCallback = false;
  /// Its calls take the summary of Joined: it is complete, or assumed to be.
  bool IsLinked = false;
  /// The assumption under which it is linked.
  StringRef Sentence;
  HookView View;
  Definition *Joined = nullptr;
  std::vector<const CallBase *> Calls;
};

} // namespace allocfn::infer

#endif
