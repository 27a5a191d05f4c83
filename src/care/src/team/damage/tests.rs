use serde_json::{Value, json};

use crate::refusal::Code;
use crate::team::testing::*;
use crate::team::{Action, Call, Caller};
use crate::ward::{Ward, from};

/// Ray and Ann each have an overdue change of Sarah's.
fn ward() -> Ward {
    let mut ward = Ward::new();
    set_webhook(&mut ward);
    enrol(&mut ward, "ann", "Ann");
    raise(&mut ward, "ray", "his", json!({}));
    raise(&mut ward, "ann", "hers", json!({}));
    ward
}

fn alerted(bodies: &[Value], id: &str) -> bool {
    bodies.iter().any(|body| body["data"]["item"]["id"] == id)
}

fn is_warned(ward: &mut Ward) -> bool {
    warning_codes(&ward.page(json!({}))).contains(&"damaged_record")
}

#[test]
fn no_column_of_any_row_stops_the_worklist_the_alerts_or_a_call_for_help() {
    let rows = [
        ("staff", "author = 'sarah'", "author role active sealed"),
        ("roster", "patient = 'ray'", "object ready restored_at sealed"),
        ("items", "id = 'his'", "patient revision reason author owner rank closed_at took alert_at attempts body"),
        ("item_details", "item = 'his'", "patient sealed"),
    ];
    for (table, row, columns) in rows {
        for (column_name, garbage) in columns.split(' ').flat_map(|name| [(name, "x'ff00'"), (name, "'? ?'")]) {
            let case = format!("UPDATE {table} SET {column_name} = {garbage} WHERE {row}");
            let mut ward = ward();
            let his = json!({"items": [item(&ward, "his", json!({}))], "details": {"his": {"title": "Dose"}}});
            let again = report(&mut ward, "ray", his);
            ward.ask_team(Call::Report(again.clone())).unwrap();
            let help = json!({"items": [item(&ward, "help", json!({"reason": "needs_help"}))]});
            let help = report(&mut ward, "ray", help);
            ward.team_db.execute_batch(&case).unwrap();

            ward.ask_team(Call::Report(help)).unwrap();
            let ids = column(&ward.page(json!({})), "id");
            assert!(ids[0] == "help" && ids.as_array().unwrap().contains(&json!("hers")), "{case}: {ids}");
            let bodies = deliver(&mut ward);
            assert!(["help", "his", "hers"].iter().all(|id| alerted(&bodies, id)), "{case}");
            for action in [Action::Stats, Action::ListStaff, Action::Search(from(json!({}))), Action::Me] {
                ward.act(action).expect(&case);
            }
            ward.ask_team(Call::Report(again)).unwrap();
            assert_eq!(column(&ward.page(json!({"patient": "ray"})), "title"), json!([null, "Dose"]), "{case}");
        }
    }
}

#[test]
fn the_lead_is_told_once_by_an_alert_a_warning_and_the_audit() {
    let cases = [
        "UPDATE staff SET sealed = x'00' WHERE author = 'sarah'",
        "UPDATE roster SET sealed = x'00' WHERE patient = 'ray'",
        "UPDATE items SET body = '{' WHERE id = 'his'",
    ];
    for case in cases {
        let mut ward = ward();
        deliver(&mut ward);
        ward.team_db.execute_batch(case).unwrap();
        assert!(is_warned(&mut ward) && is_warned(&mut ward), "{case}");
        let [alert] = deliver(&mut ward).try_into().unwrap();
        assert_eq!(alert["type"], "chain.broken");
        assert!(alert["text"].as_str().unwrap().contains("records cannot be read. Owner: Dr lead."));
        assert!(is_warned(&mut ward) && deliver(&mut ward).is_empty());
        let audit = ward.act(Action::Audit { cursor: None }).unwrap().to_string();
        assert_eq!(audit.matches("record.damaged").count(), 1);
    }
}

#[test]
fn a_damaged_colleagues_items_go_to_the_lead_until_she_is_added_again() {
    let mut ward = ward();
    deliver(&mut ward);
    ward.team_db.execute_batch("UPDATE staff SET sealed = x'00' WHERE author = 'sarah'").unwrap();
    assert_eq!(ward.try_write(json!({"value": "A"})).unwrap_err().error, Code::Unavailable);
    assert_eq!(ward.team_alarm, Some(ward.now), "her write is enough to alert the lead");
    assert_eq!(column(&ward.page(json!({})), "owner"), json!(["lead", "lead"]));
    assert_eq!(ward.act(Action::ListStaff).unwrap()["staff"][1]["unreadable"], true);
    let sarah = || "sarah".parse().unwrap();
    assert!(ward.act_as(Caller::Admin, Action::Invite(sarah())).is_err(), "she would be named by her id");

    ward.act(Action::RemoveStaff(sarah())).unwrap();
    ward.hire("sarah", "clinician");
    assert_eq!(column(&ward.page(json!({})), "owner"), json!(["sarah", "sarah"]));
    assert!(!is_warned(&mut ward));
}

#[test]
fn a_call_for_help_whose_row_is_damaged_stays_on_top_as_one() {
    let mut ward = ward();
    raise(&mut ward, "ray", "help", json!({"reason": "needs_help"}));
    ward.team_db.execute_batch("UPDATE items SET body = '' WHERE patient = 'ray'").unwrap();
    let page = ward.page(json!({}));
    assert_eq!(column(&page, "reason"), json!(["needs_help", "change", "integrity"]));
    assert_eq!((&page["items"][0]["name"], &page["items"][0]["dueAt"]), (&json!("Ray Holloway"), &json!(ward.now)));
}

#[test]
fn a_call_for_help_whose_rank_or_owner_is_damaged_stays_on_top_with_its_owner() {
    for damage in ["rank = '?'", "rank = x'ff'", "owner = x'ff'", "owner = '? ?'"] {
        let mut ward = ward();
        raise(&mut ward, "ray", "help", json!({"reason": "needs_help"}));
        ward.team_db.execute_batch(&format!("UPDATE items SET {damage} WHERE id = 'help'")).unwrap();
        let top = ward.page(json!({}))["items"][0].clone();
        assert_eq!((&top["id"], &top["owner"]), (&json!("help"), &json!("sarah")), "{damage}");
    }
}

#[test]
fn a_patients_report_mends_his_entry_and_his_items() {
    let mut ward = ward();
    let listing = json!({"patient": "ray", "name": "Ray Holloway", "birthDate": "1958-03-14"});
    let again = json!({"items": [item(&ward, "his", json!({}))], "listing": listing});
    let again = report(&mut ward, "ray", again);
    let damage = "UPDATE roster SET sealed = x'00', object = '' WHERE patient = 'ray';
                  UPDATE items SET body = '' WHERE patient = 'ray'";
    ward.team_db.execute_batch(damage).unwrap();
    assert_eq!(column(&ward.page(json!({})), "name"), json!(["Ann", "ray (name cannot be read)"]));
    ward.ask_team(Call::Report(again)).unwrap();
    assert_eq!(column(&ward.page(json!({})), "name"), json!(["Ann", "Ray Holloway"]));
    assert!(!is_warned(&mut ward));
    ward.say("His object is found again.");
}
