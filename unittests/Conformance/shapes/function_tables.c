// Tables of constructors and destructors, and callbacks that only happen to hold some.
#include <stdlib.h>

#define MAKER(n) static void *make##n(void) { return malloc(8 * n); }
MAKER(1) MAKER(2) MAKER(3) MAKER(4) MAKER(5) MAKER(6) MAKER(7) MAKER(8) MAKER(9) MAKER(10)
static void drop_one(void *p) { free(p); }
static void drop_two(void *p) { free(*(void **)p); free(p); }
static char common[8];
static void *find(void) { return common; }

struct kind { void *(*make)(void); void (*drop)(void *); };
static struct kind kinds[4][4];
static void enrol(int a, int b, void *(*make)(void), void (*drop)(void *)) { kinds[a][b].make = make; kinds[a][b].drop = drop; }
void start(void) { enrol(0, 0, make1, drop_one); enrol(0, 1, make2, drop_two); }
void *pair_make(int a, int b) { void *(*make)(void) = kinds[a][b].make; return make ? make() : NULL; }
void pair_drop(void *p, int a, int b) { kinds[a][b].drop(p); }

static void *(*const makers[])(void) = {make1, make2, make3, make4, make5, make6, make7, make8, make9, make10};
static void (*const droppers[])(void *) = {drop_one, drop_two};
void *any_make(int n) { return makers[n](); }
void any_drop(void *p, int n) { droppers[n](p); }

// In each of these one element is no constructor.
static void *(*const mixed[2][2])(void) = {{make1, make2}, {make3, find}};
void *mixed_make(int a, int b) { return mixed[a][b](); }
struct steps { long count; void *(*all[2])(void); } steps = {2, {make1, find}};
void *step(struct steps *s, int n) { return s->all[n](); }
static void *(*changed[2])(void) = {make1, make2};
void change(int n) { changed[n] = find; }
void *first_changed(void) { return changed[0](); }

// The program's users put their own functions here.
struct task { void *(*run)(void); };
void task_set(struct task *t, void *(*run)(void)) { t->run = run; }
void task_default(struct task *t) { t->run = make1; }
void *task_run(struct task *t) { return t->run(); }

// expect: unknown-name
// expect [--assume]: assumed kind=alloc family=malloc size=null
void *use_pair_make(int a) { return pair_make(a, a); }
// expect [--assume]: assumed kind=free family=malloc releases=arg0
void use_pair_drop(void *p, int a) { pair_drop(p, a, a); }
// expect [--assume]: assumed kind=alloc family=malloc size=null
void *use_any_make(int n) { return any_make(n); }
// expect [--assume]: assumed kind=free family=malloc releases=arg0
void use_any_drop(void *p, int n) { any_drop(p, n); }
// expect [--assume]: unknown-name
void *use_mixed(int n) { return mixed_make(n, n); }
// expect [--assume]: unknown-name
void *use_step(struct steps *s, int n) { return step(s, n); }
// expect [--assume]: unknown-name
void *use_changed(void) { return first_changed(); }
// expect [--assume]: unknown-name
void *use_task(struct task *t) { return task_run(t); }
