//! A pause, a closure, a death, and coming back from each.

use serde_json::{Value, json};

use crate::access::Bearer;
use crate::patient::{Call, StaffCall};
use crate::team::Action;
use crate::time::DAY;
use crate::ward::{URI, Ward, from};

/// Ray has a dose whose change he has not confirmed, and a walk that has never changed.
fn at_home() -> (Ward, Bearer) {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.say("Take one.");
    ward.write(json!({"domain": "walk", "value": "Take a walk.", "endsAt": ward.now.plus(60 * DAY)}));
    ward.tool(&ray, "read_care_plan", json!({}));
    ward.say("Take two.");
    (ward, ray)
}

fn everything_heard(ward: &mut Ward, ray: &Bearer) -> Vec<String> {
    let heard = [
        ward.tool(ray, "read_care_plan", json!({})),
        ward.tool(ray, "read_care_plan", json!({"topic": URI})),
        ward.tool(ray, "whats_changed", json!({})),
        ward.rpc(ray, "prompts/get", json!({"name": "brief_carer"})),
        ward.read(ray, URI),
        ward.read(ray, "care://ray/dose/v1"),
    ];
    heard.iter().map(Value::to_string).collect()
}

fn items(ward: &mut Ward) -> Vec<Value> {
    ward.ring();
    from(ward.page(json!({}))["items"].clone())
}

fn reaffirm(ward: &mut Ward, domain: &str, version: u32) {
    ward.write(json!({"domain": domain, "reaffirm": true, "expectedVersion": version}));
}

#[test]
fn paused_or_closed_no_instruction_is_spoken_and_telling_him_is_one_item() {
    for (status, reason) in [("paused", None), ("closed", Some("finished"))] {
        let (mut ward, ray) = at_home();
        ward.follow(&ray, URI);
        ward.set_status(status, reason).unwrap();
        let frames_so_far = ward.frames.len();
        ward.say("Take three.");
        assert_eq!(ward.frames.len(), frames_so_far, "a change is not announced while he is away");
        let pushed = json!(ward.frames).to_string();
        for heard in everything_heard(&mut ward, &ray).into_iter().chain([pushed]) {
            assert!(!heard.contains("Take ") && heard.contains(status) && heard.contains("555 0100"), "{heard}");
        }
        ward.wait(20 * DAY);
        let [item] = items(&mut ward).try_into().unwrap();
        assert_eq!(json!([item["domain"], item["unconfirmed"][0]["domain"]]), json!(["unsay.plan", "dose"]));
        let call = json!({"domain": item["domain"], "version": item["version"], "note": "Told him."});
        assert_eq!(ward.staff(StaffCall::Reached(from(call))).unwrap()["closed"], 1);
        assert_eq!(ward.act(Action::Search(from(json!({})))).unwrap()["patients"][0]["status"], status);
    }
}

#[test]
fn in_every_status_a_call_for_help_reaches_the_team() {
    for (status, reason) in [("paused", None), ("closed", Some("duplicate")), ("closed", Some("died"))] {
        let (mut ward, ray) = at_home();
        ward.set_status(status, reason).unwrap();
        let said = ward.tool(&ray, "ask_for_help", json!({"words": "Please ring me"})).to_string();
        assert!(said.contains("emergency number") && !said.contains("Take "));
        assert!(items(&mut ward).iter().any(|item| item["words"] == "Please ring me"), "{reason:?}");
    }
}

#[test]
fn a_death_closes_what_is_open_and_nothing_follows_it() {
    let (mut ward, ray) = at_home();
    let nell = ward.listener(json!({"kind": "carer"}));
    ward.tool(&ray, "ask_for_help", json!({"words": "I feel odd"}));
    ward.tool(&nell, "ask_for_help", json!({"words": "Please ring me"}));
    ward.follow(&ray, URI);
    ward.set_status("closed", Some("died")).unwrap();
    ward.say("Take three.");
    ward.wait(80 * DAY);
    let [open] = items(&mut ward).try_into().unwrap();
    assert_eq!(open["words"], "Please ring me", "she is still waiting for someone");
    assert!(ward.frames.is_empty(), "{:?}", ward.frames);
    assert!(!everything_heard(&mut ward, &ray).concat().contains("died"));
}

#[test]
fn a_death_that_is_corrected_to_a_pause_still_ends_a_course_that_a_carer_holds() {
    let (mut ward, _) = at_home();
    let nell = ward.listener(json!({"kind": "carer"}));
    ward.read(&nell, "care://ray/walk");
    ward.set_status("closed", Some("died")).unwrap();
    ward.set_status("paused", None).unwrap();
    ward.wait(61 * DAY);
    assert!(ward.worklist().contains(&"carer 2 published".to_owned()));
}

