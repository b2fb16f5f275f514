// Every restriction here prevents a miscompile, which docs/plugin.md describes.

#include "Annotate/Annotation.h"

#include "Annotate/Remarks.h"
#include "Recognizer/ConstantValue.h"
#include "Support/Compat.h"
#include "Support/Text.h"
#include "Table/Formula.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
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
  if (std::exchange(InitialContents, Contents::Unknown) != Contents::Unknown &&
      Removable)
    holdBack("the contents", Cause);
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
  Add(AllocFnKind::Zeroed, InitialContents == Contents::Zeroed);
  Add(AllocFnKind::Uninitialized, InitialContents == Contents::Uninitialized);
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

AnnotationRules::AnnotationRules(const Module &M, const Recognizer &R) {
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
  }
  for (const Function &F : M)
    if (!F.isDeclaration())
      if (std::optional<HeapFunction> Facts = R.identifyFunction(F))
        NoteBody(F, *Facts);
}

/// Returns the number of the argument that \p S reads, if it has the same value
/// when read as unsigned, which is how LLVM reads it.
static std::optional<unsigned> unsignedArgument(const Step &S,
                                                const CallBase &Call) {
  if (S.Operation == Step::Op::UnsignedArgument)
    return S.Value;
  if (S.Operation == Step::Op::SignedArgument)
    if (std::optional<APInt> Number =
            constantValue(*Call.getArgOperand(S.Value), Call);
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
  std::optional<unsigned> First = unsignedArgument(Size[0], Call);
  std::optional<unsigned> Second =
      IsProduct ? unsignedArgument(Size[1], Call) : std::nullopt;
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
  // On a realloc, LLVM would apply the contents to the copied bytes too.
  if (Heap.kind() == Kind::Alloc)
    Plan.InitialContents = Heap.contents();
  if (!Plan.Size.isValid() && !Plan.isAligned() && !Plan.Removable &&
      Plan.HeldBack.empty())
    Plan.holdBack(EveryAttribute,
                  "its entry has no size, and is not removable");
  if (Heap.kind() == Kind::Realloc && !releasesPointerOperand(Heap))
    Plan.withholdRemoval("it does not release a pointer argument");
  // LLVM has one family for both blocks of a realloc.
  if (Heap.kind() == Kind::Realloc && !Heap.mayRelease(Heap))
    Plan.withholdRemoval("it releases a block of another family");
  // LLVM assumes that the result of a deleted call is not null.
  if (Heap.onZeroSize() == OnZeroSize::Frees &&
      Heap.constantMinSize().value_or(0) == 0)
    Plan.withholdRemoval("its size may be 0, for which it returns null");
}

void AnnotationRules::planFree(Annotation &Plan) {
  const HeapCall &Heap = Plan.Heap;
  if (!Plan.call().getType()->isVoidTy())
    return Plan.holdBack(EveryAttribute, "it is a free that returns a value");
  if (!releasesPointerOperand(Heap))
    return Plan.holdBack(EveryAttribute,
                         "it does not release a pointer argument");
  Plan.Removable = Heap.isRemovable();
  if (!Plan.Removable)
    Plan.holdBack("allockind", "its entry is not removable");
}

Annotation AnnotationRules::annotationFor(const HeapCall &Heap) const {
  Annotation Plan(Heap);
  if (Heap.isHosted() && Heap.call().hasFnAttr(Attribute::AllocSize))
    Plan.LeftToLLVM = true;
  else if (Heap.isHook())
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

FunctionAnnotations::FunctionAnnotations(const Function &F, const Recognizer &R,
                                         const AnnotationRules &Rules) {
  for (const Instruction &I : instructions(F)) {
    // A call that no entry describes has its attributes already.
    if (std::optional<HeapCall> Heap = R.match(I);
        Heap && !Heap->declaration().empty()) {
      Positions[&I] = Plans.size();
      Plans.push_back(Rules.annotationFor(*Heap));
    }
  }
}

const Annotation *FunctionAnnotations::lookup(const Value *Call) const {
  auto Found = Positions.find(Call);
  return Found == Positions.end() ? nullptr : &Plans[Found->second];
}

const Annotation *FunctionAnnotations::releaseOf(const Use &U) const {
  const Annotation *Plan = lookup(U.getUser());
  if (!Plan || !releasesPointerOperand(Plan->heap()))
    return nullptr;
  std::optional<Place> Released = Plan->heap().releasedPlace();
  return Released && Released->Index == U.getOperandNo() ? Plan : nullptr;
}

void FunctionAnnotations::remark() const {
  for (const Annotation &Plan : Plans)
    // LLVM knows the C library's frees, so one that gets nothing needs no
    // remark.
    if (Plan.isRemovable() || !Plan.heap().isHosted() ||
        Plan.heap().resultPlace())
      Plan.remark();
}

} // namespace allocfn::detail
