//! What an answer or a push must carry, and what it must not invent.
//!
//! A device that said something untrue takes it back at its next chance. A person who is misled is
//! told by whichever of their devices asks, until that device reports speaking it, and after that
//! the change stays on the list of what is unconfirmed.

use serde_json::Value;

use super::marks::holds;
use super::{
    Asker, Device, INTERNAL, Judge, Mark, PATIENT, SPEAKABLE, Source, TOPICS, Topic, list, marks, number, text,
    topic_at,
};

/// A host that never reports may stop being told after this many answers. The worklist carries on.
const ENOUGH_ANSWERS: u32 = 3;

/// How words left.
#[derive(Clone, Copy, PartialEq)]
pub enum Road {
    /// As an answer that is to be spoken.
    Speech,
    /// As an answer to a screen that refreshes in silence.
    Screen,
    Push,
    /// As a push to a stream that has died.
    LostPush,
}

/// The topics whose heads left.
pub type Given = Vec<Topic>;

/// A correction's fields, wherever they were found.
struct Correction<'a> {
    retraction: &'a str,
    previous_version: &'a Value,
    previous_value: &'a str,
    previous_title: &'a str,
}

impl<'a> Correction<'a> {
    fn of(fields: &'a Value, prefix: &str, speech: &str) -> Option<Self> {
        let field = |name: &str| &fields[format!("{prefix}{name}")];
        Some(Self {
            retraction: field(speech).as_str()?,
            previous_version: field("previousVersion"),
            previous_value: text(field("previousValue")),
            previous_title: text(field("previousTitle")),
        })
    }
}

impl Judge {
    /// The `_meta` of a read of a speakable head, or of an inline push.
    pub fn head_left(&mut self, asker: Asker, topic: Topic, meta: &Value, road: Road) -> Given {
        assert_eq!(meta["unsay/status"].is_string(), self.is_withheld(), "the plan's status is wrong: {meta}");
        if self.is_withheld() || self.is_unverified(topic, &meta["unsay/state"]) {
            return Given::new();
        }
        let chain = &self.plan.chains[topic];
        assert_eq!(meta["unsay/version"], chain.head(), "an old version was offered as current: {meta}");
        assert_eq!(meta["unsay/state"], chain.words().state.name(), "the state is wrong: {meta}");
        self.says_the_head(topic, text(&meta["unsay/say"]));
        self.only_current(text(&meta["unsay/value"]));
        self.only_current(text(&meta["unsay/title"]));
        // A retraction may be only of the other topics in this one's act.
        let is_its_own = |found: &Correction| !found.previous_version.is_null() || meta["unsay/with"].is_null();
        self.check_correction(asker, topic, Correction::of(meta, "unsay/", "retraction").filter(is_its_own), road);
        let others = list(&meta["unsay/with"]).iter().map(|other| topic_at(text(&other["uri"])));
        let given: Given = others.chain([topic]).collect();
        let retraction = text(&meta["unsay/retraction"]);
        assert!(marks(retraction).all(|mark| given.contains(&mark.topic)), "words left unlisted: {retraction}");
        self.check_the_act_is_whole(asker, topic, retraction, road);
        given.iter().for_each(|topic| self.sent(asker, *topic, road));
        given
    }

    /// "Stop this, and start that": whoever hears one part has the others taken back in the same breath.
    fn check_the_act_is_whole(&self, asker: Asker, told: Topic, speech: &str, road: Road) {
        let act_of = |topic: Topic| {
            let chain = &self.plan.chains[topic];
            chain.latest().act.filter(|_| chain.changed == chain.head())
        };
        for other in SPEAKABLE.filter(|other| *other != told && self.finds(asker, *other)) {
            let is_owed = self.has_misled(asker, other) && !self.may_rest(asker, other, road);
            let is_left_out = is_owed && !marks(speech).any(|mark| mark.topic == other);
            let is_half = act_of(told).is_some() && act_of(told) == act_of(other) && is_left_out;
            let has_a_name = self.plan.chains[other].words().title.is_some();
            assert!(
                !is_half || !has_a_name || self.damage.is_any(),
                "a device tells half of an act: {} without {}, {speech}",
                TOPICS[told],
                TOPICS[other]
            );
        }
    }

