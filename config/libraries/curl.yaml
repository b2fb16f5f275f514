# The strings that libcurl hands out for curl_free to release. Compiled against the headers of 7.88.
# They are not in malloc's family, because curl_global_init_mem can replace the allocator.
format: 1
description: libcurl's strings that curl_free releases
family: curl_easy_escape
types: {CURLUcode: int, CURLUPart: int}
functions:
  - declare: char *curl_easy_escape(CURL *handle, const char *s, int n)
    kind: alloc
    on-failure: returns-null
  - declare: char *curl_easy_unescape(CURL *handle, const char *s, int n, int *length)
    kind: alloc
    on-failure: returns-null
  - declare: char *curl_escape(const char *s, int n)
    symbols: [curl_escape, curl_unescape]
    kind: alloc
    on-failure: returns-null
  - declare: char *curl_getenv(const char *name)
    kind: alloc
    on-failure: returns-null
  - declare: char *curl_maprintf(const char *format, ...)
    kind: alloc
    on-failure: returns-null
  - declare: char *curl_mvaprintf(const char *format, any arguments)
    kind: alloc
    on-failure: returns-null
  - declare: CURLUcode curl_url_get(CURLU *url, CURLUPart part, char **out, unsigned flags)
    kind: alloc
    result: out
    on-failure: returns-nonzero
  - declare: void curl_free(void *block)
    kind: free
