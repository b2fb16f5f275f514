// Builds programs with tracing, as docs/trace.md says.

#ifndef ALLOCFN_UNITTESTS_TRACE_TRACED_H
#define ALLOCFN_UNITTESTS_TRACE_TRACED_H

#include "Plugin/Builds.h"

namespace allocfn::test {

/// Compiles, with the profile `own.yaml` if there is one. Flags and files
/// follow.
inline const std::string CompileTraced =
    "ALLOCFN_OPTIONS=\"trace$(test ! -f own.yaml || echo "
    "';config=own.yaml')\" " +
    ClangWithPlugin + "-c -g -w ";

inline const std::string TraceRuntime = " -L\"$BUILD/lib\" -lallocfn-trace ";

} // namespace allocfn::test

#define REQUIRE_SANITIZERS()                                                   \
  REQUIRE_LLVM_TOOL("ld.lld");                                                 \
  REQUIRE("ls \"$(clang -print-resource-dir)\"/lib/*/libclang_rt.lsan*",       \
          "clang's sanitizer runtimes")

#endif
