//! Taking in what patients' objects report, and showing it to staff.

use std::collections::BTreeMap;

use live_resources::Id;

use super::parts::Parts;
use super::settings::warnings;
use super::{damage, ladder, patients};
use crate::enrolment::Identity;
use crate::item::{ItemView, Report};
use crate::refusal::Result;
use crate::team::roster::{self, Entry};
use crate::team::staff::Role;
use crate::team::worklist::{Page, Query, Share, Worklist};

/// Whether a report comes from the patient who now has its id, and from after his last restore.
///
/// Where the roster has lost the name of his object, any report about him is taken, lest a call for help be dropped.
fn is_current(report: &Report, entry: &Entry) -> bool {
    entry.object.as_ref().is_none_or(|object| *object == report.from) && report.restored_at >= entry.restored_at
}

pub fn receive(parts: &Parts<'_>, report: &Report) -> Result<()> {
    let patient = &report.patient;
    let Some(entry) = parts.roster.entry(patient)?.filter(|entry| is_current(report, entry)) else { return Ok(()) };
    damage::check_entry(parts, &entry)?;
    let was_restored = report.restored_at > entry.restored_at;
    if was_restored {
        parts.items.forget(patient)?;
        parts.alerts.forget(patient)?;
        parts.roster.mark_restored(patient, report.restored_at)?;
    }
    // A restore can take revisions back, so the reported listing then wins whatever its own.
    let known = entry.listing.as_ref().filter(|_| !was_restored);
    if let Some(listing) = patients::newer(known, report.listing.as_ref()).or(entry.listing.as_ref())
        && (entry.listing.as_ref() != Some(listing) || entry.object.is_none())
    {
        parts.roster.store(listing, &report.from)?;
    }

    let owners = parts.owners()?;
    for item in &report.items {
        if parts.items.receive(patient, item, report.details.get(&item.id), &owners)? {
            parts.alerts.follow(patient, item)?;
        }
    }
    if let Some(open) = &report.open {
        for closed in parts.items.close_all_but(patient, open)? {
            parts.alerts.cancel(&closed)?;
        }
    }
    ladder::follow(parts, patient)?;
    parts.items.forget_long_closed()
}

pub fn page(parts: &Parts<'_>, query: &Query) -> Result<Worklist> {
    let page = mended_page(parts, query)?;
    let mut labels = BTreeMap::new();
    let mut items = Vec::new();
    for listed in page.items {
        damage::check_item(parts, &listed)?;
        let Some(patient) = &listed.patient else { continue };
        if let Some(owner) = listed.owner.as_ref().filter(|owner| !labels.contains_key(*owner)) {
            labels.insert(owner.clone(), damage::label_of(parts, owner)?);
        }
        let owner_label = listed.owner.as_ref().and_then(|owner| labels.get(owner)?.clone());
        let ladder = ladder::escalation(parts, patient, &listed.item)?;
        let view = listed.item.view(&identity(parts, patient)?, listed.owner, parts.tx.now);
        items.push(ItemView { owner_label, ladder, details: listed.details, ..view });
    }
    Ok(Worklist { items, next_cursor: page.next_cursor, warnings: warnings(parts)? })
}

/// A damaged rank or owner loses nothing, since both are worked out from the item.
fn mended_page(parts: &Parts<'_>, query: &Query) -> Result<Page> {
    let leads = parts.staff.with_role(Role::Lead)?;
    let for_a_lead = query.owner.as_ref().is_some_and(|owner| leads.contains(owner));
    let share = if for_a_lead { Share::AllOverdueToo } else { Share::TheirOwn };
    parts.items.mend_ranks()?;
    let page = parts.items.page(query, share)?;
    if page.items.iter().any(|listed| listed.owner.is_none()) && parts.assign_owners()? > 0 {
        return parts.items.page(query, share);
    }
    Ok(page)
}

fn identity(parts: &Parts<'_>, patient: &Id) -> Result<Identity> {
    let Some(entry) = parts.roster.entry(patient)? else { return Ok(roster::stand_in(patient)?.identity) };
    damage::check_entry(parts, &entry)?;
    Ok(entry.shown()?.identity)
}
