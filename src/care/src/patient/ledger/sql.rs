//! The ledger's tables: `given`, `ledger`, `devices`, `calls` and `handovers`.

use live_resources::{Hash, Id, Sql, Value, params};

use super::account::{Account, Rides};
use super::{Giving, Key, Mark, Received};
use crate::ids::ListenerId;
use crate::refusal::Result;
use crate::time::Time;

/// `words` is the head's fingerprint. `None` if one of the rows cannot be read.
pub fn account(sql: &dyn Sql, key: Key<'_>, words: &Hash) -> Result<Option<Account>> {
    // A device without a row of its own stands where its listener does. A damaged fingerprint reads as version -1.
    let rows = sql.each(
        "SELECT coalesce(d.watermark, l.watermark, 0), coalesce(l.watermark, 0), d.device IS NOT NULL,
           coalesce(d.rides, l.rides, 0), coalesce(d.rode_at, l.rode_at), coalesce(d.rode_for, l.rode_for),
           l.notice, l.settled,
           (SELECT iif(typeof(words) = 'blob' AND length(words) = 32, version, -1) FROM given
            WHERE listener = ?1 AND domain = ?2 AND version >= coalesce(d.watermark, l.watermark, 0) AND words <> ?4
            ORDER BY version DESC LIMIT 1),
           g.version, g.via IS 'push' AND coalesce(g.fetched_at, g.spoken_at) IS NULL
         FROM (SELECT 1)
         LEFT JOIN ledger l ON l.listener = ?1 AND l.domain = ?2
         LEFT JOIN devices d ON d.listener = ?1 AND d.domain = ?2 AND d.device = ?3
         LEFT JOIN given g ON g.listener = ?1 AND g.domain = ?2
           AND g.version = (SELECT max(version) FROM given WHERE listener = ?1 AND domain = ?2)",
        params![key.listener, key.domain, key.device, words],
    )?;
    let Some(row) = rows.into_iter().flatten().next() else { return Ok(None) };
    let (watermark, confirmed, knows_the_device, count, last_at, change, notice, settled, owed, latest_given, pushed) =
        row;
    Ok(Some(Account {
        owed,
        watermark,
        confirmed,
        notice,
        settled,
        latest_given,
        latest_was_only_pushed: pushed,
        knows_the_device,
        rides: Rides { count, last_at, change },
    }))
}

/// Forgets what a listener reported on one topic, and counts what cannot be read of its givings as unknown words.
pub fn start_again(sql: &dyn Sql, key: Key<'_>) -> Result<()> {
    let statements = [
        "DELETE FROM ledger WHERE listener = ?1 AND domain = ?2",
        "DELETE FROM devices WHERE listener = ?1 AND domain = ?2",
        "UPDATE OR REPLACE given SET version = 0, words = zeroblob(32) WHERE listener = ?1 AND domain = ?2
         AND (typeof(version) <> 'integer' OR version NOT BETWEEN 0 AND 4e9)",
        "UPDATE given SET words = zeroblob(32) WHERE listener = ?1 AND domain = ?2
         AND (typeof(words) <> 'blob' OR length(words) <> 32)",
    ];
    Ok(statements.into_iter().try_for_each(|statement| sql.execute(statement, params![key.listener, key.domain]))?)
}

pub fn add_device(sql: &dyn Sql, key: Key<'_>, from: &Account) -> Result<()> {
    Ok(sql.execute(
        "INSERT OR IGNORE INTO devices (listener, domain, device, watermark) VALUES (?1, ?2, ?3, ?4)",
        params![key.listener, key.domain, key.device, from.watermark],
    )?)
}

pub fn store_watermark(sql: &dyn Sql, key: Key<'_>, watermark: u32) -> Result<()> {
    Ok(sql.execute(
        "INSERT INTO devices (listener, domain, device, watermark) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT DO UPDATE SET watermark = ?4 WHERE watermark < ?4",
        params![key.listener, key.domain, key.device, watermark],
    )?)
}

/// `watermark` is for a device that has no row yet.
pub fn store_rides(sql: &dyn Sql, key: Key<'_>, watermark: u32, rides: &Rides) -> Result<()> {
    Ok(sql.execute(
        "INSERT INTO devices (listener, domain, device, watermark, rides, rode_at, rode_for)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET rides = ?5, rode_at = ?6, rode_for = ?7",
        params![key.listener, key.domain, key.device, watermark, rides.count, rides.last_at, rides.change],
    )?)
}

