//! Which medicines a clinician's words name. Each comes back once, as it was written but in lower case.

use std::cell::LazyCell;

use super::infer::{self, Passage};
use super::lexicon::Role;
use super::units::Unit;
use crate::kind::Kind;

/// A passage's medicine.
#[derive(Clone, Copy)]
struct Named<'a>(&'a Passage, &'a Unit);

impl Named<'_> {
    fn name(self) -> String {
        self.1.written(&self.0.words)
    }

    /// Xarelto is the same as rivaroxaban.
    fn is_same_as(self, other: Named) -> bool {
        self.1.senses.iter().any(|sense| other.1.is(*sense)) || self.name() == other.name()
    }
}

fn distinct<'a>(passage: &'a Passage, units: impl IntoIterator<Item = &'a Unit>) -> Vec<Named<'a>> {
    let mut all: Vec<Named> = Vec::new();
    for named in units.into_iter().filter(|unit| unit.role == Role::Medicine).map(|unit| Named(passage, unit)) {
        if !all.iter().any(|earlier| earlier.is_same_as(named)) {
            all.push(named);
        }
    }
    all
}

pub fn medicines_named(text: &str) -> Vec<String> {
    let passage = Passage::of(text);
    distinct(&passage, &passage.units).into_iter().map(Named::name).collect()
}

/// The medicines that an instruction says to take, without those that it only mentions.
pub fn medicines_to_take(value: &str) -> Vec<String> {
    to_take(&Passage::of(value))
}

fn to_take(value: &Passage) -> Vec<String> {
    distinct(value, infer::medicines_to_take(value)).into_iter().map(Named::name).collect()
}

/// A medicine that `text` is about, if its `title` names some other.
pub fn medicine_other_than(title: &str, text: &str) -> Option<String> {
    let title = Passage::of(title);
    let titled = distinct(&title, &title.units);
    if titled.is_empty() {
        return None;
    }
    let text = Passage::of(text);
    let is_other = |named: &Named| !titled.iter().any(|titled| titled.is_same_as(*named));
    let opening = distinct(&text, text.opening());
    let to_take = distinct(&text, infer::medicines_to_take(&text));
    let to_take_first =
        to_take.into_iter().filter(|named| opening.iter().any(|first| first.is_same_as(*named))).find(is_other);
    let in_its_place = opening.first().copied().filter(|_| opening.iter().all(is_other));
    to_take_first.or(in_its_place).map(Named::name)
}

/// [`medicines_to_take`] for a topic that [`is_medicine`], with each text read only once. `None` for any other topic.
pub fn as_a_medicine(kind: Option<Kind>, title: &str, value: &str) -> Option<Vec<String>> {
    let value = LazyCell::new(|| Passage::of(value));
    (kind_of(kind, title, &value) == Kind::Medicine).then(|| to_take(&value))
}

/// Whether a topic is a medicine to take: by its `kind`, or if it has none by its words.
pub fn is_medicine(kind: Option<Kind>, title: &str, value: &str) -> bool {
    kind_of(kind, title, &LazyCell::new(|| Passage::of(value))) == Kind::Medicine
}

/// The words are read only if they are needed.
fn kind_of(kind: Option<Kind>, title: &str, value: &LazyCell<Passage, impl FnOnce() -> Passage>) -> Kind {
    kind.unwrap_or_else(|| infer::kind(&Passage::of(title), value))
}
