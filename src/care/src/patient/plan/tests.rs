use serde_json::json;

use crate::patient::StaffCall;
use crate::time::{DAY, HOUR};
use crate::ward::{URI, Ward, from, merged};

#[test]
fn a_pending_stop_date_is_restated_or_cleared_even_across_a_hold() {
    let mut ward = Ward::new();
    ward.write(json!({"value": "A", "endsAt": ward.now.plus(DAY)}));
    ward.write(json!({"state": "held"}));
    assert_eq!(ward.try_write(json!({"value": "B"})).unwrap_err().field.as_deref(), Some("endsAt"));
    ward.write(json!({"value": "B", "endsAt": null}));
    ward.wait(2 * DAY);
    assert_eq!(ward.say("C").version, 4);
}

#[test]
fn voided_words_and_their_repeats_never_come_back() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.say("Mine");
    ward.say("Another patient's");
    ward.write(json!({"value": "Another patient's", "precaution": "Another precaution"}));
    ward.write(json!({"reaffirm": true, "expectedVersion": 3}));
    ward.read(&ray, URI);
    ward.write(json!({"state": "entered_in_error"}));
    for last in [false, true] {
        let mut seen = vec![
            ward.tool(&ray, "whats_changed", json!({})),
            ward.rpc(&ray, "prompts/get", json!({"name": "brief_carer"})),
        ];
        seen.extend((2..=5).map(|version| ward.read(&ray, &format!("{URI}/v{version}"))));
        seen.push(ward.staff(StaffCall::Timeline { domain: None, cursor: None }).unwrap());
        assert!(!json!(seen).to_string().contains("Another"));
        assert_eq!(ward.read(&ray, URI)["_meta"]["unsay/voided"], json!([2, 3, 4]));
        if !last {
            assert!(!ward.read(&ray, URI).to_string().contains("Mine"), "no older version is revived");
            ward.say("Right");
        }
    }
    assert!(ward.read(&ray, "care://ray/dose/v1")["text"].as_str().unwrap().ends_with("Mine"));
}

#[test]
fn voiding_after_a_hold_and_an_ending_voids_the_words_and_the_title_behind_them() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.write(json!({"value": "Wrong", "title": "Wrong patient", "endsAt": ward.now.plus(HOUR)}));
    ward.read(&ray, URI);
    ward.write(json!({"state": "held"}));
    ward.wait(DAY);
    ward.write(json!({"state": "entered_in_error"}));
    assert!(!json!([ward.read(&ray, URI), ward.read(&ray, "care://ray/dose/v1")]).to_string().contains("rong"));
}

#[test]
fn voiding_a_hold_or_withdrawal_with_a_note_voids_the_instruction_too_unless_the_note_is_named() {
    for state in ["held", "withdrawn"] {
        for (named, voided) in [(json!(null), json!([1, 2])), (json!([2]), json!([2]))] {
            let mut ward = Ward::new();
            let ray = ward.listener(json!({}));
            ward.say("Wrong");
            ward.read(&ray, URI);
            ward.write(json!({"state": state, "value": "Ignore that."}));
            ward.write(json!({"state": "entered_in_error", "voids": named}));
            ward.say("Right");
            let seen = ward.read(&ray, URI);
            assert_eq!(seen["_meta"]["unsay/voided"], voided);
            assert_eq!(seen.to_string().contains("Wrong"), !named.is_null(), "{seen}");
        }
    }
}

#[test]
fn words_that_were_resumed_after_a_hold_are_voided_on_both_sides_of_it() {
    for hold in [json!({"state": "held"}), json!({"state": "held", "value": "Wait for the scan."})] {
        let mut ward = Ward::new();
        let ray = ward.listener(json!({}));
        ward.say("Wrong");
        ward.read(&ray, URI);
        ward.write(hold);
        ward.say("Wrong");
        ward.write(json!({"state": "entered_in_error"}));
        ward.say("Right");
        let seen = json!([ward.read(&ray, URI), ward.read(&ray, "care://ray/dose/v1")]);
        assert!(!seen.to_string().contains("Wrong"), "{seen}");
        assert_eq!(seen[0]["_meta"]["unsay/voided"], json!([1, 3]));
    }
}

