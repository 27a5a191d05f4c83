//! Real SQLite that fails, goes back in time or spoils a row when it is told to.

use std::cell::Cell;

use live_resources::{Param, Sql, SqlError, Value};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::types::Value as Stored;

/// An object cannot wake without its key, its profile and the version of its tables.
const TABLES: &str = "SELECT name FROM sqlite_schema WHERE type = 'table'
    AND name NOT IN ('meta', 'schema_versions') AND name NOT LIKE 'sqlite%' ORDER BY name";
/// A row whose key is spoilt is missing rather than unreadable, so keys are spared.
const COLUMNS: &str = r#"SELECT name, pk > 0 OR name IN (SELECT indexed.name
    FROM pragma_index_list(?1) AS list, pragma_index_info(list.name) AS indexed WHERE list."unique")
    FROM pragma_table_info(?1)"#;
/// Many tables are empty, and many values are null.
const MOST_TRIES: u32 = 10;

pub struct Spoilt {
    /// As in `listeners.sealed`.
    pub place: String,
    /// The row's short texts, which say whose it is.
    pub ids: Vec<String>,
}

/// A value that no reader could take for a sound one.
fn unreadable(column: &str, value: &Stored, dice: &mut fastrand::Rng) -> Option<Stored> {
    Some(match value.clone() {
        Stored::Null => return None,
        Stored::Blob(mut bytes) if column == "sealed" => {
            let at = dice.choice(0..bytes.len())?;
            bytes[at] = bytes[at].wrapping_add(1);
            Stored::Blob(bytes)
        }
        Stored::Blob(bytes) => Stored::Blob(bytes[..bytes.len() / 2].to_vec()),
        Stored::Text(json) if json.starts_with('{') => Stored::Text(json.chars().take(json.len() / 2).collect()),
        Stored::Text(_) => Stored::Blob(vec![0xff]),
        Stored::Integer(_) | Stored::Real(_) => Stored::Text("?".into()),
    })
}

pub struct Disk {
    pub connection: Connection,
    /// How many more statements or commits succeed before one fails.
    pub fails_in: Cell<Option<u32>>,
    pub failed: Cell<bool>,
    /// How many outermost transactions were kept before anything failed.
    pub commits: Cell<u32>,
    depth: Cell<u32>,
}

impl Disk {
    pub fn new() -> Self {
        let connection = Connection::open_in_memory().expect("SQLite opens");
        connection.set_prepared_statement_cache_capacity(256);
        // Otherwise SQLite compiles a statement again for each value of a bound LIMIT.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true).expect("SQLite takes a setting");
        connection.execute_batch("PRAGMA temp_store = MEMORY").expect("SQLite takes a pragma");
        Self { connection, fails_in: None.into(), failed: false.into(), commits: 0.into(), depth: 0.into() }
    }

    /// Undoes the last history, which is far quicker than making the tables again.
    pub fn rewind(&self) {
        let undo = if self.connection.is_autocommit() { "BEGIN" } else { "ROLLBACK; BEGIN" };
        self.connection.execute_batch(undo).expect("SQLite rolls back");
        self.fails_in.set(None);
        self.depth.set(0);
    }

    pub fn keep_a_copy(&self) {
        self.run("SAVEPOINT copy");
    }

    pub fn put_the_copy_back(&self) {
        self.run("ROLLBACK TO copy");
        self.run("RELEASE copy");
    }

    fn run(&self, statement: &str) {
        let mut statement = self.connection.prepare_cached(statement).expect("a statement");
        statement.execute([]).expect("SQLite runs it");
    }

    fn select(&self, statement: &str, params: impl rusqlite::Params) -> Vec<Vec<Stored>> {
        let mut statement = self.connection.prepare_cached(statement).expect("a statement");
        let width = statement.column_count();
        let rows = statement.query_map(params, |row| (0..width).map(|at| row.get(at)).collect());
        rows.and_then(Iterator::collect).expect("SQLite reads")
    }

    /// Makes one value unreadable. It reads the schema, so a new table is covered from the start.
    pub fn spoil(&self, dice: &mut fastrand::Rng) -> Option<Spoilt> {
        (0..MOST_TRIES).find_map(|_| self.try_to_spoil(dice))
    }

    fn try_to_spoil(&self, dice: &mut fastrand::Rng) -> Option<Spoilt> {
        let text = |value: &Stored| if let Stored::Text(text) = value { Some(text.clone()) } else { None };
        let table = text(&dice.choice(self.select(TABLES, []))?[0])?;
        let row = dice.choice(self.select(&format!("SELECT * FROM {table}"), []))?;
        let columns = self.select(COLUMNS, [&table]);
        let names: Vec<_> = columns.iter().filter_map(|column| text(&column[0])).collect();
        let spare: Vec<_> = (0..names.len()).filter(|at| columns[*at][1] == Stored::Integer(0)).collect();
        // Most of a row's bytes are in its sealed or JSON column.
        let bulk = spare.iter().copied().find(|at| ["sealed", "body"].contains(&names[*at].as_str()));
        let at = bulk.filter(|_| dice.u8(..4) > 0).or_else(|| dice.choice(spare))?;
        let spoilt = unreadable(&names[at], &row[at], dice)?;
        let this_row = names.iter().map(|name| format!(r#""{name}" IS ?"#)).collect::<Vec<_>>().join(" AND ");
        let update = format!(r#"UPDATE {table} SET "{}" = ? WHERE {this_row}"#, names[at]);
        let params = rusqlite::params_from_iter([&spoilt].into_iter().chain(&row));
        self.connection.execute(&update, params).ok()?;
        let ids = row.iter().filter_map(text).filter(|text| !text.starts_with('{')).collect();
        Some(Spoilt { place: format!("{table}.{}", names[at]), ids })
    }

    fn wear(&self) -> Result<(), SqlError> {
        let left = self.fails_in.get();
        self.fails_in.set(left.and_then(|left| left.checked_sub(1)));
        self.failed.set(self.failed.get() || left == Some(0));
        if left == Some(0) { Err(SqlError("a simulated fault".into())) } else { Ok(()) }
    }
}

impl Sql for Disk {
    fn query(&self, statement: &'static str, params: &[Param<'_>]) -> Result<Vec<Vec<Value>>, SqlError> {
        self.wear()?;
        Sql::query(&self.connection, statement, params)
    }

    fn atomically(&self, work: &mut dyn FnMut() -> bool) -> Result<(), SqlError> {
        let (depth, mut commit) = (self.depth.get(), Ok(()));
        self.depth.set(depth + 1);
        self.connection.atomically(&mut || {
            let kept = work() && {
                commit = self.wear();
                commit.is_ok()
            };
            self.commits.set(self.commits.get() + u32::from(kept && depth == 0 && !self.failed.get()));
            kept
        })?;
        self.depth.set(depth);
        commit
    }
}
