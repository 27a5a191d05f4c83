//! Who was given what, and what became of it.
//!
//! A device is owed a correction while any version that its listener was given, at or above the device's watermark,
//! differs from the head. Given is not heard, so the ledger errs toward correcting.
//!
//! A device is not a person. What one device reports moves its own watermark and no other's. A device that is new to a
//! topic starts from what the person has confirmed, so whatever was only spoken is told again.

mod account;
mod contacts;
mod entries;
mod sql;
#[cfg(test)]
mod tests;

use live_resources::{Hash, Id};

use super::damage::Findings;
use super::listeners::Principal;
use super::plan::Head;
use crate::ids::{DeviceId, ListenerId};
use crate::json;
use crate::refusal::Result;
use crate::store::Tx;
use crate::store::audit::{self, AuditRow, Event};

pub use account::{Account, Ride};
pub use contacts::{CallOutcome, Contacts, HandedOver, PhoneCall};
pub use entries::{Giving, Mark, Outcome, Received, Via};

pub struct Ledger<'a> {
    tx: Tx<'a>,
    damage: &'a Findings,
}

/// One device's place in the ledger for one topic.
#[derive(Clone, Copy)]
struct Key<'a> {
    listener: &'a ListenerId,
    /// `None` asks about the person, whichever device they use.
    device: Option<&'a DeviceId>,
    domain: &'a Id,
}

impl<'a> Key<'a> {
    fn of(principal: &'a Principal, head: &'a Head) -> Self {
        Self { listener: &principal.listener.id, device: Some(&principal.device), domain: head.domain() }
    }
}

impl<'a> Ledger<'a> {
    pub fn new(tx: Tx<'a>, damage: &'a Findings) -> Self {
        Self { tx, damage }
    }

