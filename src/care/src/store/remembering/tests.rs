use std::cell::Cell;

use live_resources::{Param, Sql, SqlError, Value, params};
use proptest::prelude::*;
use rusqlite::Connection;

use super::{Remembering, Rows};

const SCHEMA: &str = "CREATE TABLE keys (id INTEGER PRIMARY KEY, owner INTEGER);
    CREATE TABLE owners (id INTEGER PRIMARY KEY, active INTEGER);
    CREATE TABLE versions (words TEXT);";

const READS: [&str; 4] = [
    "SELECT owner FROM keys WHERE id = ?1",
    "select active from OWNERS where id = ?1",
    "SELECT count(*) FROM keys, owners WHERE owner = owners.id AND keys.id >= ?1",
    "SELECT id FROM keys WHERE id >= ?1 AND owner IN (SELECT id FROM\n owners)",
];
const WRITES: [&str; 9] = [
    "INSERT INTO keys VALUES (?1, ?2) ON CONFLICT DO UPDATE SET owner = ?2",
    "INSERT OR REPLACE INTO owners(id, active) VALUES (?1, ?2)",
    // This one often fails halfway.
    "INSERT OR FAIL INTO keys VALUES (?1, 0), (?2, 0)",
    "UPDATE keys SET owner = ?2 WHERE id = ?1 RETURNING 1",
    "UPDATE OR REPLACE owners SET id = ?2 WHERE id = ?1",
    "DELETE FROM keys WHERE id IN (?1, ?2)",
    "DELETE FROM Owners WHERE id IN (?1, ?2) RETURNING 1",
    "REPLACE INTO keys VALUES (?1, ?2)",
    "WITH gone AS (SELECT ?1 UNION SELECT ?2) DELETE FROM owners WHERE id IN gone",
];

struct Counted {
    db: Connection,
    runs: Cell<u32>,
    commit_fails: Cell<bool>,
}

impl Sql for Counted {
    fn query(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Rows, SqlError> {
        self.runs.update(|runs| runs.saturating_add(1));
        Sql::query(&self.db, statement, params)
    }

    fn atomically(&self, work: &mut dyn FnMut() -> bool) -> Result<(), SqlError> {
        let fails = self.commit_fails.get();
        self.db.atomically(&mut || work() && !fails)?;
        if fails { Err(SqlError("the disk is full".into())) } else { Ok(()) }
    }
}

fn remembering() -> Remembering<Counted> {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch(SCHEMA).unwrap();
    Remembering::new(Counted { db, runs: Cell::new(0), commit_fails: Cell::new(false) })
}

#[derive(Clone, Debug)]
enum Step {
    Write { statement: &'static str, values: [i64; 2], wants_rows: bool },
    Transaction { steps: Vec<Step>, is_kept: bool, commit_fails: bool },
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let write = (prop::sample::select(&WRITES[..]), [0..3_i64, 0..3_i64], any::<bool>())
        .prop_map(|(statement, values, wants_rows)| Step::Write { statement, values, wants_rows });
    let step = write.prop_recursive(2, 12, 4, |inner| {
        (prop::collection::vec(inner, 0..4), any::<bool>(), any::<bool>())
            .prop_map(|(steps, is_kept, commit_fails)| Step::Transaction { steps, is_kept, commit_fails })
    });
    prop::collection::vec(step, 1..12)
}

fn take(sql: &Remembering<Counted>, steps: &[Step], id: i64) {
    for step in steps {
        let _ = match step {
            Step::Write { statement, values: [a, b], wants_rows: true } => {
                sql.query(statement, params![a, b]).map(drop)
            }
            Step::Write { statement, values: [a, b], .. } => sql.execute(statement, params![a, b]),
            Step::Transaction { steps, is_kept, commit_fails } => {
                sql.inner().commit_fails.set(*commit_fails);
                sql.atomically(&mut || {
                    take(sql, steps, id);
                    *is_kept
                })
            }
        };
        for read in READS {
            assert_eq!(sql.query(read, params![id]), sql.inner().query(read, params![id]), "{read} after {step:?}");
        }
    }
}

proptest! {
    #[test]
    fn a_read_always_gives_what_the_database_holds(steps in steps(), ids in [0..3_i64, 0..3_i64]) {
        let sql = remembering();
        ids.into_iter().for_each(|id| take(&sql, &steps, id));
    }
}

#[test]
fn a_read_runs_once_while_only_other_tables_change() {
    let sql = remembering();
    sql.execute(WRITES[0], params![1_i64, 2_i64]).unwrap();
    sql.query(READS[0], params![1_i64]).unwrap();
    sql.execute(WRITES[1], params![2_i64, 1_i64]).unwrap();
    sql.inner().runs.set(0);
    assert_eq!(sql.query(READS[0], params![1_i64]).unwrap(), [[Value::Int(2)]]);
    assert_eq!(sql.inner().runs.get(), 0);
}

#[test]
fn a_version_and_a_large_result_are_read_each_time() {
    let sql = remembering();
    for statement in ["SELECT words FROM versions", "SELECT zeroblob(3000)"] {
        sql.query(statement, &[]).unwrap();
        sql.inner().runs.set(0);
        sql.query(statement, &[]).unwrap();
        assert_eq!(sql.inner().runs.get(), 1, "{statement}");
    }
}
