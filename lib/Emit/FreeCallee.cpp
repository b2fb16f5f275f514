#include "Emit/FreeCallee.h"

#include "Config/Shipped.h"
#include "Recognizer/FindSlots.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns the linker symbol that Windows gives to a C function of this
/// convention, or nothing where it adds no count of bytes.
static std::string decorate(StringRef Name, CallingConv::ID Convention,
                            const FunctionType &Type, const Triple &Target) {
  if (!Target.isOSBinFormatCOFF() || compat::startsWith(Name, "?"))
    return "";
  uint64_t Bytes = 0;
  for (const llvm::Type *Parameter : Type.params())
    Bytes +=
        alignTo(std::max<uint64_t>(Parameter->getScalarSizeInBits() / 8, 1),
                Target.isArch64Bit() ? 8 : 4);
  if (Convention == CallingConv::X86_VectorCall)
    return ("\1" + Name + "@@" + Twine(Bytes)).str();
  if (Convention == CallingConv::X86_StdCall)
    return ("\1_" + Name + "@" + Twine(Bytes)).str();
  if (Convention == CallingConv::X86_FastCall)
    return ("\1@" + Name + "@" + Twine(Bytes)).str();
  return "";
}

static std::optional<Slot> parseSlot(StringRef Text) {
  Expected<Slot> Parsed = Slot::parse(Text);
  if (Parsed)
    return *Parsed;
  consumeError(Parsed.takeError());
  return std::nullopt;
}

std::optional<FreeCallee> FreeCallee::find(const Rules &Known,
                                           const HeapCall &Allocation,
                                           const FreePlan &Plan,
                                           FunctionType *Type,
                                           const InsertPoint &Here) {
  FreeCallee Callee(Known, Allocation, Plan, Type, Here);
  bool Found = Plan.Facts && Plan.Facts->IsHook ? Callee.findHook()
                                                : Callee.findFunction();
  // A weak symbol may be null.
  if (!Found || (Callee.Existing && Callee.Existing->hasExternalWeakLinkage()))
    return std::nullopt;
  return Callee;
}

Triple FreeCallee::target() const {
  return Triple(Here.module().getTargetTriple());
}

const GlobalValue *FreeCallee::allocatorSymbol() const {
  const CallBase &Call = Allocation.call();
  return Allocation.isHook() ? slotsOfCallee(Call).Variable
                             : globalBehind(*Call.getCalledOperand());
}

bool FreeCallee::findFunction() {
  const Module &M = Here.module();
  Existing = M.getNamedValue(Plan.Symbol);
  for (const std::string &Name :
       {"\1" + Plan.Symbol, "\1_" + Plan.Symbol,
        decorate(Plan.Symbol, CallingConv::X86_StdCall, *Type, target()),
        decorate(Plan.Symbol, CallingConv::X86_FastCall, *Type, target()),
        decorate(Plan.Symbol, CallingConv::X86_VectorCall, *Type, target())})
    if (!Existing && !Name.empty() &&
        Known.abi().undecorate(Name) == Plan.Symbol)
      Existing = M.getNamedValue(Name);
  if (!Existing)
    return Plan.MayDeclare && guessConvention() && guessAttributes();

  const auto *F = dyn_cast_or_null<Function>(Existing->getAliaseeObject());
  if (!F || F->getFunctionType() != Existing->getValueType())
    return false;
  Type = F->getFunctionType();
  Convention = F->getCallingConv();
  // A call through an alias does not see them on its callee.
  for (unsigned I = 0; I < F->arg_size(); ++I)
    for (auto Kind : {Attribute::InReg, Attribute::SExt, Attribute::ZExt})
      if (F->hasParamAttribute(I, Kind))
        Attributes = Attributes.addParamAttribute(F->getContext(), I, Kind);
  return true;
}

