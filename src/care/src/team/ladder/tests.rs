use serde_json::{Value, json};

use super::{Ladder, Summons, SummonsNews, Via};
use crate::carrier::{Script, Trouble};
use crate::refusal::{Code, Result};
use crate::team::testing::*;
use crate::team::{Action, Call, Jobs};
use crate::time::{DAY, HOUR, MINUTE, SECOND};
use crate::ward::{Ward, from, merged};

const SARAH: &str = "+447700900001";
const LEAD: &str = "+447700900002";
const NIGHT: &str = "+447700900003";

fn put(ward: &mut Ward, ladder: Value) -> Result<Value> {
    let dialable = |typed: &str| if typed.starts_with('+') { Ok(typed.into()) } else { Err("Not a number.".into()) };
    let ladder = from::<Ladder>(ladder).checked(dialable)?;
    ward.act(Action::SetLadder { ladder, origin: ORIGIN.into() })
}

/// It is Monday, 10:00. Sarah is texted, and the lead is rung five minutes later. The night nurse is rung.
fn ladder() -> Value {
    json!({
        "steps": [
            {"by": "text", "authorId": "sarah", "phone": SARAH},
            {"after": 300, "by": "call", "authorId": "lead", "phone": LEAD},
        ],
        "hours": {"from": "08:00", "to": "18:00", "days": ["mon", "tue", "wed", "thu", "fri"]},
        "outOfHours": [{"by": "call", "name": "the night nurse", "phone": NIGHT}],
        "outOfHoursPhone": "555 0999",
    })
}

fn ward() -> Ward {
    let mut ward = Ward::new();
    put(&mut ward, ladder()).unwrap();
    ring(&mut ward);
    ward
}

/// Rings the alarm for as long as it is due, with any sweep carried to Ray.
fn ring(ward: &mut Ward) -> Vec<Summons> {
    let mut summonses = Vec::new();
    loop {
        let jobs: Jobs = from(ward.ask_team(Call::Tick).unwrap());
        summonses.extend(jobs.summonses);
        if let Some(batch) = jobs.batch {
            ward.ask(crate::patient::Call::Refresh { settings: Some(batch.settings.clone()), rewrap: None }).unwrap();
            ward.ask_team(Call::Swept { batch, failed: false }).unwrap();
        }
        if ward.team_alarm.is_none_or(|alarm| alarm > ward.now) {
            return summonses;
        }
    }
}

fn hear(ward: &mut Ward, summons: &Summons, news: SummonsNews) -> Option<Script> {
    from(ward.ask_team(Call::Summoned { id: summons.id.clone(), news }).unwrap())
}

fn number(summons: &Summons) -> &str {
    match &summons.via {
        Via::Text { to, .. } | Via::Call { to } => to,
        Via::Webhook(_) => "webhook",
    }
}

fn one(ward: &mut Ward) -> Summons {
    let [summons] = ring(ward).try_into().unwrap();
    summons
}

/// Lets this long pass with nobody answering. Returns each number that was tried, and after how many minutes.
fn unanswered(ward: &mut Ward, span: i64) -> Vec<(i64, String)> {
    let (start, mut tried) = (ward.now, Vec::new());
    loop {
        for summons in ring(ward) {
            tried.push((ward.now.since(start) / MINUTE, number(&summons).to_owned()));
            hear(ward, &summons, SummonsNews::Left);
            hear(ward, &summons, SummonsNews::Ended);
        }
        ward.now = ward.team_alarm.map_or(start.plus(span), |alarm| alarm.max(ward.now).min(start.plus(span)));
        if ward.now == start.plus(span) {
            return tried;
        }
    }
}

fn tries(expected: &[(i64, &str)]) -> Vec<(i64, String)> {
    expected.iter().map(|(minutes, number)| (*minutes, (*number).to_owned())).collect()
}

fn help(ward: &mut Ward, patient: &str, id: &str) {
    raise(ward, patient, id, json!({"reason": "needs_help"}));
}

fn acknowledge(ward: &mut Ward, id: &str) -> Value {
    ward.act(Action::Acknowledge(from(json!({"items": [id]})))).unwrap()["acknowledged"].clone()
}

fn said_to_ray(ward: &mut Ward) -> Value {
    let speaker = ward.listener(json!({}));
    ward.tool(&speaker, "ask_for_help", json!({}))["structuredContent"].clone()
}

