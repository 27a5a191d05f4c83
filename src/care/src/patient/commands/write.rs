//! A signed write, of one topic or of several as one act. It is all or nothing, and it counts once, however it is sent
//! again.

use live_resources::{Audience, Id, View};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Decided;
use super::awaiting::Deadline;
use super::publish::{self, drafter};
use super::{drafts, ward, warnings};
use crate::access::Stamp;
use crate::act::{self, Act, PlanWritten};
use crate::patient::parts::Parts;
use crate::patient::plan::{Draft, Head};
use crate::record::Author;
use crate::refusal::{Code, Refusal, Result};
use crate::steps;
use crate::store::audit::{self, AuditRow, Event};
use crate::store::replay;
use crate::write::{Write, Written};

/// What the two kinds of write have in common.
pub trait Request: Serialize {
    type Answer: Serialize + DeserializeOwned;

    fn write_id(&self) -> Option<&str>;
    /// The topic that the audit names if it is refused.
    fn domain(&self) -> Option<&Id>;
    fn carry_out(&self, parts: &Parts<'_>, author: &Author) -> Result<Self::Answer>;
    fn replayed(first: Self::Answer) -> Self::Answer;
}

impl Request for Write {
    type Answer = Written;

    fn write_id(&self) -> Option<&str> {
        self.write_id.as_deref()
    }

    fn domain(&self) -> Option<&Id> {
        Some(&self.domain)
    }

    fn carry_out(&self, parts: &Parts<'_>, author: &Author) -> Result<Written> {
        let draft = draft_one(parts, author, self)?;
        check_room_for_steps(parts, std::slice::from_ref(&draft))?;
        let written = publish_with_warnings(parts, author, vec![(self, draft, Deadline::of(self))])?.pop();
        written.ok_or_else(|| Refusal::unavailable("a write made no version"))
    }

    fn replayed(first: Written) -> Written {
        Written { replayed: true, ..first }
    }
}

impl Request for Act {
    type Answer = PlanWritten;

    fn write_id(&self) -> Option<&str> {
        self.write_id.as_deref()
    }

    fn domain(&self) -> Option<&Id> {
        None
    }

    fn carry_out(&self, parts: &Parts<'_>, author: &Author) -> Result<PlanWritten> {
        let is_the_first_plan = has_no_plan(parts)?;
        let deadline = |write| if is_the_first_plan { Deadline::NotYetHeld } else { Deadline::of(write) };
        let drafts = self.changes.iter().zip(draft_all(parts, author, self)?);
        let changes = drafts.map(|(write, draft)| (write, draft, deadline(write))).collect();
        let versions = publish_with_warnings(parts, author, changes)?;
        self.pathway.iter().try_for_each(|pathway| ward::join(parts, author, pathway))?;
        Ok(PlanWritten { versions })
    }

    fn replayed(first: PlanWritten) -> PlanWritten {
        PlanWritten { versions: first.versions.into_iter().map(Write::replayed).collect() }
    }
}

pub fn write<R: Request>(parts: &Parts<'_>, stamp: &Stamp, author: &Author, request: &R) -> Result<Decided<R::Answer>> {
    if let Some(first) = replay::first_answer::<Result<R::Answer>>(parts.tx, stamp)? {
        return Ok(first.map(R::replayed).into());
    }
    let answer = write_once(parts, author, request);
    if let Err(refusal) = &answer {
        if refusal.error == Code::Unavailable {
            return Err(refusal.clone());
        }
        let row = AuditRow::new(Event::WriteRefused).by(&author.id).saying(refusal.summary());
        audit::record(parts.tx, AuditRow { domain: request.domain().cloned(), ..row })?;
    }
    replay::remember(parts.tx, stamp, &answer)?;
    Ok(answer.into())
}

fn write_once<R: Request>(parts: &Parts<'_>, author: &Author, request: &R) -> Result<R::Answer> {
    let Some(write_id) = request.write_id() else { return request.carry_out(parts, author) };
    let retries = parts.plan.retries();
    let attempt = retries.attempt(&author.id, write_id, request);
    if let Some(first) = retries.first_answer(&attempt)? {
        return Ok(R::replayed(first));
    }
    let answer = request.carry_out(parts, author)?;
    retries.remember(&attempt, &answer)?;
    Ok(answer)
}

/// Damage can make a speakable topic look internal, and `first_versions` allows for that.
fn has_no_plan(parts: &Parts<'_>) -> Result<bool> {
    Ok(parts.plan.topics(&View::of([Audience::User]))?.is_empty() && parts.plan.first_versions()?.is_empty())
}

pub fn draft_one(parts: &Parts<'_>, author: &Author, write: &Write) -> Result<Draft> {
    let mut draft = drafter(parts).draft(author, write)?;
    drafts::check(parts, author, write, &mut draft)?;
    Ok(draft)
}

/// Every refusal comes from here, before anything of the act is stored.
pub fn draft_all(parts: &Parts<'_>, author: &Author, act: &Act) -> Result<Vec<Draft>> {
    let drafter = drafter(parts);
    // Nobody is told of a first plan, so its topics need not be tied together.
    let id = (act.changes.len() > 1 && !has_no_plan(parts)?).then(|| parts.tx.new_id());
    let mut drafts: Vec<Draft> = Vec::new();
    for (index, write) in act.changes.iter().enumerate() {
        let at_fault = |refusal| act::at_change(refusal, index, Some(&write.domain));
        let mut draft = draft_one(parts, author, write).map_err(at_fault)?;
        if draft.before.is_none() {
            let others = drafts.iter().filter(|earlier| earlier.before.is_none()).count();
            drafter.room_for_a_domain(others).map_err(at_fault)?;
        }
        if draft.record.reaffirms.is_none() {
            draft.record.act.clone_from(&id);
        }
        drafts.push(draft);
    }
    check_room_for_steps(parts, &drafts)?;
    Ok(drafts)
}

/// Counts the steps that the whole plan would have with these drafts.
fn check_room_for_steps(parts: &Parts<'_>, drafts: &[Draft]) -> Result<()> {
    if drafts.iter().all(|draft| draft.record.steps.is_none()) {
        return Ok(());
    }
    let mut others = parts.plan.heads(&View::everything())?;
    others.retain(|head| drafts.iter().all(|draft| draft.record.domain != *head.domain()));
    let records = others.iter().filter_map(Head::record).chain(drafts.iter().map(|draft| &draft.record));
    steps::check_plan(records.filter_map(|record| record.steps.as_ref()).flat_map(|schedule| &schedule.pending))
}

fn publish_with_warnings(
    parts: &Parts<'_>,
    author: &Author,
    changes: Vec<(&Write, Draft, Deadline)>,
) -> Result<Vec<Written>> {
    let effects: Vec<_> =
        changes.iter().map(|(write, draft, _)| warnings::about_effects(parts, write, draft)).collect();
    let (writes, new): (Vec<_>, _) =
        changes.into_iter().map(|(write, draft, deadline)| (write, (draft, deadline))).unzip();
    let mut versions = publish::publish(parts, new)?;
    drafts::written(parts, author, &writes.into_iter().zip(&versions).collect::<Vec<_>>())?;
    versions.iter_mut().zip(effects).for_each(|(written, effects)| written.warnings.extend(effects));
    Ok(versions)
}
