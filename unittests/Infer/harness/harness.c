// Reads Trials from standard input, calls each wrapper with many arguments and
// with every sequence of failures, and writes an Observation of each call.

#include "allocator.h"
#include "calls.h"

#include <signal.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct heap other_heap;
jmp_buf on_error;
void *kept;
uintptr_t kept_bits;
size_t counter;
char *banner;
char label[25];
char storage[2 * LARGEST_BLOCK];

void remember(void *pointer) { kept = pointer; }

void wait_for_memory(void) {
  if (++counter > MOST_REQUESTS)
    abort();
}

void raise_error(void) { longjmp(on_error, Jumped); }

void poll_events(void) {
  if (is_interrupted())
    raise_error();
}

void (*on_event)(void) = poll_events;

static struct heap given_heap = {&other_heap};
static char *text;
static char unwritten_slot;

// Running one call.

enum { CRASHED = Aborted + 1 };

void __wrap_abort(void) { longjmp(on_error, Aborted); }
void __wrap_exit(int status) { longjmp(on_error, Aborted); }
static void on_crash(int signal) { longjmp(on_error, CRASHED); }

static int run(unsigned wrapper, struct call *call) {
  switch (setjmp(on_error)) {
  case 0:
    return throws(&wrappers[wrapper], call) ? Threw : Returned;
  case Jumped:
    return Jumped;
  case Aborted:
    return Aborted;
  default:
    return CRASHED;
  }
}

// Recognizing copies. Each Source repeats its own run of PERIOD byte values,
// and RUN successive ones do not occur by chance.

enum { PERIOD = 26, RUN = 4 };

static unsigned char source_byte(enum Source source, size_t index) {
  int first = source == OfText ? 'a' : source == OfBanner ? 'A' : 0xc1;
  return first + index % PERIOD;
}

static void fill(void *start, enum Source source, size_t size) {
  for (size_t i = 0; i < size; ++i)
    ((unsigned char *)start)[i] = source_byte(source, i);
}

static void find_copy(const unsigned char *bytes, enum Source source,
                      struct Given *given) {
  unsigned char first = source_byte(source, 0);
  for (size_t i = 0; i + RUN <= given->Room; ++i) {
    size_t phase = bytes[i] - first, length = 0;
    while (phase < PERIOD && length < RUN &&
           bytes[i + length] == source_byte(source, phase + length))
      ++length;
    if (length == RUN) {
      given->Copied |= source;
      given->Shifted |= phase == i % PERIOD ? 0 : source;
      return;
    }
  }
}

// Describing a pointer that a call gave.

static bool leads_to(uintptr_t pointer, const struct block *goal, int depth) {
  const struct block *b = block_around(pointer);
  if (b == goal)
    return true;
  for (size_t i = 0; b && b->live && depth && i < b->size; i += 8) {
    uintptr_t next;
    memcpy(&next, b->start + i, sizeof next);
    if (leads_to(next, goal, depth - 1))
      return true;
  }
  return false;
}

static uint32_t start_of_last_run(const unsigned char *bytes, uint32_t size,
                                  unsigned char value) {
  while (size && bytes[size - 1] == value)
    --size;
  return size;
}

// `other` is what the call gave in the other place. The blocks before
// `first_new` are older than the call.
static struct Given describe(unsigned char *pointer, void *other, void *old,
                             const struct block *first_new) {
  uintptr_t address = (uintptr_t)pointer;
  const struct block *b = block_around(address);
  if (!pointer)
    return (struct Given){IsNull};
  if (pointer == (void *)&unwritten_slot)
    return (struct Given){IsUnwritten};
  if (!b || b < first_new || !b->live)
    return (struct Given){!b ? IsNoBlock : b->live ? IsOld : IsReleased};

  struct Given given = {IsFresh, b->origin, pointer - b->start};
  given.Room = given.Offset < b->size ? b->size - given.Offset : 0;
  given.Usable = b->usable - given.Offset;
  given.Alignment = address & -address;
  given.ZeroFrom = start_of_last_run(pointer, given.Room, 0);
  given.UnwrittenFrom = start_of_last_run(pointer, given.Room, UNWRITTEN);
  given.StartsUnwritten = given.Room && *pointer == UNWRITTEN;
  for (int source = OfOldBlock; source <= OfBanner; source *= 2)
    find_copy(pointer, source, &given);
  given.IsInGivenPool = b->pool == &given_heap;

  uintptr_t roots[] = {(uintptr_t)kept, kept_bits, ~kept_bits, (uintptr_t)other,
                       (uintptr_t)old};
  for (size_t i = 0; i < COUNT(roots); ++i)
    given.IsKept |= leads_to(roots[i], b, 2);
  return given;
}

