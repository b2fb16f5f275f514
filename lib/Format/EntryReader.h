// Reads one element of `functions` or `size-queries`, and checks that its keys
// agree.

#ifndef ALLOCFN_FORMAT_ENTRYREADER_H
#define ALLOCFN_FORMAT_ENTRYREADER_H

#include "Format/Arena.h"
#include "Format/Declaration.h"

#include "llvm/ADT/StringSet.h"

namespace allocfn::detail {

/// What the entries of one file share.
struct EntryContext {
  const Fields &File;
  /// The facts that the file gives for all its entries.
  Entry Defaults;
  TypeScope &Types;
  Arena &Memory;
  /// The families in which a free of this file has `releases-variants`. The
  /// file is taken to name the variants of its allocators in those.
  llvm::StringSet<> FamiliesWithVariants;
};

/// Returns nothing after reporting the faults of \p Node. If there is a
/// \p Model, the facts that it lends have been added to \p Node, and it stands
/// in for `declare` and `when` where \p Node has none.
std::optional<Entry> readEntry(const YamlNode &Node, const EntryContext &In,
                               const Entry *Model = nullptr);

/// Returns nothing after reporting the faults of \p Node.
std::optional<SizeQuery> readSizeQuery(const YamlNode &Node,
                                       const EntryContext &In);

/// Reads `declare`, or reports why it cannot.
std::optional<Declaration> readDeclaration(const Fields &Map, TypeScope &Types);

} // namespace allocfn::detail

#endif
