// What an entry of a profile says of a wrapper, as `allocfn list --json` gives
// it. Its expressions are evaluated here, independently of the library.

#ifndef ALLOCFN_UNITTESTS_INFER_CLAIMS_H
#define ALLOCFN_UNITTESTS_INFER_CLAIMS_H

#include "Infer/Wrapper.h"

#include "llvm/Support/JSON.h"

#include <map>
#include <optional>

namespace allocfn::test {

/// A family whose name says what its blocks are, such as `malloc+16`.
struct Layout {
  Allocator Origin;
  unsigned Offset;
};

/// Returns nothing for any other family, which only its entries define.
std::optional<Layout> layoutOf(llvm::StringRef Family);

std::vector<std::string> familiesOf(const llvm::json::Object &Entry);

/// The value of an expression for one call.
struct Evaluated {
  /// Computed with wrapping, as C does.
  uint64_t Number;
  /// No step overflowed, or read a negative number or a null string.
  bool IsValid;
  /// It is 0 without wrapping too.
  bool IsZero;
};

class Claims {
public:
  Claims(const llvm::json::Object &Entry, const Wrapper &Subject);

  /// Returns a key's text; nothing if it is null, false or `unknown`.
  const std::string &operator[](const std::string &Key) const;
  bool has(const std::string &Key) const { return !(*this)[Key].empty(); }

  /// Returns the parameter that a key such as `pool` names.
  std::optional<Role> parameter(const std::string &Key) const;

  /// Returns true if the entry lets a call keep, release or write through
  /// \p Parameter.
  bool mayTouch(Role Parameter) const;

  /// Evaluates a formula or a condition, if the entry has that key.
  std::optional<Evaluated> evaluate(const std::string &Key,
                                    const Observation &Call) const;

  /// Returns the families of the blocks that the function releases.
  std::vector<std::string> releasedFamilies() const;

  /// Returns the keys that say something about the function's behaviour.
  const std::map<std::string, std::string> &facts() const { return Facts; }

  /// Returns the facts on one line.
  std::string text() const;

private:
  std::map<std::string, std::string> Facts;
  std::vector<std::string> Families;
  std::vector<Role> Parameters;
  /// Whether the entry declares each parameter as signed.
  std::vector<bool> IsSigned;
  bool MIsNarrow;
};

} // namespace allocfn::test

#endif
