// Runs real programs in a scratch folder.

#ifndef ALLOCFN_UNITTESTS_SHELL_H
#define ALLOCFN_UNITTESTS_SHELL_H

#include "llvm/Support/JSON.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

namespace allocfn::test {

/// Returns the path of a file in the source tree.
std::string sourcePath(const std::string &Relative);

/// Returns the files in a folder of the source tree, sorted.
std::vector<std::string> sourceFiles(const std::string &Folder,
                                     const std::string &Extension = "");

std::string readFile(const std::string &Path);

/// Parses one JSON object a line.
std::vector<llvm::json::Object> jsonLines(llvm::StringRef Text);

/// Returns a field as text: "null" if it is null or absent.
std::string field(const llvm::json::Object &Object, llvm::StringRef Key);

/// Names a test by its parameter, the path of a file.
std::string nameOfFile(const testing::TestParamInfo<std::string> &Info);

struct Outcome {
  int Status;
  std::string Out;
  std::string Err;
};

/// A scratch folder in which commands run. They find this build's `allocfn`,
/// and `clang`, `opt` and the like of its LLVM. $SOURCE is the source tree,
/// $INPUTS its unittests/Inputs, $BUILD the build tree, $PLUGIN the plugin,
/// and $CMAKE the CMake that made the build.
class Shell {
public:
  Shell();
  ~Shell();
  Shell(const Shell &) = delete;
  Shell &operator=(const Shell &) = delete;

  std::string path(const std::string &Name) const;
  void write(const std::string &Name, const std::string &Bytes) const;

  Outcome run(const std::string &Command) const;

  /// Returns the standard output, and throws unless the status is 0.
  std::string output(const std::string &Command) const;

private:
  std::string Folder;
};

} // namespace allocfn::test

/// Skips the test unless \p Command succeeds. In CI it fails instead.
#define REQUIRE(Command, What)                                                 \
  do {                                                                         \
    if (::allocfn::test::Shell().run(Command).Status != 0) {                   \
      ASSERT_FALSE(std::getenv("CI")) << "CI must have " << (What);            \
      GTEST_SKIP() << "needs " << (What);                                      \
    }                                                                          \
  } while (false)

/// For a program of the LLVM that allocfn is built with.
#define REQUIRE_LLVM_TOOL(Name)                                                \
  REQUIRE("test -x \"$LLVM_BIN/" Name "\"", Name " of this LLVM")

#endif
