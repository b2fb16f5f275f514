#include "Inline/Obstacles.h"

#include "Support/Compat.h"
#include "Support/Source.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns why a function that contains \p Call cannot be inlined, or nothing.
static StringRef obstacleFrom(const CallBase &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::vastart:
    return "it reads variable arguments";
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::eh_dwarf_cfa:
  case Intrinsic::frameaddress:
  case Intrinsic::localescape:
  case Intrinsic::returnaddress:
  case Intrinsic::sponentry:
    return "it uses its own frame or return address";
  case Intrinsic::coro_id:
  case Intrinsic::coro_id_async:
  case Intrinsic::coro_id_retcon:
  case Intrinsic::coro_id_retcon_once:
    return "it is a coroutine";
  default:
    break;
  }
  if (Call.hasFnAttr(Attribute::ReturnsTwice))
    return "it calls a function that returns twice, such as setjmp";
  if (Call.isMustTailCall())
    return "it has a musttail call";
  if (Call.cannotDuplicate())
    return "it has a noduplicate call";
  // Assembly may define a label, or read the frame. A mere barrier is empty.
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (Assembly && !Assembly->getAsmString().empty())
    return "it has inline assembly";
  return "";
}

StringRef obstacleInBody(const Function &F) {
  if (any_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); }))
    return "it takes the address of a label";
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (StringRef Cause = obstacleFrom(*Call); !Cause.empty())
        return Cause;
  return "";
}

/// Returns true if the callee's code would be compiled in the caller as it is
/// now, with no more assumed of floating point or of the C library.
static bool isCompiledAlike(const Function &Caller, const Function &Callee) {
  auto IsLost = [&](Attribute A) {
    return A.isStringAttribute() &&
           compat::startsWith(A.getKindAsString(), "no-builtin") &&
           !Caller.hasFnAttribute(A.getKindAsString());
  };
  return AttributeFuncs::areInlineCompatible(Caller, Callee) &&
         Caller.hasFnAttribute(Attribute::StrictFP) ==
             Callee.hasFnAttribute(Attribute::StrictFP) &&
         none_of(Callee.getAttributes().getFnAttrs(), IsLost);
}

StringRef obstacleAtCall(const CallBase &Call, const Function &Callee) {
  const Function &Caller = *Call.getFunction();
  if (Callee.isInterposable() || calleeOf(Call)->isInterposable())
    return "the linker may replace its body";
  if (Call.getFunctionType() != Callee.getFunctionType() ||
      Call.getCallingConv() != Callee.getCallingConv())
    return "the call has another type or calling convention";
  if (Call.hasFnAttr(Attribute::ReturnsTwice) ||
      Callee.hasFnAttribute(Attribute::ReturnsTwice))
    return "it returns twice";
  for (StringRef Key : {"target-cpu", "target-features"})
    if (Caller.getFnAttribute(Key) != Callee.getFnAttribute(Key))
      return "it is compiled for other target features than its caller";
  if (!isCompiledAlike(Caller, Callee))
    return "its sanitizer, floating-point or builtin options are not its "
           "caller's";
  return "";
}

} // namespace allocfn::detail
