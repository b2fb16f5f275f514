// A cancellation is pending at exit, which has no cancellation point.
#include <pthread.h>
#include <stdlib.h>
int main(void) {
  free(malloc(8));
  pthread_cancel(pthread_self());
  exit(7);
}
