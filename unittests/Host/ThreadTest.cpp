// Queries and inference on several threads. CI runs this under ThreadSanitizer
// too.

#include "Host/Workload.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <thread>

using namespace llvm;

namespace allocfn::test {
namespace {

TEST(Threads, ShareAConfigARecognizerAndAModule) {
  LLVMContext Context;
  std::unique_ptr<Module> M = parseIR(workload(5), Context);
  Config C = profile("use: glib\nfunctions: [{declare: void unrelated(), "
                     "kind: free-all, family: f}]");
  check(C.addText("format: 1\n" + HookProfile, "hooks"));
  Recognizer Shared(*M, C);

  // No query comes first, which could fill a cache and so hide a race on it.
  constexpr size_t Rounds = 100;
  std::vector<size_t> Digests(4);
  std::vector<std::thread> Threads;
  Threads.reserve(Digests.size());
  for (size_t &Digest : Digests)
    Threads.emplace_back([&] {
      for (size_t I = 0; I < Rounds; ++I)
        Digest += queryInEveryWay(*M, I % 2 ? Recognizer(*M, C) : Shared);
    });
  for (std::thread &T : Threads)
    T.join();
  for (size_t Digest : Digests)
    EXPECT_EQ(Digest, Rounds * queryInEveryWay(*M, Shared));
}

/// Module I has a hook, wrappers of its own and of other modules' functions,
/// and a cycle with the next one. Its table is too large to share a context.
/// It has a part of a cycle through all modules, which threads solve together.
std::string moduleOfProgram(unsigned I, unsigned Count) {
  std::string Text = formatv(R"(
      @table{0} = global [100000 x i8] c"{4}"
      @hook{0} = global i8* (i64)* @malloc
      declare i8* @malloc(i64)
      declare i8* @hooked{1}(i64)
      declare i8* @hooked{2}(i64)
      declare i8* @cycle{3}(i64)
      define i8* @get{0}(i64 %n) {{
        %p = call i8* @malloc(i64 %n)
        ret i8* %p
      }
      define i8* @"no_text\FF{0}"(i64 %n) {{
        %p = call i8* @malloc(i64 %n)
        ret i8* %p
      }
      define i8* @hooked{0}(i64 %n) {{
        %f = load i8* (i64)*, i8* (i64)** @hook{0}
        %p = call i8* %f(i64 %n)
        ret i8* %p
      }
      define i8* @rests_on_two{0}(i64 %n) {{
        call i8* @hooked{2}(i64 1)
        call i8* @hooked{1}(i64 1)
        %p = call i8* @get{0}(i64 %n)
        ret i8* %p
      }
      define i8* @cycle{0}(i64 %n) {{
        call i8* @cycle{3}(i64 1)
        %p = call i8* @hooked{0}(i64 %n)
        ret i8* %p
      })",
                             I, (I + 3) % Count, (I + 5) % Count, I ^ 1,
                             std::string(100'000, 'x'));
  constexpr unsigned Spokes = 8;
  Text += formatv("declare i8* @hub{0}(i64)\ndefine i8* @hub{1}(i64 %n) {{\n",
                  (I + 1) % Count, I);
  for (unsigned N = 0; N < Spokes; ++N)
    Text += formatv("call i8* @spoke{0}.{1}(i64 1)\n", I, N);
  Text += formatv("%p = call i8* @hooked{0}(i64 %n)\nret i8* %p\n}\n", I);
  for (unsigned N = 0; N < Spokes; ++N)
    Text += formatv("define i8* @spoke{0}.{1}(i64 %n) {{\n"
                    "%p = call i8* @hub{2}(i64 %n)\nret i8* %p\n}\n",
                    I, N, (I + 1) % Count);
  return Text;
}

TEST(Threads, InferTheSameAsOneThread) {
  constexpr unsigned Count = 12;
  LLVMContext Context;
  std::vector<std::unique_ptr<Module>> Owned;
  std::vector<const Module *> Modules;
  for (unsigned I = 0; I < Count; ++I) {
    Owned.push_back(parseIR(moduleOfProgram(I, Count), Context));
    Modules.push_back(Owned.back().get());
  }
  auto Infer = [&](unsigned Threads) {
    InferOptions Options;
    Options.Assume = true;
    Options.Threads = Threads;
    Expected<InferredProfile> Found = inferWrappers(Modules, Config(), Options);
    check(Found.takeError());
    return Found->Text + join(Found->Warnings, "\n");
  };
  std::string Expected = Infer(1);
  EXPECT_TRUE(contains(Expected, "hooked11"));
  EXPECT_TRUE(contains(Expected, "spoke11.7"));
  EXPECT_TRUE(contains(Expected, "FF11' is left out"));
  for (int Round = 0; Round < 5; ++Round)
    EXPECT_EQ(Expected, Infer(4));
}

} // namespace
} // namespace allocfn::test
