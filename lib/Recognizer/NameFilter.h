// Turns nearly every unrelated name away by its length and a few of its first
// bytes, at a cost that depends neither on the name nor on the size of the
// table. The end of a long mangled name would be one more cache line.

#ifndef ALLOCFN_RECOGNIZER_NAMEFILTER_H
#define ALLOCFN_RECOGNIZER_NAMEFILTER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"

#include <array>
#include <vector>

namespace allocfn::detail {

class NameFilter {
public:
  /// \p Names is how many literal names will be added.
  explicit NameFilter(size_t Names);

  void add(llvm::StringRef Name);
  void addPattern(llvm::StringRef Pattern);

  // These are never false of a name that was added or that fits a pattern.

  bool mayBeLiteral(llvm::StringRef Name) const {
    uint64_t Bit = bitOf(Name);
    return (Bits[Bit / 64] >> (Bit % 64)) & 1;
  }

  bool mayFitPattern(llvm::StringRef Name) const {
    if (Patterns == 0)
      return false;
    if (Name.size() < 2)
      return !Name.empty();
    const unsigned char *Bytes = Name.bytes_begin();
    uint32_t Candidates = First[Bytes[0]] & Second[Bytes[1]];
    return Candidates != 0 && (Candidates & Last[Bytes[Name.size() - 1]]) != 0;
  }

  /// Lets any linker symbol through too: it may be a decorated name.
  bool mayHold(llvm::StringRef Name) const {
    return mayBeLiteral(Name) || mayFitPattern(Name) ||
           (!Name.empty() && Name.front() == '\1');
  }

  /// The high bits of these two are the well-mixed ones.
  static uint64_t mix(uint64_t Key) { return Key * 0x9E3779B97F4A7C15; }

  static uint64_t hashStart(llvm::StringRef Name) {
    using llvm::support::endian::read32le;
    uint64_t Key = Name.size();
    if (LLVM_LIKELY(Name.size() >= 4))
      Key += read32le(Name.data()) |
             uint64_t{read32le(Name.take_front(16).end() - 4)} << 32;
    else
      for (unsigned char Byte : Name)
        Key = Key << 8 | Byte;
    return mix(Key);
  }

private:
  uint64_t bitOf(llvm::StringRef Name) const {
    return hashStart(Name) >> Shift;
  }

  std::vector<uint64_t> Bits;
  unsigned Shift;

  /// Each pattern owns one bit, in turn, of the bytes that it allows there.
  using ByteMasks = std::array<uint32_t, 256>;
  ByteMasks First{}, Second{}, Last{};
  unsigned Patterns = 0;
};

} // namespace allocfn::detail

#endif
