# The allocators of the Windows API. Every symbol was compiled against mingw-w64 10.0.0. The facts
# were read in Microsoft's reference: the sdk-api repository, most pages at commit 01397c928b24, and
# for the Rtl functions windows-driver-docs-ddi at commit 6dcd4d9f2ada. That SHAlloc is COM's task
# allocator is from Microsoft's blog The Old New Thing of 5 July 2004.
format: 1
description: Windows API heaps, virtual memory, COM task memory and BSTRs
types:
  BOOL: int32_t
  BOOLEAN: uint8_t
  DWORD: uint32_t
  HANDLE: void *
  HRESULT: int32_t
  RPC_STATUS: int32_t
  UINT: uint32_t
  ULONG: uint32_t
size-queries:
  - declare: size_t HeapSize(HANDLE heap, DWORD flags, const void *block)
    family: HeapAlloc
    block: block
  - declare: size_t LocalSize(void *block)
    family: LocalAlloc
  - declare: size_t GlobalSize(void *block)
    family: GlobalAlloc
functions:
  # 0x8 is HEAP_ZERO_MEMORY. A heap's own options add to the flags of a call, so neither the
  # contents without that bit nor the way of failing (null or an exception) can be told.
  - declare: void *HeapAlloc(HANDLE heap, DWORD flags, size_t size)
    kind: alloc
    family: HeapAlloc
    pool: heap
    size: size
    zeroed-if: flags & 0x8
  - {symbols: [RtlAllocateHeap], like: HeapAlloc, min-size: size, freed-by: RtlFreeHeap}
  # With HEAP_REALLOC_IN_PLACE_ONLY the old pointer stays valid, and reaches the new size.
  - declare: void *HeapReAlloc(HANDLE heap, DWORD flags, void *block, size_t size)
    kind: realloc
    family: HeapAlloc
    only-if: (flags & 0x10) == 0
    pool: heap
    releases: block
    min-size: size
    zeroed-if: flags & 0x8
  - declare: BOOL HeapFree(HANDLE heap, DWORD flags, void *block)
    kind: free
    family: HeapAlloc
    pool: heap
    releases: block
    on-failure: returns-zero
    emit: always
    free-operands: [flags=0]
  - declare: BOOLEAN RtlFreeHeap(HANDLE heap, ULONG flags, void *block)
    kind: free
    family: HeapAlloc
    pool: heap
    releases: block
    on-failure: returns-zero
    free-operands: [flags=0]
  # Since Windows 8 the result is a LOGICAL.
  - declare: ULONG RtlFreeHeap(HANDLE heap, ULONG flags, void *block)
    kind: free
    family: HeapAlloc
    pool: heap
    releases: block
    on-failure: returns-zero
    free-operands: [flags=0]
  - declare: BOOL HeapDestroy(HANDLE heap)
    kind: free-all
    family: HeapAlloc
    pool: heap
  - declare: void *RtlDestroyHeap(HANDLE heap)
    kind: free-all
    family: HeapAlloc
    pool: heap

  # With the MOVEABLE flag (0x2) the result is a handle and no address; 0x40 is ZEROINIT. A program
  # may use all of a block that came out larger than it asked for. LocalReAlloc and GlobalReAlloc
  # are absent: their operands do not say whether they take and return a handle.
  - declare: void *LocalAlloc(UINT flags, size_t size)
    kind: alloc
    family: LocalAlloc
    only-if: (flags & 0x2) == 0
    min-size: size
    zeroed-if: flags & 0x40
    on-failure: returns-null
  - declare: char *StrDupA(const char *s)
    kind: alloc
    family: LocalAlloc
    min-size: strlen(s) + 1
    copies: s
    on-failure: returns-null
  - declare: wchar_t *StrDupW(const wchar_t *s)
    kind: alloc
    family: LocalAlloc
    copies: s
    on-failure: returns-null
  - declare: wchar_t **CommandLineToArgvW(const wchar_t *line, int *count)
    kind: alloc
    family: LocalAlloc
    on-failure: returns-null
  - declare: void *LocalFree(void *block)
    kind: free
    family: LocalAlloc
    emit: always
  - declare: void *GlobalAlloc(UINT flags, size_t size)
    kind: alloc
    family: GlobalAlloc
    only-if: (flags & 0x2) == 0
    min-size: size
    zeroed-if: flags & 0x40
    on-failure: returns-null
  - declare: void *GlobalFree(void *block)
    kind: free
    family: GlobalAlloc
    emit: always

  # Whole pages, which may be only reserved, protected, or with the Ex forms in another process.
  # With an address, a call may only commit or reset pages of an earlier region. 0x1000 is
  # MEM_COMMIT.
  - declare: void *VirtualAlloc(void *address, size_t size, DWORD type, DWORD protection)
    symbols: [VirtualAlloc, VirtualAllocFromApp]
    kind: alloc
    family: VirtualAlloc
    only-if: address == null
    min-size: size
    zeroed-if: type & 0x1000
    accessible: false
    on-failure: returns-null
  - declare: void *VirtualAllocEx(HANDLE process, void *address, size_t size, DWORD type,
      DWORD protection)
    kind: alloc
    family: VirtualAlloc
    only-if: address == null
    pool: process
    min-size: size
    accessible: false
    on-failure: returns-null
  - declare: void *VirtualAllocExNuma(HANDLE process, void *address, size_t size, DWORD type,
      DWORD protection, DWORD node)
    kind: alloc
    family: VirtualAlloc
    only-if: address == null
    pool: process
    min-size: size
    accessible: false
    on-failure: returns-null
  # The region survives MEM_DECOMMIT (0x4000) and the two placeholder flags (0x3).
  - declare: BOOL VirtualFree(void *address, size_t size, DWORD type)
    kind: free
    family: VirtualAlloc
    only-if: (type & 0x4003) == 0
    on-failure: returns-zero
    emit: always
    # 0x8000 is MEM_RELEASE.
    free-operands: [size=0, type=0x8000]
  - declare: BOOL VirtualFreeEx(HANDLE process, void *address, size_t size, DWORD type)
    kind: free
    family: VirtualAlloc
    only-if: (type & 0x4003) == 0
    pool: process
    releases: address
    on-failure: returns-zero
    emit: always
    # 0x8000 is MEM_RELEASE.
    free-operands: [size=0, type=0x8000]

  # COM's task allocator, which the shell shares. IMalloc::GetSize may report more than a request.
  - declare: void *CoTaskMemAlloc(size_t size)
    symbols: [CoTaskMemAlloc, SHAlloc]
    kind: alloc
    family: CoTaskMemAlloc
    min-size: size
    contents: uninitialized
    on-failure: returns-null
    freed-by: [CoTaskMemFree, SHFree]
  - declare: void *CoTaskMemRealloc(void *block, size_t size)
    kind: realloc
    family: CoTaskMemAlloc
    min-size: size
    on-zero-size: frees
    on-failure: returns-null
  - declare: HRESULT StringFromCLSID(const GUID *id, wchar_t **out)
    symbols: [StringFromCLSID, StringFromIID]
    kind: alloc
    family: CoTaskMemAlloc
    result: out
    on-failure: returns-negative
  - declare: HRESULT SHStrDupA(const char *s, wchar_t **out)
    kind: alloc
    family: CoTaskMemAlloc
    result: out
    on-failure: returns-negative
  - declare: HRESULT SHStrDupW(const wchar_t *s, wchar_t **out)
    kind: alloc
    family: CoTaskMemAlloc
    result: out
    copies: s
    on-failure: returns-negative
  - declare: void CoTaskMemFree(void *block)
    symbols: [CoTaskMemFree, SHFree]
    kind: free
    family: CoTaskMemAlloc
    emit: always

  # A BSTR points past its length prefix, which programs may read, so no size bounds it.
  - declare: wchar_t *SysAllocString(const wchar_t *s)
    kind: alloc
    family: SysAllocString
    copies: s
    on-failure: returns-null
  - declare: wchar_t *SysAllocStringLen(const wchar_t *s, UINT length)
    kind: alloc
    family: SysAllocString
    min-size: (length + 1) * 2
    copies: s
    on-failure: returns-null
  - declare: wchar_t *SysAllocStringByteLen(const char *s, UINT bytes)
    kind: alloc
    family: SysAllocString
    min-size: bytes + 2
    copies: s
    on-failure: returns-null
  - declare: int SysReAllocString(wchar_t **string, const wchar_t *s)
    kind: realloc
    family: SysAllocString
    result: string
    releases: deref(string)
    copies: s
    on-failure: returns-zero
  - declare: int SysReAllocStringLen(wchar_t **string, const wchar_t *s, UINT length)
    kind: realloc
    family: SysAllocString
    result: string
    releases: deref(string)
    min-size: (length + 1) * 2
    copies: s
    on-failure: returns-zero
  - declare: void SysFreeString(wchar_t *string)
    kind: free
    family: SysAllocString
    emit: always

  - declare: void *CryptMemAlloc(ULONG size)
    kind: alloc
    family: CryptMemAlloc
    size: size
    on-failure: returns-null
  # The reference promises neither that the bytes are kept, nor that a failure keeps the old block.
  - declare: void *CryptMemRealloc(void *block, ULONG size)
    kind: realloc
    family: CryptMemAlloc
    size: size
    copies: unknown
  - declare: void CryptMemFree(void *block)
    kind: free
    family: CryptMemAlloc
    emit: always

  # NetApiBufferSize reports a size that is not promised to be the request.
  - declare: DWORD NetApiBufferAllocate(DWORD size, void **out)
    kind: alloc
    family: NetApiBufferAllocate
    result: out
    min-size: size
    on-failure: returns-nonzero
  - declare: DWORD NetApiBufferReallocate(void *block, DWORD size, void **out)
    kind: realloc
    family: NetApiBufferAllocate
    result: out
    releases: block
    min-size: size
    on-failure: returns-nonzero
  - declare: DWORD NetApiBufferFree(void *block)
    kind: free
    family: NetApiBufferAllocate
    on-failure: returns-nonzero
    emit: always

  # Results that have a release function of their own.
  - declare: BOOL AllocateAndInitializeSid(SID_IDENTIFIER_AUTHORITY *authority, uint8_t count,
      DWORD, DWORD, DWORD, DWORD, DWORD, DWORD, DWORD, DWORD, void **out)
    kind: alloc
    family: AllocateAndInitializeSid
    result: out
    on-failure: returns-zero
  - declare: void *FreeSid(void *sid)
    kind: free
    family: AllocateAndInitializeSid
    emit: always
  - declare: RPC_STATUS UuidToStringA(UUID *id, unsigned char **out)
    kind: alloc
    family: UuidToString
    result: out
    on-failure: returns-nonzero
    freed-by: RpcStringFreeA
  - declare: RPC_STATUS UuidToStringW(UUID *id, unsigned short **out)
    kind: alloc
    family: UuidToString
    result: out
    on-failure: returns-nonzero
    freed-by: RpcStringFreeW
  - declare: RPC_STATUS RpcStringFreeA(unsigned char **string)
    kind: free
    family: UuidToString
    releases: deref(string)
  - declare: RPC_STATUS RpcStringFreeW(unsigned short **string)
    kind: free
    family: UuidToString
    releases: deref(string)
  - declare: char *GetEnvironmentStrings(void)
    kind: alloc
    family: GetEnvironmentStrings
    on-failure: returns-null
  - declare: BOOL FreeEnvironmentStringsA(char *block)
    kind: free
    family: GetEnvironmentStrings
    on-failure: returns-zero
    emit: always
  - declare: wchar_t *GetEnvironmentStringsW(void)
    kind: alloc
    family: GetEnvironmentStringsW
    on-failure: returns-null
  - declare: BOOL FreeEnvironmentStringsW(wchar_t *block)
    kind: free
    family: GetEnvironmentStringsW
    on-failure: returns-zero
    emit: always
  # Winsock has POSIX's names, but is no part of the C runtime.
  - declare: int getaddrinfo(const char *node, const char *service, const struct addrinfo *hints,
      struct addrinfo **out)
    kind: alloc
    family: getaddrinfo
    hosted: false
    result: out
    on-failure: returns-nonzero
  - declare: void freeaddrinfo(struct addrinfo *list)
    kind: free
    family: getaddrinfo
    hosted: false
    emit: always
  - declare: int GetAddrInfoW(const wchar_t *node, const wchar_t *service, const ADDRINFOW *hints,
      ADDRINFOW **out)
    kind: alloc
    family: GetAddrInfoW
    result: out
    on-failure: returns-nonzero
  - declare: void FreeAddrInfoW(ADDRINFOW *list)
    kind: free
    family: GetAddrInfoW
    emit: always
