// The two halves of an entry: what is true of the blocks that a function makes,
// and of those that it releases. Classify.h puts them together.

#ifndef ALLOCFN_INFER_DRAFT_H
#define ALLOCFN_INFER_DRAFT_H

#include "Infer/Summary/Program.h"

#include <set>

namespace allocfn::infer {

struct Draft : summary::Position {
  /// Nothing where the cases do not allow an entry, and then Refused says why.
  std::optional<summary::HeapFacts> Facts;
  /// The symbols through which it allocates and releases.
  std::set<std::string> Wraps;
  summary::Refusal Refused;
  /// For a realloc: the condition under which it is only a free.
  std::optional<detail::Condition> FreesIf;
  /// Where there is a SlabFamily: the condition under which the block is surely
  /// of the allocator behind it, and that allocator's family.
  std::optional<detail::Condition> PlainIf = {};
  summary::Names PlainFamily = {};
  /// The cases have headers of different sizes. They are of one family only if
  /// a free is proved to tell them apart.
  bool HeadersDiffer = false;

  static Draft refuse(summary::Refusal Why) {
    Draft None;
    None.Refused = Why;
    return None;
  }

  /// Returns false if this has another SlabFamily already.
  bool takeSlabFamily(llvm::StringRef Name) {
    if (SlabFamily.empty())
      SlabFamily = Name;
    return Name.empty() || Name == SlabFamily;
  }

  /// Adds to Wraps the calls that have made or released \p Object in \p C.
  void noteCalls(const summary::Case &C, unsigned Object);
};

using CaseFilter = llvm::function_ref<bool(const summary::Case &)>;

/// Describes the new block that each case which \p Counts returns.
Draft describeReturned(const summary::CaseTable &Table, CaseFilter Counts,
                       summary::Interner &Memory);

/// Describes the new block that is stored in the field \p Input.
Draft describeStored(const summary::CaseTable &Table, unsigned Input,
                     summary::Interner &Memory);

/// Describes how the cases that \p Counts picks release \p Input, if each does
/// so unless it is null, and some does.
Draft describeReleased(const summary::CaseTable &Table, unsigned Input,
                       CaseFilter Counts, summary::Interner &Memory);

/// Returns true if an entry with \p Facts shows the caller that \p C is a
/// request for 0 bytes.
bool isForNoBytes(const summary::Case &C, const summary::CaseTable &Table,
                  const summary::HeapFacts &Facts);

} // namespace allocfn::infer

#endif
