#include "Trace/TraceTable.h"

#include "Config/Shipped.h"
#include "Recognizer/EntryView.h"
#include "Support/Compat.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <cstring>
#include <set>

using namespace llvm;

namespace allocfn::detail {

static bool isUsersEntry(const HeapFunction &Heap) {
  return !Heap.declaration().empty() && !isShipped(*EntryView(Heap));
}

static uint32_t traceFlagsOf(const HeapFunction &Heap) {
  EntryView E(Heap);
  auto If = [](bool Holds, uint32_t Flag) { return Holds ? Flag : 0; };
  uint32_t Origin = TraceIsEntry | If(!isUsersEntry(Heap), TraceShipped);
  // Without a family no calls can be paired, so they are only counted.
  if (Heap.family().empty())
    return Origin;
  // A counted free only may release.
  bool IsCounted = E->Lifetime == Lifetime::Counted;
  // A twin must be readable, and end where an entry says.
  bool MayHaveTwin = E->Movable && E->Accessible && !IsCounted &&
                     E->Lifetime != Lifetime::Collected;
  return Origin | If(Heap.isHook(), TraceHook) | If(MayHaveTwin, TraceMovable) |
         If(!E->Assumed.empty(), TraceAssumed) |
         If(Heap.isHook() ||
                (!E->Assumed.empty() && E->Lifetime == Lifetime::Arena),
            TraceMayNest) |
         If(E->allocates(), TraceAllocates) |
         If(E->Releases && !IsCounted, TraceReleases) |
         If(E->Kind == Kind::FreeAll, TraceResets) |
         If(E->Kind == Kind::FreeSome, TraceSweeps) |
         If(E->Pool.has_value(), TraceHasPool) |
         If(E->Lifetime == Lifetime::Manual, TraceManual) |
         If(E->Lifetime == Lifetime::Arena, TraceArena) |
         If(E->Lifetime == Lifetime::Unknown, TraceLifetimeUnknown) |
         If(!E->Size.empty(), TraceExactSize) |
         If(!E->MinSize.empty(), TraceMinSize) |
         If(E->ReleasesOnFailure, TraceReleasesOnFailure) |
         If(E->OnZeroSize == OnZeroSize::Allocates, TraceAllocatesForZero);
}

/// Returns a list for the runtime: each name once, and one a line.
template <typename Range> static std::string asLines(const Range &Words) {
  std::set<std::string> Distinct;
  for (StringRef Word : Words)
    if (!Word.empty())
      Distinct.insert(printable(Word));
  return join(Distinct, "\n");
}

static PointerType *bytePointer(Module &M) {
  return compat::pointerTo(Type::getInt8Ty(M.getContext()), 0);
}

TraceTable::TraceTable(Module &M, const Recognizer &R)
    : M(M), InForce(R.allEntries()) {
  Type *Fields =
      ArrayType::get(bytePointer(M), sizeof(TraceModule) / sizeof(void *));
  Descriptor = new GlobalVariable(M, Fields, false, GlobalValue::PrivateLinkage,
                                  nullptr, "allocfn.trace.module");
  for (const HeapFunction &Heap : InForce)
    if (!isUsersEntry(Heap))
      append_range(SharedFamilies, map_range(Heap.families(), [](StringRef F) {
                     return F.str();
                   }));
  for (const HeapFunction &Heap : InForce) {
    std::optional<Place> Old = Heap.releasedPlace();
    // If it jumped, the caller's variable would keep the real address.
    bool MayJump = Old && Old->Where == Place::In::Pointee &&
                   Heap.resultPlace() &&
                   Heap.onFailure() == OnFailure::DoesNotReturn;
    for (StringRef Family : Heap.families()) {
      if (Heap.kind() == Kind::FreeAll && Heap.poolIndex())
        FamiliesWithReset.insert(Family);
      if (MayJump)
        FamiliesThatStay.insert(Family);
    }
  }
  // Inference gives this lifetime where some of a family has no entry.
  for (const HeapFunction &Heap : InForce)
    if (!Heap.assumption().empty() && Heap.lifetime() == Lifetime::Unknown)
      SharedFamilies.push_back(Heap.family().str());
  // A call whose condition is not proved is not traced, and may still allocate.
  for (const HeapFunction &Heap : R.entries())
    if (EntryView(Heap)->OnlyIf)
      SharedFamilies.push_back(Heap.family().str());
}

Constant *TraceTable::address() const {
  return ConstantExpr::getPointerCast(Descriptor, bytePointer(M));
}

uint32_t TraceTable::addText(StringRef Words) {
  auto [Known, IsNew] = TextOffsets.try_emplace(Words, Text.size());
  if (IsNew)
    Text.append(Words.str()).push_back('\0');
  return Known->second;
}

uint32_t TraceTable::addEntry(const HeapFunction &Heap) {
  EntryView E(Heap);
  StringRef Symbol = Heap.symbol().empty() ? "(attributes)" : Heap.symbol();
  StringRef ListedAs = Symbol;
  if (!is_contained(E->Symbols, Symbol))
    for (StringRef Pattern : E->Patterns)
      if (fitsPattern(Symbol, Pattern))
        ListedAs = Pattern;
  if (Heap.declaration().empty())
    SharedFamilies.push_back(Heap.family().str());

  TraceEntryRecord Record{addText(printable(Symbol)),
                          addText(printable(ListedAs)),
                          addText(printable(Heap.family())),
                          addText(E->ReleasesFamily.empty()
                                      ? asLines(E->Families)
                                      : printable(E->ReleasesFamily)),
                          static_cast<uint32_t>(E->Families.size() + 1),
                          traceFlagsOf(Heap)};
  if (FamiliesWithReset.contains(Heap.family()))
    Record.Flags |= TraceResetsByPool;
  if (FamiliesThatStay.contains(Heap.family()))
    Record.Flags &= ~TraceMovable;
  auto [Known, IsNew] =
      EntryNumbers.try_emplace({Record.Symbol, Record.ListedAs, Record.Family,
                                Record.ReleasedFamilies, Record.Flags},
                               Entries.size());
  if (IsNew)
    Entries.push_back(Record);
  return Known->second;
}

uint32_t TraceTable::addSite(const HeapCall &Heap, uint32_t Flags) {
  const DILocation *At = Heap.call().getDebugLoc().get();
  // In optimized IR the call may have been inlined from another function.
  StringRef Function = Heap.call().getFunction()->getName();
  if (At && At->getInlinedAt())
    Function = At->getScope()->getSubprogram()->getName();
  std::string File = printable(At ? At->getFilename() : M.getSourceFileName());
  std::string Caller = readableName(Function);
  uint32_t Line = At ? At->getLine() : 0;
  uint32_t Callee = addEntry(Heap);
  std::string Words = std::string(&Text[Entries[Callee].Symbol]) + " (" +
                      (Line ? "line " + utostr(Line) : "in " + Caller) +
                      " of " + File + ")";
  Sites.push_back(
      {Callee, addText(File), Line, addText(Caller), addText(Words), Flags});
  return Sites.size() - 1;
}

Constant *TraceTable::addGlobal(Constant *Value, StringRef Name) {
  auto *Global = new GlobalVariable(M, Value->getType(), true,
                                    GlobalValue::PrivateLinkage, Value, Name);
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Global->setAlignment(M.getDataLayout().getABITypeAlign(Value->getType()));
  return ConstantExpr::getPointerCast(Global, bytePointer(M));
}

Function *TraceTable::addCaller(StringRef Callee, ArrayRef<Value *> Arguments) {
  IRBuilder<> B(M.getContext());
  Function *F =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "call." + Callee, M);
  F->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  callTraceRuntime(Callee, Arguments, B);
  B.CreateRetVoid();
  return F;
}

