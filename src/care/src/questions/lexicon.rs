//! The word lists of `data/questions`, as the build script compiled them. Nothing here is parsed or built at run time.

use std::ops::{Range, RangeInclusive};

use super::words::{Pause, Word};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// A line for each phrase, in order: its stems, a tab, and the terms that it stands for.
static PHRASES: &str = include_str!(concat!(env!("OUT_DIR"), "/phrases.txt"));

/// A row of a list: a concept, a cue, or a part of a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(u16);

/// The sections of `words.txt` and `medicines.txt`, which explain them. The later one wins where a word has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Filler,
    /// On no list.
    Unknown,
    Detail,
    Time,
    Body,
    BroadSubject,
    Subject,
    Symptom,
    MedicineClass,
    Medicine,
    Elsewhere,
}

pub struct Concept {
    pub role: Role,
    /// Whether people also raise it with an assistant for reasons other than their care.
    pub is_everyday: bool,
    broader: &'static [(Term, i32)],
    pub see_also: &'static [Term],
    /// For a medicine, its names with commas between them.
    pub names: &'static str,
}

/// The sections of `grammar.txt`, which explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Asks,
    AsksFirst,
    PicksOut,
    Tells,
    Reports,
    Supposes,
    SupposesFirst,
    SupposesInAQuestion,
    Pleads,
    Joins,
    SetsTheScene,
    Denies,
    LongAgo,
    AsksLeave,
    SeeksAdvice,
    SeeksAdviceLast,
    SeeksARemedy,
    Commands,
    MeansNothing,
    GoesOn,
    Pleasantries,
}

/// A row of `signs.txt`, which explains it.
pub struct Sign {
    pub level: Level,
    pub about: &'static [Term],
    pub parts: &'static [(Link, Part)],
    pub unless: Part,
}

/// A row of `hints.txt`, which explains it.
pub struct Hint {
    pub points: i32,
    /// Whether it names a part of a person or something wrong, and does not only say how bad that is.
    pub is_concrete: bool,
    pub words: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Always,
    Emergency,
    Problem,
}

/// Where a part of a sign must be, from the parts before it.
#[derive(Clone, Copy)]
pub enum Link {
    Near,
    After,
    Anywhere,
}

/// Alternatives, any one of which will do.
pub struct Part {
    pub terms: &'static [Term],
    pub numbers: &'static [RangeInclusive<f32>],
}

/// Some words that are on a list.
#[derive(Clone, Debug)]
pub struct Match {
    pub span: Range<usize>,
    pub term: Term,
}

/// The terms of some matches, as a set that is quick to ask.
pub struct Terms(Vec<bool>);

impl Terms {
    pub fn of(matches: &[Match]) -> Self {
        let places = || matches.iter().map(|found| usize::from(found.term.0));
        let mut is_there = vec![false; places().max().map_or(0, |last| last.saturating_add(1))];
        for at in places() {
            is_there.get_mut(at).into_iter().for_each(|is_there| *is_there = true);
        }
        Self(is_there)
    }

    fn contains(&self, term: Term) -> bool {
        self.0.get(usize::from(term.0)) == Some(&true)
    }
}

impl Part {
    /// A part that a number would satisfy always may be.
    pub fn may_be_among(&self, said: &Terms) -> bool {
        !self.numbers.is_empty() || self.terms.iter().any(|term| said.contains(*term))
    }
}

impl Term {
    pub fn concept(self) -> Option<&'static Concept> {
        CONCEPTS.get(usize::from(self.0))
    }

    pub fn cue(self) -> Option<Cue> {
        CUES.get(usize::from(self.0).checked_sub(CONCEPTS.len())?).copied()
    }

    pub fn role(self) -> Role {
        self.concept().map_or(Role::Unknown, |concept| concept.role)
    }

    pub fn see_also(self) -> &'static [Term] {
        self.concept().map_or(&[], |concept| concept.see_also)
    }

    /// What it is a kind of, what those are kinds of, and so on, each with its distance.
    pub fn broader(self) -> impl Iterator<Item = (Term, i32)> {
        self.concept().map_or(&[][..], |concept| concept.broader).iter().copied()
    }

    /// Whether it is `other`, or a kind of it.
    pub fn is_a(self, other: Term) -> bool {
        self == other || self.broader().any(|(broader, _)| broader == other)
    }

    /// Whether its own row says that it is a kind of `other`.
    pub fn is_directly_a(self, other: Term) -> bool {
        self.broader().any(|broader| broader == (other, 1))
    }
}

/// Every medicine, with its names.
pub fn medicines() -> impl Iterator<Item = (Term, &'static str)> {
    let concepts = (0..=u16::MAX).map(Term).zip(CONCEPTS);
    concepts.filter(|(_, concept)| concept.role == Role::Medicine).map(|(term, concept)| (term, concept.names))
}

/// Every run of words that is on a list, by where it starts. Runs overlap, but none reaches across punctuation.
pub fn matches(words: &[Word]) -> Vec<Match> {
    let mut found = Vec::new();
    let mut phrase = String::new();
    for start in 0..words.len() {
        phrase.clear();
        let mut lines = PHRASES;
        for (at, word) in words.iter().enumerate().skip(start) {
            if at > start && word.pause != Pause::None {
                break;
            }
            phrase.push_str(&word.stem);
            lines = from_first_not_before(lines, &phrase);
            if let Some(rest) = lines.strip_prefix(&phrase).and_then(|rest| rest.strip_prefix('\t')) {
                let (terms, after) = rest.split_once('\n').unwrap_or_default();
                let terms = terms.split(' ').filter_map(|number| number.parse().ok());
                found.extend(terms.map(|term| Match { span: start..at.saturating_add(1), term: Term(term) }));
                lines = after;
            }
            phrase.push(' ');
            if !lines.starts_with(&phrase) {
                break;
            }
        }
    }
    found
}

/// A binary search of sorted lines.
fn from_first_not_before(lines: &'static str, phrase: &str) -> &'static str {
    let bytes = lines.as_bytes();
    let (mut low, mut high) = (0, bytes.len());
    while low < high {
        let middle = low.midpoint(high);
        let before = bytes.get(..middle).unwrap_or_default();
        let start = before.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end.saturating_add(1));
        if bytes.get(start..).unwrap_or_default() < phrase.as_bytes() {
            low = middle.saturating_add(1);
        } else {
            high = start;
        }
    }
    lines.get(low..).unwrap_or_default()
}
