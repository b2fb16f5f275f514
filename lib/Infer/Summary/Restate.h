// A callee's new block, described in terms of the caller's parameters.

#ifndef ALLOCFN_SUMMARY_RESTATE_H
#define ALLOCFN_SUMMARY_RESTATE_H

#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::summary {

/// A fact that the caller's parameters cannot express becomes unknown. The
/// block of a call without arguments is in the caller's terms already.
NewBlock restate(const NewBlock &OfCallee, const llvm::CallBase &Call,
                 const PointerOrigins &Origins);

} // namespace allocfn::summary

#endif
