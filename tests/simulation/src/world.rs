//! One history as it runs: the server, the judge, and the devices and networks between them.

use std::collections::BTreeMap;

use care::access::Bearer;
use care::patient::{Call, Effects};
use care::refusal::Result;
use serde_json::Value;

use crate::history::{Tally, Trace};
use crate::judge::{Asker, Judge, Mark, Source, State, Status, TOPICS, Topic};
use crate::server::{START, Server};
use crate::steps::{Attempt, Carrier, Handset, Link, Look, Office, StaffPhones, Step};

/// How much of an answer a trace shows.
const TRACE_WIDTH: usize = 400;

/// The program on a device. The judge's device of the same index says what it has spoken.
pub struct Host {
    pub bearer: Bearer,
    /// The topics and versions that it has spoken, which it may report.
    pub spoken: Vec<(Topic, usize)>,
    /// Some hosts only ever ask.
    pub reports: bool,
    pub link: Option<Link>,
}

pub struct World<'a> {
    pub server: &'a mut Server,
    pub judge: Judge,
    /// What people choose to do.
    pub dice: fastrand::Rng,
    /// What goes wrong. It is apart from `dice`, so that a step does the same without its faults.
    pub luck: fastrand::Rng,
    pub hosts: Vec<Host>,
    /// The device of each stream that the server has opened.
    pub sockets: BTreeMap<u32, Asker>,
    pub writes: Vec<Attempt>,
    pub office: Office,
    pub carrier: Carrier,
    pub handset: Handset,
    pub staff_phones: StaffPhones,
    /// Whether storage and networks fail.
    pub stormy: bool,
    /// Whether the patient's object has caught up with the clock during this step.
    pub touched: bool,
    pub last_look: Look,
    marks_made: usize,
    tally: &'a mut Tally,
    trace: Trace,
}

impl<'a> World<'a> {
    pub fn new(server: &'a mut Server, tally: &'a mut Tally, trace: Trace) -> Self {
        Self {
            server,
            judge: Judge::new(START),
            dice: fastrand::Rng::with_seed(0),
            luck: fastrand::Rng::with_seed(0),
            hosts: Vec::new(),
            sockets: BTreeMap::new(),
            writes: Vec::new(),
            office: Office::default(),
            carrier: Carrier::default(),
            handset: Handset::default(),
            staff_phones: StaffPhones::default(),
            stormy: false,
            touched: false,
            last_look: Look::default(),
            marks_made: 0,
            tally,
            trace,
        }
    }

    pub fn take(&mut self, step: Step, seed: u64, has_faults: bool) {
        self.dice.seed(seed);
        self.luck = self.dice.fork();
        self.stormy = has_faults;
        if step(self).is_some() {
            *self.tally.entry("steps").or_default() += 1;
        }
        self.check();
    }

    pub fn note(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
        self.log(format_args!("{what}"));
    }

    pub fn log(&self, line: std::fmt::Arguments) {
        if self.trace == Trace::Printed {
            let line: String = line.to_string().chars().take(TRACE_WIDTH).collect();
            println!("{:>12} ms  {line}", self.judge.now - START);
        }
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.dice.u32(..chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())]
    }

    pub fn new_mark(&mut self, source: Source, topic: Topic) -> Mark {
        self.marks_made += 1;
        Mark { source, topic, serial: self.marks_made }
    }

    /// Whether this fault strikes now.
    pub fn fault(&mut self, chances: u32, what: &'static str) -> bool {
        let strikes = self.stormy && self.luck.u32(..chances) == 0;
        if strikes {
            self.note(what);
        }
        strikes
    }

    /// Which of a call's statements or commits is to fail, if any.
    pub fn storage_fault(&mut self) -> Option<u32> {
        let reach = self.luck.u32(1..48);
        (self.stormy && self.luck.u8(..8) == 0).then(|| self.luck.u32(..reach))
    }

    /// Calls the patient's object. The answer is `None` if storage failed. The caller must carry
    /// the effects.
    pub fn exchange(&mut self, call: Call) -> (Option<Result<Value>>, Effects) {
        if self.server.patient.awake.is_some() && self.fault(12, "fault: patient's object evicted") {
            self.server.patient.awake = None;
        }
        for (at, device) in self.judge.devices.iter_mut().enumerate() {
            device.seems_connected = self.server.streams.iter().any(|stream| self.sockets[&stream.id].device == at);
        }
        let due = self.topics_due();
        let fault = self.storage_fault();
        self.server.patient.disk.inner().fails_in.set(fault);
        self.server.patient.disk.inner().commits.set(0);
        let (answer, effects) = self.server.call_patient(self.judge.now, call);
        match &answer {
            Some(Ok(answer)) => self.log(format_args!("  → {answer}")),
            Some(Err(refusal)) => self.log(format_args!("  → {refusal:?}")),
            None => self.note("fault: patient's transaction failed"),
        }
        // Dates pass in a transaction of their own, which may be kept although the call fails.
        self.touched = answer.is_some() || due.is_empty() || self.server.patient.disk.inner().commits.get() > 0;
        if self.touched {
            self.let_dates_pass(&due);
        }
        self.expect_events();
        (answer, effects)
    }

    pub fn call(&mut self, call: Call) -> Option<Result<Value>> {
        let (answer, effects) = self.exchange(call);
        self.carry(effects);
        answer
    }

    /// The topics whose stop dates or steps have come. A damaged one may be unable to move on.
    pub fn topics_due(&self) -> Vec<Topic> {
        let is_due = |topic: &Topic| {
            let chain = &self.judge.plan.chains[*topic];
            let is_stuck = || {
                let can_move = self.staff_view(*topic)["version"] == chain.head() + 1;
                !can_move && self.judge.damage.excuses(TOPICS[*topic], "a date did not pass")
            };
            chain.due(self.judge.now).is_some() && !(self.judge.damage.touches_topic(*topic) && is_stuck())
        };
        (0..TOPICS.len()).filter(|_| self.judge.life.status != Status::Died).filter(is_due).collect()
    }

    pub fn let_dates_pass(&mut self, topics: &[Topic]) {
        for &topic in topics {
            let version = self.judge.plan.chains[topic].due(self.judge.now).expect("a date that has passed");
            let has_ended = version.words.state == State::Ended;
            self.note(if has_ended { "clock: a stop date passed" } else { "clock: a step was taken" });
            self.judge.append(topic, version);
        }
        if !topics.is_empty() {
            self.judge.resume_if_reviewed();
        }
    }

    /// Mostly a device that works, and at times one whose access has ended.
    pub fn any_device(&mut self) -> Option<Asker> {
        let all = (0..self.hosts.len()).map(Asker::device);
        let any = self.one_in(10);
        let choices: Vec<_> = all.filter(|asker| any || self.judge.admits(*asker)).collect();
        self.dice.choice(choices)
    }
}