    pub fn tool_left(&mut self, asker: Asker, result: &Value, road: Road) -> Given {
        let (speech, content) = (text(&result["content"][0]["text"]), &result["structuredContent"]);
        if result["isError"] != true {
            assert_eq!(content["status"].is_string(), self.is_withheld(), "the plan's status is wrong: {content}");
        }
        if result["isError"] == true || self.is_withheld() {
            return self.prose_left(asker, speech, Road::Screen);
        }
        for topic in SPEAKABLE.filter(|topic| self.finds(asker, *topic)) {
            self.check_what_is_owed(asker, topic, content, road);
        }
        let mut given = Given::new();
        for key in ["corrections", "notices", "unconfirmed", "instructions", "changed"] {
            for entry in list(&content[key]) {
                given.extend(self.check_entry(entry, key));
            }
        }
        list(&content["topics"]).iter().for_each(|entry| self.only_current(text(&entry["title"])));
        self.only_current(text(&content["say"]));
        // On a damaged topic, a correction to a head with no words cannot be told from "I cannot confirm that".
        let corrected = list(&content["corrections"]).iter().map(|entry| topic_at(text(&entry["uri"])));
        for topic in corrected.filter(|topic| !given.contains(topic) && road == Road::Speech) {
            self.devices[asker.device].topics[topic].times_carried += 1;
        }
        self.check_the_text(speech, content, &given);
        let is_spoken = |topic: &Topic| marks(speech).any(|mark| mark.topic == *topic && mark.source == Source::Words);
        for topic in SPEAKABLE.filter(is_spoken).filter(|_| road == Road::Speech) {
            self.check_the_act_is_whole(asker, topic, speech, road);
        }
        given.sort_unstable();
        given.dedup();
        given.iter().for_each(|topic| self.sent(asker, *topic, road));
        given
    }

    /// A prompt or a tool's error, which are text alone.
    pub fn prose_left(&mut self, asker: Asker, speech: &str, road: Road) -> Given {
        self.screen_speech(speech);
        if self.is_withheld() {
            assert!(marks(speech).next().is_none(), "a plan that does not apply was spoken: {speech}");
            return Given::new();
        }
        let person = self.listener_of(asker).person;
        for mark in marks(speech).filter(|mark| !self.is_current(*mark)) {
            let chain = &self.plan.chains[mark.topic];
            // A notice may name what is on the patient's paper.
            let mut sent = [person, PATIENT].into_iter().flat_map(|whose| &self.belief(whose, mark.topic).sent);
            let was_sent = sent.any(|sent| chain.version(*sent).words.has(mark));
            let is_excused = self.damage.touches_topic(mark.topic);
            assert!(was_sent || is_excused, "old words were offered as current: {speech}");
        }
        let mut given = Given::new();
        for topic in SPEAKABLE {
            if !self.finds(asker, topic) {
                continue;
            }
            let chain = &self.plan.chains[topic];
            if chain.words().value.is_some_and(|value| holds(speech, value)) {
                self.sent(asker, topic, road);
                given.push(topic);
            } else if chain.words().value.is_none() {
                // A hold or an ending may have no words by which to know it.
                self.people[person].beliefs[topic].sent.insert(chain.head());
                let memory = &mut self.devices[asker.device].topics[topic];
                (memory.sent, memory.answered) = (chain.head(), chain.head());
                memory.times_carried += 1;
            }
        }
        given
    }

    fn sent(&mut self, asker: Asker, topic: Topic, road: Road) {
        let (head, person) = (self.plan.chains[topic].head(), self.listener_of(asker).person);
        self.sitting.is_over = true;
        self.people[person].beliefs[topic].sent.insert(head);
        let memory = &mut self.devices[asker.device].topics[topic];
        memory.sent = head;
        memory.times_carried += u32::from(road == Road::Speech);
        if road != Road::LostPush {
            memory.answered = head;
        }
    }

    pub fn is_unverified(&self, topic: Topic, state: &Value) -> bool {
        let is_unverified = state == "unverified";
        let is_sound = is_unverified && !self.damage.excuses(TOPICS[topic], "a topic could not be confirmed");
        assert!(!is_sound, "a sound topic could not be confirmed: {}", TOPICS[topic]);
        is_unverified
    }

