// The tests that a function makes of its parameters. Its cases record how they
// came out, so that a caller with constant arguments keeps only some cases.

#ifndef ALLOCFN_SUMMARY_PARAMETERTESTS_H
#define ALLOCFN_SUMMARY_PARAMETERTESTS_H

#include "Infer/Summary/Program.h"

namespace allocfn::summary {

/// Returns true if \p V is compared with 0, or is a condition itself.
bool isTestedForZero(const llvm::Value &V);

/// Returns the inputs that stand for the tests of \p Parameter, here and in the
/// callees that get it.
llvm::SmallVector<Input, 2> findTests(const llvm::Argument &Parameter,
                                      const Program &Whole);

/// Returns the parameter that \p Test reads in its own function.
const llvm::Argument &parameterOfTest(const llvm::Instruction &Test);

/// Returns the result of Input::Test where its parameter is \p Given.
bool evaluateTest(const llvm::Instruction &Test, const llvm::APInt &Given);

} // namespace allocfn::summary

#endif