#[test]
fn it_climbs_from_the_deadline_and_repeats_until_the_item_closes() {
    let mut ward = ward();
    let due_at = ward.now.plus(HOUR);
    raise(&mut ward, "ray", "a", json!({"dueAt": due_at}));
    assert_eq!(unanswered(&mut ward, 90 * MINUTE), tries(&[(60, SARAH), (65, LEAD), (80, SARAH), (85, LEAD)]));
    assert_eq!(ward.page(json!({}))["items"][0]["ladder"]["lastTold"], "Dr lead");
    let closed_at = ward.now;
    raise(&mut ward, "ray", "a", json!({"revision": 2, "closedAt": closed_at}));
    assert_eq!((unanswered(&mut ward, DAY), ward.team_alarm), (Vec::new(), None));
}

#[test]
fn an_acknowledgement_stops_it_and_it_starts_again_if_nothing_is_then_done() {
    let mut ward = ward();
    raise(&mut ward, "ray", "a", json!({}));
    unanswered(&mut ward, MINUTE);
    assert_eq!(acknowledge(&mut ward, "a"), 1);
    assert_eq!(ward.page(json!({}))["items"][0]["ladder"]["acknowledgedBy"], "Dr lead");
    assert_eq!(unanswered(&mut ward, 36 * MINUTE), tries(&[(30, SARAH), (35, LEAD)]));
}

#[test]
fn only_the_key_1_acknowledges_and_only_while_the_call_is_live() {
    let mut ward = ward();
    ward.wait(12 * HOUR);
    help(&mut ward, "ray", "h");
    let call = one(&mut ward);
    let opening = hear(&mut ward, &call, SummonsNews::Answered).unwrap();
    assert_eq!(opening.say, "This is a call for the night nurse. Unsay, Ward 4: A patient has asked for help.");
    assert!(hear(&mut ward, &call, SummonsNews::Pressed(String::new())).unwrap().listen.is_none());
    hear(&mut ward, &call, SummonsNews::Ended);
    assert_eq!(hear(&mut ward, &call, SummonsNews::Pressed("1".into())), None);

    ward.wait(15 * MINUTE);
    let again = one(&mut ward);
    assert!(hear(&mut ward, &again, SummonsNews::Pressed("1".into())).unwrap().say.starts_with("Thank you."));
    hear(&mut ward, &again, SummonsNews::Left);
    assert_eq!(unanswered(&mut ward, 31 * MINUTE), tries(&[(30, NIGHT)]));
}

#[test]
fn a_call_for_help_is_not_silenced_by_an_acknowledgement_of_something_earlier() {
    let mut ward = ward();
    raise(&mut ward, "ray", "a", json!({}));
    unanswered(&mut ward, 5 * MINUTE);
    let about_the_change = one(&mut ward);
    acknowledge(&mut ward, "a");
    help(&mut ward, "ray", "h");
    assert_eq!(acknowledge(&mut ward, "a"), 0, "from a page that does not show it yet");
    let script = hear(&mut ward, &about_the_change, SummonsNews::Pressed("1".into())).unwrap();
    assert!(script.say.starts_with("Things have changed"));
    assert_eq!(unanswered(&mut ward, MINUTE), tries(&[(0, SARAH)]));
}

#[test]
fn a_call_for_help_whose_report_was_held_up_is_not_silenced_by_an_acknowledgement_of_something_later() {
    let mut ward = ward();
    let asked_at = ward.now;
    ward.wait(MINUTE);
    raise(&mut ward, "ray", "a", json!({"urgent": true}));
    unanswered(&mut ward, MINUTE);
    acknowledge(&mut ward, "a");
    raise(&mut ward, "ray", "h", json!({"reason": "needs_help", "dueAt": asked_at}));
    assert_eq!(unanswered(&mut ward, MINUTE), tries(&[(0, SARAH)]));
}

#[test]
fn a_patient_who_keeps_asking_for_help_does_not_keep_the_ladder_at_its_foot() {
    let mut ward = ward();
    let mut tried = Vec::new();
    for plea in ["first", "second", "third"] {
        help(&mut ward, "ray", plea);
        tried.extend(unanswered(&mut ward, 4 * MINUTE).into_iter().map(|(_, number)| number));
    }
    assert_eq!(tried, [SARAH, LEAD, SARAH]);
}

fn ask_again_while_the_next_call_leaves(ward: &mut Ward) {
    let call = one(ward);
    help(ward, "ray", "second");
    hear(ward, &call, SummonsNews::Left);
    hear(ward, &call, SummonsNews::Ended);
}

#[test]
fn a_call_for_help_that_comes_while_the_last_step_is_on_its_way_does_not_wait_for_the_next_round() {
    let mut ward = ward();
    ward.wait(12 * HOUR);
    help(&mut ward, "ray", "first");
    ask_again_while_the_next_call_leaves(&mut ward);
    assert_eq!(unanswered(&mut ward, 5 * MINUTE), tries(&[(0, NIGHT)]));
}

