//! What a patient's object counts for the team's report.
//!
//! An item is counted when it closes, on the day that it opened. Items that are still open are counted when the report
//! is asked for, so nothing here needs an alarm.
//!
//! Questions are counted in memory first, since an answer that stores anything has to wait for the commit.

mod sql;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};

use jiff::tz::TimeZone;
use live_resources::Sql;

use crate::date::Date;
use crate::item::{Item, Reason};
use crate::refusal::Result;
use crate::report::{Days, Measure, Period};
use crate::store::Tx;
use crate::time::{DAY, HOUR, MINUTE, SECOND};

pub use sql::MIGRATIONS;

const WAITS: [(i64, Measure); 4] = [
    (5 * MINUTE, Measure::Within5Minutes),
    (HOUR, Measure::Within1Hour),
    (4 * HOUR, Measure::Within4Hours),
    (DAY, Measure::Within1Day),
];

/// How the patient was reached.
#[derive(Clone, Copy)]
pub enum Way {
    Device,
    StaffCall,
    Handover,
}

impl Way {
    fn measure(self) -> Measure {
        match self {
            Self::Device => Measure::ByDevice,
            Self::StaffCall => Measure::ByStaffCall,
            Self::Handover => Measure::ByHandover,
        }
    }
}

/// The questions that have been counted and not yet stored.
#[derive(Default)]
pub struct Memory(RefCell<Days>);

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().entries().next().is_none()
    }

    pub fn save(&self, sql: &dyn Sql) -> Result<()> {
        sql.transaction(|| sql::add(sql, &self.0.take()))
    }
}

pub struct Tally<'a> {
    tx: Tx<'a>,
    memory: &'a Memory,
    zone: &'a TimeZone,
    way: Cell<Option<Way>>,
    unsaved: RefCell<Days>,
}

impl<'a> Tally<'a> {
    pub fn new(tx: Tx<'a>, memory: &'a Memory, zone: &'a TimeZone) -> Self {
        Self { tx, memory, zone, way: Cell::new(None), unsaved: RefCell::default() }
    }

    /// Any change that closes in this transaction does so because the patient was reached in this way.
    pub fn reaching(&self, way: Way) {
        self.way.set(Some(way));
    }

    /// A further change has joined an item that was already open.
    pub fn overtaken(&self) {
        self.count_today(Measure::Changes);
        self.count_today(Measure::Overtaken);
    }

    pub fn count_question(&self, measure: Measure) {
        self.memory.0.borrow_mut().add(Date::of(self.tx.now, self.zone), measure, 1);
    }

    fn count_today(&self, measure: Measure) {
        self.unsaved.borrow_mut().add(Date::of(self.tx.now, self.zone), measure, 1);
    }

    /// `closed` are the items that this transaction has closed.
    pub fn save(&self, closed: &[Item]) -> Result<()> {
        let mut days = self.unsaved.take();
        closed.iter().for_each(|item| self.count_item(&mut days, item));
        sql::add(self.tx.sql, &days)
    }

    pub fn during(&self, period: Period, open: &[Item]) -> Result<Days> {
        let mut days = sql::during(self.tx.sql, period)?;
        for (day, measure, count) in self.memory.0.borrow().entries().filter(|(day, ..)| period.contains(*day)) {
            days.add(day, measure, count);
        }
        let in_period = open.iter().filter(|item| period.contains(Date::of(item.opened_at, self.zone)));
        in_period.for_each(|item| self.count_item(&mut days, item));
        Ok(days)
    }

    fn count_item(&self, days: &mut Days, item: &Item) {
        let day = Date::of(item.opened_at, self.zone);
        if item.reason == Reason::NeedsHelp {
            days.add(day, Measure::CallsForHelp, 1);
        }
        if item.reason != Reason::Change {
            return;
        }
        days.add(day, Measure::Changes, 1);
        if item.due_at <= self.tx.now {
            days.add(day, Measure::Overdue, 1);
        }
        match (item.closed_at, self.way.get()) {
            (None, _) => days.add(day, Measure::Waiting, 1),
            (Some(_), None) => days.add(day, Measure::ClosedUntold, 1),
            (Some(closed_at), Some(way)) => {
                let waited = closed_at.since(item.opened_at);
                let band = WAITS.into_iter().find(|(longest, _)| waited <= *longest);
                days.add(day, way.measure(), 1);
                days.add(day, band.map_or(Measure::After1Day, |(_, measure)| measure), 1);
                days.add(day, Measure::SecondsToUnderstood, u64::try_from(waited / SECOND).unwrap_or(0));
            }
        }
    }
}
