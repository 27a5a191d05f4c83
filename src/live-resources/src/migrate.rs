//! A database is brought up to date in one transaction, and one from a newer build is left alone.
//!
//! The version lives in a table because a Durable Object has no `PRAGMA user_version`.

use crate::{Sql, SqlError, params};

/// The statements that take a schema from one version to the next. A released migration never changes.
pub type Migration = &'static [&'static str];

/// How many of `component`'s migrations have run. It writes nothing, so an empty database stays empty.
pub fn schema_version(sql: &dyn Sql, component: &str) -> Result<u32, SqlError> {
    if sql.value::<i64>("SELECT 1 FROM sqlite_master WHERE name = 'schema_versions' LIMIT 1", &[])?.is_none() {
        return Ok(0);
    }
    // The statement is the same for every component, so a driver that remembers results runs it once.
    let versions = sql.all::<(String, u32)>("SELECT component, version FROM schema_versions", &[])?;
    Ok(versions.into_iter().find(|(each, _)| each == component).map_or(0, |(_, version)| version))
}

/// Runs those of `component`'s migrations that have not run yet.
pub fn migrate(sql: &dyn Sql, component: &str, migrations: &[Migration]) -> Result<(), SqlError> {
    let done = schema_version(sql, component)?;
    let pending = migrations.get(done as usize..).ok_or_else(|| {
        SqlError(format!("`{component}` has schema version {done}, which only a newer build can open"))
    })?;
    if pending.is_empty() {
        return Ok(());
    }
    sql.transaction(|| {
        sql.execute(
            "CREATE TABLE IF NOT EXISTS schema_versions (component TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID",
            &[],
        )?;
        pending.iter().copied().flatten().try_for_each(|statement| sql.execute(statement, &[]))?;
        let version = migrations.len() as i64;
        sql.execute("INSERT OR REPLACE INTO schema_versions VALUES (?1, ?2)", params![component, version])
    })
}
