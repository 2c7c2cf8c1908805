#include <stdexcept>
#include <string>

#ifdef __AVX2__
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif

__attribute__((noinline)) inline int width() { return lanes; }
template <class T> __attribute__((noinline)) T halved(T x) { return x / 2; }
inline int next_ticket() {
  static int ticket;
  return ++ticket;
}
inline int greetings;
inline std::string greeting = (greetings++, "hello");

struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const { return 0; }
};
struct Square final : Shape {
  int sides() const override { return 4; }
};

struct Kernel {
  Kernel();
  ~Kernel();
  int width_seen;
};
Shape *make_square();
int take_ticket();
double half_or_throw(double x);
