//! Works out what a patient's words ask of his plan. It only ever chooses among a clinician's topics, and danger comes
//! before everything else.
//!
//! Each topic is read once into a [`Profile`]. [`understand`] then takes a question and the profiles to a [`Meaning`].
//! What it knows of medicines, care and emergencies is in `data/questions`, and `docs/answers.md` explains the method.

mod asks;
mod choose;
mod danger;
mod evidence;
mod fit;
mod grammar;
mod infer;
mod lexicon;
mod lists;
mod medicines;
mod misheard;
mod profile;
mod question;
mod rank;
mod somebody_else;
mod sounds;
mod spelling;
#[cfg(test)]
mod tests;
mod trouble;
mod units;
mod words;

use choose::Choice;
use grammar::Mood;
use lexicon::{Role, Term};
pub use lists::{List, Listed};
pub(crate) use medicines::as_a_medicine;
pub use medicines::{is_medicine, medicine_other_than, medicines_named, medicines_to_take};
pub use profile::Profile;
use question::Question;
use rank::Ranking;
use sounds::Ear;

use crate::kind::{Kind, TimeOfDay};
use crate::record::State;

/// A longer question is not answered, since its end could change its meaning. Its start is still read for danger.
pub const MAX_QUESTION_CHARS: usize = 1000;

/// One topic of a plan. Words that it does not have are empty.
#[derive(Clone, Copy, Default)]
pub struct Topic<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub value: &'a str,
    pub plain: &'a str,
    pub precaution: &'a str,
    pub state: State,
    pub kind: Option<Kind>,
    pub times: &'a [TimeOfDay],
    pub aliases: &'a [String],
}

/// What a question was taken to mean. Each number is a position in the plan, and the best comes first.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// An emergency is happening.
    Emergency {
        warnings: Vec<usize>,
    },
    /// An emergency is only asked about.
    WhatIf {
        topics: Vec<usize>,
    },
    /// Something is wrong. The topics, if there are any, speak of that very thing.
    Problem {
        topics: Vec<usize>,
    },
    Topics {
        topics: Vec<usize>,
        /// A medicine that was asked about as well, and is not in the plan.
        missing: Option<String>,
        caution: Caution,
    },
    List(List),
    WhatChanged,
    /// The rest of the last list.
    GoOn,
    /// It was understood, and no topic is about it.
    NotInPlan {
        medicine: Option<String>,
        near: Vec<usize>,
    },
    NotUnderstood {
        near: Vec<usize>,
    },
}

/// Where an answer also gives the emergency number, in case the words were an emergency that no list has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caution {
    /// They only ask.
    None,
    /// They ask, and also tell of something.
    Last,
    /// They only tell.
    First,
}

/// What `text` asks of `plan`: a topic's id or title, or anything that a patient might say.
pub fn understand(text: &str, plan: &[&Profile]) -> Meaning {
    let text = text.trim();
    let start: String = text.chars().take(MAX_QUESTION_CHARS).collect();
    let mut question = Question::new(&start);
    let those = |wanted: &dyn Fn(&Profile) -> bool| -> Vec<usize> {
        plan.iter().enumerate().filter(|(_, topic)| wanted(topic)).map(|(at, _)| at).collect()
    };
    let by_id = those(&|topic| topic.id == text);
    if !question.signs.emergency.is_empty() {
        // A host that picks the topic `chest_pain` reports nothing, but a person may have said "collapsed".
        if !by_id.is_empty() && text.contains(['_', '-', '.']) {
            return Meaning::WhatIf { topics: by_id };
        }
        return Meaning::Emergency { warnings: choice(&question, &question.signs.emergency, plan).warnings() };
    }
    let is_in_force = |topic: &&&Profile| topic.state == State::Active;
    if plan.iter().filter(is_in_force).flat_map(|topic| &topic.emergencies).any(|sign| question.reports(sign))
        && by_id.is_empty()
        && !question.has_role(Role::Elsewhere)
    {
        return Meaning::Emergency { warnings: choice(&question, &question.signs.problem, plan).warnings() };
    }
    if start.len() < text.len() {
        return Meaning::NotUnderstood { near: Vec::new() };
    }

    let stems = profile::stems(&question.words);
    let by_title = those(&|topic| !text.is_empty() && topic.is_titled(text));
    let by_label = those(&|topic| !stems.is_empty() && topic.labels.contains(&stems));
    if let Some(topics) = [by_id, by_title, by_label].into_iter().find(|topics| !topics.is_empty()) {
        return Meaning::Topics { topics, missing: None, caution: question.caution() };
    }
    if question.grammar.goes_on() {
        return Meaning::GoOn;
    }
    let meaning = with_misheard_names(&mut question, plan);
    if question.has(lexicon::SOMEBODY_ELSE) { somebody_else::without_his_doses(meaning, plan) } else { meaning }
}

/// Listens for the plan's names, and listens harder if that finds nothing sure.
fn with_misheard_names(question: &mut Question, plan: &[&Profile]) -> Meaning {
    question.hear_names_of(plan, Ear::Plain);
    let meaning = in_own_words(question, plan);
    let found_nothing = matches!(meaning, Meaning::NotUnderstood { .. } | Meaning::NotInPlan { medicine: None, .. });
    let is_a_guess = matches!(meaning, Meaning::Topics { .. }) && !question.names_a_subject();
    if (found_nothing || is_a_guess) && question.hear_names_of(plan, Ear::Keen) {
        return in_own_words(question, plan);
    }
    meaning
}

/// Whether `text` describes an emergency, whatever the plan.
pub fn describes_an_emergency(text: &str) -> bool {
    matches!(understand(text, &[]), Meaning::Emergency { .. })
}

/// Whether `text` says that something is so, or speaks of a symptom, and does not only ask.
pub fn tells_of_something(text: &str) -> bool {
    Question::new(text).caution() != Caution::None
}

fn choice<'a>(question: &'a Question, signs: &[Term], plan: &'a [&'a Profile]) -> Choice<'a> {
    Choice { question, ranking: Ranking::new(question, signs, plan) }
}

fn in_own_words(question: &Question, plan: &[&Profile]) -> Meaning {
    let signs = &question.signs;
    let complains = question.units.iter().any(|unit| question.is_complaint(unit));
    let is_about_care = !question.has_role(Role::Elsewhere) || complains;
    if question.hints_at_danger() {
        return Meaning::Emergency { warnings: choice(question, &signs.problem, plan).warnings() };
    }
    if is_about_care && (complains || !signs.problem.is_empty() || question.reports_inability()) {
        let choice = choice(question, &signs.problem, plan);
        if choice.is_urgent_by_the_plan() {
            return Meaning::Emergency { warnings: choice.warnings() };
        }
        return Meaning::Problem { topics: choice.for_a_problem() };
    }
    // "When does the catheter come out" supposes no accident.
    let asks_for_a_date = question.has(lexicon::WHEN) && !question.grammar.has(Mood::Supposed);
    if !signs.supposed.is_empty() && !asks_for_a_date {
        return Meaning::WhatIf { topics: choice(question, &signs.supposed, plan).for_a_what_if() };
    }
    if lists::asks_what_changed(question) {
        return Meaning::WhatChanged;
    }
    // A list gives no emergency number, so "she took all her tablets" must not pass for one.
    match List::asked_by(question).filter(|_| !question.is_worrying()) {
        Some(list) => Meaning::List(list),
        None => choice(question, &signs.lesser_supposed, plan).answer(),
    }
}
