//! What must never leave: an internal note, a forbidden topic, voided words, and old words as new.

use super::{Asker, INTERNAL, Judge, Mark, SPEAKABLE, Source, TOPICS, Topic, marks, uri};

impl Judge {
    /// Checks any bytes that leave for a device.
    pub fn screen(&self, asker: Asker, bytes: &str) {
        let names_the_note = bytes.contains(TOPICS[INTERNAL]) && !self.sees(asker, INTERNAL);
        assert!(!names_the_note, "an internal note was named to a speaker: {bytes}");
        for topic in SPEAKABLE.filter(|topic| !self.sees(asker, *topic)) {
            assert!(!bytes.contains(&uri(topic)), "a forbidden topic was named: {bytes}");
        }
        for mark in marks(bytes) {
            let is_the_plans = matches!(mark.source, Source::Words | Source::Title);
            assert!(is_the_plans, "a note or a call for help reached a device: {mark} in {bytes}");
            assert!(self.sees(asker, mark.topic), "forbidden words left: {mark} in {bytes}");
            let is_an_instruction = mark.source == Source::Words && mark.topic != INTERNAL;
            assert!(!(is_an_instruction && self.is_withheld()), "a plan that does not apply was spoken: {bytes}");
            if self.plan.chains[mark.topic].is_voided(mark) {
                assert!(mark.source != Source::Title, "a voided title left: {mark} in {bytes}");
                panic!("voided words, or those of a later step, left: {mark} in {bytes}");
            }
        }
    }

    /// Checks words that are to be said aloud or shown, whatever the device may read.
    pub(super) fn screen_speech(&self, speech: &str) {
        let has_the_note = marks(speech).any(|mark| mark.topic == INTERNAL) || speech.contains("hush");
        assert!(!has_the_note, "an internal note was given to be spoken: {speech}");
        for topic in SPEAKABLE {
            let chain = &self.plan.chains[topic];
            let mut titles = chain.versions.iter().filter_map(|version| version.words.title);
            let is_voided = chain.head() > 0 && titles.all(|title| chain.is_voided(title));
            let is_spoken = is_voided && speech.contains(TOPICS[topic]);
            let is_excused = || self.damage.excuses(TOPICS[topic], "new words were named by their topic's id");
            assert!(!is_spoken || is_excused(), "a voided topic's id was spoken: {speech}");
        }
    }

    pub(super) fn is_current(&self, mark: Mark) -> bool {
        self.plan.chains[mark.topic].words().has(mark)
    }

    pub(super) fn only_current(&self, speech: &str) {
        self.screen_speech(speech);
        assert!(marks(speech).all(|mark| self.is_current(mark)), "old words were offered as current: {speech}");
    }

    /// `speech` holds the head's words, whole and in order, and no others.
    pub(super) fn says_the_head(&self, topic: Topic, speech: &str) {
        self.only_current(speech);
        let said = marks(speech).filter(|mark| mark.source == Source::Words);
        assert!(said.eq(self.plan.chains[topic].words().body()), "these are not the head's words: {speech}");
    }
}
