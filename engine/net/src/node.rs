//! The network thread, and the game thread's handle to it.

use std::rc::Rc;
use std::sync::mpsc as std_mpsc;
use std::thread::JoinHandle;
use std::time::Duration;

use coop_core::{Hub, PartySecret, StoredParty};
use iroh::Endpoint;
use tokio::sync::{OnceCell, mpsc};
use tokio::task::{JoinSet, LocalSet, spawn_local};
use tokio::time::timeout;

use crate::endpoint::port_of;
use crate::hub_task::HubHandle;
use crate::link::{Mailbox, Outgoing, outbox};
use crate::pump::pump;
use crate::{Clock, Invite, Link, NetConfig, public_key};

/// At exit, goodbyes and then the endpoint's closing each get this long.
const EXIT_WAIT: Duration = Duration::from_millis(700);

/// Hosting has begun.
#[derive(Clone, Debug)]
pub struct Hosting {
    pub invite: Invite,
    /// For the next [`NetConfig::port`].
    pub port: u16,
}

enum Command {
    Attach(Outgoing, Mailbox),
    Join(Invite, Outgoing, Mailbox),
    Host(PartySecret, std_mpsc::Sender<Result<Hosting, String>>),
    StopHosting,
}

/// No socket is opened until the player hosts or joins. Dropping it says goodbye to everyone, which
/// takes a moment: drop each [`Link`] first.
pub struct Node {
    commands: Option<mpsc::UnboundedSender<Command>>,
    thread: Option<JoinHandle<()>>,
}

impl Node {
    /// Starts the thread. `store` is called on it with what the hub wants kept, and must not wait.
    pub fn start(
        config: NetConfig,
        clock: Clock,
        hub: Hub,
        store: impl FnMut(StoredParty) + Send + 'static,
    ) -> std::io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (commands, receiver) = mpsc::unbounded_channel();
        let thread = std::thread::Builder::new().name("network".into()).spawn(move || {
            LocalSet::new().block_on(&runtime, async {
                let (hub, running) = HubHandle::new(hub, clock, store);
                tokio::join!(running, Rc::new(Tasks { config, clock, hub, endpoint: OnceCell::new() }).serve(receiver));
            });
            runtime.shutdown_background();
        })?;
        Ok(Self { commands: Some(commands), thread: Some(thread) })
    }

    /// A link to this process's own hub.
    pub fn attach(&self) -> Link {
        self.link(Command::Attach)
    }

    /// A link to the hub that `invite` names. If that cannot be reached, the link closes and says why.
    pub fn join(&self, invite: Invite) -> Link {
        self.link(|outgoing, mailbox| Command::Join(invite, outgoing, mailbox))
    }

    /// Lets guests in. The receiver gets one answer.
    pub fn host(&self, secret: PartySecret) -> std_mpsc::Receiver<Result<Hosting, String>> {
        let (sender, receiver) = std_mpsc::channel();
        self.command(Command::Host(secret, sender));
        receiver
    }

    /// Sends the guests home, and lets no more in.
    pub fn stop_hosting(&self) {
        self.command(Command::StopHosting);
    }

    fn link(&self, command: impl FnOnce(Outgoing, Mailbox) -> Command) -> Link {
        let ((outbox, outgoing), mailbox) = (outbox(), Mailbox::default());
        if !self.command(command(outgoing, mailbox.clone())) {
            mailbox.close("The network thread has stopped. Restart the game.".into());
        }
        Link { outbox, mailbox }
    }

    fn command(&self, command: Command) -> bool {
        self.commands.as_ref().is_some_and(|commands| commands.send(command).is_ok())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.commands = None;
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the network thread panicked");
        }
    }
}

struct Tasks {
    config: NetConfig,
    clock: Clock,
    hub: HubHandle,
    endpoint: OnceCell<Endpoint>,
}

impl Tasks {
    async fn serve(self: Rc<Self>, mut commands: mpsc::UnboundedReceiver<Command>) {
        let mut links = JoinSet::new();
        while let Some(command) = commands.recv().await {
            let tasks = self.clone();
            match command {
                Command::Attach(outgoing, mailbox) => {
                    links.spawn_local(self.hub.clone().serve_local(
                        public_key(&self.config.secret_key),
                        outgoing,
                        mailbox,
                    ));
                }
                Command::Join(invite, outgoing, mailbox) => {
                    links.spawn_local(async move { mailbox.close(tasks.join(&invite, outgoing, &mailbox).await) });
                }
                Command::Host(secret, answer) => {
                    self.hub.admit_guests(true).await;
                    spawn_local(async move { answer.send(tasks.host(secret).await).ok() });
                }
                Command::StopHosting => self.hub.admit_guests(false).await,
            }
            while links.try_join_next().is_some() {}
        }
        self.hub.admit_guests(false).await;
        let farewells = async {
            while links.join_next().await.is_some() {}
            self.hub.stop().await;
            self.hub.guests_gone().await;
        };
        if timeout(EXIT_WAIT, farewells).await.is_err() {
            self.hub.stop().await;
        }
        if let Some(endpoint) = self.endpoint.get() {
            timeout(EXIT_WAIT, endpoint.close()).await.ok();
        }
    }

    async fn endpoint(&self) -> Result<&Endpoint, String> {
        let bind = async || {
            let endpoint = self.config.bind().await?;
            spawn_local(self.hub.clone().accept(endpoint.clone()));
            Ok(endpoint)
        };
        self.endpoint.get_or_try_init(bind).await
    }

    async fn host(&self, secret: PartySecret) -> Result<Hosting, String> {
        let endpoint = self.endpoint().await?;
        Ok(Hosting { invite: self.config.invite(endpoint, secret).await, port: port_of(endpoint) })
    }

    /// Runs a link to another hub, and returns why it ended.
    async fn join(&self, invite: &Invite, outgoing: Outgoing, mailbox: &Mailbox) -> String {
        let connection = match async { self.config.dial(self.endpoint().await?, invite).await }.await {
            Ok(connection) => connection,
            Err(message) => return message,
        };
        // A join that was cancelled meanwhile must not greet, or it would take the seat of the next.
        if !outgoing.messages.is_closed()
            && let Ok(stream) = connection.open_bi().await
        {
            pump(&connection, stream, outgoing, async |packet| mailbox.deliver(self.clock.now(), packet)).await;
        }
        "The connection to the host was lost. Join again with the same code when they are back.".into()
    }
}
