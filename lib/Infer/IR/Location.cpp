#include "Infer/IR/Location.h"

#include "Infer/IR/Instances.h"
#include "Infer/IR/Walk.h"
#include "Recognizer/AccessPath.h"
#include "Recognizer/FindSlots.h"
#include "Support/Compat.h"
#include "Support/Demangle.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace allocfn::infer {

void PathIndex::insert(const LocationPath &Path, size_t Owner) {
  if (!Path.empty())
    ByFront[Path.front()].insert(Owner);
  for (const Location &Where : Path)
    ByAny[Where].insert(Owner);
}

SmallVector<const std::set<size_t> *, 4>
PathIndex::ownersOf(ArrayRef<LocationPath> Paths) const {
  SmallVector<const std::set<size_t> *, 4> All;
  for (const LocationPath &Path : Paths)
    for (const Location &Where : Path) {
      const auto &Table = &Where == &Path.front() ? ByAny : ByFront;
      if (auto Found = Table.find(Where); Found != Table.end())
        All.push_back(&Found->second);
    }
  return All;
}

std::set<size_t> PathIndex::overlapping(const PathSet &Paths) const {
  std::set<size_t> All;
  for (const std::set<size_t> *Owners : ownersOf(Paths))
    All.insert(Owners->begin(), Owners->end());
  return All;
}

std::optional<size_t>
PathIndex::findFirst(const PathSet &Paths,
                     function_ref<bool(size_t)> Test) const {
  std::optional<size_t> First;
  for (const std::set<size_t> *Owners : ownersOf(Paths))
    for (size_t Owner : *Owners) {
      if (First && *First <= Owner)
        break;
      if (Test(Owner))
        First = Owner;
    }
  return First;
}

const Constant *initialValueOf(const GlobalVariable &Variable, int64_t Offset,
                               uint64_t Bytes) {
  const DataLayout &Layout = Variable.getParent()->getDataLayout();
  const Constant *Part = Variable.getInitializer();
  for (APInt Rest(64, Offset, /*isSigned=*/true); !Rest.isNegative();) {
    Type *Whole = Part->getType();
    uint64_t Size = Layout.getTypeStoreSize(Whole).getKnownMinValue();
    if (Rest.getZExtValue() + Bytes > Size)
      break;
    if (Part->isNullValue() || (!Whole->isAggregateType() && Size == Bytes))
      return Part->stripPointerCasts();
    if (!isa<ConstantArray, ConstantStruct>(Part))
      break;
    auto Index = Layout.getGEPIndexForOffset(Whole, Rest);
    if (!Index || Index->uge(Part->getNumOperands()))
      break;
    Part = cast<Constant>(Part->getOperand(Index->getZExtValue()));
  }
  return nullptr;
}

const Constant *constantAt(const Value &Address, int64_t Offset, uint64_t Bytes,
                           const DataLayout &Layout) {
  APInt Start =
      APInt(64, Offset)
          .sextOrTrunc(Layout.getIndexTypeSizeInBits(Address.getType()));
  const auto *Variable = dyn_cast<GlobalVariable>(
      Address.stripAndAccumulateConstantOffsets(Layout, Start, true));
  if (!Variable || !Variable->isConstant() ||
      !Variable->hasDefinitiveInitializer())
    return nullptr;
  return initialValueOf(*Variable, Start.getSExtValue(), Bytes);
}

Location Locator::fieldOf(std::string Type, int64_t Offset,
                          bool IsLocal) const {
  IsLocal |= !detail::namesOneType(Type);
  return {Location::Kind::Field, std::move(Type),
          IsLocal ? std::optional(Number) : std::nullopt, Offset};
}

/// Returns the load of `p` if \p I is `*p = (*p)->next`, and else null.
static const LoadInst *headPointerOf(const Instruction &I) {
  auto AsLoad = [](const Value *V) {
    return dyn_cast<LoadInst>(V->stripPointerCasts());
  };
  const LoadInst *Link = isa<StoreInst>(I) ? AsLoad(I.getOperand(0)) : nullptr;
  const LoadInst *Head =
      Link ? AsLoad(Link->getOperand(0)->stripInBoundsConstantOffsets())
           : nullptr;
  return Head && isSameValue(Head->getOperand(0), I.getOperand(1))
             ? AsLoad(I.getOperand(1))
             : nullptr;
}

Locator::Locator(const Module &M, unsigned Number,
                 const PathIndex &HeadPointers)
    : Layout(M.getDataLayout()), Number(Number), HeadPointers(HeadPointers) {
  for (const Instance &Next : recordedInstances(M))
    Instances[Next.Of] = fieldOf(Next.Name, 0, Next.IsLocal);
}

PathSet Locator::findHeadPointers(const Module &M) const {
  PathSet All;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const LoadInst *Pointer = headPointerOf(I))
        if (LocationPath Path = pathOf(*Pointer);
            !Path.empty() && Path.front().Where != Location::Kind::Untyped)
          All.insert(Path);
  return All;
}

