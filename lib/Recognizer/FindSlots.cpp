#include "Recognizer/FindSlots.h"

#include "Recognizer/AccessPath.h"
#include "Recognizer/ResolvedCall.h"
#include "Recognizer/TypeLayout.h"
#include "Recognizer/VirtualCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

using SlotList = SmallVector<Slot, 4>;

void addOnce(SlotList &Slots, const Slot &New) {
  if (!is_contained(Slots, New))
    Slots.push_back(New);
}

/// What one getelementptr adds to its pointer.
struct Indexing {
  /// The outermost type within which every index is constant, and the offset
  /// that those indices give.
  Type *Outer;
  uint64_t Inner = 0;
  /// Without a field, the type may be no more than a stride.
  bool SelectsField = false;
  /// From the pointer to the start of Outer. Nothing if an index is variable.
  std::optional<uint64_t> Shift = 0;
};

/// Walks from an address to its base.
class AddressWalk {
public:
  AddressWalk(const DataLayout &Layout, Layouts Mode) : Layout(Layout, Mode) {}

  FoundSlots run(const Value *Address, uint64_t Offset) {
    // False after pointer arithmetic, which may leave the object indexed
    // before.
    bool WithinType = true;
    for (unsigned Hops = 0; Hops < MaxHops; ++Hops) {
      if (const auto *Variable = dyn_cast<GlobalVariable>(Address)) {
        addVariable(*Variable, Offset);
        break;
      }
      if (isPointerCast(*Address) || isThreadLocalAddress(*Address)) {
        Address = cast<User>(Address)->getOperand(0);
        continue;
      }
      const auto *GEP = dyn_cast<GEPOperator>(Address);
      std::optional<Indexing> Step = GEP ? readIndices(*GEP) : std::nullopt;
      if (!Step)
        break;
      Offset += Step->Inner;
      if (WithinType && Step->SelectsField)
        addStructs(*Step->Outer, Offset);
      if (!Step->Shift)
        break;
      Offset += *Step->Shift;
      WithinType &= *Step->Shift == 0;
      Address = GEP->getPointerOperand();
    }
    std::reverse(Found.Slots.begin(), Found.Slots.end());
    return std::move(Found);
  }

private:
  /// Returns the bytes in \p Index elements of \p Element, which wrap as an
  /// address does.
  std::optional<uint64_t> scale(const Value &Index, Type &Element) {
    const auto *Number = dyn_cast<ConstantInt>(&Index);
    if (!Number || Number->getBitWidth() > 64)
      return std::nullopt;
    std::optional<uint64_t> Size =
        Number->isZero() ? 0 : Layout.sizeOf(Element);
    if (!Size)
      return std::nullopt;
    return *Size * static_cast<uint64_t>(Number->getSExtValue());
  }

  std::optional<Indexing> readIndices(const GEPOperator &GEP) {
    Type *Current = GEP.getSourceElementType();
    Indexing Step{Current};
    if (GEP.getNumIndices() == 0)
      return Step;
    Step.Shift = scale(*GEP.getOperand(1), *Current);
    for (const Use &Index : drop_begin(GEP.operands(), 2)) {
      const auto *Number = dyn_cast<ConstantInt>(Index);
      if (auto *Struct = dyn_cast<StructType>(Current); Struct && Number) {
        auto Field = static_cast<unsigned>(Number->getZExtValue());
        std::optional<uint64_t> Start = Layout.offsetOf(*Struct, Field);
        if (!Start)
          return std::nullopt;
        Step.Inner += *Start;
        Step.SelectsField = true;
        Current = Struct->getElementType(Field);
      } else if (!Current->isArrayTy()) {
        return std::nullopt;
      } else {
        Current = Current->getArrayElementType();
        if (std::optional<uint64_t> Start = scale(*Index, *Current))
          Step.Inner += *Start;
        else
          Step = {Current, 0, false, std::nullopt};
      }
    }
    return Step;
  }

  /// Adds a slot for each struct in \p Outer that holds the pointer at \p
  /// Offset. Adds none if the type has something else there.
  void addStructs(Type &Outer, uint64_t Offset) {
    SlotList Structs;
    Type *Current = &Outer;
    while (!Current->isPointerTy() || Offset != 0) {
      std::optional<TypeLayout::Member> Next =
          Layout.memberAt(*Current, Offset);
      if (!Next)
        return;
      const auto *Struct = dyn_cast<StructType>(Current);
      StringRef Name = Struct && Struct->hasName() ? Struct->getName() : "";
      // A union's type shows one of its members, and another may be in use.
      if (compat::startsWith(Name, "union."))
        break;
      if (std::optional<Slot> Field = Slot::inType(Name, Offset))
        Structs.push_back(*Field);
      Current = Next->Type;
      Offset -= Next->Start;
    }
    for (const Slot &Field : reverse(Structs))
      addOnce(Found.Slots, Field);
  }

  void addVariable(const GlobalVariable &Variable, uint64_t Offset) {
    if (static_cast<int64_t>(Offset) < 0)
      return;
    addStructs(*Variable.getValueType(), Offset);
    if (std::optional<Slot> Own =
            Slot::inVariable(Variable.getName(), Offset)) {
      Found.Slots.push_back(*Own);
      Found.Variable = &Variable;
    }
  }

  TypeLayout Layout;
  /// Innermost first, until the walk ends.
  FoundSlots Found;
};

