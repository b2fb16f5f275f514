// Pools of one size whose few callers write a block only through its constructor.
#include <new>

struct Base { explicit Base(int id); int id; };
Base::Base(int id) : id(id) {}
struct Item : Base { Item() : Base(1) {} long weight = 0; };

union Cell { Cell *next; char bytes[16]; };
struct Page { Cell cells[8]; };
void remember(Page *);

struct Cutter { Cell *spare; };
extern "C" void *cut_get(Cutter *c) {
  if (!c->spare) {
    Page *page = new Page;
    remember(page);
    for (int i = 0; i < 7; ++i) page->cells[i].next = &page->cells[i + 1];
    page->cells[7].next = nullptr;
    c->spare = page->cells;
  }
  Cell *cell = c->spare;
  c->spare = cell->next;
  return cell;
}
extern "C" void cut_put(Cutter *c, void *p) { static_cast<Cell *>(p)->next = c->spare; c->spare = static_cast<Cell *>(p); }
int use_cutter(Cutter *c) { Item *item = new (cut_get(c)) Item; int id = item->id; cut_put(c, item); return id; }

// A stack of work, whose callers read what they take.
struct Job { Job *next; int id; int name() const { return id; } };
struct Work { Job *top; };
extern "C" Job *work_take(Work *w) { Job *job = w->top; w->top = job->next; return job; }
extern "C" void work_add(Work *w, Job *job) { job->next = w->top; w->top = job; }
int use_work(Work *w) { return work_take(w)->name() + work_take(w)->name(); }

// expect [--assume]: assumed kind=alloc family=cut_get
extern "C" void *call_get(Cutter *c) { return cut_get(c); }
// expect [--assume]: assumed kind=free family=cut_get releases=arg1
extern "C" void call_put(Cutter *c, void *p) { cut_put(c, p); }
// expect [--assume]: unknown-name
extern "C" void call_take(Work *w) { work_take(w); }
