//! Taking the ladder's steps that are due, and hearing what came of each.

use live_resources::Id;

use super::damage;
use super::ladder::{settle, stop};
use super::parts::Parts;
use crate::carrier::{Script, Trouble};
use crate::item::Reason;
use crate::refusal::Result;
use crate::store::audit::{self, AuditRow, Event};
use crate::team::alerts::{Address, Delivery, Notice, Parcel, Subject};
use crate::team::ladder::{
    Cause, Climb, Farewell, LadderStep, Means, Need, Record, Shift, Summons, SummonsNews, Via, explanation, words,
};
use crate::text::one_line;
use crate::time::{SECOND, Time};

/// Texts and calls to one number in a day. The rest of the limit is kept for calls for help and urgent changes.
const ROUTINE_A_DAY: u32 = 100;
const AT_ALL_A_DAY: u32 = 300;
/// How soon a number that is on a call from Unsay is tried again.
const ENGAGED_PAUSE: i64 = 5 * SECOND;

/// A patient whose next step is due.
struct Waiting {
    patient: Id,
    climb: Climb,
    place: (Shift, usize),
    /// His foremost item.
    item: String,
    reason: Reason,
    cause: Cause,
}

/// Everyone who has reached the same step shares one summons.
pub fn due(parts: &mut Parts<'_>) -> Result<Vec<Summons>> {
    let Some(ladder) = &parts.profile.get().ladder.ladder.clone() else { return Ok(Vec::new()) };
    let mut waiting = Vec::new();
    for (patient, before) in parts.climbs.take_due()? {
        let Some((standing, needs)) = settle(parts, &patient, before)? else { continue };
        let is_due = standing.step_at.is_some_and(|at| at <= parts.tx.now);
        if let Some((climb, need)) = standing.climb.filter(|_| is_due).zip(Need::foremost(&needs, parts.tx.now)) {
            let place = climb.place(ladder);
            waiting.push(Waiting {
                patient,
                climb,
                place,
                item: need.item.clone(),
                reason: need.reason,
                cause: need.cause,
            });
        }
    }
    waiting.sort_by_key(|each| each.cause);

    let mut summonses = Vec::new();
    while let Some(place) = waiting.first().map(|first| first.place) {
        let group: Vec<Waiting> = waiting.extract_if(.., |each| each.place == place).collect();
        if let Some(step) = ladder.steps_for(place.0).get(place.1) {
            summonses.extend(take_step(parts, step, group)?);
        }
    }
    Ok(summonses)
}

fn change_each(parts: &Parts<'_>, group: Vec<Waiting>, change: impl Fn(&mut Climb, usize)) -> Result<()> {
    for Waiting { patient, mut climb, place: (_, index), .. } in group {
        change(&mut climb, index);
        settle(parts, &patient, Some(climb))?;
    }
    Ok(())
}

/// `None` if the person has left the team.
fn name_of(parts: &Parts<'_>, step: &LadderStep) -> Result<Option<String>> {
    match &step.author_id {
        Some(author) if parts.owners()?.contains(author) => damage::label_of(parts, author),
        Some(_) => Ok(None),
        None => Ok(step.name.as_deref().map(one_line)),
    }
}

/// A step that can tell nobody is skipped. `group` has its most pressing patient first.
fn take_step(parts: &mut Parts<'_>, step: &LadderStep, group: Vec<Waiting>) -> Result<Option<Summons>> {
    let (profile, now) = (parts.profile.get(), parts.tx.now);
    let (Some(first), Some(name)) = (group.first(), name_of(parts, step)?) else { return skip(parts, group) };
    let causes: Vec<Cause> = group.iter().map(|each| each.cause).collect();
    let words = words(&one_line(&profile.settings.name), &causes);

    let via = match (step.by, step.phone.clone(), &profile.webhook) {
        (Means::Webhook, _, Some(webhook)) => {
            let to = Address { team: &profile.team, team_name: &profile.settings.name, owner: Some(&name) };
            // The ladder itself goes on after a failure, so this is not retried as an alert is.
            Via::Webhook(Delivery { alert: None, ..webhook.delivery(&parcel(first, &group, now), &to, now) })
        }
        (Means::Text | Means::Call, Some(to), _) => {
            let traffic = parts.climbs.traffic(&to)?;
            let limit = if first.cause.is_pressing() { AT_ALL_A_DAY } else { ROUTINE_A_DAY };
            if traffic.count >= limit {
                note_health(parts, step, Some(Trouble::DailyLimit))?;
                return skip(parts, group);
            }
            if step.by == Means::Text {
                Via::Text { to, body: format!("{words} {}/console#item={}", profile.ladder.origin, first.item) }
            } else if traffic.engaged_until.is_some() {
                change_each(parts, group, |climb, _| climb.hold_until(now.plus(ENGAGED_PAUSE)))?;
                return Ok(None);
            } else {
                Via::Call { to }
            }
        }
        _ => return skip(parts, group),
    };

    let (id, index) = (parts.tx.new_id(), first.place.1);
    let climbs = group.iter().map(|each| each.climb.id.clone()).collect();
    let record = Record { at: now, step: step.clone(), index, name, words, climbs, settled: false, ended: false };
    parts.climbs.store_record(&id, &record)?;
    change_each(parts, group, |climb, index| climb.begin_step(index, &id, now))?;
    Ok(Some(Summons { id, team: profile.route.clone(), origin: profile.ladder.origin.clone(), via }))
}

