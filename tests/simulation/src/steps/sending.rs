//! A write's way to the server: signed, sent, judged by its answer, and sent again.

use base64::{Engine, engine::general_purpose::STANDARD};
use care::act::Act;
use care::host::Stamp;
use care::patient::{Call, Effects};
use care::record::Author;
use care::team;
use care::time::Time;
use live_resources::Hash;
use serde_json::{Value, json};

use crate::judge::{
    Change, INTERNAL, Legible, MINUTE, Mark, SECOND, State, TOPICS, Version, Write, list, marks, number, text,
};
use crate::server::{PHYSIO, STAFF, from_json};
use crate::world::World;

const SIGNATURE_WINDOW: i64 = 5 * MINUTE;

#[derive(Clone, Debug, PartialEq)]
enum Answer {
    Versions(Vec<usize>),
    Refused,
}

/// A write, or several as one act, as its author remembers it.
#[derive(Clone)]
pub struct Attempt {
    writes: Vec<Write>,
    author: usize,
    stamp: Stamp,
    has_id: bool,
    /// The first answer to these very bytes.
    answer: Option<Answer>,
    /// The answer that took it, under any signature.
    taken: Option<Answer>,
}

fn change(write: &Write) -> Value {
    let clip = |mark: Mark| json!({"mimeType": "audio/wav", "data": STANDARD.encode(mark.typed())});
    let mut body = match &write.change {
        Change::Words(words) => json!({
            "state": words.state.name(),
            "title": words.title.map(Mark::typed),
            "value": words.value.map(Mark::typed),
            "plain": words.plain.map(Mark::typed),
            "precaution": words.precaution.map(Mark::typed),
            "clip": words.clip.map(clip),
        }),
        Change::Reaffirm => json!({"reaffirm": true}),
        Change::Void(void) => json!({
            "state": State::EnteredInError.name(),
            "voids": void.named.map(|version| [version]),
            "voidsExactly": void.exactly.then_some(true),
        }),
    };
    body["domain"] = json!(TOPICS[write.topic]);
    body["audience"] = json!(if (write.topic == INTERNAL) == write.flips_audience { "user" } else { "assistant" });
    body["expectedVersion"] = json!(write.expected);
    body["authoredAt"] = json!(write.authored_at.map(Time));
    body["staleAfter"] = json!(write.stale_after.map(Time));
    body["confirmWithin"] = json!(write.confirm_within.map(|span| span / SECOND));
    body["urgent"] = json!(write.urgent.then_some(true));
    body.as_object_mut().expect("an object").retain(|_, value| !value.is_null());
    if let Some(date) = write.ends_at {
        body["endsAt"] = json!(date.map(Time));
    }
    if let Some(steps) = write.steps {
        let step = |(at, value): (i64, Mark)| json!({"at": Time(at), "value": value.typed()});
        let steps: Vec<_> = steps.pending.into_iter().flatten().map(step).collect();
        body["steps"] = json!(Some(steps).filter(|steps| !steps.is_empty()));
    }
    body
}

pub fn body(writes: &[Write], id: Option<usize>) -> String {
    let mut body = match writes {
        [only] => change(only),
        _ => json!({"changes": Vec::from_iter(writes.iter().map(change))}),
    };
    body["patient"] = json!("ray");
    body["writeId"] = json!(id.map(|id| id.to_string()));
    body.to_string()
}

pub fn parsed(body: &str) -> Box<care::write::Write> {
    Box::new(care::write::Write::parse(body.as_bytes()).expect("a well-formed write is refused"))
}

fn versions_in(answer: &Value) -> Vec<usize> {
    let each = if answer["versions"].is_array() { list(&answer["versions"]) } else { std::slice::from_ref(answer) };
    each.iter().map(|written| number(&written["version"])).collect()
}

