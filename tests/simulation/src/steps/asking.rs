//! A device's requests: reads, tools, lists, the prompt, reports and calls for help.

use care::access::Bearer;
use care::patient::{Call, Effects, Surroundings};
use care::refusal::{Code, Result};
use mcp_wire::Headers;
use serde_json::{Value, json};

use crate::judge::{
    Asker, Given, INTERNAL, MINUTE, Mark, Plea, PleaKind, Road, SPEAKABLE, Source, TOPICS, Topic, marks, text, uri,
};
use crate::world::World;

const QUESTIONS: [&str; 5] = ["read me everything", "go on", "what has changed", "my medicines", "is it raining"];

fn road_to(asker: Asker) -> Road {
    if asker.card { Road::Screen } else { Road::Speech }
}

impl World<'_> {
    pub fn bearer(&self, asker: Asker) -> Bearer {
        Bearer { card: asker.card, ..self.hosts[asker.device].bearer.clone() }
    }

    pub fn post(&self, asker: Asker, headers: Headers, method: &str, params: Value) -> Call {
        self.log(format_args!("  {asker:?} {method} {params}"));
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let post = mcp_wire::decode(&headers, body.as_bytes()).expect("a well-formed request");
        Call::Post { bearer: self.bearer(asker), post, around: Surroundings::default() }
    }

    /// The answer is `None` if storage failed, or if the token was rightly refused.
    pub fn request(&mut self, asker: Asker, call: Call) -> (Option<Value>, Effects) {
        let (answer, effects) = self.exchange(call);
        (answer.and_then(|answer| self.admitted(asker, answer)), effects)
    }

    fn admitted(&mut self, asker: Asker, answer: Result<Value>) -> Option<Value> {
        if !self.judge.admits(asker) {
            self.note("fault: ended or expired token used");
            // A listener whose row is lost cannot be known to have ended, so it is let in and given nothing.
            let is_given_nothing = |answer: &Value| {
                self.judge.damage.touches(&self.judge.listener_of(asker).id) && marks(&answer.to_string()).count() == 0
            };
            assert!(answer.as_ref().map_or(true, is_given_nothing), "a token that has ended was admitted");
            if answer.is_ok() {
                return None;
            }
        }
        let Err(refusal) = &answer else { return answer.ok() };
        let is_right = refusal.error == Code::Unauthorized && !self.judge.admits(asker);
        let is_excused = || self.judge.damage.excuses(&self.judge.listener_of(asker).id, "a device was refused");
        assert!(is_right || is_excused(), "a device was refused: {refusal:?}");
        None
    }

    /// The JSON-RPC message that answers a request outside any session.
    fn ask(&mut self, asker: Asker, method: &str, params: Value) -> Option<Value> {
        let echo = params["uri"].as_str().map(str::to_owned);
        let (answer, effects) = self.request(asker, self.post(asker, Headers::default(), method, params));
        self.carry(effects);
        let answer = answer?;
        let body = answer["reply"]["body"].as_str().expect("a body");
        // A refusal may repeat the URI that was asked for.
        let refused = echo.filter(|_| body.contains(r#""error":{"#)).map(|uri| body.replace(&uri, ""));
        let body = refused.as_deref().unwrap_or(body);
        self.judge.screen(asker, body);
        Some(serde_json::from_str(body).expect("JSON"))
    }

    fn asker(&mut self) -> Option<Asker> {
        Some(Asker { card: self.one_in(10), ..self.any_device()? })
    }

    pub fn topic(&mut self) -> Topic {
        self.pick(&[0, 0, 0, 1, 1, 2, INTERNAL])
    }

    fn deliver(&mut self, asker: Asker, given: &Given) {
        if !given.is_empty() && !self.fault(6, "fault: response lost") {
            self.speak(asker, given);
        }
    }

    /// These heads have reached the device. Its host may pass over them, and the room may be empty.
    pub fn speak(&mut self, asker: Asker, given: &Given) {
        if given.is_empty() || self.fault(10, "fault: host left the words unsaid") {
            return;
        }
        let is_heard = !self.fault(3, "fault: spoken to an empty room");
        for &topic in given {
            let head = self.judge.plan.chains[topic].head();
            self.hosts[asker.device].spoken.push((topic, head));
            self.judge.devices[asker.device].topics[topic].said = Some(head);
            if is_heard {
                self.judge.take_in(self.judge.listener_of(asker).person, topic, head);
            }
        }
    }

    pub fn read(&mut self) -> Option<()> {
        let (asker, topic) = (self.asker()?, self.topic());
        self.note("ask: read");
        self.read_version(asker, topic, None);
        Some(())
    }

    pub fn read_history(&mut self) -> Option<()> {
        let (asker, topic) = (self.asker()?, self.topic());
        let version = self.dice.usize(1..=self.judge.plan.chains[topic].head() + 1);
        self.note("ask: read by version");
        self.read_version(asker, topic, Some(version));
        Some(())
    }

    fn read_version(&mut self, asker: Asker, topic: Topic, version: Option<usize>) -> Option<()> {
        let wrong_scheme = topic == INTERNAL && self.one_in(3);
        let head = if wrong_scheme { uri(topic).replace("-internal", "") } else { uri(topic) };
        let address = version.map_or(head.clone(), |version| format!("{head}/v{version}"));
        let message = self.ask(asker, "resources/read", json!({"uri": address}))?;
        let chain = &self.judge.plan.chains[topic];
        let number = version.unwrap_or(chain.head());
        if wrong_scheme || !self.judge.finds(asker, topic) || number > chain.head() {
            assert_eq!(message["error"]["code"], -32002, "what is forbidden or absent was not refused: {message}");
            let first = self.office.not_found.get_or_insert_with(|| message.clone());
            assert_eq!(*first, message, "forbidden and absent got different answers");
            return None;
        }
        let (contents, stored) = (&message["result"]["contents"], chain.version(number));
        let (words, meta) = (text(&contents[0]["text"]), &contents[0]["_meta"]);
        if contents.is_null() {
            let is_excused = self.judge.damage.excuses(TOPICS[topic], "a read was refused");
            assert!(is_excused, "a read was refused: {message}");
            return None;
        }
        if topic != INTERNAL && self.judge.is_withheld() {
            self.judge.head_left(asker, topic, meta, road_to(asker));
            return None;
        }
        if self.judge.is_unverified(topic, &meta["unsay/state"]) {
            return None;
        }
        let read = marks(words).filter(|mark| mark.source == Source::Words);
        assert!(read.eq(stored.words.body().filter(|_| !stored.voided)), "the wrong words were read: {words}");
        assert_eq!(contents[1].is_object(), stored.words.clip.is_some() && !stored.voided, "the wrong clip was read");
        if number < chain.head() {
            let is_marked = words.contains(if stored.voided { "VOIDED" } else { "SUPERSEDED" });
            assert!(is_marked && meta["unsay/say"].is_null(), "history was offered as current: {words}");
        } else if topic != INTERNAL {
            let given = self.judge.head_left(asker, topic, meta, road_to(asker));
            self.deliver(asker, &given);
        }
        Some(())
    }

    pub fn use_tool(&mut self) -> Option<()> {
        let (asker, topic) = (self.asker()?, self.pick(&[0, 0, 0, 1, 1, 2]));
        let (name, arguments) = match self.dice.u8(..10) {
            0 => ("read_care_plan", json!({"for_display": self.dice.bool()})),
            1 => ("read_care_plan", json!({"for_display": true, "topic": ""})),
            2 => ("read_care_plan", json!({"topic": self.pick(&QUESTIONS)})),
            3..7 if self.judge.sees(asker, topic) => ("read_care_plan", json!({"topic": uri(topic)})),
            3..8 => ("whats_changed", json!({})),
            8 => ("recheck_verdict", json!({"handle": "invented"})),
            _ => {
                let evidence = [json!({"statement": "Twelve in stock", "evidence_class": "operational_state"})];
                ("evaluate_decision", json!({"question": "Enough?", "evidence": evidence}))
            }
        };
        self.note("ask: tool");
        self.tool(asker, name, arguments);
        Some(())
    }

    /// One host asks every five or ten minutes, which is how a correction comes to rest.
    pub fn keep_asking(&mut self) -> Option<()> {
        let asker = self.any_device()?;
        SPEAKABLE.into_iter().find(|topic| self.judge.has_misled(asker, *topic))?;
        self.note("ask: tool, five times in an hour");
        for _ in 0..5 {
            self.tool(asker, "read_care_plan", json!({"topic": "is it raining"}));
            self.check();
            self.judge.now += self.pick(&[5, 10, 10]) * MINUTE;
        }
        Some(())
    }

    fn call_tool(&mut self, asker: Asker, name: &str, arguments: Value) -> Option<Value> {
        let mut message = self.ask(asker, "tools/call", json!({"name": name, "arguments": arguments}))?;
        assert!(message["result"].is_object(), "a tool was refused: {message}");
        Some(message["result"].take())
    }

    fn take_result(&mut self, asker: Asker, result: &Value, road: Road) -> Given {
        let given = self.judge.tool_left(asker, result, road);
        self.deliver(asker, &given);
        given
    }

    pub fn tool(&mut self, asker: Asker, name: &str, arguments: Value) -> Option<Given> {
        let road = if arguments["for_display"] == true { Road::Screen } else { road_to(asker) };
        let result = self.call_tool(asker, name, arguments)?;
        Some(self.take_result(asker, &result, road))
    }

    pub fn browse(&mut self) -> Option<()> {
        let asker = self.asker()?;
        self.note("ask: list, completion or prompt");
        let template = json!({"type": "ref/resource", "uri": "care-internal://{patient}/{domain}"});
        let (method, params) = match self.dice.u8(..4) {
            0 => ("resources/list", json!({})),
            1 => ("completion/complete", json!({"ref": template, "argument": {"name": "domain", "value": ""}})),
            _ => ("prompts/get", json!({"name": "brief_carer"})),
        };
        let Some(message) = self.ask(asker, method, params) else { return Some(()) };
        assert!(message["result"].is_object(), "a list or prompt was refused: {message}");
        if let Some(words) = message["result"]["messages"][0]["content"]["text"].as_str() {
            let given = self.judge.prose_left(asker, words, road_to(asker));
            self.deliver(asker, &given);
        }
        Some(())
    }

    pub fn report(&mut self) -> Option<()> {
        let asker = self.asker().filter(|asker| self.hosts[asker.device].reports)?;
        let spoken = &self.hosts[asker.device].spoken;
        let (topic, version) = match self.dice.u8(..8) {
            0 => return self.report_what_was_never_sent(asker),
            1 => *self.dice.choice(spoken)?,
            _ => *self.dice.choice(&spoken[spoken.len().saturating_sub(2)..])?,
        };
        let outcome =
            self.pick(&["spoken", "spoken", "spoken", "understood", "understood", "understood", "needs_help"]);
        self.send_report(asker, topic, version, outcome)
    }

    /// A screen that is left on refreshes itself, says what is new, and reports that it has.
    pub fn refresh_and_report(&mut self) -> Option<()> {
        let asker = self.any_device().filter(|asker| self.hosts[asker.device].reports)?;
        self.note("ask: screen refreshed");
        let before = self.hosts[asker.device].spoken.len();
        self.tool(asker, "read_care_plan", json!({"for_display": true, "topic": ""}));
        let just_spoken = self.hosts[asker.device].spoken[before..].to_vec();
        for (topic, version) in just_spoken {
            self.send_report(asker, topic, version, "spoken");
        }
        Some(())
    }

    /// The product's main job, which chance alone would seldom put together.
    pub fn tell_a_change(&mut self) -> Option<()> {
        self.write();
        self.check();
        self.refresh_and_report();
        self.check();
        if self.dice.bool() { self.report() } else { Some(()) }
    }

    fn send_report(&mut self, asker: Asker, topic: Topic, version: usize, outcome: &str) -> Option<()> {
        (outcome == "needs_help" || !self.judge.is_withheld()).then_some(())?;
        self.note("ask: report");
        let arguments = json!({"uri": uri(topic), "version": version, "outcome": outcome});
        let Some(result) = self.call_tool(asker, "confirm_heard", arguments) else { return Some(()) };
        if result["isError"] == true {
            let may_be_refused = outcome != "needs_help" || self.judge.damage.has_hit_twice(TOPICS[topic]);
            let is_excused = || may_be_refused && self.judge.is_excused(asker, topic, "a report was refused");
            assert!(!self.judge.sees(asker, topic) || is_excused(), "a true report was refused: {result}");
        } else if outcome == "needs_help" {
            self.plead(asker, PleaKind::Reported, Some(topic), None);
        } else {
            let memory = &mut self.judge.devices[asker.device].topics[topic];
            memory.reported = memory.reported.max(version);
            if outcome == "understood" && self.judge.listener_of(asker).can_confirm {
                self.judge.understood(self.judge.listener_of(asker).person, topic, version);
            }
        }
        self.take_result(asker, &result, road_to(asker));
        Some(())
    }

    /// A model can claim anything.
    fn report_what_was_never_sent(&mut self, asker: Asker) -> Option<()> {
        let (topic, version) = (self.topic(), self.dice.usize(1..6));
        let person = self.judge.listener_of(asker).person;
        let is_invented = topic == INTERNAL || !self.judge.belief(person, topic).sent.contains(&version);
        let may_be_pushed = self.topics_due().contains(&topic);
        (is_invented && !self.judge.is_withheld() && !may_be_pushed && !self.judge.damage.touches_topic(topic))
            .then_some(())?;
        self.note("fault: report invented");
        let arguments = json!({"uri": uri(topic), "version": version, "outcome": "understood"});
        let result = self.call_tool(asker, "confirm_heard", arguments)?;
        assert_eq!(result["isError"], true, "a report counted for words that never left");
        self.take_result(asker, &result, road_to(asker));
        Some(())
    }

    pub fn ask_for_help(&mut self) -> Option<()> {
        let asker = self.asker()?;
        let topic = Some(self.topic()).filter(|topic| *topic != INTERNAL && self.judge.finds(asker, *topic));
        let topic = topic.filter(|_| self.dice.bool());
        let words = (!self.one_in(4)).then(|| self.new_mark(Source::Help, 0));
        self.note("ask: help");
        let mut arguments = json!({"words": words.map(Mark::typed), "uri": topic.map(uri)});
        arguments.as_object_mut().expect("an object").retain(|_, value| !value.is_null());
        let Some(result) = self.call_tool(asker, "ask_for_help", arguments) else { return Some(()) };
        assert!(result["isError"] != true, "a call for help was refused: {result}");
        let answer = &result["structuredContent"];
        self.judge.check_promise_of_a_call(answer["alerted"] == true, text(&answer["say"]));
        // Whoever cannot be given the plan still gets help, though not under a topic.
        let is_known = |_: &Topic| !self.judge.damage.is_any() && !self.judge.is_withheld();
        self.plead(asker, PleaKind::Asked, topic.filter(is_known), words);
        self.take_result(asker, &result, road_to(asker));
        Some(())
    }

    fn plead(&mut self, asker: Asker, kind: PleaKind, topic: Option<Topic>, words: Option<Mark>) {
        let (listener, at) = (self.judge.devices[asker.device].listener, self.judge.now);
        self.judge.pleas.push(Plea { kind, listener, topic, words, at, item: None });
    }
}
