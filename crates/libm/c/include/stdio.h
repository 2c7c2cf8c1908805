// Only a case that is believed not to exist prints anything.
#define printf(...) ((void)0)
