// libraries: curl
// packages: libcurl4-openssl-dev
// targets: x86_64-linux-gnu
#include <curl/curl.h>
#include <curl/mprintf.h>
