//! Finds the signs of `data/questions/signs.txt` in a question, and says whether they are happening now.
//!
//! A sign counts as happening unless the words clearly say otherwise: it is denied, long past, supposed or asked about.
//! No list of signs is whole, so the lesser hints of `hints.txt` are added up as well.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::grammar::{Grammar, Mood};
use super::lexicon::{HINTS, Level, Link, Match, Part, Role, SIGNS, Sign, Term, Terms};
use super::words::{Word, overlap};

/// The most words between two parts of a sign, in either order.
const NEAR: usize = 5;
/// The most words between a part and one that must follow it.
const AFTER: usize = 2;
/// How far from a sign a word can cancel it.
const UNLESS: usize = 2;

/// Bounds the work on a question that says one thing a hundred times.
const MOST_WAYS: usize = 64;

type Span = Range<usize>;

/// What the signs in a question are about.
#[derive(Debug, Default)]
pub struct Signs {
    /// Emergencies that are happening.
    pub emergency: Vec<Term>,
    /// Emergencies that are only asked about or supposed.
    pub supposed: Vec<Term>,
    /// Lesser problems that are happening.
    pub problem: Vec<Term>,
    /// Lesser problems that are only asked about or supposed.
    pub lesser_supposed: Vec<Term>,
    /// Whether any sign is there at all, even denied or past.
    pub any: bool,
    /// The sum of the hints of danger.
    pub points: i32,
    /// Whether some hint says what is wrong or where. "It's not like me" only says how bad it is.
    pub is_concrete: bool,
}

pub struct Scan<'a> {
    pub words: &'a [Word],
    pub matches: &'a [Match],
    pub grammar: &'a Grammar,
}

fn gap(a: &Span, b: &Span) -> usize {
    a.start.max(b.start).saturating_sub(a.end.min(b.end))
}

fn whole(parts: &[Span]) -> Span {
    let start = parts.iter().map(|part| part.start).min().unwrap_or_default();
    start..parts.iter().map(|part| part.end).max().unwrap_or_default()
}

