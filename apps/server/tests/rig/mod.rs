//! A real server on loopback, and players who need no real game.

mod herd;
mod rogue;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use coop_net::{Clock, Invite, Link, NetConfig, Network, Node, public_key};
use coop_party::*;
pub(crate) use herd::Herd;
pub(crate) use rogue::{Vice, misbehave};
use serde_json::Value;
use sysinfo::{Pid, ProcessesToUpdate, Signal, System};

pub(crate) fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kh2coop-server"));
    command.arg("--data-dir").arg(folder);
    command
}

pub(crate) struct Server {
    pub(crate) child: Child,
    /// Opens a party of one's own.
    pub(crate) own: Invite,
    /// Ends in a slash.
    pub(crate) url: String,
    pub(crate) token: String,
    log: Option<std::thread::JoinHandle<String>>,
}

impl Server {
    pub(crate) fn start(folder: &Path, options: &[&str]) -> Self {
        let mut command = program(folder);
        command.args(["--network", "local", "--json"]).args(options).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stderr = child.stderr.take().unwrap();
        let mut text = String::new();
        let log = std::thread::spawn(move || stderr.read_to_string(&mut text).map(|_| text).unwrap());
        let mut events = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(|it| serde_json::from_str::<Value>(&it.unwrap()).unwrap());
        let mut field =
            |kind: &str, field: &str| Some(events.find(|it| it["event"] == kind)?[field].as_str()?.to_owned());
        let (Some(own), Some(url)) = (field("server", "code"), field("admin", "url")) else {
            panic!("the server did not start: {}", log.join().unwrap());
        };
        let own = own.parse().unwrap();
        let page = String::from_utf8(program(folder).arg("page").output().unwrap().stdout).unwrap();
        Self { child, own, url, token: page.trim().rsplit('=').next().unwrap().into(), log: Some(log) }
    }

    /// The status and the body.
    pub(crate) fn get(&self, path: &str, token: &str) -> (u16, String) {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let mut answer =
            agent.get(format!("{}{path}", self.url)).header("Authorization", format!("Bearer {token}")).call().unwrap();
        (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
    }

    /// With SIGTERM. Returns its log.
    pub(crate) fn stop(&mut self) -> String {
        assert!(self.signal(Signal::Term).success());
        self.log()
    }

    /// Sends it `signal`, and waits for it to end.
    pub(crate) fn signal(&mut self, signal: Signal) -> ExitStatus {
        let id = Pid::from_u32(self.child.id());
        let mut system = System::new().unwrap();
        system.refresh_processes(ProcessesToUpdate::Some(&[id]), false);
        assert_eq!(system.process(id).unwrap().kill_with(signal), Some(true));
        self.child.wait().unwrap()
    }

    /// All of its stderr, once it has ended.
    pub(crate) fn log(&mut self) -> String {
        self.log.take().unwrap().join().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub(crate) fn secret_key(number: u32) -> [u8; 32] {
    std::array::from_fn(|index| number.to_le_bytes()[index % 4])
}

pub(crate) fn member(number: u32, name: &str, game: &Herd, secret: PartySecret) -> Member {
    let key = public_key(&secret_key(number));
    let name = Name::new(name).unwrap();
    let boot = BootId(number);
    let (loadout, rules) = Default::default();
    Member::new(
        Time::default(),
        MemberConfig { game: game.info(), key, name, secret, boot, loadout, rules, spectates: false },
    )
}

pub(crate) struct Player {
    pub(crate) member: Member,
    game: Herd,
    link: Link,
    clock: Clock,
    _node: Node,
}

impl Player {
    /// Returns when it has a seat, or has been refused.
    pub(crate) fn join(number: u32, name: &str, game: Herd, invite: &Invite) -> Self {
        let secret_key = secret_key(number);
        let clock = Clock::start();
        let key = public_key(&secret_key);
        let secret = PartySecret([0; 12]);
        let boot = BootId(0);
        let own =
            HubConfig { game: game.info(), rules: Rules::default(), key, secret, boot, seed: PartySecret([0; 12]) };
        let net = NetConfig { secret_key, network: Network::Local, relay: None, port: 0 };
        let node =
            Node::start(net, clock, Peer::new(clock.now(), own, Parties::default()), coop_party::Discard::default())
                .unwrap();
        let member = member(number, name, &game, invite.secret);
        let link = node.join(invite.secret, Some(invite.contact()));
        let mut player = Self { member, game, link, clock, _node: node };
        player.play_until(|member| *member.status() != Status::Joining);
        player
    }

    /// The code of its party, on the server of `invite`.
    pub(crate) fn code(&self, invite: &Invite) -> Invite {
        Invite { secret: self.member.record().unwrap().code, ..invite.clone() }
    }

    pub(crate) fn exchange(&mut self) {
        self.link.exchange(&mut self.member);
    }

    pub(crate) fn frame(&mut self) {
        self.member.frame(self.clock.now(), &mut self.game);
        self.exchange();
    }

    pub(crate) fn play_until(&mut self, mut holds: impl FnMut(&mut Member) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !holds(&mut self.member) {
            assert!(Instant::now() < deadline, "still {:?}", self.member.status());
            self.frame();
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
