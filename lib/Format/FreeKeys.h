// Checks the keys that steer emitFree: `emit`, `freed-by` and `free-operands`.

#ifndef ALLOCFN_FORMAT_FREEKEYS_H
#define ALLOCFN_FORMAT_FREEKEYS_H

#include "Format/Fields.h"
#include "Table/Profile.h"

namespace allocfn::detail {

/// Reports what is wrong within \p E, which was read from \p Map. The free that
/// an allocator speaks of may be in another file, so emitFree checks that.
/// \p Model is the entry that `like` names, or null.
void checkFreeKeys(const Fields &Map, const Entry &E, const Entry *Model);

} // namespace allocfn::detail

#endif
