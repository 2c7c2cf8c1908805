// SQLite in memory: insert, index, group, join and sort (control: branchy interpreter).
// FLAGS: -I$SQLITE_SRC -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION $SQLITE_SRC/sqlite3.c -lm
#include "sqlite3.h"

#include "workload.h"

static int row(void *u, int n, char **v, char **names) {
  for (int i = 0; i < n; i++) if (v[i]) mix(v[i], strlen(v[i]));
  return 0;
}
static void sql(sqlite3 *db, const char *s) { if (sqlite3_exec(db, s, row, 0, 0)) abort(); }
int main(void) {
  enum { REPS = 150000 };
  sqlite3 *db; sqlite3_stmt *st;
  sqlite3_open(":memory:", &db);
  sql(db, "pragma temp_store=memory; create table t(id integer primary key, k int, v int, s text); begin");
  sqlite3_prepare_v2(db, "insert into t values(?1,?2,?3,printf('name%x',?3))", -1, &st, 0);
  for (int i = 0; i < REPS; i++) {
    sqlite3_bind_int(st, 1, i); sqlite3_bind_int(st, 2, rnd() % 1000); sqlite3_bind_int(st, 3, rnd() % REPS);
    sqlite3_step(st); sqlite3_reset(st);
  }
  sqlite3_finalize(st);
  sql(db, "commit; create index ik on t(k); select k,sum(v),max(s) from t group by k;"
          "select sum(b.k) from t a join t b on b.id=a.v; select count(*) from t where s like '%a%1';"
          "select count(distinct s) from t; select s from t order by s desc,id limit 100 offset 5000");
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