impl World<'_> {
    fn stamp(&mut self) -> Stamp {
        Stamp { signed_at: Time(self.judge.now), mac: Hash(std::array::from_fn(|_| self.dice.u8(..))) }
    }

    pub fn attempt(&mut self, writes: Vec<Write>) {
        let (author, stamp, has_id) = (self.dice.usize(..STAFF.len()), self.stamp(), self.dice.bool());
        self.writes.push(Attempt { writes, author, stamp, has_id, answer: None, taken: None });
        self.send(self.writes.len() - 1);
    }

    /// What an author does after a lost response, and what a stranger does with recorded bytes.
    pub fn write_again(&mut self) -> Option<()> {
        let at = self.dice.choice(self.writes.len().saturating_sub(8)..self.writes.len())?;
        let Attempt { stamp, has_id, .. } = self.writes[at];
        if (self.judge.now - stamp.signed_at.0).abs() <= SIGNATURE_WINDOW && self.dice.bool() {
            self.note("fault: write resent as the same bytes");
        } else {
            has_id.then_some(())?;
            self.note("fault: write re-signed with its writeId");
            (self.writes[at].stamp, self.writes[at].answer) = (self.stamp(), None);
        }
        self.send(at);
        Some(())
    }

    /// Asks the team who is writing. `None` if the write goes no further.
    fn admit_author(&mut self, author: usize, stamp: Stamp) -> Option<Author> {
        let (key, patient) = (self.server.keys[author].clone(), Ok(from_json(json!("ray"))));
        let located = self.call_team(team::Call::Write { key, stamp, patient })?;
        let has_left = author == PHYSIO && self.office.physio_left;
        assert!(located.is_err() || !has_left, "someone who has left could write");
        let is_damaged = |id: &str| self.judge.damage.at_the_team.iter().any(|damaged| damaged == id);
        let may_be_refused = has_left || is_damaged(STAFF[author].0) || is_damaged("ray");
        assert!(located.is_ok() || may_be_refused, "a member of staff could not write: {located:?}");
        Some(from_json(located.ok()?["author"].take()))
    }

    fn send(&mut self, at: usize) {
        let Attempt { writes, author, stamp, has_id, .. } = self.writes[at].clone();
        let body = body(&writes, has_id.then_some(at));
        self.log(format_args!("  {} sends {body}", STAFF[author].0));
        let Some(author) = self.admit_author(author, stamp) else { return };
        let call = match writes.len() {
            1 => Call::Write { stamp, author, write: parsed(&body) },
            _ => Call::WritePlan { stamp, author, act: Act::parse(body.as_bytes()).expect("a well-formed act") },
        };
        let (answer, mut effects) = self.exchange(call);
        // Frames about a date that passed on the way come before the write's own.
        let is_its_own = |frames: &str| self.judge.is_withheld() || self.is_ahead_of_the_judge(frames);
        let own = effects.frames.iter().position(|(_, frames)| is_its_own(frames));
        let frames = effects.frames.split_off(own.unwrap_or(effects.frames.len()));
        self.carry(Effects { frames: std::mem::take(&mut effects.frames), ..Effects::default() });
        if let Some(answer) = answer {
            let got = answer.as_ref().map_or(Answer::Refused, |answer| Answer::Versions(versions_in(answer)));
            self.judge_the_answer(at, &got, &format!("{answer:?}"));
            let attempt = &mut self.writes[at];
            if got != Answer::Refused {
                attempt.taken = Some(got.clone());
            }
            if !answer.is_err_and(|refusal| refusal.status() >= 500) {
                attempt.answer.get_or_insert(got);
            }
            self.expect_events();
        } else {
            let is_notified = frames.iter().any(|(_, frames)| self.is_ahead_of_the_judge(frames));
            assert!(!is_notified, "a write that failed was notified");
        }
        self.carry(Effects { frames, ..effects });
    }

    fn judge_the_answer(&mut self, at: usize, got: &Answer, answer: &str) {
        let (Attempt { writes, answer: first, taken, .. }, damage) = (self.writes[at].clone(), &self.judge.damage);
        if let Some(first) = first.or(taken) {
            let is_excused = || *got == Answer::Refused && damage.elsewhere_excuses("a repeated write was refused");
            // A damaged fingerprint cannot be told from that of another write.
            let seems_another = damage.is_elsewhere() && answer.contains("WriteIdConflict");
            return assert!(
                *got == first || seems_another || is_excused(),
                "a repeated write got another answer: {answer}"
            );
        }
        let rule_on = |write: &Write| {
            let (chain, status) = (&self.judge.plan.chains[write.topic], self.judge.life.status);
            let rule = |head| chain.rule_on(write, self.judge.now, head, status);
            let is_excused = || *got != Answer::Refused && damage.excuses(TOPICS[write.topic], "a head was replaced");
            rule(Legible::Yes).or_else(|| rule(Legible::No).filter(|_| is_excused()))
        };
        match (writes.iter().map(rule_on).collect::<Option<Vec<_>>>(), got) {
            (Some(versions), Answer::Versions(numbers)) => {
                let next = writes.iter().map(|write| self.judge.plan.chains[write.topic].head() + 1);
                assert_eq!(*numbers, Vec::from_iter(next), "a write got the wrong version");
                self.judge.sitting.is_one_act = writes.len() > 1 && self.judge.sitting.is_yet_to_begin();
                for (write, version) in writes.iter().zip(versions) {
                    let is_part_of_it = writes.len() > 1 && !matches!(write.change, Change::Reaffirm);
                    self.store(write, Version { act: is_part_of_it.then_some(at), ..version });
                }
                self.judge.resume_if_reviewed();
            }
            (Some(_), Answer::Refused) => {
                let is_excused = writes.iter().any(|write| damage.excuses(TOPICS[write.topic], "a write was refused"));
                assert!(is_excused, "a good write was refused: {answer}");
            }
            (None, Answer::Versions(_)) => panic!("a bad write was taken: {writes:?}"),
            (None, Answer::Refused) => self.note("write: refused"),
        }
    }

    fn store(&mut self, write: &Write, mut version: Version) {
        let names_a_title = matches!(write.change, Change::Words(words) if words.title.is_some());
        let may_lose_its_title =
            matches!(write.change, Change::Void(_)) || self.judge.damage.touches_topic(write.topic);
        if may_lose_its_title && !names_a_title {
            // The author sees on the console what the topic is now called.
            version.words.title = marks(text(&self.staff_view(write.topic)["title"])).next();
        }
        self.judge.written(write, version);
    }
}
