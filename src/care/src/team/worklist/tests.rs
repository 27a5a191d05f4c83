use live_resources::{Param, Sql, SqlError};
use serde_json::json;

use crate::refusal::Code;
use crate::team::testing::*;
use crate::team::{Action, Call, Caller, Team};
use crate::time::{DAY, HOUR, SECOND};
use crate::vault::WrappedKey;
use crate::ward::{Ward, from};

#[test]
fn reports_that_come_twice_or_out_of_order_change_nothing() {
    let mut ward = changed();
    let opened = ward.outbox().unwrap();
    ward.reached(2, None);
    let closed = ward.outbox().unwrap();
    for report in [&closed, &opened, &closed, &opened] {
        ward.ask_team(Call::Report(report.clone())).unwrap();
        assert_eq!(ward.page(json!({}))["items"], json!([]));
    }
    assert_eq!(ward.act(Action::Stats).unwrap()["confirmed"], 1);
}

#[test]
fn an_item_is_its_authors_then_the_leads_too_and_the_leads_alone_once_the_author_leaves() {
    let mut ward = changed();
    ward.ring();
    let owned_by = |ward: &mut Ward, owner: &str| column(&ward.page(json!({"owner": owner})), "owner");
    assert_eq!((owned_by(&mut ward, "sarah"), owned_by(&mut ward, "lead")), (json!(["sarah"]), json!([])));
    ward.wait(HOUR);
    assert_eq!(owned_by(&mut ward, "lead"), json!(["sarah"]));
    ward.act(Action::RemoveStaff("sarah".parse().unwrap())).unwrap();
    assert_eq!((owned_by(&mut ward, "sarah"), owned_by(&mut ward, "lead")), (json!([]), json!(["lead"])));
    assert_eq!(ward.try_write(json!({"value": "C"})).unwrap_err().error, Code::Unauthorized);
    assert_eq!(ward.act(Action::RemoveStaff("lead".parse().unwrap())).unwrap_err().error, Code::LastLead);
}

#[test]
fn an_integrations_change_is_the_leads() {
    let mut ward = Ward::new();
    ward.hire("records", "integration");
    ward.keys.swap(1, 2);
    for value in ["A", "B"] {
        ward.say(value);
    }
    ward.ring();
    assert_eq!(column(&ward.page(json!({})), "owner"), json!(["lead"]));
}

#[test]
fn pages_run_by_deadline_under_every_filter() {
    let mut ward = Ward::new();
    for (domain, within) in [("c", 30), ("a", 10), ("d", 40), ("b", 20)] {
        for value in ["A", "B"] {
            ward.write(json!({"domain": domain, "value": value, "confirmWithin": within}));
        }
    }
    ward.ring();
    for filter in [json!({}), json!({"owner": "sarah"}), json!({"patient": "ray"}), json!({"reason": "change"})] {
        let first = ward.page(crate::ward::merged(filter.clone(), json!({"limit": 3})));
        let second = ward.page(crate::ward::merged(filter, json!({"cursor": first["nextCursor"]})));
        assert_eq!((column(&first, "domain"), column(&second, "domain")), (json!(["a", "b", "c"]), json!(["d"])));
        assert!(second.get("nextCursor").is_none());
    }
}

#[test]
fn an_items_words_are_shown_but_stored_sealed_and_dropped_when_it_closes() {
    let mut ward = Ward::new();
    set_webhook(&mut ward);
    let help = item(&ward, "h", json!({"reason": "needs_help"}));
    let details = json!({"h": {"words": "I have fallen over", "listenerLabel": "Kitchen"}});
    receive(&mut ward, "ray", json!({"items": [help], "details": details}));
    let shown = ward.page(json!({}))["items"][0].clone();
    assert_eq!((&shown["words"], &shown["ownerLabel"]), (&json!("I have fallen over"), &json!("Dr sarah")));

    let alert = deliver(&mut ward)[0].to_string();
    assert!(!alert.contains("fallen") && !alert.contains("Kitchen"));
    let count = |ward: &Ward, query| ward.team_db.query_row(query, [], |row| row.get::<_, u32>(0)).unwrap();
    let in_the_clear = "SELECT count(*) FROM items, item_details WHERE instr(body || sealed, 'fallen')";
    assert_eq!(count(&ward, in_the_clear), 0);

    let closed = item(&ward, "h", json!({"reason": "needs_help", "revision": 2, "closedAt": ward.now}));
    receive(&mut ward, "ray", json!({"items": [closed], "details": details}));
    assert_eq!(count(&ward, "SELECT count(*) FROM item_details"), 0);
}

#[test]
fn a_rewound_team_drops_what_has_closed_since_but_not_what_opened_after_the_list_was_made() {
    let mut ward = Ward::new();
    set_webhook(&mut ward);
    for id in ["closed", "open"] {
        raise(&mut ward, "ray", id, json!({}));
    }
    ward.wait(SECOND);
    let open = json!({"ids": ["open"], "as_of": ward.now});
    raise(&mut ward, "ray", "newer", json!({}));
    receive(&mut ward, "ray", json!({"open": open}));
    assert_eq!(column(&ward.page(json!({})), "id"), json!(["open", "newer"]));
    assert!(!deliver(&mut ward)[0].to_string().contains("closed"));
    assert_eq!(ward.act(Action::Stats).unwrap()["confirmed"], 0);
}

