// libraries: win32
// unpack: mingw-w64-common
// targets: i686-w64-windows-gnu x86_64-w64-windows-gnu aarch64-w64-windows-gnu
// flags: -nostdlibinc
// flags: -isystem $UNPACKED/mingw-w64-common/usr/share/mingw-w64/include
#define _WIN32_WINNT 0x0A00
// clang-format off
#include <winsock2.h>
#include <ws2tcpip.h>
#include <windows.h>
// clang-format on
#include <lm.h>
#include <shlobj.h>
#include <shlwapi.h>
#include <wincrypt.h>
#include <winternl.h>
