//! The table `readings`.

use live_resources::{Sql, params};

use crate::refusal::Result;
use crate::time::Time;

pub fn since(sql: &dyn Sql, place: &str, earliest: Time) -> Result<Option<Vec<u8>>> {
    Ok(sql.value("SELECT sealed FROM readings WHERE place = ?1 AND at >= ?2", params![place, earliest])?)
}

pub fn store(sql: &dyn Sql, place: &str, at: Time, sealed: &[u8]) -> Result<()> {
    Ok(sql.execute("INSERT INTO readings VALUES (?1, ?2, ?3)", params![place, at, sealed])?)
}

/// Mostly there is none, and even a `DELETE` that finds nothing would make an answer wait for a commit.
pub fn delete_with_any_before(sql: &dyn Sql, place: &str, earliest: Time) -> Result<()> {
    if sql.value::<bool>("SELECT 1 FROM readings LIMIT 1", &[])?.is_none() {
        return Ok(());
    }
    Ok(sql.execute("DELETE FROM readings WHERE place = ?1 OR at < ?2", params![place, earliest])?)
}