    /// Returns the entry's topic, if it gave the head's words.
    fn check_entry(&self, entry: &Value, key: &str) -> Option<Topic> {
        let topic = topic_at(text(&entry["uri"]));
        assert!(topic != INTERNAL, "an internal note was given to be spoken: {entry}");
        let chain = &self.plan.chains[topic];
        let speech = entry["say"].as_str().unwrap_or(text(&entry["retraction"]));
        let lacks_the_words = chain.words().value.is_none_or(|value| !holds(speech, value));
        let may_be_unverified = entry["state"].is_null() && lacks_the_words && self.damage.touches_topic(topic);
        if self.is_unverified(topic, &entry["state"]) || may_be_unverified {
            return None;
        }
        assert_eq!(entry["version"], chain.head(), "an old version was offered as current: {entry}");
        self.only_current(text(&entry["value"]));
        self.only_current(text(&entry["title"]));
        if key == "notices" || entry["kind"] == "notice" {
            self.check_notice(topic, speech);
        } else if key != "corrections" && entry["kind"] != "correction" {
            self.says_the_head(topic, speech);
        }
        Some(topic)
    }

    /// A notice has the head's words, and may name what the patient has on paper.
    fn check_notice(&self, topic: Topic, speech: &str) {
        self.screen_speech(speech);
        let chain = &self.plan.chains[topic];
        assert!(chain.words().body().all(|mark| holds(speech, mark)), "a notice leaves out new words: {speech}");
        let was_written = |mark| chain.versions.iter().any(|version| version.words.has(mark));
        assert!(marks(speech).all(was_written), "a notice has another topic's words: {speech}");
    }

    /// A host that reads only a result's text must be told no less, and nothing else.
    fn check_the_text(&self, speech: &str, content: &Value, given: &Given) {
        self.screen_speech(speech);
        let corrections = list(&content["corrections"]);
        for mark in marks(speech) {
            let is_taken_back = corrections.iter().any(|each| holds(text(&each["retraction"]), mark))
                || list(&content["notices"]).iter().any(|each| holds(text(&each["say"]), mark));
            assert!(self.is_current(mark) || is_taken_back, "old words were offered as current: {speech}");
            let is_listed = given.contains(&mark.topic) || mark.source == Source::Title || is_taken_back;
            assert!(is_listed, "words were spoken that no field lists: {speech}");
        }
        if let Some(first) = corrections.first() {
            let mut said = marks(speech);
            let opens_with_it = marks(text(&first["retraction"])).all(|mark| said.next() == Some(mark));
            let is_offered = speech.contains("go on");
            assert!(opens_with_it || is_offered, "the text neither opens with a correction nor offers it: {speech}");
        }
    }

    fn check_what_is_owed(&self, asker: Asker, topic: Topic, content: &Value, road: Road) {
        let entry = |key: &str| list(&content[key]).iter().find(|each| topic_at(text(&each["uri"])) == topic);
        let correction = entry("corrections").and_then(|fields| Correction::of(fields, "", "retraction"));
        let is_told = correction.is_some() || entry("notices").is_some();
        self.check_correction(asker, topic, correction, road);
        let on_screen = entry("unconfirmed").filter(|fields| fields["kind"] == "correction");
        if let Some(correction) = on_screen.and_then(|fields| Correction::of(fields, "", "say")) {
            self.check_retraction(asker, topic, &correction);
        }

        let person = self.listener_of(asker).person;
        if !self.is_misled(person, topic) && !self.belief(person, topic).missed_news {
            return;
        }
        let memory = self.memory(asker, topic);
        let has_had_it = memory.reported.max(memory.phoned) >= self.plan.chains[topic].changed;
        let may_be_silent = has_had_it || self.may_rest(asker, topic, road);
        assert!(
            is_told || may_be_silent || self.is_excused(asker, topic, "a change was not told"),
            "a device says nothing of a change that its person has not heard: {}, device {}",
            TOPICS[topic],
            asker.device
        );
        // The answer that carries a change for the last time before it rests has it only in its text.
        let is_resting = self.may_rest(asker, topic, road) || (is_told && self.can_come_to_rest(asker, road));
        let is_dropped = content["unconfirmed"].is_array() && entry("unconfirmed").is_none() && !is_resting;
        let is_only_news = !self.is_misled(person, topic) && has_had_it && !self.listener_of(asker).can_confirm;
        assert!(
            !is_dropped || is_only_news || self.is_excused(asker, topic, "a change left the screen"),
            "a change that nobody confirmed has left the screen: {}, device {}",
            TOPICS[topic],
            asker.device
        );
    }

