// Optimization remarks, which `-Rpass=allocfn` and `-Rpass-missed=allocfn`
// show.

#ifndef ALLOCFN_ANNOTATE_REMARKS_H
#define ALLOCFN_ANNOTATE_REMARKS_H

#include "allocfn/Recognizer.h"

namespace allocfn::detail {

/// In a remark, for a call that gets nothing.
inline constexpr llvm::StringRef EveryAttribute = "every attribute";

bool wantsRemarks(const llvm::Function &F);

void remarkAnnotated(const llvm::CallBase &Call, const llvm::Twine &Message);
void remarkHeldBack(const llvm::CallBase &Call, llvm::StringRef Callee,
                    llvm::StringRef Attributes, const llvm::Twine &Cause);

/// Says why for each call in \p F that has a known name and is not matched.
void remarkUnmatchedCalls(const llvm::Function &F, const Recognizer &R);

} // namespace allocfn::detail

#endif
