//! Taking words back.
//!
//! A frightened person acts on the first clause, so the order is fixed: withdraw; name what the person was told; say
//! which part no longer holds; then the new words, with their author and age, their meaning and the precaution.

use live_resources::Speakable;

use super::instruction::{name, prescribed};
use super::words::{join, listed, quoted, topic, voiced, word_count};
use super::{Voice, WORD_BUDGET};
use crate::kind::TimeOfDay;
use crate::questions;
use crate::record::{Record, State, UNTITLED, VOIDED_TITLE, heard_as};

/// What a retraction takes back.
pub enum Withdrawn<'a> {
    Words(Speakable<&'a Record>),
    /// Voided words may be another patient's, and are never repeated.
    Voided,
    /// Voided words, in a record that has lost them and keeps only a title that is safe to say.
    VoidedUnder(Speakable<&'a Record>),
    Unreadable,
}

impl<'a> Withdrawn<'a> {
    fn words(&self) -> Option<&'a Record> {
        if let Self::Words(old) = self { Some(**old) } else { None }
    }

    fn record(&self) -> Option<&'a Record> {
        if let Self::Words(old) | Self::VoidedUnder(old) = self { Some(**old) } else { None }
    }

    fn was_voided(&self) -> bool {
        matches!(self, Self::Voided | Self::VoidedUnder(_))
    }
}

/// The first words of one change, or of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// The old words may be in the air, or are what was just asked for.
    Wait,
    /// The person asked about something else.
    BeforeAnAnswer,
    /// The person was given no old words.
    Update,
    Several(usize),
    /// Several, while the old words may be in the air.
    WaitForSeveral(usize),
}

impl Opening {
    pub fn words(self) -> String {
        match self {
            Self::Wait => "Wait — that has changed.".into(),
            Self::BeforeAnAnswer => "First, a correction.".into(),
            Self::Update => "There is an update to the care plan.".into(),
            Self::WaitForSeveral(count) => format!("Wait — your care plan has {count} changes."),
            Self::Several(count) => format!("Your care plan has {count} changes."),
        }
    }
}

/// Whether old words are said, or only named.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OldWords {
    Quoted,
    Named,
}

/// An old dose is never said aloud, since it could be the one number that stays in the ear.
fn is_medicine(record: &Record) -> bool {
    questions::is_medicine(record.kind, &record.title, record.value.as_deref().unwrap_or_default())
}

/// The medicines that it says to take. `None` unless it [`is_medicine`].
fn medicines(record: &Record) -> Option<Vec<String>> {
    questions::as_a_medicine(record.kind, &record.title, record.value.as_deref().unwrap_or_default())
}

/// What the person knows it as: its title, and for a medicine the names of its [`medicines`] too.
fn known_as(record: &Record, medicines: Option<&[String]>) -> Option<String> {
    let (title, medicines) = (name(record)?, medicines.unwrap_or_default());
    let title_is_enough = medicines.is_empty() || !questions::medicines_named(&title).is_empty();
    Some(if title_is_enough { title } else { format!("{title}, {},", listed(medicines, "and")) })
}

fn is_renamed(old: &Record, head: &Record) -> bool {
    head.has_title() && heard_as(&old.title) != heard_as(&head.title)
}

pub(super) fn time_of_day(time: &TimeOfDay) -> String {
    match time {
        TimeOfDay::Morning => "the morning",
        TimeOfDay::Midday => "midday",
        TimeOfDay::Evening => "the evening",
        TimeOfDay::Bedtime => "bedtime",
        TimeOfDay::AsNeeded => "when it is needed",
    }
    .into()
}

/// Which parts of an active instruction no longer hold, in an instruction that is still active.
fn lost_parts(old: &Record, head: &Record, old_words: OldWords) -> Vec<String> {
    let same_value = old.value == head.value;
    let may_quote = |words: &str| {
        old_words == OldWords::Quoted && !(is_medicine(old) && words.contains(|c: char| c.is_ascii_digit()))
    };
    let lost = |part: &str, old: &Option<String>, new: &Option<String>| {
        // New main words are heard whole, so there only a part that has gone without a successor needs naming.
        let words = old.as_deref().filter(|_| old != new && (same_value || new.is_none()))?;
        Some(match same_value && may_quote(words) {
            true => format!("This {part} no longer holds: {}", quoted(words)),
            false => format!("The {part} that came with it no longer holds."),
        })
    };
    let plain = lost("explanation", &old.plain, &head.plain).filter(|_| same_value);
    let moved_end = same_value && old.ends_at.is_some() && head.ends_at.is_some() && old.ends_at != head.ends_at;
    let parts = [
        lost("precaution", &old.precaution, &head.precaution),
        plain,
        (same_value && old.next_step_at().is_some() && old.next_step_at() != head.next_step_at() && !head.scheduled)
            .then(|| "The date that I gave for its next change no longer holds.".into()),
        moved_end.then(|| "Its end date has moved.".into()),
        (same_value
            && old.clip.is_some()
            && old.clip.as_ref().map(|clip| clip.sha256) != head.clip.as_ref().map(|clip| clip.sha256))
        .then(|| "The recording that came with it no longer holds.".into()),
        (same_value && old.retimed != head.retimed && !head.times.is_empty()).then(|| {
            format!("It is now listed for {}.", listed(&head.times.iter().map(time_of_day).collect::<Vec<_>>(), "and"))
        }),
    ];
    parts.into_iter().flatten().collect()
}

