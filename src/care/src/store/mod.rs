//! What every kind of object keeps alike, and the handle through which its parts reach storage.

pub mod audit;
pub mod profile;
pub mod remembering;
pub mod replay;
pub mod retry;

use live_resources::{Migration, Random, Sql, SqlError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::access::Rate;
use crate::refusal::{Refusal, Result};
use crate::time::Time;
use crate::vault::Vault;
use crate::{ids, json};

const MIGRATIONS: &[Migration] = &[
    &[
        "CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID",
        "CREATE TABLE audit (seq INTEGER PRIMARY KEY, patient TEXT, expendable INTEGER NOT NULL, sealed BLOB NOT NULL)",
        "CREATE TABLE requests (signed_at INTEGER NOT NULL, mac BLOB NOT NULL, sealed BLOB NOT NULL,
     PRIMARY KEY (signed_at, mac)) WITHOUT ROWID",
    ],
    &[
        "CREATE TABLE answers (key BLOB PRIMARY KEY, at INTEGER NOT NULL, patient TEXT, sealed BLOB NOT NULL)",
        "CREATE INDEX answers_by_age ON answers (at)",
    ],
];

/// Creates the shared tables, or brings them up to date.
pub fn migrate(sql: &dyn Sql) -> Result<(), SqlError> {
    live_resources::migrate(sql, "books", MIGRATIONS)
}

/// One transaction: storage, the time, randomness and the object's open key. It knows no rule.
#[derive(Clone, Copy)]
pub struct Tx<'a> {
    pub sql: &'a dyn Sql,
    pub random: &'a dyn Random,
    pub now: Time,
    pub rate: Rate,
    pub vault: &'a Vault,
}

impl Tx<'_> {
    pub fn new_id(&self) -> String {
        ids::random(self.random)
    }

    /// The bytes open only in the same `slot`, so a sealed value cannot be moved to another row.
    pub fn seal<T: Serialize>(&self, slot: &str, value: &T) -> Vec<u8> {
        self.vault.seal(slot, value, self.random)
    }

    /// A place in a list, which only the list that `purpose` names will take back.
    pub fn cursor<T: Serialize>(&self, purpose: &str, place: &T) -> String {
        self.vault.handle(purpose, json::text(place).as_bytes(), self.random)
    }

    pub fn open_cursor<T: DeserializeOwned>(&self, purpose: &str, cursor: Option<&str>) -> Result<Option<T>> {
        let Some(cursor) = cursor else { return Ok(None) };
        let plain = self.vault.open_handle(purpose, cursor);
        let place = plain.and_then(|plain| json::read(std::str::from_utf8(&plain).ok()?).ok());
        let foreign = "This list did not issue that cursor. Start again without one.";
        place.map(Some).ok_or_else(|| Refusal::invalid("cursor", foreign))
    }
}

/// Cuts rows that were fetched with one to spare down to a page, and gives its last row if another page follows.
pub fn page_end<T>(rows: &mut Vec<T>, size: u32) -> Option<&T> {
    let more = rows.len() > size as usize;
    rows.truncate(size as usize);
    rows.last().filter(|_| more)
}
