// Reads an entry that has `like`. For each entry of that symbol, the keys that
// it lends are added to the YAML map, which is then read as any other. So one
// set of checks serves both, and a fault in a borrowed key points at `like`.

#ifndef ALLOCFN_FORMAT_LIKE_H
#define ALLOCFN_FORMAT_LIKE_H

#include "Format/EntryReader.h"
#include "Format/Precedents.h"

namespace allocfn::detail {

/// Returns one entry for each prototype and case, or none after a fault.
/// \p Own are the entries that stand before \p Node in its file.
llvm::SmallVector<Entry, 1> readLike(const YamlNode &Node,
                                     const EntryContext &In,
                                     llvm::ArrayRef<Entry> Own,
                                     const Precedents &Earlier);

} // namespace allocfn::detail

#endif
