// Every restriction here prevents a miscompile: docs/plugin.md names each.

#include "Annotate/Annotation.h"

#include "Annotate/Remarks.h"
#include "Support/Compat.h"
#include "Support/Text.h"
#include "Table/Formula.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

void Annotation::holdBack(StringRef Attributes, const Twine &Cause) {
  HeldBack.emplace_back(Attributes, Cause.str());
}

void Annotation::withholdSize(const Twine &Cause) {
  if (std::exchange(Size, Attribute()).isValid())
    holdBack("allocsize", Cause);
}

void Annotation::withholdRemoval(const Twine &Cause) {
  if (std::exchange(Removable, false))
    holdBack("allockind", Cause);
}

void Annotation::withholdContents(const Twine &Cause) {
  if (std::exchange(Holds, Contents::Unknown) != Contents::Unknown && Removable)
    holdBack("the contents", Cause);
}

void Annotation::leaveToLLVM() {
  *this = Annotation(Heap);
  LeftToLLVM = true;
}

void Annotation::applyAllButSize() const {
  CallBase &Call = call();
  if (AlignmentIndex)
    Call.addParamAttr(*AlignmentIndex, compat::AllocAlign);
  if (Removable && Heap.resultPlace())
    Call.addRetAttr(Attribute::NoAlias);
  if (!Removable || !compat::HasAllocKind)
    return;

  using compat::AllocFnKind;
  uint64_t Kinds = 0;
  auto Add = [&](AllocFnKind Bit, bool Wanted) {
    Kinds |= Wanted ? static_cast<uint64_t>(Bit) : 0;
  };
  Add(AllocFnKind::Alloc, Heap.kind() == Kind::Alloc);
  Add(AllocFnKind::Realloc, Heap.kind() == Kind::Realloc);
  Add(AllocFnKind::Free, Heap.kind() == Kind::Free);
  Add(AllocFnKind::Zeroed, Holds == Contents::Zeroed);
  Add(AllocFnKind::Uninitialized, Holds == Contents::Uninitialized);
  Add(AllocFnKind::Aligned, isAligned());

  LLVMContext &Context = Call.getContext();
  Call.addFnAttr(Attribute::get(Context, compat::AllocKind, Kinds));
  Call.addFnAttr(Attribute::get(Context, "alloc-family", Heap.family()));
  if (std::optional<Place> Released = Heap.releasedPlace())
    Call.addParamAttr(Released->Index, compat::AllocPtr);
}

void Annotation::remark() const {
  if (!wantsRemarks(*call().getFunction()))
    return;
  if (LeftToLLVM)
    remarkAnnotated(call(),
                    inQuotes(Heap.symbol()) + " is annotated by LLVM itself");
  SmallVector<StringRef, 4> Names;
  if (Size.isValid())
    Names.push_back("allocsize");
  if (isAligned())
    Names.push_back("allocalign");
  if (Removable && compat::HasAllocKind)
    Names.push_back("allockind");
  if (Removable && Heap.resultPlace())
    Names.push_back("noalias");
  if (!Names.empty())
    remarkAnnotated(call(), "annotated " + inQuotes(Heap.symbol()) + " with " +
                                join(Names, ", "));
  for (const auto &[Attributes, Cause] : HeldBack)
    remarkHeldBack(Attributes, Cause);
}

void Annotation::remarkHeldBack(StringRef Attributes,
                                const Twine &Cause) const {
  if (wantsRemarks(*call().getFunction()))
    detail::remarkHeldBack(call(), Heap.symbol(), Attributes, Cause);
}

bool mayAddContents(const HeapFunction &Facts) {
  if (Facts.kind() != Kind::Realloc)
    return false;
  std::optional<Place> Old = Facts.releasedPlace();
  CopySource Copied = Facts.copies();
  return Facts.contents() != Contents::Uninitialized || !Old ||
         Copied.Where != CopySource::From::Argument ||
         Copied.Index != Old->Index;
}

