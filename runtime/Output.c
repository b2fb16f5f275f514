#include "Output.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Options TheOptions = {.Callers = 8, .MemoryMiB = 2048};
bool HasWriteFailed;
static struct stat FirstStandardError;

void say(Buffer *Out, const char *Format, ...) {
  va_list First, Second;
  va_start(First, Format);
  va_copy(Second, First);
  size_t Size = vsnprintf(NULL, 0, Format, First);
  char *Place = extend(Out, Size);
  if (Place)
    vsnprintf(Place, Size + 1, Format, Second);
  va_end(First);
  va_end(Second);
}

void sayJson(Buffer *Out, const char *Before, const char *Text) {
  say(Out, "%s\"", Before);
  for (; Text && *Text; ++Text)
    say(Out, *Text == '"' || *Text == '\\' ? "\\%c" : "%c", *Text);
  say(Out, "\"");
}

char *makePrintable(char *Text) {
  for (char *Next = Text; *Next; ++Next)
    if (*Next < ' ' || *Next > '~')
      *Next = '?';
  return Text;
}

/// A write that fails may raise a signal, which the program must not get.
static bool writeAll(int File, const Buffer *Message) {
  sigset_t Raised, Before;
  sigemptyset(&Raised);
  sigaddset(&Raised, SIGPIPE);
  sigaddset(&Raised, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &Raised, &Before);
  size_t Sent = 0;
  for (ssize_t More = 0; Sent < Message->Size; Sent += More > 0 ? More : 0) {
    More = write(File, Message->Bytes + Sent, Message->Size - Sent);
    if (More <= 0 && errno != EINTR)
      break;
  }
  bool IsSent = Sent && Sent == Message->Size;
  if (!IsSent && (errno == EPIPE || errno == EFBIG))
    sigtimedwait(&Raised, NULL, &(struct timespec){0});
  pthread_sigmask(SIG_SETMASK, &Before, NULL);
  HasWriteFailed |= !IsSent;
  return IsSent;
}

bool sendMessage(Buffer *Message) {
  bool IsSent = false;
  // The log is not kept open: the program may count or close its descriptors.
  if (*TheOptions.Log) {
    int Log =
        open(TheOptions.Log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    IsSent = writeAll(Log, Message);
    close(Log);
  }
  struct stat Now;
  if (!IsSent && fstat(STDERR_FILENO, &Now) == 0 &&
      Now.st_dev == FirstStandardError.st_dev &&
      Now.st_ino == FirstStandardError.st_ino)
    IsSent = writeAll(STDERR_FILENO, Message);
  freeBuffer(Message);
  return IsSent;
}

static char *trim(char *Text) {
  Text += strspn(Text, " \t\r\n");
  for (size_t End = strlen(Text); End && isspace((unsigned char)Text[End - 1]);)
    Text[--End] = '\0';
  return Text;
}

static bool readNumber(const char *Text, uint64_t Least, uint64_t Most,
                       uint64_t *Number) {
  char *End = NULL;
  *Number = strtoull(Text, &End, 10);
  return isdigit((unsigned char)*Text) && !*End && *Number >= Least &&
         *Number <= Most;
}

/// Returns what is wrong, or null. \p Value is null if there is no `=`.
static const char *readOption(const char *Key, const char *Value) {
  struct Options *O = &TheOptions;
  if (!Value && (strcmp(Key, "json") == 0 || strcmp(Key, "live") == 0)) {
    *(*Key == 'j' ? &O->Json : &O->Live) = true;
    return NULL;
  }
  if (Value && strcmp(Key, "log") == 0) {
    // It keeps the absolute path, since the program may change its directory.
    int File = open(Value, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (File < 0 || close(File) || (*Value != '/' && !realpath(Value, O->Log)))
      return strerror(errno);
    if (*Value == '/')
      strncpy(O->Log, Value, sizeof O->Log - 1);
    return NULL;
  }
  if (Value && strcmp(Key, "exitcode") == 0)
    return readNumber(Value, 0, 255, &O->ExitCode) ? NULL : "expected 0 to 255";
  if (Value && strcmp(Key, "callers") == 0)
    return readNumber(Value, 0, 64, &O->Callers) ? NULL : "expected 0 to 64";
  if (Value && strcmp(Key, "memory") == 0)
    return readNumber(Value, 1, 1 << 20, &O->MemoryMiB)
               ? NULL
               : "expected 1 to 1048576 (MiB)";
  return "expected exitcode=N, json, live, log=FILE, callers=N or memory=MIB, "
         "separated by ';'";
}

void setUpOutput(void) {
  fstat(STDERR_FILENO, &FirstStandardError);
  const char *Variable = secure_getenv("ALLOCFN_TRACE");
  Buffer Copy = {0};
  if (Variable)
    say(&Copy, "%s", Variable);
  for (char *Rest = Copy.Bytes; Rest;) {
    char *Value = trim(strsep(&Rest, ";")), Whole[128] = "";
    strncpy(Whole, Value, sizeof Whole - 1);
    char *Key = trim(strsep(&Value, "="));
    const char *Fault = readOption(Key, Value ? trim(Value) : NULL);
    if (*Whole && Fault) {
      Buffer Message = {0};
      say(&Message, "allocfn-trace: error: '%s' in ALLOCFN_TRACE: %s\n",
          makePrintable(Whole), Fault);
      *TheOptions.Log = '\0';
      sendMessage(&Message);
      _exit(2);
    }
  }
  freeBuffer(&Copy);
}
