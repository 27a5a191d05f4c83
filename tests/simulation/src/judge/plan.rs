//! What is true: every version that clinicians wrote, and the steps and endings that their dates brought.

use super::{DAY, HOUR, Mark, Status, TOPICS, Topic};

/// The team's settings.
const REVIEW_PERIOD: i64 = 14 * DAY;
const CONFIRM_WITHIN: i64 = 4 * HOUR;
/// A step or an ending that falls in the night is not overdue before the morning.
const LONGEST_NIGHT: i64 = 11 * HOUR;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Active,
    Held,
    Withdrawn,
    EnteredInError,
    Ended,
}

impl State {
    pub fn name(self) -> &'static str {
        ["active", "held", "withdrawn", "entered_in_error", "ended"][self as usize]
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Active | Self::Held)
    }
}

/// Everything about a version that a person hears and could act on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Words {
    pub state: State,
    pub title: Option<Mark>,
    pub value: Option<Mark>,
    pub plain: Option<Mark>,
    pub precaution: Option<Mark>,
    pub clip: Option<Mark>,
    /// The stop date of an active instruction.
    pub until: Option<i64>,
    pub next_step: Option<i64>,
}

/// Words for later, each with its time, in order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steps {
    pub pending: [Option<(i64, Mark)>; 2],
    pub are_suspended: bool,
}

impl Steps {
    fn times(&self) -> impl Iterator<Item = i64> + use<> {
        self.pending.into_iter().flatten().map(|(at, _)| at)
    }

    fn next(&self) -> Option<i64> {
        self.times().next().filter(|_| !self.are_suspended)
    }
}

impl Words {
    /// One void is as good as another, whatever the topic is then called.
    fn differ_from(&self, other: &Self) -> bool {
        self != other && !(self.state == State::EnteredInError && other.state == State::EnteredInError)
    }

    /// The sentences, in the order in which they are said.
    pub fn body(&self) -> impl Iterator<Item = Mark> + use<> {
        [self.value, self.plain, self.precaution].into_iter().flatten()
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.title == Some(mark) || self.body().any(|own| own == mark)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Version {
    pub words: Words,
    pub authored_at: i64,
    pub stale_after: i64,
    pub ends_at: Option<i64>,
    pub steps: Steps,
    pub confirm_within: i64,
    /// Shared by the versions that were written as one act.
    pub act: Option<usize>,
    pub voided: bool,
    pub urgent: bool,
}

#[derive(Clone, Debug)]
pub struct Void {
    pub named: Option<usize>,
    pub exactly: bool,
    /// What the preview told the author would be voided.
    pub shown: Vec<usize>,
    pub stays_in_force: bool,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// With no title, the topic keeps the one that it has.
    Words(Words),
    Reaffirm,
    Void(Void),
}

#[derive(Clone, Debug)]
pub struct Write {
    pub topic: Topic,
    pub change: Change,
    pub flips_audience: bool,
    pub expected: Option<usize>,
    pub authored_at: Option<i64>,
    pub stale_after: Option<i64>,
    /// Left out, removed or set.
    pub ends_at: Option<Option<i64>>,
    /// With none pending, it is sent as `null`.
    pub steps: Option<Steps>,
    pub confirm_within: Option<i64>,
    pub urgent: bool,
}

/// Whether the server can read a head. If not, it cannot hold a write against the head's dates or steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Legible {
    Yes,
    No,
}

#[derive(Default)]
pub struct Chain {
    pub versions: Vec<Version>,
    /// The first version of the unbroken run that has the head's words.
    pub changed: usize,
}

impl Chain {
    pub fn head(&self) -> usize {
        self.versions.len()
    }

    pub fn version(&self, number: usize) -> &Version {
        let found = number.checked_sub(1).and_then(|index| self.versions.get(index));
        found.unwrap_or_else(|| panic!("a version was named that nobody wrote: {number}"))
    }

    pub fn latest(&self) -> &Version {
        self.version(self.head())
    }

    pub fn words(&self) -> Words {
        self.latest().words
    }

    pub fn is_in_force(&self) -> bool {
        self.versions.last().is_some_and(|last| last.words.state.is_live())
    }

    /// Whether the author of the latest change wanted it told at any hour, and nothing has been written since.
    pub fn is_urgent(&self) -> bool {
        self.changed == self.head() && self.latest().urgent
    }

    pub fn was_ever_urgent(&self) -> bool {
        self.versions.iter().any(|version| version.urgent)
    }

    /// The longest time to confirm that any author of the present words has allowed.
    pub fn longest_wait(&self) -> i64 {
        self.versions[self.changed - 1..].iter().map(|version| version.confirm_within).max().unwrap_or_default()
    }

    /// Whether someone who holds this version would be wrong.
    pub fn outdates(&self, number: usize) -> bool {
        self.version(number).words.differ_from(&self.words())
    }

    /// Words and titles are gone once every instruction that had them is voided.
    pub fn is_voided(&self, mark: Mark) -> bool {
        let stands = |version: &&Version| !version.voided && version.words.state != State::EnteredInError;
        !self.versions.iter().filter(stands).any(|version| version.words.has(mark))
    }

    /// Whether a voided version brought this title in. Later ones may only have inherited it.
    pub fn came_with_a_void(&self, title: Mark) -> bool {
        let has_it = |number: usize| number > 0 && self.version(number).words.title == Some(title);
        (1..=self.head()).any(|number| self.version(number).voided && has_it(number) && !has_it(number - 1))
    }