#[test]
fn a_call_for_help_that_comes_as_another_round_begins_does_not_wait_for_the_one_after() {
    let mut ward = ward();
    ward.wait(12 * HOUR);
    help(&mut ward, "ray", "first");
    unanswered(&mut ward, MINUTE);
    ward.now = ward.team_alarm.unwrap();
    ask_again_while_the_next_call_leaves(&mut ward);
    assert_eq!(unanswered(&mut ward, 5 * MINUTE), tries(&[(0, NIGHT)]));
}

#[test]
fn late_word_of_an_earlier_step_does_not_move_the_ladder_back() {
    let mut ward = ward();
    raise(&mut ward, "ray", "a", json!({}));
    let cut_short = one(&mut ward);
    assert_eq!(unanswered(&mut ward, 6 * MINUTE), tries(&[(0, SARAH), (5, LEAD)]));
    hear(&mut ward, &cut_short, SummonsNews::Ended);
    assert_eq!(unanswered(&mut ward, 15 * MINUTE), tries(&[(14, SARAH)]));
}

#[test]
fn a_number_that_refuses_texts_stays_on_the_worklist_though_it_answers_calls() {
    let mut ward = Ward::new();
    let step = |by| json!({"by": by, "name": "The desk", "phone": SARAH});
    put(&mut ward, json!({"steps": [step("text"), step("call")]})).unwrap();
    help(&mut ward, "ray", "h");
    let text = one(&mut ward);
    hear(&mut ward, &text, SummonsNews::Failed(Trouble::DeadNumber));
    let call = one(&mut ward);
    hear(&mut ward, &call, SummonsNews::Answered);
    let problems = ward.act(Action::ShowLadder).unwrap()["problems"].to_string();
    assert!(problems.contains("The desk by text") && !problems.contains("by call"), "{problems}");
}

#[test]
fn at_night_only_help_and_urgent_changes_climb_and_reviews_and_wording_never_do() {
    let mut ward = ward();
    for reason in ["review", "wording"] {
        raise(&mut ward, "ray", reason, json!({"reason": reason}));
    }
    assert_eq!(unanswered(&mut ward, 12 * HOUR), []);
    raise(&mut ward, "ray", "routine", json!({}));
    assert_eq!(unanswered(&mut ward, 10 * HOUR + MINUTE), tries(&[(600, SARAH)]));

    let mut ward = self::ward();
    ward.now = "2027-03-06T12:00:00Z".parse().unwrap();
    raise(&mut ward, "ray", "saturday", json!({"urgent": true}));
    assert_eq!(unanswered(&mut ward, MINUTE), tries(&[(0, NIGHT)]));
}

#[test]
fn patients_who_wait_together_share_one_message_that_names_none_of_them_and_puts_help_first() {
    let mut ward = ward();
    for patient in ["ann", "bob"] {
        enrol(&mut ward, patient, "Someone");
        raise(&mut ward, patient, &format!("{patient}-1"), json!({}));
        raise(&mut ward, patient, &format!("{patient}-2"), json!({}));
    }
    help(&mut ward, "ray", "h");
    let Via::Text { body, .. } = one(&mut ward).via else { panic!("not a text") };
    let words = "A patient has asked for help. 2 patients have not confirmed a change.";
    assert_eq!(body, format!("Unsay, Ward 4: {words} https://unsay.example/console#item=h"));
}

#[test]
fn a_number_is_never_rung_twice_at_once_and_a_step_that_a_crash_cut_short_is_taken_again() {
    let mut ward = ward();
    enrol(&mut ward, "ann", "Ann");
    ward.wait(12 * HOUR);
    help(&mut ward, "ray", "his");
    let live = one(&mut ward);
    hear(&mut ward, &live, SummonsNews::Left);
    help(&mut ward, "ann", "hers");
    assert_eq!(unanswered(&mut ward, MINUTE), []);
    hear(&mut ward, &live, SummonsNews::Ended);
    ward.wait(5 * SECOND);
    let _lost = one(&mut ward);
    assert_eq!(unanswered(&mut ward, 4 * MINUTE), tries(&[(3, NIGHT)]));
}

#[test]
fn a_dead_number_or_a_leaver_is_passed_over_at_once_and_is_on_the_worklist() {
    let mut ward = ward();
    raise(&mut ward, "ray", "a", json!({}));
    let text = one(&mut ward);
    hear(&mut ward, &text, SummonsNews::Left);
    hear(&mut ward, &text, SummonsNews::Failed(Trouble::OptedOut));
    assert_eq!(unanswered(&mut ward, MINUTE), tries(&[(0, LEAD)]));
    assert!(warning_codes(&ward.page(json!({}))).contains(&"ladder_failing"));
    unanswered(&mut ward, 15 * MINUTE);
    assert!(!warning_codes(&ward.page(json!({}))).contains(&"ladder_failing"), "a text has got through since");

    ward.act(Action::RemoveStaff("sarah".parse().unwrap())).unwrap();
    help(&mut ward, "ray", "h");
    assert_eq!(unanswered(&mut ward, MINUTE), tries(&[(0, LEAD)]));
    assert!(ward.act(Action::ShowLadder).unwrap()["problems"][0].as_str().unwrap().contains("no longer on the team"));
}

