// Options add up over the declarations of members, friends, templates and specializations.
// FLAGS: -O2 -Werror
#define WRAPS __attribute__((optimize("wrapv")))
#define OTHER __attribute__((optimize("no-unroll-loops")))
#define TARGET __attribute__((target("sse4.2")))

struct Plain {
  TARGET WRAPS static bool member(int x);
  TARGET WRAPS friend bool befriended(Plain, int x);
};
TARGET bool Plain::member(int x) { return x + 1 < x; }
TARGET bool befriended(Plain, int x) { return x + 1 < x; }

template <class T> struct Generic {
  TARGET WRAPS static bool first(T x);
  OTHER static bool second(T x);
  WRAPS friend bool hidden(Generic, T x) { return x + 1 < x; }
};
template <class T> TARGET bool Generic<T>::first(T x) { return x + 1 < x; }
template <class T> WRAPS bool Generic<T>::second(T x) { return x + 1 < x; }

template <class T> OTHER bool named_early(T x);
bool use_early(int x) { return named_early(x); }
template <class T> WRAPS bool named_early(T x) { return x + 1 < x; }

template <class T> bool declared_later(T x) { return x + 1 < x; }
template <class T> WRAPS bool declared_later(T x);

template <class T> bool special(T) { return false; }
template <> TARGET WRAPS bool special(int x);
template <> TARGET bool special(int x) { return x + 1 < x; }

#pragma GCC push_options
#pragma GCC optimize("wrapv")
template <class T> bool under_pragma(T x);
#pragma GCC pop_options
template <class T> bool under_pragma(T x) { return x + 1 < x; }

inline bool used_before(int x) { return x + 1 < x; }
bool use_before(int x) { return used_before(x); }
WRAPS bool used_before(int x);

volatile int top = __INT_MAX__;
int main() {
  int x = top, place = 0;
  for (bool wraps : (bool[]){Plain::member(x), befriended({}, x), Generic<int>::first(x),
                             Generic<int>::second(x), hidden(Generic<int>(), x), use_early(x),
                             declared_later(x), special(x), under_pragma(x), use_before(x)})
    if (++place, !wraps)
      return place;
}
