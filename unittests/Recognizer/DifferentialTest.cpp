// Holds allocfn, on raw IR, against the linked LLVM's MemoryBuiltins after
// inferattrs.

#include "Support/Declare.h"
#include "Support/MemoryBuiltins.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

#include <map>

using namespace llvm;

namespace allocfn::test {
namespace {

/// Returns "kind family size", where LLVM 14 knows no family.
std::string describe(Kind What, StringRef Family,
                     std::optional<uint64_t> Size) {
  return (toString(What) + " " + (compat::HasAllocKind ? Family : "") + " " +
          (Size && What != Kind::Free ? std::to_string(*Size) : "?"))
      .str();
}

std::string ours(const CallBase &Call, const Recognizer &R) {
  std::optional<HeapCall> Heap = R.match(Call);
  return Heap ? describe(Heap->kind(), Heap->family(), Heap->constantSize())
              : "declined";
}

/// Returns nothing for a call that LLVM does not recognize.
std::string theirs(const CallBase &Call, const TargetLibraryInfo &Info) {
  StringRef Family = llvmFamily(Call, Info);
  if (!isAllocationFn(&Call, &Info))
    return llvmFrees(Call, Info) ? describe(Kind::Free, Family, std::nullopt)
                                 : "";
  auto Size = getAllocSize(&Call, &Info, [](const Value *V) { return V; });
  return describe(llvmReallocates(Call, Info) ? Kind::Realloc : Kind::Alloc,
                  Family,
                  Size ? std::optional(Size->getZExtValue()) : std::nullopt);
}

struct Comparison {
  size_t Compared = 0;
  /// By callee.
  std::map<std::string, std::string> Differences;

  void add(Module &M, const Config &C = Config()) {
    Recognizer R(M, C);
    std::vector<std::pair<CallBase *, std::string>> Answers;
    for (CallBase *Call : callsIn(M))
      Answers.emplace_back(Call, ours(*Call, R));

    TargetLibraryInfoImpl Baseline{Triple(M.getTargetTriple())};
    for (Function &F : M)
      if (F.isDeclaration() && !F.hasFnAttribute(Attribute::NoBuiltin))
        compat::inferLibraryAttributes(F, TargetLibraryInfo(Baseline, &F));
    for (const auto &[Call, Ours] : Answers) {
      std::string Theirs =
          theirs(*Call, TargetLibraryInfo(Baseline, Call->getFunction()));
      Compared += !Theirs.empty();
      if (!Theirs.empty() && Theirs != Ours)
        Differences[Call->getCalledOperand()->getName().str()] =
            "LLVM: " + Theirs + ", allocfn: " + Ours;
    }
  }
};

TEST(Differential, RealProgramsGetTheSameKindFamilyAndSize) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE("test -d /usr/include/stb -a -d /usr/src/googletest",
          "libstb-dev and googletest");
  std::string Folder = Shell().output(R"(
    corpus=${ALLOCFN_CORPUS:-$BUILD/corpus}
    "$SOURCE/utils/make-corpus" "$LLVM_BIN" "$corpus"
    printf %s "$corpus")");
  for (const char *Name :
       {"stb-O0", "stb-O2", "gtest-O0", "gtest-O2", "rust-std"}) {
    std::string Path = Folder + "/" + Name + ".bc";
    if (StringRef(Name) == "rust-std" && !sys::fs::exists(Path))
      continue;
    LLVMContext Context;
    Comparison Both;
    Both.add(*loadIR(Path, Context));
    std::cout << Name << ": " << Both.Compared << " calls compared\n";
    EXPECT_GT(Both.Compared, 50U) << Name;
    EXPECT_EQ(Both.Differences, decltype(Both.Differences)()) << Name;
  }
}

/// Returns why allocfn differs on purpose for a symbol, or nothing.
StringRef reasonToDiffer(StringRef Symbol) {
  if (compat::startsWith(Symbol, "_Zna") && Symbol.contains("__hot_cold_t"))
    return "LLVM files these forms of new[] under new, and delete[] frees them";
  if (Symbol == "pvalloc")
    return "the size is rounded up to pages, and all of that may be used";
  return "";
}

TEST(Differential, ShippedEntriesDifferOnlyOnPurpose) {
  Comparison Both;
  LLVMContext Context;
  for (const auto &[Symbol, E] : detail::Shipped.Symbols) {
    if (!E->Hosted.value_or(false) || !E->Applies.OS.empty() ||
        !(E->Applies.SizeBits.empty() ||
          is_contained(E->Applies.SizeBits, 64U)))
      continue;
    Module M("entry", Context);
    compat::setTriple(M, Linux64);
    addCall(M, Symbol, lower(E->Type, 64, Context), *E);
    Both.add(M, libraries({E->Source}));
  }
  EXPECT_GT(Both.Compared, 40U);
  for (const auto &[Symbol, Difference] : Both.Differences)
    EXPECT_NE(reasonToDiffer(Symbol), "") << Symbol << ": " << Difference;
}

TEST(Differential, WhereLLVMTrustsTooMuchAllocfnDeclines) {
  struct Case {
    const char *Reason, *Declared, *Called;
  };
  std::vector<Case> Cases = {
      {"any file may have a static of that name",
       "define internal i8* @strdup(i8* %s) { ret i8* %s }",
       "call i8* @strdup(i8* %p)"},
      {"code that sees the body may reach outside the block",
       "define i8* @_Znwm(i64 %n) { ret i8* null }", "call i8* @_Znwm(i64 8)"},
      {"the C++ library does not use Swift's convention",
       "declare swiftcc i8* @_Znwm(i64)", "call swiftcc i8* @_Znwm(i64 8)"},
      {"the call's convention is not the callee's", "declare i8* @_Znwm(i64)",
       "call fastcc i8* @_Znwm(i64 8)"},
      {"a struct passed by value is not a pointer to free",
       "declare void @_ZdlPv(i8* byval(i8))",
       "call void @_ZdlPv(i8* byval(i8) %p)"}};
  if (compat::HasAllocKind)
    Cases.push_back({"the attribute may only have been inferred from the name",
                     "declare i8* @malloc(i32) allockind(\"alloc\")",
                     "call i8* @malloc(i32 8)"});
  for (const Case &C : Cases) {
    TestModule T(calling(C.Declared, C.Called));
    Comparison Both;
    Both.add(*T.M);
    ASSERT_EQ(Both.Differences.size(), 1U) << C.Reason;
    EXPECT_TRUE(
        contains(Both.Differences.begin()->second, "allocfn: declined"));
  }
}

} // namespace
} // namespace allocfn::test
