// Brings the Program's copy of a function into the form that the walks expect.

#ifndef ALLOCFN_SUMMARY_SIMPLIFY_H
#define ALLOCFN_SUMMARY_SIMPLIFY_H

namespace llvm {
class Function;
} // namespace llvm

namespace allocfn::summary {

/// Makes -O0 look enough like -O2. \p F must have a body.
void simplify(llvm::Function &F);

} // namespace allocfn::summary

#endif
