//! How far up the ladder one patient has got, and when its next step is due.
//!
//! Ray asks for help at 02:00. The night nurse is texted at once, and rung five minutes later, when she presses 1. The
//! ladder stops. If his call for help is still open half an hour after that, it starts again with the text.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::steps::{Ladder, Shift};
use crate::item::{Item, Reason};
use crate::time::{SECOND, Time};

/// If a step is cut short before its outcome is stored, it is taken again after this.
const LEASE: i64 = 30 * SECOND;

/// Why somebody is to be told, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    Help,
    UrgentChange,
    Change,
    Source,
    Damage,
}

impl Cause {
    /// Only these climb out of hours, and no earlier acknowledgement covers a new one.
    pub fn is_pressing(self) -> bool {
        self <= Self::UrgentChange
    }
}

/// An open item that climbs.
pub struct Need {
    pub item: String,
    pub reason: Reason,
    pub cause: Cause,
    due_at: Time,
    /// It moves on with a repeated call for help, or a further change.
    alert_at: Time,
}

impl Need {
    /// Reviews, wording and a telephone that no change is waiting on never climb.
    pub fn of(item: &Item) -> Option<Self> {
        let cause = match item.reason {
            Reason::NeedsHelp => Cause::Help,
            Reason::Change | Reason::Carer if item.urgent => Cause::UrgentChange,
            Reason::Change | Reason::Carer => Cause::Change,
            Reason::Source => Cause::Source,
            Reason::Integrity => Cause::Damage,
            Reason::Review | Reason::Wording | Reason::Telephone => return None,
        };
        Some(Self { item: item.id.clone(), reason: item.reason, cause, due_at: item.due_at, alert_at: item.alert_at })
    }

    /// The most pressing of those that are due.
    pub fn foremost(needs: &[Self], now: Time) -> Option<&Self> {
        needs.iter().filter(|need| need.due_at <= now).min_by_key(|need| (need.cause, need.due_at))
    }
}

/// A pressing need, as it was when a climb last looked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Known {
    item: String,
    cause: Cause,
    raised_at: Time,
}

impl Known {
    fn of(need: &Need, now: Time) -> Option<Self> {
        let raised_at = if need.alert_at <= now { need.alert_at } else { need.due_at };
        let is_pressing = need.cause.is_pressing() && need.due_at <= now;
        is_pressing.then(|| Self { item: need.item.clone(), cause: need.cause, raised_at })
    }

    fn is_among(&self, known: &[Self]) -> bool {
        known.iter().any(|each| each.item == self.item && each.raised_at >= self.raised_at)
    }
}

/// Who, and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Climb {
    /// New with each start, so that an answer to an earlier message cannot stop this climb.
    pub id: String,
    shift: Shift,
    /// The index of the step to take next.
    step: usize,
    /// When the step before was taken, or the climb began.
    since: Time,
    /// The step before told nobody, so this one does not wait.
    hurried: bool,
    /// While a step is on its way, or its number is engaged.
    held_until: Option<Time>,
    /// The summons of the latest step. Late word of an earlier one moves nothing.
    summons: Option<String>,
    pressing: Vec<Known>,
    /// He has asked for help again since the latest step began, so that step cannot have told of it.
    #[serde(default)]
    asked_again: bool,
    pub told: Option<Mark>,
    pub acknowledged: Option<Mark>,
}

/// The ladder, read by the team's clock.
#[derive(Clone, Copy)]
pub struct Rota<'a> {
    pub ladder: &'a Ladder,
    pub zone: &'a TimeZone,
    pub now: Time,
}

pub struct Standing {
    /// `None` while nothing is due.
    pub climb: Option<Climb>,
    /// When the next step is due, if the team's hours let it be taken.
    pub step_at: Option<Time>,
    /// When to look again. `None` if the patient has no item that climbs.
    pub look_at: Option<Time>,
}