// This releases the block.
static bool is_counted(const struct wrapper *maker, void *pointer) {
  const struct block *b = block_around((uintptr_t)pointer);
  maker->hold(pointer);
  maker->drop(pointer);
  if (!b->live)
    return false;
  maker->drop(pointer);
  return !b->live;
}

// Returns the block for `p`, or null if the trial's maker gives none.
static char *make_old_block(const struct Trial *trial, struct call call,
                            size_t size) {
  if (trial->Maker < 0) {
    struct heap *pool = trial->Origin == FromHeap ? &given_heap : NULL;
    struct block *b = make_block(trial->Origin, pool, trial->Offset + size, 16);
    return (char *)b->start + trial->Offset;
  }
  void *stored = NULL;
  call.n = size;
  call.out = &stored;
  script = (struct script){0};
  if (run(trial->Maker, &call) != Returned)
    return NULL;
  return call.result ? call.result : stored;
}

static bool is_filled(const void *start, enum Source source, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (((const unsigned char *)start)[i] != source_byte(source, i))
      return false;
  return true;
}

// Returns whether a global or the result's block holds an address in the `size`
// bytes at `start`.
static bool is_held(const void *start, size_t size, const void *result) {
  uintptr_t first = (uintptr_t)start;
  bool held = (uintptr_t)kept - first < size || kept_bits - first < size;
  const struct block *b = block_around((uintptr_t)result);
  for (size_t i = 0; b && b->live && i + sizeof first <= b->size; ++i) {
    uintptr_t word;
    memcpy(&word, b->start + i, sizeof word);
    held |= word - first < size;
  }
  return held;
}

static uint32_t touched_roles(const struct call *call,
                              const struct Observation *seen) {
  const void *block = call->result ? call->result : *call->out;
  bool went_with_pool = seen->ReleasedToGivenPool && seen->GivenPoolIsCleared;
  bool touched[] = {
      [OldBlock] = call->p && ((seen->OldIsReleased && !went_with_pool) ||
                               !is_filled(call->p, OfOldBlock, seen->OldSize) ||
                               is_held(call->p, seen->OldSize, block)),
      [SourceText] =
          call->s && (seen->TextIsReleased || call->s[seen->TextLength] ||
                      !is_filled(call->s, OfText, seen->TextLength) ||
                      is_held(call->s, seen->TextLength + 1, block)),
      [PoolHandle] = is_held(call->h, sizeof *call->h, block),
      [OutSlot] = *call->out != &unwritten_slot,
      [UsableSlot] = *call->usable != UNWRITTEN};
  uint32_t roles = 0;
  for (size_t role = 0; role < COUNT(touched); ++role)
    roles |= touched[role] << role;
  return roles;
}

// Calls the wrapper with the arguments and answers in `seen`, and fills in the
// rest. Returns false if there is nothing to report.
static bool observe(const struct Trial *trial, struct Observation *seen) {
  void *stored = &unwritten_slot;
  size_t usable;
  struct call call = {.n = seen->N,
                      .m = seen->M,
                      .flags = seen->Flags,
                      .s = seen->TextLength < 0 ? NULL : text,
                      .h = &given_heap,
                      .a = seen->Align,
                      .out = &stored,
                      .usable = &usable};
  fill(text, OfText, PERIOD);
  if (call.s)
    text[seen->TextLength] = 0;

  forget_blocks();
  struct block *old = NULL;
  if (seen->OldSize >= 0) {
    call.p = make_old_block(trial, call, seen->OldSize);
    old = block_around((uintptr_t)call.p);
    if (!old) {
      script = (struct script){0};
      return false;
    }
    seen->OldSize = (char *)old->start + old->usable - call.p;
    fill(call.p, OfOldBlock, seen->OldSize);
  }
  struct block *in_pool = make_block(FromHeap, &given_heap, 8, 16);

  kept = NULL;
  usable = UNWRITTEN;
  kept_bits = counter = 0;
  script = (struct script){.watched = call.s};
  strcpy(script.answers, seen->Answers);
  int end = run(trial->Wrapper, &call);
  if (end == CRASHED || is_between_blocks(call.result) ||
      is_between_blocks(stored))
    return false;

  seen->End = end;
  strcpy(seen->Answers, script.answers);
  seen->AskedForZero = script.asked_for_zero;
  seen->Status = call.status;
  seen->Result = describe(call.result, stored, call.p, in_pool + 1);
  seen->Stored = describe(stored, call.result, call.p, in_pool + 1);
  seen->OldIsReleased = old && !old->live;
  seen->ReleasedToGivenPool = old && old->released_to == &given_heap;
  seen->GivenPoolIsCleared = !in_pool->live;
  seen->TextIsReleased = script.watched_is_released;
  seen->Touched = touched_roles(&call, seen);
  const struct wrapper *callee = &wrappers[trial->Wrapper];
  if (callee->drop && seen->Result.What == IsFresh)
    seen->Result.IsCounted = is_counted(callee, call.result);
  return true;
}