Location Locator::locationOf(const GlobalVariable &Variable) const {
  return {Location::Kind::Global, Variable.getName().str(),
          Variable.hasLocalLinkage() ? std::optional(Number) : std::nullopt};
}

std::optional<Location> Locator::startOf(const Type &Struct) const {
  std::string Name = sourceNameOf(Struct);
  if (Name.empty())
    return std::nullopt;
  auto Own = Instances.find(&Struct);
  return Own != Instances.end() ? Own->second
                                : fieldOf(std::move(Name), 0, false);
}

/// Puts a field of each struct in \p Outer that holds \p Offset before the
/// fields that \p Path has.
void Locator::addFields(Type *Outer, int64_t Offset, LocationPath &Path) const {
  size_t Added = 0;
  APInt Rest(64, Offset, /*isSigned=*/true);
  while (Outer->isSized() &&
         Rest.ult(Layout.getTypeAllocSize(Outer).getKnownMinValue())) {
    // A union's type shows one of its members, and another may be in use.
    const auto *Struct = dyn_cast<StructType>(Outer);
    if (Struct && Struct->hasName() &&
        compat::startsWith(Struct->getName(), "union."))
      return;
    if (std::optional<Location> Field = startOf(*Outer)) {
      Field->Offset = Rest.getSExtValue();
      if (!is_contained(Path, *Field))
        Path.insert(Path.begin() + Added++, std::move(*Field));
    }
    if (!Layout.getGEPIndexForOffset(Outer, Rest))
      return;
  }
}

LocationPath Locator::pathAt(const Value &Address, int64_t Offset) const {
  LocationPath Path;
  const Value *Base = &Address;
  bool IsElement = false;
  // False after pointer arithmetic, which may leave the type indexed before.
  bool IsWithinType = true;
  while (isa<GEPOperator, BitCastOperator, AddrSpaceCastOperator>(Base) ||
         detail::isThreadLocalAddress(*Base)) {
    const auto *GEP = dyn_cast<GEPOperator>(Base);
    Base = cast<User>(Base)->getOperand(0);
    if (!GEP || !GEP->hasIndices())
      continue;
    // The first index steps over whole objects, and the others go into one.
    uint64_t Bytes[2] = {0, 0};
    for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
      const auto *Index = dyn_cast<ConstantInt>(It.getOperand());
      uint64_t N = Index ? Index->getValue().sextOrTrunc(64).getZExtValue() : 0;
      StructType *Struct = It.getStructTypeOrNull();
      Bytes[It != gep_type_begin(GEP)] +=
          Struct ? uint64_t(Layout.getStructLayout(Struct)->getElementOffset(N))
                 : N * Layout.getTypeAllocSize(It.getIndexedType())
                           .getKnownMinValue();
    }
    Offset += Bytes[1];
    if (IsWithinType && GEP->getNumIndices() > 1)
      addFields(GEP->getSourceElementType(), Offset, Path);
    if (!GEP->hasAllConstantIndices() && !Path.empty())
      return Path;
    IsElement |= !GEP->hasAllConstantIndices();
    IsWithinType &= Bytes[0] == 0;
    Offset += Bytes[0];
  }

  if (const auto *Variable = dyn_cast<GlobalVariable>(Base)) {
    addFields(Variable->getValueType(), Offset, Path);
    Path.insert(Path.begin(), locationOf(*Variable));
    Path.front().Offset = Offset;
    Path.front().IsElement = IsElement;
  } else if (isa<LoadInst>(Base) && Path.empty() &&
             (IsElement ||
              (Offset == 0 && !HeadPointers.empty() &&
               HeadPointers.overlaps(pathOf(*cast<LoadInst>(Base)))))) {
    Path = pathOf(*cast<LoadInst>(Base));
    for (Location &Array : Path)
      Array.IsElement = true;
  } else if (Path.empty() && !isa<AllocaInst>(Base)) {
    Path.push_back({Location::Kind::Untyped, "", Number, Offset, IsElement});
  }
  return Path;
}

LocationPath Locator::pathOf(const Instruction &Access) const {
  LocationPath ByType = pathAt(*getLoadStorePointerOperand(&Access), 0);
  // Optimized IR addresses a field by a plain offset, and only its TBAA tag
  // still names the struct.
  LocationPath Path;
  for (const detail::TaggedField &Field : detail::fieldsInTag(Access))
    if (!Field.Type.empty())
      Path.push_back(
          fieldOf(detail::readableType(Field.Type), Field.Offset, false));
  if (Path.empty()) {
    for (Location &Where : ByType)
      if (Where.Where == Location::Kind::Untyped)
        Where.Name = detail::typeInTag(Access).str();
    return ByType;
  }
  if (!ByType.empty() && ByType.front().Where == Location::Kind::Global)
    Path.insert(Path.begin(), ByType.front());
  return Path;
}

} // namespace allocfn::infer
