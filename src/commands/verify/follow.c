// Preloaded into every process of a command. Restarts under qemu each program that runs natively,
// except the system's tools. It also notes the programs that a process starts, because it will not
// be loaded into a static one, or into one with a cleared environment.

#include "watch.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/auxv.h>

extern char __asan_init __attribute__((weak)), __msan_init __attribute__((weak)),
    __tsan_init __attribute__((weak));

// A copy, because a program may overwrite its environment.
static char log_path[PATH_MAX];

static typeof(execve) *next_execve, *next_execvpe;
static typeof(posix_spawn) *next_spawn, *next_spawnp;

// Another library's constructor may start a program before ours has run.
static void find_next(void) {
  if (next_spawnp)
    return;
  next_execve = dlsym(RTLD_NEXT, "execve");
  next_execvpe = dlsym(RTLD_NEXT, "execvpe");
  next_spawn = dlsym(RTLD_NEXT, "posix_spawn");
  next_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
}

// Whether a path starts with, or else holds, one of a list's lines.
static int matches(const char *path, const char *list, int anywhere) {
  for (const char *end; list && (end = strchr(list, '\n')); list = end + 1)
    if (anywhere ? !!memmem(path, strlen(path), list, end - list)
                 : !strncmp(path, list, end - list))
      return 1;
  return 0;
}

static int is_listed(const char *path, const char *list) {
  size_t length = strlen(path);
  for (const char *end; list && (end = strchr(list, '\n')); list = end + 1)
    if ((size_t)(end - list) == length && !memcmp(path, list, length))
      return 1;
  return 0;
}

static int stays_native(const char *path, char **envp) {
  if (&__asan_init || &__msan_init || &__tsan_init)
    return 1;
  int is_tool = matches(path, variable(envp, "TAILOR_QEMU_SYSTEM="), 0) ||
                matches(path, variable(envp, "TAILOR_QEMU_RUST="), 1);
  return is_tool && !is_listed(path, variable(envp, "TAILOR_QEMU_HOSTS="));
}

__attribute__((constructor)) static void follow(int argc, char **argv, char **envp) {
  char *qemu = variable(envp, "TAILOR_QEMU="), *cpu = variable(envp, "TAILOR_QEMU_CPU=");
  char *log = variable(envp, "TAILOR_QEMU_LOG="), path[PATH_MAX];
  find_next();
  if (!qemu || !cpu || !log || argc < 1 || !read_link("/proc/self/exe", path))
    return;
  strncpy(log_path, log, sizeof log_path - 1);
  if (is_emulated(qemu))
    return;
  // The process is the dynamic loader itself, which was given the program as an argument.
  if (!getauxval(AT_BASE)) {
    note(log_path, "lost", argv[0], argv[0]);
    return;
  }
  if (stays_native(path, envp))
    return;

  note(log_path, "restarted", path, path);
  char *head[] = {qemu, "-cpu", cpu, "-0", argv[0], path};
  enum { HEAD = sizeof head / sizeof *head };
  char *line[HEAD + argc];
  memcpy(line, head, sizeof head);
  memcpy(line + HEAD, argv + 1, argc * sizeof *argv);
  next_execve(qemu, line, envp);
  dprintf(STDERR_FILENO, "tailor: cannot run %s\n", qemu);
  _exit(127);
}

// Returns whether there is such a program.
static int note_start(const char *name, char *const *envp) {
  char path[PATH_MAX], magic[4];
  struct stat found;
  find_next();
  if (stat(name, &found) || !S_ISREG(found.st_mode) || access(name, X_OK))
    return 0;
  int file = open(name, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return 1;
  const char *preloaded = variable(envp, "LD_PRELOAD=");
  int is_followed = preloaded && strstr(preloaded, LIBRARY) && variable(envp, "TAILOR_QEMU_LOG=");
  int is_code = read(file, magic, 4) == 4 && !memcmp(magic, "\177ELF", 4);
  if ((is_code || !is_followed) && name_of(file, path))
    note(log_path, is_followed ? "started" : "lost", path, path);
  close(file);
  return 1;
}

static void note_search(const char *name, char *const *envp) {
  if (strchr(name, '/')) {
    note_start(name, envp);
    return;
  }
  find_next();
  char path[PATH_MAX];
  for (const char *folder = getenv("PATH") ?: "/bin:/usr/bin";; folder++) {
    int length = strcspn(folder, ":");
    snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", name);
    if (note_start(path, envp) || !*(folder += length))
      return;
  }
}

int execve(const char *path, char *const argv[], char *const envp[]) {
  note_start(path, envp);
  return next_execve(path, argv, envp);
}

int execvpe(const char *name, char *const argv[], char *const envp[]) {
  note_search(name, envp);
  return next_execvpe(name, argv, envp);
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const argv[], char *const envp[]) {
  note_start(path, envp);
  return next_spawn(child, path, actions, attributes, argv, envp);
}

int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const argv[], char *const envp[]) {
  note_search(name, envp);
  return next_spawnp(child, name, actions, attributes, argv, envp);
}

// The C library's own forms of the rest would not come through the functions above.

int execv(const char *path, char *const argv[]) { return execve(path, argv, environ); }

int execvp(const char *name, char *const argv[]) { return execvpe(name, argv, environ); }

static int exec_list(typeof(execve) *exec, const char *name, const char *first, va_list rest,
                     int has_envp) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 2;
  while (va_arg(counted, char *))
    count++;
  va_end(counted);
  char *argv[count];
  argv[0] = (char *)first;
  for (size_t i = 1; i < count; i++)
    argv[i] = va_arg(rest, char *);
  return exec(name, argv, has_envp ? va_arg(rest, char **) : environ);
}

#define WITH_LIST(function, exec, has_envp)                                                        \
  int function(const char *name, const char *first, ...) {                                         \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(exec, name, first, rest, has_envp);                                     \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

WITH_LIST(execl, execve, 0)
WITH_LIST(execle, execve, 1)
WITH_LIST(execlp, execvpe, 0)
