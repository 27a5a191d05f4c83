//! Damage stays where it is, and the lead is told of it.

use serde_json::json;

use crate::access::Bearer;
use crate::patient::StaffCall;
use crate::time::{DAY, HOUR, MINUTE};
use crate::ward::{URI, Ward, from};

/// Ray and Nell hold version 1 of a dose that has changed, and of a course that ends in an hour.
fn ward_in_use() -> (Ward, Bearer, Bearer) {
    let mut ward = Ward::new();
    let (ray, nell) = (ward.listener(json!({})), ward.listener(json!({"kind": "carer"})));
    ward.say("A");
    ward.write(json!({"domain": "course", "value": "Take it.", "endsAt": ward.now.plus(HOUR)}));
    for listener in [&ray, &nell] {
        ward.tool(listener, "read_care_plan", json!({}));
    }
    ward.reached(1, None);
    ward.staff(StaffCall::Handover(from(json!({"heads": [{"domain": "dose", "version": 1}]})))).unwrap();
    ward.say("B");
    ward.ring();
    (ward, ray, nell)
}

fn has(ward: &mut Ward, reason: &str) -> bool {
    ward.worklist().iter().any(|item| item.starts_with(reason))
}

#[test]
fn no_unreadable_row_stops_the_other_topics_the_clock_the_outbox_or_a_call_for_help() {
    for damage in [
        "UPDATE listeners SET sealed = x'00' WHERE kind = 'carer'",
        "UPDATE listeners SET sealed = 7 WHERE kind = 'carer'",
        "UPDATE listeners SET kind = 'x' WHERE kind = 'carer'",
        "UPDATE listeners SET id = x'00' WHERE kind = 'carer'",
        "UPDATE items SET body = '{'",
        "UPDATE items SET body = x'00', open = 'x', unsent = 'x'",
        "UPDATE items SET domain = 'No id'",
        "UPDATE calls SET sealed = 'x'",
        "UPDATE handovers SET sealed = 7, at = 'x'",
        "UPDATE ledger SET watermark = 'x'",
        "UPDATE devices SET watermark = 'x' WHERE domain = 'dose'",
        "UPDATE given SET words = 'x' WHERE domain = 'dose'",
        "UPDATE given SET version = 'x' WHERE domain = 'dose'",
        "UPDATE given SET at = 'x', via = x'00' WHERE domain = 'dose'",
        "UPDATE domains SET changed = 'x' WHERE domain = 'dose'",
        "UPDATE domains SET words = x'00' WHERE domain = 'dose'",
        "UPDATE domains SET review_at = 'x', ends_at = 'x' WHERE domain = 'dose'",
        "UPDATE domains SET domain = x'00' WHERE domain = 'dose'",
        "UPDATE topics SET head = 'x' WHERE topic = 'dose'",
        "UPDATE topics SET topic = 'No id' WHERE topic = 'dose'",
        "UPDATE versions SET version = 'x' WHERE topic = 'dose' AND version = 2",
        "UPDATE versions SET sealed = 7 WHERE topic = 'dose' AND version = 1",
        "UPDATE audit SET sealed = 7 WHERE seq = 1",
    ] {
        let (mut ward, ray, _) = ward_in_use();
        ward.tamper(damage);
        ward.wait(HOUR);
        let ended = ward.tool(&ray, "read_care_plan", json!({"topic": "care://ray/course"}));
        assert_eq!(ended["structuredContent"]["instructions"][0]["state"], "ended", "{damage}");
        ward.write(json!({"domain": "walk", "value": "Walk daily."}));
        ward.tool(&ray, "ask_for_help", json!({"words": "I fell"}));
        ward.staff(StaffCall::Overview { owners: Vec::new() }).unwrap();
        ward.staff(StaffCall::Timeline { domain: None, cursor: None }).unwrap();
        ward.staff(StaffCall::Audit { cursor: None }).unwrap();
        for reason in ["needs_help", "integrity", "change"] {
            assert!(has(&mut ward, reason), "{damage}: no {reason} item in {:?}", ward.worklist());
        }
        ward.ring();
        assert!(ward.alarm > Some(ward.now.plus(1_000)), "{damage}: the outbox never empties");
    }
}

#[test]
fn a_damaged_ledger_errs_toward_correcting_and_is_mended_by_the_next_report() {
    for damage in ["UPDATE ledger SET watermark = 'x'", "UPDATE given SET version = 'x' WHERE domain = 'dose'"] {
        let (mut ward, ray, _) = ward_in_use();
        ward.tamper(damage);
        assert!(ward.corrected_from(&ray).is_some(), "{damage}");
        ward.confirm(&ray, 2, "spoken");
        assert_eq!(ward.corrected_from(&ray), None, "{damage}");
    }
}

#[test]
fn handing_over_outdated_words_does_not_pass_a_damaged_watermark_off_as_a_sound_one() {
    for damage in ["UPDATE devices SET watermark = 'x'", "DELETE FROM devices; UPDATE ledger SET watermark = 'x'"] {
        let (mut ward, ray, _) = ward_in_use();
        ward.tamper(damage);
        ward.say("C");
        ward.staff(StaffCall::Handover(from(json!({"heads": [{"domain": "dose", "version": 2}]})))).unwrap();
        assert_eq!(ward.corrected_from(&ray), Some(1), "{damage}");
        assert!(has(&mut ward, "integrity"), "{damage}");
    }
}

