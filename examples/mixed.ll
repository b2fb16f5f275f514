; Three languages' ideas of malloc, as a 32-bit program might hold them. Try:
;
;   utils/run scan examples/mixed.ll
;   utils/run scan --use gnat examples/mixed.ll

target triple = "i386-pc-linux-gnu"

declare i8* @calloc(i32, i32)
declare i32 @malloc(i32)
declare i32 @__gnat_malloc(i32)

; Hosted C.
define i8* @hosted() {
  %block = call i8* @calloc(i32 3, i32 8)
  ret i8* %block
}

; Ada passes addresses as integers.
define i32 @ada() {
  %from_libc = call i32 @malloc(i32 24)
  %from_runtime = call i32 @__gnat_malloc(i32 24)
  ret i32 %from_runtime
}

; C with -fno-builtin-calloc.
define i8* @opted_out() {
  %block = call i8* @calloc(i32 3, i32 8) nobuiltin
  ret i8* %block
}