Definitions findDefinitions(Module &M, const Recognizer &R) {
  Definitions All;
  for (Function &F : M)
    if (!F.isDeclaration())
      if (std::optional<HeapFunction> Found = R.identifyFunction(F))
        All.emplace_back(&F, *Found);
  return All;
}

AnnotationRules::AnnotationRules(const Module &M, const Recognizer &R,
                                 const Definitions &Bodies) {
  auto NoteBody = [&](const GlobalValue &Global, const HeapFunction &Facts) {
    for (StringRef Family : Facts.families()) {
      if (!Global.isDeclarationForLinker())
        Defined.insert(Family);
      else if (Facts.kind() == Kind::Free && Facts.isRemovable())
        WithInlineFree.insert(Family);
    }
  };
  // Look by name too, since identifyFunction declines an alias, a static and an
  // entry with a condition.
  for (const HeapFunction &E : R.entries()) {
    const GlobalValue *Global = M.getNamedValue(E.symbol());
    if (Global && !Global->isDeclaration())
      NoteBody(*Global, E);
    if (E.kind() == Kind::Realloc && E.isRemovable())
      WithRemovableRealloc.insert(E.family());
    if (E.isRemovable() && mayAddContents(E))
      WithFillingRealloc.insert(E.family());
  }
  for (const auto &[F, Facts] : Bodies)
    NoteBody(*F, Facts);
}

bool AnnotationRules::mayFollowRealloc(const HeapFunction &Free) const {
  return any_of(Free.families(), [&](StringRef Family) {
    return WithRemovableRealloc.contains(Family);
  });
}

/// Returns the argument that \p S pushes, if LLVM reads it as the entry does.
/// LLVM takes it to be unsigned.
static std::optional<unsigned> plainArgument(const Step &S,
                                             const CallBase &Call) {
  if (S.Operation == Step::Op::UnsignedArgument)
    return S.Value;
  if (S.Operation == Step::Op::SignedArgument)
    if (const auto *Number = dyn_cast<ConstantInt>(Call.getArgOperand(S.Value));
        Number && !Number->isNegative())
      return S.Value;
  return std::nullopt;
}

void AnnotationRules::planSize(Annotation &Plan) {
  auto HoldBack = [&](StringRef Cause) { Plan.holdBack("allocsize", Cause); };
  SmallVector<Step, 4> Size = Plan.Heap.sizeFormula();
  if (Size.empty()) {
    if (!Plan.Heap.minSizeFormula().empty())
      HoldBack("the program may use more than its min-size");
    return;
  }
  // From allocsize, LLVM infers that it may load from the block at any time.
  if (!Plan.Heap.isAccessible())
    return HoldBack("its memory is not accessible");

  const CallBase &Call = Plan.call();
  bool IsProduct = Size.size() == 3 && Size[2].Operation == Step::Op::Mul;
  std::optional<unsigned> First = plainArgument(Size[0], Call);
  std::optional<unsigned> Second =
      IsProduct ? plainArgument(Size[1], Call) : std::nullopt;
  if (!First || (IsProduct ? !Second || Second == First : Size.size() != 1))
    return HoldBack("its size is neither one unsigned argument nor the product "
                    "of two");
  Plan.Size = compat::makeAllocSize(Call.getContext(), *First, Second);
}

void AnnotationRules::planAlignment(Annotation &Plan) {
  SmallVector<Step, 4> Alignment = Plan.Heap.alignmentFormula();
  if (!compat::HasAllocKind || Alignment.size() != 1 ||
      !isIntegerArgument(Alignment[0]))
    return;
  // LLVM assumes that a call with an invalid allocalign returns null, and many
  // allocators round the alignment up instead.
  if (Plan.Heap.constantAlignment())
    Plan.AlignmentIndex = Alignment[0].Value;
  else
    Plan.holdBack("allocalign", "its alignment is not a constant power of two");
}