bool FreeCallee::findHook() {
  Hook = parseSlot(Plan.Symbol);
  if (!guessConvention() || !guessAttributes() || !Hook)
    return false;
  const Slot &At = *Hook;
  if (At.Where == Slot::In::Variable) {
    Existing = Here.module().getNamedValue(At.Name);
    if (Existing)
      return isa<GlobalVariable>(Existing) &&
             (Plan.Facts->Local || !Existing->hasLocalLinkage() ||
              Known.isWholeProgram());
    const GlobalValue *Allocator = allocatorSymbol();
    return Plan.MayDeclare && At.Offset == 0 &&
           !(Allocator && Allocation.isHook() &&
             (Allocator->isThreadLocal() || Allocator->hasLocalLinkage()));
  }

  if (At.Where == Slot::In::VTable)
    return false;

  // Only the struct that the allocator was loaded from has the right free.
  std::optional<Slot> Own =
      Allocation.isHook() ? parseSlot(Allocation.symbol()) : std::nullopt;
  auto *Load = dyn_cast<LoadInst>(
      Allocation.call().getCalledOperand()->stripPointerCasts());
  if (!Own || Own->Where != Slot::In::Struct || Own->Name != At.Name || !Load ||
      !is_contained(slotsAccessedBy(*Load).Slots, *Own))
    return false;
  AllocatorField = Load->getPointerOperand();
  AllocatorOffset = Own->Offset;
  return Here.canUse(*AllocatorField);
}

/// No table gives a convention, but one library's functions share theirs.
bool FreeCallee::guessConvention() {
  CallingConv::ID Allocators = Allocation.call().getCallingConv();
  const GlobalValue *Allocator = allocatorSymbol();
  bool IsStatic =
      Allocator && Allocator->hasLocalLinkage() && !Allocation.isHook();
  if (isCConvention(Allocators) &&
      ((Plan.Facts->Source == Allocation.source() && !IsStatic) ||
       Allocators == CallingConv::SPIR_FUNC)) {
    Convention = Allocators;
    return true;
  }
  if (isHosted(*Plan.Facts, Plan.Symbol))
    return true;
  // On 32-bit Windows, a library may as well be stdcall as cdecl.
  Triple Target = target();
  if (Target.isOSBinFormatCOFF() && Target.getArch() == Triple::x86)
    return false;
  // A free that its file names has C's convention, even beside an allocator of
  // Swift's.
  return Allocators == CallingConv::C || IsStatic ||
         (!isCConvention(Allocators) && Plan.Facts->FileNamesFrees);
}

bool FreeCallee::guessAttributes() {
  const Module &M = Here.module();
  Triple Target = target();
  unsigned Registers = 0;
  if (Target.getArch() == Triple::x86)
    Registers = Convention == CallingConv::X86_FastCall ||
                        Convention == CallingConv::X86_VectorCall
                    ? 2
                    : M.getNumberRegisterParameters();
  // The allocator has a `regparm` of its own, and so may the free.
  const CallBase &Call = Allocation.call();
  if (Call.arg_size() > 0 && !Call.getFunctionType()->isVarArg() &&
      Call.paramHasAttr(0, Attribute::InReg) != (Registers > 0))
    return false;

  TargetLibraryInfoImpl Library(Target);
  for (unsigned I = 0; I < Type->getNumParams(); ++I) {
    auto Add = [&](Attribute::AttrKind Kind) {
      if (Kind != Attribute::None)
        Attributes = Attributes.addParamAttribute(M.getContext(), I, Kind);
    };
    unsigned Bits = Type->getParamType(I)->getScalarSizeInBits();
    bool Signed = Plan.Facts->Type.Parameters[I].Signed;
    if (I < Registers && Bits > 32)
      return false;
    if (I < Registers)
      Add(Attribute::InReg);
    if (Bits == 32)
      Add(TargetLibraryInfo(Library).getExtAttrForI32Param(Signed));
    else if (Bits != 0 && Bits < 32)
      Add(Signed ? Attribute::SExt : Attribute::ZExt);
  }
  return true;
}

std::optional<HeapFunction>
FreeCallee::identify(ArrayRef<Value *> Arguments) const {
  // Neither the call nor a new callee is ever in the module.
  std::unique_ptr<Function> Fresh;
  Value *Callee = Existing;
  if (Hook || !Existing) {
    Fresh.reset(Function::Create(Type, GlobalValue::ExternalLinkage, 0,
                                 Hook ? "" : Plan.Symbol));
    Fresh->setCallingConv(Convention);
    Callee = Fresh.get();
  }
  CallInst *Call = CallInst::Create(Type, Callee, Arguments);
  Call->setCallingConv(Convention);
  ResolvedCall Site =
      Known.resolve(Call, Hook ? nullptr : cast<GlobalValue>(Callee));
  if (Hook) {
    Site.Symbol = Plan.Symbol;
    Site.Listed = Known.table().lookupHook(Plan.Symbol);
  }
  std::optional<HeapFunction> Found = Known.function(Site, Query::Identify);
  Call->deleteValue();
  return Found;
}

