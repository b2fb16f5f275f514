// Which of the shipped frees go with which allocators: the pairs that a library
// allows and forbids, and the frees that are not always right to emit.

#include "Support/Compat.h"
#include "Support/TestModule.h"
#include "allocfn/Emit.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace allocfn::test {
namespace {

using SymbolList = std::initializer_list<StringRef>;

/// Holds the entries in force for a target and some libraries.
class PairChecker {
public:
  explicit PairChecker(ArrayRef<StringRef> Libraries,
                       const char *Target = Linux64)
      : R(Triple(Target), DataLayout(""), libraries(Libraries)) {}

  /// Checks every prototype of each symbol.
  void expectPairs(StringRef Release, SymbolList Taken,
                   SymbolList Refused) const {
    for (const HeapFunction &Free : named(Release))
      for (auto [Allocators, IsTaken] :
           {std::pair(Taken, true), std::pair(Refused, false)})
        for (StringRef Name : Allocators)
          for (const HeapFunction &Allocator : named(Name)) {
            SCOPED_TRACE((Name + " with " + Release).str());
            EXPECT_TRUE(is_contained(Free.families(), Allocator.family()));
            EXPECT_EQ(Free.mayRelease(Allocator), IsTaken);
          }
  }

private:
  std::vector<HeapFunction> named(StringRef Symbol) const {
    std::vector<HeapFunction> Found = R.entries();
    erase_if(Found,
             [&](const HeapFunction &F) { return F.symbol() != Symbol; });
    EXPECT_FALSE(Found.empty()) << Symbol.str();
    return Found;
  }

