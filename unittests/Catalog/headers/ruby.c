// libraries: ruby
// packages: ruby-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags ruby)
// wrong-allocsize: rb_alloc_tmp_buffer_with_count
#include <ruby.h>
#include <ruby/util.h>
