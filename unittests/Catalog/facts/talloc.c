// libraries: talloc
// packages: libtalloc-dev
// flags: -ltalloc
#include "probe.h"
#include <talloc.h>

static const char sample[] = "a string to be copied";
static const char source[200] = "bytes to be copied";

static size_t usable(void *p) { return talloc_get_size(p); }

int main(void) {
  void *parent = talloc_new(0);
  probe_usable_size = usable;
  PROBE(p = _talloc(parent, 200), talloc_free(p));
  PROBE(p = talloc_named_const(parent, 200, "block"), talloc_free(p));
  PROBE(p = talloc_named(parent, 200, "block"), talloc_free(p));
  PROBE(p = _talloc_zero(parent, 200, "block"), talloc_free(p));
  PROBE(p = _talloc_array(parent, 200, 3, "block"), talloc_free(p));
  PROBE(p = _talloc_zero_array(parent, 200, 3, "block"), talloc_free(p));
  PROBE(p = _talloc_memdup(parent, source, 200, "block"), talloc_free(p));
  PROBE(p = _talloc_pooled_object(parent, 200, "block", 2, 1000),
        talloc_free(p));
  PROBE(p = talloc_strdup(parent, sample), talloc_free(p));
  PROBE(p = talloc_strndup(parent, sample, 5), talloc_free(p));
  PROBE(p = talloc_strdup_append(talloc_strdup(parent, sample), sample),
        talloc_free(p));
  PROBE(p = talloc_strdup_append_buffer(talloc_strdup(parent, sample), sample),
        talloc_free(p));
  PROBE(p = talloc_strndup_append(talloc_strdup(parent, sample), sample, 5),
        talloc_free(p));
  PROBE(p = talloc_strndup_append_buffer(talloc_strdup(parent, sample), sample,
                                         5),
        talloc_free(p));
  PROBE(p = _talloc_realloc(parent, talloc_size(parent, 8), 200, "block"),
        talloc_free(p));
  PROBE(p = _talloc_realloc_array(parent, talloc_size(parent, 8), 3, 200,
                                  "block"),
        talloc_free(p));
  PROBE(p = talloc_realloc_fn(parent, talloc_size(parent, 8), 200),
        talloc_free(p));
  talloc_free(parent);
  return 0;
}
