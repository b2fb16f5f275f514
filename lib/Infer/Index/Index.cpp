#include "Infer/Index/Index.h"

#include "Infer/IR/Constants.h"
#include "Infer/IR/Slots.h"
#include "Infer/IR/Threads.h"
#include "Infer/IR/Walk.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

/// Returns true if \p Variable is only read, or is given whole pointers at
/// constant offsets.
static bool isOnlyAccessed(const GlobalVariable &Variable) {
  return walkUses(Variable, [](const Use &U) {
    const User *By = U.getUser();
    const auto *GEP = dyn_cast<GEPOperator>(By);
    if (GEP ? GEP->hasAllConstantIndices() : isa<BitCastOperator>(By))
      return Next::Follow;
    bool IsSecond = U.getOperandNo() == 1;
    bool SetsPointer = isa<StoreInst>(By) && IsSecond &&
                       By->getOperand(0)->getType()->isPointerTy() &&
                       slotsAccessedBy(*cast<StoreInst>(By)).Variable;
    return SetsPointer || isa<LoadInst>(By) ||
                   (isa<MemTransferInst>(By) && IsSecond)
               ? Next::Skip
               : Next::Stop;
  });
}

/// Notes the pointers in \p Stored, which is put at \p Address.
static void addConstant(const Constant &Stored, const Value &Address,
                        const Module &M, const Modules &Code,
                        ModuleIndex &Index) {
  forEachPart(Stored, M.getDataLayout(), [&](const ConstantPart &Part) {
    // Tables of strings are large, and no call can go to a variable.
    if (!isa<GlobalValue, ConstantExpr>(Part.Value) ||
        isa<GlobalVariable>(Part.Value->stripInBoundsConstantOffsets()))
      return;
    const auto *F = dyn_cast<Function>(Part.Value->stripPointerCasts());
    Index.Memory[Code.locatorFor(M).pathAt(Address, Part.Offset)]
        .Constants.push_back(F ? std::optional(Code.idOf(*F)) : std::nullopt);
  });
}

static void addFunction(const Function &F, const Modules &Code,
                        const Linker &Link, ModuleIndex &Index) {
  InstructionId At{Code.idOf(F), 0};
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && !isa<IntrinsicInst>(I)) {
      const Function *Body =
          Link.bodyOf(*Call, *Call->getCalledOperand()->stripPointerCasts());
      Index.Calls.push_back(
          {At, Body ? std::optional(Code.idOf(*Body)) : std::nullopt});
    } else if (isa<LoadInst>(I) && I.getType()->isIntOrPtrTy()) {
      Index.Memory[Code.pathOf(I)].Loads.push_back(At);
    } else if (isa<StoreInst>(I) &&
               (I.getOperand(0)->getType()->isIntOrPtrTy() ||
                isa<GetElementPtrInst>(I.getOperand(0)))) {
      Index.Memory[Code.pathOf(I)].Stores.push_back(At);
    } else if (isa<StoreInst>(I) && isa<Constant>(I.getOperand(0))) {
      addConstant(*cast<Constant>(I.getOperand(0)), *I.getOperand(1),
                  *F.getParent(), Code, Index);
    }
    ++At.Index;
  }
}

static ModuleIndex indexModule(const Module &M, const Modules &Code,
                               const Linker &Link) {
  ModuleIndex Index;
  for (const GlobalVariable &Variable : M.globals()) {
    if (!Variable.isDeclaration() || !Variable.isConstant())
      Index.Variables.emplace_back(
          Code.locatorFor(M).locationOf(Variable),
          Variable.hasDefinitiveInitializer() &&
              (Variable.isConstant() ||
               (Variable.hasLocalLinkage() && !Variable.hasSection() &&
                isOnlyAccessed(Variable))));
    if (Variable.hasInitializer())
      addConstant(*Variable.getInitializer(), Variable, M, Code, Index);
  }
  for (const Function &F : M) {
    addFunction(F, Code, Link, Index);
    if (const Function *Body = F.hasAddressTaken() ? Link.bodyOf(F) : nullptr)
      Index.AddressTaken.push_back(Code.idOf(*Body));
  }
  return Index;
}

ProgramIndex::ProgramIndex(const Modules &Code, const Linker &Link)
    : ByModule(Code.size()) {
  Code.forEach([&](const Module &M, size_t I) {
    ByModule[I] = indexModule(M, Code, Link);
  });
  forEachIndex(Code.Threads, 2,
               [&](size_t Job) { Job == 0 ? mergeCalls() : mergeMemory(); });
}

void ProgramIndex::mergeCalls() {
  for (const ModuleIndex &Index : ByModule) {
    for (const ModuleIndex::Call &Call : Index.Calls) {
      ArrayRef<ModuleIndex::Call> &Run = ByCaller[Call.At.Function];
      Run = {&Call - Run.size(), Run.size() + 1};
      if (Call.Callee)
        ByCallee[*Call.Callee].push_back(Call.At);
    }
    AddressTaken.insert(Index.AddressTaken.begin(), Index.AddressTaken.end());
  }
}

void ProgramIndex::mergeMemory() {
  for (const ModuleIndex &Index : ByModule) {
    for (const auto &Entry : Index.Memory)
      for (const Location &Where : Entry.first)
        ByLocation[Where].push_back(&Entry);
    for (const auto &[Variable, IsClosed] : Index.Variables)
      Closed.try_emplace(Variable, true).first->second &= IsClosed;
  }
}

template <typename Result, typename Map, typename Key>
static Result lookUpIn(const Map &All, const Key &Wanted) {
  auto Found = All.find(Wanted);
  return Found == All.end() ? Result() : Result(Found->second);
}

ArrayRef<ModuleIndex::Call> ProgramIndex::callsIn(FunctionId Caller) const {
  return lookUpIn<ArrayRef<ModuleIndex::Call>>(ByCaller, Caller);
}

ArrayRef<InstructionId> ProgramIndex::callsOf(FunctionId Callee) const {
  return lookUpIn<ArrayRef<InstructionId>>(ByCallee, Callee);
}

bool ProgramIndex::isClosed(const Location &Variable) const {
  return lookUpIn<bool>(Closed, Variable);
}

const Accesses &ProgramIndex::aliasing(const LocationPath &Path) const {
  return Aliasing.get(Path, [&] { return findAliasing(Path); });
}

Accesses ProgramIndex::findAliasing(const LocationPath &Path) const {
  using Entries = ArrayRef<const std::pair<const LocationPath, Accesses> *>;
  Accesses All;
  for (const Location &Where : Path) {
    for (const auto *Entry : lookUpIn<Entries>(ByLocation, Where)) {
      // Two variables of one struct type share its fields, and do not alias.
      if (&Where != &Path.front() && !(Entry->first.front() == Where))
        continue;
      append_range(All.Loads, Entry->second.Loads);
      append_range(All.Stores, Entry->second.Stores);
      append_range(All.Constants, Entry->second.Constants);
    }
  }
  sort(All.Loads);
  sort(All.Stores);
  return All;
}

} // namespace allocfn::infer
