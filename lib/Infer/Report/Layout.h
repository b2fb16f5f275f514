// Arranges the entries of a profile for a person to review. The roots come
// first, with their assumptions and the evidence for those. The instances of a
// template that agree share one entry, which lists their exact symbols.

#ifndef ALLOCFN_INFER_REPORT_LAYOUT_H
#define ALLOCFN_INFER_REPORT_LAYOUT_H

#include "Format/ProfileWriter.h"
#include "Infer/Header/Families.h"
#include "allocfn/Infer.h"

namespace allocfn::infer {

/// What a profile says of one symbol.
struct Accepted {
  /// One for each function of that symbol. The first gives the names.
  SmallVector<const Finding *, 1> Copies;
  InferredFunction Described;
  /// True of them all.
  HeapFacts Facts;
  /// Why the entry is commented out, or nothing.
  StringRef LeftOff;

  const Definition &body() const { return *Copies.front()->Body; }
  /// Returns true if an assumption is about this very function or hook, and not
  /// only about what it calls.
  bool isRoot(const Program &Whole) const;
};

struct Layout {
  std::vector<detail::Entry> Entries;
  std::vector<detail::EntryNote> Notes;
  /// One for each symbol that is not commented out, in the same order.
  std::vector<InferredEntry> Listed;
};

enum class Sections : uint8_t { Titled, Untitled };

/// \p All must be in the order of their symbols, hooks first.
Layout layOut(ArrayRef<Accepted> All, const Program &Whole, Sections Titles);

} // namespace allocfn::infer

#endif
