//! Shows the judge what staff would see: the patient's items after every step, and the team's
//! worklist and alerts after a calm in which only alarms run.

use care::patient::{Call, StaffCall};
use care::team::{Action, Query};
use care::time::Time;
use serde_json::{Value, json};

use super::alarms::Alarm;
use super::calling::by_the_lead;
use crate::judge::ladder::WHOLE_ROUND;
use crate::judge::{Asker, Calm, DAY, HOUR, Item, MINUTE, SECOND, SPEAKABLE, State, TOPICS, Topic, list, number, text};
use crate::server::{LEAD, PHYSIO, STAFF, from_json};
use crate::world::World;

/// More alarms than this in one calm is a loop.
const MOST_ALARMS: usize = 5_000;
/// How long a report may take to reach the team.
const REPORTING: i64 = 15 * SECOND;
/// How long a team that has forgotten an overdue item may go without being told again.
const REMINDING: i64 = DAY + 4 * HOUR;
/// Long enough for a slow alert.
const LONG_CALM: i64 = 4 * HOUR;

/// The patient's items, and how many rows had changed by what time when they were seen.
#[derive(Default)]
pub struct Look {
    moment: (u64, i64),
    items: Vec<Item>,
}

impl World<'_> {
    fn overview(&self) -> Value {
        let owners = vec![from_json(json!(STAFF[LEAD].0))];
        let call: Call = by_the_lead(StaffCall::Overview { owners });
        self.server.look_at_patient(self.judge.now, call).expect("staff cannot open the patient")
    }

    /// The topic as the console shows it, or `null`.
    pub fn staff_view(&self, topic: Topic) -> Value {
        let overview = self.overview();
        list(&overview["domains"]).iter().find(|each| each["domain"] == TOPICS[topic]).cloned().unwrap_or_default()
    }

    pub fn read_items(&self, items: &Value) -> Vec<Item> {
        let read = |item: &Value| Item {
            id: text(&item["id"]).into(),
            reason: text(&item["reason"]).into(),
            domain: text(&item["domain"]).into(),
            topic: TOPICS.iter().position(|name| item["domain"] == *name),
            version: number(&item["version"]),
            listener: self.judge.listeners.iter().position(|listener| item["listener"] == listener.id),
            due: from_json::<Time>(item["dueAt"].clone()).0,
            words: text(&item["words"]).into(),
            cross_out: item.get("crossOut").map(|place| (number(&place["sheet"]), number(&place["line"]))),
            has_trouble: item["trouble"].is_string(),
        };
        list(items).iter().map(read).collect()
    }

    pub fn open_items(&self) -> Vec<Item> {
        self.read_items(&self.overview()["items"])
    }

    pub fn check(&mut self) {
        self.check_streams();
        if !std::mem::take(&mut self.touched) {
            return;
        }
        // Looking is slow, and shows the same until a row or the time has changed.
        let moment = |world: &Self| (world.server.patient.disk.inner().connection.total_changes(), world.judge.now);
        if self.last_look.moment != moment(self) {
            let items = self.open_items();
            self.last_look = Look { moment: moment(self), items };
        }
        self.judge.check_items(&self.last_look.items);
    }

    pub fn settle(&mut self) -> Option<()> {
        self.note("calm: only alarms run");
        let length = self.pick(&[REPORTING, REPORTING, 5 * MINUTE, 5 * MINUTE, 25 * MINUTE]);
        self.calm(length);
        Some(())
    }

    fn calm(&mut self, length: i64) {
        self.stormy = false;
        // An alarm may have been set by a clock that has since gone back.
        let since = self.judge.now.max(self.office.latest_time);
        let calm = Calm { since, team_is_sound: self.office.team_forgot_at.is_none() };
        self.run_alarms(calm.since + length);
        self.judge.now = self.judge.now.max(calm.since + length);
        // A date whose alarm was never set now shows as a missing item.
        let due = self.topics_due();
        self.let_dates_pass(&due);
        self.check_the_team(calm);
    }

    fn run_alarms(&mut self, until: i64) {
        let mut until = until;
        for _ in 0..MOST_ALARMS {
            let Some(alarm) = self.ring_next_alarm(until) else { return };
            if alarm == Alarm::Patients {
                // A date that has just passed still has its report to send.
                until = until.max(self.judge.now + SECOND);
            }
            self.check_streams();
        }
        panic!("the alarms never stop");
    }

    fn check_the_team(&mut self, calm: Calm) {
        let query = Query { limit: Some(200), ..Query::default() };
        let worklist = self.server.act(self.judge.now, Action::Worklist(query));
        for item in list(&worklist["items"]) {
            let is_here =
                item["owner"] == STAFF[LEAD].0 || (item["owner"] == STAFF[PHYSIO].0 && !self.office.physio_left);
            let may_be_unknown = self.judge.damage.at_the_team.iter().any(|place| place.contains("staff."));
            assert!(is_here || may_be_unknown, "an item has no person to own it: {item}");
        }
        let (mut listed, mut open) = (self.read_items(&worklist["items"]), self.open_items());
        // Looking can find damage that the object itself has not met yet.
        open.retain(|item| item.reason != "integrity" || listed.iter().any(|known| known.id == item.id));
        let now = self.judge.now;
        let forgot_at = self.office.team_forgot_at.filter(|at| now - at < REMINDING);
        if let Some(forgot_at) = forgot_at {
            // An item that the team has lost must be back by its deadline.
            open.retain(|item| item.due > forgot_at && item.due + REPORTING <= now);
        }
        for item in &open {
            let is_listed =
                listed.contains(item) || (self.judge.damage.is_any() && listed.iter().any(|known| known.id == item.id));
            assert!(is_listed, "the team's worklist lacks an item: {item:?} is not in {listed:#?}");
        }
        self.judge.check_alerts(&open, calm);
        self.judge.check_ladder(&open, calm);
        self.judge.check_tries(&open, calm);
        if self.office.team_forgot_at.is_some() {
            // A rewound team may keep an item that has since closed, which costs a needless call.
            listed.retain(|item| open.iter().any(|known| known.id == item.id));
        }
        if forgot_at.is_none() {
            self.judge.check_items(&listed);
        }
        if self.office.team_forgot_at.is_none() && !self.judge.damage.is_any() {
            let closed = listed.iter().find(|item| !open.contains(item));
            assert_eq!(closed, None, "the team's worklist keeps an item that has closed");
        }
    }

    /// Alarms alone must tell the team of everything, and each device must get the whole plan.
    pub fn finish(&mut self) {
        self.log(format_args!("the faults end, and only alarms run"));
        if self.one_in(6) {
            self.calm(LONG_CALM);
        }
        // Every deadline passes at a stroke, which is far quicker than a day of reminders.
        self.judge.now = self.judge.now.max(self.office.latest_time) + REMINDING;
        let uses_a_carrier = self.judge.rota.is_some() || self.judge.telephone.is_some();
        self.calm(if uses_a_carrier { WHOLE_ROUND } else { 5 * MINUTE });
        self.server.patient.awake = None;
        for asker in (0..self.hosts.len()).map(Asker::device) {
            let Some(given) = self.tool(asker, "read_care_plan", json!({"for_display": true})) else { continue };
            for topic in SPEAKABLE.filter(|topic| self.judge.finds(asker, *topic) && !given.contains(topic)) {
                let words = self.judge.plan.chains[topic].words();
                // A topic that was voided with its title is in no list until it has words again.
                let is_listed = words.state == State::Active || (words.state == State::Held && words.title.is_some());
                let is_in_force = is_listed && !self.judge.is_withheld();
                let is_missing = is_in_force && !self.judge.is_excused(asker, topic, "a topic was left out");
                assert!(!is_missing, "the whole plan lacks a topic: {}", TOPICS[topic]);
            }
        }
        self.check();
    }
}
