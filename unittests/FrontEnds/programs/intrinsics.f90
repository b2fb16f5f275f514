! Intrinsics whose result Flang's runtime allocates. With -O2 Flang expands many
! of them in place.
!
! compile: "$LLVM_BIN/flang" -O$O -c -emit-llvm -o out.bc "$FILE"
! use: flang
! no-allocator: take_* _FortranAIsContiguous jnf yn
! expect: free recognized free malloc
! expect: malloc recognized alloc malloc
! expect: _FortranA* recognized alloc malloc result=arg0

! expect: _FortranATrim recognized alloc
! expect: _FortranARepeat recognized alloc
subroutine strings(s, words, n)
  character(*) :: s, words(:)
  integer :: n
  call take(trim(s), repeat(s, n), adjustl(s), adjustr(s))
  call take_words(maxval(words), minval(words), maxloc(words))
end subroutine

! expect: _FortranAPack recognized alloc
! expect [O0]: _FortranAMatmulReal4Real4 recognized alloc
subroutine arrays(a, v, m, n)
  real :: a(:, :), v(:)
  logical :: m(:, :)
  integer :: n
  call take_moved(pack(a, m), unpack(v, m, a), spread(v, 1, n), transpose(a))
  call take_shifted(cshift(a, n), cshift(v, n), eoshift(a, n), eoshift(v, n))
  call take_cast(reshape(v, [n, n]), transfer(v, [n]), transfer(v, [n], n))
  call take_products(matmul(a, a), matmul(m, m))
end subroutine

! expect [O0]: _FortranASumDim recognized alloc
subroutine reductions(a, k, m, n)
  real :: a(:, :)
  integer :: k(:, :), n
  logical :: m(:, :)
  interface
    pure real function add(x, y)
      real, intent(in) :: x, y
    end function
  end interface
  call take_reals(sum(a, n), product(a, n), maxval(a, n), minval(a, n), norm2(a, n))
  call take_bits(iall(k, n), iany(k, n), iparity(k, n))
  call take_masks(all(m, n), any(m, n), parity(m, n), count(m, n))
  call take_places(maxloc(a), minloc(k), maxloc(a, n), minloc(a, n))
  call take_found(findloc(k, 1), findloc(k, 1, n), reduce(a, add, n))
end subroutine

! expect: _FortranABesselJn_4 recognized alloc
! expect: _FortranABesselYnX0_8 recognized alloc
subroutine bessel(x, y, n)
  real(4) :: x
  real(8) :: y
  integer :: n
  call take_orders(bessel_jn(0, n, x), bessel_yn(0, n, y))
end subroutine

! expect: _FortranACopyInAssign recognized alloc malloc result=arg0
! expect: _FortranACopyOutAssign recognized free malloc releases=deref(arg1)
subroutine copied(v)
  real :: v(:)
  call take_contiguous(v)
end subroutine