#[test]
fn a_title_that_later_versions_inherited_is_voided_and_one_of_their_own_stays() {
    for (correction, title) in [(json!({"value": "Right"}), "Mine"), (json!({"value": "Right", "title": "New"}), "New")]
    {
        let mut ward = Ward::new();
        let ray = ward.listener(json!({}));
        ward.write(json!({"value": "First", "title": "Mine"}));
        ward.write(json!({"value": "Wrong", "title": "Another patient's"}));
        ward.write(correction);
        ward.write(json!({"state": "entered_in_error", "voids": [2]}));
        assert_eq!(ward.read(&ray, URI)["_meta"]["unsay/title"], title);
    }
}

#[test]
fn voiding_an_older_version_does_not_call_the_right_words_an_error() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.say("Wrong");
    ward.say("Right");
    ward.read(&ray, URI);
    assert_eq!(ward.write(json!({"state": "entered_in_error", "voids": [1]})).warnings.len(), 1);
    let retraction = ward.read(&ray, URI)["_meta"]["unsay/retraction"].to_string();
    assert!(retraction.contains("an earlier entry") && !retraction.contains("Right"), "{retraction}");
}

#[test]
fn a_void_takes_exactly_what_it_names_when_asked_to() {
    let mut ward = Ward::new();
    ward.say("Mine");
    ward.write(json!({"value": "Mine", "precaution": "Another patient's"}));
    let void = json!({"patient": "ray", "domain": "dose", "state": "entered_in_error", "voids": [2]});
    for (exactly, voids) in [(false, json!([1, 2])), (true, json!([2]))] {
        let write = from(merged(void.clone(), json!({"voidsExactly": exactly})));
        assert_eq!(ward.staff(StaffCall::Preview(write)).unwrap()["voids"], voids);
    }
}

#[test]
fn voiding_exactly_an_older_version_leaves_the_right_words_in_force_and_troubles_nobody() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({"canConfirm": true}));
    ward.write(json!({"value": "Wrong", "title": "Dose"}));
    let review = ward.now.plus(DAY);
    ward.write(json!({"value": "Right", "staleAfter": review, "endsAt": ward.now.plus(9 * DAY)}));
    let before = ward.read(&ray, URI)["_meta"].clone();
    ward.confirm(&ray, 2, "understood");
    assert_eq!(ward.write(json!({"state": "entered_in_error", "voids": [1], "voidsExactly": true})).warnings, []);
    let after = ward.read(&ray, URI)["_meta"].clone();
    assert_eq!((&after["unsay/say"], &after["unsay/voided"]), (&before["unsay/say"], &json!([1])));
    assert!(after["unsay/retraction"].is_null() && ward.worklist().is_empty());
    ward.wait(DAY);
    assert_eq!(ward.worklist(), ["review 3 published"], "a void reviews nothing");
}

#[test]
fn a_voided_title_and_the_id_made_from_it_are_gone_from_every_speaker_and_screen() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    let topic = |more| merged(json!({"domain": "hiv_tablets_for_mrs_example"}), more);
    ward.say("Mine");
    ward.write(topic(json!({"title": "HIV tablets for Mrs Example", "value": "Take one."})));
    ward.tool(&ray, "read_care_plan", json!({}));
    let call = json!({"domain": "dose", "version": 1, "note": "Asked about HIV tablets for Mrs Example."});
    ward.staff(StaffCall::Reached(from(call))).unwrap();
    ward.write(topic(json!({"state": "entered_in_error"})));
    for rewritten in [false, true] {
        ward.ring();
        let menu = ward.tool(&ray, "read_care_plan", json!({"topic": "the weather"}));
        assert!(menu["content"][0]["text"].as_str().unwrap().contains("out of date"));
        let seen = json!([
            menu,
            ward.tool(&ray, "read_care_plan", json!({})),
            ward.tool(&ray, "whats_changed", json!({})),
            ward.rpc(&ray, "prompts/get", json!({"name": "brief_carer"})),
            ward.rpc(&ray, "resources/list", json!({})),
            ward.read(&ray, "care://ray/hiv_tablets_for_mrs_example/v1"),
            ward.staff(StaffCall::Timeline { domain: None, cursor: None }).unwrap(),
            ward.staff(StaffCall::Overview { owners: Vec::new() }).unwrap(),
            ward.page(json!({})),
        ]);
        let beside_addresses = seen.to_string().replace("hiv_tablets_for_mrs_example", "").to_lowercase();
        assert!(!beside_addresses.contains("mrs example") && !beside_addresses.contains("hiv"), "{seen}");
        assert_eq!(seen[0]["structuredContent"]["topics"].as_array().unwrap().len(), if rewritten { 2 } else { 1 });
        ward.write(topic(json!({"value": "Walk daily."})));
    }
}