    /// Staff's calls and handovers.
    pub fn contacts(&self) -> Contacts<'a> {
        Contacts::new(self.tx, self.damage)
    }

    /// Where the device that is asking stands.
    pub fn account(&self, principal: &Principal, head: &Head) -> Result<Account> {
        self.read(Key::of(principal, head), head)
    }

    /// Where a listener stands, counting only what its person has confirmed.
    pub fn account_of_person(&self, listener: &ListenerId, head: &Head) -> Result<Account> {
        self.read(Key { listener, device: None, domain: head.domain() }, head)
    }

    fn read(&self, key: Key<'_>, head: &Head) -> Result<Account> {
        let mut account = sql::account(self.tx.sql, key, &head.words)?;
        if account.is_none() {
            self.damage.note_row("ledger", format!("{} on {} at {}", key.listener, key.domain, self.tx.now));
            sql::start_again(self.tx.sql, key)?;
            account = sql::account(self.tx.sql, key, &head.words)?;
        }
        Ok(account.unwrap_or_default().about(head.changed))
    }

    /// The latest outdated version from `watermark` on that is known to have arrived.
    pub fn last_to_arrive(
        &self,
        listener: &ListenerId,
        head: &Head,
        watermark: u32,
        pushes: Received,
    ) -> Result<Option<u32>> {
        sql::last_to_arrive(self.tx.sql, listener, head.domain(), &head.words, watermark, pushes)
    }

    pub fn latest_given(&self, listener: &ListenerId, domain: &Id) -> Result<Option<u32>> {
        sql::latest_given(self.tx.sql, listener, domain)
    }

    /// Records that the head's words are leaving for this device, and returns whether they are new to its listener.
    pub fn give(&self, principal: &Principal, head: &Head, account: &Account, via: Via) -> Result<bool> {
        if head.speakable().is_none() {
            return Ok(false);
        }
        let key = Key::of(principal, head);
        if !account.knows_the_device {
            sql::add_device(self.tx.sql, key, account)?;
        }
        if account.latest_given != Some(head.version()) {
            return self.give_version(key.listener, key.domain, head.version(), &head.words, via).map(|()| true);
        }
        if account.latest_was_only_pushed && via != Via::Push {
            sql::mark_fetched(self.tx.sql, key, head.version(), self.tx.now)?;
        }
        Ok(false)
    }

    fn give_version(&self, listener: &ListenerId, domain: &Id, version: u32, words: &Hash, via: Via) -> Result<()> {
        let via = json::name(&via);
        sql::give(self.tx.sql, Key { listener, device: None, domain }, version, words, self.tx.now, &via)?;
        audit::record(self.tx, AuditRow::new(Event::Given).on(domain, version).to(listener).saying(via))
    }

    /// Staff phoned a version through to this listener's person, which stands for all of its devices. `words` is that
    /// version's fingerprint.
    pub fn phoned(&self, listener: &ListenerId, domain: &Id, version: u32, words: &Hash) -> Result<()> {
        sql::confirm(self.tx.sql, listener, domain, version)?;
        sql::raise_every_device(self.tx.sql, listener, domain, version)?;
        self.give_version(listener, domain, version, words, Via::Call)
    }

    /// Staff told this listener's person an older version's words, so nothing later counts as heard any more.
    pub fn set_back(&self, listener: &ListenerId, domain: &Id, version: u32) -> Result<()> {
        sql::lower_watermarks(self.tx.sql, listener, domain, version)
    }

    /// The device has said this version in full.
    pub fn spoken(&self, principal: &Principal, head: &Head, version: u32) -> Result<()> {
        let key = Key::of(principal, head);
        let account = self.read(key, head)?;
        if account.owed == Some(head.version()) && version == head.version() {
            // The row is from a branch of the chain that is gone, or was damaged. These are the words now.
            sql::store_words(self.tx.sql, key.listener, key.domain, version, &head.words)?;
        }
        sql::store_watermark(self.tx.sql, key, account.watermark.max(version))
    }

    /// The person pressed "I understand", on a device that may confirm.
    pub fn understood(&self, listener: &ListenerId, domain: &Id, version: u32) -> Result<()> {
        sql::confirm(self.tx.sql, listener, domain, version)
    }

    /// A carer is to hear of this version, whether or not the patient confirms it first.
    pub fn owe_notice(&self, carer: &ListenerId, head: &Head) -> Result<()> {
        sql::store_notice(self.tx.sql, carer, head.domain(), head.version())
    }

    /// With a version: a call about it was the last that someone whose access has ended needs.
    pub fn settle(&self, listener: &ListenerId, domain: &Id, version: Option<u32>) -> Result<()> {
        sql::store_settled(self.tx.sql, listener, domain, version)
    }

    /// For a listener whose tokens have been ended. Its next device starts from what the person confirmed.
    pub fn forget_devices(&self, listener: &ListenerId) -> Result<()> {
        sql::delete_devices(self.tx.sql, listener)
    }

    /// Counts one more answer whose text carried the change.
    pub fn count_ride(&self, principal: &Principal, head: &Head, account: &Account) -> Result<()> {
        let rides = account.after_a_ride(self.tx.now, head.changed);
        sql::store_rides(self.tx.sql, Key::of(principal, head), account.watermark, &rides)
    }

    /// `None` if the listener was never given that version.
    pub fn giving(&self, listener: &ListenerId, domain: &Id, version: u32) -> Result<Option<Giving>> {
        Ok(self.givings(domain, version)?.into_iter().find(|giving| giving.listener == *listener))
    }

    /// Everyone who was given this version, earliest first.
    pub fn givings(&self, domain: &Id, version: u32) -> Result<Vec<Giving>> {
        let mut rows = sql::givings(self.tx.sql, domain, version)?;
        if rows.iter().any(Option::is_none) {
            self.damage.note_row("given", format!("{domain} version {version}"));
            sql::mend_givings(self.tx.sql, domain, version)?;
            rows = sql::givings(self.tx.sql, domain, version)?;
        }
        Ok(rows.into_iter().flatten().collect())
    }

    /// Records what a listener reported about a version.
    pub fn mark(&self, listener: &ListenerId, domain: &Id, version: u32, mark: Mark) -> Result<()> {
        sql::mark(self.tx.sql, Key { listener, device: None, domain }, version, mark, self.tx.now)?;
        let row = AuditRow::new(Event::Reported).on(domain, version).to(listener);
        audit::record(self.tx, row.saying(json::name(&mark.outcome())))
    }

    /// Whether anyone has any of the plan: on a device, from a call or on paper.
    pub fn anyone_holds_the_plan(&self) -> Result<bool> {
        sql::anyone_holds_the_plan(self.tx.sql)
    }

    /// Replaces the fingerprint of everything that was ever given, for a change of format.
    pub fn refingerprint(&self, new: impl Fn(&Id, &Hash) -> Option<Hash>) -> Result<()> {
        for (listener, domain, version, words) in sql::fingerprints(self.tx.sql)? {
            if let Some(words) = new(&domain, &words) {
                sql::store_words(self.tx.sql, &listener, &domain, version, &words)?;
            }
        }
        Ok(())
    }
}
