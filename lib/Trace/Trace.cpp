// Puts a call of the runtime before each heap call, and one after it.
//
// The body of a function that has an entry gets the same pair, so that a call
// through a pointer counts too. To emit them, a call of the function itself
// stands in for a moment at its start and at each of its returns.
//
// The runtime may answer with another pointer: a real block for the twin that
// is released, or a twin for the block that is made.

#include "Trace/Trace.h"

#include "Emit/EmitSupport.h"
#include "Recognizer/EntryView.h"
#include "Support/Compat.h"
#include "Trace/ControlFlow.h"
#include "Trace/Parts.h"
#include "Trace/RealAddresses.h"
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
  Value *Operand = Heap.call().getArgOperand(Test.Parameter);
  Value *Bits = asTraceWord(Operand, B);
  if (Test.Value != 0)
    Bits = asTraceWord(
        B.CreateXor(Operand, B.CreateSExtOrTrunc(B.getInt64(Test.Value),
                                                 Operand->getType())),
        B);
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

Type *bytePointer(IRBuilderBase &B) {
  return compat::pointerTo(B.getInt8Ty(), 0);
}

/// Returns the operand through which a pointer is passed at \p At, or a null.
Value *slotOf(const HeapCall &Heap, std::optional<Place> At, IRBuilderBase &B) {
  if (!At || At->Where != Place::In::Pointee)
    return Constant::getNullValue(bytePointer(B));
  return B.CreatePointerBitCastOrAddrSpaceCast(
      Heap.call().getArgOperand(At->Index), bytePointer(B));
}

/// Returns the runtime's \p Answer as the type of \p Own, or \p Own if that is
/// null.
Value *answerOr(Value *Answer, Value *Own, IRBuilderBase &B) {
  Type *Wanted = Own->getType();
  Value *Cast = Wanted->isPointerTy()
                    ? B.CreatePointerBitCastOrAddrSpaceCast(Answer, Wanted)
                    : B.CreatePtrToInt(Answer, Wanted);
  return B.CreateSelect(B.CreateIsNull(Answer), Own, Cast);
}

/// The uses that a value has before we add ours.
SmallVector<Use *, 4> usesOf(Value &V) {
  return SmallVector<Use *, 4>(make_pointer_range(V.uses()));
}

void redirect(ArrayRef<Use *> Uses, Value *To) {
  for (Use *U : Uses)
    U->set(To);
}

class FunctionTracer {
public:
  FunctionTracer(Function &F, const Recognizer &R, TraceTable &Table,
                 const RealAddresses &Real)
      : F(F), R(R), Table(Table), Real(Real) {}

  void run() {
    // identify, not match: a tracer wants nobuiltin and assumed calls too.
    std::vector<std::pair<HeapCall, uint32_t>> Calls;
    for (Instruction &I : instructions(F))
      if (std::optional<HeapCall> Heap = R.identify(I))
        Calls.emplace_back(*Heap, isGivenParts(*Heap) ? TraceGivesParts : 0);

    bool IsEntry = R.identifyFunction(F).has_value();
    if (IsEntry)
      traceBody();
    // One call ends before the next begins, so they can share a frame. But a
    // coroutine moves a variable that outlasts a suspension into its heap
    // block, which one of these calls frees. The lifetime markers, and a frame
    // for each call, keep it on the stack.
    Value *Frame = nullptr;
    for (const auto &[Heap, Flags] : Calls) {
      if (!Frame || F.isPresplitCoroutine())
        Frame = addFrame();
      traceCall(Heap, Frame, Flags | (IsEntry ? TraceInEntry : 0));
    }
  }

private:
  Value *addFrame() {
    IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
    AllocaInst *Words =
        B.CreateAlloca(ArrayType::get(B.getInt64Ty(), TraceFrameWords));
    Words->setAlignment(Align(sizeof(uint64_t)));
    // This keeps AddressSanitizer from adding red zones, with which a deep
    // recursion would need several times the stack.
    Words->setUsedWithInAlloca(F.hasFnAttribute(Attribute::SanitizeAddress) &&
                               !F.isPresplitCoroutine());
    B.SetInsertPoint(&afterAllocas());
    return B.CreatePointerCast(Words, bytePointer(B));
  }

  /// Skips the casts of our frames too, which typed pointers need.
  Instruction &afterAllocas() {
    return *find_if_not(F.getEntryBlock(), [](const Instruction &I) {
      return isa<AllocaInst>(I) ||
             (isa<BitCastInst>(I) && isa<AllocaInst>(I.getOperand(0)));
    });
  }

  /// \p Released has the uses that are to get a twin's real block.
  ClaimedBlock emitBegin(const HeapCall &Heap, Value *Frame, uint32_t Flags,
                         ArrayRef<Use *> Released) {
    IRBuilder<> B(&Heap.call());
    ClaimedBlock Block = emitClaims(Heap, Heap.isAccessible(), B);
    uint32_t Site = Table.addSite(
        Heap, Flags | (isResultUnseen(Heap) ? TraceResultUnseen : 0));
    Value *Size = Heap.kind() == Kind::Free
                      ? emitFormula(Heap, Heap.sizeFormula(), B)
                      : nullptr;
    B.CreateLifetimeStart(Frame);
    Value *Answer =
        callTraceRuntime("allocfn_trace_v2_begin",
                         {Frame, Table.address(), B.getInt64(Site),
                          asTraceWord(emitReleasedPointer(Heap, B), B),
                          slotOf(Heap, Heap.releasedPlace(), B),
                          Size ? asTraceWord(Size, B) : B.getInt64(UINT64_MAX),
                          asTraceWord(Heap.pool(), B)},
                         B, bytePointer(B));
    if ((Flags & TraceSeesReal) && !Released.empty())
      redirect(Released, answerOr(Answer, Released.front()->get(), B));
    return Block;
  }

