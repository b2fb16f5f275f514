#include "allocfn/HeapCall.h"

#include "Recognizer/ResolvedCall.h"
#include "Recognizer/TypeLayout.h"
#include "Support/Compat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

/// Returns the loads of the local variable that \p Store sets, if it is the
/// only store to it. Unoptimized code keeps every pointer in such a variable.
static SmallVector<const Value *, 4> loadsOfVariable(const StoreInst &Store) {
  const auto *Variable = dyn_cast<AllocaInst>(Store.getPointerOperand());
  if (!Variable)
    return {};
  SmallVector<const Value *, 4> Loads;
  for (const User *U : Variable->users()) {
    if (isa<LoadInst>(U) && U->getType() == Store.getValueOperand()->getType())
      Loads.push_back(U);
    else if (U != &Store && !cast<Instruction>(U)->isLifetimeStartOrEnd())
      return {};
  }
  return Loads;
}

using PointerSet = SmallSetVector<const Value *, 8>;

static PointerSet returnedPointers(const HeapCall &Heap) {
  std::optional<Place> At = Heap.resultPlace();
  PointerSet Pointers;
  if (At && At->Where == Place::In::Return)
    Pointers.insert(&Heap.call());
  if (At && At->Where == Place::In::ReturnField)
    for (const User *U : Heap.call().users())
      if (const auto *Field = dyn_cast<ExtractValueInst>(U);
          Field && Field->getIndices().front() == At->Index)
        Pointers.insert(Field);
  return Pointers;
}

Type *usedAsType(const HeapCall &Heap) {
  PointerSet Pointers = returnedPointers(Heap);
  SmallSetVector<Type *, 2> Types;
  for (size_t I = 0; I < Pointers.size(); ++I) {
    const Value *Pointer = Pointers[I];
    for (const User *U : Pointer->users()) {
      if (isa<BitCastInst, IntToPtrInst, AddrSpaceCastInst>(U) &&
          U->getType()->isPointerTy()) {
        if (Type *Pointee = compat::pointeeType(*U->getType()))
          Types.insert(Pointee);
        else
          Pointers.insert(U);
      } else if (const auto *GEP = dyn_cast<GetElementPtrInst>(U)) {
        if (GEP->getPointerOperand() == Pointer &&
            !compat::pointeeType(*Pointer->getType()) &&
            GEP->getSourceElementType()->isStructTy())
          Types.insert(GEP->getSourceElementType());
      } else if (const auto *Store = dyn_cast<StoreInst>(U)) {
        for (const Value *Load : loadsOfVariable(*Store))
          Pointers.insert(Load);
      }
    }
  }
  return Types.size() == 1 ? Types.front() : nullptr;
}

/// Adds the casts and copies of \p Pointers, and with \p Offsets the addresses
/// that are computed from them.
static void addDerived(PointerSet &Pointers, bool Offsets) {
  for (size_t I = 0; I < Pointers.size(); ++I) {
    for (const User *U : Pointers[I]->users()) {
      const auto *GEP = dyn_cast<GetElementPtrInst>(U);
      const auto *Store = dyn_cast<StoreInst>(U);
      if (isa<BitCastInst, IntToPtrInst, AddrSpaceCastInst>(U) ||
          (Offsets && GEP && GEP->getPointerOperand() == Pointers[I]))
        Pointers.insert(U);
      else if (Store)
        for (const Value *Load : loadsOfVariable(*Store))
          Pointers.insert(Load);
    }
  }
}

static Type *innermostElement(Type *T) {
  while (T->isArrayTy())
    T = T->getArrayElementType();
  return T->getScalarType();
}

/// Returns the types that \p Pointers are indexed as. Bytes are left out: the
/// optimizer writes any offset in them.
static SmallSetVector<Type *, 2> indexedTypes(const PointerSet &Pointers) {
  SmallSetVector<Type *, 2> Types;
  for (const Value *Pointer : Pointers)
    for (const User *U : Pointer->users())
      if (const auto *GEP = dyn_cast<GetElementPtrInst>(U);
          GEP && GEP->getPointerOperand() == Pointer &&
          !innermostElement(GEP->getSourceElementType())->isIntegerTy(8))
        Types.insert(GEP->getSourceElementType());
  return Types;
}

static SmallSetVector<Type *, 2> accessedTypes(const PointerSet &Pointers) {
  SmallSetVector<Type *, 2> Types;
  for (const Value *Pointer : Pointers) {
    for (const User *U : Pointer->users()) {
      if (isa<LoadInst>(U))
        Types.insert(innermostElement(U->getType()));
      else if (const auto *Store = dyn_cast<StoreInst>(U);
               Store && Store->getPointerOperand() == Pointer)
        Types.insert(innermostElement(Store->getValueOperand()->getType()));
    }
  }
  return Types;
}

/// From LLVM 23 on, the optimizer indexes an array of any type as one of
/// `[N x i8]`. Returns true if each such N is the size of \p Element.
static bool stridesFit(const PointerSet &Pointers, Type &Element) {
  return all_of(Pointers, [&](const Value *Pointer) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
    if (!GEP || GEP->getNumIndices() == 0)
      return true;
    Type *Stride = GEP->getSourceElementType();
    const auto *First = dyn_cast<ConstantInt>(GEP->getOperand(1));
    if (!Stride->isArrayTy() || !innermostElement(Stride)->isIntegerTy(8) ||
        (First && First->isZero()))
      return true;
    const Module *M = detail::moduleOf(*GEP);
    if (!M)
      return false;
    detail::TypeLayout Layout(M->getDataLayout());
    return Layout.sizeOf(*Stride) == Layout.sizeOf(Element);
  });
}

Type *usedAsElementType(const HeapCall &Heap) {
  Type *Whole = usedAsType(Heap);
  if (Whole && innermostElement(Whole)->isStructTy())
    return Whole;
  PointerSet Pointers = returnedPointers(Heap);
  addDerived(Pointers, /*Offsets=*/false);
  SmallSetVector<Type *, 2> Indexed = indexedTypes(Pointers);
  if (Indexed.size() > 1)
    return nullptr;
  Type *Element = Indexed.empty() ? Whole : Indexed.front();
  if (Element && innermostElement(Element)->isStructTy())
    return Element;

  addDerived(Pointers, /*Offsets=*/true);
  SmallSetVector<Type *, 2> Scalars = accessedTypes(Pointers);
  if (Element)
    Scalars.insert(innermostElement(Element));
  if (Scalars.size() != 1)
    return nullptr;
  Element = Element ? Element : Scalars.front();
  return stridesFit(Pointers, *Element) ? Element : nullptr;
}

DIType *allocatedDebugType(const HeapCall &Heap) {
  // Asking by name would register that name in the context.
  SmallVector<std::pair<unsigned, MDNode *>, 4> Attached;
  Heap.call().getAllMetadataOtherThanDebugLoc(Attached);
  for (auto [KindID, Node] : Attached) {
    if (auto *Named = dyn_cast<DIType>(Node)) {
      SmallVector<StringRef, 64> KindNames;
      Heap.call().getContext().getMDKindNames(KindNames);
      if (KindNames[KindID] == "heapallocsite")
        return Named;
    }
  }
  return nullptr;
}

} // namespace allocfn
