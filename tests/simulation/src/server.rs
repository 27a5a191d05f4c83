//! The Worker's part, without I/O: it wakes the two objects, lends them storage and time, and keeps their alarms.

use std::cell::RefCell;

use care::access::{KeyRing, Rate, StaffKey};
use care::host::{Host, Remembering};
use care::patient::{self, Effects, Patient, Stream};
use care::refusal::{Code, Result};
use care::team::{self, Action, Caller, NewTeam, Team};
use care::time::Time;
use care::vault::{Vault, WrappedKey, Wrapping};
use live_resources::Random;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::disk::Disk;

/// Some hours before the clocks change in the team's time zone.
pub const START: i64 = 1_774_699_200_000;
pub const NAME: &str = "Ray Holloway";
pub const YEAR_OF_BIRTH: &str = "1958";
pub const ORIGIN: &str = "https://unsay.example";
pub const STAFF: [(&str, &str); 3] = [("lead", "lead"), ("physio", "clinician"), ("records", "integration")];
pub const LEAD: usize = 0;
pub const PHYSIO: usize = 1;

/// Not secret, and the same for the same seed.
struct Entropy(RefCell<fastrand::Rng>);

impl Random for Entropy {
    fn fill(&self, bytes: &mut [u8]) {
        self.0.borrow_mut().fill(bytes);
    }
}

pub fn from_json<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).expect("the documented shape")
}

pub struct Object<T> {
    /// Behind the same memory of reads as in the Worker.
    pub disk: Remembering<Disk>,
    pub awake: Option<T>,
    pub alarm: Option<i64>,
}

impl<T> Object<T> {
    fn new() -> Self {
        Self { disk: Remembering::new(Disk::new()), awake: None, alarm: None }
    }

    /// For a change that the object itself does not make.
    pub fn disk_to_alter(&self) -> &Disk {
        self.disk.forget();
        self.disk.inner()
    }

    fn rewind(&mut self) {
        self.disk_to_alter().rewind();
        (self.awake, self.alarm) = (None, None);
    }

    pub fn wake_by(&mut self, time: Option<i64>) {
        self.alarm = self.alarm.into_iter().chain(time).min();
    }

    /// `None` if storage failed because it was told to.
    fn outcome(&self, answer: Result<String>) -> Option<Result<Value>> {
        self.disk.inner().fails_in.set(None);
        let failed = self.disk.inner().failed.take();
        match answer {
            Err(refusal) if failed && refusal.error == Code::Unavailable => None,
            answer => Some(answer.map(|text| serde_json::from_str(&text).expect("JSON"))),
        }
    }
}

pub struct Server {
    pub patient: Object<Patient>,
    pub team: Object<Team>,
    pub streams: Vec<Stream>,
    pub patients_route: Value,
    /// In the order of [`STAFF`].
    pub keys: Vec<StaffKey>,
    master: KeyRing,
    entropy: Entropy,
}

fn host<'a>(disk: &'a Remembering<Disk>, random: &'a Entropy, now: i64) -> Host<'a> {
    Host { sql: disk, random, now: Time(now), rate: Rate::DEFAULT }
}

fn unwrap(master: &KeyRing, key: Option<WrappedKey>) -> Result<Vault> {
    let key = key.expect("the object exists");
    key.open(&key.wrapping.recall(master, "object")?)
}

impl Default for Server {
    fn default() -> Self {
        Self::new()
    }
}

impl Server {
    /// A team with its staff, a webhook and one patient, from which every history starts.
    pub fn new() -> Self {
        let mut server = Self {
            patient: Object::new(),
            team: Object::new(),
            streams: Vec::new(),
            patients_route: Value::Null,
            keys: Vec::new(),
            master: format!("k1:{}", "A".repeat(43)).parse().expect("a key ring"),
            entropy: Entropy(fastrand::Rng::with_seed(u64::MAX).into()),
        };
        let team = json!({
            "team": "ward", "name": "Ward", "timezone": "Europe/London", "phone": "020 7946 0004",
            "reviewDays": 14, "confirmWithin": 4 * 3600,
        });
        let profile = from_json::<NewTeam>(team).profile(None, &server.entropy).expect("a team");
        let (vault, key) = server.new_key();
        Team::create(host(&server.team.disk, &server.entropy, START), vault, &key, &profile).expect("a team");
        for (id, role) in STAFF {
            let new = from_json(json!({"authorId": id, "authorLabel": id, "role": role}));
            let key = from_json(server.act(START, Action::AddStaff(new))[1].take());
            server.keys.push(key);
        }
        let (url, origin) = ("https://pager.example/".into(), ORIGIN.into());
        server.act(START, Action::SetWebhook { url, origin });
        let identity =
            from_json(json!({"patient": "ray", "name": NAME, "birthDate": format!("{YEAR_OF_BIRTH}-03-14")}));
        let profile: patient::Profile = from_json(server.act(START, Action::Enrol(identity)));
        let (vault, key) = server.new_key();
        Patient::enrol(host(&server.patient.disk, &server.entropy, START), vault, &key, &profile).expect("a patient");
        server.patients_route = json!(profile.route);
        server.act(START, Action::Enrolled { patient: profile.identity.patient, settings: profile.settings });
        server
    }

