/* GNU ld script
   -lallocfn-trace finds this file. It links the runtime statically, wherever the
   flag stands on the command line, and even if no object was traced. */
EXTERN(allocfn_trace_v2_attach)
GROUP(liballocfn-trace-runtime.a)
