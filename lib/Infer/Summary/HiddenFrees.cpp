// Finds the releases of a parameter that the explorer does not follow: through
// a function pointer or a virtual method that is seen to free, through an
// address that is kept in the block's header, or with a tag masked off. No
// entry may hide them.

#include "Infer/Summary/Classify.h"

#include "Infer/IR/Walk.h"

namespace allocfn::infer {

namespace {

struct FreeTracer {
  const Program &Whole;
  /// The parameters that may be released, in a way that no case shows.
  MapVector<const Argument *, const Instruction *> Found = {};

  /// The offsets at which some vtable has a method that frees its object.
  std::set<int64_t> DeletingSlots = {};

  void noteVtable(const GlobalVariable &Vtable) {
    // An object points past the offset to its top and its type information.
    constexpr unsigned FirstMethod = 2;
    int64_t Bytes = Vtable.getParent()->getDataLayout().getPointerSize();
    for (const Value *Table : Vtable.getInitializer()->operands())
      for (const Use &Method : cast<User>(Table)->operands()) {
        const auto *F = dyn_cast<GlobalValue>(Method->stripPointerCasts());
        const Function *Body = F ? Whole.Link.bodyOf(*F) : nullptr;
        const Definition *D =
            Body ? Whole.definitionOf(Whole.Code.idOf(*Body)) : nullptr;
        if (D && D->Summary && D->Summary->General.releases(0) &&
            Method.getOperandNo() >= FirstMethod)
          DeletingSlots.insert((Method.getOperandNo() - FirstMethod) * Bytes);
      }
  }

  /// Returns true if \p Call may be a virtual `delete`. Without
  /// -fwhole-program-vtables, the IR does not name its class.
  bool mayDelete(const CallBase &Call) const {
    const auto *Method =
        dyn_cast<LoadInst>(Call.getCalledOperand()->stripPointerCasts());
    if (!Method || Call.arg_size() != 1 || !Call.getType()->isVoidTy())
      return false;
    auto [Table, Offset] = baseOf(*Method->getPointerOperand(), Call);
    const auto *Vtable = dyn_cast<LoadInst>(Table);
    return Vtable && DeletingSlots.count(Offset) &&
           Vtable->getPointerOperand()->stripPointerCasts() ==
               Call.getArgOperand(0)->stripPointerCasts();
  }

  /// Follows a released pointer back to the parameters that it stands for.
  void noteReleased(const Use &Pointer, bool IsHidden) {
    const auto *At = cast<Instruction>(Pointer.getUser());
    BackwardWalk Plain(Through::Offsets), Hidden(Through::Offsets);
    (IsHidden ? Hidden : Plain).follow(Pointer);
    auto Visit = [&](const Value &V) {
      const auto *Load = dyn_cast<LoadInst>(&V);
      // The address of the allocation is kept before the block, or has a tag.
      bool IsBefore = Load && baseOf(*Load->getOperand(0), *At).second < 0;
      const auto *Op = dyn_cast<BinaryOperator>(&V);
      if (IsBefore || isa<IntToPtrInst, PtrToIntInst>(V) ||
          (Op && Op->getOpcode() == Instruction::And))
        return cast<User>(V).getOperand(0);
      return static_cast<Value *>(nullptr);
    };
    Plain.run([&](const Value &V) {
      if (const Value *From = Visit(V))
        (isa<CastInst>(V) ? Plain : Hidden).follow(From);
    });
    Hidden.run([&](const Value &V) {
      if (const Value *From = Visit(V))
        Hidden.follow(From);
      else if (isa<Argument>(V) && V.getType()->isPointerTy())
        Found.insert({cast<Argument>(&V), At});
    });
  }

  void noteCall(const CallBase &Call) {
    const Hook *H = Whole.hookOf(Call);
    if (const Summary *Callee = Whole.summaryOf(Call))
      Callee->General.forEachRelease([&](unsigned Index, const Release &) {
        noteReleased(Call.getArgOperandUse(Index), false);
      });
    else if (!H && mayDelete(Call))
      noteReleased(Call.getArgOperandUse(0), true);
    else if (H)
      for (const HookTarget &Target : H->Targets)
        if (Target.summary() && Target.Arguments.empty())
          Target.summary()->General.forEachRelease(
              [&](unsigned Index, const Release &) {
                if (Index < Call.arg_size())
                  noteReleased(Call.getArgOperandUse(Index), true);
              });
  }
};

} // namespace

std::map<FunctionId, HiddenFrees> findHiddenFrees(const Program &Whole) {
  FreeTracer Tracer{Whole};
  for (const Module &M : Whole.Code.all())
    for (const GlobalVariable &Variable : M.globals())
      if (Variable.hasInitializer() &&
          Variable.getName().take_front(4) == "_ZTV")
        Tracer.noteVtable(Variable);
  for (const CallBase *Call : Whole.callsWhere([&](const CallBase &Next) {
         const Summary *Callee = Whole.summaryOf(Next);
         return Callee ? Callee->General.releases() : Next.isIndirectCall();
       }))
    Tracer.noteCall(*Call);
  std::map<FunctionId, HiddenFrees> All;
  for (size_t N = 0; N < Tracer.Found.size(); ++N) {
    auto [Parameter, At] = Tracer.Found.begin()[N];
    FunctionId Id = Whole.Code.idOf(*Parameter->getParent());
    All[Id].emplace(Parameter->getArgNo(), Whole.Code.idOf(*At));
    for (InstructionId Call : Whole.Index.callsOf(Id))
      if (!Whole.entryOf(cast<CallBase>(Whole.Code[Call])))
        Tracer.noteReleased(
            Whole.Code[Call].getOperandUse(Parameter->getArgNo()), true);
    for (const Hook *H : Whole.hooksHolding(*Parameter->getParent()))
      for (const CallBase *Call : H->Calls)
        if (Parameter->getArgNo() < Call->arg_size())
          Tracer.noteReleased(Call->getArgOperandUse(Parameter->getArgNo()),
                              true);
  }
  return All;
}

} // namespace allocfn::infer
