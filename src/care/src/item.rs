//! A worklist item, as a patient's object keeps it and reports it to the team's.
//!
//! A report carries an item's whole state and its revision, so one that comes twice or late changes nothing.

use std::collections::BTreeMap;

use live_resources::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::carrier::Trouble;
use crate::enrolment::{Identity, Listing};
use crate::time::{DAY, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Change,
    Carer,
    Review,
    NeedsHelp,
    Wording,
    Integrity,
    Telephone,
    /// The order behind a topic has changed in the record system, and a draft waits.
    Source,
}

impl Reason {
    /// The type of the webhook that is sent when an item is due.
    pub fn event(self) -> Option<&'static str> {
        match self {
            Self::Change | Self::Carer => Some("change.overdue"),
            Self::Review => Some("review.due"),
            Self::NeedsHelp => Some("patient.needs_help"),
            Self::Integrity => Some("chain.broken"),
            Self::Source => Some("source.overdue"),
            Self::Wording | Self::Telephone => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Published,
    Sent,
    Spoken,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub id: String,
    pub revision: u32,
    pub domain: Id,
    pub version: u32,
    pub reason: Reason,
    pub state: Progress,
    /// Who owns it while they are a person on the team.
    pub author: Option<Id>,
    pub listener: Option<String>,
    pub opened_at: Time,
    pub due_at: Time,
    /// When the team is to be alerted. It moves on with a repeated call for help, or a further change.
    pub alert_at: Time,
    pub closed_at: Option<Time>,
    /// For a change: the version that the person has until they are reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<u32>,
    /// Why Unsay's own calls or texts have not reached the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trouble: Option<Trouble>,
    /// How often staff rang and nobody answered.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tries: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_tried_at: Option<Time>,
    /// When "I understand" was pressed for these words, on a device that may not confirm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed_at: Option<Time>,
    /// When a device of the person whom it waits on was last heard from. It is looked up for each report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiet_since: Option<Time>,
    /// Its author wants it followed up at any hour.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub urgent: bool,
    /// How many [`OpenItems`] had been made before the report that this is in.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lists_before: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// The `version` of an item that has no topic.
pub const NO_VERSION: u32 = 1;

/// The `domain` of a call for help that is about no topic.
pub fn help_domain() -> Id {
    Id::reserved("unsay.help")
}

/// The `domain` of damage that belongs to no topic.
pub fn record_domain() -> Id {
    Id::reserved("unsay.record")
}

/// The `domain` of an item about the whole plan: that it is paused or closed, or has to be reviewed.
pub fn plan_domain() -> Id {
    Id::reserved("unsay.plan")
}

/// The `domain` of an item about a telephone that cannot be used.
pub fn telephone_domain() -> Id {
    Id::reserved("unsay.telephone")
}

pub fn is_reserved(domain: &Id) -> bool {
    [help_domain(), record_domain(), plan_domain(), telephone_domain()].contains(domain)
}

/// Whose device or account a listener is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Patient,
    Carer,
}

/// What an item says in words. It is only ever stored sealed, and never goes into a webhook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    /// Its topic's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Who asked for help, or which carer has not been reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listener_label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listener_kind: Option<Kind>,
    /// Those of a call for help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub emergency: bool,
    /// With the news that a plan is paused or closed: the changes that the patient had not confirmed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<UnconfirmedChange>,
    /// The line of a printed plan that this change has made wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_out: Option<SheetLine>,
    /// In a patient's overview: what to tell the person on the phone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tell: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SheetLine {
    pub sheet: u32,
    pub line: u32,
    /// An earlier sheet has the same words, and he may hold that one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub earlier: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnconfirmedChange {
    pub domain: Id,
    pub version: u32,
    pub title: String,
}

/// Every item of a patient's that was open at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenItems {
    pub ids: Vec<String>,
    pub as_of: Time,
    /// How many were made before this one.
    #[serde(default)]
    pub lists_before: u32,
}

