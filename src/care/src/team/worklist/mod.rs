//! The team's copy of every item, each with a person who owns it. A page is read from an index, so its cost does not
//! grow with the team.
//!
//! A row's `body` is the item, and its other columns are worked out from that. So a report that comes again mends the
//! row, and until then the columns stand in for a body that cannot be read.

mod sql;
#[cfg(test)]
mod tests;
mod wire;

use live_resources::Id;

use crate::item::{self, Details, Item, OpenItems, Reason, owner};
use crate::json;
use crate::refusal::{Refusal, Result};
use crate::store::{Tx, page_end};
use crate::time::{DAY, Time};

pub use wire::{Query, Stats, Worklist};

/// How long closed items are kept, and so the span of the statistics.
const KEPT_DAYS: u32 = 30;
/// Puts calls for help ahead of every deadline.
const URGENCY: i64 = 1 << 48;
const DEFAULT_PAGE: u32 = 50;
const LONGEST_PAGE: u32 = 200;
const CURSOR: &str = "worklist";

pub struct Items<'a> {
    tx: Tx<'a>,
}

/// Which items count as the owner's that a query names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    TheirOwn,
    /// A lead's.
    AllOverdueToo,
}

/// What a page has for one row.
pub struct Listed {
    /// `None` if it cannot be read.
    pub patient: Option<Id>,
    pub owner: Option<Id>,
    /// A stand-in unless `whole`.
    pub item: Item,
    pub details: Details,
    pub whole: bool,
}

pub struct Page {
    pub items: Vec<Listed>,
    pub next_cursor: Option<String>,
}

/// Whether a reported item is to be stored. One that is still open is stored again as it is, which mends its row.
fn supersedes(reported: &Item, stored: Option<&Item>) -> bool {
    stored.is_none_or(|stored| {
        reported.revision > stored.revision || (reported.revision == stored.revision && stored.closed_at.is_none())
    })
}

fn rank(item: &Item) -> Time {
    if item.reason == Reason::NeedsHelp { item.due_at.minus(URGENCY) } else { item.due_at }
}

/// How long a change took to be confirmed.
fn took(item: &Item) -> Option<i64> {
    let closed_at = item.closed_at.filter(|_| item.reason == Reason::Change)?;
    Some(closed_at.since(item.opened_at))
}

/// An item with no topic, from the columns of a row whose body is lost. A call for help stays one.
fn stand_in(row: &sql::Row, now: Time) -> Item {
    let (reason, domain, due_at) = if row.reason == json::name(&Reason::NeedsHelp) {
        (Reason::NeedsHelp, item::help_domain(), row.rank.plus(URGENCY))
    } else {
        (Reason::Integrity, item::record_domain(), row.rank)
    };
    let due_at = due_at.clamp(Time(0), now);
    Item::new(row.id.clone(), domain, item::NO_VERSION, reason, due_at, due_at)
}

fn slot(item: &str) -> String {
    format!("details|{item}")
}

impl<'a> Items<'a> {
    pub fn new(tx: Tx<'a>) -> Self {
        Self { tx }
    }

    fn open(&self, row: &sql::Row) -> Listed {
        let item = json::read::<Item>(&row.body).ok();
        let details = if row.details.is_some() { self.stored_details(row) } else { Some(Details::default()) };
        Listed {
            patient: row.patient.clone(),
            owner: row.owner.clone(),
            whole: item.is_some() && details.is_some() && row.patient.is_some(),
            item: item.unwrap_or_else(|| stand_in(row, self.tx.now)),
            details: details.unwrap_or_default(),
        }
    }

    /// `None` if it has none, or they cannot be read.
    fn stored_details(&self, row: &sql::Row) -> Option<Details> {
        self.tx.vault.open(&slot(&row.id), row.details.as_ref()?).ok()
    }

    /// Finds a closed item too.
    pub fn find(&self, item: &str) -> Result<Option<Listed>> {
        Ok(sql::find(self.tx.sql, item)?.map(|row| self.open(&row)))
    }

    pub fn open_about(&self, patient: &Id) -> Result<Vec<Item>> {
        Ok(sql::open_about(self.tx.sql, patient)?.iter().map(|row| self.open(row).item).collect())
    }

    /// Those who have an open item.
    pub fn patients_waiting(&self) -> Result<Vec<Id>> {
        Ok(sql::patients_waiting(self.tx.sql)?)
    }

