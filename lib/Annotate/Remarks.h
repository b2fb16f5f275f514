// Optimization remarks, which `-Rpass=allocfn` and `-Rpass-missed=allocfn`
// show.

#ifndef ALLOCFN_ANNOTATE_REMARKS_H
#define ALLOCFN_ANNOTATE_REMARKS_H

#include "allocfn/Recognizer.h"

namespace allocfn::detail {

/// What a remark calls the attributes when all of them are held back.
inline constexpr llvm::StringRef EveryAttribute = "every attribute";

bool wantsRemarks(const llvm::Function &F);

void remarkAnnotated(const llvm::CallBase &Call, const llvm::Twine &Message);
void remarkHeldBack(const llvm::CallBase &Call, llvm::StringRef Callee,
                    llvm::StringRef Attributes, const llvm::Twine &Cause);

/// Emits the reason for each call in \p F that has a known name but no match.
void remarkUnmatchedCalls(const llvm::Function &F, const Recognizer &R);

} // namespace allocfn::detail

#endif
