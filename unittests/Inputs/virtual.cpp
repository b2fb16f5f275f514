// Virtual calls. Above each function stand the slots of its call.
using size_t = decltype(sizeof 0);
namespace ns {
struct Source {
  virtual ~Source();
  virtual void *get(size_t);
};
} // namespace ns
struct Other { virtual void *first(size_t); };
struct Both : Other, ns::Source { void *get(size_t) override; };
struct More : Other { virtual void *second(size_t); };
template <class T> struct Typed { virtual void *get(size_t); };
namespace std { struct resource { virtual void *get(size_t); }; }
namespace {
struct Hidden { virtual void *get(size_t) { return this; } };
struct Deeper : Hidden { void *get(size_t) override { return nullptr; } };
} // namespace
struct Guard { ~Guard(); };

extern "C" {
// always: ns::Source->vtable+16
void *plain(ns::Source *s) { return s->get(1); }
// always: Other->vtable+0
void *at_the_start(Other *o) { return o->first(1); }
// always: Both->vtable+8
void *derived(Both *b) { return b->get(1); }
// always: ns::Source->vtable+8
void *deleted(ns::Source *s) { delete s; return nullptr; }
// always: ns::Source->vtable+16
void *invoked(ns::Source *s) { Guard g; return s->get(1); }
// always: _ZTS5TypedIiE->vtable+0
void *instance(Typed<int> *t) { return t->get(1); }
// always: std::resource->vtable+0
void *standard(std::resource *r) { return r->get(1); }
// always:
void *unnamed(void *h) { return h ? static_cast<Hidden *>(h)->get(1) : new Deeper; }
// always:
void *by_member(Other *o, void *(Other::*method)(size_t)) { return (o->*method)(1); }
// always:
void *no_vtable(void *(***table)(size_t)) { return (*table)[2](1); }
}
