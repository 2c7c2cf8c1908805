// What follow.c and loads.c share: the log, which sightings.rs reads.

#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

// Both libraries start before the C library is initialized, so they are given `envp`.
static char *variable(char *const *envp, const char *prefix) {
  for (; envp && *envp; envp++)
    if (!strncmp(*envp, prefix, strlen(prefix)))
      return *envp + strlen(prefix);
  return NULL;
}

// qemu shows its guest a false /proc/self/exe, but leaves the thread's own link as it is.
static int is_emulated(const char *qemu) {
  struct stat running, emulator;
  return !stat("/proc/thread-self/exe", &running) && !stat(qemu, &emulator) &&
         running.st_dev == emulator.st_dev && running.st_ino == emulator.st_ino;
}

static int read_link(const char *link, char path[PATH_MAX]) {
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[length < 0 ? 0 : length] = 0;
  return length > 0;
}

// The real name of an open file. Unlike realpath, this allocates nothing, so it can follow vfork.
static int name_of(int file, char path[PATH_MAX]) {
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  return read_link(link, path);
}

// One write, so that processes do not mix their entries.
static void note(const char *log, const char *event, const char *program, const char *file) {
  struct iovec fields[] = {{(char *)event, strlen(event) + 1},
                           {(char *)program, strlen(program) + 1},
                           {(char *)file, strlen(file) + 1}};
  int output = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (output >= 0) {
    writev(output, fields, 3);
    close(output);
  }
}
