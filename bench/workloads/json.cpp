// nlohmann/json: parse and print a 5000-record document (control: branches and malloc).
// FLAGS: -DNDEBUG
#include <nlohmann/json.hpp>

#include "workload.h"

int main() {
  enum { REPS = 40 };
  std::string doc = "[", out;
  for (int i = 0; i < 5000; i++) {
    unsigned a = rnd(), b = rnd(), c = rnd();
    char buf[200];
    snprintf(buf, sizeof buf, R"(%s{"id":%u,"name":"user %x","score":%u.%02u,"tags":["a","bc",null,true]})", i ? "," : "", a, b, c % 999, c % 97);
    doc += buf;
  }
  doc += "]";
  for (int r = 0; r < REPS; r++) out = nlohmann::json::parse(doc).dump();
  mix(out.data(), out.size());
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