    fn can_come_to_rest(&self, asker: Asker, road: Road) -> bool {
        road == Road::Speech && self.devices[asker.device].topics.iter().all(|memory| memory.reported == 0)
    }

    fn may_rest(&self, asker: Asker, topic: Topic, road: Road) -> bool {
        self.can_come_to_rest(asker, road) && self.memory(asker, topic).times_carried >= ENOUGH_ANSWERS
    }

    pub fn is_excused(&self, asker: Asker, topic: Topic, what: &'static str) -> bool {
        self.damage.excuses(TOPICS[topic], what) || self.damage.excuses(&self.listener_of(asker).id, what)
    }

    fn check_correction(&self, asker: Asker, topic: Topic, correction: Option<Correction>, road: Road) {
        let Some(correction) = correction else {
            let is_owed = self.has_misled(asker, topic) && !self.may_rest(asker, topic, road);
            assert!(
                !is_owed || self.is_excused(asker, topic, "a correction was lost"),
                "a device does not take back what it said: {} v{:?}, device {}",
                TOPICS[topic],
                self.memory(asker, topic).said,
                asker.device
            );
            return;
        };
        self.check_retraction(asker, topic, &correction);
        let (chain, memory) = (&self.plan.chains[topic], self.memory(asker, topic));
        // Pushes that never arrived must not hide the words that the device is known to have said.
        let own = self.devices.iter().filter(|device| device.listener == self.devices[asker.device].listener);
        let arrived = |device: &Device| {
            if device.seems_connected { device.topics[topic].sent } else { device.topics[topic].answered }
        };
        let latest = own.map(arrived).fold(memory.phoned, usize::max);
        let is_known = |said: &usize| memory.reported == *said && latest <= *said && road != Road::LostPush;
        if let Some(said) = memory.said.filter(is_known).filter(|said| chain.outdates(*said)) {
            let names_it = || chain.version(number(correction.previous_version)).words == chain.version(said).words;
            assert!(
                self.damage.touches_topic(topic) || names_it(),
                "a correction takes back words that never arrived: v{} for v{said}",
                correction.previous_version
            );
        }
    }

    fn check_retraction(&self, asker: Asker, topic: Topic, correction: &Correction) {
        let Correction { retraction, previous_value, previous_title, .. } = *correction;
        self.screen_speech(retraction);
        if self.damage.touches_topic(topic) {
            return;
        }
        let (chain, previous) = (&self.plan.chains[topic], number(correction.previous_version));
        let (old, new) = (chain.version(previous), chain.words());
        let sent = &self.belief(self.listener_of(asker).person, topic).sent;
        let was_sent = sent.iter().any(|sent| chain.version(*sent).words == old.words);
        assert!(was_sent && old.words != new, "a correction was invented: from v{previous}, {retraction}");

        let is_known = |mark: Mark| old.words.has(mark) || new.has(mark) || mark.topic != topic;
        assert!(marks(retraction).all(is_known), "a retraction has words of another version: {retraction}");
        let mut news = new.body().chain(new.title).filter(|mark| !old.words.has(*mark));
        assert!(news.all(|mark| holds(retraction, mark)), "a retraction leaves out new words: {retraction}");
        self.check_cross_out(topic, retraction);
        if old.voided {
            return;
        }
        assert_eq!(marks(previous_value).next(), old.words.value, "a correction strikes out the wrong words");
        if let Some(title) = old.words.title.filter(|title| !chain.is_voided(*title) && !chain.came_with_a_void(*title))
        {
            assert!(holds(retraction, title), "a retraction does not name what the person was told: {retraction}");
            let is_shown = new.title == Some(title) || holds(previous_title, title);
            assert!(is_shown, "a correction does not give the old title: {retraction}");
        }
    }
}