/// Returns the one value that is ever stored in \p Local, or null. Unoptimized
/// code keeps every pointer in such a variable.
const Value *onlyValueOf(const AllocaInst &Local, const Type &Loaded) {
  // Each call through the variable reads its uses again.
  constexpr unsigned MaxUses = 1024;
  if (Local.hasNUsesOrMore(MaxUses))
    return nullptr;
  const Value *Stored = nullptr;
  for (const User *U : Local.users()) {
    const auto *Store = dyn_cast<StoreInst>(U);
    if (Store && !Stored && Store->getValueOperand() != &Local)
      Stored = Store->getValueOperand();
    else if (!isa<LoadInst>(U) &&
             !cast<Instruction>(U)->isLifetimeStartOrEnd() &&
             !(isa<BitCastInst>(U) && onlyUsedByLifetimeMarkers(U)))
      return nullptr;
  }
  return Stored && Stored->getType() == &Loaded ? Stored : nullptr;
}

/// Adds to \p Values those that \p V is a copy of. Returns false if there are
/// none.
template <typename Set> bool addSources(const Value &V, Set &Values) {
  if (isPointerCast(V)) {
    Values.insert(cast<User>(V).getOperand(0));
  } else if (const auto *Select = dyn_cast<SelectInst>(&V)) {
    Values.insert(Select->getTrueValue());
    Values.insert(Select->getFalseValue());
  } else if (const auto *Phi = dyn_cast<PHINode>(&V);
             Phi && Phi->getNumIncomingValues() <= MaxHops) {
    Values.insert(Phi->op_begin(), Phi->op_end());
  } else {
    const auto *Load = dyn_cast<LoadInst>(&V);
    const auto *Local =
        Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
    const Value *Stored = Local ? onlyValueOf(*Local, *V.getType()) : nullptr;
    if (!Stored)
      return false;
    Values.insert(Stored);
  }
  return true;
}

SlotList slotsOfMethod(const Value &Loaded) {
  SlotList Slots;
  for (const VirtualMethod &Method : methodsLoadedBy(Loaded))
    if (std::optional<Slot> Named = Method.slot())
      addOnce(Slots, *Named);
  // The order of uses is no part of a module's meaning.
  sort(Slots);
  return Slots;
}

} // namespace

bool isThreadLocalAddress(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && compat::startsWith(Call->getCalledFunction()->getName(),
                                    "llvm.threadlocal.address");
}

FoundSlots slotsAt(const Value &Address, const DataLayout &Layout,
                   uint64_t Offset) {
  return AddressWalk(Layout, Layouts::Computed).run(&Address, Offset);
}

FoundSlots slotsAccessedBy(const Instruction &Access, TypeNames Types,
                           Layouts Mode) {
  const Value *Address = getLoadStorePointerOperand(&Access);
  const Module *M = moduleOf(Access);
  if (!Address || !M)
    return {};
  FoundSlots ByType = AddressWalk(M->getDataLayout(), Mode).run(Address, 0);
  SlotList Path = readAccessPath(Access);
  if (Path.empty() && Types == TypeNames::Trusted)
    return ByType;

  // The tag is more reliable than the types, which only fill in its gaps.
  FoundSlots Found{{}, ByType.Variable};
  if (Found.Variable)
    Found.Slots.push_back(ByType.Slots.front());
  for (const Slot &Tagged : Path) {
    if (!Tagged.Name.empty())
      addOnce(Found.Slots, Tagged);
    else if (Types == TypeNames::Trusted)
      for (const Slot &Typed : ByType.Slots)
        if (Typed.Offset == Tagged.Offset)
          addOnce(Found.Slots, Typed);
  }
  return Found;
}

FoundSlots slotsLoadedInto(const Value &Pointer, TypeNames Types,
                           Layouts Mode) {
  SmallSetVector<const Value *, 2 * MaxHops> Values;
  Values.insert(&Pointer);
  std::optional<FoundSlots> Common;
  for (size_t I = 0; I < Values.size(); ++I) {
    if (Values.size() > MaxHops)
      return {};
    if (addSources(*Values[I], Values))
      continue;
    const auto *Load = dyn_cast<LoadInst>(Values[I]);
    FoundSlots Found =
        Load ? slotsAccessedBy(*Load, Types, Mode) : FoundSlots();
    if (Found.Slots.empty())
      Found.Slots = slotsOfMethod(*Values[I]);
    if (Found.Slots.empty())
      return {};
    if (!Common) {
      Common = std::move(Found);
      continue;
    }
    erase_if(Common->Slots,
             [&](const Slot &S) { return !is_contained(Found.Slots, S); });
    if (Common->Slots.empty() ||
        Common->Slots.front().Where != Slot::In::Variable)
      Common->Variable = nullptr;
  }
  return Common ? std::move(*Common) : FoundSlots();
}

bool mayHaveMergedTypes(const Module &M) {
  // Each input brings its own element, though newer linkers drop equal ones.
  auto HasSeveral = [&](StringRef Name) {
    const NamedMDNode *List = M.getNamedMetadata(Name);
    return List && List->getNumOperands() > 1;
  };
  StringRef Source = M.getSourceFileName();
  return Source == "llvm-link" || Source == "ld-temp.o" ||
         HasSeveral("llvm.ident") || HasSeveral("llvm.dbg.cu");
}

} // namespace allocfn::detail
