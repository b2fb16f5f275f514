// Names with a part that varies.

#ifndef ALLOCFN_SUPPORT_PATTERN_H
#define ALLOCFN_SUPPORT_PATTERN_H

#include "llvm/ADT/StringRef.h"

namespace allocfn::detail {

/// Returns true if \p Name fits \p Pattern, which holds exactly one `*`.
inline bool fitsPattern(llvm::StringRef Name, llvm::StringRef Pattern) {
  size_t Star = Pattern.find('*');
  return Name.consume_back(Pattern.drop_front(Star + 1)) &&
         Name.consume_front(Pattern.take_front(Star));
}

} // namespace allocfn::detail

#endif
