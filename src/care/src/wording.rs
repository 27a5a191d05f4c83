//! The wording check and the glossary. Neither changes a clinician's words, and a warning never blocks a write.
//!
//! The tables, with their sources, are `data/wording.txt` and `data/glossary.txt`.

mod numbers;
mod periods;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokens::{Kind, Token};

use crate::questions;

pub(crate) const MAX_WARNINGS: usize = 20;
const MAX_QUOTED: usize = 40;

/// Something in an instruction that is misheard or ambiguous aloud.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    /// The words at fault, as they were written.
    pub text: String,
    /// What can go wrong.
    pub message: String,
    /// What to write instead. It is advice to the author, and is never applied automatically.
    pub suggestion: String,
}

impl Warning {
    pub(crate) fn new(text: &str, why: &str, suggestion: impl Into<String>) -> Self {
        let text: String = text.chars().take(MAX_QUOTED).collect();
        Self { message: format!("“{text}” {why}."), text, suggestion: suggestion.into() }
    }
}

struct Rule {
    spelling: Vec<Token<'static>>,
    when: &'static str,
    why: &'static str,
    suggestion: &'static str,
}

/// By the key of their first token, and then in the order of the table.
static RULES: LazyLock<BTreeMap<String, Vec<Rule>>> = LazyLock::new(|| {
    let mut rules: BTreeMap<String, Vec<Rule>> = BTreeMap::new();
    for [spellings, when, why, suggestion] in rows(include_str!("../data/wording.txt")) {
        for spelling in spellings.split(", ").map(tokens::split) {
            let first = spelling.first().map(|token| token.key.clone()).unwrap_or_default();
            rules.entry(first).or_default().push(Rule { spelling, when, why, suggestion });
        }
    }
    rules
});

static GLOSSARY: LazyLock<Vec<[&str; 2]>> = LazyLock::new(|| rows(include_str!("../data/glossary.txt")).collect());

fn rows<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split('|').map(str::trim).collect::<Vec<_>>().try_into().ok())
}

impl Rule {
    /// The tokens at the start of `rest` that this rule is about.
    fn fit<'t, 'a>(&self, before: Option<&Token>, rest: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
        let found = rest.get(..self.spelling.len())?;
        let fits = self.spelling.iter().zip(found).all(|(wanted, token)| wanted.key == token.key)
            && match self.when {
                "capitals" => found.iter().all(|t| t.text.contains('.') || !t.text.contains(char::is_lowercase)),
                "number" => before.is_some_and(|token| token.kind == Kind::Number),
                _ => true,
            };
        fits.then_some(found)
    }
}

/// The first 20 distinct warnings about `text`, in reading order.
pub fn check(text: &str) -> Vec<Warning> {
    let tokens = tokens::split(text);
    let mut warnings: Vec<Warning> = Vec::new();
    let (mut before, mut rest) = (None, tokens.as_slice());
    while let [token, after @ ..] = rest {
        let mut rules = RULES.get(&token.key).into_iter().flatten();
        let (used, warning) = match rules.find_map(|rule| Some((rule, rule.fit(before, rest)?))) {
            Some((rule, found)) => {
                let warn = || Warning::new(tokens::span(text, found), rule.why, rule.suggestion);
                (found, (rule.when != "never").then(warn))
            }
            None => match numbers::range(text, before, rest).or_else(|| periods::check(text, before, rest)) {
                Some((found, warning)) => (found, Some(warning)),
                None => (std::slice::from_ref(token), numbers::check(token, after.first())),
            },
        };
        warnings.extend(warning.filter(|new| !warnings.iter().any(|old| old.text.eq_ignore_ascii_case(&new.text))));
        if warnings.len() == MAX_WARNINGS {
            break;
        }
        (before, rest) = (used.last(), rest.get(used.len()..).unwrap_or_default());
    }
    warnings
}

/// [`check`], after a warning if `text` is about another medicine than the one that its `title` names.
pub fn check_titled(title: &str, text: &str) -> Vec<Warning> {
    let other = questions::medicine_other_than(title, text).map(|name| {
        let suggestion = "a new topic for that medicine, or a title that names it";
        Warning::new(&name, "is not the medicine that the title names, and the patient hears both", suggestion)
    });
    other.into_iter().chain(check(text)).take(MAX_WARNINGS).collect()
}

/// The plain meaning of a value that is one of the glossary's phrases and nothing else: one more word can reverse it.
pub fn gloss(value: &str) -> Option<&'static str> {
    let value = value.trim();
    let value = value.strip_suffix('.').unwrap_or(value);
    let listed = |phrases: &str| phrases.split(", ").any(|phrase| phrase.eq_ignore_ascii_case(value));
    GLOSSARY.iter().find(|[phrases, _]| listed(phrases)).map(|[_, meaning]| *meaning)
}
