//! A version that staff told someone themselves, in a call or a handover.

use live_resources::{Audience, Hash, Id, View};

use super::awaiting;
use crate::patient::listeners::Person;
use crate::patient::parts::Parts;
use crate::patient::plan::Head;
use crate::refusal::{Refusal, Result};

pub struct Told {
    pub head: Head,
    pub version: u32,
    /// Its fingerprint. Voided words count as different from any others.
    pub words: Hash,
}

impl Told {
    pub fn find(parts: &Parts<'_>, domain: &Id, version: u32) -> Result<Self> {
        let head = speakable_head(parts, domain, version)?;
        // Nobody can know what was said from it, and it must not cancel the retraction of what was said before.
        let unreadable = || Refusal::invalid("version", "That version fails its check. Write the words again first.");
        let words = if version == head.version() {
            head.stored.as_ref().map(|_| head.words).ok_or_else(unreadable)?
        } else {
            match parts.plan.version(&head, version)?.ok_or_else(unreadable)? {
                told if told.voided => Hash::default(),
                _ if head.is_current(version) => head.words,
                _ => parts.plan.fingerprint_as_written(&head, version)?.ok_or_else(unreadable)?,
            }
        };
        Ok(Self { head, version, words })
    }

    /// For words that are not the head's. The person's devices tell of the change again, and staff are to as well.
    pub fn await_a_correction(&self, parts: &Parts<'_>, person: &Person) -> Result<()> {
        for listener in parts.listeners.all()?.iter().filter(|listener| listener.person() == *person) {
            parts.ledger.set_back(&listener.id, self.head.domain(), self.version)?;
        }
        let Some(head) = self.head.stored.as_ref().filter(|_| awaiting::is_followed_up(parts, person)) else {
            return Ok(());
        };
        parts.worklist.on(self.head.domain(), |items| items.told_old_words(person, &head.record, self.version))
    }
}

/// The head of a speakable topic that has this version.
pub fn speakable_head(parts: &Parts<'_>, domain: &Id, version: u32) -> Result<Head> {
    let no_instruction = || Refusal::invalid("domain", "This patient has no speakable instruction by that name.");
    let head = parts.plan.head_of(&View::of([Audience::User]), domain)?.ok_or_else(no_instruction)?;
    if !(1..=head.version()).contains(&version) {
        return Err(Refusal::invalid("version", format!("This domain has versions 1 to {}.", head.version())));
    }
    Ok(head)
}
