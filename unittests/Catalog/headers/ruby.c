// libraries: ruby
// packages: ruby-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags ruby)
#include <ruby.h>
#include <ruby/util.h>