    /// The version that the API makes of this write, or `None` if it must be refused.
    pub fn rule_on(&self, write: &Write, now: i64, head: Legible, status: Status) -> Option<Version> {
        let last = self.versions.last();
        let pending = last.and_then(|last| last.ends_at).filter(|_| head == Legible::Yes);
        let inherited = last.and_then(|last| last.words.title);
        let (words, keeps_its_date) = match (&write.change, last) {
            (Change::Words(words), _) => {
                (Words { title: words.title.or(inherited), ..*words }, words.state == State::Held)
            }
            (Change::Reaffirm, Some(last)) if last.words.state.is_live() => (last.words, true),
            (Change::Void(void), Some(last)) if void.stays_in_force => (last.words, true),
            (Change::Void(_), Some(_)) => (Words { state: State::EnteredInError, ..Words::default() }, false),
            _ => return None,
        };
        let active = words.state == State::Active;
        let ends_at = write.ends_at.unwrap_or(pending.filter(|_| keeps_its_date));
        let loses_a_date = active && !keeps_its_date && pending.is_some() && write.ends_at.is_none();
        let is_older = write.authored_at.zip(last).is_some_and(|(at, last)| at < last.authored_at);
        let carried = last.filter(|_| words.state.is_live()).map(|last| last.steps).unwrap_or_default();
        let loses_steps = active && !keeps_its_date && carried.times().next().is_some() && write.steps.is_none();
        let is_ill_timed = |at| at <= now || ends_at.is_some_and(|date| date <= at);
        let has_a_bad_step = write.steps.is_some_and(|steps| steps.times().any(is_ill_timed));
        let mut steps = write.steps.unwrap_or(carried);
        steps.are_suspended |= !active;
        // The clock does not outrank a clinician who says what is to become of the stop date.
        let overrules_the_clock = write.ends_at.is_some() && last.is_some_and(|last| last.words.state == State::Ended);
        let is_up_to_date = |seen| seen == self.head() || (overrules_the_clock && seen + 1 == self.head());
        let is_carried = matches!(&write.change, Change::Void(void) if void.stays_in_force);
        // After a death stop dates do not pass, and a mistake in the history can still be voided.
        let may_be_past_its_date = is_carried && status == Status::Died;
        if write.flips_audience
            || !write.expected.is_none_or(is_up_to_date)
            || (last.is_none() && !active)
            || (!may_be_past_its_date && ends_at.is_some_and(|date| date <= now))
            || has_a_bad_step
            || write.authored_at.is_some_and(|at| at > now)
            || loses_a_date
            || (head == Legible::Yes && (loses_steps || is_older))
        {
            return None;
        }
        // An ending that a void carries along is still the clock's, and outranks no clinician.
        let ending = last.filter(|last| is_carried && last.words.state == State::Ended);
        let authored_at = ending.map(|last| last.authored_at).or(write.authored_at).unwrap_or(now);
        let kept_review = last.filter(|_| is_carried).map(|last| last.stale_after);
        Some(Version {
            words: Words { until: ends_at.filter(|_| active), next_step: steps.next(), ..words },
            steps,
            act: None,
            authored_at,
            stale_after: kept_review.or(write.stale_after).unwrap_or(authored_at + REVIEW_PERIOD),
            ends_at,
            confirm_within: write.confirm_within.unwrap_or(CONFIRM_WITHIN),
            voided: false,
            urgent: write.urgent,
        })
    }

    /// The version that a stop date or a step has brought, if one has come.
    pub fn due(&self, now: i64) -> Option<Version> {
        let last = &Version { urgent: false, ..*self.versions.last()? };
        let confirm_within = last.confirm_within + LONGEST_NIGHT;
        let untold = Words { title: last.words.title, ..Words::default() };
        if last.ends_at.is_some_and(|date| date <= now) {
            let words = Words { state: State::Ended, ..untold };
            return Some(Version { words, ends_at: None, steps: Steps::default(), confirm_within, act: None, ..*last });
        }
        last.steps.next()?;
        let (authored_at, value) = last.steps.pending.into_iter().flatten().rfind(|(at, _)| *at <= now)?;
        let pending = last.steps.pending.map(|step| step.filter(|(at, _)| *at > now));
        let steps = Steps { pending, are_suspended: false };
        let words = Words { value: Some(value), until: last.ends_at, next_step: steps.next(), ..untold };
        Some(Version { words, authored_at, steps, confirm_within, act: None, ..*last })
    }

    /// Checks that a preview lists what its author named, and that an exact void takes no more.
    pub fn check_preview(&self, void: &Void) {
        let named = void.named.unwrap_or(self.head());
        let is_listed = void.shown.contains(&named) || self.version(named).voided;
        assert!(is_listed, "a void leaves out the version that it names: {void:?}");
        if void.exactly {
            assert!(void.shown.iter().all(|shown| *shown == named), "an exact void takes more: {void:?}");
            let spares_the_head = self.version(named).words.value != self.words().value;
            let is_in_force = self.words().state.is_live();
            assert!(void.stays_in_force || !spares_the_head || !is_in_force, "right words go out of force: {void:?}");
        }
        assert!(!(void.stays_in_force && void.shown.contains(&self.head())), "voided words stay in force: {void:?}");
    }
}

#[derive(Default)]
pub struct Plan {
    pub chains: [Chain; TOPICS.len()],
    /// The topic and number of each new version, until the streams have been told to expect it.
    pub events: Vec<(Topic, usize)>,
    /// The plan is spoken again, and the streams have not yet been told to expect that.
    pub has_resumed: bool,
}

impl Plan {
    /// Returns whether the words are new.
    pub fn append(&mut self, topic: Topic, version: Version) -> bool {
        let chain = &mut self.chains[topic];
        let is_new = chain.versions.last().is_none_or(|last| last.words.differ_from(&version.words));
        chain.versions.push(version);
        if is_new {
            chain.changed = chain.head();
        }
        self.events.push((topic, chain.head()));
        is_new
    }
}
