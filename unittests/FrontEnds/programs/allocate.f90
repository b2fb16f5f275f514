! What Flang calls for Fortran's ways to allocate.
!
! compile: "$LLVM_BIN/flang" -O$O -c -emit-llvm -o out.bc "$FILE"
! use: flang
! no-allocator: _FortranAAllocatableSetBounds _FortranAPointerSetBounds

! expect: malloc recognized alloc malloc size=40
subroutine plain(a)
  real, allocatable :: a(:)
  allocate(a(10))
end subroutine

! expect: free recognized free malloc
subroutine release(a)
  real, allocatable :: a(:)
  deallocate(a)
end subroutine

! expect: _FortranAAllocatableDeallocate recognized free malloc releases=deref(arg0)
! expect: _FortranAPointerDeallocate recognized free malloc releases=deref(arg0)
! expect: _FortranAAllocatableAllocate recognized alloc malloc result=arg0
! expect: _FortranAPointerAllocate recognized alloc malloc result=arg0
subroutine with_status(a, p, status)
  real, allocatable :: a(:)
  real, pointer :: p(:)
  integer :: status
  deallocate(a, stat=status)
  deallocate(p, stat=status)
  allocate(a(10), stat=status)
  allocate(p(10), stat=status)
end subroutine

! expect: _FortranAAllocatableAllocateSource recognized alloc malloc result=arg0
! expect: _FortranAPointerAllocateSource recognized alloc malloc result=arg0
subroutine from_source(a, p, b)
  real, allocatable :: a(:)
  real, pointer :: p(:)
  real :: b(10)
  allocate(a, source=b)
  allocate(p, source=b)
end subroutine

! expect: _FortranAAllocatableDeallocatePolymorphic recognized free malloc
! expect: _FortranAPointerDeallocatePolymorphic recognized free malloc
subroutine polymorphic(a, p)
  class(*), allocatable :: a
  class(*), pointer :: p
  deallocate(a)
  deallocate(p)
end subroutine

! expect: _FortranAFree recognized free malloc releases=arg0
! expect: _FortranAMalloc recognized alloc malloc size=24
subroutine cray(address)
  real :: values(6)
  pointer (address, values)
  call free(address)
  address = malloc(24_8)
end subroutine

! Assignment may reallocate its left side, but the tables leave it out.
! expect: _FortranAAssign* unknown-name
subroutine assigned(a, b)
  class(*), allocatable :: a
  class(*) :: b
  a = b
end subroutine
