//! A record is one version of an instruction: everything that is spoken or decides what is spoken, and so everything
//! that the chain covers. Later formats only ever add fields.

use live_resources::{Audience, Hash, Id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json;
use crate::kind::{Kind, TimeOfDay};
use crate::steps::Step;
use crate::text::{folded, one_line};
use crate::time::Time;

/// The scheme of speakable URIs; internal ones have `-internal` after it.
pub const SCHEME: &str = "care";
pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Active,
    Held,
    Withdrawn,
    EnteredInError,
    /// Only the server writes it, when `endsAt` passes.
    Ended,
    /// Never stored: how a head is reported when it fails its check, or awaits reaffirming after a restore.
    Unverified,
}

impl State {
    /// Whether the instruction is still in force or expected back, and so has dates that can pass.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Active | Self::Held)
    }
}

/// The owner of a verified key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    pub id: Id,
    pub label: String,
    /// It is a record system, and not a person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub integration: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClipDigest {
    pub mime_type: String,
    pub sha256: Hash,
    pub bytes: usize,
    /// The version beside which the audio is stored.
    pub stored_with: u32,
}

/// The version whose words a reaffirmation repeats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub version: u32,
    pub author_label: String,
    pub authored_at: Time,
    pub written_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub format: u32,
    pub patient: Id,
    pub domain: Id,
    pub version: u32,
    pub audience: Audience,
    pub state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plain: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precaution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<ClipDigest>,
    pub title: String,
    pub priority: f64,
    pub author_id: Id,
    pub author_label: String,
    pub authored_at: Time,
    pub written_at: Time,
    pub stale_after: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends_at: Option<Time>,
    /// Who set `ends_at`; the `ended` version is in their name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends_by: Option<Author>,
    pub confirm_within: u32,
    /// Its author wanted it followed up at once, at any hour.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub urgent: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub voids: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reaffirms: Option<Origin>,
    /// With `reaffirms`: the words were only carried over, by a void of older ones or a new alias. Nobody reviewed them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<TimeOfDay>,
    /// The version that moved these same words to other times of day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retimed: Option<u32>,
    /// Other names by which the patient may ask for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Steps>,
    /// The clock made it, from a step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub scheduled: bool,
    /// Shared by the versions that were written as one act, which are heard together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub act: Option<String>,
    /// Who gave the order that its author signed these words from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prescriber: Option<String>,
}

/// The words that are to follow a version's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    /// In order, and never empty.
    pub pending: Vec<Step>,
    /// Who set them; their versions are in this name.
    pub by: Author,
    /// None is taken until a clinician restates them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub suspended: bool,
}

/// Stands in for a title that was voided, and for the id that was made from it.
pub const VOIDED_TITLE: &str = "An entry made in error";
/// What new words are called after such a void, until their author gives them a title.
pub const UNTITLED: &str = "An instruction";

/// A title as it is heard, so that a change of case or spacing corrects nobody.
pub(crate) fn heard_as(title: &str) -> String {
    one_line(title).to_lowercase()
}

pub const DEFAULT_PRIORITY: f64 = 0.5;

/// What a domain is called until someone gives it a title.
pub fn default_title(domain: &Id) -> String {
    domain.as_str().replace(['_', '-', '.'], " ")
}

/// An id for a new topic, made from its title.
pub(crate) fn domain_for(title: &str, is_taken: impl Fn(&Id) -> bool) -> Id {
    const LONGEST_STEM: usize = 48;
    let folded = folded(title);
    let words: Vec<&str> = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String =
        if words.is_empty() { "topic".into() } else { words.join("_").chars().take(LONGEST_STEM).collect() };
    let numbered = (2..u32::MAX).map(|number| format!("{stem}_{number}"));
    let mut ids = std::iter::once(stem.clone()).chain(numbered).filter_map(|name| name.parse().ok());
    ids.find(|id| !is_taken(id)).unwrap_or_else(|| Id::reserved("topic"))
}

impl Record {
    /// All that is spoken of it but the title. People act on the stop date and the next step's, so those count. Its
    /// fingerprints are stored, so the text for a given record must never change.
    pub(crate) fn substance(&self) -> String {
        let clip = self.clip.as_ref().map(|clip| clip.sha256);
        let words = (self.state, &self.value, &self.plain, &self.precaution, clip, self.spoken_end());
        match (self.retimed, self.next_step_at()) {
            (None, None) => json::text(&words),
            later_parts => json::text(&(words, later_parts)),
        }
    }

    /// A held instruction keeps its stop date, but only an active one says it.
    pub fn spoken_end(&self) -> Option<Time> {
        self.ends_at.filter(|_| self.state == State::Active)
    }

    /// When the next step is taken, unless the steps are suspended.
    pub fn next_step_at(&self) -> Option<Time> {
        let running = self.steps.as_ref().filter(|steps| self.state == State::Active && !steps.suspended);
        running?.pending.first().map(|step| step.at)
    }

    /// When the clock next makes a version: at a step, or at the stop date.
    pub fn next_version_at(&self) -> Option<Time> {
        self.next_step_at().into_iter().chain(self.ends_at).min()
    }

    /// Whether a listener is told that it is past its review date. A warning or a number to call is never spoken as
    /// doubtful, since someone might then not act on it.
    pub fn is_doubtful(&self, now: Time) -> bool {
        self.is_stale(now) && !matches!(self.kind, Some(Kind::Warning | Kind::Contact))
    }

    /// Whether a clinician had these words before her when it was written.
    pub fn is_reviewed(&self) -> bool {
        !self.carried && !self.is_by_the_clock()
    }

    pub fn is_by_the_clock(&self) -> bool {
        self.scheduled || self.state == State::Ended
    }

    pub fn is_stale(&self, now: Time) -> bool {
        self.state.is_live() && self.stale_after <= now
    }

    /// The review date, the next step or the stop date, whichever comes first.
    pub fn next_date(&self) -> Time {
        self.next_version_at().map_or(self.stale_after, |next| next.min(self.stale_after))
    }

    /// Who last changed the words, and when. A reaffirmation is not a change.
    pub fn origin(&self) -> Origin {
        self.reaffirms.clone().unwrap_or_else(|| Origin {
            version: self.version,
            author_label: self.author_label.clone(),
            authored_at: self.authored_at,
            written_at: self.written_at,
        })
    }

    /// The value, the plain words and the precaution, as far as it has them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.value, &self.plain, &self.precaution].into_iter().flatten().map(String::as_str)
    }

    /// Whether this marks only older versions as errors, and not the one that it follows.
    pub fn voids_only_the_past(&self) -> bool {
        !self.voids.is_empty() && !self.voids.contains(&self.version.saturating_sub(1))
    }

    /// Whether a clinician looked at the words again, and said that they are still correct.
    pub fn is_confirmation(&self) -> bool {
        self.reaffirms.is_some() && !self.carried
    }

    /// The title that is part of its words. A void says only that there is no instruction, whatever it is called.
    /// The two stand-ins for a title are spoken alike.
    pub(crate) fn title_that_counts(&self) -> &str {
        match self.state {
            State::EnteredInError => "",
            _ if self.has_title() => &self.title,
            _ => UNTITLED,
        }
    }

    /// Whether its title may be used to name it.
    pub fn has_title(&self) -> bool {
        self.title != VOIDED_TITLE && self.title != UNTITLED
    }

    pub(crate) fn without_words(self) -> Self {
        Self {
            value: None,
            plain: None,
            precaution: None,
            clip: None,
            retimed: None,
            steps: None,
            prescriber: None,
            ..self
        }
    }
}
