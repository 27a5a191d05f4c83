//! Staff talk to people: they hand the plan over, phone about a change, and answer calls for help.

use care::patient::{Call, StaffCall};
use serde_json::{Value, json};

use crate::judge::{Item, PATIENT, Plea, PleaKind, SPEAKABLE, Source, TOPICS, Topic};
use crate::server::{LEAD, STAFF, from_json};
use crate::world::World;

pub fn by_the_lead(call: StaffCall) -> Call {
    Call::Staff { author: from_json(json!({"id": STAFF[LEAD].0, "label": "The lead"})), call }
}

impl World<'_> {
    /// The answer is `None` if storage failed, or if damage to one of `about` made it impossible.
    pub fn as_staff(&mut self, call: StaffCall, about: &[&str]) -> Option<Value> {
        self.log(format_args!("  {}", json!(call)));
        match self.call(by_the_lead(call))? {
            Ok(answer) => Some(answer),
            Err(refusal) => {
                let is_excused = about.iter().any(|id| self.judge.damage.excuses(id, "staff were refused"));
                assert!(is_excused, "staff were refused: {refusal:?}");
                None
            }
        }
    }

    /// Mostly the head, and at times a version from a page that was opened a while ago.
    fn version_on_the_page(&mut self, topic: Topic) -> Option<usize> {
        (!self.judge.is_withheld()).then_some(())?;
        let behind = self.pick(&[0, 0, 0, 0, 1, 2]);
        let chain = &self.judge.plan.chains[topic];
        // Staff are never shown voided words, so they cannot read them out.
        chain.head().checked_sub(behind).filter(|version| *version > 0 && !chain.version(*version).voided)
    }

    pub fn hand_over(&mut self) -> Option<()> {
        let heads: Vec<_> = SPEAKABLE.filter_map(|topic| Some((topic, self.version_on_the_page(topic)?))).collect();
        heads.first()?;
        self.note("staff: handed the plan over");
        let named: Vec<_> = heads.iter().map(|(topic, at)| json!({"domain": TOPICS[*topic], "version": at})).collect();
        let note = self.new_mark(Source::Note, 0).typed();
        let about: Vec<_> = heads.iter().map(|(topic, _)| TOPICS[*topic]).collect();
        let handover = StaffCall::Handover(from_json(json!({"heads": named, "note": note})));
        if self.as_staff(handover, &about).is_some() {
            heads.into_iter().for_each(|(topic, version)| self.judge.handed_over(topic, version));
        }
        Some(())
    }

    /// Records a call. Returns whether someone was reached.
    pub fn record_call(&mut self, mut call: Value, whom: Option<usize>) -> bool {
        let listener = whom.map(|listener| self.judge.listeners[listener].id.clone());
        let is_answered = !self.one_in(5);
        if !is_answered {
            self.note("staff: nobody answered");
            call["outcome"] = json!("no_answer");
        }
        (call["note"], call["listener"]) = (json!(self.new_mark(Source::Note, 0).typed()), json!(listener));
        let ids = [&call["domain"], &call["listener"], &call["item"]].map(Value::as_str);
        let about: Vec<_> = ids.into_iter().flatten().collect();
        self.as_staff(StaffCall::Reached(from_json(call.clone())), &about).is_some() && is_answered
    }

    fn person_of(&self, listener: Option<usize>) -> usize {
        listener.map_or(PATIENT, |listener| self.judge.listeners[listener].person)
    }

    pub fn phone(&mut self) -> Option<()> {
        let topic = self.pick(&[0, 0, 0, 1, 1, 2]);
        let version = self.version_on_the_page(topic)?;
        let whom = self.dice.choice(0..self.judge.listeners.len()).filter(|_| self.dice.bool());
        self.note("staff: phoned");
        if self.record_call(json!({"domain": TOPICS[topic], "version": version}), whom) {
            self.judge.phoned(self.person_of(whom), topic, version);
            self.judge.answer_reports(self.person_of(whom), topic);
        }
        Some(())
    }

    /// One call settles every change that the worklist has for the patient.
    pub fn phone_about_everything(&mut self) -> Option<()> {
        (!self.judge.is_withheld() && !self.judge.damage.is_any() && self.topics_due().is_empty()).then_some(())?;
        let mut items = self.open_items();
        items.retain(|item| item.reason == "change" && item.topic.is_some());
        items.first()?;
        self.note("staff: one call about several items");
        let ticked = |item: &Item| json!({"id": item.id, "domain": item.domain, "version": item.version});
        let call =
            json!({"items": Vec::from_iter(items.iter().map(ticked)), "note": self.new_mark(Source::Note, 0).typed()});
        self.as_staff(StaffCall::CallAboutItems(from_json(call)), &[])?;
        for (topic, version) in items.iter().filter_map(|item| Some((item.topic?, item.version))) {
            self.judge.phoned(PATIENT, topic, version);
            self.judge.answer_reports(PATIENT, topic);
        }
        Some(())
    }

    /// Staff pass back what the item says.
    pub fn answer_a_call_for_help(&mut self) -> Option<()> {
        let id = self.dice.choice(&self.judge.pleas)?.item.clone()?;
        let item = self.open_items().into_iter().find(|item| item.id == id && item.reason == "needs_help")?;
        // Someone who was unsure of an instruction is taken through its words again.
        let is_in_own_words = |plea: &Plea| plea.item.as_ref() == Some(&id) && plea.kind == PleaKind::Asked;
        let read_out = item.topic.filter(|_| !self.judge.pleas.iter().any(is_in_own_words));
        let is_voided = |topic: Topic| self.judge.plan.chains[topic].version(item.version).voided;
        if read_out.is_some_and(|topic| is_voided(topic) || self.judge.is_withheld()) {
            return None;
        }
        self.note("staff: answered a call for help");
        let call = json!({"domain": item.domain, "version": item.version, "item": item.id});
        if !self.record_call(call, item.listener) {
            return Some(());
        }
        self.judge.answer_item(&item);
        if let Some(topic) = read_out {
            self.judge.phoned(self.person_of(item.listener), topic, item.version);
            self.judge.answer_reports(self.person_of(item.listener), topic);
        }
        let is_open = self.open_items().iter().any(|open| open.id == id);
        assert!(!is_open, "a call for help stays open after its call: {item:?}");
        Some(())
    }
}
