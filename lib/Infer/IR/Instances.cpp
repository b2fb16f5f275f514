#include "Infer/IR/Instances.h"

#include "Support/Demangle.h"
#include "Table/Slot.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

/// Each element is a value of the type, its name, and whether it is local.
constexpr const char *InstanceList = "allocfn.instances";

std::string sourceNameOf(const Type &T) {
  const auto *Struct = dyn_cast<StructType>(&T);
  auto Named = Struct && Struct->hasName()
                   ? detail::Slot::inType(Struct->getName(), 0)
                   : std::nullopt;
  return Named ? Named->Name.str().str() : "";
}

InstanceFinder::InstanceFinder(const Module &M) {
  for (const Function &F : M) {
    // Unoptimized code keeps each parameter in a local variable.
    SmallPtrSet<const Value *, 8> Homes;
    for (const Argument &Parameter : F.args())
      for (const User *By : Parameter.users())
        if (isa<StoreInst>(By) && isa<AllocaInst>(By->getOperand(1)))
          Homes.insert(By->getOperand(1));
    for (const Instruction &I : instructions(F)) {
      const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
      if (!GEP || !GEP->getSourceElementType()->isStructTy())
        continue;
      auto &Own = Takers[GEP->getSourceElementType()];
      const Value *Base = GEP->getPointerOperand();
      if ((isa<Argument>(Base) ||
           (isa<LoadInst>(Base) &&
            Homes.contains(cast<LoadInst>(Base)->getPointerOperand()))) &&
          (Own.empty() || Own.back() != &F))
        Own.push_back(&F);
    }
  }
  for (Type *T : make_first_range(Takers))
    ++TypesOfName[sourceNameOf(*T)];
}

/// Returns the types that \p Bodies index or that the variables of \p M have,
/// and those within them.
static SetVector<Type *> typesIn(const Module &M, ArrayRef<Function *> Bodies) {
  SetVector<Type *> All;
  for (const GlobalVariable &Variable : M.globals())
    All.insert(Variable.getValueType());
  for (const Function *F : Bodies)
    for (const Instruction &I : instructions(*F))
      if (const auto *GEP = dyn_cast<GEPOperator>(&I))
        All.insert(GEP->getSourceElementType());
  for (size_t I = 0; I < All.size(); ++I)
    if (Type *Outer = All[I]; Outer->isAggregateType())
      All.insert(Outer->subtype_begin(), Outer->subtype_end());
  return All;
}

const std::optional<Instance> &InstanceFinder::instanceOf(Type &T) {
  auto [Found, IsNew] = Known.try_emplace(&T);
  std::string Name = IsNew && Takers.count(&T) ? sourceNameOf(T) : "";
  if (Name.empty())
    return Found->second;
  StringSet<> Spellings;
  for (const Function *F : Takers[&T])
    for (const std::string &Text : detail::instancesIn(F->getName(), Name))
      Spellings.insert(Text);
  if (Spellings.size() == 1 &&
      detail::namesOneType(Spellings.begin()->getKey()))
    Found->second = {&T, Spellings.begin()->getKey().str(), false};
  else if (!Spellings.empty() || TypesOfName[Name] > 1)
    Found->second = {&T, T.getStructName().str(), true};
  return Found->second;
}

void InstanceFinder::record(Module &M, ArrayRef<Function *> Bodies) {
  LLVMContext &Context = M.getContext();
  NamedMDNode &List = *M.getOrInsertNamedMetadata(InstanceList);
  List.clearOperands();
  for (Type *T : typesIn(M, Bodies))
    if (const std::optional<Instance> &Found = instanceOf(*T))
      List.addOperand(
          MDTuple::get(Context, {ConstantAsMetadata::get(UndefValue::get(T)),
                                 MDString::get(Context, Found->Name),
                                 ConstantAsMetadata::get(ConstantInt::getBool(
                                     Context, Found->IsLocal))}));
}

std::vector<Instance> recordedInstances(const Module &M) {
  std::vector<Instance> All;
  for (const MDNode *Next : M.getNamedMetadata(InstanceList)->operands())
    All.push_back(
        {mdconst::extract<Constant>(Next->getOperand(0))->getType(),
         cast<MDString>(Next->getOperand(1))->getString().str(),
         mdconst::extract<ConstantInt>(Next->getOperand(2))->isOne()});
  return All;
}

} // namespace allocfn::infer