/// For the same words with more beside them: what is new.
fn gained_part(old: &Record, head: &Record) -> Option<String> {
    let parts = [
        (old.precaution.is_none() && head.precaution.is_some(), "a precaution"),
        (old.ends_at.is_none() && head.ends_at.is_some(), "an end date"),
        (old.next_step_at().is_none() && head.next_step_at().is_some(), "a planned change"),
        (old.plain.is_none() && head.plain.is_some(), "an explanation"),
        (old.clip.is_none() && head.clip.is_some(), "a recording"),
    ];
    let gained: Vec<String> = parts.into_iter().filter(|(is_new, _)| *is_new).map(|(_, part)| part.into()).collect();
    (old.value == head.value && !gained.is_empty()).then(|| format!("It now has {}.", listed(&gained, "and")))
}

impl Voice<'_> {
    /// The correction for a listener that was given other words. `said` words come before it in the same answer.
    pub fn retraction(&self, withdrawn: &Withdrawn<'_>, head: &Speakable<&Record>, said: usize) -> String {
        let opening = Opening::Wait.words();
        format!("{opening} {}", self.taken_back(withdrawn, head, said.saturating_add(word_count(&opening))))
    }

    /// The same, without its opening.
    pub fn taken_back(&self, withdrawn: &Withdrawn<'_>, head: &Speakable<&Record>, said: usize) -> String {
        // A host that shortens a long answer must not be left holding only the old words.
        let whole = self.correction(withdrawn, head, OldWords::Quoted);
        if said.saturating_add(word_count(&whole)) <= WORD_BUDGET {
            return whole;
        }
        self.correction(withdrawn, head, OldWords::Named)
    }

    fn correction(&self, withdrawn: &Withdrawn<'_>, head: &Record, old_words: OldWords) -> String {
        let told = withdrawn.record().unwrap_or(head);
        let told_to_take = medicines(told);
        let out_of_date = match known_as(told, told_to_take.as_deref()) {
            Some(about) => format!("What I told you about {about} is out of date."),
            None => format!("An instruction that I gave you, written {}, is out of date.", self.age(told.authored_at)),
        };
        let in_force =
            withdrawn.words().filter(|old| old.state == State::Active && head.state != State::EnteredInError);
        let says_old_value = |old: &&Record| {
            old_words == OldWords::Quoted && old.value != head.value && told_to_take.is_none() && !is_medicine(head)
        };
        let it_was = in_force.filter(says_old_value).and_then(|old| old.value.as_deref());
        let was_a_mistake = withdrawn.was_voided() && head.state != State::EnteredInError;
        let both_active = in_force.filter(|_| head.state == State::Active);
        let lost_its_end = both_active.is_some_and(|old| old.ends_at.is_some() && head.ends_at.is_none());
        join([
            Some(out_of_date),
            was_a_mistake.then(|| "It was put in your plan by mistake.".into()),
            it_was.map(|value| format!("It was: {}", quoted(value))),
            both_active.map(|old| lost_parts(old, head, old_words).join(" ")),
            both_active.and_then(|old| gained_part(old, head)),
            Some(self.news(told, head)),
            lost_its_end.then(|| "I have no end date for it now.".into()),
        ])
    }

    /// What stands in the place of the version that the person was `told`.
    fn news(&self, told: &Record, head: &Record) -> String {
        let origin = head.origin();
        let new_name = name(head).filter(|_| is_renamed(told, head));
        if head.state != State::Active {
            let missed_some = told.version.saturating_add(1) < origin.version;
            let instruction = match new_name {
                Some(about) => format!("The instruction about {about}"),
                None if missed_some && head.state != State::EnteredInError => "The latest instruction".into(),
                None => "That instruction".into(),
            };
            return self.out_of_force(head, &instruction);
        }
        // Someone who has the words that were reaffirmed is hearing of what came with the reaffirmation.
        let (author, age) = match told.version >= origin.version && told.version != head.version {
            true => (voiced(&head.author_label), self.age(head.authored_at)),
            false => (voiced(&origin.author_label), self.age(origin.authored_at)),
        };
        let changed = match new_name {
            None if head.scheduled => format!("It changed {age}, as {author} planned:"),
            Some(about) => format!("{author} changed it {age}, and it is now about {about}:"),
            None if told.version != head.version && told.value == head.value => {
                format!("{author} changed it {age}, and it now says:")
            }
            None => format!("{author} changed it {age}:"),
        };
        join([Some(changed), Some(self.advice(head)), prescribed(head), self.standing(head)])
    }

    /// The head, for someone who has other words on paper or from a call. If the head alone would leave those
    /// standing, it first says what no longer holds.
    pub fn replacing(&self, on_paper: &Withdrawn<'_>, head: &Speakable<&Record>) -> String {
        let other_name = on_paper
            .record()
            .filter(|old| is_renamed(old, head))
            .and_then(|old| known_as(old, medicines(old).as_deref()));
        let in_force = on_paper.words().filter(|old| old.state == State::Active && head.state == State::Active);
        let lost = in_force.map(|old| lost_parts(old, head, OldWords::Named)).unwrap_or_default();
        let before = match other_name {
            Some(about) => Some(format!("What the plan said about {about} is out of date.")),
            None if lost.is_empty() => None,
            None => name(head).map(|about| format!("What the plan said about {about} is out of date.")),
        };
        join([before, Some(lost.join(" ")), Some(self.say(head))])
    }

    /// The correction when the newer words cannot be trusted.
    pub fn unverified_retraction(&self, title: &str) -> String {
        format!("{} {}", Opening::Wait.words(), self.taken_back_unverified(title))
    }

    /// The same, without its opening.
    pub fn taken_back_unverified(&self, title: &str) -> String {
        let told = match title {
            VOIDED_TITLE | UNTITLED => "An instruction that I gave you".into(),
            title => format!("What I told you about {}", topic(title)),
        };
        format!("{told} is out of date, and I cannot confirm the new instruction. {}", self.call_the_team())
    }
}
