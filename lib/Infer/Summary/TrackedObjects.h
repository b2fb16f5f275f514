// The few things in a function that are worth following along its paths. They
// are found by walking back from what it returns and releases.

#ifndef ALLOCFN_INFER_SUMMARY_TRACKEDOBJECTS_H
#define ALLOCFN_INFER_SUMMARY_TRACKEDOBJECTS_H

#include "Infer/IR/Walk.h"
#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::infer {

class TrackedObjects {
public:
  /// A function with many paths can afford to test only some inputs for 0.
  enum class Tests : uint8_t { All, Sizes, None };
  /// Which table of the Summary is being made.
  enum class Table : uint8_t { General, WithFields };

  TrackedObjects(const PointerOrigins &Origins, Table For, Tests Level);

  /// A value in memory that only this function and its callees can reach.
  struct Field {
    /// A local variable or a parameter.
    const Value *Holder;
    int64_t Offset;
    /// The size of an integer, and 0 for a pointer.
    unsigned NumberBytes = 0;
  };

  // The objects of a state are the inputs, and then one for each site.
  SmallVector<Input, 4> Inputs;
  /// The calls, and the loads from free lists, whose block may be handed out.
  SmallVector<const Instruction *, 4> Sites;
  SmallVector<Field, 2> Fields;

  /// Has a cause if the function is not worth exploring.
  Refusal Refused;

  size_t size() const {
    return Inputs.size() + (SitesShareObject ? 1 : Sites.size());
  }
  /// Returns the sites that \p Object stands for.
  ArrayRef<const Instruction *> sitesOf(unsigned Object) const {
    ArrayRef<const Instruction *> All = Sites;
    return SitesShareObject ? All : All.slice(Object - Inputs.size(), 1);
  }
  bool isSite(unsigned Object) const { return Object >= Inputs.size(); }

  /// Returns true for an input that is followed only to see if it is 0.
  bool isOnlyTested(unsigned Object) const {
    return !isSite(Object) && Inputs[Object].OnlyTested;
  }

  bool followsParameterFields() const { return For == Table::WithFields; }
  bool releases() const { return Releases; }
  /// Returns true if a field's old block may be released.
  bool growsField() const { return GrowsField; }
  /// Returns true if a call that never sees them may release its blocks.
  bool mayBeReset() const { return MayBeReset; }
  bool isPointer(unsigned Input) const;

  /// Returns the cases of the callee that hold for this call, or null.
  const CaseTable *casesOf(const CallBase &Call) const;

  /// These return the index of an object, or of a field.
  std::optional<unsigned> objectOfInput(const std::optional<Input> &In) const {
    return In ? indexIn(Inputs, *In) : std::nullopt;
  }
  std::optional<unsigned> objectOfParameter(const Value *V,
                                            std::optional<int64_t> Field = {},
                                            unsigned NumberBytes = 0) const {
    const auto *Own = dyn_cast<Argument>(V);
    return Own ? indexIn(Inputs, Input{Own->getArgNo(), Field, NumberBytes})
               : std::nullopt;
  }
  std::optional<unsigned> objectOfField(const Field &F) const {
    return objectOfParameter(F.Holder, F.Offset, F.NumberBytes);
  }
  std::optional<unsigned> objectOfSite(const Instruction &I) const {
    std::optional<unsigned> Own = indexIn(Sites, &I, Inputs.size());
    return Own && SitesShareObject ? std::optional<unsigned>(Inputs.size())
                                   : Own;
  }
  std::optional<unsigned> fieldAt(const Value *Address, int64_t Further = 0,
                                  unsigned NumberBytes = 0) const;
  /// Returns the field that \p In, an input of the callee, stands for.
  std::optional<unsigned> fieldFor(const CallBase &Call, const Input &In) const;

  /// Returns true if \p Base may reach a `ret` or a release.
  bool matters(const Value *Base) const { return Slice.hasReached(Base); }

  /// Returns true if some site asks for 0 bytes where \p V is 0.
  bool isSizeOperand(const Value *V) const {
    return is_contained(SizeOperands, V);
  }

private:
  void follow(const Value *V);
  void followField(const Value *Address, int64_t Further,
                   unsigned NumberBytes = 0);
  void followInput(const CallBase &Call, const Input &In);
  void followCall(const CallBase &Call, std::optional<Input> Through);
  void followInitialized(const Use &Address);
  void followParameterFields(const Argument &Parameter);
  void visit(const Value &V);
  void visitField(Field F);
  void drain();
  bool isPrivate(const Value *Holder) const;
  bool isOnlyWay(const CallBase &Call, unsigned Parameter) const;
  bool followReleases();
  void addSite(const CallBase &Call, const CaseTable &Callee);
  void addTestedParameters(Tests Level);
  void addTestedFields();

  const PointerOrigins &Origins;
  Table For;
  /// True while following what is handed out, and not only what is released.
  bool FindsSites = true;
  /// With many sites, one object stands for the latest block of any, as it does
  /// for one site in a loop. That is enough for a buffer which they all grow.
  bool SitesShareObject = false;
  bool GrowsField = false;
  bool Releases = false;
  bool MayBeReset = false;
  BackwardWalk Slice{Through::Choices, SIZE_MAX};
  size_t VisitedFields = 0;
  mutable SmallDenseMap<const Value *, bool> Private;
  SmallVector<const Value *, 4> SizeOperands;
};

/// Returns true if \p V is compared with 0, or is a condition itself.
bool isTestedForZero(const Value &V);

/// Returns the inputs that stand for the tests of \p Parameter, here and in the
/// callees that get it.
SmallVector<Input, 2> findTests(const Argument &Parameter,
                                const Program &Whole);

/// Returns the input that \p V is, if it tests some bits of a parameter.
std::optional<Input> testIn(const Value &V);

bool evaluateTest(const ParameterTest &Test, uint64_t Given);

} // namespace allocfn::infer

#endif
