//! Damage stays where it is. A row that cannot be read excuses only the topic, listener or item
//! that it belongs to, and only if the team then gets an `integrity` item.

use std::cell::RefCell;

use super::{TOPICS, Topic};

#[derive(Default)]
pub struct Damage {
    /// The ids that the damaged rows of the patient's object belong to.
    owners: Vec<String>,
    /// Whether a row there belongs to no topic, such as the stored answer to a write.
    elsewhere: bool,
    /// The ids that the damaged rows of the team's object belong to.
    pub at_the_team: Vec<String>,
    /// The first thing that went wrong and was put down to damage.
    pub excused: RefCell<Option<&'static str>>,
}

impl Damage {
    /// `ids` are the short texts in the row. A row that names a topic is no listener's as a whole.
    pub fn record(&mut self, mut ids: Vec<String>, is_a_listener: impl Fn(&str) -> bool) {
        if ids.iter().any(|id| TOPICS.contains(&id.as_str())) {
            ids.retain(|id| !is_a_listener(id));
        } else {
            self.elsewhere = true;
        }
        self.owners.extend(ids);
    }

    pub fn is_any(&self) -> bool {
        self.elsewhere || !self.owners.is_empty()
    }

    pub fn is_elsewhere(&self) -> bool {
        self.elsewhere
    }

    pub fn touches(&self, id: &str) -> bool {
        self.owners.iter().any(|owner| owner.contains(id))
    }

    /// Whose a listener or a topic is can be read in two places, so it takes two faults to lose that.
    pub fn has_hit_twice(&self, id: &str) -> bool {
        self.owners.iter().filter(|owner| owner.contains(id)).count() > 1
    }

    pub fn touches_topic(&self, topic: Topic) -> bool {
        self.touches(TOPICS[topic])
    }

    /// Whether damage to `id` can explain `what`.
    pub fn excuses(&self, id: &str, what: &'static str) -> bool {
        self.excuse_if(self.touches(id), what)
    }

    /// Whether damage that belongs to no topic can explain `what`.
    pub fn elsewhere_excuses(&self, what: &'static str) -> bool {
        self.excuse_if(self.elsewhere, what)
    }

    fn excuse_if(&self, is_damaged: bool, what: &'static str) -> bool {
        if is_damaged {
            self.excused.borrow_mut().get_or_insert(what);
        }
        is_damaged
    }
}
