//! The `items` and `item_details` tables. Columns are read one by one, so that one which holds the wrong type fails no
//! statement.

use live_resources::{FromValue, Id, Sql, SqlError, Value, params};

use super::wire::Query;
use crate::item::{Item, Reason};
use crate::json;
use crate::time::Time;

type Result<T> = std::result::Result<T, SqlError>;
type Columns = (Value, Value, Value, Value, Value, Value, Option<Value>);

pub struct Row {
    pub rank: Time,
    pub id: String,
    pub owner: Option<Id>,
    pub patient: Option<Id>,
    pub reason: String,
    pub body: String,
    pub details: Option<Vec<u8>>,
}

/// The columns that an item does not hold as they are.
pub struct Derived {
    pub owner: Option<Id>,
    pub rank: Time,
    pub closed_at: Option<Time>,
    pub took: Option<i64>,
}

fn read((rank, id, owner, patient, reason, body, details): Columns) -> Row {
    Row {
        rank: Time::from_value(rank).unwrap_or_default(),
        id: String::from_value(id).unwrap_or_default(),
        owner: Id::from_value(owner),
        patient: Id::from_value(patient),
        reason: String::from_value(reason).unwrap_or_default(),
        body: String::from_value(body).unwrap_or_default(),
        details: details.map(|sealed| Vec::from_value(sealed).unwrap_or_default()),
    }
}

macro_rules! select_rows {
    ($($rest:expr),*) => {
        concat!(
            "SELECT rank, id, owner, patient, reason, body, (SELECT sealed FROM item_details WHERE item = id)
             FROM items ",
            $($rest),*
        )
    };
}

/// One statement for each index. They take the same parameters: a place, a last rank, three filters and a limit.
macro_rules! page_by {
    ($index:literal, $leading:literal) => {
        select_rows!(
            "INDEXED BY ",
            $index,
            " WHERE closed_at IS NULL AND ",
            $leading,
            " AND (rank, id) > (?1, ?2) AND rank <= ?3
              AND (?4 IS NULL OR owner = ?4) AND (?5 IS NULL OR patient = ?5) AND (?6 IS NULL OR reason = ?6)
              ORDER BY rank, id LIMIT ?7 + 0"
        )
    };
}

pub fn find(sql: &dyn Sql, item: &str) -> Result<Option<Row>> {
    Ok(sql.first(select_rows!("WHERE id = ?1"), params![item])?.map(read))
}

/// Open items that come after the one with this rank and id.
pub fn page(sql: &dyn Sql, query: &Query, (rank, id): &(i64, String), last_rank: Time, limit: u32) -> Result<Vec<Row>> {
    let statement = match query {
        Query { patient: Some(_), .. } => page_by!("items_by_patient", "patient = ?5"),
        // Most items are changes, so for those an owner narrows the list more than the reason does.
        Query { reason: Some(reason), owner, .. } if owner.is_none() || *reason != Reason::Change => {
            page_by!("items_by_reason", "reason = ?6")
        }
        Query { owner: Some(_), .. } => page_by!("items_by_owner", "owner = ?4"),
        _ => page_by!("items_by_rank", "1"),
    };
    let reason = query.reason.as_ref().map(json::name);
    let rows = sql.all(statement, params![rank, id, last_rank, query.owner, query.patient, reason, limit])?;
    Ok(rows.into_iter().map(read).collect())
}

pub fn open_about(sql: &dyn Sql, patient: &Id) -> Result<Vec<Row>> {
    let find = select_rows!("INDEXED BY items_by_patient WHERE patient = ?1 AND closed_at IS NULL");
    Ok(sql.all(find, params![patient])?.into_iter().map(read).collect())
}

/// SQLite sorts text and blobs above every number.
pub fn ranked_above(sql: &dyn Sql, rank: Time) -> Result<Vec<Row>> {
    let find = select_rows!("INDEXED BY items_by_rank WHERE closed_at IS NULL AND rank > ?1");
    Ok(sql.all(find, params![rank])?.into_iter().map(read).collect())
}

