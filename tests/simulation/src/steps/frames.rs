//! Shows the judge every frame that leaves, whether or not it arrives, and checks that a stream
//! which works misses nothing.

use care::patient::Effects;
use serde_json::Value;

use crate::judge::{Asker, Given, INTERNAL, Road, Status, Topic, marks, number, text, topic_at};
use crate::world::World;

/// A `resources/updated` notification.
struct Update {
    topic: Topic,
    version: usize,
    meta: Value,
}

fn field<'a>(frame: &'a str, name: &str) -> Option<&'a str> {
    frame.lines().find_map(|line| line.strip_prefix(name)).filter(|value| !value.is_empty())
}

fn update_in(frame: &str) -> Option<Update> {
    let mut message: Value = serde_json::from_str(field(frame, "data: ")?).expect("JSON");
    (message["method"] == "notifications/resources/updated").then(|| {
        let (topic, meta) = (topic_at(text(&message["params"]["uri"])), message["params"]["_meta"].take());
        Update { topic, version: number(&meta["unsay/version"]), meta }
    })
}

impl World<'_> {
    pub fn is_ahead_of_the_judge(&self, frames: &str) -> bool {
        let is_ahead = |update: Update| update.version > self.judge.plan.chains[update.topic].head();
        frames.split("\n\n").filter_map(update_in).any(is_ahead)
    }

    pub fn expect_events(&mut self) {
        let events = std::mem::take(&mut self.judge.plan.events);
        let has_resumed = std::mem::take(&mut self.judge.plan.has_resumed);
        let judge = &self.judge;
        for (device, host) in self.hosts.iter_mut().enumerate() {
            let Some(link) = &mut host.link else { continue };
            link.missed.extend(events.iter().filter(|(topic, _)| link.subscribed.contains(topic)));
            if judge.is_withheld() || has_resumed {
                link.missed.retain(|(topic, _)| *topic == INTERNAL && judge.life.status != Status::Died);
                let is_behind = |topic: &Topic| has_resumed && judge.has_misled(Asker::device(device), *topic);
                link.behind = link.subscribed.iter().copied().filter(is_behind).collect();
            }
        }
    }

    pub fn carry(&mut self, effects: Effects) {
        for (stream, frames) in &effects.frames {
            self.log(format_args!("  stream {stream}: {frames:?}"));
            frames.split_terminator("\n\n").for_each(|frame| self.send_frame(*stream, frame));
        }
        for stream in effects.close {
            if let Some(link) = &mut self.hosts[self.sockets[&stream].device].link {
                link.stream.take_if(|(open, _)| *open == stream);
            }
        }
    }

    fn judge_frame(&mut self, asker: Asker, frame: &str, update: Option<&Update>, road: Road) -> Given {
        let is_notified = frame.contains("notifications/resources") || frame.contains("notifications/message");
        assert!(self.judge.admits(asker) || !is_notified, "an ended token was notified: {frame}");
        self.judge.screen(asker, frame);
        let Some(update) = update.filter(|update| update.meta["unsay/say"].is_string()) else {
            assert!(marks(frame).next().is_none(), "a frame that is not for the head carries words: {frame}");
            return Given::new();
        };
        assert!(update.topic != INTERNAL, "an internal note was pushed to be spoken: {frame}");
        assert!(self.judge.life.status != Status::Died, "something was said unprompted after a death: {frame}");
        self.judge.head_left(asker, update.topic, &update.meta, road)
    }

    fn send_frame(&mut self, stream: u32, frame: &str) {
        let (asker, update) = (self.sockets[&stream], update_in(frame));
        let heard = self.hosts[asker.device].link.as_ref().and_then(|link| link.stream);
        let road = if heard.is_some_and(|(open, _)| open == stream) { Road::Push } else { Road::LostPush };
        let given = self.judge_frame(asker, frame, update.as_ref(), road);
        let listening = self.hosts[asker.device].link.as_mut().and_then(|link| Some((link.stream?, link)));
        let Some(((_, frames), link)) = listening.filter(|((open, _), _)| *open == stream) else {
            return self.note("fault: frame lost");
        };
        link.stream = Some((stream, frames - 1)).filter(|_| frames > 1);
        link.last_event_id = field(frame, "id: ").map(str::to_owned).or(link.last_event_id.take());
        let Some(Update { topic, version, .. }) = update else { return };
        assert!(link.subscribed.contains(&topic), "a topic was notified without a subscription: {frame}");
        link.missed.retain(|(missed, _)| self.judge.sees(asker, *missed) && !self.judge.damage.touches_topic(*missed));
        if link.missed.contains(&(topic, version)) && self.judge.damage.is_any() {
            // A damaged log cannot be replayed, but the head must still arrive.
            link.missed.retain(|missed| missed.0 != topic || missed.1 > version);
        } else if link.missed.contains(&(topic, version)) {
            assert_eq!(link.missed.pop_front(), Some((topic, version)), "an event was skipped or came out of order");
        }
        if version == self.judge.plan.chains[topic].head() {
            link.behind.remove(&topic);
        }
        self.speak(asker, &given);
    }

    pub fn check_streams(&mut self) {
        let judge = &self.judge;
        for link in self.hosts.iter_mut().filter_map(|host| host.link.as_mut()) {
            let asker = link.stream.map(|(stream, _)| self.sockets[&stream]);
            let Some(asker) = asker.filter(|asker| judge.admits(*asker)) else { continue };
            let counts =
                |topic| judge.sees(asker, topic) && !judge.is_excused(asker, topic, "a stream missed a change");
            let has_the_head = |topic: Topic| {
                let memory = judge.memory(asker, topic);
                let person = judge.listener_of(asker).person;
                let needs_nothing = topic != INTERNAL && memory.sent == 0 && judge.belief(person, topic).confirmed;
                let has_had_it = memory.sent.max(memory.phoned) >= judge.plan.chains[topic].changed;
                !judge.has_misled(asker, topic) && (has_had_it || needs_nothing)
            };
            let is_known = |topic| judge.damage.is_any() && has_the_head(topic);
            let missed = link.missed.drain(..).find(|(topic, _)| !is_known(*topic) && counts(*topic));
            assert_eq!(missed, None, "an open stream was not told of a version");
            let behind = std::mem::take(&mut link.behind).into_iter().find(|at| !has_the_head(*at) && counts(*at));
            assert_eq!(behind, None, "an open stream was not told that it is behind");
        }
    }
}