impl OpenItems {
    /// Whether the item had opened when the list was made. The clock alone cannot say, since it may have gone back.
    pub(crate) fn is_later_than(&self, item: &Item) -> bool {
        item.opened_at < self.as_of && item.lists_before <= self.lists_before
    }
}

/// What an outbox sends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub patient: Id,
    /// The name of the object that reports, so that an erased patient's late report never reaches a namesake.
    pub from: String,
    /// When the patient was last restored. A restore can take revisions back, so it starts the team's copy afresh.
    pub restored_at: Time,
    pub items: Vec<Item>,
    /// By the item's id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<String, Details>,
    /// Lets a team that was rewound drop the items that have closed since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<OpenItems>,
    /// Keeps the roster up to date, and mends a row of it that was damaged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listing: Option<Listing>,
}

/// An item as staff see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ItemView {
    pub id: String,
    pub patient: Id,
    pub name: String,
    pub birth_date: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone: Option<String>,
    pub domain: Id,
    pub version: u32,
    pub reason: Reason,
    pub state: Progress,
    /// `null` only while the team has no person on its staff.
    pub owner: Option<Id>,
    /// On the worklist only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_label: Option<String>,
    pub opened_at: Time,
    pub due_at: Time,
    pub overdue: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub urgent: bool,
    /// Why Unsay's own calls or texts have not reached the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trouble: Option<Trouble>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listener: Option<String>,
    /// How often staff rang and nobody answered.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tries: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_tried_at: Option<Time>,
    /// Present if the person has a device, and none of theirs has been heard from for a day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub silent_since: Option<Time>,
    /// When "I understand" was pressed for these words, on a device that may not confirm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed_at: Option<Time>,
    /// On the worklist only, while the team's ladder is climbing for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<Escalation>,
    #[serde(flatten)]
    pub details: Details,
}

/// Whom the ladder last sent for, and who has taken the patient on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Escalation {
    /// A message left for this person. Only an acknowledgement shows that they had it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_told: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_told_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acknowledged_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acknowledged_at: Option<Time>,
    /// When the ladder starts again, unless the item has closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restarts_at: Option<Time>,
}

/// Who owns an item: its author while they are among `owners`, and otherwise the first of them.
pub fn owner(owners: &[Id], author: Option<&Id>) -> Option<Id> {
    author.filter(|author| owners.contains(author)).or(owners.first()).cloned()
}

impl Item {
    pub(crate) fn new(id: String, domain: Id, version: u32, reason: Reason, opened_at: Time, due_at: Time) -> Self {
        Self {
            id,
            revision: 0,
            domain,
            version,
            reason,
            state: Progress::Published,
            author: None,
            listener: None,
            opened_at,
            due_at,
            alert_at: due_at,
            closed_at: None,
            held: None,
            trouble: None,
            tries: 0,
            last_tried_at: None,
            pressed_at: None,
            quiet_since: None,
            urgent: false,
            lists_before: 0,
        }
    }

    pub(crate) fn view(self, who: &Identity, owner: Option<Id>, now: Time) -> ItemView {
        ItemView {
            id: self.id,
            patient: who.patient.clone(),
            name: who.name.to_string(),
            birth_date: who.birth_date.clone(),
            phone: who.phone.clone().map(String::from),
            domain: self.domain,
            version: self.version,
            reason: self.reason,
            state: self.state,
            owner,
            owner_label: None,
            opened_at: self.opened_at,
            due_at: self.due_at,
            overdue: self.due_at <= now,
            urgent: self.urgent,
            trouble: self.trouble,
            listener: self.listener,
            tries: self.tries,
            last_tried_at: self.last_tried_at,
            pressed_at: self.pressed_at,
            silent_since: self.quiet_since.filter(|since| now.since(*since) >= DAY),
            ladder: None,
            details: Details::default(),
        }
    }
}