#[test]
fn on_return_nothing_is_spoken_until_the_whole_plan_is_reviewed_and_then_changes_are_awaited_again() {
    for (status, reason) in [("paused", None), ("closed", Some("died"))] {
        let (mut ward, ray) = at_home();
        ward.set_status(status, reason).unwrap();
        reaffirm(&mut ward, "walk", 1);
        assert_eq!(ward.set_status("active", None).unwrap()["awaitsReview"], true);
        assert_eq!(ward.worklist(), ["review 1 published"]);
        reaffirm(&mut ward, "dose", 2);
        ward.write(json!({"domain": "walk", "reaffirm": true, "expectedVersion": 2, "aliases": ["stroll"]}));
        assert!(!everything_heard(&mut ward, &ray).concat().contains("Take "), "the walk has not been reviewed");
        reaffirm(&mut ward, "walk", 3);
        assert_eq!(ward.worklist(), ["change 3 published"]);
        assert_eq!(ward.corrected_from(&ray), Some(1));
        ward.wait(60 * DAY);
        assert_eq!(ward.read(&ray, "care://ray/walk")["_meta"]["unsay/state"], "ended", "its dates are back");
    }
}

#[test]
fn what_changed_while_he_was_away_is_awaited_and_so_is_the_news_that_the_plan_applies_again() {
    let (mut ward, _) = at_home();
    ward.reached(2, None);
    ward.set_status("paused", Some("Back on Ward 4")).unwrap();
    ward.staff(StaffCall::Reached(from(json!({"domain": "unsay.plan", "version": 1, "note": "Told him."})))).unwrap();
    ward.write(json!({"domain": "walk", "state": "withdrawn"}));
    ward.set_status("active", None).unwrap();
    reaffirm(&mut ward, "dose", 2);
    let mut domains: Vec<String> = items(&mut ward).iter().map(|item| from(item["domain"].clone())).collect();
    domains.sort();
    assert_eq!(domains, ["unsay.plan", "walk"]);
}

#[test]
fn a_closure_needs_its_reason_and_the_same_status_again_changes_nothing() {
    let (mut ward, _) = at_home();
    for reason in [None, Some("dead")] {
        assert_eq!(ward.set_status("closed", reason).unwrap_err().field.as_deref(), Some("reason"));
    }
    assert_eq!(ward.set_status("active", None).unwrap(), json!({"status": "active", "awaitsReview": false}));
    assert_eq!(ward.worklist(), ["change 2 published"]);
}

#[test]
fn a_pause_takes_a_new_reason_and_he_is_not_told_twice() {
    let (mut ward, _) = at_home();
    ward.set_status("paused", Some("Ward 4")).unwrap();
    ward.staff(StaffCall::Reached(from(json!({"domain": "unsay.plan", "version": 1, "note": "Told him."})))).unwrap();
    assert_eq!(ward.set_status("paused", Some("Ward 7")).unwrap()["reason"], "Ward 7");
    assert_eq!(ward.set_status("paused", None).unwrap()["reason"], "Ward 7");
    assert!(items(&mut ward).is_empty());
}

#[test]
fn a_carer_who_holds_old_words_is_followed_up_while_he_is_away() {
    let (mut ward, _) = at_home();
    let nell = ward.listener(json!({"kind": "carer"}));
    ward.read(&nell, URI);
    ward.set_status("closed", Some("transferred")).unwrap();
    ward.say("Take three.");
    assert!(ward.worklist().contains(&"carer 3 published".to_owned()));
}

#[test]
fn the_news_that_the_plan_applies_again_outlives_a_second_pause() {
    let mut ward = Ward::new();
    ward.set_status("paused", None).unwrap();
    ward.staff(StaffCall::Reached(from(json!({"domain": "unsay.plan", "version": 1, "note": "Told him."})))).unwrap();
    for status in ["active", "paused", "active"] {
        ward.set_status(status, None).unwrap();
    }
    assert_eq!(items(&mut ward)[0]["title"], "The plan applies again");
}

#[test]
fn on_his_return_he_hears_what_the_topic_was_called_when_he_left() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.write(json!({"domain": "dose", "title": "Water tablet", "value": "Take one."}));
    ward.set_status("paused", None).unwrap();
    ward.write(json!({"domain": "dose", "title": "Drip", "value": "Have it by drip."}));
    ward.write(json!({"domain": "dose", "title": "Morning tablet", "value": "Take two."}));
    ward.set_status("active", None).unwrap();
    reaffirm(&mut ward, "dose", 3);
    let heard = ward.tool(&ray, "whats_changed", json!({}))["content"][0]["text"].to_string().to_lowercase();
    assert!(heard.contains("water tablet is out of date") && !heard.contains("drip"), "{heard}");
}

#[test]
fn a_stream_that_was_cut_while_the_plan_was_paused_is_told_when_it_resumes() {
    let (mut ward, ray) = at_home();
    ward.follow(&ray, URI);
    ward.say("Take three.");
    let last_event_id = ward.frames.drain(..).rev().find_map(|(_, id, _)| id);
    let session = ward.streams.remove(0).session.as_str().into();
    ward.set_status("paused", None).unwrap();
    ward.ask(Call::OpenStream { bearer: ray, session, last_event_id }).unwrap();
    let told = json!(ward.frames).to_string();
    assert!(told.contains("This care plan is paused"), "{told}");
}
