// An entry for the user to fill in. Its prototype comes from the IR, and its
// kind and family are guesses, so it is marked as `assumed`.

#ifndef ALLOCFN_INFER_TEMPLATE_H
#define ALLOCFN_INFER_TEMPLATE_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// Each returns an element for the `functions` of a profile, or an error if a
/// profile cannot hold the name or the prototype.
llvm::Expected<std::string> templateFor(const llvm::Function &F,
                                        const summary::Program &Whole);
llvm::Expected<std::string> templateForHook(llvm::StringRef Slot,
                                            const llvm::CallBase &Call,
                                            const summary::Program &Whole);

/// Returns what follows `functions:` in the text of a profile.
llvm::StringRef entriesIn(llvm::StringRef Profile);

} // namespace allocfn::infer

#endif
