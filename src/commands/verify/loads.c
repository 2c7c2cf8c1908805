// An auditor for the dynamic loader. Notes each file of code that a process loads, and whether
// that process is emulated.

#include "watch.h"

#include <link.h>

static char log_path[PATH_MAX], program[PATH_MAX];
static const char *event;

__attribute__((constructor)) static void start(int, char **, char **envp) {
  char *qemu = variable(envp, "TAILOR_QEMU="), *log = variable(envp, "TAILOR_QEMU_LOG=");
  if (!qemu || !log || !read_link("/proc/self/exe", program) || !strcmp(program, qemu))
    return;
  strncpy(log_path, log, sizeof log_path - 1);
  event = is_emulated(qemu) ? "emulated" : "native";
  note(log_path, event, program, program);
}

unsigned la_version(unsigned version) { return version; }

unsigned la_objopen(struct link_map *loaded, Lmid_t, uintptr_t *) {
  char path[PATH_MAX];
  int file = event && strchr(loaded->l_name, '/') ? open(loaded->l_name, O_PATH | O_CLOEXEC) : -1;
  if (file >= 0) {
    if (name_of(file, path))
      note(log_path, event, program, path);
    close(file);
  }
  return 0;
}
