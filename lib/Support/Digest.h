// Tells when two functions or variables are one source compiled twice.

#ifndef ALLOCFN_SUPPORT_DIGEST_H
#define ALLOCFN_SUPPORT_DIGEST_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/GlobalValue.h"

namespace allocfn::detail {

/// It leaves out what differs between a static and a shared build, the text of
/// strings, and the names that the compiler numbers.
struct Digest {
  explicit Digest(const llvm::GlobalValue &Global);

  /// Of its name and its contents. It holds within one run of one program.
  uint64_t Code = 0;
  /// The statics and the inline functions that it refers to, which another
  /// module may define differently. Code has only their names.
  llvm::SmallVector<const llvm::GlobalValue *, 4> Needs;
};

} // namespace allocfn::detail

#endif