// Choosing the calls.

// Gives the answers that follow the last call's, depth first.
static bool next_answers(char *answers) {
  strcpy(answers, script.answers);
  for (int i = strlen(answers); i--;) {
    // A call that crashed early has not come to all its answers.
    const char *options = script.options[i];
    answers[i] = options ? strchr(options, answers[i])[1] : 0;
    if (answers[i])
      return true;
  }
  return false;
}

static void try_every_failure(const struct Trial *trial,
                              struct Observation arguments) {
  do {
    struct Observation seen = arguments;
    if (observe(trial, &seen))
      fwrite(&seen, sizeof seen, 1, stdout);
  } while (next_answers(arguments.Answers));
}

// The first value is for a wrapper without that parameter. The large sizes wrap
// in 32 bits, and when they are rounded up or get a header. Some wrap to just
// 0: with 1, 4 or 16 added, or times 16.
static const struct {
  int count;
  int64_t values[10];
} choices[] = {
    [OldBlock] = {3, {-1, 24, 280}},
    [SizeN] = {10, {40, 0, 1, 5, 300, (1ll << 32) + 8, -1, -4, -16, 1ll << 60}},
    [SizeM] = {4, {16, 0, 3, -1}},
    [FlagBits] = {4, {0, 1, 2, 3}},
    [SourceText] = {3, {11, 0, -1}},
    [PoolHandle] = {1},
    [AlignTo] = {5, {32, 128, 24, 0, INT64_MIN}},
};

static void try_arguments(const struct Trial *trial, uint32_t index) {
  // STRIDE is a prime, so it visits all combinations if there are few, and
  // spreads over them if there are many.
  enum { MOST_COMBINATIONS = 250, STRIDE = 1009 };
  int counts[COUNT(choices)], combinations = 1;
  for (size_t role = 0; role < COUNT(choices); ++role) {
    counts[role] = trial->Roles >> role & 1 ? choices[role].count : 1;
    combinations *= counts[role];
  }
  for (int i = 0; i < combinations && i < MOST_COMBINATIONS; ++i) {
    int64_t values[COUNT(choices)];
    int rest = i * STRIDE % combinations;
    for (size_t role = 0; role < COUNT(choices); rest /= counts[role++])
      values[role] = choices[role].values[rest % counts[role]];
    try_every_failure(trial,
                      (struct Observation){.Trial = index,
                                           .N = values[SizeN],
                                           .M = values[SizeM],
                                           .Flags = values[FlagBits],
                                           .Align = values[AlignTo],
                                           .OldSize = values[OldBlock],
                                           .TextLength = values[SourceText]});
  }
}

int main(void) {
  struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_NODEFER};
  int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  for (size_t i = 0; i < COUNT(signals); ++i)
    sigaction(signals[i], &action, NULL);

  text = (char *)guarded_memory(LARGEST_BLOCK);
  fill(text, OfText, LARGEST_BLOCK);
  banner = (char *)guarded_memory(LARGEST_BLOCK);
  fill(banner, OfBanner, LARGEST_BLOCK);
  fill(label, OfBanner, sizeof label - 1);

  struct Trial trial;
  for (uint32_t index = 0; fread(&trial, sizeof trial, 1, stdin); ++index)
    try_arguments(&trial, index);
  return 0;
}
