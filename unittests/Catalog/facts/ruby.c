// libraries: ruby
// packages: ruby-dev pkgconf
// flags: $(pkg-config --cflags --libs ruby)
#include "probe.h"
#include <ruby.h>
#include <ruby/util.h>

static const char sample[] = "a string to be copied";

int main(void) {
  RUBY_INIT_STACK;
  ruby_init();
  // One variable cannot keep the owners of all the temporary buffers alive.
  rb_gc_disable();
  VALUE owner;
  PROBE(p = ruby_xmalloc(200), ruby_xfree(p));
  PROBE(p = ruby_xmalloc2(3, 200), ruby_xfree(p));
  PROBE(p = ruby_xcalloc(3, 200), ruby_xfree(p));
  PROBE(p = ruby_strdup(sample), ruby_xfree(p));
  PROBE(p = ruby_xrealloc(ruby_xmalloc(8), 200), ruby_xfree(p));
  PROBE(p = ruby_xrealloc2(ruby_xmalloc(8), 3, 200), ruby_xfree(p));
  PROBE(p = rb_alloc_tmp_buffer(&owner, 200), (void)p);
  PROBE(p = rb_alloc_tmp_buffer_with_count(&owner, 200, 25), (void)p);
  return 0;
}
