#include "Infer/IR/DebugInfo.h"

#include "Support/Compat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

/// The metadata of a function or an instruction: a tuple of strings.
constexpr const char *SourceNames = "allocfn.names";

static StringRef nameIn(const MDNode *List, unsigned Index) {
  const auto *Name = List && Index < List->getNumOperands()
                         ? dyn_cast_or_null<MDString>(List->getOperand(Index))
                         : nullptr;
  return Name ? Name->getString() : "";
}

StringRef parameterNameOf(const Function &F, unsigned Index) {
  return nameIn(F.getMetadata(SourceNames), Index);
}

StringRef fieldNameOf(const Instruction &I) {
  return nameIn(I.getMetadata(SourceNames), 0);
}

void dropVariables(Function &F) {
  SmallVector<Metadata *, 8> Names;
  auto Note = [&](const DILocalVariable &Variable) {
    unsigned Number = Variable.getArg();
    if (Number == 0 || Variable.getScope() != F.getSubprogram())
      return;
    Names.resize(std::max<size_t>(Names.size(), Number));
    Names[Number - 1] = Variable.getRawName();
  };
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    compat::forEachRecordedVariable(I, Note);
    compat::dropDebugRecords(I);
    if (const auto *Intrinsic = dyn_cast<DbgVariableIntrinsic>(&I))
      Note(*Intrinsic->getVariable());
    if (isa<DbgInfoIntrinsic>(I))
      I.eraseFromParent();
  }
  if (!Names.empty())
    F.setMetadata(SourceNames, MDTuple::get(F.getContext(), Names));
}

/// Leaves each instruction its file and line, directly in the function's scope.
static void flattenLocations(Function &F) {
  DISubprogram *Source = F.getSubprogram();
  LLVMContext &Context = F.getContext();
  DILocation *Last = nullptr;
  for (Instruction &I : instructions(F)) {
    if (I.hasMetadataOtherThanDebugLoc()) {
      I.setMetadata(LLVMContext::MD_loop, nullptr);
      I.setMetadata("heapallocsite", nullptr);
      I.setMetadata("DIAssignID", nullptr);
    }
    const DILocation *At = I.getDebugLoc();
    if (!At || !Source) {
      I.setDebugLoc({});
      continue;
    }
    DIFile *File = At->getFile();
    if (!Last || Last->getLine() != At->getLine() || Last->getFile() != File) {
      DILocalScope *Scope = Source;
      if (File != Source->getFile())
        Scope = DILexicalBlockFile::get(Context, Source, File, 0);
      Last = DILocation::get(Context, At->getLine(), 0, Scope);
    }
    I.setDebugLoc(Last);
  }
}

/// Returns the operands of \p Node that no report reads.
static SmallVector<const Metadata *, 5> unreadOperandsOf(const MDNode &Node) {
  if (const auto *Unit = dyn_cast<DICompileUnit>(&Node))
    return {Unit->getRawEnumTypes(), Unit->getRawRetainedTypes(),
            Unit->getRawGlobalVariables(), Unit->getRawImportedEntities(),
            Unit->getRawMacros()};
  // detail::placeInHeader asks whether a static has template parameters.
  if (const auto *F = dyn_cast<DISubprogram>(&Node))
    return {F->getRawDeclaration(), F->getRawRetainedNodes(),
            F->getRawContainingType(), F->getRawThrownTypes(),
            F->isLocalToUnit() ? nullptr : F->getRawTemplateParams()};
  if (const auto *T = dyn_cast<DICompositeType>(&Node);
      T && T->getTag() != dwarf::DW_TAG_array_type)
    return {T->getRawElements(), T->getRawTemplateParams(),
            T->getRawVTableHolder(), T->getRawIdentifier()};
  return {};
}

/// Cuts the links to what is unread. The bitcode writer then leaves that out.
static void cutUnreadNodes(Module &M) {
  SetVector<MDNode *> Reached;
  for (DICompileUnit *Unit : M.debug_compile_units())
    Reached.insert(Unit);
  for (Function &F : M)
    if (F.isDeclaration())
      F.setSubprogram(nullptr);
    else if (DISubprogram *Source = F.getSubprogram())
      Reached.insert(Source);
  for (GlobalVariable &Variable : M.globals())
    Variable.eraseMetadata(LLVMContext::MD_dbg);
  for (size_t I = 0; I < Reached.size(); ++I) {
    MDNode &Node = *Reached[I];
    SmallVector<const Metadata *, 5> Unread = unreadOperandsOf(Node);
    for (unsigned N = 0; N < Node.getNumOperands(); ++N) {
      Metadata *Operand = Node.getOperand(N);
      if (Operand && is_contained(Unread, Operand))
        Node.replaceOperandWith(N, nullptr);
      else if (auto *Next = dyn_cast_or_null<MDNode>(Operand))
        Reached.insert(Next);
    }
  }
}

DebugInfoTrimmer::DebugInfoTrimmer(Module &M, ArrayRef<Function *> Bodies,
                                   FieldsOf Named)
    : M(M), Bodies(Bodies), Named(Named) {
  // The first use of a kind writes to the context, which threads may share.
  M.getContext().getMDKindID(SourceNames);
  if (any_of(Bodies, [&](const Function *F) {
        return any_of(instructions(*F),
                      [&](const Instruction &I) { return needsField(I); });
      }))
    Fields.emplace(M);
}

bool DebugInfoTrimmer::needsField(const Instruction &I) const {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Call->isIndirectCall();
  return Named == FieldsOf::CallsAndAccesses && isa<LoadInst, StoreInst>(I);
}

void DebugInfoTrimmer::finish() {
  LLVMContext &Context = M.getContext();
  for (Function *F : Bodies) {
    for (Instruction &I : instructions(*F))
      if (StringRef Name = Fields && needsField(I) ? Fields->nameOf(I) : "";
          !Name.empty())
        I.setMetadata(SourceNames,
                      MDTuple::get(Context, MDString::get(Context, Name)));
    flattenLocations(*F);
  }
  cutUnreadNodes(M);
}

} // namespace allocfn::infer
