//! What the ledger writes down.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::ListenerId;
use crate::time::Time;

/// How words left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    Read,
    Tool,
    Prompt,
    Push,
    /// By a member of staff.
    Call,
    /// By Unsay, on a call.
    Telephone,
    /// On the page that a text links to.
    Text,
}

/// The pushes that count as having arrived, besides those that were fetched or reported.
#[derive(Clone, Copy, Debug)]
pub struct Received {
    /// Those made from this time on.
    pub since: Option<Time>,
    /// Those of the versions before this one.
    pub before: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Spoken,
    Understood,
    NeedsHelp,
}

/// What a report is written down as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Spoken,
    /// `understood`, from a listener that may not confirm. A model can claim anything.
    Pressed,
    Understood,
    NeedsHelp,
}

impl Mark {
    /// What it counts as.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Spoken | Self::Pressed => Outcome::Spoken,
            Self::Understood => Outcome::Understood,
            Self::NeedsHelp => Outcome::NeedsHelp,
        }
    }
}

/// One version's words leaving for one listener, and what it reported of them.
pub struct Giving {
    pub listener: ListenerId,
    pub at: Time,
    pub via: String,
    pub spoken_at: Option<Time>,
    pub pressed_at: Option<Time>,
    pub understood_at: Option<Time>,
    pub needs_help_at: Option<Time>,
}

impl Giving {
    pub fn has(&self, mark: Mark) -> bool {
        let at = match mark {
            Mark::Spoken => self.spoken_at,
            Mark::Pressed => self.pressed_at,
            Mark::Understood => self.understood_at,
            Mark::NeedsHelp => self.needs_help_at,
        };
        at.is_some()
    }
}
