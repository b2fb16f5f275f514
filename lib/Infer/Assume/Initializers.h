// The numbers that initializers put in a variable or a field, which no store
// shows:
//
//   static struct pool large = {.size = 200};

#ifndef ALLOCFN_INFER_ASSUME_INITIALIZERS_H
#define ALLOCFN_INFER_ASSUME_INITIALIZERS_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

class Initializers {
public:
  explicit Initializers(const Program &Whole) : Whole(Whole) {}

  /// Returns those other than 0 that \p Load may read. Threads may share this.
  ValueSet readBy(const LoadInst &Load);

private:
  void add(const GlobalVariable &Variable);

  const Program &Whole;
  /// Few programs need this, so the first question reads the variables.
  std::once_flag IsRead;
  std::map<Location, ValueSet> ByLocation;
  /// Those in a struct without a name, by its size and the offset in it.
  std::map<std::pair<uint64_t, uint64_t>, ValueSet> ByLayout;
};

} // namespace allocfn::infer

#endif
