// -finstrument-functions sees one entry and one exit for each call, at the function's one address.
// FLAGS: -O0 -finstrument-functions
// FLAGS: -O2 -finstrument-functions -fclone=all
// LEVELS: all
__attribute__((clone)) int next(int x) { return x + 1; }

static volatile int entries, exits, others;
int main(void);

__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *function, void *site) {
  entries += function == next;
  others += function != next && function != main;
}
__attribute__((no_instrument_function)) void __cyg_profile_func_exit(void *function, void *site) {
  exits += function == next;
}

int main(void) { return next(next(0)) != 2 || entries != 2 || exits != 2 || others; }
