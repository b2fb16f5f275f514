// The queries for a tool that reports on entries and calls.

#include "allocfn/Describe.h"
#include "Format/Keys.h"
#include "Support/TestModule.h"
#include "allocfn/Analysis.h"

#include <map>

using namespace llvm;

namespace allocfn::test {
namespace {

TEST(Describe, AnEntryHasEveryKeyWithWhatLikeHasLent) {
  TestModule T(
      calling("declare i8* @get(i64, i64)", "call i8* @get(i64 8, i64 %n)"),
      profile("functions: [{symbols: get, like: aligned_alloc}]"));
  std::map<StringRef, json::Value> Keys;
  for (const EntryKey &Key : describeEntry(T.heap()))
    Keys.insert(Key);
  for (StringRef Key : detail::entryKeys())
    EXPECT_EQ(Keys.count(Key), 1U) << Key.str();
  EXPECT_TRUE(Keys.at("like") == "aligned_alloc");
  EXPECT_TRUE(Keys.at("size") == "arg1");
  EXPECT_TRUE(Keys.at("variant") == "aligned_alloc");
  EXPECT_TRUE(Keys.at("hosted") == false);
  EXPECT_TRUE(Keys.at("releases") == nullptr);
  EXPECT_EQ(describePrototype(T.R, T.heap()), "ptr (i64, i64)");
}

TEST(Describe, AllEntriesHasTheCasesAndHooksThatEntriesLeavesOut) {
  TestModule T("@hook = external global i8* (i64)*\n" +
                   calling("declare i8* @get(i64)", R"(
    %f = load i8* (i64)*, i8* (i64)** @hook
    call i8* %f(i64 8)
    call i8* @get(i64 %n))"),
               profile(R"(family: f
functions:
  - {declare: void *(*hook)(size_t n), kind: alloc}
  - {declare: void *get(size_t n), kind: alloc, only-if: n & 1}
  - {declare: void *get(size_t n), kind: alloc, only-if: n & 2})"));
  auto IsOwn = [](const HeapFunction &E) { return E.family() == "f"; };
  EXPECT_EQ(count_if(T.R.entries(), IsOwn), 1);
  EXPECT_EQ(count_if(T.R.allEntries(), IsOwn), 3);
  EXPECT_EQ(describeSlots(T.call(0)), std::vector<std::string>{"hook"});
  EXPECT_TRUE(describeSlots(T.call(1)).empty());
  EXPECT_TRUE(T.R.isHeapFunction(*T.M->getFunction("get")));
  EXPECT_FALSE(T.R.isHeapFunction(*T.call().getFunction()));
}

TEST(Describe, ALineEndsWithTheExplanationOrTheClientsMessage) {
  TestModule T(calling("declare i8* @other()", "call i8* @other()"));
  std::string Text;
  raw_string_ostream Out(Text);
  printCall(Out, T.R, T.call());
  printCall(Out, T.R, T.call(), "ask Ann");
  EXPECT_TRUE(
      contains(Text, "other: declined [unknown-name]: " + T.message() + "\n"));
  EXPECT_TRUE(contains(Text, "other: declined [unknown-name]: ask Ann\n"));
}

} // namespace
} // namespace allocfn::test