fn skip(parts: &Parts<'_>, group: Vec<Waiting>) -> Result<Option<Summons>> {
    change_each(parts, group, |climb, index| climb.skip(index, parts.tx.now)).map(|()| None)
}

fn parcel(first: &Waiting, group: &[Waiting], now: Time) -> Parcel {
    let notice =
        |each: &Waiting| Notice { item: each.item.clone(), subject: Subject::Waiting(each.reason), alert_at: now };
    Parcel::new(notice(first), group.iter().skip(1).map(notice).collect())
}

/// Answers what a live call is to say next.
pub fn hear(parts: &mut Parts<'_>, id: &str, news: SummonsNews) -> Result<Option<Script>> {
    let Some(mut record) = parts.climbs.record(id)?.filter(|record| !record.ended) else { return Ok(None) };
    let failure = if let SummonsNews::Failed(trouble) = news { Some(trouble) } else { None };
    if !record.settled || failure.is_some() {
        move_on(parts, id, &record, failure)?;
    }
    let script = match &news {
        SummonsNews::Answered => Some(record.opening()),
        SummonsNews::Pressed(key) if key == "1" => Some(acknowledge(parts, &record)?.script()),
        SummonsNews::Pressed(_) => Some(Farewell::NotAcknowledged.script()),
        _ => None,
    };
    let got_through = script.is_some() || (news == SummonsNews::Ended && record.step.by == Means::Text);
    if got_through || failure.is_some() {
        note_health(parts, &record.step, failure)?;
    }
    record.settled = true;
    record.ended = failure.is_some() || news == SummonsNews::Ended;
    parts.climbs.store_record(id, &record)?;
    Ok(script)
}

/// The step has been taken, or has failed.
fn move_on(parts: &Parts<'_>, summons: &str, record: &Record, failure: Option<Trouble>) -> Result<()> {
    for id in &record.climbs {
        let found = parts.climbs.with_id(id)?.filter(|(_, climb)| climb.awaits_word_of(summons));
        let Some((patient, mut climb)) = found else { continue };
        if record.settled {
            climb.step_failed();
        } else {
            climb.step_ended(record.index, failure.is_none().then_some(&record.name), parts.tx.now);
        }
        settle(parts, &patient, Some(climb))?;
    }
    let what = format!("{} by {}", record.name, crate::json::name(&record.step.by));
    let row = match failure {
        Some(trouble) => AuditRow::new(Event::LadderFailed).saying(format!("{what}: {}", explanation(trouble))),
        None => AuditRow::new(Event::LadderTold).saying(what),
    };
    // A ladder that nobody answers repeats for as long as its item is open.
    audit::record_expendable(parts.tx, row)
}

/// The key stops only the climbs that the call was about. One that has started again since has news in it.
fn acknowledge(parts: &Parts<'_>, record: &Record) -> Result<Farewell> {
    let mut farewell = Farewell::Overtaken;
    for id in &record.climbs {
        let Some((patient, climb)) = parts.climbs.with_id(id)? else { continue };
        farewell = Farewell::Acknowledged;
        if climb.acknowledged.is_none() {
            let row = AuditRow::new(Event::LadderAcknowledged).saying(format!("{} by phone", record.name));
            let row = AuditRow { actor: record.step.author_id.as_ref().map(Id::to_string), ..row };
            stop(parts, &patient, climb, record.name.clone(), row)?;
        }
    }
    Ok(farewell)
}

fn note_health(parts: &mut Parts<'_>, step: &LadderStep, failure: Option<Trouble>) -> Result<()> {
    let Some(road) = step.road() else { return Ok(()) };
    if parts.profile.get().ladder.failures.get(&road) == failure.as_ref() {
        return Ok(());
    }
    parts.profile.change(|profile| {
        profile.ladder.failures.remove(&road);
        profile.ladder.failures.extend(failure.map(|trouble| (road, trouble)));
    })
}