#[test]
fn an_extension_that_arrives_just_after_the_stop_date_is_accepted() {
    let mut ward = Ward::new();
    let (ray, ends) = (ward.listener(json!({})), ward.now.plus(HOUR));
    ward.write(json!({"value": "Take one.", "endsAt": ends}));
    ward.wait(HOUR + 1_000);
    let late = json!({"value": "Take one.", "authoredAt": ends.minus(1_000), "expectedVersion": 1});
    assert_eq!(ward.try_write(late.clone()).unwrap_err().current, Some(2), "it must say what becomes of the date");
    ward.write(merged(late, json!({"endsAt": ends.plus(DAY)})));
    assert_eq!(ward.read(&ray, URI)["_meta"]["unsay/state"], "active");
}

#[test]
fn times_are_kept_through_a_hold_and_cleared_with_a_warning_by_new_words() {
    let mut ward = Ward::new();
    let labels = |ward: &mut Ward| {
        let head = ward.staff(StaffCall::Overview { owners: Vec::new() }).unwrap()["domains"][0].clone();
        json!([head["kind"], head["times"], head["aliases"]])
    };
    ward.write(json!({"value": "A", "kind": "medicine", "times": ["evening", "morning"], "aliases": ["pink one"]}));
    ward.write(json!({"state": "held"}));
    assert_eq!(ward.say("A").warnings, []);
    assert_eq!(labels(&mut ward), json!(["medicine", ["morning", "evening"], ["pink one"]]));
    assert_eq!(ward.say("B").warnings[0].text, "times");
    assert_eq!(labels(&mut ward), json!(["medicine", null, ["pink one"]]));
    assert_eq!(ward.worklist(), ["change 4 published"]);
}

#[test]
fn an_alias_corrects_nobody_and_reviews_nothing_but_another_time_of_day_is_a_change() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.say("Take one a day.");
    ward.read(&ray, URI);
    ward.wait(14 * DAY);
    ward.write(json!({"reaffirm": true, "expectedVersion": 1, "aliases": ["pink one"], "times": ["morning"]}));
    assert_eq!((ward.corrected_from(&ray), ward.worklist()), (None, vec!["review 2 published".to_owned()]));
    ward.write(json!({"value": "Take one a day.", "times": ["evening"]}));
    let retraction = ward.read(&ray, URI)["_meta"]["unsay/retraction"].to_string();
    assert!(retraction.contains("It is now listed for the evening."), "{retraction}");
}

#[test]
fn a_second_void_takes_the_title_that_the_first_fell_back_on_and_corrects_nobody_again() {
    let mut ward = Ward::new();
    ward.write(json!({"title": "Dose for Mrs Example", "value": "A"}));
    ward.write(json!({"title": "Other", "value": "B"}));
    let ray = ward.listener(json!({}));
    for version in [2, 1] {
        ward.write(json!({"state": "entered_in_error", "voids": [version], "voidsExactly": true}));
        assert!(ward.read(&ray, URI)["_meta"]["unsay/retraction"].is_null());
    }
    assert!(!ward.tool(&ray, "read_care_plan", json!({})).to_string().contains("Mrs Example"));
}

#[test]
fn a_nameless_topic_that_is_on_hold_again_corrects_nobody_who_last_heard_that_it_was() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.write(json!({"value": "Take one.", "title": "Mrs Example's dose"}));
    ward.write(json!({"state": "entered_in_error"}));
    ward.write(json!({"state": "held"}));
    ward.read(&ray, URI);
    ward.say("Take two.");
    ward.write(json!({"state": "held"}));
    assert_eq!(ward.corrected_from(&ray), None);
}

#[test]
fn words_that_were_phoned_through_are_right_when_they_return_though_their_title_was_once_voided() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    let under = |title| json!({"value": "Take one.", "title": title});
    ward.write(under("Tablets"));
    ward.write(json!({"state": "entered_in_error"}));
    ward.write(under("Tablets"));
    ward.write(under("Capsules"));
    ward.reached(3, None);
    ward.write(under("Tablets"));
    assert_eq!(ward.corrected_from(&ray), None);
}
