// On random declarations, calls, attributes and targets, the queries agree.

#include "Support/Declare.h"
#include "Support/TestModule.h"

#include <random>
#include <set>

using namespace llvm;

namespace allocfn::test {
namespace {

/// Makes modules that parse, though not all would pass the verifier: a pass may
/// ask in the middle of its work.
class Generator {
public:
  Generator(unsigned Seed, Module &M) : Random(Seed), M(M), B(M.getContext()) {}

  bool chance(unsigned Percent) { return Random() % 100 < Percent; }

  template <typename Range> auto pick(const Range &Values) {
    return *(std::begin(Values) + Random() % std::size(Values));
  }
  template <typename T> T pick(std::initializer_list<T> Values) {
    return pick(ArrayRef<T>(Values));
  }

  Config config() {
    Config C = profile(chance(20) ? "disable: [free, calloc]" : "");
    for (const Library &L : shippedLibraries())
      if (chance(60))
        check(C.use(L.Name));
    C.setFreestanding(chance(15));
    return C;
  }

  void addCallee(unsigned Bits) {
    const detail::Entry *E =
        pick(chance(10) ? detail::Shipped.Patterns : detail::Shipped.Symbols)
            .Row;
    if (chance(30))
      E = detail::findShippedEntry(
          pick({"malloc", "free", "calloc", "realpath"}),
          [&](const detail::Entry &) { return true; });
    std::string Name = pick(symbolsOf(*E));
    if (chance(25))
      Name = pick({"\1", "\1_", "x", "llvm."}) + Name + pick({"", "", "@4"});
    auto *F = Function::Create(chance(80) ? lower(E->Type, Bits, M.getContext())
                                          : functionType(),
                               linkage(), chance(97) ? Name : "", M);
    F->setCallingConv(convention());
    F->setAttributes(attributes(Name, F->arg_size()));
    if (chance(15))
      ReturnInst::Create(M.getContext(),
                         BasicBlock::Create(M.getContext(), "", F));
    Constant *Callee = F;
    while (chance(15))
      Callee = GlobalAlias::create(F->getValueType(), 0, linkage(),
                                   pick({"valloc", "alias"}), Callee, &M);
    for (unsigned I = 0; I < 3; ++I)
      addCaller(*F, Callee, Name);
  }

private:
  GlobalValue::LinkageTypes linkage() {
    return chance(80) ? GlobalValue::ExternalLinkage
                      : pick({GlobalValue::InternalLinkage,
                              GlobalValue::WeakAnyLinkage});
  }

  CallingConv::ID convention() {
    return chance(95) ? CallingConv::C : CallingConv::Fast;
  }

  Type *type() {
    return pick<Type *>({B.getInt32Ty(), B.getInt64Ty(), B.getInt128Ty(),
                         B.getDoubleTy(), compat::pointerTo(B.getInt8Ty(), 0),
                         compat::pointerTo(B.getInt32Ty(), 3)});
  }

  FunctionType *functionType() {
    std::vector<Type *> Parameters(Random() % 4);
    std::generate(Parameters.begin(), Parameters.end(), [&] { return type(); });
    return FunctionType::get(chance(30) ? B.getVoidTy() : type(), Parameters,
                             chance(10));
  }

  AttributeList attributes(const std::string &Symbol, size_t Parameters) {
    LLVMContext &Context = M.getContext();
    AttributeList List;
    auto Maybe = [&](unsigned Percent, Attribute A) {
      if (chance(Percent))
        List = List.addFnAttribute(Context, A);
    };
    Maybe(10, Attribute::get(Context, Attribute::NoBuiltin));
    Maybe(10, Attribute::get(Context, Attribute::Builtin));
    Maybe(10, Attribute::get(Context, "no-builtins"));
    Maybe(5, Attribute::get(Context, "no-builtin-" + Symbol));
    Maybe(15, compat::makeAllocSize(Context, Random() % 4, std::nullopt));
    Maybe(15,
          Attribute::get(Context, "alloc-family", pick({"malloc", "", "f"})));
    if (compat::HasAllocKind)
      Maybe(15,
            Attribute::get(Context, compat::AllocKind, pick({1, 2, 4, 17, 7})));
    for (unsigned I = 0; I < Parameters; ++I) {
      if (chance(3))
        List = List.addParamAttribute(Context, I, Attribute::Nest);
      if (compat::HasAllocKind && chance(20))
        List = List.addParamAttribute(
            Context, I, pick({compat::AllocPtr, compat::AllocAlign}));
    }
    return List;
  }

