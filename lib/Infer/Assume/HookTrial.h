// A hook whose targets do not simply agree may still have an entry under a
// stronger assumption. Each rule here tries one, and adds its sentence.

#ifndef ALLOCFN_INFER_ASSUME_HOOKTRIAL_H
#define ALLOCFN_INFER_ASSUME_HOOKTRIAL_H

#include "Infer/Summary/Classify.h"
#include "Infer/Summary/Hooks.h"

namespace allocfn::infer {

class HookTrial {
public:
  HookTrial(const Hook &H, const Program &Whole);

  const Hook &H;
  const Program &Whole;
  /// The targets that were tried as decorators, each with any obstacle. They
  /// may be another thread's too.
  std::vector<std::pair<const Definition *, Obstacle>> Decorators;

  const HookView &view() const { return View; }
  /// The sentences for the view.
  StringRef notes() const { return Notes; }
  /// The cases and the entry that the hook has under the view.
  const CaseTable &cases() const {
    return (Tried ? *Tried : *H.Joined->Summary).General;
  }
  const std::optional<HeapFacts> &facts() const { return Facts; }

  /// Returns false if an entry is proved or assumed already.
  bool isOpen() const { return IsOpen; }

  /// Returns the entry that \p New would give.
  std::optional<HeapFacts> factsUnder(const HookView &New) const;
  void take(HookView New, const Twine &Sentence);

  /// Returns "f, g or h" for the targets that \p Picks is true of.
  std::string nameTargets(function_ref<bool(unsigned)> Picks) const;

private:
  HookView View;
  std::string Notes;
  std::unique_ptr<Summary> Tried;
  std::optional<HeapFacts> Facts;
  bool IsOpen;
};

/// A target that passes its call on to the same hook behaves as the others.
void passOverForwarders(HookTrial &Trial);

/// What only a function that nothing calls would install is not there.
void leaveOutDormant(HookTrial &Trial);

/// No family says where a virtual base lies in its object.
bool deletesThroughVirtualBase(const HookTrial &Trial);

/// Where the object picks the method that releases it, that takes a block of
/// each family that some override takes.
void uniteDeletes(HookTrial &Trial);

// These two look at the hooks of one table together.

/// A free that does nothing, beside an allocator that always fails, is never
/// given a block.
void leaveOutPlaceholders(ArrayRef<HookTrial *> Table);

/// Where each implementation has its own family, the table has one too.
void giveOwnFamilies(ArrayRef<HookTrial *> Table);

} // namespace allocfn::infer

#endif
