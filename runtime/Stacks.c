// The callers that led to a call, and their names.

#include "Report.h"
#include "Sanitizer.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

typedef struct {
  const void *First;
  size_t Depth;
  /// A body and its call may come before the callers.
  void *Addresses[2 + MostCallers];
} Unwound;

static _Unwind_Reason_Code addFrame(struct _Unwind_Context *Frame, void *Into) {
  Unwound *U = Into;
  void *Address = bytesAt(_Unwind_GetIP(Frame));
  if (Address && (U->Depth || Address == U->First))
    U->Addresses[U->Depth++] = Address;
  return U->Depth < 2 + TheOptions.Callers ? _URC_NO_REASON : _URC_END_OF_STACK;
}

const Name *captureStack(const void *First) {
  Unwound U = {.First = First};
  if (TheOptions.Callers)
    _Unwind_Backtrace(addFrame, &U);
  return intern((const void *)U.Addresses, U.Depth * sizeof(void *));
}

/// Writes "function\nfile\nline" for each frame at \p Address, inlined ones
/// first. An empty string follows them.
static void describeAddress(void *Address, char *Text, size_t Room) {
  memset(Text, 0, Room);
  if (__sanitizer_symbolize_pc)
    __sanitizer_symbolize_pc(Address, "%f\n%s\n%l", Text, Room - 2);
  if (strchr(Text, '\n') && !strstr(Text, "<null>"))
    return;
  char Function[256] = "??";
  sscanf(Text, "%255[^\n]", Function);
  Dl_info Found = {.dli_fname = "??"};
  struct link_map *Module = NULL;
  dladdr1(Address, &Found, (void **)&Module, RTLD_DL_LINKMAP);
  memset(Text, 0, Room);
  // The byte before a return address belongs to the call.
  snprintf(Text, Room - 2, "%s\n%s+0x%zx\n0", Function, Found.dli_fname,
           (uintptr_t)Address - 1 - (Module ? Module->l_addr : 0));
}

void resolveOrigin(const Origin *Of, SourceStack *Into) {
  const Site *At = Of->At;
  Into->Frames[0] = (struct SourceFrame){At->Function, At->File, At->Line};
  Into->Count = 1;
  char *Text = Into->Text, *End = Text + sizeof Into->Text;
  // The symbolizer adds the folder in which the file was compiled.
  const char *Folder = "";
  size_t Skipped = 0, Seen = 0, Bytes = Of->Callers ? Of->Callers->Length : 0;
  for (size_t I = 0; I < Bytes / sizeof(void *) && End - Text > 64; ++I) {
    describeAddress(((void *const *)Of->Callers->Text)[I], Text, End - Text);
    for (char *Line = Text; *Line; Line = Text) {
      Text += strlen(Text) + 1;
      char *Function = strsep(&Line, "\n"), *File = strsep(&Line, "\n");
      if (Line && ++Seen == Of->OwnFrames && strstr(File, At->File)) {
        Folder = File;
        Skipped = strlen(File) - strlen(At->File);
      }
      if (!Line || Seen <= Of->OwnFrames || Into->Count > TheOptions.Callers ||
          strcmp(Into->Frames[Into->Count - 1].Function, "main") == 0)
        continue;
      File += strncmp(File, Folder, Skipped) == 0 ? Skipped : 0;
      Into->Frames[Into->Count++] =
          (struct SourceFrame){makePrintable(Function), makePrintable(File),
                               strtoul(Line, NULL, 10)};
    }
  }
}
