#include "Output.h"

#include "Options.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

void rememberStandardError(void) { fstat(STDERR_FILENO, &FirstStandardError); }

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
