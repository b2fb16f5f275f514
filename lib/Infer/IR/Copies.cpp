#include "Infer/IR/Copies.h"

#include "Support/Compat.h"
#include "Support/Digest.h"
#include "Support/Source.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace allocfn::infer {

namespace {

/// Digests that also cover the statics which a function reaches.
class DeepDigests {
public:
  uint64_t of(const GlobalValue &Root) {
    std::vector<std::pair<const GlobalValue *, detail::Digest>> Open;
    auto Enter = [&](const GlobalValue *Global) {
      if (Known.try_emplace(Global, 0).second)
        Open.emplace_back(Global, *Global);
    };
    for (Enter(&Root); !Open.empty();) {
      auto &[Global, Own] = Open.back();
      if (Own.Statics.empty()) {
        Known[Global] = Own.Code;
        Open.pop_back();
      } else if (auto Next = Known.find(Own.Statics.back());
                 Next != Known.end()) {
        Own.Code = hash_combine(Own.Code, Next->second);
        Own.Statics.pop_back();
      } else {
        Enter(Own.Statics.back());
      }
    }
    return Known.lookup(&Root);
  }

private:
  /// 0 for one that is being worked out, which a cycle leads back to.
  DenseMap<const GlobalValue *, uint64_t> Known;
};

} // namespace

/// An alias and a label's address need the body in their own module.
static bool canBeDropped(const Function &F) {
  return (F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage()) && F.hasName() &&
         none_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); });
}

static bool isVariable(const GlobalValue *Static) {
  return isa<GlobalVariable>(Static) &&
         !cast<GlobalVariable>(Static)->isConstant();
}

std::vector<std::pair<Function *, FunctionKey>> keysOf(Module &M) {
  using Origin = FunctionKey::Origin;
  SmallPtrSet<const GlobalObject *, 8> Aliased;
  for (const GlobalAlias &Alias : M.aliases())
    Aliased.insert(Alias.getAliaseeObject());
  for (const GlobalIFunc &Chosen : M.ifuncs())
    Aliased.insert(Chosen.getResolverFunction());
  // Modules for two targets share no body.
  hash_code Target =
      hash_combine(M.getDataLayoutStr(), Triple(M.getTargetTriple()).str());

  DeepDigests Deep;
  std::vector<std::pair<Function *, FunctionKey>> All;
  for (Function &F : M) {
    const DISubprogram *Source = F.getSubprogram();
    if (F.isDeclaration())
      continue;
    if (canBeDropped(F) && !Aliased.contains(&F)) {
      // Each copy that uses a static variable uses another one.
      if (detail::Digest Own(F); none_of(Own.Statics, isVariable))
        All.push_back(
            {&F, {hash_combine(Target, Own.Code), 0, Origin::Inline}});
    } else if (F.hasExternalLinkage() && Source && Source->getUnit()) {
      std::string File = detail::fullPathOf(*Source);
      All.push_back({&F,
                     {hash_combine(File, Source->getLine(), Deep.of(F)), 0,
                      File == detail::fullPathOf(*Source->getUnit())
                          ? Origin::MainFile
                          : Origin::IncludedFile}});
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
