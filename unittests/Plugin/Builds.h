// Builds and runs C programs with the plugin and without it. A sanitized plugin
// needs its runtime in the host, so CI may set $PLUGIN_HOST to a command that
// preloads that.

#ifndef ALLOCFN_UNITTESTS_PLUGIN_BUILDS_H
#define ALLOCFN_UNITTESTS_PLUGIN_BUILDS_H

#include "Support/Shell.h"

namespace allocfn::test {

inline const std::string OptWithPlugin =
    "$PLUGIN_HOST opt -load-pass-plugin \"$PLUGIN\" ";
inline const std::string ClangWithPlugin =
    "$PLUGIN_HOST clang -fpass-plugin=\"$PLUGIN\" ";

inline const std::string FlagSets[] = {"-fno-lto", "-D_FORTIFY_SOURCE=3",
                                       "-flto", "-flto=thin"};

/// Sets ALLOCFN_OPTIONS from the comment "options:" in main.c. The option
/// `infer` stands for the profile that `allocfn infer` writes.
inline const std::string ReadOptions = R"sh(
export ALLOCFN_OPTIONS="$(sed -n 's|^// options: ||p' main.c)"
if [ "$ALLOCFN_OPTIONS" = infer ]; then
  for file in ./*.c; do clang -w -c -emit-llvm "$file" -o "$file.in"; done
  allocfn infer ./*.in >inferred.yaml
  ALLOCFN_OPTIONS=config=inferred.yaml
fi
)sh";

/// Runs \p Build, which ends with a command that links. Returns what the
/// program prints and then its exit status. The comment "link:" in main.c gives
/// flags to the linker. The compiler writes to the file `messages`.
inline std::string outputOf(const Shell &Here, const std::string &Build) {
  return Here
      .run("rm -f program\n{ " + Build +
           " -w -fuse-ld=lld $(sed -n 's|^// link: ||p' main.c) -o program; }"
           " 2>messages || { cat messages; exit; }\n"
           "./program && echo 'exit 0' || echo \"exit $?\"")
      .Out;
}

/// Returns true if the C program in \p Here ends well, and prints the same when
/// main.c goes through `allocfn-annotate` before it is optimized, and when
/// clang has the plugin. The file `messages` is left by the last of these.
inline testing::AssertionResult behavesTheSame(const Shell &Here,
                                               const std::string &Flags) {
  std::string Without = outputOf(Here, "clang " + Flags + " ./*.c");
  std::string ByName = outputOf(
      Here,
      ReadOptions + "clang -w " + Flags +
          " -Xclang -disable-llvm-passes -c -emit-llvm main.c -o in.bc\n" +
          OptWithPlugin +
          "-passes=\"allocfn-annotate<$ALLOCFN_OPTIONS>\" in.bc -o main.bc\n"
          "clang " +
          Flags + " main.bc $(ls ./*.c | grep -v /main.c)");
  std::string InClang =
      outputOf(Here, ReadOptions + ClangWithPlugin + Flags + " ./*.c");
  return testing::AssertionResult(
             llvm::StringRef(Without).contains("exit 0\n") &&
             ByName == Without && InClang == Without)
         << "with " << Flags << " and no plugin:\n"
         << Without << "after allocfn-annotate:\n"
         << ByName << "with the plugin in clang:\n"
         << InClang;
}

} // namespace allocfn::test

#endif
