#include "Infer/IR/Copies.h"

#include "Support/Compat.h"
#include "Support/Demangle.h"
#include "Support/Digest.h"
#include "Support/Graph.h"
#include "Support/Source.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

#include <deque>

namespace allocfn::infer {

/// A definition, with those that it needs of its own module.
struct DigestNode {
  uint64_t Code = 0;
  /// It uses a variable or a type that no other module has.
  bool IsTied = false;
  SmallVector<DigestNode *, 4> Needs;
};

/// Adds to \p Node which instances of templates \p F indexes. The standard
/// library's do not count: they are many, and none is a program's pool.
static void addInstances(const Function &F, InstanceFinder &Instances,
                         DigestNode &Node) {
  if (detail::isMangledInReservedNamespace(F.getName()))
    return;
  for (const Instruction &I : instructions(F)) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    auto *Struct =
        GEP ? dyn_cast<StructType>(GEP->getSourceElementType()) : nullptr;
    if (!Struct || !Struct->hasName() ||
        compat::startsWith(Struct->getName().split('.').second, "std::"))
      continue;
    if (const std::optional<Instance> &Found = Instances.instanceOf(*Struct)) {
      Node.Code = hash_combine(Node.Code, Found->IsLocal ? "" : Found->Name);
      Node.IsTied |= Found->IsLocal;
    }
  }
}

namespace {

/// Digests that also cover all that a function needs of its module.
class DeepDigests {
public:
  DeepDigests(const Module &M, InstanceFinder &Instances) {
    for (const Function &F : M)
      if (!F.isDeclaration())
        Root.Needs.push_back(&nodeOf(F));
    while (!Unread.empty()) {
      const GlobalValue &Global = *Unread.pop_back_val();
      DigestNode &Node = nodeOf(Global);
      detail::Digest Own(Global);
      Node.Code = Own.Code;
      for (const GlobalValue *Needed : Own.Needs)
        Node.Needs.push_back(&nodeOf(*Needed));
      if (const auto *Variable = dyn_cast<GlobalVariable>(&Global))
        Node.IsTied = !Variable->isConstant();
      else if (isa<Function>(Global) && !Global.hasExternalLinkage())
        addInstances(cast<Function>(Global), Instances, Node);
    }
    for (auto Next = detail::firstComponent<&DigestNode::Needs>(Root);
         !Next.isAtEnd(); ++Next)
      addNeeds(*Next);
  }

  const DigestNode &of(const Function &F) const { return *ByGlobal.lookup(&F); }

private:
  DigestNode &nodeOf(const GlobalValue &Global) {
    DigestNode *&Node = ByGlobal[&Global];
    if (!Node) {
      Node = &Nodes.emplace_back();
      Unread.push_back(&Global);
    }
    return *Node;
  }

  /// A sum does not depend on where the walk has entered the cycle.
  static void addNeeds(ArrayRef<DigestNode *> Cycle) {
    uint64_t Sum = 0;
    bool IsTied = false;
    for (const DigestNode *Member : Cycle) {
      IsTied |= Member->IsTied;
      for (const DigestNode *Needed : Member->Needs) {
        Sum += Needed->Code;
        IsTied |= Needed->IsTied;
      }
    }
    for (DigestNode *Member : Cycle) {
      Member->Code = hash_combine(Member->Code, Sum);
      Member->IsTied = IsTied;
    }
  }

  DigestNode Root;
  std::deque<DigestNode> Nodes;
  DenseMap<const GlobalValue *, DigestNode *> ByGlobal;
  SmallVector<const GlobalValue *, 0> Unread;
};

} // namespace

/// A label's address needs the body in its own module.
static bool canBeDropped(const Function &F) {
  return (F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage()) && F.hasName() &&
         none_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); });
}

std::vector<std::pair<Function *, FunctionKey>>
keysOf(Module &M, InstanceFinder &Instances) {
  using Origin = FunctionKey::Origin;
  // An alias needs the body in its own module.
  SmallPtrSet<const GlobalObject *, 8> Aliased;
  for (const GlobalAlias &Alias : M.aliases())
    Aliased.insert(Alias.getAliaseeObject());
  for (const GlobalIFunc &Chosen : M.ifuncs())
    Aliased.insert(Chosen.getResolverFunction());
  // Modules for two targets share no body.
  hash_code Target =
      hash_combine(M.getDataLayoutStr(), Triple(M.getTargetTriple()).str());

  DeepDigests Digests(M, Instances);
  std::vector<std::pair<Function *, FunctionKey>> All;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    const DigestNode &Own = Digests.of(F);
    const DISubprogram *Source = F.getSubprogram();
    auto Add = [&](uint64_t Code, Origin From) {
      All.push_back({&F, {Code, 0, From}});
    };
    if (canBeDropped(F) && !Aliased.contains(&F) && !Own.IsTied) {
      Add(hash_combine(Target, Own.Code), Origin::Inline);
    } else if (F.hasExternalLinkage() && Source && Source->getUnit()) {
      std::string File = detail::fullPathOf(*Source);
      Add(hash_combine(File, Source->getLine(), Own.Code),
          File == detail::fullPathOf(*Source->getUnit())
              ? Origin::MainFile
              : Origin::IncludedFile);
    }
  }
  return All;
}

void dropBodies(Module &M, ArrayRef<Function *> Copies) {
  for (Function *Copy : Copies) {
    Copy->deleteBody();
    Copy->setComdat(nullptr);
  }
  auto IsUnused = [](GlobalValue &Global) {
    Global.removeDeadConstantUsers();
    return Global.use_empty();
  };
  // A vtable refers to type information, and that to a name.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
      if ((Variable.isDeclaration() ||
           (Variable.isConstant() && (Variable.hasLinkOnceODRLinkage() ||
                                      Variable.hasPrivateLinkage()))) &&
          IsUnused(Variable)) {
        Variable.eraseFromParent();
        Changed = true;
      }
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && IsUnused(F))
      F.eraseFromParent();
}

} // namespace allocfn::infer
