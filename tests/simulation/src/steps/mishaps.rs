//! What happens to storage: a row is damaged, or an older copy of the team's database is put back.

use crate::world::World;

/// What the team's object knew when its database was copied.
pub struct TeamCopy {
    alarm: Option<i64>,
    physio_left: bool,
}

impl World<'_> {
    pub fn damage_the_patient(&mut self) -> Option<()> {
        (!self.judge.life.has_ever_left).then_some(())?;
        let spoilt = self.server.patient.disk_to_alter().spoil(&mut self.dice)?;
        self.note("fault: row of the patient's damaged");
        self.log(format_args!("  {} of {:?}", spoilt.place, spoilt.ids));
        self.server.patient.awake = None;
        let listeners = &self.judge.listeners;
        self.judge.damage.record(spoilt.ids, |id| listeners.iter().any(|listener| id.contains(&listener.id)));
        Some(())
    }

    pub fn damage_the_team(&mut self) -> Option<()> {
        let spoilt = self.server.team.disk_to_alter().spoil(&mut self.dice)?;
        self.note("fault: row of the team's damaged");
        self.log(format_args!("  {} of {:?}", spoilt.place, spoilt.ids));
        self.server.team.awake = None;
        self.judge.damage.at_the_team.push(spoilt.place);
        self.judge.damage.at_the_team.extend(spoilt.ids);
        self.office.team_forgot_at = Some(self.office.latest_time.max(self.judge.now));
        Some(())
    }

    pub fn copy_or_rewind_the_team(&mut self) -> Option<()> {
        let team = &mut self.server.team;
        let Some(copy) = self.office.team_copy.take() else {
            team.disk.inner().keep_a_copy();
            self.office.team_copy = Some(TeamCopy { alarm: team.alarm, physio_left: self.office.physio_left });
            self.note("staff: team's database copied");
            return Some(());
        };
        team.disk_to_alter().put_the_copy_back();
        (team.awake, team.alarm) = (None, copy.alarm);
        self.office.physio_left = copy.physio_left;
        self.office.team_forgot_at = Some(self.office.latest_time.max(self.judge.now));
        self.note("fault: team's database rewound");
        Some(())
    }
}