/// Windows cannot link a variable in a DLL without this.
void FreeCallee::importLikeAllocator(GlobalValue &Declared) const {
  const GlobalValue *Allocator = allocatorSymbol();
  if (Allocator && Allocator->hasDLLImportStorageClass() &&
      Plan.Facts->Source == Allocation.source())
    Declared.setDLLStorageClass(GlobalValue::DLLImportStorageClass);
}

Function *FreeCallee::declare() const {
  Module &M = Here.module();
  const GlobalValue *Allocator = allocatorSymbol();
  // The back end would decorate a plain name too. But a module that is linked
  // with this one later spells it as the front end does.
  std::string Name;
  if (Allocator && compat::startsWith(Allocator->getName(), "\1") &&
      !compat::startsWith(Plan.Symbol, "\1"))
    Name = decorate(Plan.Symbol, Convention, *Type, target());
  Function *F = Function::Create(Type, GlobalValue::ExternalLinkage,
                                 Name.empty() ? Plan.Symbol : Name, M);
  F->setCallingConv(Convention);
  F->setAttributes(Attributes);
  importLikeAllocator(*F);
  // Front ends declare both `new` and `delete` so.
  const auto *Sibling = dyn_cast_or_null<Function>(Allocator);
  if (Sibling && Sibling->hasFnAttribute(Attribute::NoBuiltin) &&
      Plan.Facts->Source == Allocation.source())
    F->addFnAttr(Attribute::NoBuiltin);
  return F;
}

/// Returns a type that has the name of the hook's struct, and only its field.
/// Optimized IR keeps no struct of that name, and the name identifies the call.
static StructType *holderType(const Slot &Hook, PointerType *Pointer) {
  LLVMContext &Context = Pointer->getContext();
  Type *Fields[] = {ArrayType::get(Type::getInt8Ty(Context), Hook.Offset),
                    Pointer};
  std::string Name = ("struct." + Hook.Name + "." + Twine(Hook.Offset)).str();
  StructType *Known = StructType::getTypeByName(Context, Name);
  if (Known && Known->isPacked() && equal(Known->elements(), Fields))
    return Known;
  return StructType::create(Fields, Name, /*isPacked=*/true);
}

Value *FreeCallee::loadHook(IRBuilderBase &Builder) const {
  Module &M = Here.module();
  Slot At = Hook.value_or(Slot());
  PointerType *Pointer =
      compat::pointerTo(Type, M.getDataLayout().getProgramAddressSpace());
  Value *Address = AllocatorField ? AllocatorField : Existing;
  if (!Address) {
    auto *Variable = new GlobalVariable(
        M, Pointer, false, GlobalValue::ExternalLinkage, nullptr, At.Name);
    importLikeAllocator(*Variable);
    Address = Variable;
  }
  auto CastTo = [&](llvm::Type *Pointee) {
    unsigned Space = Address->getType()->getPointerAddressSpace();
    return Builder.CreateBitCast(Address, compat::pointerTo(Pointee, Space));
  };
  if (uint64_t Shift = AllocatorField ? 0 - AllocatorOffset : At.Offset)
    Address = Builder.CreateConstGEP1_64(Builder.getInt8Ty(),
                                         CastTo(Builder.getInt8Ty()), Shift);
  if (AllocatorField) {
    // Not through the builder's folder, which may drop the type.
    StructType *Holder = holderType(At, Pointer);
    Address = Builder.Insert(GetElementPtrInst::Create(
        Holder, CastTo(Holder), {Builder.getInt32(0), Builder.getInt32(1)}));
  }
  // The field may be in a packed struct.
  bool IsField = AllocatorField || At.Offset != 0;
  return Builder.CreateAlignedLoad(Pointer, CastTo(Pointer),
                                   IsField ? MaybeAlign(1) : MaybeAlign());
}

CallInst *FreeCallee::emitCall(ArrayRef<Value *> Arguments,
                               IRBuilderBase &Builder) const {
  Value *Callee = Existing;
  if (Hook)
    Callee = loadHook(Builder);
  else if (!Existing)
    Callee = declare();
  CallInst *Call = Builder.CreateCall(Type, Callee, Arguments, Here.funclet());
  Call->setCallingConv(Convention);
  for (unsigned I = 0; I < Arguments.size(); ++I)
    for (Attribute A : Attributes.getParamAttrs(I))
      Call->addParamAttr(I, A);
  return Call;
}

} // namespace allocfn::detail
