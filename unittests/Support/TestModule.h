// A few lines of IR, parsed and verified, with a recognizer for them.

#ifndef ALLOCFN_UNITTESTS_TESTMODULE_H
#define ALLOCFN_UNITTESTS_TESTMODULE_H

#include "allocfn/Recognizer.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include <gtest/gtest.h>

#include <stdexcept>

namespace llvm {
inline void PrintTo(StringRef Text, std::ostream *Out) { *Out << Text.str(); }
} // namespace llvm

namespace allocfn {

template <typename Enum, typename = decltype(toString(std::declval<Enum>()))>
std::ostream &operator<<(std::ostream &Out, Enum Value) {
  return Out << toString(Value).str();
}

namespace test {

inline constexpr const char *Linux64 = "x86_64-unknown-linux-gnu";
inline constexpr const char *Linux32 = "i386-pc-linux-gnu";

// These throw what goes wrong, which fails the test with its message.

void check(llvm::Error Fault);

template <typename T> T valueOf(std::optional<T> Value) {
  if (!Value)
    throw std::runtime_error("expected a value, and there is none");
  return std::move(*Value);
}

/// Returns a configuration with one profile, to which "format: 1" is added.
Config profile(const std::string &Yaml);
Config libraries(llvm::ArrayRef<llvm::StringRef> Names);

/// Returns the error for that profile, or nothing if it is valid.
std::string errorsOf(const std::string &Yaml);

/// These also verify the module.
std::unique_ptr<llvm::Module> parseIR(const std::string &Text,
                                      llvm::LLVMContext &Context);
std::unique_ptr<llvm::Module> loadIR(const std::string &Path,
                                     llvm::LLVMContext &Context);
void verify(const llvm::Module &M);
std::string print(const llvm::Module &M);

/// Returns the calls in \p M, in order, without those of intrinsics.
std::vector<llvm::CallBase *> callsIn(llvm::Module &M);

/// Tests write typed pointers, which every supported LLVM reads.
struct TestModule {
  explicit TestModule(const std::string &IR, const Config &C = Config(),
                      const std::string &Triple = Linux64);

  llvm::CallBase &call(size_t Index = 0) const {
    return *callsIn(*M).at(Index);
  }
  Verdict verdict(size_t Index = 0) const {
    return R.explain(call(Index)).verdict();
  }
  std::string message(size_t Index = 0) const {
    return R.explain(call(Index)).message();
  }
  HeapCall heap(size_t Index = 0) const {
    return valueOf(R.identify(call(Index)));
  }

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
  Recognizer R;
};

/// Returns IR that has \p Declarations, and a function whose body is \p Calls
/// and whose arguments are `i8* %p`, `i8** %out`, `i64 %n` and `i32 %i`.
std::string calling(const std::string &Declarations, const std::string &Calls);

inline testing::AssertionResult contains(llvm::StringRef Text,
                                         llvm::StringRef Part) {
  return testing::AssertionResult(Text.contains(Part))
         << "looked for \"" << Part.str() << "\" in:\n"
         << Text.str();
}

} // namespace test
} // namespace allocfn

#endif
