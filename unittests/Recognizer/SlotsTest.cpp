// Which slots the IR shows that a callee was loaded from.

#include "Recognizer/FindSlots.h"
#include "Recognizer/TypeLayout.h"
#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

#include <random>

using namespace llvm;

namespace allocfn::test::slots {
namespace {

std::string spell(const detail::FoundSlots &Found) {
  std::string Text;
  for (const detail::Slot &S : Found.Slots)
    Text += " " + std::string(S.spell());
  return Text;
}

std::string slotsOfCallIn(const Function &F) {
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->isIndirectCall())
      return spell(detail::slotsOfCallee(*Call));
  throw std::runtime_error("no indirect call");
}

/// The functions of Inputs/slots.cpp, with what their comments say.
struct Case {
  StringRef Function;
  std::string Always;
  std::string All;
};

std::vector<Case> casesIn(StringRef Source) {
  std::vector<Case> Cases;
  for (StringRef Line : split(Source, '\n')) {
    if (Line.consume_front("// always:"))
      Cases.push_back({"", Line.str(), Line.str()});
    else if (Line.consume_front("// unoptimized:"))
      Cases.back().All += Line;
    else if (Line.consume_front("void *"))
      Cases.back().Function = Line.split('(').first;
  }
  return Cases;
}

TEST(Slots, AreFoundInCompiledCodeAndNoneIsEverWrong) {
  REQUIRE_LLVM_TOOL("clang");
  std::string Source = readFile(sourcePath("unittests/Inputs/slots.cpp"));
  std::vector<Case> Cases = casesIn(Source);
  ASSERT_GT(Cases.size(), 10U);
  Shell Here;
  for (std::string Flags : {"-O0", "-O2", "-O2 -fno-strict-aliasing"}) {
    Here.output("clang -c -emit-llvm $INPUTS/slots.cpp --target=" +
                std::string(Linux64) + " " + Flags);
    LLVMContext Context;
    // The types of the second copy get suffixes.
    for (int Copy = 0; Copy < 2; ++Copy) {
      std::unique_ptr<Module> M = loadIR(Here.path("slots.bc"), Context);
      for (const Case &C : Cases) {
        SCOPED_TRACE(C.Function.str() + " " + Flags);
        std::string Found = slotsOfCallIn(*M->getFunction(C.Function));
        if (Flags == "-O0") {
          EXPECT_EQ(Found, C.All);
        } else if (Flags == "-O2") {
          EXPECT_EQ(Found.substr(0, C.Always.size()), C.Always);
        }
        for (StringRef Slot : split(Found, ' '))
          EXPECT_TRUE(is_contained(split(C.All, ' '), Slot)) << Slot.str();
      }
    }
  }
}

TEST(Slots, OfVirtualMethodsAreFoundWhereTheIRNamesTheClass) {
  REQUIRE_LLVM_TOOL("clang");
  std::string Source = readFile(sourcePath("unittests/Inputs/virtual.cpp"));
  std::vector<Case> Cases = casesIn(Source);
  ASSERT_GT(Cases.size(), 5U);
  Shell Here;
  const std::string Named = " -flto -fwhole-program-vtables";
  // LLVM 14 names only hidden classes. The last flag gives checked loads.
  const std::string Hidden = Named + " -fvisibility=hidden";
  for (const std::string &Flags :
       {"-O0" + (compat::LLVMMajor > 14 ? Named : Hidden), "-O2" + Hidden,
        "-O2" + Hidden + " -fvirtual-function-elimination",
        std::string("-O0")}) {
    Here.output(
        "clang -c -emit-llvm $INPUTS/virtual.cpp -o virtual.bc --target=" +
        std::string(Linux64) + " " + Flags);
    LLVMContext Context;
    std::unique_ptr<Module> M = loadIR(Here.path("virtual.bc"), Context);
    for (const Case &C : Cases)
      EXPECT_EQ(slotsOfCallIn(*M->getFunction(C.Function)),
                Flags == "-O0" ? "" : C.Always)
          << C.Function.str() << " " << Flags;
  }
}

std::string slotsOfCallAt(const std::string &Address) {
  TestModule T(calling(R"(
    %struct.pair = type { i8* (i64)*, i8* (i64)* }
    %struct.anon = type { i8* (i64)* }
    @pair = external global %struct.pair
    @pair.1 = external global i8* (i64)*
    @anon = external global %struct.anon)",
                       Address + R"(
    %slot = bitcast i8* %at to i8* (i64)**
    %f = load i8* (i64)*, i8* (i64)** %slot
    call i8* %f(i64 1))"));
  return spell(detail::slotsOfCallee(T.call()));
}

TEST(Slots, AnOffsetFromAGlobalMustHitAPointerToNameAField) {
  const std::string From = "%at = getelementptr i8, i8* bitcast "
                           "(%struct.pair* @pair to i8*), i64 ";
  EXPECT_EQ(slotsOfCallAt(From + "8"), " pair+8 struct.pair+8");
  EXPECT_EQ(slotsOfCallAt(From + "4"), " pair+4");
  EXPECT_EQ(slotsOfCallAt(From + "-8"), "");
  EXPECT_EQ(slotsOfCallAt(From + "%n"), "");
}

TEST(Slots, AStrideIsNoEvidenceOfAType) {
  EXPECT_EQ(slotsOfCallAt(R"(
    %rows = bitcast i8* %p to %struct.pair*
    %row = getelementptr %struct.pair, %struct.pair* %rows, i64 %n
    %bytes = bitcast %struct.pair* %row to i8*
    %at = getelementptr i8, i8* %bytes, i64 8)"),
            "");
}

TEST(Slots, AVariableKeepsItsSuffixAndAnAnonymousStructHasNoSlots) {
  EXPECT_EQ(slotsOfCallAt("%at = bitcast i8* (i64)** @pair.1 to i8*"),
            " pair.1");
  EXPECT_EQ(slotsOfCallAt("%at = bitcast %struct.anon* @anon to i8*"), " anon");
}

TEST(Slots, ACycleInUnreachableCodeHasNone) {
  EXPECT_EQ(slotsOfCallAt("ret void\ndead:\n"
                          "%at = getelementptr i8, i8* %at, i64 8"),
            "");
}

Type *randomType(std::mt19937 &Random, LLVMContext &Context, unsigned Depth) {
  switch (Random() % (Depth == 0 ? 4 : 7)) {
  case 0:
    return Type::getIntNTy(Context, 1U << (Random() % 8));
  case 1:
    return Random() % 2 ? Type::getDoubleTy(Context)
                        : Type::getX86_FP80Ty(Context);
  case 2:
    return compat::pointerTo(Type::getInt8Ty(Context), 0);
  case 3:
    return FixedVectorType::get(Type::getFloatTy(Context), 1 + (Random() % 4));
  case 4:
    return ArrayType::get(randomType(Random, Context, Depth - 1), Random() % 4);
  default:
    SmallVector<Type *, 4> Fields(Random() % 5);
    for (Type *&Field : Fields)
      Field = randomType(Random, Context, Depth - 1);
    return StructType::get(Context, Fields, Random() % 4 == 0);
  }
}

TEST(TypeLayout, AgreesWithDataLayout) {
  LLVMContext Context;
  std::mt19937 Random(1);
  for (const char *Text : {"e-i64:64-i128:128-f80:128", "e-p:16:8-i32:8-f80:8",
                           "E-p:32:32-f64:32:64-f80:32-v128:64:128-a:0:32"}) {
    DataLayout Reference(Text);
    for (int Round = 0; Round < 500; ++Round) {
      Type *T = randomType(Random, Context, 3);
      detail::TypeLayout Own(Reference);
      ASSERT_EQ(Own.sizeOf(*T), uint64_t{Reference.getTypeAllocSize(T)});
      if (auto *Struct = dyn_cast<StructType>(T)) {
        for (unsigned I = 0; I < Struct->getNumElements(); ++I)
          ASSERT_EQ(
              Own.offsetOf(*Struct, I),
              uint64_t{Reference.getStructLayout(Struct)->getElementOffset(I)});
      }
    }
  }
}

TEST(TypeLayout, GivesUpOnATypeThatWouldTakeExponentialTime) {
  LLVMContext Context;
  Type *T = Type::getInt8Ty(Context);
  for (int Depth = 0; Depth < 50; ++Depth)
    T = StructType::get(T, Type::getInt8Ty(Context), T);
  DataLayout Layout("");
  EXPECT_EQ(detail::TypeLayout(Layout).sizeOf(*T), std::nullopt);
}

} // namespace
} // namespace allocfn::test::slots
