#include "Infer/IR/Modules.h"

#include "Infer/IR/Normalize.h"
#include "Infer/IR/Threads.h"
#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

/// Returns what the modules that can share a Recognizer have in common.
static std::string platformKey(const Module &M) {
  return Triple(M.getTargetTriple()).str() + " " + M.getDataLayoutStr();
}

/// Returns the index at which each run of modules that share a context starts,
/// and then the end. An empty context takes many times the memory of a small
/// module, but only one thread at a time can work in it.
static std::vector<size_t> splitIntoRuns(ArrayRef<ReducedModule> Reduced) {
  constexpr size_t BytesPerContext = size_t{128} * 1024;
  std::vector<size_t> Starts;
  size_t Bytes = 0;
  for (size_t I = 0; I < Reduced.size(); ++I) {
    Bytes += Reduced[I].Bitcode.size();
    if (Starts.empty() || Bytes > BytesPerContext) {
      Starts.push_back(I);
      Bytes = Reduced[I].Bitcode.size();
    }
  }
  Starts.push_back(Reduced.size());
  return Starts;
}

/// Works out now what LLVM would work out at the first question, without a
/// lock.
static void fillCaches(Module &M) {
  SetVector<Type *> Types;
  SetVector<const Value *> Constants;
  auto AddOperands = [&](const User &U) {
    if (const auto *GEP = dyn_cast<GEPOperator>(&U))
      Types.insert(GEP->getSourceElementType());
    if (U.getType()->isAggregateType())
      Types.insert(U.getType());
    for (const Value *Operand : U.operand_values())
      if (isa<ConstantExpr, ConstantAggregate>(Operand))
        Constants.insert(Operand);
      else if (Operand->getType()->isAggregateType())
        Types.insert(Operand->getType());
  };
  for (const GlobalValue &Global : M.global_values()) {
    Types.insert(Global.getValueType());
    AddOperands(Global);
  }
  for (Function &F : M) {
    for (const Argument &Parameter : F.args())
      if (Type *Pointee = Parameter.getPointeeInMemoryValueType())
        Types.insert(Pointee);
    for (BasicBlock &Block : F) {
      Block.renumberInstructions();
      for (const Instruction &I : Block) {
        AddOperands(I);
        if (const auto *Variable = dyn_cast<AllocaInst>(&I))
          Types.insert(Variable->getAllocatedType());
        if (const auto *Call = dyn_cast<CallBase>(&I))
          for (unsigned N = 0; N < Call->arg_size(); ++N)
            if (Type *Copied = Call->getParamByValType(N))
              Types.insert(Copied);
        // This makes the integer type that is as wide as a pointer.
        if (const auto *Cast = dyn_cast<CastInst>(&I))
          static_cast<void>(Cast->isNoopCast(M.getDataLayout()));
      }
    }
  }
  for (size_t I = 0; I < Constants.size(); ++I)
    AddOperands(*cast<User>(Constants[I]));
  for (size_t I = 0; I < Types.size(); ++I) {
    Type *Next = Types[I];
    Types.insert(Next->subtype_begin(), Next->subtype_end());
    if (isa<StructType>(Next) && Next->isSized())
      M.getDataLayout().getStructLayout(cast<StructType>(Next));
  }
}

