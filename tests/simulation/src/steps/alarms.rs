//! The clock, both objects' alarms, and the networks that carry reports and webhooks.

use care::item::Report;
use care::patient::Call;
use care::refusal::Result;
use care::sheet::SheetToken;
use care::team;
use care::time::Time;
use serde_json::{Value, json};

use super::mishaps::TeamCopy;
use crate::judge::{Alerts, DAY, MINUTE, list, text};
use crate::server::{NAME, from_json};
use crate::world::World;

/// How soon a failed alarm is tried again.
const RETRY: i64 = 2_000;
const MOST_ALARMS_IN_A_STEP: usize = 8;

#[derive(PartialEq)]
pub enum Alarm {
    Patients,
    Teams,
}

/// What lies between the patient's object and a person at the hospital.
#[derive(Default)]
pub struct Office {
    /// Reports that timed out and are still on their way, with when they left and whether the team has had them.
    in_flight: Vec<(Report, i64, bool)>,
    /// The latest time that the clock has shown before a move. Alarms may have been set by it.
    pub latest_time: i64,
    pub physio_left: bool,
    pub team_copy: Option<TeamCopy>,
    /// When the team's object was last rewound or damaged.
    pub team_forgot_at: Option<i64>,
    /// The first answer to a read of something forbidden or absent.
    pub not_found: Option<Value>,
    /// What the QR code of each of the judge's sheets holds.
    pub sheet_codes: Vec<SheetToken>,
}

