// Odd prototypes are valid IR, and are declined. TestModule runs the verifier
// on every module here.

#include "Support/Declare.h"
#include "Support/TestModule.h"

using namespace llvm;

namespace allocfn::test {
namespace {

using detail::CType;

TEST(Prototype, AdaMallocReturningI32IsValidButNotRecognized) {
  std::string IR =
      calling("declare i32 @malloc(i32)", "call i32 @malloc(i32 8)");
  TestModule Plain(IR, {}, Linux32);
  EXPECT_FALSE(Plain.R.identify(Plain.call()));
  EXPECT_EQ(Plain.verdict(), Verdict::PrototypeMismatch);
  EXPECT_TRUE(contains(Plain.message(), " (i32), found i32 (i32)"));
  EXPECT_EQ(Plain.R.explain(Plain.call()).suggestedLibrary(), "gnat");

  EXPECT_EQ(TestModule(IR, libraries({"gnat"}), Linux32).verdict(),
            Verdict::Recognized);
  EXPECT_EQ(TestModule(IR, libraries({"gnat"}), Linux64).verdict(),
            Verdict::PrototypeMismatch);
}

TEST(Prototype,
     PureMallocReturningAnEmptyStructNeedsItsLibraryIfPointersAreTyped) {
  std::string IR =
      calling("declare {}* @malloc(i64)", "call {}* @malloc(i64 8)");
  TestModule Plain(IR);
  bool Typed = compat::pointeeType(*Plain.call().getType()) != nullptr;
  EXPECT_EQ(Typed, compat::LLVMMajor <= 15);
  EXPECT_EQ(Plain.verdict(),
            Typed ? Verdict::PrototypeMismatch : Verdict::Recognized);
  EXPECT_EQ(TestModule(IR, libraries({"pure"})).heap().source(), "pure");
}

TEST(Prototype, AnythingButTheExactOneIsValidAndDeclined) {
  const std::pair<const char *, const char *> Cases[] = {
      {"i8* @malloc(...)", "i8* (...) @malloc(i64 8)"},
      {"i8* @malloc(i64, ...)", "i8* (i64, ...) @malloc(i64 8)"},
      {"i8* @malloc()", "i8* @malloc()"},
      {"i8* @malloc(i64, i64)", "i8* @malloc(i64 8, i64 8)"},
      {"i8* @malloc(i32)", "i8* @malloc(i32 8)"},
      {"i8* @malloc(i128)", "i8* @malloc(i128 8)"},
      {"i8* @malloc(double)", "i8* @malloc(double 8.0)"},
      {"i8* @malloc(<1 x i64>)", "i8* @malloc(<1 x i64> <i64 8>)"},
      {"void @malloc(i64)", "void @malloc(i64 8)"},
      {"{i8*} @malloc(i64)", "{i8*} @malloc(i64 8)"},
      {"i8 addrspace(1)* @malloc(i64)", "i8 addrspace(1)* @malloc(i64 8)"},
      {"i8* @calloc(i64)", "i8* @calloc(i64 8)"},
      {"i32 @free(i8*)", "i32 @free(i8* %p)"},
      {"void @free(i8* sret(i8))", "void @free(i8* sret(i8) %p)"},
      {"void @free(i8* nest)", "void @free(i8* %p)"},
      {"void @free(i8*)", "void @free(i8* byval(i8) %p)"},
      {"void @free(i8* swiftself)", "void @free(i8* swiftself %p)"},
      {"coldcc void @free(i8*)", "coldcc void @free(i8* %p)"}};
  for (auto [Declared, Called] : Cases) {
    TestModule T(calling(std::string("declare ") + Declared,
                         std::string("call ") + Called));
    EXPECT_EQ(T.verdict(), Verdict::PrototypeMismatch) << Declared;
    EXPECT_FALSE(T.R.identify(T.call())) << Declared;
  }
}

TEST(Prototype, TheTypeSretNeedsThatAttribute) {
  TestModule T(
      calling("declare void @a(i8** sret(i8*))\ndeclare void @b(i8**)",
              "call void @a(i8** sret(i8*) null)\n"
              "call void @b(i8** null)"),
      profile("functions: [{declare: void a(sret out), symbols: [a, b], "
              "kind: alloc, family: f, result: out}]"));
  EXPECT_EQ(T.verdict(0), Verdict::Recognized);
  EXPECT_EQ(T.verdict(1), Verdict::PrototypeMismatch);
  EXPECT_TRUE(contains(T.message(1), "no sret on the first parameter"));
}

TEST(Prototype, AProgramMayHaveItsOwnTypeNamedSret) {
  for (const char *Rest :
       {"sret *p)}]", "sret p)}]\ntypes: {sret: void *}", "void *sret)}]"}) {
    TestModule T(calling("declare void @a(i8*)", "call void @a(i8* %p)"),
                 profile(std::string("functions: [{kind: free, family: f, "
                                     "declare: void a(") +
                         Rest));
    EXPECT_EQ(T.verdict(), Verdict::Recognized) << Rest;
  }
}

TEST(Prototype, AttributesThatLeaveAParameterWhatItIsDoNotCount) {
  TestModule T(calling("declare noalias i8* @malloc(i64 inreg noundef signext)",
                       "call i8* @malloc(i64 inreg noundef signext 8)"));
  EXPECT_EQ(T.verdict(), Verdict::Recognized);
}

TEST(Prototype, AMismatchInAttributesOrConventionIsNamed) {
  TestModule T(calling("declare void @free(i8* byval(i8))\n"
                       "declare fastcc i8* @malloc(i64)",
                       "call void @free(i8* byval(i8) %p)\n"
                       "call fastcc i8* @malloc(i64 8)"));
  EXPECT_TRUE(contains(T.message(0), "byval"));
  EXPECT_TRUE(contains(T.message(1), "fastcc"));
}

TEST(Prototype, AVariableNamedMallocIsNoAllocator) {
  TestModule T(calling("@malloc = external global i8",
                       "call i8* bitcast (i8* @malloc to i8* (i64)*)(i64 8)"));
  EXPECT_EQ(T.verdict(), Verdict::PrototypeMismatch);
}

/// Returns the types that \p Wanted, lowered as \p Exact, must refuse.
std::vector<Type *> nearMisses(CType Wanted, Type *Exact) {
  if (Wanted.Kind == CType::Base::Any)
    return {};
  LLVMContext &Context = Exact->getContext();
  std::vector<Type *> All = {Type::getFP128Ty(Context)};
  if (Exact->isIntegerTy())
    All.push_back(Type::getIntNTy(Context, Exact->getIntegerBitWidth() * 2));
  else
    All.push_back(Type::getInt64Ty(Context));
  if (Wanted.Kind != CType::Base::AnyPointer &&
      Wanted.Kind != CType::Base::StructReturn)
    All.push_back(compat::pointerTo(Type::getInt8Ty(Context), 7));
  return All;
}

/// Returns \p Exact with each of its parts changed in turn.
std::vector<FunctionType *> mutations(const detail::Prototype &P,
                                      FunctionType *Exact) {
  Type *Result = Exact->getReturnType();
  ArrayRef<Type *> Parameters = Exact->params();
  std::vector<FunctionType *> All = {
      FunctionType::get(Result, Parameters, !P.Variadic)};
  auto ChangeEach = [](ArrayRef<CType> Wanted, ArrayRef<Type *> Types,
                       auto Add) {
    for (size_t I = 0; I < Types.size(); ++I) {
      for (Type *Other : nearMisses(Wanted[I], Types[I])) {
        std::vector<Type *> Changed = Types.vec();
        Changed[I] = Other;
        Add(Changed);
      }
    }
  };
  auto WithParameters = [&](ArrayRef<Type *> Types) {
    All.push_back(FunctionType::get(Result, Types, P.Variadic));
  };
  ChangeEach(P.Parameters, Parameters, WithParameters);
  ChangeEach(P.Result,
             P.ReturnsStruct ? Result->subtypes() : ArrayRef<Type *>(Result),
             [&](ArrayRef<Type *> Types) {
               All.push_back(FunctionType::get(
                   P.ReturnsStruct ? StructType::get(Exact->getContext(), Types)
                                   : Types[0],
                   Parameters, P.Variadic));
             });
  if (!Parameters.empty())
    WithParameters(Parameters.drop_back());
  std::vector<Type *> More = Parameters.vec();
  More.push_back(Type::getInt32Ty(Exact->getContext()));
  WithParameters(More);
  return All;
}

void checkEntry(const detail::Entry &E, const std::string &Symbol,
                const Recognizer &R, LLVMContext &Context) {
  SCOPED_TRACE(E.Source.str() + ": " + Symbol);
  FunctionType *Exact = lower(E.Type, R.sizeBits(), Context);
  // Another entry for the symbol may have just the changed prototype.
  auto IsThisEntry = [&](const std::optional<HeapCall> &Found) {
    return Found && Found->declaration() == E.Declaration &&
           Found->source() == E.Source;
  };
  {
    Module M("exact", Context);
    CallInst *Call = addCall(M, Symbol, Exact, E);
    verify(M);
    HeapCall Found = valueOf(R.match(*Call));
    EXPECT_EQ(Found.source(), E.Source);
    EXPECT_EQ(Found.kind(), E.Kind);
    EXPECT_EQ(Found.family(), E.Families.front());
  }
  for (FunctionType *Changed : mutations(E.Type, Exact)) {
    Module M("changed", Context);
    CallInst *Call = addCall(M, Symbol, Changed, E);
    verify(M);
    EXPECT_FALSE(IsThisEntry(R.identify(*Call))) << print(M);
  }
}

TEST(Prototype, EveryShippedEntryAcceptsItsOwnAndRefusesEachChangeOfIt) {
  LLVMContext Context;
  for (const detail::Profile &Library : detail::Shipped.Libraries) {
    Config C = libraries({Library.Name});
    EXPECT_FALSE(Library.Entries.empty());
    for (const detail::Entry &E : Library.Entries) {
      const detail::When &Only = E.Applies;
      bool Narrow = !Only.SizeBits.empty() && !is_contained(Only.SizeBits, 64U);
      Triple Target(Narrow ? Linux32 : Linux64);
      if (!Only.OS.empty())
        Target.setOSName(Only.OS.front());
      Recognizer R(Target, DataLayout(""), C);
      for (const std::string &Symbol : symbolsOf(E))
        checkEntry(E, Symbol, R, Context);
    }
  }
}

} // namespace
} // namespace allocfn::test
