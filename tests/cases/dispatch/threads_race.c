// Threads that make the first dispatched call together all get one answer, and no data race.
// FLAGS: -O2 -pthread
// FLAGS: -O1 -pthread -fsanitize=thread
#include <pthread.h>

enum { THREADS = 8 };
static pthread_barrier_t start;

__attribute__((clone)) static long level(void) {
  return !!__builtin_cpu_supports("sse4.2") + !!__builtin_cpu_supports("avx2") + !!__builtin_cpu_supports("avx512f");
}

static void *run(void *unused) {
  pthread_barrier_wait(&start);
  return (void *)level();
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&start, 0, THREADS);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, run, 0);
  int wrong = 0;
  for (int i = 0; i < THREADS; i++) {
    void *answer;
    pthread_join(threads[i], &answer);
    wrong |= (long)answer != level();
  }
  return wrong;
}
