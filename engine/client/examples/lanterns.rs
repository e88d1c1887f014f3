//! Two friends carry lanterns along a lane, and each one's screen is a line of text.
//!
//! The engine moves their bodies. A lantern is an attribute and a wave is a signal: this file defines both.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use coop_client::*;
use serde::{Deserialize, Serialize};

const FRAME: Duration = Duration::from_millis(16);
const COLUMNS: usize = 40;
/// In centimetres.
const COLUMN_WIDTH: f32 = 25.0;

/// Something that is so. A friend who joins later sees it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Lantern {
    #[default]
    Dark,
    Lit,
}

impl Attribute for Lantern {
    const NAME: &'static str = "lantern";
}

/// Something that happens. Everyone in the lane gets it once, its sender too.
#[derive(Serialize, Deserialize)]
struct Wave;

impl Signal for Wave {
    const NAME: &'static str = "wave";
    const KIND: SignalKind = SignalKind::WithPose;
}

#[derive(Clone, Copy, Default)]
struct Walker {
    x: f32,
    lantern: Lantern,
}

#[derive(Default)]
struct Lane {
    load: LoadId,
    me: Walker,
    friends: BTreeMap<Seat, Walker>,
    is_waving: bool,
    /// The names of those who have waved.
    waves_seen: Vec<String>,
}

impl Game for Lane {
    fn info(&self) -> GameInfo {
        let mut info = GameInfo::new("Lanterns", "1");
        info.home = Some(Location::default());
        info.commands = vec!["/light", "/wave"];
        info
    }

    fn observe(&mut self, report: &mut Report) {
        report.safe = true;
        report.add_zone(self.load, Location::default());
        let pose = Pose::new(Vec3::new(self.me.x, 0.0, 0.0), 0.0);
        report.avatar = Some(Avatar::new(pose, Health { now: 1, max: 1 }));

        report.set_player_attribute(&self.me.lantern);
        if std::mem::take(&mut self.is_waving) {
            report.send(Audience::Zone, &Wave);
        }
    }

    fn obey(&mut self, orders: &Orders) {
        // A real game would load the place here.
        if orders.go_to.is_some() {
            self.load.0 += 1;
        }

        self.friends.clear();
        for puppet in &orders.puppets {
            let lantern = orders.player_attribute(puppet.seat).unwrap_or_default();
            self.friends.insert(puppet.seat, Walker { x: puppet.avatar.pose.position.x, lantern });
        }
        for (seat, Wave) in orders.signals() {
            self.waves_seen.extend(orders.member(seat).map(|member| member.name.clone()));
        }

        for command in &orders.commands {
            match command.word.as_str() {
                "light" => self.me.lantern = Lantern::Lit,
                "wave" => self.is_waving = true,
                _ => {}
            }
        }
    }

    fn name_of(&self, location: Location) -> Option<String> {
        location.is_same_zone(Location::default()).then(|| "lane".into())
    }

    fn inspect(&self) -> Inspection {
        let mut seen = Inspection::default();
        seen.zone = Some("lane".into());
        seen
    }
}

impl Lane {
    /// `o` is someone with a dark lantern, and `*` someone with a lit one.
    fn draw(&self) -> String {
        let mut line = ['.'; COLUMNS];
        for walker in self.friends.values().chain([&self.me]) {
            // A friend's position is another game's word, and may be anywhere.
            let column = ((walker.x / COLUMN_WIDTH) as usize).min(COLUMNS - 1);
            line[column] = if walker.lantern == Lantern::Lit { '*' } else { 'o' };
        }
        String::from_iter(line)
    }
}

/// In a real game each of these is a process of its own.
struct Player {
    session: Session,
    lane: Lane,
    last_drawn: String,
}

impl Player {
    fn start(root: &Path, name: &str, x: f32) -> Result<Self, Box<dyn Error>> {
        let mut options = Options::new(Network::Local);
        options.name = Some(name.into());
        let mut lane = Lane::default();
        lane.me.x = x;
        let session = Session::open(DataDir::open(&root.join(name))?, options, &mut lane)?;
        Ok(Self { session, lane, last_drawn: String::new() })
    }

    /// Returns an invite code in the frame in which there is a new one.
    fn frame(&mut self) -> Option<String> {
        self.session.frame(&mut self.lane);
        let screen = self.lane.draw();
        if screen != self.last_drawn {
            println!("{:>5} sees {screen}", self.session.name());
            self.last_drawn = screen;
        }
        let mut invite = None;
        while let Some(event) = self.session.poll_event() {
            if let Event::Invite { code, .. } = event {
                invite = Some(code);
            }
        }
        invite
    }

    fn command(&mut self, line: &str) {
        self.session.command(line, &self.lane);
    }
}

/// Runs both games, with `step` before each frame, until that returns true.
fn play(ash: &mut Player, birch: &mut Player, mut step: impl FnMut(&mut Lane, &mut Lane) -> bool) {
    let began = Instant::now();
    while !step(&mut ash.lane, &mut birch.lane) {
        assert!(began.elapsed() < Duration::from_secs(120), "the two games do not agree");
        if let Some(code) = ash.frame() {
            birch.session.join(&code);
        }
        birch.frame();
        std::thread::sleep(FRAME);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = tempfile::tempdir()?;
    let ash = &mut Player::start(root.path(), "Ash", 100.0)?;
    let birch = &mut Player::start(root.path(), "Birch", 900.0)?;

    ash.command("/light");
    ash.session.host();
    play(ash, birch, |_, birch| birch.friends.values().any(|friend| friend.lantern == Lantern::Lit));
    println!("Birch has joined, and sees the lantern that Ash lit before.");

    play(ash, birch, |ash, birch| {
        birch.me.x = (birch.me.x - 5.0).max(200.0);
        ash.friends.values().any(|friend| friend.x == 200.0)
    });
    birch.command("/wave");
    play(ash, birch, |ash, _| !ash.waves_seen.is_empty());
    println!("Ash sees {} wave.", ash.lane.waves_seen[0]);

    assert_eq!(ash.lane.waves_seen, ["Birch"]);
    // A friend who stops can be shown a step too far for a moment.
    play(ash, birch, |ash, birch| ash.draw() == birch.draw());
    Ok(())
}

#[test]
fn friends_see_each_other_walk_light_a_lantern_and_wave() {
    main().unwrap();
}