  /// With \p MayMove, the uses of the call's result get the twin.
  static void emitEnd(const HeapCall &Heap, Value *Frame,
                      const ClaimedBlock &Block, bool MayMove) {
    CallBase &Call = Heap.call();
    IRBuilder<> B(Call.getContext());
    if (isResultUnseen(Heap) || !moveBehind(Heap, B))
      return;
    SmallVector<Use *, 4> Uses = usesOf(Call);
    Value *Made = asTraceWord(emitNewPointer(Heap, B), B);
    std::optional<Place> At = Heap.resultPlace();
    Value *Answer =
        callTraceRuntime("allocfn_trace_v2_end",
                         {Frame, Made, slotOf(Heap, At, B), Block.Size,
                          Block.Alignment, Block.Claims},
                         B, bytePointer(B));
    B.CreateLifetimeEnd(Frame);
    if (!MayMove || !At || !Heap.isMovable())
      return;
    if (At->Where == Place::In::Return)
      redirect(Uses, answerOr(Answer, &Call, B));
    else if (At->Where == Place::In::ReturnField)
      redirect(Uses,
               B.CreateInsertValue(
                   &Call,
                   answerOr(Answer, B.CreateExtractValue(&Call, At->Index), B),
                   At->Index));
  }

  static std::optional<unsigned> releasedOperand(const HeapFunction &Heap) {
    std::optional<Place> At = Heap.releasedPlace();
    if (At && At->Where == Place::In::Argument)
      return At->Index;
    return std::nullopt;
  }

  void traceCall(const HeapCall &Heap, Value *Frame, uint32_t Flags) {
    SmallVector<Use *, 1> Released;
    if (std::optional<unsigned> Index = releasedOperand(Heap))
      Released.push_back(&Heap.call().getArgOperandUse(*Index));
    if (Real.areSeenByCallee(Heap))
      Flags |= TraceSeesReal;
    // A function's own body makes the twin, so that every caller gets one.
    emitEnd(Heap, Frame, emitBegin(Heap, Frame, Flags, Released),
            Heap.isHook());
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

  /// Does nothing if no code can stand at the start or the returns.
  void traceBody() {
    if (F.hasFnAttribute(Attribute::Naked) || any_of(F, [](BasicBlock &Block) {
          return Block.getTerminatingMustTailCall();
        }))
      return;
    std::vector<SmallVector<Use *, 4>> Uses;
    for (Argument &Parameter : F.args())
      Uses.push_back(usesOf(Parameter));
    CallInst *First = addStandIn(afterAllocas());
    std::optional<HeapCall> Heap = R.identify(*First);
    if (Heap && !isResultUnseen(*Heap)) {
      uint32_t Flags =
          TraceBody | TraceInEntry | (Real.areSeenIn(F) ? TraceSeesReal : 0) |
          (F.hasAvailableExternallyLinkage() ? TraceCopyOfBody : 0);
      std::optional<unsigned> Index = releasedOperand(*Heap);
      Value *Frame = addFrame();
      ClaimedBlock Block = emitBegin(*Heap, Frame, Flags,
                                     Index ? Uses[*Index] : ArrayRef<Use *>());
      if (Heap->kind() == Kind::FreeSome && (Flags & TraceSeesReal))
        translateMarks(*Heap, Uses);
      for (BasicBlock &Exit : F)
        if (auto *Return = dyn_cast<ReturnInst>(Exit.getTerminator()))
          traceReturn(*Return, Frame, Block);
    }
    First->eraseFromParent();
  }

  /// A rewind's mark may be a place in a block.
  void translateMarks(const HeapCall &Heap,
                      ArrayRef<SmallVector<Use *, 4>> Uses) {
    IRBuilder<> B(&Heap.call());
    for (Argument &Mark : F.args()) {
      unsigned Index = Mark.getArgNo();
      if (!Mark.getType()->isPointerTy() || Index == Heap.poolIndex() ||
          Index == releasedOperand(Heap) || Mark.hasPointeeInMemoryValueAttr())
        continue;
      Value *Answer = callTraceRuntime(
          "allocfn_trace_v2_real", asTraceWord(&Mark, B), B, bytePointer(B));
      redirect(Uses[Index], answerOr(Answer, &Mark, B));
    }
  }

  void traceReturn(ReturnInst &Return, Value *Frame,
                   const ClaimedBlock &Block) {
    CallInst *Last = addStandIn(Return);
    Value *Result = Return.getReturnValue();
    if (Result)
      Return.setOperand(0, Last);
    if (std::optional<HeapCall> Heap = R.identify(*Last))
      emitEnd(*Heap, Frame, Block, true);
    if (Result)
      Last->replaceAllUsesWith(Result);
    Last->eraseFromParent();
  }

  Function &F;
  const Recognizer &R;
  TraceTable &Table;
  const RealAddresses &Real;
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

  // This reads the bodies as they were written.
  RealAddresses Real(Untraced, R);
  TraceTable Table(M, R);
  traceControlFlow(Untraced, R);
  for (Function *F : Untraced)
    FunctionTracer(*F, R, Table, Real).run();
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
