//! Whoever is misled has an open item, due in time. A correction that waits for a device is not
//! enough, since the device may never ask, or may speak to an empty room.

use super::{Judge, MINUTE, PATIENT, SPEAKABLE, Status, TOPICS, Topic};

/// A deadline may have been set by a clock that was this far ahead.
const CLOCK_ERROR: i64 = 10 * MINUTE;

/// An open item, as staff see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: String,
    pub reason: String,
    pub domain: String,
    pub topic: Option<Topic>,
    pub version: usize,
    pub listener: Option<usize>,
    pub due: i64,
    /// A call for help's.
    pub words: String,
    /// A sheet's number, and a line of it.
    pub cross_out: Option<(usize, usize)>,
    /// It says why the telephone has not reached him.
    pub has_trouble: bool,
}

impl Judge {
    pub fn check_items(&mut self, items: &[Item]) {
        // What this list lacks is put down to damage only in this list, which may be from a copy of the object.
        let excused_before = *self.damage.excused.borrow();
        // While the plan is not spoken, one item about the whole of it stands for the patient's.
        let is_followed = |person: &usize| match self.life.status {
            Status::Active => true,
            Status::Died => false,
            Status::Paused | Status::Closed | Status::Returned => *person != PATIENT && !self.life.was_thought_dead,
        };
        for person in (0..self.people.len()).filter(is_followed) {
            SPEAKABLE.for_each(|topic| self.check_person(items, person, topic));
        }
        if !self.is_withheld() {
            self.check_reviews(items);
        }
        self.check_paper(items);
        self.check_life(items);
        self.check_pleas(items);
        let is_reported = items.iter().any(|item| item.reason == "integrity");
        assert!(self.damage.is_any() || !is_reported, "sound storage was reported as damaged: {items:#?}");
        if let Some(what) = self.damage.excused.replace(excused_before) {
            assert!(is_reported, "damage was met, and nobody was told: {what}");
        }
    }

    /// The item that asks staff to reach this person about this topic.
    pub(super) fn item_for<'a>(&self, items: &'a [Item], person: usize, topic: Topic) -> Option<&'a Item> {
        let is_theirs = |item: &&Item| match item.reason.as_str() {
            "change" => person == PATIENT,
            "carer" if person != PATIENT => {
                item.listener.is_some_and(|listener| self.listeners[listener].person == person)
            }
            _ => false,
        };
        items.iter().filter(|item| item.topic == Some(topic)).find(is_theirs)
    }

    fn check_person(&self, items: &[Item], person: usize, topic: Topic) {
        let (belief, item) = (self.belief(person, topic), self.item_for(items, person, topic));
        let mut own = self.listeners.iter().filter(|listener| listener.person == person && person != PATIENT);
        let owner = own.find(|listener| self.damage.touches(&listener.id)).map_or(TOPICS[topic], |own| &own.id);
        let (who, name) = (if person == PATIENT { "the patient" } else { "a carer" }, TOPICS[topic]);
        match (belief.deadline, item) {
            (Some(_), None) if self.damage.excuses(owner, "someone was misled with no item") => {}
            (Some(_), None) => {
                let chain = &self.plan.chains[topic];
                let Some(held) = belief.holds else {
                    panic!("{who} lacks an instruction, and no item is open: {name}")
                };
                let (held, head) = (chain.version(held).words, chain.words());
                panic!("{who} holds untrue words, and no item is open: {name} was {held:?}, and is {head:?}");
            }
            _ if self.damage.touches(owner) => {}
            (Some(deadline), Some(item)) => {
                let leeway = if self.alerts.clock_went_back { CLOCK_ERROR } else { 0 };
                assert!(item.due <= deadline + leeway, "an item is due too late: {item:?}, for {deadline}");
                let is_outdated = self.plan.chains[topic].outdates(item.version);
                assert!(!is_outdated, "an item asks staff to pass on old words: {item:?}");
            }
            (None, Some(_)) if self.may_be_taken_for_a_carer(person) => {}
            (None, Some(item)) => assert!(!belief.confirmed, "{who} has confirmed, and is still chased: {item:?}"),
            (None, None) => {}
        }
    }

    fn may_be_taken_for_a_carer(&self, person: usize) -> bool {
        self.listeners.iter().any(|listener| listener.person == person && self.damage.has_hit_twice(&listener.id))
    }

    fn check_reviews(&self, items: &[Item]) {
        for (topic, chain) in SPEAKABLE.zip(&self.plan.chains) {
            let Some(head) = chain.versions.last() else { continue };
            let is_due = head.words.state.is_live() && head.stale_after <= self.now;
            let is_listed = items.iter().any(|item| item.reason == "review" && item.topic == Some(topic));
            let is_missing = is_due && !is_listed && !self.damage.excuses(TOPICS[topic], "a review was lost");
            assert!(!is_missing, "a review date passed, and no item is open: {}", TOPICS[topic]);
        }
    }
}
