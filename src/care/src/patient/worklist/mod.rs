//! The patient's side of the worklist: whoever holds words that a change outdates has an open item until a person is
//! known to have the new ones. Items change in the transaction that causes them, and wait in the outbox for the team.

mod help;
mod reminders;
mod rows;
mod sql;
#[cfg(test)]
mod tests;
mod topic;
mod trouble;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;

use live_resources::Id;

use super::damage::Findings;
use super::listeners::Person;
use crate::item::{Item, OpenItems, Reason};
use crate::refusal::Result;
use crate::store::Tx;
use crate::time::Time;

pub use help::Plea;
pub use topic::{Entry, TopicItems};

/// Lets a change and its push share one report.
const REPORT_DELAY: i64 = 250;
const REPORT_SIZE: u32 = 200;

/// What the worklist remembers between calls.
#[derive(Default)]
pub struct Memory {
    /// Staff tried to close something that is not open here, so the team may be showing it wrongly.
    team_may_be_behind: Cell<bool>,
}

pub struct Worklist<'a> {
    tx: Tx<'a>,
    memory: &'a Memory,
    damage: &'a Findings,
    /// The topics that this transaction has looked at.
    touched: RefCell<BTreeMap<Id, TopicItems<'a>>>,
    /// Whether a topic that is not among them is known to have no open item.
    has_all: Cell<bool>,
}

/// What the team is to be told next.
pub struct Outbox {
    pub entries: Vec<Entry>,
    /// Sent with a reminder, so that a team that was rewound also drops what has closed since.
    pub open: Option<OpenItems>,
}

impl<'a> Worklist<'a> {
    pub fn new(tx: Tx<'a>, memory: &'a Memory, damage: &'a Findings) -> Self {
        Self { tx, memory, damage, touched: RefCell::default(), has_all: Cell::new(false) }
    }

    fn read(&self, rows: &[sql::Row]) -> Result<Vec<Entry>> {
        rows.iter().map(|row| rows::read(self.tx, self.damage, row)).collect()
    }

    fn topic_items(&self, domain: &Id, stored: Vec<Entry>) -> TopicItems<'a> {
        TopicItems::new(domain.clone(), stored, self.tx.now, self.tx.random)
    }

    /// Reads or changes one topic's open items. What changes is stored by [`save`](Self::save).
    pub fn on<T>(&self, domain: &Id, work: impl FnOnce(&mut TopicItems<'a>) -> T) -> Result<T> {
        let mut touched = self.touched.borrow_mut();
        let items = match touched.entry(domain.clone()) {
            Slot::Occupied(known) => known.into_mut(),
            Slot::Vacant(new) if self.has_all.get() => new.insert(self.topic_items(domain, Vec::new())),
            Slot::Vacant(new) => {
                let stored = self.read(&sql::open_rows_of(self.tx.sql, domain)?)?;
                new.insert(self.topic_items(domain, stored))
            }
        };
        Ok(work(items))
    }

    pub fn awaits_any(&self, domain: &Id, people: &[Person]) -> Result<bool> {
        if self.has_all.get() && !self.touched.borrow().contains_key(domain) {
            return Ok(false);
        }
        self.on(domain, |items| people.iter().any(|person| items.awaiting(person).is_some()))
    }

    /// Reads every topic's items at once, for a command that will look at them all.
    pub fn load_all(&self) -> Result<()> {
        if self.has_all.replace(true) {
            return Ok(());
        }
        let mut by_domain: BTreeMap<Id, Vec<Entry>> = BTreeMap::new();
        for entry in self.open_entries()? {
            by_domain.entry(entry.item.domain.clone()).or_default().push(entry);
        }
        let mut touched = self.touched.borrow_mut();
        for (domain, stored) in by_domain {
            let items = self.topic_items(&domain, stored);
            touched.entry(domain).or_insert(items);
        }
        Ok(())
    }

    /// The items that have been closed, and not yet saved.
    pub fn closed_now(&self) -> Vec<Item> {
        let touched = self.touched.borrow();
        let items = touched.values().flat_map(|items| &items.entries).map(|entry| &entry.item);
        items.filter(|item| item.closed_at.is_some()).cloned().collect()
    }

    /// Puts every item that changed in the outbox, and says by when the team should have it.
    pub fn save(&self) -> Result<Option<Time>> {
        self.has_all.set(false);
        let mut report_by = Vec::new();
        for mut entry in self.touched.take().into_values().flat_map(TopicItems::into_changed) {
            report_by.push(self.tx.now.plus(if entry.item.reason == Reason::NeedsHelp { 0 } else { REPORT_DELAY }));
            entry.item.revision = entry.item.revision.saturating_add(1);
            rows::store(self.tx, &entry)?;
        }
        Ok(report_by.into_iter().min())
    }

    /// As they were last saved.
    pub fn open_entries(&self) -> Result<Vec<Entry>> {
        let mut entries = self.read(&sql::open_rows(self.tx.sql)?)?;
        entries.retain(|entry| entry.item.closed_at.is_none());
        Ok(entries)
    }

    pub fn outbox(&self) -> Result<Outbox> {
        let rows = sql::outbox(self.tx.sql, self.tx.now, REPORT_SIZE)?;
        let mut entries = self.read(&rows)?;
        let lists_before = sql::lists_made(self.tx.sql)?;
        entries.iter_mut().for_each(|entry| entry.item.lists_before = lists_before);
        let mut open = None;
        if self.memory.team_may_be_behind.take() || rows.iter().any(|row| row.is_reminder) {
            let ids = self.open_entries()?.into_iter().map(|entry| entry.item.id).collect();
            open = Some(OpenItems { ids, as_of: self.tx.now, lists_before });
            sql::store_lists_made(self.tx.sql, lists_before.saturating_add(1))?;
        }
        Ok(Outbox { entries, open })
    }

    /// The team has these. An item that changed while its report was on the way stays in the outbox.
    pub fn delivered(&self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| match item.closed_at {
            Some(_) => sql::delete_if_sent(self.tx.sql, item),
            None => sql::mark_sent(self.tx.sql, item, reminders::next(item, self.tx.now)),
        })
    }

    pub fn report_all_again(&self) -> Result<()> {
        sql::mark_all_unsent(self.tx.sql)
    }

    /// Takes how many items a member of staff closed. With none, the next report says which are open.
    pub fn staff_closed(&self, count: usize) -> usize {
        self.memory.team_may_be_behind.update(|before| before || count == 0);
        count
    }

    pub fn next_report(&self) -> Result<Option<Time>> {
        let (has_unsent, reminder) = sql::waiting(self.tx.sql)?;
        let soonest = self.tx.now.plus(REPORT_DELAY);
        Ok(if has_unsent { Some(soonest) } else { reminder.map(|reminder| reminder.max(soonest)) })
    }
}
