//! Notifications. What a stream hears is decided for its token at that moment, only the current head ever carries words,
//! and a stream that opens learns of everything that it missed.

use std::collections::BTreeSet;

use live_resources::{Address, Audience, Event, View};
use mcp_wire::{Filter, Level, Listen, Meta, Notification, Revision, to_meta};
use serde::Serialize;

use super::changes::Pushes;
use super::reply::McpReply;
use super::resources;
use crate::access::Bearer;
use crate::ids::SessionId;
use crate::patient::delivery::{Place, Session, Subscription};
use crate::patient::effects::Stream;
use crate::patient::ledger::Via;
use crate::patient::listeners::Principal;
use crate::patient::parts::Parts;
use crate::patient::plan::Head;
use crate::record::{SCHEME, VOIDED_TITLE};
use crate::refusal::{Refusal, Result};

/// A stream that is further behind than this catches up from the ledger.
const REPLAY_REACH: u32 = 2_000;

/// How much one transaction may put on one stream before its notifications go without their words.
const INLINE_BYTES: usize = 1 << 20;

/// A stream, with who is listening on it and to what.
struct Outlet<'a> {
    stream: &'a Stream,
    principal: &'a Principal,
    session: &'a Session,
}

#[derive(Serialize)]
struct Revised<'a> {
    uri: &'a str,
    version: u32,
}

fn wants_inline(meta: &Meta) -> bool {
    meta.get("unsay/inline").and_then(serde_json::Value::as_bool) == Some(true)
}

/// Tells every open stream of a new head, and returns how many were subscribed to it.
pub fn notify(parts: &Parts<'_>, head: &Head, position: i64) -> Result<u32> {
    let mut subscribers = 0_u32;
    // A session's message goes on one stream only: its newest that still counts.
    let mut served = BTreeSet::new();
    for stream in parts.delivery.streams().iter().rev() {
        if served.contains(&stream.session) {
            continue;
        }
        let Some((principal, session)) = listening_on(parts, stream)? else {
            parts.delivery.close(|other| other.id == stream.id);
            continue;
        };
        served.insert(&stream.session);
        if principal.view().allows(head.domain(), head.topic.audience()) {
            let outlet = Outlet { stream, principal: &principal, session: &session };
            let subscribed = announce(parts, &outlet, head, head.version(), position, Pushes::Arrived)?;
            subscribers = subscribers.saturating_add(subscribed.into());
        }
    }
    Ok(subscribers)
}

/// Has screens ask again, after something that no version announces: a new phone number, or a change that staff settled.
pub fn refresh_screens(parts: &Parts<'_>, concerns: impl Fn(&View) -> bool) -> Result<()> {
    let mut served = BTreeSet::new();
    for stream in parts.delivery.streams().iter().rev() {
        let Some((principal, session)) = listening_on(parts, stream)? else { continue };
        if served.insert(&stream.session) && session.list_changed && concerns(principal.view()) {
            parts.delivery.send_aside(stream, &Notification::ResourceListChanged);
        }
    }
    Ok(())
}

/// The plan is no longer spoken, or is again. Whoever subscribed to any of it hears so for each topic.
pub fn announce_status(parts: &Parts<'_>) -> Result<()> {
    refresh_screens(parts, |_| true)?;
    let mut served = BTreeSet::new();
    for stream in parts.delivery.streams().iter().rev() {
        let listening = listening_on(parts, stream)?.filter(|_| served.insert(&stream.session));
        let Some((principal, session)) = listening else { continue };
        let outlet = Outlet { stream, principal: &principal, session: &session };
        for subscription in &session.subscriptions {
            let Some(head) = parts.plan.head_of(&principal.view().speakable(), &subscription.domain)? else { continue };
            let updated = updated(parts, &outlet, subscription, &head, head.version(), Pushes::Arrived)?;
            parts.delivery.send_aside(stream, &updated);
        }
    }
    Ok(())
}

/// A topic joins the list with its first version. It leaves when its title is voided, and returns with new words.
fn changes_the_list(parts: &Parts<'_>, head: &Head, version: u32) -> Result<bool> {
    if version == 1 || !head.has_voids {
        return Ok(version == 1);
    }
    let is_unlisted = |number| {
        let version = parts.plan.version(head, number)?.filter(|version| !version.voided);
        Ok::<_, Refusal>(version.is_some_and(|version| version.record.title == VOIDED_TITLE))
    };
    Ok(is_unlisted(version)? != is_unlisted(version.saturating_sub(1))?)
}

