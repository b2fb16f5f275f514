#include "Report.h"

#include <pthread.h>

struct Findings TheFindings;

bool isNew(const Finding *F) {
  struct Findings *All = &TheFindings;
  uint64_t Hash = F->Kind == FalseClaim
                      ? mixHash(mixHash(0, (uintptr_t)symbolOf(F->Blamed)),
                                (uint64_t)F->Key[0] << 8 | F->Key[1])
                      : mixHash(mixHash(F->Kind, (uintptr_t)F->Call.At),
                                (uintptr_t)F->Block.At);
  for (size_t I = 0; I < All->SeenCount; ++I)
    if (All->Seen[I] == Hash)
      return false;
  All->HasMore = All->SeenCount == MostFindings;
  // With a record missing, a finding could be false.
  if (All->HasMore || IsOutOfMemory)
    return false;
  All->Seen[All->SeenCount++] = Hash;
  return true;
}

static void sayLocation(Buffer *Out, const struct SourceFrame *Frame) {
  if (TheOptions.Json)
    sayJson(Out, ",\"file\":", Frame->File);
  else
    say(Out, "%s", Frame->File);
  if (Frame->Line)
    say(Out, "%s%" PRIu32, TheOptions.Json ? ",\"line\":" : ":", Frame->Line);
  else if (TheOptions.Json)
    say(Out, ",\"line\":null");
}

static void sayStack(Buffer *Out, const Site *At, const SourceStack *Source) {
  for (size_t I = 0; At && TheOptions.Callers && I < Source->Count; ++I) {
    if (I)
      say(Out, "      called from ");
    else if (At->Flags & TraceBody)
      say(Out, "    in ");
    else
      say(Out, "    %s in ", symbolOf(At));
    say(Out, "%s at ", Source->Frames[I].Function);
    sayLocation(Out, &Source->Frames[I]);
    say(Out, "\n");
  }
}

static void sayJsonStack(Buffer *Out, const char *Key, const Site *At,
                         const SourceStack *Source) {
  if (!At)
    return;
  say(Out, ",\"%s\":", Key);
  sayJson(Out, "{\"entry\":", symbolOf(At));
  for (size_t I = 0; I < Source->Count; ++I) {
    sayJson(Out, I ? "},{\"function\":" : ",\"stack\":[{\"function\":",
            Source->Frames[I].Function);
    sayLocation(Out, &Source->Frames[I]);
  }
  say(Out, "}]}");
}

void reportFinding(Finding *F) {
  static const char *const Kinds[] = {"leak", "mismatch", "double free",
                                      "false claim"};
  static SourceStack Call, Block;
  int Before = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Before);
  if (F->Call.At)
    resolveOrigin(&F->Call, &Call);
  if (F->Block.At)
    resolveOrigin(&F->Block, &Block);
  bool IsAboutBlock = !F->Call.At || F->Kind == Mismatch;
  const SourceStack *Main = IsAboutBlock ? &Block : &Call;
  const struct SourceFrame *Where = Main->Frames;
  // For a call through a pointer, only the callers show where it stands.
  if (((IsAboutBlock ? F->Block : F->Call).At->Flags & TraceBody) &&
      Main->Count > 1 && Where[1].Line)
    ++Where;

  Buffer Out = {0};
  if (TheOptions.Json) {
    sayJson(&Out, "{\"kind\":", Kinds[F->Kind]);
    sayLocation(&Out, Where);
    sayJson(&Out, ",\"entry\":", symbolOf(F->Key ? F->Blamed : F->Block.At));
    if (F->Key)
      sayJson(&Out, ",\"key\":", F->Key);
    if (F->Kind == Leak)
      say(&Out, ",\"blocks\":%" PRIu64 ",\"bytes\":%" PRIu64 ",\"exact\":%s",
          F->Blocks, F->Bytes, F->BytesAreExact ? "true" : "false");
    sayJson(&Out, ",\"message\":", F->Words.Bytes);
    sayJsonStack(&Out, "call", F->Call.At, &Call);
    sayJsonStack(&Out, "block", F->Block.At, &Block);
    say(&Out, "}\n");
  } else {
    sayLocation(&Out, Where);
    say(&Out, ": %s: %s\n", Kinds[F->Kind], F->Words.Bytes);
    sayStack(&Out, F->Call.At, &Call);
    sayStack(&Out, F->Block.At, &Block);
  }
  freeBuffer(&F->Words);
  ++TheFindings.Printed;
  TheFindings.IsLost |= !sendMessage(&Out);
  pthread_setcancelstate(Before, NULL);
}
