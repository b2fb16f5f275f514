// Runs the real allocators under the tracer, which holds them to the tables'
// claims, and runs the frees that emitFree gives them. facts/probe.h drives
// them.

#include "Catalog/Case.h"
#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"
#include "Trace/Trace.h"
#include "Trace/TraceAbi.h"
#include "Trace/Traced.h"
#include "allocfn/Emit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <cstring>

using namespace llvm;

namespace allocfn::test {
namespace {

Value *emitBlock(const HeapCall &Heap, IRBuilderBase &Builder) {
  if (Value *Block = emitNewPointer(Heap, Builder))
    return Block;
  // The table does not say when the slot is valid, but these calls succeed.
  if (!moveBehind(Heap, Builder))
    throw std::runtime_error("no code can follow " + Heap.symbol().str());
  Type *Pointer = compat::pointerTo(Builder.getInt8Ty(), 0);
  Value *Slot = Heap.call().getArgOperand(valueOf(Heap.resultPlace()).Index);
  return Builder.CreateLoad(
      Pointer, Builder.CreateBitCast(Slot, compat::pointerTo(Pointer, 0)));
}

/// Returns the bytes that are claimed to be usable, or 0.
Value *emitUsableSize(const HeapCall &Heap, IRBuilderBase &Builder) {
  if (Value *Size = emitSize(Heap, Builder))
    return Size;
  return Builder.getInt64(Heap.constantMinSize().value_or(0));
}

/// Returns null unless the call claims to copy something. \p Old is the block
/// that it releases.
Value *copiedPointer(const HeapCall &Heap, Value *Old) {
  CopySource Source = Heap.copies();
  if (Source.Where == CopySource::From::Argument)
    return Heap.call().getArgOperand(Source.Index);
  return Source.Where == CopySource::From::Pointee ? Old : nullptr;
}

/// Returns \p Settings with probe_end_round as a free-all of every family.
Config withEndOfRound(Config Settings, const Module &M) {
  std::set<std::string> Families;
  Recognizer R(M, Settings);
  for (const HeapFunction &F : R.entries())
    Families.insert("'" + F.family().str() + "'");
  cantFail(Settings.addText(
      "format: 1\nfunctions: [{declare: void probe_end_round(void), "
      "kind: free-all, family: [" +
          join(Families, ", ") + "]}]",
      "round.yaml"));
  return Settings;
}

/// The tracer reads no block that may be inaccessible. These programs ask only
/// for blocks that it may read.
Config withAccessibleBlocks(Config Settings, const Module &M) {
  Recognizer R(M, Settings);
  for (const HeapCall &Heap : R.identifiedCalls(M))
    if (!Heap.isAccessible())
      check(Settings.addText(
          formatv("{{format: 1, functions: [{{symbols: {0}, like: {0}, "
                  "accessible: true}]}",
                  Heap.symbol())
              .str(),
          "accessible.yaml"));
  return Settings;
}

/// The tracer excuses much in a shipped entry, since untraced code may use the
/// library too. Here none does. So this presents each entry to the runtime as
/// the user's own, with an exact size and blocks that last for the round.
void holdToEveryClaim(Module &M) {
  GlobalVariable *Records = M.getNamedGlobal("allocfn.trace.sites");
  StringRef Bytes =
      cast<ConstantDataArray>(Records->getInitializer())->getRawDataValues();
  std::vector<uint32_t> Words(Bytes.size() / sizeof(uint32_t));
  std::memcpy(Words.data(), Bytes.data(), Bytes.size());

  auto *Header = reinterpret_cast<TraceHeader *>(Words.data());
  // The end of that list's text is an empty list.
  StringRef Text = cast<ConstantDataArray>(
                       M.getNamedGlobal("allocfn.trace.text")->getInitializer())
                       ->getAsString();
  Header->SharedFamilies = Text.find('\0', Header->SharedFamilies);
  auto *Entries = reinterpret_cast<TraceEntryRecord *>(Header + 1);
  for (uint32_t I = 0; I < Header->EntryCount; ++I) {
    uint32_t &Flags = Entries[I].Flags;
    Flags &= ~TraceShipped;
    if (Flags & TraceMinSize)
      Flags |= TraceExactSize;
    if (!(Flags & TraceManual))
      Flags |= TraceArena;
  }
  Records->setInitializer(ConstantDataArray::get(M.getContext(), Words));
}

/// Emits the free of \p Block, which runs if probe_frees says so.
void emitPair(const Recognizer &R, const HeapCall &Heap, Value *Name,
              Value *Block, IRBuilderBase &Builder) {
  const DebugLoc &Place = Heap.call().getDebugLoc();
  CallInst *Ask = Builder.CreateCall(
      Heap.call().getModule()->getFunction("probe_frees"),
      {Name, Block, Builder.getInt32(Place ? Place.getLine() : 0),
       Builder.getInt32(1)});
  auto *Asked = cast<Instruction>(Builder.CreateIsNotNull(Ask));
  Builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(Asked, Asked->getNextNode(), false));
  if (!emitFree(R, Heap, Block, Builder))
    Ask->setArgOperand(3, Builder.getInt32(0));
}

void instrument(Module &M, const Config &Settings) {
  Function *NoteSource = M.getFunction("probe_note_source");
  Function *Check = M.getFunction("probe_check");
  if (!NoteSource || !Check)
    throw std::runtime_error("the program does not include probe.h");
  Config Traced = withEndOfRound(Settings, M);
  Recognizer R(M, Traced);
  for (CallBase *Call : callsIn(M)) {
    std::optional<HeapCall> Heap = R.identify(*Call);
    if (!Heap || !Heap->resultPlace())
      continue;
    IRBuilder<> Builder(Call);
    Type *Pointer = compat::pointerTo(Builder.getInt8Ty(), 0);
    auto Bytes = [&](Value *V) {
      return V ? Builder.CreateBitCast(V, Pointer)
               : Constant::getNullValue(Pointer);
    };
    auto Text = [&](const Twine &Words) {
      return Bytes(Builder.CreateGlobalString(Words.str()));
    };
    Value *Size = emitUsableSize(*Heap, Builder);
    Value *Old = emitReleasedPointer(*Heap, Builder);
    Value *Copied = copiedPointer(*Heap, Old);
    if (Copied)
      Builder.CreateCall(NoteSource,
                         {Bytes(Copied), Builder.getInt32(Copied == Old)});
    Value *Block = emitBlock(*Heap, Builder);
    Value *Name = Text(Heap->source() + " " + Heap->symbol());
    Builder.CreateCall(Check,
                       {Name, Bytes(Block), Bytes(Old), Size,
                        Builder.getInt32(Heap->constantAlignment().has_value()),
                        Builder.getInt32(Heap->contents() == Contents::Zeroed),
                        Builder.getInt32(Copied != nullptr),
                        Text(toString(Heap->onZeroSize()))});
    emitPair(R, *Heap, Name, Bytes(Block), Builder);
  }
  detail::traceModule(M, Recognizer(M, withAccessibleBlocks(Traced, M)));
  holdToEveryClaim(M);
  verify(M);
}

/// The output has a line "LIBRARY SYMBOL CLAIM" for each check that was made.
/// Leaks do not count: the programs do not clean up.
Outcome probe(const Shell &Sh, const Case &C, const Config &Settings) {
  Sh.write(C.name(), C.text());
  Sh.output(C.clang("-I\"$SOURCE/unittests/Catalog/facts\" -c -emit-llvm "
                    "-gline-tables-only -o plain.bc " +
                    C.name()));
  LLVMContext Context;
  std::unique_ptr<Module> M = loadIR(Sh.path("plain.bc"), Context);
  instrument(*M, Settings);
  Sh.write("checked.ll", print(*M));
  Sh.output(C.clang("-o checked checked.ll" + TraceRuntime));
  Outcome Run = Sh.run("ALLOCFN_TRACE=callers=0 timeout 60 ./checked");
  if (contains(Run.Err, ": false claim: ") ||
      contains(Run.Err, ": mismatch: ") || !contains(Run.Err, " exercised: "))
    Run.Status = 1;
  return Run;
}

/// Runs the program of probe() again, to release blocks by their emitted frees.
/// The output has a line "LIBRARY SYMBOL freed LINE" for each.
Outcome runPairs(const Shell &Sh) {
  return Sh.run(
      "PROBE_PAIRS=1 ALLOCFN_TRACE='live;callers=0' timeout 60 ./checked");
}

/// Returns the number of allocators in \p Listed whose emitted frees have run.
size_t checkPairs(const Outcome &Run, const Case &C, const Symbols &Listed) {
  EXPECT_EQ(Run.Status, 0) << Run.Err;
  EXPECT_TRUE(contains(Run.Err, " exercised: "));
  EXPECT_FALSE(contains(Run.Err, ": double free: "));
  // The tracer sees no end of a counted block or a mapping, so to it the next
  // block there overlaps. The first run has checked for overlaps.
  for (StringRef Line : split(Run.Err, '\n'))
    EXPECT_TRUE(!Line.contains(": false claim: ") ||
                Line.contains(" overlaps a live one "))
        << Line.str();

  Symbols Freed;
  for (StringRef Line : split(Run.Out, '\n')) {
    auto [Allocator, Number] = Line.split(" freed ");
    if (Number.empty())
      continue;
    auto [Library, Name] = Allocator.split(' ');
    if (Symbol S(Library, Name); Listed.count(S))
      Freed.insert(S);
    // A program's own calls may leak, or pair with another family.
    EXPECT_FALSE(contains(Run.Err, C.name() + ":" + Number.str() + ": leak: "));
    for (StringRef Finding : split(Run.Err, '\n'))
      EXPECT_FALSE(Finding.contains(": mismatch: ") &&
                   Finding.rsplit(", from ").second == Name)
          << Finding.str();
  }
  EXPECT_TRUE(!Freed.empty() || contains(Run.Out, " declined "));
  return Freed.size();
}

#define REQUIRE_HOST()                                                         \
  REQUIRE_LLVM_TOOL("clang");                                                  \
  REQUIRE("test \"$(uname -sm)\" = 'Linux x86_64'", "x86-64 Linux")

class Facts : public testing::TestWithParam<Case> {};

TEST_P(Facts, HoldWhenTheLibraryRuns) {
  const Case &C = GetParam();
  REQUIRE_HOST();
  REQUIRE(C.findPackages(), "what utils/catalog-packages gets");
  Tables Libraries = C.tables();
  Shell Sh;
  Outcome Run = probe(Sh, C, Libraries.Settings);
  ASSERT_EQ(Run.Status, 0) << Run.Err;

  std::map<Symbol, std::set<std::string>> Checked;
  for (StringRef Line : split(Run.Out, '\n')) {
    auto [Library, Rest] = Line.split(' ');
    auto [Name, Claim] = Rest.split(' ');
    Checked[{Library.str(), Name.str()}].insert(Claim.str());
  }
  auto Claims = claimsOf(Libraries);
  for (const Symbol &S : C.symbols("not-run")) {
    EXPECT_TRUE(Claims.erase(S)) << S.second << " claims nothing to run";
    EXPECT_FALSE(Checked.count(S)) << S.second << " is run after all";
  }
  for (const auto &[S, Claimed] : Claims)
    EXPECT_EQ(Checked[S], Claimed)
        << S.second << " must be probed or listed under `not-run:`";

  RecordProperty("pairs",
                 std::to_string(checkPairs(runPairs(Sh), C, Libraries.Listed)));
}

INSTANTIATE_TEST_SUITE_P(Catalog, Facts, testing::ValuesIn(casesIn("facts")),
                         [](const testing::TestParamInfo<Case> &Info) {
                           return nameOfFile({Info.param.name(), Info.index});
                         });

/// Returns the complaint about a made-up entry for one of glibc's functions, or
/// for `renew`: a realloc that copies nothing, and makes a block even for 0
/// bytes.
std::string complaintAbout(const std::string &Declaration,
                           const std::string &Facts, const std::string &Body) {
  Case C("case.c", "#include \"probe.h\"\n#include <malloc.h>\n"
                   "void *(*unchecked_calloc)(size_t, size_t) = calloc;\n"
                   "void *renew(void *old, size_t n) {\n"
                   "  free(old);\n"
                   "  return unchecked_calloc(1, n + 1);\n"
                   "}\n"
                   "int main(void) { " +
                       Body + "; }\n");
  Outcome Run = probe(Shell(), C, Tables::madeUp(Declaration, Facts).Settings);
  EXPECT_NE(Run.Status, 0);
  return Run.Err;
}

std::string complaintAboutMalloc(const std::string &Facts,
                                 const std::string &Setup = "") {
  return complaintAbout("void *malloc(size_t n)", "kind: alloc, " + Facts,
                        Setup + "PROBE(p = malloc(200), free(p))");
}

TEST(FactCheck, CatchesASizeThatIsTooLarge) {
  REQUIRE_HOST();
  EXPECT_TRUE(contains(complaintAboutMalloc("size: n * 2"), "overlaps"));
  EXPECT_TRUE(
      contains(complaintAboutMalloc("size: n + 1",
                                    "probe_usable_size = malloc_usable_size;"),
               "is smaller"));
  EXPECT_TRUE(contains(complaintAboutMalloc("min-size: n * 2"), "overlaps"));
}

TEST(FactCheck, RunsTheEmittedFreeAndNotTheProgramsOwn) {
  REQUIRE_HOST();
  Case C("case.c", "#include \"probe.h\"\n"
                   "void *get(void) { return malloc(8); }\n"
                   "void wrong(void *p) { exit(7); }\n"
                   "int main(void) { PROBE(p = get(), free(p)); }\n");
  Shell Sh;
  probe(Sh, C, profile(R"(family: f
functions:
  - {declare: void *get(void), kind: alloc}
  - {declare: void wrong(void *), kind: free})"));
  EXPECT_EQ(runPairs(Sh).Status, 7);
}

TEST(FactCheck, CatchesAFalseFamily) {
  REQUIRE_HOST();
  EXPECT_TRUE(contains(complaintAbout("void *renew(void *old, size_t n)",
                                      "kind: alloc, family: renew",
                                      "PROBE(p = renew(0, 200), free(p))"),
                       ": mismatch: "));
}

TEST(FactCheck, CatchesAFalseAlignment) {
  REQUIRE_HOST();
  EXPECT_TRUE(contains(complaintAboutMalloc("align: 64"), "malloc: align: "));
}

TEST(FactCheck, CatchesAFalseClaimOfZeroes) {
  REQUIRE_HOST();
  EXPECT_TRUE(contains(complaintAboutMalloc("size: n, contents: zeroed"),
                       "is not zeroed"));
  EXPECT_TRUE(contains(complaintAbout("void *realloc(void *old, size_t n)",
                                      "kind: realloc, size: n, "
                                      "contents: zeroed",
                                      "PROBE(p = realloc(calloc(1, 100), 200), "
                                      "free(p))"),
                       "is not zeroed"));
}

TEST(FactCheck, CatchesAFalseClaimOfCopying) {
  REQUIRE_HOST();
  EXPECT_TRUE(contains(
      complaintAbout("char *realpath(const char *path, char *resolved)",
                     "kind: alloc, copies: path",
                     "PROBE(p = realpath(\"/./././\", 0), free(p))"),
      "is no copy"));
  EXPECT_TRUE(
      contains(complaintAbout("void *renew(void *old, size_t n)",
                              "kind: realloc, size: n",
                              "PROBE(p = renew(malloc(8), 200), free(p))"),
               "is no copy"));
}

TEST(FactCheck, CatchesAFalseClaimAboutASizeOfZero) {
  REQUIRE_HOST();
  EXPECT_TRUE(contains(
      complaintAbout("void *realloc(void *old, size_t n)",
                     "kind: realloc, size: n, on-zero-size: allocates",
                     "PROBE_RESIZE(p = realloc(malloc(8), n), free(p))"),
      "of 0 bytes is null"));
  EXPECT_TRUE(
      contains(complaintAbout(
                   "void *renew(void *old, size_t n)",
                   "kind: realloc, size: n, copies: none, on-zero-size: frees",
                   "PROBE_RESIZE(p = renew(malloc(8), n), free(p))"),
               "of 0 bytes is not null"));
}

} // namespace
} // namespace allocfn::test
