//! Whether a topic that shares some words with a question has enough of it to be an answer. No answer is better than a
//! wrong one, since the patient is then sent to the team.

use super::choose::{Choice, in_full};
use super::fit::Link;
use super::grammar::Mood;
use super::lexicon::{self, Role};
use super::profile::{Standing, TITLE};
use super::rank::{Clue, SPEAKS_OF, Wish};
use crate::kind::Kind;

// The least share of a question that an answer must account for.
const ACCOUNTS_FOR_A_LITTLE: f32 = 0.25;
const ACCOUNTS_FOR_SOME: f32 = 0.43;
const ACCOUNTS_FOR_HALF: f32 = 0.48;
const ACCOUNTS_FOR_MOST: f32 = 0.7;
const ACCOUNTS_FOR_ALL: f32 = 0.9;
// How much a word counts against a topic that does not have it.
const STRAY_DETAIL: f32 = 0.05;
/// One that leads up to the question, or that some other topic has.
const STRAY_ASIDE: f32 = 0.1;
/// Any other, in a question that is plainly about care: the Disneyland in "can I fly to Disneyland".
const STRAY_DETAIL_OF_LIFE: f32 = 0.3;
const STRAY_WORD: f32 = 0.5;
/// A part of the body that the whole plan never mentions: the elbow in "when is the dressing on my elbow changed".
const STRAY_PART: f32 = 0.9;
/// The same for a condition or a piece of equipment: "how much water goes in my CPAP".
const STRAY_CONDITION: f32 = 1.2;
const STRAY_ELSEWHERE: f32 = 3.0;
/// The most words of a question that only names its subject.
const BARE_WORDS: usize = 3;
/// The least score of a topic that has only something related to the subject.
const ONLY_RELATED: f32 = 0.7;
/// The least score of a topic that answers, though the question is also about something that the plan lacks.
const STANDS_ALONE: f32 = 0.9;
/// The least fit that is firm, for something related, and for a word such as "hand" or "test".
const FIRM: f32 = 0.51;
const FIRM_FOR_A_BROAD_WORD: f32 = 0.6;
/// The fit of a topic that has the very word.
const NAMES: f32 = 0.66;

