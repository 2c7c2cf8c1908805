// Preloaded into every process of a command. Restarts under qemu each program that runs natively,
// except the system's tools. It runs before the C library is initialized, so it is given `envp`.

#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern char __asan_init __attribute__((weak)), __msan_init __attribute__((weak)),
    __tsan_init __attribute__((weak));

static char *variable(char **envp, const char *prefix) {
  for (; *envp; envp++)
    if (!strncmp(*envp, prefix, strlen(prefix)))
      return *envp + strlen(prefix);
  return NULL;
}

static int is_tool(const char *path) {
  static const char *const folders[] = {"/usr/bin/", "/usr/sbin/", "/usr/lib", "/usr/local/bin/",
                                        "/bin/",     "/sbin/",     "/lib"};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    if (!strncmp(path, folders[i], strlen(folders[i])))
      return 1;
  return strstr(path, "/.rustup/") || strstr(path, "/.cargo/bin/");
}

// qemu shows its guest a false /proc/self/exe, but leaves the thread's own link as it is.
static int is_emulated(const char *qemu) {
  struct stat running, emulator;
  return !stat("/proc/thread-self/exe", &running) && !stat(qemu, &emulator) &&
         running.st_dev == emulator.st_dev && running.st_ino == emulator.st_ino;
}

__attribute__((constructor)) static void follow(int argc, char **argv, char **envp) {
  char *qemu = variable(envp, "TAILOR_QEMU="), *cpu = variable(envp, "TAILOR_QEMU_CPU=");
  char *log = variable(envp, "TAILOR_QEMU_LOG="), path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
  if (!qemu || !cpu || !log || argc < 1 || length < 0)
    return;
  path[length] = 0;
  if (is_tool(path) || is_emulated(qemu) || &__asan_init || &__msan_init || &__tsan_init)
    return;

  int file = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  dprintf(file, "%s\n", path);
  char *head[] = {qemu, "-cpu", cpu, "-0", argv[0], path};
  enum { HEAD = sizeof head / sizeof *head };
  char *line[HEAD + argc];
  memcpy(line, head, sizeof head);
  memcpy(line + HEAD, argv + 1, argc * sizeof *argv);
  execve(qemu, line, envp);
  dprintf(STDERR_FILENO, "tailor: cannot run %s\n", qemu);
  _exit(127);
}
