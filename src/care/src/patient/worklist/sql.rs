//! The `items` table. The outbox is the rows with an `unsent` revision, and those whose `remind_at` has come.
//!
//! Flags and numbers are read so that a damaged one errs toward reporting the item.

use live_resources::{Id, Param, Sql, Value, params};

use crate::item::Item;
use crate::json;
use crate::refusal::Result;
use crate::time::Time;

/// A row, whatever its columns hold.
pub struct Row {
    pub domain: Value,
    pub id: Value,
    pub body: Value,
    pub sealed: Value,
    pub is_reminder: bool,
}

fn rows(sql: &dyn Sql, statement: &'static str, params: &[Param<'_>]) -> Result<Vec<Row>> {
    let row = |(domain, id, body, sealed, is_reminder)| Row { domain, id, body, sealed, is_reminder };
    Ok(sql.all(statement, params)?.into_iter().map(row).collect())
}

pub fn open_rows(sql: &dyn Sql) -> Result<Vec<Row>> {
    rows(sql, "SELECT domain, id, body, sealed, 0 FROM items WHERE open IS NOT 0", &[])
}

pub fn open_rows_of(sql: &dyn Sql, domain: &Id) -> Result<Vec<Row>> {
    rows(sql, "SELECT domain, id, body, sealed, 0 FROM items WHERE domain = ?1 AND open IS NOT 0", params![domain])
}

/// Calls for help that have words come first.
pub fn outbox(sql: &dyn Sql, now: Time, limit: u32) -> Result<Vec<Row>> {
    rows(
        sql,
        "SELECT domain, id, body, sealed, unsent IS NULL FROM items
         WHERE unsent IS NOT NULL OR CAST(remind_at AS INTEGER) <= ?1 ORDER BY sealed IS NULL LIMIT ?2 + 0",
        params![now, limit],
    )
}

/// Whether anything is unsent, and the earliest reminder.
pub fn waiting(sql: &dyn Sql) -> Result<(bool, Option<Time>)> {
    Ok(sql.first("SELECT count(unsent), min(CAST(remind_at AS INTEGER)) FROM items", &[])?.unwrap_or_default())
}

pub fn store_unsent(sql: &dyn Sql, item: &Item, sealed: Option<&[u8]>) -> Result<()> {
    Ok(sql.execute(
        "INSERT OR REPLACE INTO items (domain, id, open, unsent, body, sealed) VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        params![item.domain, item.id, item.closed_at.is_none(), item.revision, json::text(item), sealed],
    )?)
}

pub fn delete(sql: &dyn Sql, row: &Row) -> Result<()> {
    Ok(sql.execute("DELETE FROM items WHERE domain = ?1 AND id = ?2", params![row.domain, row.id])?)
}

pub fn mark_sent(sql: &dyn Sql, item: &Item, remind_at: Time) -> Result<()> {
    Ok(sql.execute(
        "UPDATE items SET unsent = NULL, remind_at = ?4
         WHERE domain = ?1 AND id = ?2 AND coalesce(CAST(unsent AS INTEGER), 0) <= ?3",
        params![item.domain, item.id, item.revision, remind_at],
    )?)
}

pub fn delete_if_sent(sql: &dyn Sql, item: &Item) -> Result<()> {
    let statement = "DELETE FROM items WHERE domain = ?1 AND id = ?2 AND coalesce(CAST(unsent AS INTEGER), 0) <= ?3";
    Ok(sql.execute(statement, params![item.domain, item.id, item.revision])?)
}

pub fn mark_all_unsent(sql: &dyn Sql) -> Result<()> {
    Ok(sql.execute("UPDATE items SET unsent = 0 WHERE unsent IS NULL", &[])?)
}

/// How many lists of the open items have been made for the team.
pub fn lists_made(sql: &dyn Sql) -> Result<u32> {
    Ok(sql.value("SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'lists'", &[])?.unwrap_or(0))
}

pub fn store_lists_made(sql: &dyn Sql, count: u32) -> Result<()> {
    Ok(sql.execute("INSERT OR REPLACE INTO meta VALUES ('lists', ?1)", params![count])?)
}