  void addCaller(const Function &F, Constant *Callee,
                 const std::string &Symbol) {
    FunctionType *Type = chance(90) ? F.getFunctionType() : functionType();
    PointerType *Pointer = compat::pointerTo(Type, chance(95) ? 0 : 1);
    auto *Caller =
        Function::Create(FunctionType::get(B.getVoidTy(), Pointer, false),
                         GlobalValue::ExternalLinkage, "caller", M);
    Caller->setAttributes(attributes(Symbol, 0));
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
    SmallVector<Value *, 8> Arguments;
    for (llvm::Type *T : Type->params())
      Arguments.push_back(
          pick<Value *>({Constant::getNullValue(T), UndefValue::get(T),
                         T->isIntegerTy() ? Constant::getAllOnesValue(T)
                                          : UndefValue::get(T)}));
    CallInst *Call = B.CreateCall(
        Type,
        chance(90) ? B.CreatePointerBitCastOrAddrSpaceCast(Callee, Pointer)
                   : Caller->getArg(0),
        Arguments);
    Call->setCallingConv(convention());
    Call->setAttributes(attributes(Symbol, Arguments.size()));
    B.CreateRetVoid();
  }

  std::mt19937 Random;
  Module &M;
  IRBuilder<> B;
};

void checkFacts(const HeapCall &Heap) {
  bool Allocates = Heap.kind() == Kind::Alloc || Heap.kind() == Kind::Realloc;
  bool Releases = Heap.kind() == Kind::Free || Heap.kind() == Kind::Realloc;
  EXPECT_EQ(Heap.resultPlace().has_value(), Allocates);
  // A `free-some` may name one of the blocks that it releases.
  if (Heap.kind() != Kind::FreeSome) {
    EXPECT_EQ(Heap.releasedPlace().has_value(), Releases);
  }
  EXPECT_TRUE(Heap.releasedPlace() || !Heap.releasedPointer());
  EXPECT_TRUE(Allocates || Heap.contents() == Contents::Unknown);
  EXPECT_TRUE(!Heap.constantSize() || !Heap.sizeFormula().empty());
  EXPECT_LE(Heap.sizeOperands().size(), Heap.sizeFormula().size());
  EXPECT_TRUE(isPowerOf2_64(Heap.constantAlignment().value_or(1)));
}

/// Returns true if the call's callee has an entry or its own allockind: the
/// call is then still of interest without attributes of its own.
bool isCovered(CallBase &Call, const Recognizer &R) {
  AttributeList Own = Call.getAttributes();
  Call.setAttributes({});
  Explanation Why = R.explain(Call);
  Call.setAttributes(Own);
  return Why.verdict() != Verdict::IndirectCall &&
         Why.verdict() != Verdict::NotEnabled &&
         Why.verdict() != Verdict::UnknownName;
}

TEST(Property, TheQueriesAgreeOnRandomModules) {
  std::set<Verdict> Seen;
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    SCOPED_TRACE("seed " + std::to_string(Seed));
    LLVMContext Context;
    Module M("random", Context);
    Generator Make(Seed, M);
    compat::setTriple(M, Make.pick({Linux64, Linux32, "arm64-apple-macosx14",
                                    "avr", "", "i686-pc-windows-msvc",
                                    "nvptx64-nvidia-cuda", "no-such"}));
    Recognizer R(M, Make.config());
    for (unsigned I = 0; I < 20; ++I)
      Make.addCallee(R.sizeBits());

    std::multiset<const CallBase *> Expected, Found;
    for (CallBase *Call : callsIn(M)) {
      Explanation Why = R.explain(*Call);
      std::optional<HeapCall> Identified = R.identify(*Call);
      bool Matched = R.match(*Call).has_value();
      Seen.insert(Why.verdict());
      EXPECT_FALSE(Why.message().empty());
      EXPECT_EQ(Matched, Why.verdict() == Verdict::Recognized);
      EXPECT_EQ(Identified.has_value(),
                Matched || Why.verdict() == Verdict::Freestanding ||
                    Why.verdict() == Verdict::NoBuiltin ||
                    Why.verdict() == Verdict::DefinedHere);
      if (Identified)
        checkFacts(*Identified);
      if (const auto *F = dyn_cast<Function>(Call->getCalledOperand())) {
        EXPECT_EQ(R.match(*Call, *F).has_value(), Matched);
      }
      if (Matched && isCovered(*Call, R))
        Expected.insert(Call);
    }
    for (const HeapCall &Heap : R.directCalls(M))
      Found.insert(&Heap.call());
    ASSERT_EQ(Found, Expected);
  }
  EXPECT_EQ(Seen.size(), static_cast<size_t>(Verdict::Recognized) + 1);
}

} // namespace
} // namespace allocfn::test