impl World<'_> {
    pub fn move_clock(&mut self) -> Option<()> {
        let (what, step) = match self.dice.u8(..10) {
            0 => ("fault: clock set back", -self.dice.i64(1..2 * MINUTE)),
            1 | 2 => ("fault: clock jumped by days", self.dice.i64(DAY..16 * DAY)),
            3 => {
                ("clock: on to an alarm", self.server.patient.alarm.map(|at| at - self.judge.now).filter(|by| *by > 0)?)
            }
            4 | 5 => ("clock: seconds", self.dice.i64(0..2_000)),
            _ => ("clock: minutes", self.dice.i64(1..=8) * 5 * MINUTE),
        };
        self.office.latest_time = self.office.latest_time.max(self.judge.now);
        self.judge.alerts.clock_went_back |= step < 0;
        self.judge.now += step;
        self.note(what);
        Some(())
    }

    pub fn call_team(&mut self, call: team::Call) -> Option<Result<Value>> {
        if self.server.team.awake.is_some() && self.fault(12, "fault: team's object evicted") {
            self.server.team.awake = None;
        }
        let fault = self.storage_fault().map(|statement| statement / 4);
        self.server.team.disk.inner().fails_in.set(fault);
        let answer = self.server.call_team(self.judge.now, call);
        if answer.is_none() {
            self.note("fault: team's transaction failed");
        }
        answer
    }

    pub fn ring_alarm(&mut self) -> Option<()> {
        let of_team = self.one_in(3);
        let alarm = if of_team { self.server.team.alarm } else { self.server.patient.alarm };
        match alarm.map(|at| self.judge.now - at) {
            Some(60_000..) => self.note("fault: alarm late by a minute or more"),
            Some(late) if late >= -RETRY => {
                self.judge.now -= late.min(0);
                self.note("alarm: on time");
            }
            _ => self.fault(3, "fault: alarm repeated").then_some(())?,
        }
        if of_team {
            self.team_alarm()
        } else {
            self.patient_alarm()
        }
        Some(())
    }

    pub fn patient_alarm(&mut self) {
        self.server.patient.alarm.take_if(|at| *at <= self.judge.now);
        let next = self.send_outbox().unwrap_or(Some(self.judge.now + RETRY));
        self.server.patient.wake_by(next);
    }

    /// When the alarm is next needed, unless something failed.
    fn send_outbox(&mut self) -> Option<Option<i64>> {
        self.dial()?;
        let outbox = self.call(Call::Tick)?.expect("the patient's alarm failed");
        let report: Option<Report> = from_json(outbox);
        if let Some(report) = &report {
            let arrives = !self.fault(5, "fault: report held up");
            let stored = arrives && self.report_to_the_team(report.clone());
            if !stored || self.fault(5, "fault: report's answer held up") {
                self.office.in_flight.push((report.clone(), self.judge.now, stored));
                return None;
            }
        }
        self.acknowledge(report)
    }

    /// Returns whether the team has it.
    fn report_to_the_team(&mut self, report: Report) -> bool {
        let answer = self.call_team(team::Call::Report(report));
        self.watch_the_worklist();
        answer.map(|answer| answer.expect("the team refused a report")).is_some()
    }

    fn acknowledge(&mut self, report: Option<Report>) -> Option<Option<i64>> {
        let next = self.call(Call::Delivered(report))?.expect("an acknowledgement was refused");
        Some(from_json::<Option<Time>>(next).map(|time| time.0))
    }

    pub fn deliver_late(&mut self) -> Option<()> {
        self.office.in_flight.retain(|(_, left, _)| self.judge.now - left < 20 * DAY);
        let (report, left, stored) = self.dice.choice(&self.office.in_flight)?.clone();
        if stored && self.dice.bool() {
            self.note("fault: report acknowledged late");
            // The patient's object now takes the team to have a report that it has lost since.
            if let Some(forgot_at) = self.office.team_forgot_at.as_mut().filter(|at| **at >= left) {
                *forgot_at = self.judge.now.max(*forgot_at);
            }
            let next = self.acknowledge(Some(report)).flatten();
            self.server.patient.wake_by(next);
        } else {
            self.note("fault: report delivered late or twice");
            self.report_to_the_team(report);
        }
        Some(())
    }

    pub fn team_alarm(&mut self) {
        self.let_staff_calls_ring_out();
        self.server.team.alarm = None;
        let Some(jobs) = self.call_team(team::Call::Tick) else {
            return self.server.team.wake_by(Some(self.judge.now + RETRY));
        };
        let jobs = jobs.expect("the team's alarm failed");
        list(&jobs["deliveries"]).iter().for_each(|delivery| self.send_alert(delivery));
        list(&jobs["summonses"]).iter().for_each(|summons| self.summon(from_json(summons.clone())));
        if jobs["batch"].is_object() {
            self.sweep(&jobs["batch"]);
        }
    }

    /// The admin changes the team's settings, and they reach the patient.
    pub fn change_the_team(&mut self, action: team::Action) {
        self.server.act(self.judge.now, action);
        let was_stormy = std::mem::take(&mut self.stormy);
        while self.server.team.alarm.is_some_and(|at| at <= self.judge.now) {
            self.team_alarm();
        }
        self.stormy = was_stormy;
    }

    /// Alarms ring on time, faults and all, for a few minutes or until something has happened.
    pub fn run_alarms_until(&mut self, has_happened: fn(&Self) -> bool) {
        let until = self.judge.now + 3 * MINUTE;
        // Before the clock moves on, past dates that the patient's object has not seen.
        self.check();
        for _ in 0..MOST_ALARMS_IN_A_STEP {
            if has_happened(self) || self.ring_next_alarm(until).is_none() {
                return;
            }
            self.check();
        }
    }

    /// `None` if neither is set for `until` or before.
    pub fn ring_next_alarm(&mut self, until: i64) -> Option<Alarm> {
        let (patient, team) = (self.server.patient.alarm, self.server.team.alarm);
        let next = patient.into_iter().chain(team).min().filter(|next| *next <= until)?;
        self.judge.now = self.judge.now.max(next);
        if patient == Some(next) {
            self.patient_alarm();
            return Some(Alarm::Patients);
        }
        self.team_alarm();
        Some(Alarm::Teams)
    }

    fn send_alert(&mut self, delivery: &Value) {
        let body = text(&delivery["body"]);
        self.log(format_args!("  alert: {body}"));
        Alerts::screen(body, NAME);
        let is_refused = self.fault(3, "fault: webhook refused");
        if is_refused {
            self.judge.alerts.refused_at = Some(self.judge.now);
        } else {
            self.judge.alerts.arrive(body, self.judge.now);
        }
        let status = if is_refused { 503 } else { 200 };
        let attempt = json!({"url": delivery["url"], "alert": delivery["alert"], "status": status});
        self.call_team(team::Call::Attempted(from_json(attempt)));
    }

    /// Carries the team's settings to the patient.
    fn sweep(&mut self, batch: &Value) {
        let refresh = Call::Refresh { settings: from_json(batch["settings"].clone()), rewrap: None };
        let failed = !list(&batch["patients"]).is_empty() && !matches!(self.call(refresh), Some(Ok(_)));
        if self.call_team(team::Call::Swept { batch: from_json(batch.clone()), failed }).is_none() {
            self.server.team.wake_by(Some(self.judge.now + RETRY));
        }
    }
}
