//! The tool that reports what became of a correction.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::draft::{Draft, next_step};
use crate::patient::ledger::{Mark, Outcome};
use crate::patient::listeners::Principal;
use crate::patient::mcp::reports;
use crate::patient::parts::Parts;
use crate::refusal::Result;
use crate::speech;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfirmHeard {
    /// The `uri` of the correction, notice or instruction.
    uri: String,
    /// The `version` that came with it.
    version: u32,
    /// `spoken`: you said it in full. `understood`: the person said that they understand. `needs_help`: the person
    /// is unsure, cannot do it, or wants someone from the team.
    outcome: Outcome,
}

#[derive(Serialize, JsonSchema)]
pub struct Confirmed {
    /// What the report counted as.
    recorded: Outcome,
}

pub fn confirm_heard(parts: &Parts<'_>, principal: &mut Principal, args: ConfirmHeard) -> Result<Draft> {
    let Some((head, _)) = parts.plan.locate(&principal.view().speakable(), &args.uri)? else {
        return Err(next_step(if args.outcome == Outcome::NeedsHelp {
            "There is no instruction at that uri, so nobody has been told. Call ask_for_help with the person's words."
        } else {
            "There is no instruction at that uri. Call read_care_plan, and use a uri from it."
        }));
    };
    let Some(mark) = reports::report(parts, principal, &head, args.version, args.outcome)? else {
        return Err(next_step(
            "That version was not given to you. Call read_care_plan, say its words, then confirm its version.",
        ));
    };
    let remark = match mark {
        Mark::NeedsHelp => parts.voice.help_asked(&parts.profile.settings),
        Mark::Pressed => speech::NOTED_BUT_NOT_CONFIRMED.into(),
        Mark::Spoken | Mark::Understood => speech::NOTED.into(),
    };
    Ok(Draft::new(&Confirmed { recorded: mark.outcome() }, Some(remark)))
}
