use serde_json::{Value, json};

use crate::access::{Bearer, Scope};
use crate::patient::{Call, Grant, StaffCall};
use crate::ward::{URI, Ward, from};

const NOTE: &str = "care-internal://ray/risk";

fn subscribed(ward: &mut Ward, bearer: &Bearer, uris: &[&str]) -> String {
    let hello = json!({"protocolVersion": "2025-11-25"});
    let session = ward.post(bearer, None, "initialize", hello).unwrap().session.unwrap();
    for uri in uris {
        let params = json!({"uri": uri, "_meta": {"unsay/inline": true}});
        assert!(
            ward.post(bearer, Some(&session), "resources/subscribe", params).unwrap().reply.body.contains("result")
        );
    }
    session
}

/// Opens the only stream, and forgets earlier frames.
fn reconnect(ward: &mut Ward, bearer: &Bearer, session: &str, last_event_id: Option<String>) {
    (ward.streams, ward.frames) = Default::default();
    ward.ask(Call::OpenStream { bearer: bearer.clone(), session: session.into(), last_event_id }).unwrap();
}

fn last_id(ward: &Ward) -> Option<String> {
    ward.frames.iter().rev().find_map(|(_, id, _)| id.clone())
}

/// Each update as its version and the words that it carries.
fn updates(ward: &Ward) -> Value {
    let metas = ward.frames.iter().map(|(_, _, message)| &message["params"]["_meta"]).filter(|meta| meta.is_object());
    metas.map(|meta| json!([meta["unsay/version"], meta["unsay/value"]])).collect()
}

fn listening() -> (Ward, Bearer, String) {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({"scopes": ["care.read.user", "care.read.assistant"]}));
    ward.say("A");
    ward.write(json!({"domain": "risk", "audience": "assistant", "value": "Falls"}));
    let session = subscribed(&mut ward, &ray, &[URI, NOTE]);
    reconnect(&mut ward, &ray, &session, None);
    (ward, ray, session)
}

#[test]
fn a_resumed_stream_gets_every_event_in_order_and_only_the_head_has_words() {
    let (mut ward, ray, session) = listening();
    let primed = last_id(&ward);
    ward.streams.clear();
    for value in ["B", "C", "D"] {
        ward.say(value);
    }
    reconnect(&mut ward, &ray, &session, primed);
    assert_eq!(updates(&ward), json!([[2, null], [3, null], [4, "D"]]));
    let last = last_id(&ward);
    reconnect(&mut ward, &ray, &session, last);
    assert_eq!(updates(&ward), json!([]));
}

#[test]
fn a_push_that_was_lost_is_made_good_without_a_usable_event_id() {
    let (mut ward, ray, session) = listening();
    let other = subscribed(&mut ward, &ray, &[]);
    assert_eq!(ward.say("B").subscribers, 1);
    reconnect(&mut ward, &ray, &other, None);
    for id in [last_id(&ward), Some("invented".into()), None] {
        reconnect(&mut ward, &ray, &session, id);
        assert_eq!(updates(&ward), json!([[2, "B"]]));
    }
}

#[test]
fn catching_up_that_was_cut_short_is_done_again() {
    let (mut ward, ray, session) = listening();
    ward.say("B");
    ward.write(json!({"domain": "risk", "audience": "assistant", "value": "Falls often"}));
    reconnect(&mut ward, &ray, &session, None);
    let after_the_first = ward.frames[1].1.clone();
    reconnect(&mut ward, &ray, &session, after_the_first);
    assert_eq!(updates(&ward), json!([[2, "B"], [2, null]]));
}

#[test]
fn a_new_session_learns_what_the_listener_is_owed() {
    let (mut ward, ray, _) = listening();
    ward.read(&ray, URI);
    ward.say("B");
    let session = subscribed(&mut ward, &ray, &[URI]);
    reconnect(&mut ward, &ray, &session, None);
    assert_eq!(ward.frames[1].2["params"]["_meta"]["unsay/previousValue"], "A");
}

#[test]
fn replay_and_pushes_are_decided_for_who_is_asking_now() {
    let (mut ward, ray, session) = listening();
    ward.post(&ray, Some(&session), "logging/setLevel", json!({"level": "debug"})).unwrap();
    let primed = last_id(&ward);
    let note = json!({"domain": "risk", "audience": "assistant", "value": "Falls often"});
    assert_eq!(ward.write(note.clone()).subscribers, 1);
    reconnect(&mut ward, &Bearer { scopes: vec![Scope::User], ..ray.clone() }, &session, primed);
    assert_eq!((ward.write(note.clone()).subscribers, ward.frames.len()), (0, 1));
    reconnect(&mut ward, &ray, &session, None);
    let narrow = from(json!({"scopes": ["care.read.user"]}));
    ward.staff(StaffCall::Relink { listener: ray.listener, request: narrow }).unwrap();
    assert_eq!(ward.write(note).subscribers, 0);
}

