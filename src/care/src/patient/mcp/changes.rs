//! One change, as one device is to hear it, and giving a device words. Every instruction leaves through here.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::item::Progress;
use crate::patient::commands::sheets::line_to_cross_out;
use crate::patient::ledger::{Account, Received, Via};
use crate::patient::listeners::{Person, Principal};
use crate::patient::parts::Parts;
use crate::patient::plan::{Head, Version};
use crate::patient::shelf::Opened;
use crate::record::heard_as;
use crate::refusal::Result;
use crate::speech::{cross_out, word_count};

/// What a listener was told before.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Previous {
    pub previous_version: u32,
    /// For a screen to strike through. Never say it on its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_value: Option<String>,
    /// The title that it had, if that was another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_title: Option<String>,
}

/// A change in words, without the opening that goes before it.
pub struct Telling {
    /// `None` for a notice, whose listener holds no old words.
    pub previous: Option<Previous>,
    pub words: String,
}

/// Whether the device is known to have had everything that was pushed to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pushes {
    Arrived,
    /// A stream that resumes has shown that it missed this version, and none before it.
    ArrivedBefore(u32),
    MayBeLost,
}

/// Every instruction that may be said to this listener now, highest priority first.
pub fn speakable_plan(parts: &Parts<'_>, principal: &Principal) -> Result<Arc<Opened>> {
    if parts.withheld().is_some() {
        return Ok(Arc::default());
    }
    parts.shelf.get(principal.view().speakable(), |view| parts.plan.heads(view))
}

/// The same, for a command that may have changed the plan.
pub fn speakable_heads(parts: &Parts<'_>, principal: &Principal) -> Result<Vec<Head>> {
    if parts.withheld().is_some() { Ok(Vec::new()) } else { parts.plan.heads(&principal.view().speakable()) }
}

/// Records that the head's words are leaving for this device.
pub fn give(parts: &Parts<'_>, principal: &Principal, head: &Head, via: Via) -> Result<()> {
    give_on_account(parts, principal, head, &parts.ledger.account(principal, head)?, via)
}

/// The same, for a caller that has the device's account.
pub fn give_on_account(
    parts: &Parts<'_>,
    principal: &Principal,
    head: &Head,
    account: &Account,
    via: Via,
) -> Result<()> {
    if parts.ledger.give(principal, head, account, via)? {
        parts.worklist.on(head.domain(), |items| items.advance(&principal.listener.person(), Progress::Sent))?;
    }
    Ok(())
}

/// Whether the worklist waits for the patient, or for this listener's carer, to hear the head.
pub fn is_awaited(parts: &Parts<'_>, principal: &Principal, head: &Head) -> Result<bool> {
    let people = [Person::Patient, principal.listener.person()];
    parts.worklist.awaits_any(head.domain(), &people)
}

/// The correction for a listener with this account, if it is owed one. `said` words come before it.
pub fn correction(
    parts: &Parts<'_>,
    principal: &Principal,
    head: &Head,
    account: &Account,
    pushes: Pushes,
    said: usize,
) -> Result<Option<Telling>> {
    let Some(latest) = account.owed else { return Ok(None) };
    // A retraction names words that the person really had, where any are known.
    let last_of = |received| parts.ledger.last_to_arrive(&principal.listener.id, head, account.watermark, received);
    let arrived = match pushes {
        Pushes::Arrived => None,
        Pushes::ArrivedBefore(missed) => last_of(Received { since: None, before: Some(missed) })?,
        Pushes::MayBeLost => last_of(Received { since: parts.delivery.listening_since(principal), before: None })?,
    };
    let previous_version = arrived.unwrap_or(latest);
    let old = parts.plan.version(head, previous_version)?;
    let Some(record) = head.speakable() else {
        let title = old.map_or_else(|| head.title(), |old| old.record.title);
        let previous = Previous { previous_version, previous_value: None, previous_title: None };
        return Ok(Some(Telling { previous: Some(previous), words: parts.voice.taken_back_unverified(&title) }));
    };
    let on_paper = about_the_paper(parts, head)?;
    let said = said.saturating_add(word_count(&on_paper));
    let words = parts.voice.taken_back(&Version::withdrawn(old.as_ref()), &record, said) + &on_paper;
    let old = old.map(|old| old.record);
    let renamed = old.as_ref().filter(|old| old.has_title() && heard_as(&old.title) != heard_as(&record.title));
    let previous_title = renamed.map(|old| old.title.clone());
    let previous = Previous { previous_version, previous_value: old.and_then(|old| old.value), previous_title };
    Ok(Some(Telling { previous: Some(previous), words }))
}

/// The change for a listener that holds no old words, though its person may have them on paper.
pub fn notice(parts: &Parts<'_>, head: &Head) -> Result<Telling> {
    let on_paper = parts.worklist.on(head.domain(), |items| items.awaiting(&Person::Patient)?.held)?;
    Ok(Telling { previous: None, words: for_the_phone(parts, head, on_paper)? })
}

/// What staff are to say on the phone about an item that waits for a person, who has version `held` until then.
pub fn for_the_phone(parts: &Parts<'_>, head: &Head, held: Option<u32>) -> Result<String> {
    let words = match (held, head.speakable()) {
        (Some(held), Some(record)) => {
            parts.voice.replacing(&Version::withdrawn(parts.plan.version(head, held)?.as_ref()), &record)
        }
        _ => head.say(&parts.voice),
    };
    Ok(words + &about_the_paper(parts, head)?)
}

/// A space and one more sentence, if a printed plan holds other words. Otherwise nothing.
fn about_the_paper(parts: &Parts<'_>, head: &Head) -> Result<String> {
    Ok(line_to_cross_out(parts, head)?.map(|line| format!(" {}", cross_out(line))).unwrap_or_default())
}