#[test]
fn a_carer_whose_row_is_damaged_is_still_followed_up_and_can_call_for_help_but_hears_nothing() {
    let (mut ward, _, nell) = ward_in_use();
    ward.tamper("UPDATE listeners SET sealed = x'00' WHERE kind = 'carer'");
    ward.write(json!({"domain": "course", "value": "Take two.", "endsAt": null}));
    assert_eq!(ward.worklist().iter().filter(|item| item.starts_with("carer")).count(), 2);
    assert!(ward.post(&nell, None, "tools/call", json!({"name": "read_care_plan"})).is_err());
    assert!(!ward.tool(&nell, "ask_for_help", json!({})).to_string().contains("Take"));
    assert!(has(&mut ward, "needs_help"));

    ward.staff(StaffCall::Resolve(from(json!({"domain": "unsay.record", "note": "Linked again."})))).unwrap();
    ward.say("C");
    assert!(!has(&mut ward, "integrity"), "the lead has seen this one");
    ward.staff(StaffCall::Revoke { listener: nell.listener.clone() }).unwrap();
    assert!(ward.post(&nell, None, "ping", json!({})).is_err());
}

#[test]
fn a_call_about_a_damaged_version_is_refused_and_the_team_is_told_all_the_same() {
    let (mut ward, ray, _) = ward_in_use();
    ward.tamper("UPDATE versions SET sealed = x'00' WHERE topic = 'dose' AND version = 2");
    let call = StaffCall::Reached(from(json!({"domain": "dose", "version": 2, "note": "Phoned."})));
    assert_eq!(ward.staff(call).unwrap_err().field.as_deref(), Some("version"));
    assert!(has(&mut ward, "integrity"));
    ward.say("B");
    assert_eq!(ward.read(&ray, URI)["_meta"]["unsay/previousValue"], "A");
}

#[test]
fn a_damaged_item_comes_back_under_its_id_and_whoever_it_waited_for_is_awaited_again() {
    let (mut ward, ..) = ward_in_use();
    ward.tamper("UPDATE items SET body = 'x'");
    ward.staff(StaffCall::Overview { owners: Vec::new() }).unwrap();
    for domain in ["dose", "unsay.record"] {
        ward.staff(StaffCall::Resolve(from(json!({"domain": domain, "note": "Seen."})))).unwrap();
    }
    assert_eq!(ward.worklist(), ["carer 2 published", "change 2 published"]);
}

#[test]
fn a_team_that_lost_an_item_has_it_again_by_its_deadline_and_after_it() {
    let (mut ward, ..) = ward_in_use();
    let deadline = ward.now.plus(4 * HOUR);
    for by in [deadline, deadline.plus(MINUTE)] {
        ward.team_db.execute_batch("DELETE FROM items").unwrap();
        while let Some(alarm) = ward.alarm.filter(|alarm| *alarm <= by) {
            ward.now = alarm.max(ward.now);
            ward.ring();
        }
        let items = ward.page(json!({"reason": "change"}))["items"].clone();
        assert!(items.as_array().unwrap().iter().any(|item| item["domain"] == "dose"), "{items}");
    }
}

#[test]
fn an_item_that_a_rewound_team_still_shows_goes_when_staff_try_to_close_it() {
    let mut ward = Ward::new();
    ward.say("A");
    ward.say("B");
    ward.ring();
    ward.team_db.execute_batch("CREATE TABLE copy AS SELECT * FROM items").unwrap();
    ward.reached(2, None);
    ward.ring();
    ward.team_db.execute_batch("DELETE FROM items; INSERT INTO items SELECT * FROM copy").unwrap();
    ward.wait(HOUR);
    assert!(has(&mut ward, "change"));
    ward.reached(2, None);
    assert!(!has(&mut ward, "change"));
}

#[test]
fn the_lead_is_told_of_a_damaged_recording_that_only_a_refused_write_has_met() {
    let mut ward = Ward::new();
    ward.write(json!({"value": "A", "clip": {"mimeType": "audio/wav", "data": "AAAA"}}));
    ward.tamper("UPDATE attachments SET sealed = x'00'");
    let refusal = ward.try_write(json!({"reaffirm": true, "expectedVersion": 1})).unwrap_err();
    assert_eq!(refusal.message, "The current version fails its check. Write the words again.");
    assert!(has(&mut ward, "integrity"));
}

#[test]
fn a_plan_whose_only_topic_cannot_be_read_is_not_taken_for_a_new_one() {
    let mut ward = Ward::new();
    ward.say("A");
    ward.wait(DAY);
    ward.tamper("UPDATE topics SET audience = x'ff', hash = x'00'");
    ward.write(json!({"domain": "ibuprofen", "value": "Stop taking ibuprofen."}));
    assert!(has(&mut ward, "change"));
}

#[test]
fn an_act_that_adds_to_a_plan_whose_only_topic_cannot_be_read_is_not_taken_for_the_first() {
    let mut ward = Ward::new();
    ward.say("A");
    ward.wait(DAY);
    ward.tamper("UPDATE topics SET audience = x'ff', hash = x'00'");
    ward.act_on(json!([{"domain": "ibuprofen", "audience": "user", "value": "Stop taking ibuprofen."}])).unwrap();
    assert!(has(&mut ward, "change"));
}

#[test]
fn a_new_topic_is_a_change_if_he_may_have_asked_about_a_plan_whose_head_cannot_be_read() {
    let mut ward = Ward::new();
    ward.say("A");
    ward.write(json!({"reaffirm": true, "expectedVersion": 1}));
    ward.tamper("UPDATE topics SET hash = x'00'");
    ward.write(json!({"domain": "ibuprofen", "value": "Stop taking ibuprofen."}));
    assert!(has(&mut ward, "change"));
}