#[test]
fn a_call_for_help_that_a_late_list_closed_comes_back_with_its_next_report() {
    let mut ward = Ward::new();
    set_webhook(&mut ward);
    // The list was made before the call for help, by a clock that was then set back.
    let late = json!({"open": {"ids": [], "as_of": ward.now.plus(18 * SECOND)}});
    let help = json!({"items": [item(&ward, "h", json!({"reason": "needs_help"}))]});
    for report in [help.clone(), late, help] {
        receive(&mut ward, "ray", report);
    }
    assert_eq!(column(&ward.page(json!({})), "id"), json!(["h"]));
    assert_eq!(deliver(&mut ward)[0]["type"], "patient.needs_help");
}

#[test]
fn a_list_that_comes_late_does_not_close_a_call_for_help_that_was_made_after_the_clock_went_back() {
    let mut ward = changed();
    let ray = ward.listener(json!({}));
    ward.ring();
    ward.wait(HOUR);
    let late = ward.outbox().unwrap();
    assert!(late.open.is_some(), "a reminder lists what is open");
    ward.wait(-60 * SECOND);
    ward.tool(&ray, "ask_for_help", json!({"words": "I feel dizzy"}));
    ward.ring();
    ward.ask_team(Call::Report(late)).unwrap();
    assert_eq!(column(&ward.page(json!({})), "reason"), json!(["needs_help", "change"]));
}

#[test]
fn each_list_closes_what_the_team_was_told_of_before_it_and_never_heard_the_end_of() {
    let mut ward = Ward::new();
    ward.say("A");
    for (version, value) in [(2, "B"), (3, "C")] {
        ward.say(value);
        ward.ring();
        ward.reached(version, None);
        let lost = ward.outbox();
        ward.ask(crate::patient::Call::Delivered(lost)).unwrap();
        assert_eq!(ward.worklist().len(), 1);
        ward.wait(SECOND);
        ward.reached(version, None);
        assert_eq!(ward.worklist().len(), 0);
    }
}

/// Counts the instructions that SQLite runs.
struct Metered<'a>(&'a rusqlite::Connection, std::cell::Cell<i32>);

impl Sql for Metered<'_> {
    fn query(
        &self,
        statement: &'static str,
        params: &[Param<'_>],
    ) -> Result<Vec<Vec<live_resources::Value>>, SqlError> {
        let steps = || self.0.prepare_cached(statement).map(|ran| ran.reset_status(rusqlite::StatementStatus::VmStep));
        steps()?;
        let rows = Sql::query(self.0, statement, params)?;
        self.1.set(self.1.get().saturating_add(steps()?));
        Ok(rows)
    }

    fn atomically(&self, work: &mut dyn FnMut() -> bool) -> Result<(), SqlError> {
        self.0.atomically(work)
    }
}

#[test]
fn a_page_costs_the_same_at_10_000_patients_as_at_1_000() {
    let costs = [1_000, 10_000].map(|patients| {
        let mut ward = changed();
        ward.write(json!({"domain": "walk", "value": "A"}));
        ward.write(json!({"domain": "walk", "value": "B"}));
        ward.ring();
        // Every other patient has an overdue change too, with a later deadline than Ray's.
        let others = format!("WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {patients})");
        let fill = format!(
            "{others} INSERT INTO roster SELECT 'p' || i, 'o' || i, 1, 0, x'00' FROM n;
             {others} INSERT INTO items SELECT 'i' || i, 'p' || i, 1, 'change', 'sarah', 'sarah', {} + i, NULL, NULL, 0,
             NULL, 0, '' FROM n",
            ward.now.plus(DAY).0
        );
        ward.team_db.execute_batch(&fill).unwrap();
        ward.wait(2 * DAY);
        let key = WrappedKey::load(&ward.team_db).unwrap();
        let vault = key.open(&key.wrapping.recall(&crate::ward::ring(&["m1"]), "here").unwrap()).unwrap();
        let mut team = Team::wake(ward.host(&ward.team_db), vault).unwrap();
        [
            ("limit", json!(1)),
            ("owner", json!("sarah")),
            ("owner", json!("lead")),
            ("reason", json!("change")),
            ("patient", json!("ray")),
        ]
        .map(|(name, value)| {
            let action = Action::Worklist(from(crate::ward::merged(json!({"limit": 1}), json!({name: value}))));
            let metered = Metered(&ward.team_db, 0.into());
            let call = Call::Act { caller: Caller::Admin, lead_only: false, team: None, action };
            assert!(team.handle(ward.host(&metered), call).0.unwrap().contains("nextCursor"));
            metered.1.get()
        })
    });
    assert!(costs[0] == costs[1] && costs[0].iter().all(|steps| (1..1_000).contains(steps)), "{costs:?}");
}