/// `None` if the stream's token or its session has ended.
fn listening_on(parts: &Parts<'_>, stream: &Stream) -> Result<Option<(Principal, Session)>> {
    let Some(principal) = parts.listeners.admit(&stream.bearer)?.filter(|each| !each.listener.unreadable) else {
        return Ok(None);
    };
    let session = parts.sessions.find(&principal.listener, &stream.session.as_str().into())?;
    Ok(session.map(|session| (principal, session)))
}

/// Sends one event of the log, and returns whether the session was subscribed to it.
fn announce(
    parts: &Parts<'_>,
    outlet: &Outlet<'_>,
    head: &Head,
    version: u32,
    position: i64,
    pushes: Pushes,
) -> Result<bool> {
    let mut notifications = Vec::new();
    if outlet.session.list_changed && changes_the_list(parts, head, version)? {
        notifications.push(Notification::ResourceListChanged);
    }
    if outlet.session.level.is_some_and(|level| Level::Notice >= level) {
        let data = to_meta(&Revised { uri: &head.uri(), version }).into();
        notifications.push(Notification::Message { level: Level::Notice, logger: "unsay.revision".into(), data });
    }
    let subscription =
        outlet.session.subscription(head.domain()).filter(|sub| position > sub.position && !parts.profile.has_died());
    if let Some(subscription) = subscription {
        notifications.push(updated(parts, outlet, subscription, head, version, pushes)?);
    }
    parts.delivery.send(outlet.stream, &notifications, Place { position, catching_up: false });
    Ok(subscription.is_some())
}

fn updated(
    parts: &Parts<'_>,
    outlet: &Outlet<'_>,
    subscription: &Subscription,
    head: &Head,
    version: u32,
    pushes: Pushes,
) -> Result<Notification> {
    let has_words = subscription.inline && version == head.version() && head.topic.audience() == Audience::User;
    // A subscriber that is sent no words reads the resource.
    let meta = if has_words && parts.delivery.queued_for(outlet.stream) < INLINE_BYTES {
        resources::present(parts, outlet.principal, head, Via::Push, pushes)?
    } else {
        Meta::from_iter([("unsay/version".to_owned(), version.into())])
    };
    Ok(Notification::ResourceUpdated { uri: head.uri(), meta })
}

/// Notifies each of these subscriptions that is behind its head. The frames leave the stream's place as it was.
fn catch_up<'s>(
    parts: &Parts<'_>,
    outlet: &Outlet<'_>,
    subscriptions: impl Iterator<Item = &'s Subscription>,
    position: i64,
) -> Result<()> {
    for subscription in subscriptions.filter(|_| !parts.profile.has_died()) {
        let Some(head) = parts.plan.head_of(outlet.principal.view(), &subscription.domain)? else { continue };
        let account = parts.ledger.account(outlet.principal, &head)?;
        if parts.withheld().is_some()
            || account.owed.is_some()
            || head.version() > subscription.from.max(account.watermark)
        {
            let updated = updated(parts, outlet, subscription, &head, head.version(), Pushes::MayBeLost)?;
            parts.delivery.send(outlet.stream, &[updated], Place { position, catching_up: true });
        }
    }
    Ok(())
}

pub fn begin_session(parts: &Parts<'_>, principal: &Principal, revision: Revision) -> Result<Session> {
    parts.sessions.begin(&principal.listener, revision, parts.plan.topics(principal.view())?.len())
}

pub fn open_stream(
    parts: &Parts<'_>,
    bearer: &Bearer,
    id: &SessionId,
    last_event_id: Option<&str>,
) -> Result<McpReply> {
    let principal = parts.listeners.authenticate(bearer)?;
    if principal.listener.unreadable {
        return Err(Refusal::unavailable("the listener's row is damaged"));
    }
    let Some(session) = parts.sessions.find(&principal.listener, id)? else {
        return Ok(mcp_wire::Error::UnknownSession.into());
    };
    if session.subscriptions.is_empty() {
        // Only a session that has a row is sure to last as long as its stream.
        parts.sessions.save(&principal.listener, &session)?;
    }
    parts.listeners.note_stream();
    let stream = parts.delivery.open(bearer, &session, mcp_wire::Stream::Session(session.revision));
    let outlet = Outlet { stream: &stream, principal: &principal, session: &session };
    let place = last_event_id.and_then(|event_id| parts.delivery.place(&stream, event_id));
    let missed =
        place.map(|place| parts.plan.events_after(principal.view(), place.position, REPLAY_REACH)).transpose()?;
    match place.zip(missed.flatten()) {
        Some((place, missed)) => resume(parts, &outlet, place, &missed)?,
        None => start(parts, &outlet, &Filter::default())?,
    }
    Ok(McpReply::streaming())
}