#[test]
fn out_of_hours_a_patient_hears_that_number_and_is_promised_a_call_only_if_somebody_covers() {
    let mut ward = ward();
    let by_day = said_to_ray(&mut ward);
    assert!(by_day["alerted"] == true && by_day["say"].as_str().unwrap().contains("555 0100"));
    ward.wait(12 * HOUR);
    let by_night = said_to_ray(&mut ward);
    assert!(by_night["alerted"] == true && by_night["say"].as_str().unwrap().contains("555 0999"));

    let screen = ward.listener(json!({}));
    assert_eq!(ward.tool(&screen, "read_care_plan", json!({}))["structuredContent"]["team"]["phone"], "555 0999");

    set_webhook(&mut ward);
    put(&mut ward, merged(ladder(), json!({"outOfHours": []}))).unwrap();
    ring(&mut ward);
    let uncovered = said_to_ray(&mut ward);
    assert!(uncovered["alerted"] == false && !uncovered["say"].as_str().unwrap().contains("I have asked"));
    let speaker = ward.listener(json!({}));
    let emergency = ward.tool(&speaker, "read_care_plan", json!({"topic": "I have crushing chest pain"})).to_string();
    assert!(emergency.contains("may not see it soon") && !emergency.contains("alerted your care team"));
    assert!(ward.act(Action::Describe).unwrap().get("afterHours").is_none());
}

#[test]
fn a_new_ladder_takes_up_whoever_is_waiting_and_a_webhook_step_names_its_person() {
    let mut ward = Ward::new();
    set_webhook(&mut ward);
    raise(&mut ward, "ray", "a", json!({}));
    deliver(&mut ward);
    put(&mut ward, json!({"steps": [{"by": "webhook", "name": "The ward sister"}]})).unwrap();
    let Via::Webhook(delivery) = one(&mut ward).via else { panic!("not a webhook") };
    assert_eq!(body(&delivery)["type"], "change.overdue");
    assert!(body(&delivery)["text"].as_str().unwrap().contains("nobody has taken it on. Owner: The ward sister."));
    ward.act(Action::RemoveLadder).unwrap();
    assert_eq!(unanswered(&mut ward, DAY), []);
}

#[test]
fn one_number_gets_a_hundred_routine_messages_a_day_and_a_call_for_help_still_reaches_it() {
    let mut ward = Ward::new();
    put(&mut ward, json!({"steps": [{"by": "text", "name": "Desk", "phone": SARAH}], "repeatAfter": 60})).unwrap();
    raise(&mut ward, "ray", "a", json!({}));
    assert_eq!(unanswered(&mut ward, 2 * HOUR).len(), 100);
    assert!(warning_codes(&ward.page(json!({}))).contains(&"ladder_failing"));
    help(&mut ward, "ray", "h");
    assert_eq!(unanswered(&mut ward, MINUTE), tries(&[(0, SARAH)]));
}

#[test]
fn a_bad_or_overtaken_ladder_names_its_field_and_changes_nothing() {
    let mut ward = ward();
    let step = |fields| json!({"steps": [merged(json!({"by": "text", "name": "A", "phone": SARAH}), fields)]});
    let refused = [
        (json!({"steps": []}), "steps"),
        (step(json!({"phone": "none"})), "steps[0].phone"),
        (step(json!({"phone": null})), "steps[0].phone"),
        (step(json!({"name": null})), "steps[0].name"),
        (step(json!({"name": null, "authorId": "stranger"})), "steps[0].authorId"),
        (step(json!({"by": "webhook", "phone": null})), "steps[0].by"),
        (step(json!({"after": 86_401})), "steps[0].after"),
        (json!({"hours": null}), "hours"),
        (json!({"hours": {"from": "8am", "to": "18:00"}}), "hours.from"),
        (json!({"outOfHoursPhone": "none"}), "outOfHoursPhone"),
        (json!({"repeatAfter": 0}), "repeatAfter"),
    ];
    for (fields, field) in refused {
        assert_eq!(put(&mut ward, merged(ladder(), fields)).unwrap_err().field.as_deref(), Some(field));
    }
    let stale = merged(ladder(), json!({"actWithin": 60, "expectedRevision": 0}));
    assert_eq!(put(&mut ward, stale).unwrap_err().error, Code::VersionConflict);
    assert_eq!(put(&mut ward, ladder()).unwrap()["revision"], 1);
}