    /// Stores an item unless the team has a later word on it, and returns whether it did.
    pub fn receive(&self, patient: &Id, item: &Item, details: Option<&Details>, owners: &[Id]) -> Result<bool> {
        let row = sql::find(self.tx.sql, &item.id)?;
        let stored = row.as_ref().and_then(|row| json::read::<Item>(&row.body).ok());
        if !supersedes(item, stored.as_ref()) {
            return Ok(false);
        }
        let owner = owner(owners, item.author.as_ref());
        let derived = sql::Derived { owner, rank: rank(item), closed_at: item.closed_at, took: took(item) };
        sql::store(self.tx.sql, patient, item, &derived)?;
        match details.filter(|_| item.closed_at.is_none()) {
            Some(details) if row.is_some_and(|row| self.stored_details(&row).as_ref() == Some(details)) => {}
            Some(details) => {
                sql::store_details(self.tx.sql, &item.id, patient, &self.tx.seal(&slot(&item.id), details))?
            }
            None => sql::delete_details(self.tx.sql, &item.id)?,
        }
        Ok(true)
    }

    /// Closes the patient's items that his object no longer has open, and returns their ids.
    ///
    /// That is an inference, so only the column says so. If the item is reported again, it opens again.
    pub fn close_all_but(&self, patient: &Id, open: &OpenItems) -> Result<Vec<String>> {
        let mut closed = Vec::new();
        for row in sql::open_about(self.tx.sql, patient)?.into_iter().filter(|row| !open.ids.contains(&row.id)) {
            let (Listed { item, owner, .. }, id) = (self.open(&row), row.id);
            if open.is_later_than(&item) {
                // Nobody knows when it closed, so it counts in no statistic.
                let derived = sql::Derived { owner, rank: rank(&item), closed_at: Some(self.tx.now), took: None };
                sql::store(self.tx.sql, patient, &item, &derived)?;
                sql::delete_details(self.tx.sql, &id)?;
                closed.push(id);
            }
        }
        Ok(closed)
    }

    pub fn forget(&self, patient: &Id) -> Result<()> {
        Ok(sql::delete_about(self.tx.sql, patient)?)
    }

    pub fn forget_long_closed(&self) -> Result<()> {
        Ok(sql::delete_closed_before(self.tx.sql, self.kept_since())?)
    }

    fn kept_since(&self) -> Time {
        self.tx.now.minus(i64::from(KEPT_DAYS).saturating_mul(DAY))
    }

    /// Applies [`owner`] to every open item after the staff has changed, and returns how many changed hands.
    pub fn assign_owners(&self, owners: &[Id]) -> Result<usize> {
        Ok(sql::assign_owners(self.tx.sql, owners)?)
    }

    /// No page reaches an item whose rank is not a number, so it is worked out again.
    pub fn mend_ranks(&self) -> Result<()> {
        for row in sql::ranked_above(self.tx.sql, Time(URGENCY))? {
            sql::store_rank(self.tx.sql, &row.id, rank(&self.open(&row).item))?;
        }
        Ok(())
    }

    pub fn page(&self, query: &Query, share: Share) -> Result<Page> {
        let limit = query.limit.unwrap_or(DEFAULT_PAGE);
        if !(1..=LONGEST_PAGE).contains(&limit) {
            return Err(Refusal::invalid("limit", format!("Give a number from 1 to {LONGEST_PAGE}.")));
        }
        let top = (URGENCY.saturating_neg(), String::new());
        let mut place = self.tx.open_cursor(CURSOR, query.cursor.as_deref())?.unwrap_or(top);
        // The row to spare tells whether another page follows.
        let wanted = limit.saturating_add(1);
        let mut rows = Vec::new();
        if share == Share::AllOverdueToo {
            let anyones = Query { owner: None, ..query.clone() };
            rows = sql::page(self.tx.sql, &anyones, &place, self.tx.now, wanted)?;
            place = place.max((self.tx.now.plus(1).0, String::new()));
        }
        rows.extend(sql::page(self.tx.sql, query, &place, Time(URGENCY), wanted)?);

        let next_cursor = page_end(&mut rows, limit).map(|row| self.tx.cursor(CURSOR, &(row.rank.0, &row.id)));
        Ok(Page { items: rows.iter().map(|row| self.open(row)).collect(), next_cursor })
    }

    pub fn stats(&self) -> Result<Stats> {
        let (open, overdue) = sql::count_open_and_overdue(self.tx.sql, self.tx.now)?;
        let confirmed = sql::count_confirmed(self.tx.sql, self.kept_since())?;
        // By nearest rank.
        let percentile = |percent: u32| {
            let quicker = percent.saturating_mul(confirmed).div_ceil(100).saturating_sub(1);
            sql::seconds_to_confirm(self.tx.sql, self.kept_since(), quicker)
        };
        Ok(Stats {
            open,
            overdue,
            confirmed,
            median_seconds: percentile(50)?,
            p90_seconds: percentile(90)?,
            days: KEPT_DAYS,
        })
    }
}
