// Decides from its cases whether a function is an allocator, a realloc or a
// free, and what is true of every call of it.

#ifndef ALLOCFN_INFER_SUMMARY_CLASSIFY_H
#define ALLOCFN_INFER_SUMMARY_CLASSIFY_H

#include "Infer/Summary/Program.h"

#include <set>

namespace allocfn::infer {

/// An entry, or the reason why there is none.
struct Conclusion : Position {
  /// Nothing where the cases do not allow an entry, and then Refused says why.
  std::optional<HeapFacts> Facts;
  /// The instructions through which it allocates and releases.
  std::set<InstructionId> Wraps;
  Refusal Refused;
  /// For a realloc: the condition under which it is only a free.
  std::optional<detail::Condition> FreesIf;
  /// Where there is a SlabFamily: the condition under which the block is surely
  /// no part of a slab, and its family then.
  std::optional<detail::Condition> BypassesSlabIf;
  Names FamilyWithoutSlab;
  /// The cases have headers of different sizes. They are of one family only if
  /// a free is proved to tell them apart.
  bool HeadersDiffer = false;
  /// The facts hold only on a premise that they give under `assumed`. Refused
  /// says what stops the proof.
  bool NeedsPremise = false;

  static Conclusion refuse(Refusal Why) {
    Conclusion None;
    None.Refused = Why;
    return None;
  }

  /// Returns false if this has another SlabFamily already.
  bool takeSlabFamily(StringRef Name) {
    if (SlabFamily.empty())
      SlabFamily = Name;
    return Name.empty() || Name == SlabFamily;
  }

  /// Adds to Wraps the calls that have made or released \p Object in \p C.
  void noteCalls(const Case &C, unsigned Object) {
    for (auto [Index, Call] : C.Calls)
      if (Index == Object && Call)
        Wraps.insert(*Call);
  }

  /// Returns the case that refines the entry, if it has one: see FreesIf and
  /// BypassesSlabIf.
  std::optional<HeapFacts> refinement() const;
};

/// \p D must have a summary. The facts refer to \p Memory.
Conclusion classify(const Definition &D, Interner &Memory);

// The halves of an entry, which classify puts together.

using CaseFilter = function_ref<bool(const Case &)>;

/// Describes the new block that each case which \p Counts returns.
Conclusion describeReturned(const Definition &D, CaseFilter Counts,
                            Interner &Memory);

/// Describes the new block that is stored in the field \p Input.
Conclusion describeStored(const Definition &D, unsigned Input,
                          Interner &Memory);

/// Describes how the cases that \p Counts picks release \p Input, if each does
/// so unless it is null, and some does.
Conclusion describeReleased(const Definition &D, unsigned Input,
                            CaseFilter Counts, Interner &Memory);

/// Returns true if an entry with \p Facts shows the caller that \p C is a
/// request for 0 bytes. A size that has wrapped to 0 is none.
bool isForNoBytes(const Case &C, const Definition &D, const CaseTable &Table,
                  const HeapFacts &Facts);

/// Returns a call by which \p D may release a parameter that \p Facts leave
/// out.
std::optional<Refusal> findHiddenRelease(const Definition &D,
                                         const HeapFacts &Facts);

/// Returns the allocators whose blocks may be freed by the drop of a last
/// reference. \p Makes gives the calls through which a definition allocates.
using MadeThrough =
    function_ref<const std::set<InstructionId> *(const Definition &)>;
DenseSet<const Definition *> findCounted(const Program &Whole,
                                         MadeThrough Makes);

/// Gives the key `touches`. One entry speaks for all functions of a name, so
/// each is taken to touch what any of them does.
class TouchedParameters {
public:
  explicit TouchedParameters(const Program &Whole);

  /// Returns the key for \p D, whose other keys are \p Facts. It is unknown
  /// without a body.
  std::optional<detail::ParameterSet> of(const Definition &D,
                                         const HeapFacts &Facts) const;

private:
  StringMap<std::optional<detail::ParameterSet>> ByName;
};

/// The parameters that a function may release unseen by its cases, each with a
/// call that shows it.
using HiddenFrees = std::map<unsigned, InstructionId>;
std::map<FunctionId, HiddenFrees> findHiddenFrees(const Program &Whole);

/// Returns a test of whether a block that a definition hands out may reach a
/// query of its usable size.
std::function<bool(const Definition &)> findMeasured(const Program &Whole);

} // namespace allocfn::infer

#endif
