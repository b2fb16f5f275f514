// What an assumption takes for granted of a hook's targets, beyond that there
// are no others. By default it is nothing, and their summaries are just joined.

#ifndef ALLOCFN_INFER_SUMMARY_HOOKVIEW_H
#define ALLOCFN_INFER_SUMMARY_HOOKVIEW_H

#include "Infer/Summary/Summary.h"

#include "llvm/ADT/DenseSet.h"

namespace allocfn::infer {

struct HookView {
  /// The targets that no call which matters reaches, by their index.
  SmallDenseSet<unsigned, 2> LeftOut;
  /// The targets that pass each call on to the same hook. They do what the
  /// others do, which a solver that starts from the worst cannot find.
  SmallDenseSet<unsigned, 2> Forwarders;
  /// The pointer parameters that one of those does not simply pass on.
  SmallDenseSet<unsigned, 2> Replaced;
  /// A block or a release of one of the families in Merged has Families
  /// instead. See familiesAt for the names.
  Names Merged, Families;

  bool speaksForItself(unsigned Target) const {
    return !LeftOut.count(Target) && !Forwarders.count(Target);
  }
};

} // namespace allocfn::infer

#endif