fn resume(parts: &Parts<'_>, outlet: &Outlet<'_>, place: Place, missed: &[Event]) -> Result<()> {
    parts.delivery.prime(outlet.stream, place, &Filter::default());
    let replayed = |sub: &Subscription| missed.iter().any(|e| e.topic == sub.domain && e.position > sub.position);
    // A pause or a return is no event of the log, so it is never replayed. Each moves the profile's revision.
    let may_have_missed_more = place.catching_up || parts.profile.revision > 0;
    let unsure = |sub: &&Subscription| (may_have_missed_more || sub.position >= place.position) && !replayed(sub);
    catch_up(parts, outlet, outlet.session.subscriptions.iter().filter(unsure), place.position)?;
    let mut heads: Vec<Head> = Vec::new();
    for Event { position, topic, version } in missed {
        if !heads.iter().any(|head| head.domain() == topic) {
            heads.extend(parts.plan.head_of(outlet.principal.view(), topic)?);
        }
        if let Some(head) = heads.iter().find(|head| head.domain() == topic) {
            let first_missed = missed.iter().find(|event| event.topic == *topic).filter(|_| !place.catching_up);
            let pushes = first_missed.map_or(Pushes::MayBeLost, |event| Pushes::ArrivedBefore(event.version));
            announce(parts, outlet, head, *version, *position, pushes)?;
        }
    }
    Ok(())
}

fn start(parts: &Parts<'_>, outlet: &Outlet<'_>, granted: &Filter) -> Result<()> {
    let place = Place { position: parts.plan.position()?, catching_up: true };
    parts.delivery.prime(outlet.stream, place, granted);
    if outlet.session.list_changed && parts.plan.topics(outlet.principal.view())?.len() > outlet.session.domains {
        parts.delivery.send(outlet.stream, &[Notification::ResourceListChanged], place);
    }
    catch_up(parts, outlet, outlet.session.subscriptions.iter(), place.position)
}

pub fn listen(
    parts: &Parts<'_>,
    bearer: &Bearer,
    principal: &Principal,
    revision: Revision,
    listen: Listen<'_>,
) -> Result<McpReply> {
    let list_changed = listen.filter.resources_list_changed;
    let mut session = Session { list_changed, ..begin_session(parts, principal, revision)? };
    let mut granted = Filter { resources_list_changed: list_changed, ..Filter::default() };
    for uri in &listen.filter.resource_subscriptions {
        let subscription = subscription(parts, principal, uri, wants_inline(listen.meta))?;
        if let Some(new) = subscription.filter(|new| session.subscription(&new.domain).is_none()) {
            session.subscriptions.push(new);
            granted.resource_subscriptions.push(uri.clone());
        }
    }
    parts.sessions.save(&principal.listener, &session)?;
    parts.listeners.note_stream();
    let stream = parts.delivery.open(bearer, &session, listen.stream);
    start(parts, &Outlet { stream: &stream, principal, session: &session }, &granted)?;
    Ok(McpReply::streaming())
}

/// `None` unless `uri` is a head that the principal may read.
fn subscription(parts: &Parts<'_>, principal: &Principal, uri: &str, inline: bool) -> Result<Option<Subscription>> {
    let Some(address) = Address::parse(SCHEME, uri).filter(|address| address.version.is_none()) else {
        return Ok(None);
    };
    let Some(topic) = parts.plan.resolve(principal.view(), &address)? else { return Ok(None) };
    let from = parts.ledger.latest_given(&principal.listener.id, topic.id())?.unwrap_or(topic.head());
    Ok(Some(Subscription { domain: address.topic, inline, from, position: parts.plan.position()? }))
}

/// Returns whether there is such a resource.
pub fn subscribe(
    parts: &Parts<'_>,
    principal: &Principal,
    session: &mut Session,
    uri: &str,
    meta: &Meta,
) -> Result<bool> {
    let inline = wants_inline(meta);
    let Some(new) = subscription(parts, principal, uri, inline)? else { return Ok(false) };
    // Subscribing again must not skip what the first subscription has yet to deliver.
    let new = session.subscription(&new.domain).map_or(new, |first| Subscription { inline, ..first.clone() });
    session.unsubscribe(&new.domain);
    session.subscriptions.push(new.clone());
    parts.sessions.save(&principal.listener, session)?;
    let stream = parts.delivery.streams().iter().rfind(|stream| stream.session == session.id.as_str());
    if let Some(stream) = stream
        && let Some(principal) = parts.listeners.admit(&stream.bearer)?
    {
        let outlet = Outlet { stream, principal: &principal, session };
        catch_up(parts, &outlet, std::iter::once(&new), parts.plan.position()?)?;
    }
    Ok(true)
}