impl Choice<'_> {
    /// Whether a topic says something about a clue, and does not just happen to have its word.
    pub(super) fn has_something_to_say(&self, topic: usize, clue: &Clue) -> bool {
        let question = self.question;
        // A rule about casts may say whether he can wear a boot, but not when he gets one.
        let asks_when = question.has(lexicon::WHEN) && !question.grammar.asks_leave();
        let loosest =
            if asks_when && !self.is_kind(topic, Kind::Appointment) { Link::SameThing } else { Link::Related };
        if !clue.is_in(topic, loosest) {
            return false;
        }
        // A rule on diet says whether he may have onions, and nothing else about them.
        if clue.unit.is_a(lexicon::DIET) && !clue.is_in(topic, Link::SameThing) && !question.grammar.seeks_advice() {
            return false;
        }
        // "No baths" says whether he may use a hot tub, but a word on bleeding does not say where to get pads.
        let is_only_related = clue.unit.role == Role::Subject && !clue.is_in(topic, Link::SameThing);
        let is_ruled_on = question.grammar.asks_leave() && clue.standing(topic) == Standing::Rule;
        let is_bare = question.words.len() <= BARE_WORDS;
        if is_only_related && !is_ruled_on && !is_bare && self.ranking.score(topic, &in_full) < ONLY_RELATED {
            return false;
        }
        let is_a_medicine = self.is_kind(topic, Kind::Medicine);
        let wants_a_remedy = self.ranking.wish == Wish::ARemedy;
        let asks_of_medicines = wants_a_remedy || question.has(lexicon::TAKE) || self.clues().any(Clue::is_medicine);
        let is_borne_out = || {
            let is_a_repeat = |other: &Clue| !other.unit.senses.is_empty() && other.unit.senses == clue.unit.senses;
            let mut others = self.clues().filter(|other| other.unit.span != clue.unit.span && !is_a_repeat(other));
            others.any(|other| other.is_specific() && other.is_in(topic, Link::SameThing))
        };
        match (clue.unit.role, clue.standing(topic)) {
            // A medicine that may cause constipation is no remedy for it.
            (Role::Symptom, Standing::Mention) if wants_a_remedy && is_a_medicine => false,
            // Nor is a word on dry skin one for dry eyes.
            (Role::Symptom, Standing::Mention) if wants_a_remedy => clue.is_in(topic, Link::SameThing),
            // A blood pressure tablet does not say what his blood pressure should be.
            (Role::Subject, Standing::Purpose) => asks_of_medicines || is_borne_out(),
            // "Do not strain your stitches" does not say when they come out, nor "the van collects you" that he may drive.
            (Role::Subject, Standing::Mention) => {
                let is_out_of_place =
                    !self.gives_rules(topic) && question.grammar.asks_leave() && clue.unit.is_everyday();
                let closest = if is_out_of_place { Link::SameWord } else { Link::SameThing };
                let is_beside_the_point = is_a_medicine && asks_when && !asks_of_medicines;
                // "Keep your head down, except to eat" is no advice on food.
                let is_in_passing = clue.unit.is(lexicon::DIET) && !clue.is_in(topic, Link::SameWord);
                (clue.is_in(topic, closest) && !is_beside_the_point && !is_in_passing) || is_borne_out()
            }
            (Role::BroadSubject, Standing::Mention) if !self.is_kind(topic, Kind::Appointment) => {
                clue.is_in(topic, Link::SameWord) || clue.is_medicine() || is_borne_out()
            }
            _ => true,
        }
    }

    /// "Your family do not need antibiotics" does not say when he takes amoxicillin.
    pub(super) fn has_only_its_class(&self, topic: usize, medicine: &Clue) -> bool {
        let question = self.question;
        let asks_how_to_take =
            [lexicon::WHEN, lexicon::AMOUNT, lexicon::HOW_OFTEN].into_iter().any(|term| question.has(term));
        asks_how_to_take
            && !question.grammar.asks_leave()
            && !medicine.is_in(topic, Link::SameThing)
            && medicine.unit.role == Role::Medicine
            && !self.is_kind(topic, Kind::Avoid)
    }

    /// For a question that names no subject. "What about my knee" is answered by the topic on the knee, but "how many
    /// years will this knee last" is not.
    pub(super) fn shares_only_a_word(&self, topic: usize) -> bool {
        let question = self.question;
        let only_names_it = question.words.len() <= BARE_WORDS.saturating_add(1)
            || !(question.grammar.has(Mood::Asked) || question.grammar.has(Mood::Told));
        !only_names_it && self.clues().filter(|clue| clue.fit(topic) >= SPEAKS_OF).count() == 1
    }

    /// Whether a topic has little of what is asked, and the same clause names a subject that the plan lacks: the frame
    /// in "can I get the frame of my glasses mended".
    pub(super) fn is_outweighed(&self, topic: usize, focus: &Clue) -> bool {
        let is_beside = |clue: &&Clue| self.clause(clue) == self.clause(focus) && !clue.unit.span.is_empty();
        let is_lacked = |clue: &Clue| {
            clue.unit.role == Role::Subject && !clue.unit.is_said_in_passing() && clue.best_fit() < SPEAKS_OF
        };
        let is_weak = focus.unit.role < Role::MedicineClass && self.ranking.score(topic, &in_full) < STANDS_ALONE;
        let has_only_the_setting = self.question.manner(&focus.unit).is_setting
            && self.clues().filter(is_beside).any(|clue| clue.unit.role == Role::Unknown && clue.fit(topic) == 0.0);
        is_weak && (has_only_the_setting || self.clues().filter(is_beside).any(is_lacked))
    }

    /// Whether the question is about somebody in particular. The "I" of "how do I drain pasta" is anybody.
    fn is_his_own(&self) -> bool {
        let question = self.question;
        let is_anybody = question.has_stem(&["how"]) && !question.has_stem(&["he", "she"]);
        question.owns_something() || question.grammar.seeks_advice() || (question.is_personal() && !is_anybody)
    }

    fn is_clinical(&self) -> bool {
        self.question.is_clinical() && !self.question.grammar.is_a_command()
    }

    /// How much the words that a topic does not have count against it.
    fn strays(&self, topic: usize) -> f32 {
        let question = self.question;
        let is_his_own = self.is_his_own();
        let is_plainly_about_care = question.grammar.asks_leave() || (self.is_clinical() && is_his_own);
        // A medicine, or a remedy for pain, is the same whatever part of him it is asked about for.
        let is_for_anything = self.clues().any(|clue| {
            clue.fit(topic) >= SPEAKS_OF && (clue.unit.role >= Role::MedicineClass || clue.unit.is_a(lexicon::PAIN))
        });
        let is_foreign = |clue: &Clue| {
            let is_asked = !clue.unit.span.is_empty() && question.manner(&clue.unit).mood == Mood::Asked;
            is_asked && clue.best_fit() == 0.0 && !is_for_anything
        };
        let is_in_another_topic = |clue: &Clue| {
            clue.best_fit() >= SPEAKS_OF && (is_his_own || !clue.unit.is_everyday() || clue.best_fit() >= TITLE)
        };
        let stray = |clue: &Clue| match clue.unit.role {
            _ if clue.fit(topic) >= SPEAKS_OF => 0.0,
            Role::Elsewhere => STRAY_ELSEWHERE,
            Role::Detail | Role::Time => STRAY_DETAIL,
            _ if question.is_background(&clue.unit) || is_in_another_topic(clue) => STRAY_ASIDE,
            Role::Body if is_foreign(clue) => STRAY_PART,
            Role::Symptom | Role::Subject if is_foreign(clue) && !clue.unit.is_everyday() => STRAY_CONDITION,
            _ if is_plainly_about_care => STRAY_DETAIL_OF_LIFE,
            _ => STRAY_WORD,
        };
        self.clues().map(stray).sum()
    }

    fn fits(&self, topic: usize, least: f32, wanted: impl Fn(&Clue) -> bool) -> bool {
        self.clues().any(|clue| wanted(clue) && clue.fit(topic) >= least)
    }

    /// For words that seek no advice and have nothing clinical in them. "Alcohol" and "when is Helen coming" are his
    /// own business. "When does the shop close" and "find me a taxi" are not.
    fn is_his_business(&self, topic: usize) -> bool {
        let question = self.question;
        let is_a_command = question.grammar.is_a_command();
        let has_people = self.is_kind(topic, Kind::Appointment) || self.is_kind(topic, Kind::Contact);
        let is_of_care = |clue: &Clue| match clue.unit.role {
            Role::Unknown => has_people || !is_a_command,
            _ => !clue.unit.is_everyday() && clue.is_specific(),
        };
        let is_bare = question.words.len() <= BARE_WORDS || question.has_stem(&["which"]);
        let names_the_title = self.fits(topic, TITLE, |clue| clue.is_subject() && clue.is_in(topic, Link::SameWord));
        let sounds_like_his = question.is_personal() || is_bare || names_the_title;
        self.fits(topic, SPEAKS_OF, is_of_care) || (sounds_like_his && !is_a_command)
    }

    /// Whether nothing that is said ties the question firmly to a topic. A rule is given more readily to someone who
    /// asks leave, since it can only make him more careful.
    fn is_faint(&self, topic: usize, score: f32) -> bool {
        let is_firm = |clue: &Clue| match clue.unit.role {
            Role::Body if clue.standing(topic) == Standing::Purpose && self.question.has(lexicon::TAKE) => true,
            Role::Body => clue.fit(topic) >= SPEAKS_OF && score >= FIRM_FOR_A_BROAD_WORD,
            Role::BroadSubject => clue.fit(topic) >= FIRM_FOR_A_BROAD_WORD,
            _ => clue.is_specific() && (clue.fit(topic) >= FIRM || clue.is_in(topic, Link::SameThing)),
        };
        let is_of_medicines = self.ranking.wish == Wish::ARemedy
            || self.question.has(lexicon::ONE_FOR)
            || self.clues().any(Clue::is_medicine);
        let is_a_rule_asked_for = self.question.grammar.asks_leave() && (self.gives_rules(topic) || is_of_medicines);
        !is_a_rule_asked_for && !self.clues().any(is_firm)
    }

    fn gives_rules(&self, topic: usize) -> bool {
        self.is_kind(topic, Kind::Care) || self.is_kind(topic, Kind::Avoid)
    }

    /// Whether enough of the question is about a topic. The less it sounds like a question about care, the more of it
    /// must be: "can I drive to Chicago" is answered, and "how long is the drive to Chicago" is not.
    pub(super) fn is_accounted_for(&self, topic: usize) -> bool {
        let (question, grammar) = (self.question, &self.question.grammar);
        let score = self.ranking.score(topic, &in_full);
        if self.is_faint(topic, score) {
            return false;
        }
        let share = score / (score + self.strays(topic));
        let has = |link: Link| self.clues().any(|clue| clue.is_specific() && clue.is_in(topic, link));
        let complains = !grammar.is_a_command() && self.fits(topic, SPEAKS_OF, |clue| clue.is_trouble);
        let names_its_medicine = self.fits(topic, SPEAKS_OF, |clue| clue.unit.role == Role::Medicine);
        match (grammar.seeks_advice() || complains, self.is_clinical()) {
            (_, true) if names_its_medicine => share >= ACCOUNTS_FOR_A_LITTLE,
            (true, true) if question.is_personal() || grammar.seeks_advice() => share >= ACCOUNTS_FOR_SOME,
            (true, false) if grammar.asks_leave() => share >= ACCOUNTS_FOR_HALF,
            (true, false) => share >= if has(Link::SameThing) { ACCOUNTS_FOR_MOST } else { ACCOUNTS_FOR_ALL },
            (false, true) if self.is_his_own() => share >= ACCOUNTS_FOR_HALF,
            (_, true) => share >= ACCOUNTS_FOR_MOST,
            (false, false) => {
                let is_named =
                    has(Link::SameWord) || (has(Link::SameThing) && self.fits(topic, NAMES, Clue::is_specific));
                share >= ACCOUNTS_FOR_ALL && is_named && self.is_his_business(topic)
            }
        }
    }
}
