// Only a case that is believed not to exist exits.
#define exit(status) __builtin_trap()
