//! A home: an nftables router, and the PCs behind it.

use std::path::Path;

use super::lan::{Conditions, Lan, wait_until};
use super::namespace::{Daemon, Namespace};
use super::party::ADAPTER;

#[derive(Clone, Copy)]
pub(super) enum Nat {
    /// One outside port for each inside one, open to those whom it has sent to.
    Ordinary,
    /// A new, random outside port for each destination.
    Symmetric,
}

pub(super) struct Home {
    pub(super) outside: String,
    router: Namespace,
    lan: Lan,
    number: u8,
    pcs: u8,
}

impl Home {
    pub(super) fn new(backbone: &mut Lan, number: u8, nat: Nat) -> Self {
        let router = Namespace::new();
        let mut lan = Lan::new(Conditions::default());
        let outside = format!("203.0.113.{}", 10 + number);
        backbone.plug(&router, "wan", &outside);
        lan.plug(&router, "lan", &format!("192.168.{number}.1"));
        let ports = match nat {
            Nat::Ordinary => "",
            Nat::Symmetric => "fully-random",
        };
        assert!(router.command("sh -c").arg("echo 1 >/proc/sys/net/ipv4/ip_forward").status().unwrap().success());
        // The three chains with no hook are for miniupnpd.
        router.run(&format!(
            "nft add table inet router
             nft add chain inet router mapped_in
             nft add chain inet router mapped_through
             nft add chain inet router mapped_out
             nft add chain inet router in {{ type nat hook prerouting priority dstnat ; }}
             nft add rule inet router in jump mapped_in
             nft add chain inet router out {{ type nat hook postrouting priority srcnat ; }}
             nft add rule inet router out oifname wan masquerade {ports}
             nft add chain inet router own {{ type filter hook input priority filter ; }}
             nft add rule inet router own iifname wan drop
             nft add chain inet router through {{ type filter hook forward priority filter ; }}
             nft add rule inet router through jump mapped_through
             nft add rule inet router through iifname wan ct state new drop"
        ));
        Self { outside, router, lan, number, pcs: 0 }
    }

    /// It counts its calls to DNS and the web, where every public service is.
    pub(super) fn pc(&mut self) -> Namespace {
        let pc = Namespace::new();
        pc.run(
            "nft add table inet watch
             nft add chain inet watch out { type filter hook output priority filter ; }
             nft add rule inet watch out meta l4proto { tcp, udp } th dport { 53, 80, 443, 853 } counter drop",
        );
        self.connect(&pc, ADAPTER);
        pc
    }

    pub(super) fn connect(&mut self, pc: &Namespace, adapter: &str) {
        self.pcs += 1;
        self.lan.plug(pc, adapter, &format!("192.168.{}.{}", self.number, 10 + self.pcs));
        pc.run(&format!("ip route replace default via 192.168.{}.1", self.number));
    }

    pub(super) fn block_udp(&self) {
        self.router.run(
            "nft add table inet strict
             nft add chain inet strict through { type filter hook forward priority -1 ; }
             nft add rule inet strict through meta l4proto udp drop",
        );
    }

    pub(super) fn allow_udp(&self) {
        self.router.run("nft delete table inet strict");
    }

    pub(super) fn start_upnp(&self, folder: &Path) -> Daemon {
        let program = std::env::var_os("KH2COOP_MINIUPNPD").expect("run this through cargo xtask, for miniupnpd");
        std::fs::create_dir_all(folder).unwrap();
        let settings = "ext_ifname=wan\nlistening_ip=lan\next_allow_private_ipv4=yes\nsecure_mode=yes\nhttp_port=5000\n\
            upnp_table_name=router\nupnp_nat_table_name=router\nupnp_forward_chain=mapped_through\n\
            upnp_nat_chain=mapped_in\nupnp_nat_postrouting_chain=mapped_out\nuuid=00000000-0000-4000-8000-000000000001\n";
        std::fs::write(folder.join("settings"), format!("{settings}ext_ip={}\n", self.outside)).unwrap();
        // It does not read its stdin, so it would outlive a test that is killed.
        let mut command = self.router.command("setpriv --pdeathsig KILL");
        command.arg(program).args(["-d", "-f", "settings", "-P", "pid"]).current_dir(folder);
        let mut daemon = Daemon::start(command.stderr(std::fs::File::create(folder.join("log")).unwrap()));
        wait_until("miniupnpd listens", || {
            daemon.assert_running();
            self.router.run("ss --udp --listening --numeric").contains(":1900")
        });
        daemon
    }

    pub(super) fn forget_mappings(&self) {
        self.router.run("nft flush chain inet router mapped_in\n nft flush chain inet router mapped_through");
    }

    /// The outside ports that the router forwards.
    pub(super) fn mapped_ports(&self) -> Vec<u16> {
        let rules = self.router.run("nft list chain inet router mapped_in");
        rules.split("dport ").skip(1).map(|rest| rest.split(' ').next().unwrap().parse().unwrap()).collect()
    }
}

/// For a PC from [`Home::pc`].
pub(super) fn assert_nothing_public_was_called(pc: &Namespace) {
    let rules = pc.run("nft list chain inet watch out");
    assert!(rules.contains("counter packets 0 "), "{rules}");
}