Value *callTraceRuntime(StringRef Name, ArrayRef<Value *> Arguments,
                        IRBuilderBase &Builder, Type *Result) {
  SmallVector<Type *, 5> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  Module &M = *Builder.GetInsertBlock()->getModule();
  CallInst *Call = Builder.CreateCall(
      M.getOrInsertFunction(
          Name, FunctionType::get(Result ? Result : Builder.getVoidTy(), Types,
                                  false)),
      Arguments);
  Call->setDoesNotThrow();
  // The runtime finds the callers from its return address.
  Call->setTailCallKind(CallInst::TCK_NoTail);
  Call->addFnAttr(Attribute::NoMerge);
  return Call;
}

/// Appends a struct whose fields are all uint32_t.
template <typename Record>
static void appendWords(std::vector<uint32_t> &Words, const Record &Fields) {
  size_t Used = Words.size();
  Words.resize(Used + sizeof(Record) / sizeof(uint32_t));
  std::memcpy(&Words[Used], &Fields, sizeof(Record));
}

void TraceTable::finish() {
  std::vector<uint32_t> Words;
  uint32_t Shared = addText(asLines(SharedFamilies));
  appendWords(Words, TraceHeader{static_cast<uint32_t>(Entries.size()),
                                 static_cast<uint32_t>(Sites.size()),
                                 static_cast<uint32_t>(Text.size()), Shared});
  for (const TraceEntryRecord &Record : Entries)
    appendWords(Words, Record);
  for (const TraceSiteRecord &Record : Sites)
    appendWords(Words, Record);

  std::vector<StringRef> Own;
  for (const HeapFunction &Heap : InForce)
    if (isUsersEntry(Heap))
      Own.push_back(Heap.symbol());

  LLVMContext &Context = M.getContext();
  Descriptor->setInitializer(ConstantArray::get(
      cast<ArrayType>(Descriptor->getValueType()),
      {Constant::getNullValue(bytePointer(M)),
       addGlobal(ConstantDataArray::get(Context, Words), "allocfn.trace.sites"),
       addGlobal(ConstantDataArray::getString(Context, Text),
                 "allocfn.trace.text"),
       addGlobal(ConstantDataArray::getString(Context, asLines(Own)),
                 "allocfn.trace.entries")}));

  // Programs may use priorities from 101, so these run first and last.
  constexpr int Priority = 1;
  appendToGlobalCtors(M, addCaller("allocfn_trace_v2_attach", address()),
                      Priority);
  appendToGlobalDtors(M, addCaller("allocfn_trace_v2_detach", {}), Priority);
}

} // namespace allocfn::detail