pub fn store_rank(sql: &dyn Sql, item: &str, rank: Time) -> Result<()> {
    sql.execute("UPDATE items SET rank = ?2 WHERE id = ?1", params![item, rank])
}

pub fn patients_waiting(sql: &dyn Sql) -> Result<Vec<Id>> {
    let rows = sql.all("SELECT DISTINCT patient FROM items WHERE closed_at IS NULL", &[])?;
    Ok(rows.into_iter().filter_map(|(patient,)| Id::from_value(patient)).collect())
}

/// Each index entry is billed as a row. So an item that moves in no index, or only closes, is changed where it is.
pub fn store(sql: &dyn Sql, patient: &Id, item: &Item, derived: &Derived) -> Result<()> {
    let (reason, body) = (json::name(&item.reason), json::text(item));
    let Derived { owner, rank, closed_at, took } = derived;
    let columns = params![item.id, patient, item.revision, reason, item.author, owner, rank, closed_at, took, body];
    let in_place = "UPDATE items SET revision = ?3, author = ?5, took = ?9, body = ?10 WHERE id = ?1
         AND (patient, reason, owner, rank, closed_at) IS (?2, ?4, ?6, ?7, ?8) RETURNING 1";
    let closing = "UPDATE items SET revision = ?3, author = ?5, closed_at = ?8, took = ?9, body = ?10 WHERE id = ?1
         AND (patient, reason, owner, rank) IS (?2, ?4, ?6, ?7) RETURNING 1";
    if sql.query(if closed_at.is_some() { closing } else { in_place }, columns)?.is_empty() {
        sql.execute(
            "INSERT OR REPLACE INTO items VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, 0, NULL, 0, ?10)",
            columns,
        )?;
    }
    Ok(())
}

pub fn store_details(sql: &dyn Sql, item: &str, patient: &Id, sealed: &[u8]) -> Result<()> {
    sql.execute("INSERT OR REPLACE INTO item_details VALUES (?1, ?2, ?3)", params![item, patient, sealed])
}

pub fn delete_details(sql: &dyn Sql, item: &str) -> Result<()> {
    sql.execute("DELETE FROM item_details WHERE item = ?1", params![item])
}

pub fn delete_about(sql: &dyn Sql, patient: &Id) -> Result<()> {
    sql.execute("DELETE FROM item_details WHERE patient = ?1", params![patient])?;
    sql.execute("DELETE FROM items WHERE patient = ?1", params![patient])
}

pub fn delete_closed_before(sql: &dyn Sql, time: Time) -> Result<()> {
    sql.execute("DELETE FROM items WHERE closed_at < ?1", params![time])
}

pub fn assign_owners(sql: &dyn Sql, owners: &[Id]) -> Result<usize> {
    let moved = sql.query(
        "UPDATE items SET owner = iif(author IN (SELECT value FROM json_each(?1)), author, ?2)
         WHERE closed_at IS NULL AND owner IS NOT iif(author IN (SELECT value FROM json_each(?1)), author, ?2)
         RETURNING 1",
        params![json::text(owners), owners.first()],
    )?;
    Ok(moved.len())
}

pub fn count_open_and_overdue(sql: &dyn Sql, now: Time) -> Result<(u32, u32)> {
    let counts = "SELECT count(*), count(*) FILTER (WHERE rank <= ?1) FROM items WHERE closed_at IS NULL";
    Ok(sql.first(counts, params![now])?.unwrap_or_default())
}

pub fn count_confirmed(sql: &dyn Sql, since: Time) -> Result<u32> {
    Ok(sql.value("SELECT count(took) FROM items WHERE closed_at >= ?1", params![since])?.unwrap_or(0))
}

/// How long the change took that has this many `quicker` ones before it.
pub fn seconds_to_confirm(sql: &dyn Sql, since: Time, quicker: u32) -> Result<Option<i64>> {
    sql.value(
        "SELECT CAST(max(took, 0) / 1000 AS INTEGER) FROM items WHERE closed_at >= ?1 AND took IS NOT NULL
         ORDER BY took LIMIT 1 OFFSET ?2",
        params![since, quicker],
    )
}
