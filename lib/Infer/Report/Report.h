// What inference tells its user: the profile, advice, and `--why`.

#ifndef ALLOCFN_INFER_REPORT_REPORT_H
#define ALLOCFN_INFER_REPORT_REPORT_H

#include "Infer/Assume/Assumptions.h"
#include "Infer/Report/PlainNames.h"
#include "allocfn/Infer.h"

namespace allocfn::infer {

/// Decides which findings a profile can name without also naming something
/// else, and prints that profile. \p All must be the latest findings.
InferredProfile report(const Program &Whole, ArrayRef<Finding> All,
                       const LibraryInternals &Hidden, bool WithRefusals);

/// Returns the body whose entry \p Alias gets too, or null. The alias must be
/// what its name is linked to, and the configuration must not speak of it.
const Function *bodySharedBy(const GlobalAlias &Alias, const Program &Whole);

/// What one round of inference makes of one symbol.
struct Standing {
  Findings Own;
  /// As the profile has it, or empty.
  std::string Entry;
  /// The sentences of that entry, if it is assumed.
  std::string Assumption;
  /// Why it, or some function of its name, is not in the profile.
  std::vector<std::string> Causes;
};

/// Like report, for the findings \p Own of one name or of one template.
Standing reportAlone(const Program &Whole, ArrayRef<Finding> Own);

struct Candidate {
  /// The plain name of a function, or the slot of a hook.
  std::string Name;
  /// Its calls, and those of the wrappers that only pass on its result.
  size_t Calls = 0;
  /// How many of them use the result at a size that they give, pass it to a
  /// known free, write it first, and read it first.
  size_t Sized = 0, Freed = 0, Written = 0, Read = 0;
};

/// Returns them with the most evidence first. \p All must be the latest
/// findings, and \p Callers has one copy of each function.
std::vector<Candidate> findCandidates(const Program &Whole,
                                      ArrayRef<Finding> All,
                                      const LibraryInternals &Hidden,
                                      ArrayRef<const Function *> Callers);

/// Adds Advice to \p Result. \p All are the findings with `--assume`, and
/// \p WithAssume is their profile unless that is \p Result.
void advise(const Program &Whole, ArrayRef<Finding> All,
            const LibraryInternals &Hidden, const Config &C,
            const InferredProfile *WithAssume, InferredProfile &Result);

/// All that has one symbol, or else all calls through one slot.
struct Named {
  std::string Symbol;
  /// Functions, and aliases of them, from every module.
  std::vector<const GlobalValue *> Functions;
  std::optional<detail::Slot> Slot;
  std::vector<const CallBase *> HookCalls;

  /// Returns the function that best shows the prototype, or null.
  const Function *prototype() const;
};

/// Returns what a user may mean by \p Name, in the order of their symbols: it
/// is a symbol, a demangled name with or without its parameters, scope and
/// template arguments, or a slot. Where there is none, the error suggests names
/// that are near.
Expected<std::vector<Named>> lookUp(StringRef Name, const Program &Whole);

/// Returns an entry for the user to fill in, or an error if a profile cannot
/// hold the name or the prototype. \p Alike have one prototype and linkage.
Expected<std::string> draftFor(ArrayRef<const Named *> Alike,
                               const Program &Whole);

/// Says why some functions and hooks are or are not entries.
struct Explainer {
  const Program &Whole;
  std::vector<Named> Subjects = {};
  std::vector<Standing> Proved = {}, Assumed = {};

  /// With an empty \p Name there is nothing to explain.
  static Expected<Explainer> create(StringRef Name, const Program &Whole);
  /// Takes in the latest findings. It must see those of both modes.
  void note(ArrayRef<Finding> All, Assuming Mode);
  std::string text(Assuming Mode, const LibraryInternals &Hidden) const;
  /// Returns the indices of the subjects that share each answer.
  std::vector<SmallVector<size_t, 1>>
  groupSubjects(const LibraryInternals &Hidden) const;
};

} // namespace allocfn::infer

#endif