pub fn raise_every_device(sql: &dyn Sql, listener: &ListenerId, domain: &Id, version: u32) -> Result<()> {
    let raise = "UPDATE devices SET watermark = ?3 WHERE listener = ?1 AND domain = ?2 AND watermark < ?3";
    Ok(sql.execute(raise, params![listener, domain, version])?)
}

/// One that is damaged is left so, for the next read to find.
pub fn lower_watermarks(sql: &dyn Sql, listener: &ListenerId, domain: &Id, version: u32) -> Result<()> {
    let statements = [
        "UPDATE ledger SET watermark = ?3 WHERE listener = ?1 AND domain = ?2 AND watermark BETWEEN ?3 + 1 AND 4e9",
        "UPDATE devices SET watermark = min(watermark, ?3), rides = 0 WHERE listener = ?1 AND domain = ?2
         AND watermark <= 4e9",
    ];
    Ok(statements.into_iter().try_for_each(|statement| sql.execute(statement, params![listener, domain, version]))?)
}

pub fn delete_devices(sql: &dyn Sql, listener: &ListenerId) -> Result<()> {
    Ok(sql.execute("DELETE FROM devices WHERE listener = ?1", params![listener])?)
}

pub fn confirm(sql: &dyn Sql, listener: &ListenerId, domain: &Id, version: u32) -> Result<()> {
    Ok(sql.execute(
        "INSERT INTO ledger (listener, domain, watermark) VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET watermark = max(watermark, ?3)",
        params![listener, domain, version],
    )?)
}

pub fn store_notice(sql: &dyn Sql, listener: &ListenerId, domain: &Id, version: u32) -> Result<()> {
    Ok(sql.execute(
        "INSERT INTO ledger (listener, domain, notice) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET notice = ?3",
        params![listener, domain, version],
    )?)
}

pub fn store_settled(sql: &dyn Sql, listener: &ListenerId, domain: &Id, version: Option<u32>) -> Result<()> {
    let settle = "UPDATE ledger SET settled = ?3 WHERE listener = ?1 AND domain = ?2 AND settled IS NOT ?3";
    Ok(sql.execute(settle, params![listener, domain, version])?)
}

pub fn latest_given(sql: &dyn Sql, listener: &ListenerId, domain: &Id) -> Result<Option<u32>> {
    let latest = "SELECT max(version) FROM given WHERE listener = ?1 AND domain = ?2 AND version BETWEEN 0 AND 4e9";
    Ok(sql.value(latest, params![listener, domain])?)
}

pub fn last_to_arrive(
    sql: &dyn Sql,
    listener: &ListenerId,
    domain: &Id,
    words: &Hash,
    watermark: u32,
    pushes: Received,
) -> Result<Option<u32>> {
    Ok(sql.value(
        "SELECT version FROM given WHERE listener = ?1 AND domain = ?2 AND version BETWEEN ?3 AND 4e9 AND words <> ?4
         AND (via <> 'push' OR coalesce(fetched_at, spoken_at) IS NOT NULL OR at >= ?5 OR version < ?6)
         ORDER BY version DESC LIMIT 1",
        params![listener, domain, watermark, words, pushes.since, pushes.before],
    )?)
}

/// A version that was pushed before is now known to have arrived.
pub fn give(sql: &dyn Sql, key: Key<'_>, version: u32, words: &Hash, at: Time, via: &str) -> Result<()> {
    Ok(sql.execute(
        "INSERT INTO given (listener, domain, version, words, at, via) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET fetched_at = coalesce(fetched_at, ?5) WHERE ?6 <> 'push'",
        params![key.listener, key.domain, version, words, at, via],
    )?)
}

pub fn mark_fetched(sql: &dyn Sql, key: Key<'_>, version: u32, at: Time) -> Result<()> {
    let mark = "UPDATE given SET fetched_at = ?4 WHERE listener = ?1 AND domain = ?2 AND version = ?3";
    Ok(sql.execute(mark, params![key.listener, key.domain, version, at])?)
}

pub fn fingerprints(sql: &dyn Sql) -> Result<Vec<(ListenerId, Id, u32, Hash)>> {
    Ok(sql.each("SELECT listener, domain, version, words FROM given", &[])?.into_iter().flatten().collect())
}

pub fn store_words(sql: &dyn Sql, listener: &ListenerId, domain: &Id, version: u32, words: &Hash) -> Result<()> {
    let store = "UPDATE given SET words = ?4 WHERE listener = ?1 AND domain = ?2 AND version = ?3";
    Ok(sql.execute(store, params![listener, domain, version, words])?)
}

