// Puts a call of the runtime in front of each heap call, and one behind it.
//
// The body of a function that has an entry gets the same pair, so that a call
// through a pointer counts too. To emit them, a call of the function itself
// stands in for a moment at its start and at each of its returns.

#include "Trace/Trace.h"

#include "Emit/EmitSupport.h"
#include "Recognizer/EntryView.h"
#include "Support/Compat.h"
#include "Trace/TraceTable.h"
#include "allocfn/Analysis.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

constexpr char TracedAttribute[] = "allocfn-traced";

/// Returns an address or an integer as 64 bits, and 0 for anything else.
Value *asTraceWord(Value *V, IRBuilderBase &B) {
  if (!V || !V->getType()->isIntOrPtrTy())
    return B.getInt64(0);
  return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                     : B.CreateZExtOrTrunc(V, B.getInt64Ty());
}

/// What an entry claims of a new block. These are computed before the call.
struct ClaimedBlock {
  Value *Size;
  Value *Alignment;
  Value *Claims;
};

Value *emitZeroedClaim(const HeapCall &Heap, IRBuilderBase &B) {
  EntryView E(Heap);
  Value *Otherwise =
      B.getInt64(E->Contents == Contents::Zeroed ? TraceZeroed : 0);
  if (!E->ZeroedIf)
    return Otherwise;
  const Condition &Test = *E->ZeroedIf;
  Value *Bits = asTraceWord(Heap.call().getArgOperand(Test.Parameter), B);
  Value *IsZero =
      B.CreateIsNull(B.CreateAnd(Bits, Test.Mask.value_or(UINT64_MAX)));
  return B.CreateSelect(Test.IfZero ? IsZero : B.CreateNot(IsZero),
                        B.getInt64(TraceZeroed | TraceZeroedByCondition),
                        Otherwise);
}

/// `does-not-return` allows null for 0 bytes. Where the entry gives no size,
/// any integer operand may be that 0.
Value *emitNotNullClaim(const HeapCall &Heap, Value *Size, IRBuilderBase &B) {
  if (Heap.onFailure() != OnFailure::DoesNotReturn)
    return B.getInt64(0);
  Value *MayBeNull = Size ? B.CreateIsNull(Size) : B.getFalse();
  if (!Size)
    for (Value *Operand : Heap.call().args())
      if (Operand->getType()->isIntegerTy())
        MayBeNull = B.CreateOr(MayBeNull, B.CreateIsNull(Operand));
  return B.CreateSelect(MayBeNull, B.getInt64(0), B.getInt64(TraceNotNull));
}

ClaimedBlock emitClaims(const HeapCall &Heap, bool MayRead, IRBuilderBase &B) {
  if (!Heap.resultPlace())
    return {B.getInt64(UINT64_MAX), B.getInt64(0), B.getInt64(0)};
  Value *Size = emitFormula(Heap, Heap.minSizeFormula(), B);
  Value *Zeroed = MayRead ? emitZeroedClaim(Heap, B) : B.getInt64(0);
  return {Size ? asTraceWord(Size, B) : B.getInt64(UINT64_MAX),
          asTraceWord(emitFormula(Heap, Heap.alignmentFormula(), B), B),
          B.CreateOr(Zeroed, emitNotNullClaim(Heap, Size, B))};
}

bool isResultUnseen(const HeapCall &Heap) {
  std::optional<Place> Result = Heap.resultPlace();
  return Heap.call().isMustTailCall() || isa<CallBrInst>(Heap.call()) ||
         (Result && Result->Where == Place::In::Pointee &&
          Heap.onFailure() == OnFailure::Unknown);
}

class FunctionTracer {
public:
  FunctionTracer(Function &F, const Recognizer &R, TraceTable &Table)
      : F(F), R(R), Table(Table) {}

  void run() {
    // identify, not match: a tracer wants nobuiltin and assumed calls too.
    std::vector<HeapCall> Calls;
    for (Instruction &I : instructions(F))
      if (std::optional<HeapCall> Heap = R.identify(I))
        Calls.push_back(*Heap);

    uint32_t Flags = 0;
    if (std::optional<HeapFunction> Own = R.identifyFunction(F)) {
      Flags = TraceInEntry;
      if (traceBody() && Own->resultPlace())
        Flags |= TraceInAllocator;
    }
    // One call ends before the next begins, so they can share a frame. But a
    // coroutine moves a variable that outlasts a suspension into its heap
    // block, which one of these calls frees. The lifetime markers, and a frame
    // for each call, keep it on the stack.
    Value *Frame = nullptr;
    for (const HeapCall &Heap : Calls) {
      if (!Frame || F.isPresplitCoroutine())
        Frame = addFrame();
      emitEnd(Heap, Frame, emitBegin(Heap, Frame, Flags));
    }
  }

private:
  Value *addFrame() {
    IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
    AllocaInst *Words =
        B.CreateAlloca(ArrayType::get(B.getInt64Ty(), TraceFrameWords));
    Words->setAlignment(Align(sizeof(uint64_t)));
    B.SetInsertPoint(&afterAllocas());
    return B.CreatePointerCast(Words, compat::pointerTo(B.getInt8Ty(), 0));
  }

