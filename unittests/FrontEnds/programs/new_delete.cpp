// Every standard operator new and delete on every target, and the calls that
// only look like one. It declares what <new> would, as most targets have no
// headers here. Manglings vary, so a call is known by the function it is in.
//
// compile: clang --target=$TARGET -O$O -nogpulib -emit-llvm -c "$FILE"
// compile: -o out.bc -std=c++17 -fsized-deallocation -faligned-allocation
// targets: all
// let: NEW _Znwm
// let: NEW[] _Znam
// let: WIDE _ZnwmSt11align_val_t
// let: WIDE[] _ZnamSt11align_val_t
// let [windows-msvc|uefi]: NEW ??2@YAPAXI@Z
// let [windows-msvc|uefi]: NEW[] ??_U@YAPAXI@Z
// let [windows-msvc|uefi]: WIDE ??2@YAPAXIW4align_val_t@std@@@Z
// let [windows-msvc|uefi]: WIDE[] ??_U@YAPAXIW4align_val_t@std@@@Z

// NOLINTBEGIN(readability-identifier-naming)
using size_t = decltype(sizeof 0);
namespace std {
struct nothrow_t {};
extern const nothrow_t nothrow;
enum class align_val_t : size_t {};
} // namespace std
// NOLINTEND(readability-identifier-naming)
using std::align_val_t;
using std::nothrow;
using std::nothrow_t;

void *operator new(size_t, const nothrow_t &) noexcept;
void *operator new[](size_t, const nothrow_t &) noexcept;
void *operator new(size_t, align_val_t, const nothrow_t &) noexcept;
void *operator new[](size_t, align_val_t, const nothrow_t &) noexcept;
void operator delete(void *, const nothrow_t &) noexcept;
void operator delete[](void *, const nothrow_t &) noexcept;
void operator delete(void *, align_val_t, const nothrow_t &) noexcept;
void operator delete[](void *, align_val_t, const nothrow_t &) noexcept;
void *operator new(size_t, void *) noexcept;

struct Small {
  char Bytes[24];
};
struct alignas(64) Wide {
  char Bytes[128];
};
struct Pooled {
  static void *operator new(size_t);
  static void operator delete(void *);
};
constexpr align_val_t Align{64};

extern "C" {

// expect: * recognized alloc NEW function=one size=24
Small *one() { return new Small; }
// expect: * recognized alloc NEW function=tryOne on-failure=returns-null
Small *tryOne() { return new (nothrow) Small; }
// expect: * recognized alloc WIDE function=wide size=128 align=64
Wide *wide() { return new Wide; }
// expect: * recognized alloc WIDE function=tryWide size=128 align=64
Wide *tryWide() { return new (nothrow) Wide; }

// expect: * recognized alloc NEW[] function=many size=72
Small *many() { return new Small[3]; }
// expect: * recognized alloc NEW[] function=tryMany on-failure=returns-null
Small *tryMany() { return new (nothrow) Small[3]; }
// expect: * recognized alloc WIDE[] function=manyWide size=384 align=64
Wide *manyWide() { return new Wide[3]; }
// expect: * recognized alloc WIDE[] function=tryManyWide size=384 align=64
Wide *tryManyWide() { return new (nothrow) Wide[3]; }

// expect: * recognized free NEW function=dropOne size=24
void dropOne(Small *P) { delete P; }
// expect: * recognized free WIDE function=dropWide size=128 align=64
void dropWide(Wide *P) { delete P; }
// expect: * recognized free NEW[] function=dropMany
void dropMany(Small *P) { delete[] P; }
// expect: * recognized free WIDE[] function=dropManyWide align=64
void dropManyWide(Wide *P) { delete[] P; }

// The standard libraries' allocators use this builtin.
// expect: * recognized free NEW function=unsized size=null align=null
void unsized(void *P) { __builtin_operator_delete(P); }
// expect: * recognized free WIDE function=unsizedWide size=null align=64
void unsizedWide(void *P) { __builtin_operator_delete(P, Align); }

// A direct call is identified, but may not be treated as the library's.
// expect: * nobuiltin alloc NEW function=direct size=40
void *direct() { return operator new(40); }
// expect: * nobuiltin free NEW function=undo
void undo(void *P) { operator delete(P, nothrow); }
// expect: * nobuiltin free WIDE function=undoWide align=64
void undoWide(void *P) { operator delete(P, Align, nothrow); }
// expect: * nobuiltin free NEW[] function=undoMany
void undoMany(void *P) { operator delete[](P, nothrow); }
// expect: * nobuiltin free WIDE[] function=undoManyWide align=64
void undoManyWide(void *P) { operator delete[](P, Align, nothrow); }
// expect: * nobuiltin free NEW[] function=sized size=72
void sized(void *P) { operator delete[](P, 72); }
// expect: * nobuiltin free WIDE[] function=sizedWide size=384 align=64
void sizedWide(void *P) { operator delete[](P, 384, Align); }

// Placement new allocates nothing, and a class's operators are its own affair.
// expect: * unknown-name function=placed
void *placed(void *P) { return operator new(24, P); }
// expect: * unknown-name function=pooled
Pooled *pooled() { return new Pooled; }
// expect: * unknown-name function=dropPooled
void dropPooled(Pooled *P) { delete P; }

// The Itanium ABI keeps a thrown object on the heap. Microsoft's does not.
// let: THROWN __cxa_allocate_exception
// expect [!windows-msvc|uefi]: THROWN recognized alloc THROWN size=24
// no-allocator: __cxa_throw *_CxxThrowException*
void fail() { throw Small(); }

} // extern "C"