  Recognizer R;
};

TEST(ShippedPairs, ASizedFreeMustAgreeAboutAlignment) {
  PairChecker Linux({"tcmalloc"});
  for (StringRef Sized : {"free_sized", "tc_free_sized"})
    Linux.expectPairs(Sized,
                      {"malloc", "calloc", "realloc", "strdup", "tc_malloc"},
                      {"aligned_alloc", "posix_memalign", "memalign", "valloc",
                       "pvalloc", "tc_memalign", "tc_valloc"});
  Linux.expectPairs("free_aligned_sized", {"aligned_alloc"},
                    {"malloc", "calloc", "realloc", "strdup", "memalign"});
  for (StringRef Any : {"free", "realloc"})
    Linux.expectPairs(Any, {"malloc", "aligned_alloc", "memalign"}, {});

  PairChecker Darwin({}, "arm64-apple-macosx");
  Darwin.expectPairs("free_sized", {"malloc_type_malloc"},
                     {"malloc_type_aligned_alloc", "malloc_zone_memalign"});
  Darwin.expectPairs("free_aligned_sized", {"malloc_type_aligned_alloc"},
                     {"malloc_type_malloc"});
}

TEST(ShippedPairs, NoAligningAllocatorOfAnyCLibraryGoesWithFreeSized) {
  for (const char *Target :
       {Linux64, "x86_64-linux-musl", "armv7-unknown-linux-android",
        "x86_64-unknown-freebsd", "arm64-apple-macosx", "arm-none-eabi",
        "wasm32-unknown-emscripten", "nvptx64-nvidia-cuda"}) {
    Recognizer R(Triple(Target), DataLayout(""), Config{});
    PairChecker Known({}, Target);
    for (const HeapFunction &F : R.entries())
      if (F.resultPlace() && F.family() == "malloc" &&
          !F.alignmentFormula().empty())
        Known.expectPairs("free_sized", {}, {F.symbol()});
  }
}

TEST(ShippedPairs, SwiftKeepsBoxesAndInstancesApart) {
  PairChecker Swift({"swift"});
  Swift.expectPairs("swift_deallocBox", {"swift_allocBox"},
                    {"swift_allocObject"});
  for (StringRef Free :
       {"swift_deallocClassInstance", "swift_deallocPartialClassInstance"})
    Swift.expectPairs(Free, {"swift_allocObject"}, {"swift_allocBox"});
  Swift.expectPairs("swift_release", {"swift_allocObject", "swift_allocBox"},
                    {});
}

TEST(ShippedPairs, SomeBlocksCannotBeResized) {
  PairChecker Collected({"boehm-gc", "cpython"});
  Collected.expectPairs(
      "GC_realloc", {"GC_malloc", "GC_realloc"},
      {"GC_malloc_explicitly_typed", "GC_calloc_explicitly_typed"});
  Collected.expectPairs("GC_free", {"GC_malloc_explicitly_typed"}, {});
  Collected.expectPairs("_PyObject_GC_Resize",
                        {"_PyObject_GC_NewVar", "_PyObject_GC_Resize"},
                        {"_PyObject_GC_New"});
}

TEST(ShippedPairs, FlangDeallocatesAPointerOnlyIfItAllocatedOne) {
  PairChecker Flang({"flang"});
  for (StringRef Free :
       {"_FortranAPointerDeallocate", "_FortranAPointerDeallocatePolymorphic"})
    Flang.expectPairs(
        Free, {"_FortranAPointerAllocate", "_FortranAPointerAllocateSource"},
        {"_FortranAAllocatableAllocate", "malloc"});
  Flang.expectPairs("_FortranAAllocatableDeallocate", {"malloc"}, {});
}

TEST(ShippedPairs, WindowsDriversHaveFreesForOneAllocator) {
  PairChecker Kernel({"windows-kernel"}, "x86_64-pc-windows-msvc");
  Kernel.expectPairs("MmFreeContiguousMemorySpecifyCache",
                     {"MmAllocateContiguousMemorySpecifyCacheNode"},
                     {"MmAllocateContiguousMemory"});
  Kernel.expectPairs("MmFreeContiguousMemory",
                     {"MmAllocateContiguousMemorySpecifyCache"}, {});
  Kernel.expectPairs("NdisFreeMemoryWithTagPriority",
                     {"NdisAllocateMemoryWithTagPriority"},
                     {"NdisAllocateMemoryWithTag"});
  Kernel.expectPairs(
      "NdisFreeMemoryWithTag", {"NdisAllocateMemoryWithTag"},
      {"NdisAllocateMemory", "NdisAllocateMemoryWithTagPriority"});
  Kernel.expectPairs("NdisFreeMemory", {"NdisAllocateMemoryWithTag"}, {});
}

TEST(ShippedPairs, AReplacementsSizedFreesMustAgreeAboutAlignmentToo) {
  PairChecker Heaps({"jemalloc", "tcmalloc"});
  Heaps.expectPairs("je_free_sized", {"je_malloc", "je_realloc"},
                    {"je_aligned_alloc", "je_posix_memalign", "je_valloc"});
  Heaps.expectPairs("je_free_aligned_sized", {"je_aligned_alloc"},
                    {"je_malloc"});
  Heaps.expectPairs("tc_free_aligned_sized", {"tc_memalign", "aligned_alloc"},
                    {"tc_malloc"});
}

TEST(ShippedPairs, LinuxsGeneralFreesTakeEverySlabBlock) {
  PairChecker Kernel({"linux-kernel"});
  for (StringRef Free : {"kfree", "kfree_sensitive", "kvfree",
                         "kvfree_sensitive", "kvfree_call_rcu"})
    Kernel.expectPairs(Free,
                       {"kmalloc", "kmem_cache_alloc", "sock_kmalloc",
                        "kmalloc_nolock_noprof"},
                       {});
  Kernel.expectPairs("kfree_nolock", {"_kmalloc_nolock_noprof"}, {"kmalloc"});
}

TEST(ShippedPairs, SomeReallocsTakeSeveralFamilies) {
  PairChecker Aix({}, "powerpc64-ibm-aix");
  for (StringRef Realloc : {"realloc", "__linux_realloc", "getline"})
    Aix.expectPairs(Realloc, {"malloc", "vec_malloc", "__linux_vec_malloc"},
                    {});
  PairChecker Others({"linux-kernel", "postgres"});
  for (StringRef Realloc :
       {"kvrealloc", "kvrealloc_noprof", "kvrealloc_node_align_noprof"})
    Others.expectPairs(Realloc, {"kvmalloc", "kmalloc", "vmalloc"}, {});
  for (StringRef Realloc : {"repalloc", "pg_realloc"})
    Others.expectPairs(Realloc, {"palloc", "pg_malloc"}, {});
}

TEST(ShippedPairs, AdaMayMixItsHeapWithMalloc) {
  PairChecker Ada({"gnat"});
  for (StringRef Release : {"__gnat_free", "__gnat_realloc"})
    Ada.expectPairs(Release, {"__gnat_malloc", "malloc"}, {});
}

TEST(ShippedPairs, AnAllocatorLikeSuchAReallocHasItsFirstFamily) {
  TestModule T(calling("declare i8* @get(i64)", "call i8* @get(i64 8)"),
               profile("functions: [{declare: void *get(size_t size), like: "
                       "__linux_realloc, kind: alloc, copies: none}]"));
  EXPECT_EQ(T.heap().families(), (SmallVector<StringRef, 2>{"malloc"}));
}

TEST(ShippedPairs, AFreeLikeKfreeRcuMayHaveAConditionOfItsOwn) {
  TestModule T(calling("declare void @put(i8*, i8*)",
                       "call void @put(i8* null, i8* %p)"),
               profile("functions: [{symbols: put, like: kvfree_call_rcu, "
                       "only-if: head == null}]"));
  EXPECT_EQ(valueOf(T.heap().releasedPlace()).Index, 1U);
}

/// Returns the free that is emitted for the call `%b = call ...`, or "none".
std::string emittedFree(StringRef Library, const std::string &Declaration,
                        const std::string &Call, const char *Target = Linux64) {
  TestModule T(calling("declare " + Declaration, "%b = call " + Call),
               libraries({Library}), Target);
  IRBuilder<> Builder(T.call().getNextNode());
  CallInst *Free = emitFree(T.R, T.heap(), &T.call(), Builder);
  return Free ? valueOf(T.R.identify(*Free)).symbol().str() : "none";
}

std::string emittedFreeOfSize(StringRef Library, const std::string &Symbol,
                              const char *Target = Linux64) {
  return emittedFree(Library, "i8* @" + Symbol + "(i64)",
                     "i8* @" + Symbol + "(i64 8)", Target);
}

std::string emittedFreeOfPointerAndSize(StringRef Library,
                                        const std::string &Symbol) {
  return emittedFree(Library, "i8* @" + Symbol + "(i8*, i64)",
                     "i8* @" + Symbol + "(i8* %p, i64 8)");
}

TEST(ShippedFrees, AreNotEmittedWhereSomeHeapsRefuseThem) {
  EXPECT_EQ(emittedFreeOfSize("freertos", "pvPortMalloc"), "none");
  EXPECT_EQ(emittedFreeOfSize("postgres", "palloc"), "none");
  EXPECT_EQ(emittedFreeOfPointerAndSize("postgres", "MemoryContextAlloc"),
            "none");
  EXPECT_EQ(emittedFreeOfPointerAndSize("postgres", "repalloc"), "pfree");
}

TEST(ShippedFrees, AreNotEmittedWhereTheRightOneDependsOnThePlace) {
  EXPECT_EQ(emittedFreeOfSize("libitm", "_ITM_malloc"), "none");
  EXPECT_EQ(emittedFreeOfPointerAndSize("nginx", "ngx_slab_alloc_locked"),
            "none");
  EXPECT_EQ(emittedFreeOfPointerAndSize("nginx", "ngx_slab_alloc"),
            "ngx_slab_free");
}

TEST(ShippedFrees, AreSymbolsAndNotMacros) {
  EXPECT_EQ(emittedFreeOfSize("aix", "vec_malloc", "powerpc64-ibm-aix"),
            "free");
}

} // namespace
} // namespace allocfn::test
