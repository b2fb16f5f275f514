// Turns the facts of a table entry into the cases of a summary.

#ifndef ALLOCFN_SUMMARY_ENTRYCASES_H
#define ALLOCFN_SUMMARY_ENTRYCASES_H

#include "Infer/Summary/Interner.h"

namespace allocfn::summary {

/// The result has no cases if the entry says too little to follow its blocks.
/// \p Resettable: some function releases all blocks of its family at once.
Summary summarizeEntry(const HeapFacts &Entry, bool Resettable,
                       Interner &Memory);

} // namespace allocfn::summary

#endif