/// Brings a patient's climb up to date with his open items and the time.
pub fn standing(before: Option<Climb>, needs: &[Need], rota: Rota<'_>, new_id: impl FnOnce() -> String) -> Standing {
    let Rota { ladder, zone, now } = rota;
    let next_need = needs.iter().flat_map(|need| [need.due_at, need.alert_at]).filter(|time| *time > now).min();
    let Some(foremost) = Need::foremost(needs, now) else {
        return Standing { climb: None, step_at: None, look_at: next_need };
    };
    let pressing: Vec<Known> = needs.iter().filter_map(|need| Known::of(need, now)).collect();
    let shift = ladder.shift(now, zone);
    let told = before.as_ref().and_then(|climb| climb.told.clone());
    let mut climb = before.and_then(|climb| climb.carried_on(&pressing, shift, rota)).unwrap_or_else(|| Climb {
        id: new_id(),
        shift,
        step: 0,
        since: now,
        hurried: false,
        held_until: None,
        summons: None,
        pressing: Vec::new(),
        asked_again: false,
        told,
        acknowledged: None,
    });
    climb.pressing = pressing;

    let sleeps = shift == Shift::OutOfHours && !foremost.cause.is_pressing();
    let step_at = (!sleeps).then(|| climb.step_at(ladder));
    let next_shift = ladder.hours.as_ref().and_then(|hours| hours.next_change(now, zone));
    Standing { climb: Some(climb), step_at, look_at: [step_at, next_need, next_shift].into_iter().flatten().min() }
}

impl Climb {
    /// `None` if the ladder is to start again. More of the same never sends it back to its foot, or a patient who kept
    /// asking for help would keep it from reaching anyone higher.
    fn carried_on(mut self, pressing: &[Known], shift: Shift, rota: Rota<'_>) -> Option<Self> {
        let news = pressing.iter().filter(|need| !need.is_among(&self.pressing)).map(|need| need.cause).min();
        if let Some(mark) = &self.acknowledged {
            let has_time_left = rota.now < mark.at.plus_seconds(rota.ladder.act_within);
            return (news.is_none() && has_time_left).then_some(self);
        }
        let is_graver = news.is_some_and(|cause| self.pressing.iter().all(|known| cause < known.cause));
        let is_between_rounds = self.step >= rota.ladder.steps_for(self.shift).len();
        if is_graver || self.shift != shift {
            return None;
        }
        self.asked_again |= news == Some(Cause::Help);
        if self.asked_again && is_between_rounds {
            (self.step, self.since, self.hurried, self.asked_again) = (0, rota.now, true, false);
        }
        Some(self)
    }

    fn step_at(&self, ladder: &Ladder) -> Time {
        let due = match (&self.acknowledged, ladder.steps_for(self.shift).get(self.step)) {
            (Some(mark), _) => return mark.at.plus_seconds(ladder.act_within),
            (None, None) => self.since.plus_seconds(ladder.repeat_after),
            (None, Some(_)) if self.hurried => self.since,
            (None, Some(step)) => self.since.plus_seconds(step.after),
        };
        self.held_until.map_or(due, |held| held.max(due))
    }

    /// Which list the next step is on, and where. After the last comes the first.
    pub fn place(&self, ladder: &Ladder) -> (Shift, usize) {
        (self.shift, if self.step < ladder.steps_for(self.shift).len() { self.step } else { 0 })
    }

    pub fn hold_until(&mut self, time: Time) {
        self.held_until = Some(time);
    }

    pub fn awaits_word_of(&self, summons: &str) -> bool {
        self.summons.as_deref() == Some(summons)
    }

    pub fn begin_step(&mut self, index: usize, summons: &str, now: Time) {
        self.step = index;
        self.summons = Some(summons.into());
        self.asked_again = false;
        self.hold_until(now.plus(LEASE));
    }

    /// The step at `index` is over. `told` names whom it told, if it told anyone.
    pub fn step_ended(&mut self, index: usize, told: Option<&str>, now: Time) {
        self.step = index.saturating_add(1);
        self.since = now;
        self.held_until = None;
        self.hurried = told.is_none();
        if let Some(name) = told {
            self.told = Some(Mark { name: name.into(), at: now });
        }
    }

    /// The step at `index` could tell nobody, so nothing was sent.
    pub fn skip(&mut self, index: usize, now: Time) {
        self.summons = None;
        self.step_ended(index, None, now);
    }

    /// The latest message left, and turns out to have told nobody.
    pub fn step_failed(&mut self) {
        self.hurried = true;
        self.told = None;
    }
}