impl Scan<'_> {
    pub fn signs(&self) -> Signs {
        let hints = self.hints();
        let is_concrete = hints.keys().filter_map(|row| HINTS.get(*row)).any(|hint| hint.is_concrete);
        let mut signs = Signs { points: hints.values().sum(), is_concrete, ..Signs::default() };
        let said = Terms::of(self.matches);
        for sign in SIGNS.iter().filter(|sign| sign.parts.iter().all(|(_, part)| part.may_be_among(&said))) {
            for parts in self.occurrences(sign) {
                signs.any = true;
                let span = whole(&parts);
                if parts.iter().any(|part| self.is_denied(part, &parts)) || self.grammar.is_long_ago(span.start) {
                    continue;
                }
                let found = match (sign.level, self.is_happening(&parts)) {
                    (Level::Always, _) | (Level::Emergency, true) => &mut signs.emergency,
                    (Level::Emergency, false) => &mut signs.supposed,
                    (Level::Problem, true) => &mut signs.problem,
                    (Level::Problem, false) => &mut signs.lesser_supposed,
                };
                let new: Vec<Term> = sign.about.iter().copied().filter(|term| !found.contains(term)).collect();
                found.extend(new);
            }
        }
        signs
    }

    /// The points of each row of hints that is there. The longest phrase wins, so "blood pressure" is no bleeding.
    pub fn hints(&self) -> BTreeMap<usize, i32> {
        let mut found = Vec::new();
        for (row, hint) in HINTS.iter().enumerate() {
            found.extend(self.places(&hint.words).into_iter().map(|span| (span, row, hint.points)));
        }
        found.sort_by_key(|(span, ..)| Reverse(span.len()));
        let mut taken: Vec<Span> = Vec::new();
        let mut rows = BTreeMap::new();
        for (span, row, points) in found {
            let is_inside_a_name = self.matches.iter().any(|name| {
                let is_a_thing = matches!(name.term.role(), Role::Filler | Role::Subject | Role::MedicineClass);
                is_a_thing && name.span.len() > span.len() && overlap(&name.span, &span)
            });
            if is_inside_a_name || taken.iter().any(|other| *other != span && overlap(other, &span)) {
                continue;
            }
            if points < 0 || self.is_reported(&span) {
                rows.insert(row, points);
            }
            taken.push(span);
        }
        rows
    }

    /// "No bleeding" reports nothing, but "no air" does.
    fn is_reported(&self, span: &Span) -> bool {
        let is_symptom = self.matches.iter().any(|found| found.span == *span && found.term.role() == Role::Symptom);
        let is_over = (is_symptom && self.grammar.denies(span.start)) || self.grammar.is_long_ago(span.start);
        matches!(self.grammar.manner(span.start).mood, Mood::Told | Mood::Bare) && !is_over
    }

    fn places(&self, part: &Part) -> Vec<Span> {
        let phrases = self.matches.iter().filter(|found| part.terms.contains(&found.term));
        let mut places: Vec<Span> = phrases.map(|found| found.span.clone()).collect();
        for (at, word) in self.words.iter().enumerate() {
            if word.number.is_some_and(|number| part.numbers.iter().any(|range| range.contains(&number))) {
                places.push(at..at.saturating_add(1));
            }
        }
        places
    }

    /// Each way in which the sign is there, as the place of each of its parts.
    fn occurrences(&self, sign: &Sign) -> Vec<Vec<Span>> {
        let mut ways: Vec<Vec<Span>> = vec![Vec::new()];
        for (link, part) in sign.parts {
            let places = self.places(part);
            let mut longer = Vec::new();
            for way in &ways {
                let fitting = places.iter().filter(|place| self.fits(way, *link, place));
                longer.extend(fitting.map(|place| [way.as_slice(), std::slice::from_ref(place)].concat()));
            }
            longer.truncate(MOST_WAYS);
            ways = longer;
            if ways.is_empty() {
                return ways;
            }
        }
        let exceptions = self.places(&sign.unless);
        let is_excepted = |part: &Span| exceptions.iter().any(|exception| gap(exception, part) <= UNLESS);
        ways.retain(|way| !way.iter().any(is_excepted));
        ways
    }

    fn fits(&self, earlier: &[Span], link: Link, place: &Span) -> bool {
        let Some(last) = earlier.last() else { return true };
        let is_close = match link {
            Link::Near => gap(&whole(earlier), place) <= NEAR,
            Link::Anywhere => true,
            Link::After => place.start >= last.end && gap(last, place) <= AFTER,
        };
        is_close && !earlier.iter().any(|part| overlap(part, place))
    }

    /// "No chest pain", but not "not breathing", where the "not" is a part of the sign.
    fn is_denied(&self, part: &Span, parts: &[Span]) -> bool {
        self.grammar.denies(part.start) && !parts.iter().any(|other| other.end == part.start)
    }

    /// A question about "my chest pain" is about one that is there.
    fn is_happening(&self, parts: &[Span]) -> bool {
        let span = whole(parts);
        let mood = |at: usize| self.grammar.manner(at).mood;
        if mood(span.start) == Mood::Supposed || mood(span.end.saturating_sub(1)) == Mood::Supposed {
            return parts.iter().all(|part| mood(part.start) != Mood::Supposed);
        }
        let stem = |at: usize| self.words.get(at).map(|word| word.stem.as_str());
        let is_owned = self.words.get(span.start).is_some_and(|word| word.owned);
        let is_asked_about = matches!(span.start.checked_sub(1).and_then(stem), Some("about" | "for" | "with"))
            && span.start.checked_sub(2).and_then(stem) != Some("normal");
        parts.iter().all(|part| mood(part.start) != Mood::Asked) || (is_owned && is_asked_about)
    }
}