static bool releasesPointerOperand(const HeapCall &Heap) {
  const Value *Released = Heap.releasedPointer();
  return Released && Released->getType()->isPointerTy();
}

void AnnotationRules::planAllocator(Annotation &Plan) {
  const HeapCall &Heap = Plan.Heap;
  std::optional<Place> Result = Heap.resultPlace();
  if (!Result || Result->Where != Place::In::Return ||
      !Plan.call().getType()->isPointerTy())
    return Plan.holdBack(EveryAttribute, "it does not return a new pointer");
  if (Heap.onFailure() != OnFailure::ReturnsNull &&
      Heap.onFailure() != OnFailure::DoesNotReturn)
    return Plan.holdBack(EveryAttribute,
                         "its on-failure is neither returns-null "
                         "nor does-not-return");
  planSize(Plan);
  planAlignment(Plan);
  Plan.Removable = Heap.isRemovable();
  // On a realloc, LLVM would take the contents to be those of the old data too.
  if (Heap.kind() == Kind::Alloc)
    Plan.Holds = Heap.contents();
  if (!Plan.mustStayACall() && Plan.HeldBack.empty())
    Plan.holdBack(EveryAttribute,
                  "its entry has no size, and is not removable");
  if (Heap.kind() == Kind::Realloc && !releasesPointerOperand(Heap))
    Plan.withholdRemoval("it does not release a pointer argument");
  // LLVM has one family for both blocks of a realloc.
  if (Heap.kind() == Kind::Realloc && !Heap.mayRelease(Heap))
    Plan.withholdRemoval("it releases a block of another family");
  // LLVM takes the result of a deleted call not to be null.
  if (Heap.onZeroSize() == OnZeroSize::Frees &&
      Heap.constantMinSize().value_or(0) == 0)
    Plan.withholdRemoval("its size may be 0, for which it returns null");
}

void AnnotationRules::planFree(Annotation &Plan) const {
  const HeapCall &Heap = Plan.Heap;
  if (!Plan.call().getType()->isVoidTy())
    return Plan.holdBack(EveryAttribute, "it is a free that returns a value");
  if (!releasesPointerOperand(Heap))
    return Plan.holdBack(EveryAttribute,
                         "it does not release a pointer argument");
  Plan.IsPlainFree = true;
  Plan.Removable = Heap.isRemovable();
  if (!Plan.Removable)
    Plan.holdBack("allockind", "its entry is not removable");
  // LLVM turns free(realloc(p, n), n) into free(p, n): the wrong size for p.
  bool DescribesBlock =
      !Heap.sizeFormula().empty() || !Heap.alignmentFormula().empty();
  if (DescribesBlock && mayFollowRealloc(Heap))
    Plan.withholdRemoval("it is told the block's size or alignment, and its "
                         "family has a removable realloc");
}

Annotation AnnotationRules::annotationFor(const HeapCall &Heap) const {
  Annotation Plan(Heap);
  // A call that no entry describes has its attributes already.
  if (Heap.declaration().empty())
    return Plan;
  if (Heap.isHook())
    Plan.holdBack(EveryAttribute, "it is a hook, and the optimizer may find "
                                  "and inline the function behind it");
  else if (Heap.isLocal())
    Plan.holdBack(EveryAttribute, "its entry is local, and the optimizer may "
                                  "change the parameters of a static function");
  else if (Defined.contains(Heap.family()))
    Plan.holdBack(EveryAttribute, "a function of the family " +
                                      inQuotes(Heap.family()) +
                                      " is defined in this module");
  else if (Heap.call().getAttributes().hasFnAttr(Attribute::AlwaysInline))
    Plan.holdBack(EveryAttribute, "the call is always_inline");
  else if (Heap.kind() == Kind::Free)
    planFree(Plan);
  else
    planAllocator(Plan);
  return Plan;
}

} // namespace allocfn::detail
