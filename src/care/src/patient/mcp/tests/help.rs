//! Anyone can ask for help, about anything.

use live_resources::{Sql, Value as Cell};
use serde_json::{Value, json};

use crate::access::Bearer;
use crate::patient::{Call, StaffCall};
use crate::ward::{URI, Ward, from, merged};

fn ask(ward: &mut Ward, who: &Bearer, arguments: Value) -> Value {
    ward.tool(who, "ask_for_help", arguments)
}

fn calls_for_help(ward: &mut Ward) -> Vec<Value> {
    ward.ring();
    from(ward.page(json!({"reason": "needs_help"}))["items"].clone())
}

fn call(ward: &mut Ward, item: &Value, more: Value) -> Value {
    let about = json!({"domain": item["domain"], "version": item["version"], "note": "Phoned."});
    ward.staff(StaffCall::Reached(from(merged(about, more)))).unwrap()["closed"].clone()
}

fn holds(cell: &Cell, word: &[u8]) -> bool {
    let bytes = match cell {
        Cell::Text(text) => text.as_bytes(),
        Cell::Blob(bytes) => bytes,
        Cell::Null | Cell::Int(_) => &[],
    };
    bytes.windows(word.len()).any(|each| each == word)
}

#[test]
fn a_call_for_help_needs_no_plan_and_reaches_the_team_at_once_in_the_askers_words() {
    let mut ward = Ward::new();
    let nell = ward.listener(json!({"kind": "carer", "label": "Nell"}));
    ask(&mut ward, &nell, json!({"words": "He has fallen over"}));
    assert_eq!(ward.alarm, Some(ward.now));
    let item = calls_for_help(&mut ward).remove(0);
    let seen = json!([item["words"], item["listenerLabel"], item["listenerKind"], item["domain"]]);
    assert_eq!(seen, json!(["He has fallen over", "Nell", "carer", "unsay.help"]));
    for db in [&ward.db as &dyn Sql, &ward.team_db] {
        let cells = db.query("SELECT * FROM items", &[]).unwrap().concat();
        assert!(!cells.is_empty() && !cells.iter().any(|cell| holds(cell, b"fallen")));
    }
    assert_eq!(call(&mut ward, &item, json!({})), 0, "a call to the patient is not a call to her");
    assert_eq!(call(&mut ward, &item, json!({"listener": nell.listener})), 1);
}

#[test]
fn only_a_call_about_the_item_closes_it_and_that_call_tells_no_dose() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.say("A");
    ward.read(&ray, URI);
    ward.say("B");
    ask(&mut ward, &ray, json!({"words": "I dropped the bottle", "uri": URI}));
    let item = calls_for_help(&mut ward).remove(0);
    assert_eq!(call(&mut ward, &item, json!({"item": item["id"], "outcome": "no_answer"})), 0);
    assert_eq!(call(&mut ward, &item, json!({"item": item["id"]})), 1);
    assert_eq!(ward.worklist(), ["change 2 sent"]);
    assert_eq!(ward.corrected_from(&ray), Some(1));

    ask(&mut ward, &ray, json!({"words": "Now I feel dizzy", "uri": URI}));
    assert_eq!(ward.reached(2, None), 1);
    assert_eq!(ward.worklist(), ["needs_help 2 published"]);
}

#[test]
fn other_words_are_another_call_and_a_host_that_loops_fills_nothing() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    for words in [json!(null), json!("I need a bath seat"), json!("i need a bath seat"), json!(null), json!("I fell")] {
        ask(&mut ward, &ray, json!({"words": words}));
        ward.wait(1);
    }
    let words: Vec<Value> = calls_for_help(&mut ward).iter().map(|item| item["words"].clone()).collect();
    assert_eq!(words, ["I need a bath seat", "I fell"]);
    for count in 0..50 {
        ask(&mut ward, &ray, json!({"words": format!("{count} {}", "help ".repeat(500))}));
        ward.wait(1);
    }
    let items = calls_for_help(&mut ward);
    assert_eq!(items.len(), 5);
    assert!(items.iter().all(|item| item["words"].as_str().unwrap().len() < 3_100));
    assert!(items[4]["words"].as_str().unwrap().contains("\n49 help"));
}

#[test]
fn a_slip_in_the_arguments_loses_no_call_for_help() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    ward.write(json!({"domain": "risk", "audience": "assistant", "value": "Note."}));
    ask(&mut ward, &ray, json!({"words": "Help\u{1b}[2J me", "uri": "care-internal://ray/risk", "urgent": true}));
    let item = calls_for_help(&mut ward).remove(0);
    assert_eq!(json!([item["words"], item["domain"]]), json!(["Help [2J me", "unsay.help"]));
}

#[test]
fn the_patient_hears_that_the_team_was_asked_only_when_something_will_alert_them() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    for alerting in [false, true] {
        let settings = json!({"name": "W", "timezone": "UTC", "phone": "555 0100", "reviewDays": 14,
            "confirmWithin": 60, "alerting": alerting});
        ward.ask(Call::Refresh { settings: Some(from(settings)), rewrap: None }).unwrap();
        let answer = ask(&mut ward, &ray, json!({}))["structuredContent"].clone();
        let say = answer["say"].as_str().unwrap();
        assert_eq!([answer["alerted"] == true, say.contains("I have asked")], [alerting; 2]);
        assert!(say.contains("555 0100") && say.contains("your local emergency number"));
    }
}

#[test]
fn a_host_that_asks_for_help_about_no_known_instruction_is_told_how_to_get_it() {
    let mut ward = Ward::new();
    let ray = ward.listener(json!({}));
    let unsure = json!({"uri": "care://ray/invented", "version": 1, "outcome": "needs_help"});
    let refused = ward.tool(&ray, "confirm_heard", unsure);
    assert_eq!(refused["isError"], true);
    assert!(refused["content"][0]["text"].as_str().unwrap().contains("Call ask_for_help"), "{refused}");
}
