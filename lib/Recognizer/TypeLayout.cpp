#include "Recognizer/TypeLayout.h"

#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns how many of \p Types, from the start, are the same. A table of an
/// API has thousands of pointers, and comparing arrays reads many at a time.
static size_t countEqual(ArrayRef<Type *> Types) {
  if (Types.size() == 1 || Types[1] != Types.front())
    return 1;
  if (Types.drop_front() == Types.drop_back())
    return Types.size();
  size_t Count = 1;
  while (Types[Count] == Types.front())
    ++Count;
  return Count;
}

std::optional<TypeLayout::Extent>
TypeLayout::placeFields(const StructType &T,
                        function_ref<bool(const Run &)> Stop) {
  Extent Whole{0, Align()};
  for (ArrayRef<Type *> Rest = T.elements(); !Rest.empty();) {
    std::optional<Extent> Field = extentOf(*Rest.front());
    if (!Field)
      return std::nullopt;
    Align Alignment = T.isPacked() ? Align() : Field->Alignment;
    // The field that is wanted may be near.
    constexpr size_t LongestRun = 512;
    Run Next{T.getNumElements() - Rest.size(),
             countEqual(Rest.take_front(LongestRun)),
             alignTo(Whole.Size, Alignment), Field->Size};
    Whole = {Next.Start + (Next.Count * Next.Stride),
             std::max(Whole.Alignment, Alignment)};
    Rest = Rest.drop_front(Next.Count);
    if (Stop(Next))
      break;
  }
  return Extent{alignTo(Whole.Size, Whole.Alignment), Whole.Alignment};
}

const StructLayout *TypeLayout::cachedLayoutOf(const StructType &T) const {
  constexpr unsigned FewestFields = 64;
  auto *Struct = const_cast<StructType *>(&T);
  return Mode == Layouts::Cached && T.getNumElements() >= FewestFields &&
                 T.isSized() && !Layout.getTypeAllocSize(Struct).isScalable()
             ? Layout.getStructLayout(Struct)
             : nullptr;
}

std::optional<TypeLayout::Extent> TypeLayout::extentOfAggregate(Type &T) {
  if (const auto *Struct = dyn_cast<StructType>(&T)) {
    if (Struct->isOpaque())
      return std::nullopt;
    if (const StructLayout *Fields = cachedLayoutOf(*Struct))
      return Extent{uint64_t(Fields->getSizeInBytes()), Fields->getAlignment()};
    return placeFields(*Struct, [](const Run &) { return false; });
  }
  std::optional<Extent> Array = extentOf(*T.getArrayElementType());
  if (Array)
    Array->Size *= T.getArrayNumElements();
  return Array;
}

std::optional<TypeLayout::Extent> TypeLayout::extentOf(Type &T) {
  if (TypesLeft == 0 || DepthLeft == 0)
    return std::nullopt;
  --TypesLeft;
  for (const auto &[Scalar, Known] : Scalars)
    if (Scalar == &T)
      return Known;
  if (T.isIntOrPtrTy() || T.isFloatingPointTy() || isa<FixedVectorType>(T)) {
    Extent Found{Layout.getTypeAllocSize(&T).getKnownMinValue(),
                 Layout.getABITypeAlign(&T)};
    if (Scalars.size() < Scalars.capacity())
      Scalars.emplace_back(&T, Found);
    return Found;
  }
  if (!T.isAggregateType())
    return std::nullopt;
  --DepthLeft;
  std::optional<Extent> Result = extentOfAggregate(T);
  ++DepthLeft;
  return Result;
}

std::optional<uint64_t> TypeLayout::sizeOf(Type &T) {
  if (std::optional<Extent> Whole = extentOf(T))
    return Whole->Size;
  return std::nullopt;
}

std::optional<uint64_t> TypeLayout::offsetOf(const StructType &T,
                                             unsigned Field) {
  if (const StructLayout *Fields = cachedLayoutOf(T);
      Fields && Field < T.getNumElements())
    return uint64_t(Fields->getElementOffset(Field));
  std::optional<uint64_t> Offset;
  placeFields(T, [&](const Run &Fields) {
    if (Field < Fields.First + Fields.Count)
      Offset = Fields.Start + ((Field - Fields.First) * Fields.Stride);
    return Offset.has_value();
  });
  return Offset;
}

std::optional<TypeLayout::Member> TypeLayout::memberAt(Type &T,
                                                       uint64_t Offset) {
  std::optional<Member> Found;
  const auto *Struct = dyn_cast<StructType>(&T);
  if (const StructLayout *Cached = Struct ? cachedLayoutOf(*Struct) : nullptr) {
    unsigned Field = Cached->getElementContainingOffset(Offset);
    Member Last{Struct->getElementType(Field),
                uint64_t(Cached->getElementOffset(Field))};
    if (Offset - Last.Start < sizeOf(*Last.Type).value_or(0))
      Found = Last;
  } else if (Struct) {
    placeFields(*Struct, [&](const Run &Fields) {
      uint64_t End = Fields.Start + (Fields.Count * Fields.Stride);
      if (Fields.Start <= Offset && Offset < End)
        Found = Member{Struct->getElementType(Fields.First),
                       Offset - ((Offset - Fields.Start) % Fields.Stride)};
      return Offset < End;
    });
  } else if (T.isArrayTy()) {
    uint64_t Size = sizeOf(*T.getArrayElementType()).value_or(0);
    if (Size != 0 && Offset / Size < T.getArrayNumElements())
      Found = Member{T.getArrayElementType(), Offset - (Offset % Size)};
  }
  return Found;
}

} // namespace allocfn::detail
