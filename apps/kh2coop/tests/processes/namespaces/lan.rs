//! A switch, and cables to it that can be slow, lossy or cut.

use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::namespace::{Daemon, Namespace};

/// What a packet meets between any two PCs.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions {
    pub(super) round_trip: Duration,
    /// In each direction.
    pub(super) loss_percent: u32,
}

/// A cable's end at the switch.
pub(super) struct Port(String);

pub(super) struct Lan {
    conditions: Conditions,
    delayers: Vec<Daemon>,
    switch: Namespace,
    sockets: TempDir,
    ports: usize,
}

impl Lan {
    pub(super) fn new(conditions: Conditions) -> Self {
        let switch = Namespace::new();
        switch.run("ip link add name lan up type bridge");
        Self { conditions, delayers: Vec::new(), switch, sockets: tempfile::tempdir().unwrap(), ports: 0 }
    }

    /// Gives `pc` an adapter on this network, with `address` in a /24.
    pub(super) fn plug(&mut self, pc: &Namespace, adapter: &str, address: &str) -> Port {
        self.ports += 1;
        let cable = format!("cable{}", self.ports);
        self.switch.run(&format!("ip link add name {cable} up type veth peer name {adapter} netns {}", pc.id()));
        pc.run(&format!("ip address add {address}/24 dev {adapter}\n ip link set dev {adapter} up"));
        if self.conditions.loss_percent > 0 {
            pc.run(&format!(
                "nft add table inet loss
                 nft add chain inet loss in {{ type filter hook input priority 0 ; }}
                 nft add rule inet loss in iifname {adapter} numgen random mod 100 < {} drop",
                self.conditions.loss_percent
            ));
        }
        let port = Port(if self.conditions.round_trip.is_zero() { cable } else { self.delay(&cable) });
        self.mend(&port);
        wait_for_carrier(pc, adapter, || {});
        port
    }

    /// Everything to and from that PC vanishes. Its own adapter notices nothing, as when the fault is further away.
    pub(super) fn cut(&self, Port(port): &Port) {
        self.switch.run(&format!("ip link set dev {port} nomaster"));
    }

    pub(super) fn mend(&self, Port(port): &Port) {
        self.switch.run(&format!("ip link set dev {port} master lan"));
    }

    /// Passes a cable through wirefilter, as not every kernel has netem, and returns its new end.
    fn delay(&mut self, cable: &str) -> String {
        let [joint, near, far] = ["joint", "near", "far"].map(|part| format!("{part}{}", self.ports));
        self.switch.run(&format!(
            "ip link add name {joint} up type bridge
             ip tuntap add dev {near} mode tap
             ip tuntap add dev {far} mode tap
             ip link set dev {cable} master {joint}
             ip link set dev {near} master {joint} up
             ip link set dev {far} up"
        ));
        let socket = self.sockets.path().join(cable);
        let mut hub = Daemon::start(self.switch.command(&format!("vde_switch --hub --tap {near} --sock")).arg(&socket));
        wait_until("vde_switch listens", || {
            hub.assert_running();
            socket.join("ctl").exists()
        });
        // A round trip passes two cables twice.
        let milliseconds = self.conditions.round_trip.as_secs_f64() * 1000.0 / 4.0;
        let mut command = self.switch.command(&format!("wirefilter -d {milliseconds} -v"));
        let mut filter = Daemon::start(command.arg(format!("{}:tap://{far}", socket.display())));
        wait_for_carrier(&self.switch, &far, || filter.assert_running());
        self.delayers.extend([filter, hub]);
        far
    }
}

fn wait_for_carrier(namespace: &Namespace, device: &str, mut check: impl FnMut()) {
    wait_until(&format!("{device} is up"), || {
        check();
        namespace.run(&format!("ip link show dev {device}")).contains("state UP")
    });
}

pub(super) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
