package store

/*
typedef struct sqlite3 sqlite3;
int sqlite3_auto_extension(void (*)(void));
int sqlite3_db_config(sqlite3 *, int, ...);

enum { SQLITE_DBCONFIG_ENABLE_QPSG = 1007 };

static int stabilise(sqlite3 *db, char **message, const void *api) {
	return sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_QPSG, 1, (int *)0);
}

static void stabiliseEveryConnection(void) { sqlite3_auto_extension((void (*)(void))stabilise); }
*/
import "C"

// SQLite plans a statement around the values bound to it, and so compiles a cached one again each time that it runs,
// at up to ten times the cost of the running. Its "query planner stability guarantee" stops that. The driver has no setting for it.
func init() { C.stabiliseEveryConnection() }