  /// Skips the casts of our frames too, which typed pointers need.
  Instruction &afterAllocas() {
    return *find_if_not(F.getEntryBlock(), [](const Instruction &I) {
      return isa<AllocaInst>(I) ||
             (isa<BitCastInst>(I) && isa<AllocaInst>(I.getOperand(0)));
    });
  }

  ClaimedBlock emitBegin(const HeapCall &Heap, Value *Frame, uint32_t Flags) {
    IRBuilder<> B(&Heap.call());
    ClaimedBlock Block = emitClaims(Heap, Heap.isAccessible(), B);
    uint32_t Site = Table.addSite(
        Heap, Flags | (isResultUnseen(Heap) ? TraceResultUnseen : 0));
    B.CreateLifetimeStart(Frame);
    callTraceRuntime("allocfn_trace_v1_begin",
                     {Frame, Table.address(), B.getInt64(Site),
                      asTraceWord(emitReleasedPointer(Heap, B), B),
                      asTraceWord(Heap.pool(), B)},
                     B);
    return Block;
  }

  static void emitEnd(const HeapCall &Heap, Value *Frame,
                      const ClaimedBlock &Block) {
    IRBuilder<> B(Heap.call().getContext());
    if (isResultUnseen(Heap) || !moveBehind(Heap, B))
      return;
    Value *Made = asTraceWord(emitNewPointer(Heap, B), B);
    callTraceRuntime("allocfn_trace_v1_end",
                     {Frame, Made, Block.Size, Block.Alignment, Block.Claims},
                     B);
    B.CreateLifetimeEnd(Frame);
  }

  /// Inserts a call of F with its own parameters.
  CallInst *addStandIn(Instruction &Before) {
    IRBuilder<> B(&Before);
    if (DISubprogram *Source = F.getSubprogram())
      B.SetCurrentDebugLocation(
          DILocation::get(F.getContext(), Source->getLine(), 0, Source));
    SmallVector<Value *, 4> Arguments(make_pointer_range(F.args()));
    CallInst *Call = B.CreateCall(&F, Arguments);
    Call->setCallingConv(F.getCallingConv());
    Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
    return Call;
  }

  /// Returns false if no code can stand at the start or the returns.
  bool traceBody() {
    if (F.hasFnAttribute(Attribute::Naked) || any_of(F, [](BasicBlock &Block) {
          return Block.getTerminatingMustTailCall();
        }))
      return false;
    CallInst *First = addStandIn(afterAllocas());
    std::optional<HeapCall> Heap = R.identify(*First);
    bool CanTrace = Heap && !isResultUnseen(*Heap);
    if (CanTrace) {
      Value *Frame = addFrame();
      ClaimedBlock Block = emitBegin(*Heap, Frame, TraceBody | TraceInEntry);
      for (BasicBlock &Exit : F)
        if (auto *Return = dyn_cast<ReturnInst>(Exit.getTerminator()))
          traceReturn(*Return, Frame, Block);
    }
    First->eraseFromParent();
    return CanTrace;
  }

  void traceReturn(ReturnInst &Return, Value *Frame,
                   const ClaimedBlock &Block) {
    CallInst *Last = addStandIn(Return);
    if (std::optional<HeapCall> Heap = R.identify(*Last))
      emitEnd(*Heap, Frame, Block);
    if (Value *Result = Return.getReturnValue())
      Last->replaceAllUsesWith(Result);
    Last->eraseFromParent();
  }

  Function &F;
  const Recognizer &R;
  TraceTable &Table;
};

} // namespace

bool traceModule(Module &M, const Recognizer &R) {
  // The device half of a CUDA, HIP or OpenMP program cannot call the runtime.
  Triple Target(M.getTargetTriple());
  if (Target.isNVPTX() || Target.isAMDGPU() || Target.isSPIR() ||
      Target.isSPIRV())
    return false;
  std::vector<Function *> Untraced;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasFnAttribute(TracedAttribute))
      Untraced.push_back(&F);
  if (Untraced.empty())
    return false;

  TraceTable Table(M, R);
  for (Function *F : Untraced)
    FunctionTracer(*F, R, Table).run();
  Table.finish();
  // This marks the helpers that were just added too.
  for (Function &F : M)
    if (!F.isDeclaration())
      F.addFnAttr(TracedAttribute);
  return true;
}

PreservedAnalyses TracePass::run(Module &M, ModuleAnalysisManager &AM) {
  return traceModule(M, AM.getResult<RecognizerAnalysis>(M))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

} // namespace allocfn::detail