    fn new_key(&self) -> (Vault, WrappedKey) {
        let vault = Vault::generate(&self.entropy);
        let key = vault.wrap(Wrapping::local(&self.master, "object", &self.entropy), &self.entropy);
        (vault, key)
    }

    pub fn rewind(&mut self, seed: u64) {
        self.patient.rewind();
        self.team.rewind();
        self.streams.clear();
        self.entropy.0.get_mut().seed(seed);
    }

    /// The admin's request, which must succeed.
    pub fn act(&mut self, now: i64, action: Action) -> Value {
        let call = team::Call::Act { caller: Caller::Admin, lead_only: false, team: None, action };
        self.call_team(now, call).expect("sound storage").expect("the admin may do this")
    }

    /// Asks a copy of the patient's object, so that looking changes nothing.
    pub fn look_at_patient(&self, now: i64, call: patient::Call) -> Result<Value> {
        let host = host(&self.patient.disk, &self.entropy, now);
        self.patient.disk.inner().keep_a_copy();
        let woken = Patient::wrapped_key(host.sql).and_then(|key| Patient::wake(host, unwrap(&self.master, key)?));
        let answer = woken.and_then(|mut copy| copy.handle(host, &[], call).0);
        self.patient.disk_to_alter().put_the_copy_back();
        answer.map(|text| serde_json::from_str(&text).expect("JSON"))
    }

    /// The same for the team's worklist.
    pub fn look_at_worklist(&self, now: i64) -> Value {
        let host = host(&self.team.disk, &self.entropy, now);
        let action = Action::Worklist(team::Query { limit: Some(200), ..Default::default() });
        let call = team::Call::Act { caller: Caller::Admin, lead_only: false, team: None, action };
        self.team.disk.inner().keep_a_copy();
        let woken = Team::wrapped_key(host.sql).and_then(|key| Team::wake(host, unwrap(&self.master, key)?));
        let answer = woken.and_then(|mut copy| copy.handle(host, call).0);
        self.team.disk_to_alter().put_the_copy_back();
        serde_json::from_str(&answer.expect("staff cannot open the worklist")).expect("JSON")
    }

    pub fn call_team(&mut self, now: i64, call: team::Call) -> Option<Result<Value>> {
        let host = host(&self.team.disk, &self.entropy, now);
        let wake = || Team::wake(host, unwrap(&self.master, Team::wrapped_key(host.sql)?)?);
        let (answer, alarm) = match self.team.awake.take().map_or_else(wake, Ok) {
            Ok(team) => self.team.awake.insert(team).handle(host, call),
            Err(refusal) => (Err(refusal), None),
        };
        self.team.wake_by(alarm.map(|time| time.0));
        self.team.outcome(answer)
    }

    pub fn call_patient(&mut self, now: i64, call: patient::Call) -> (Option<Result<Value>>, Effects) {
        let host = host(&self.patient.disk, &self.entropy, now);
        let wake = || Patient::wake(host, unwrap(&self.master, Patient::wrapped_key(host.sql)?)?);
        let (answer, effects) = match self.patient.awake.take().map_or_else(wake, Ok) {
            Ok(patient) => {
                self.patient.disk.inner().commits.set(0);
                self.patient.awake.insert(patient).handle(host, &self.streams, call)
            }
            Err(refusal) => (Err(refusal), Effects::default()),
        };
        self.patient.wake_by(effects.wake_at.map(|time| time.0));
        self.streams.extend(effects.open.clone());
        self.streams.retain(|stream| !effects.close.contains(&stream.id));
        (self.patient.outcome(answer), effects)
    }
}