Modules::Modules(std::vector<ReducedModule> Reduced, const Config &C,
                 unsigned Threads, std::function<void(StringRef)> OnProgress)
    : Threads(Threads), Progress(std::move(OnProgress)) {
  Progress.begin("loading the modules");
  Progress.expect(Reduced.size());
  std::vector<size_t> Starts = splitIntoRuns(Reduced);
  std::vector<Unit> Loaded(Reduced.size());
  std::vector<ReducedModule::Dropped> Dropped(Reduced.size());
  std::vector<std::string> Faults(Reduced.size());
  forEachIndex(Threads, Starts.size() - 1, [&](size_t Run) {
    auto Shared = std::make_shared<LLVMContext>();
    for (size_t I = Starts[Run]; I < Starts[Run + 1]; ++I) {
      ReducedModule Next = std::move(Reduced[I]);
      Progress.advance();
      Unit &U = Loaded[I];
      U.Context = Shared;
      if (errorToBool(Next.load(*Shared, Dropped[I]).moveInto(U.M))) {
        // In LLVM 15 and 16, a context has typed or opaque pointers, not both.
        U.Context = std::make_shared<LLVMContext>();
        if (Error Fault = Next.load(*U.Context, Dropped[I]).moveInto(U.M))
          Faults[I] = Next.Name + ": " + llvm::toString(std::move(Fault));
      }
    }
  });

  for (const auto &[Copy, Original] :
       collect<std::pair<const Value *, const Function *>>(
           Threads, Dropped,
           [&](const ReducedModule::Dropped &Own, auto &Found) {
             for (const auto &[Copy, Home] : Own)
               if (const Module *In = Loaded[Home].M.get(); Copy && In)
                 Found.emplace_back(Copy, In->getFunction(Copy->getName()));
           }))
    Originals[Copy] = Original;
  Dropped.clear();
  for (size_t I = 0; I < Loaded.size(); ++I) {
    if (I == Starts[Runs.size()])
      Runs.push_back(Units.size());
    Unit &U = Loaded[I];
    if (!U.M) {
      Errors.push_back(detail::printable(Faults[I]));
      continue;
    }
    U.R = &ByPlatform.try_emplace(platformKey(*U.M), *U.M, C).first->second;
    const Unit &Kept = Units.emplace_back(std::move(U));
    UnitOf[Kept.M.get()] = &Kept;
  }
  Runs.push_back(Units.size());
  useMemoryIntrinsics();
  locate();
  for (const Module &M : all())
    for (const Function &F : M)
      Ids.try_emplace(&F, static_cast<FunctionId>(Ids.size()));
  Functions.resize(Ids.size());
  forEach([&](Module &M, size_t) {
    fillCaches(M);
    for (const Function &F : M)
      number(F);
  });
}

void Modules::locate() {
  std::vector<PathSet> Found(size());
  forEach([&](const Module &M, size_t Index) {
    Unit &U = Units[Index];
    U.Locations = std::make_unique<Locator>(M, Index, HeadPointers);
    Found[Index] = U.Locations->findHeadPointers(M);
  });
  for (const PathSet &Paths : Found)
    for (const LocationPath &Path : Paths)
      HeadPointers.insert(Path);
}

void Modules::useMemoryIntrinsics() {
  // Where the program has its own, the body says what it does.
  SmallVector<StringRef, 3> Standard;
  copy_if(MemoryFunctions, std::back_inserter(Standard), [&](StringRef Name) {
    return none_of(all(), [&](const Module &M) {
      const GlobalValue *Own = M.getNamedValue(Name);
      return Own && !Own->isDeclaration();
    });
  });
  forEach([&](const Module &, size_t Index) {
    Unit &U = Units[Index];
    for (StringRef Name : Standard)
      if (Function *Declared = U.M->getFunction(Name))
        useMemoryIntrinsic(*Declared);
  });
}

void Modules::forEach(function_ref<void(Module &, size_t)> Work) const {
  forEachIndex(Threads, Runs.size() - 1, [&](size_t Run) {
    for (size_t I = Runs[Run]; I < Runs[Run + 1]; ++I)
      Work(*Units[I].M, I);
  });
}

std::vector<const Function *>
Modules::functionsWhere(function_ref<bool(const Function &)> Test) const {
  return collect<const Function *>(
      Threads, Functions, [&](const NumberedFunction &Next, auto &Found) {
        if (Test(*Next.F))
          Found.push_back(Next.F);
      });
}

std::vector<const Instruction *>
Modules::instructionsWhere(function_ref<bool(const Instruction &)> Test) const {
  return collect<const Instruction *>(
      Threads, Functions, [&](const NumberedFunction &F, auto &Found) {
        copy_if(F.Instructions, std::back_inserter(Found),
                [&](const Instruction *I) { return Test(*I); });
      });
}

void Modules::number(const Function &F) {
  NumberedFunction &Own = Functions[static_cast<size_t>(idOf(F))];
  Own.F = &F;
  for (const Instruction &I : instructions(F)) {
    Own.ByAddress.push_back(Own.Instructions.size());
    Own.Instructions.push_back(&I);
  }
  sort(Own.ByAddress, [&](uint32_t A, uint32_t B) {
    return std::less<>()(Own.Instructions[A], Own.Instructions[B]);
  });
}

InstructionId Modules::idOf(const Instruction &I) const {
  FunctionId Function = idOf(*I.getFunction());
  const NumberedFunction &Own = numbered(Function);
  uint32_t Index = *partition_point(Own.ByAddress, [&](uint32_t Other) {
    return std::less<>()(Own.Instructions[Other], &I);
  });
  assert(Own.Instructions[Index] == &I && "the IR has changed since loading");
  return {Function, Index};
}

} // namespace allocfn::infer