#[test]
fn revoking_closes_the_stream_at_once_and_an_expired_token_gets_no_event() {
    let (mut ward, ray, _) = listening();
    ward.staff(StaffCall::Revoke { listener: ray.listener }).unwrap();
    assert!(ward.streams.is_empty());
    let (mut ward, ray, _) = listening();
    ward.now = ray.expires;
    assert_eq!((ward.say("B").subscribers, ward.streams.len(), updates(&ward)), (0, 0, json!([])));
}

#[test]
fn a_session_with_several_streams_gets_one_copy_and_the_oldest_stream_gives_way() {
    let (mut ward, ray, session) = listening();
    for _ in 0..128 {
        ward.ask(Call::OpenStream { bearer: ray.clone(), session: session.clone(), last_event_id: None }).unwrap();
    }
    assert_eq!((ward.streams.len(), ward.streams[0].id), (128, 2));
    assert_eq!((ward.say("B").subscribers, updates(&ward)), (1, json!([[2, "B"]])));
}

fn status(ward: &mut Ward, bearer: &Bearer, session: &str) -> u16 {
    ward.post(bearer, Some(session), "ping", json!({})).unwrap().reply.status
}

fn end(ward: &mut Ward, bearer: &Bearer, session: &str) {
    ward.ask(Call::EndSession { bearer: bearer.clone(), session: session.into() }).unwrap();
}

#[test]
fn ending_one_link_closes_its_streams_and_no_others() {
    let (mut ward, ray, _) = listening();
    let (bearer, pairing) = ward.pair(json!({}));
    let Grant { id, .. } = from(ward.ask(Call::Link { pairing, app: "App".into(), consent: None }).unwrap());
    let bearer = Bearer { grant: Some(id.clone()), ..bearer };
    let session = subscribed(&mut ward, &bearer, &[URI]);
    ward.ask(Call::OpenStream { bearer, session, last_event_id: None }).unwrap();
    ward.ask(Call::Unlink { grant: id }).unwrap();
    assert_eq!(ward.streams.iter().map(|stream| &stream.bearer).collect::<Vec<_>>(), [&ray]);
}

#[test]
fn a_session_that_only_asks_stores_nothing_and_is_its_listeners_alone() {
    let (mut ward, ray, _) = listening();
    let other = ward.listener(json!({}));
    // That a listener has been heard from is stored once in a while, whatever it asks.
    ward.rpc(&other, "ping", json!({}));
    let before = ward.db.total_changes();
    let session = subscribed(&mut ward, &ray, &[]);
    assert_eq!([status(&mut ward, &ray, &session), status(&mut ward, &other, &session)], [200, 404]);
    assert_eq!(ward.db.total_changes(), before);
    let request = from(json!({"unlink": true}));
    let (relinked, _): (Bearer, Value) =
        from(ward.staff(StaffCall::Relink { listener: ray.listener, request }).unwrap());
    assert_eq!(status(&mut ward, &relinked, &session), 404);
}

#[test]
fn a_session_for_every_question_never_pushes_out_one_that_listens_and_none_that_ended_comes_back() {
    let (mut ward, ray, session) = listening();
    ward.streams.clear();
    let mut ended = Vec::new();
    for _ in 0..200 {
        let asking = subscribed(&mut ward, &ray, &[]);
        assert_eq!(status(&mut ward, &ray, &asking), 200);
        end(&mut ward, &ray, &asking);
        ended.push(asking);
    }
    assert_eq!(status(&mut ward, &ray, &session), 200);
    assert!(ended.iter().all(|id| status(&mut ward, &ray, id) == 404));
    assert_eq!(ward.db.query_row("SELECT count(*) FROM sessions", [], |row| row.get(0)), Ok(151));
}

#[test]
fn a_session_whose_subscriptions_were_dropped_is_unknown_unless_it_has_a_stream() {
    let (mut ward, ray, _) = listening();
    let (dropped, streaming) = (subscribed(&mut ward, &ray, &[URI]), subscribed(&mut ward, &ray, &[]));
    reconnect(&mut ward, &ray, &streaming, None);
    (0..200).for_each(|_| drop(subscribed(&mut ward, &ray, &[URI])));
    assert_eq!([status(&mut ward, &ray, &dropped), status(&mut ward, &ray, &streaming)], [404, 200]);
}

#[test]
fn a_resumed_stream_takes_back_the_last_words_that_reached_it_and_not_those_that_were_lost() {
    let (mut ward, ray, session) = listening();
    ward.read(&ray, URI);
    ward.say("B");
    let before_the_stream_died = last_id(&ward);
    for lost in ["C", "D"] {
        ward.say(lost);
    }
    reconnect(&mut ward, &ray, &session, before_the_stream_died);
    assert_eq!(ward.frames.last().unwrap().2["params"]["_meta"]["unsay/previousValue"], "B");
}
