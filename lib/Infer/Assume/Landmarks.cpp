#include "Infer/Assume/Landmarks.h"

#include "Infer/Assume/StructCopies.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

std::optional<int64_t> constantStepOf(const Instruction &Address) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(&Address);
  if (!GEP || !GEP->getType()->isPointerTy())
    return std::nullopt;
  const DataLayout &Layout = GEP->getModule()->getDataLayout();
  APInt Bytes(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
  if (!GEP->accumulateConstantOffset(Layout, Bytes))
    return std::nullopt;
  return Bytes.getSExtValue();
}

std::optional<StepBack> stepBackAt(const Instruction &I) {
  using namespace PatternMatch;
  if (std::optional<int64_t> Bytes = constantStepOf(I))
    return *Bytes < 0 ? std::optional(StepBack{&I, -uint64_t(*Bytes)})
                      : std::nullopt;
  if (isa<GetElementPtrInst>(I) && I.getNumOperands() == 2 &&
      match(I.getOperand(1), m_Neg(m_Value())))
    return StepBack{&I, 0};
  if (!isa<IntToPtrInst>(I))
    return std::nullopt;
  const Value *Number = I.getOperand(0);
  const APInt *By = nullptr;
  auto Address = m_PtrToInt(m_Value());
  if (match(Number, m_c_And(Address, m_APInt(By))) ||
      (match(Number, m_c_Add(Address, m_APInt(By))) && By->isNegative()))
    return StepBack{&I, (-*By).getLimitedValue()};
  if (match(Number, m_Sub(Address, m_APInt(By))))
    return StepBack{&I, By->getLimitedValue()};
  if (match(Number, m_c_And(Address, m_Value())) ||
      match(Number, m_Sub(Address, m_Value())))
    return StepBack{&I, 0};
  return std::nullopt;
}

std::set<Location> structsAt(const Value &Pointer, const Program &Whole) {
  constexpr size_t MostCopies = 16;
  std::set<Location> All;
  walkUses(
      Pointer,
      [&](const Use &U) {
        const auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser());
        const auto *By = dyn_cast<Instruction>(U.getUser());
        if (GEP && GEP->getNumIndices() > 1 && !U.getOperandNo()) {
          for (const Location &Field :
               Whole.Code.locatorFor(*GEP->getModule()).pathAt(*GEP, 0))
            if (Field.Where == Location::Kind::Field)
              All.insert(Field.owner());
          return Next::Skip;
        }
        // Optimized code names the struct only in the tag of an access.
        if (By && getLoadStorePointerOperand(By) == U)
          if (LocationPath Path = pathOf(*By, Whole);
              isNamed(Path) && Path.front().Where == Location::Kind::Field)
            All.insert(Path.front().owner());
        return isa<BitCastInst, PHINode, SelectInst>(U.getUser()) ? Next::Follow
                                                                  : Next::Skip;
      },
      MostCopies);
  return All;
}

/// Returns true for a call like `mmap`, unless its flags lack `MAP_SHARED`.
static bool mayMapShared(const Instruction &I, const Program &Whole) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const KnownEntry *Entry = Call ? Whole.targetOf(*Call).Listed : nullptr;
  if (!Entry || !Entry->Facts.allocates() || Entry->Facts.Accessible ||
      Call->arg_size() != 6)
    return false;
  const auto *Flags = dyn_cast<ConstantInt>(Call->getArgOperand(3));
  return !Flags || Flags->getValue()[0];
}

/// Returns the structs whose fields \p F addresses by its parameters, if it
/// does so by two or more.
static std::set<Location> structsOfTwoParameters(const Function &F,
                                                 const Program &Whole) {
  const Locator &Places = Whole.Code.locatorFor(*F.getParent());
  std::set<Location> All;
  unsigned Count = 0;
  for (const Argument &Parameter : F.args()) {
    bool IsStruct = false;
    for (const User *By : Parameter.users())
      if (isa<GetElementPtrInst>(By))
        if (LocationPath Path = Places.pathAt(*By, 0); isNamed(Path)) {
          All.insert(Path.front().owner());
          IsStruct = true;
        }
    Count += IsStruct;
  }
  return Count < 2 ? std::set<Location>() : All;
}

Landmarks::Landmarks(const Program &Whole, ArrayRef<Finding> All) {
  for (const Finding &F : All)
    if (F.Facts && F.Body->F)
      Entries[F.Body->F] = &*F.Facts;
  for (const auto &[Struct, D] :
       collect<std::pair<Location, const Definition *>>(
           Whole.Code.Threads, Whole.definitions(),
           [&](const Definition &Next, auto &Found) {
             if (Next.hasBody() && Next.F->arg_size() > 1)
               for (const Location &Own :
                    structsOfTwoParameters(*Next.F, Whole))
                 Found.emplace_back(Own, &Next);
           }))
    TakeTwoStructs[Struct].push_back(D->Id);
  auto IsMemberArray = [](const Instruction &I) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    return GEP && GEP->getSourceElementType()->isStructTy() &&
           GEP->getResultElementType()->isArrayTy();
  };
  for (const Instruction *Next :
       Whole.Code.instructionsWhere([&](const Instruction &I) {
         return (mayMapShared(I, Whole) || stepBackAt(I) || IsMemberArray(I) ||
                 isa<MemIntrinsic>(I) || !structsCopiedBy(I, Whole).empty()) &&
                Whole.Link.isAnalysed(*I.getFunction());
       })) {
    const Instruction &I = *Next;
    const Function &F = *I.getFunction();
    const Locator &Places = Whole.Code.locatorFor(*F.getParent());
    if (!SharedMapping && mayMapShared(I, Whole))
      SharedMapping = &I;
    if (std::optional<StepBack> Step = stepBackAt(I)) {
      bool IsAccessor = (hasSingleElement(F) || F.hasLinkOnceODRLinkage()) &&
                        isa<Argument>(I.getOperand(0)->stripPointerCasts());
      StepsByModule[IsAccessor ? nullptr : I.getModule()].push_back(*Step);
      std::set<Location> Structs = structsAt(I, Whole);
      if (hasSingleElement(F) && resultsOf(F).count(&I))
        for (const CallBase *Call : callsOf(F, Whole))
          Structs.merge(structsAt(*Call, Whole));
      if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
        if (LocationPath Path = Places.pathAt(*GEP, 0); isNamed(Path))
          Structs.insert(Path.front().owner());
      for (const Location &Struct : Structs)
        StepsByStruct[Struct].push_back(*Step);
    }
    for (const Location &Struct : structsCopiedBy(I, Whole))
      Copies.try_emplace(Struct, &I);
    if (IsMemberArray(I))
      if (LocationPath Path = Places.pathAt(I, 0); isNamed(Path))
        Arrays[Path.front()].push_back(&I);
    if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
      if (LocationPath Path = Places.pathAt(*Fill->getRawDest(), 0);
          isNamed(Path))
        Fills[Path.front().owner()].push_back(Fill);
  }
}

} // namespace allocfn::infer