/// With `None` for a row that cannot be read.
pub fn givings(sql: &dyn Sql, domain: &Id, version: u32) -> Result<Vec<Option<Giving>>> {
    // Going by way of the listeners lets each row be found by its key.
    let rows = sql.each(
        "SELECT id, at, via, spoken_at, pressed_at, understood_at, needs_help_at
         FROM listeners CROSS JOIN given ON listener = id AND domain = ?1 AND version = ?2 ORDER BY at",
        params![domain, version],
    )?;
    let giving = |(listener, at, via, spoken_at, pressed_at, understood_at, needs_help_at)| Giving {
        listener,
        at,
        via,
        spoken_at,
        pressed_at,
        understood_at,
        needs_help_at,
    };
    Ok(rows.into_iter().map(|row| row.map(giving)).collect())
}

/// Makes every row of one version readable, so that a listener can still report it.
pub fn mend_givings(sql: &dyn Sql, domain: &Id, version: u32) -> Result<()> {
    Ok(sql.execute(
        "UPDATE given SET at = CAST(at AS INTEGER), via = iif(typeof(via) = 'text', via, 'read'),
           spoken_at = iif(typeof(spoken_at) = 'integer', spoken_at, NULL),
           pressed_at = iif(typeof(pressed_at) = 'integer', pressed_at, NULL),
           understood_at = iif(typeof(understood_at) = 'integer', understood_at, NULL),
           needs_help_at = iif(typeof(needs_help_at) = 'integer', needs_help_at, NULL)
         WHERE domain = ?1 AND version = ?2",
        params![domain, version],
    )?)
}

pub fn mark(sql: &dyn Sql, key: Key<'_>, version: u32, mark: Mark, at: Time) -> Result<()> {
    let spoken_at = (mark != Mark::NeedsHelp).then_some(at);
    let [pressed_at, understood_at, needs_help_at] =
        [Mark::Pressed, Mark::Understood, Mark::NeedsHelp].map(|each| (mark == each).then_some(at));
    Ok(sql.execute(
        "UPDATE given SET spoken_at = coalesce(spoken_at, ?4), pressed_at = coalesce(pressed_at, ?5),
           understood_at = coalesce(understood_at, ?6), needs_help_at = coalesce(?7, needs_help_at)
         WHERE listener = ?1 AND domain = ?2 AND version = ?3",
        params![key.listener, key.domain, version, spoken_at, pressed_at, understood_at, needs_help_at],
    )?)
}

pub fn anyone_holds_the_plan(sql: &dyn Sql) -> Result<bool> {
    let held =
        "SELECT EXISTS (SELECT 1 FROM given) OR EXISTS (SELECT 1 FROM calls) OR EXISTS (SELECT 1 FROM handovers)";
    Ok(sql.value(held, &[])? == Some(true))
}

pub fn store_call(sql: &dyn Sql, domain: &Id, version: u32, id: &str, sealed: &[u8]) -> Result<()> {
    Ok(sql.execute("INSERT INTO calls VALUES (?1, ?2, ?3, ?4)", params![domain, version, id, sealed])?)
}

pub fn calls(sql: &dyn Sql, domain: &Id, version: u32) -> Result<Vec<Value>> {
    let rows = sql.all("SELECT sealed FROM calls WHERE domain = ?1 AND version = ?2", params![domain, version])?;
    Ok(rows.into_iter().map(|(sealed,)| sealed).collect())
}

pub fn store_handover(sql: &dyn Sql, domain: &Id, version: u32, id: &str, at: Time, sealed: &[u8]) -> Result<()> {
    Ok(sql.execute("INSERT INTO handovers VALUES (?1, ?2, ?3, ?4, ?5)", params![domain, version, id, at, sealed])?)
}

pub fn handovers(sql: &dyn Sql, domain: &Id, version: u32) -> Result<Vec<Value>> {
    let find = "SELECT sealed FROM handovers WHERE domain = ?1 AND version = ?2 ORDER BY at";
    Ok(sql.all(find, params![domain, version])?.into_iter().map(|(sealed,)| sealed).collect())
}

pub fn last_handover(sql: &dyn Sql) -> Result<Option<Time>> {
    Ok(sql.value("SELECT max(CAST(at AS INTEGER)) FROM handovers", &[])?)
}
