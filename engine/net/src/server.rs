//! A server's network thread: it drives a [`Service`], and only ever takes calls.

use std::collections::HashMap;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use coop_party::{LinkId, PartySecret, PartyServer, ServerOutput, Time, WireError};
use iroh::Endpoint;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinSet, LocalSet, spawn_local};
use tokio::time::{sleep_until, timeout};

use crate::calls::{INPUT_QUEUE, Input, answer, listen};
use crate::endpoint::port_of;
use crate::error::{CallError, OpenError};
use crate::pump::Outbox;
use crate::{Clock, Invite, NetConfig, Service};

/// At exit, goodbyes and then the endpoint's closing each get this long.
const EXIT_WAIT: Duration = Duration::from_millis(1000);
const MAX_JOBS: usize = 64;

type Job<S> = Box<dyn FnOnce(&mut S, Time) -> Reply + Send>;
/// Hands a job's result to whoever waits for it.
type Reply = Box<dyn FnOnce()>;

/// The program around a [`Server`]. It is called on the network thread, and must not wait.
pub trait Keeper<Note>: Send + 'static {
    fn note(&mut self, note: Note);
    /// The server has taken this long over a packet, and the ticks that were due with it.
    fn worked(&mut self, time: Duration);
    /// The same for the ticks alone.
    fn ticked(&mut self, _time: Duration) {}
}

/// Dropping it gives the keeper every party's last state and ends their links, which takes a moment.
pub struct Server<S> {
    handle: ServerHandle<S>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// The way to a [`Server`] from other tasks. It does not keep the server running.
pub struct ServerHandle<S = PartyServer> {
    config: NetConfig,
    endpoint: Endpoint,
    jobs: mpsc::Sender<Job<S>>,
}

impl<S: Service> Server<S> {
    pub async fn start(
        config: NetConfig,
        clock: Clock,
        service: S,
        keeper: impl Keeper<S::Note>,
    ) -> Result<Self, OpenError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (jobs, job_queue) = mpsc::channel(MAX_JOBS);
        let (stop, stop_wanted) = oneshot::channel();
        let (bound, endpoint) = oneshot::channel();
        let binding = config.clone();
        let work = async move || {
            let endpoint = binding.bind().await;
            let own = endpoint.as_ref().ok().cloned();
            bound.send(endpoint).ok();
            if let Some(endpoint) = own {
                let driver = ServerDriver { service, keeper, clock, outboxes: HashMap::new() };
                driver.run(endpoint, job_queue, stop_wanted).await;
            }
        };
        let thread = std::thread::Builder::new().name("network".into()).spawn(move || {
            LocalSet::new().block_on(&runtime, work());
            runtime.shutdown_background();
        });
        let thread = thread?;
        let endpoint = endpoint.await.map_err(|_| OpenError::ThreadStopped)??;
        Ok(Self { handle: ServerHandle { config, endpoint, jobs }, stop: Some(stop), thread: Some(thread) })
    }

    pub fn handle(&self) -> ServerHandle<S> {
        let ServerHandle { config, endpoint, jobs } = &self.handle;
        ServerHandle { config: config.clone(), endpoint: endpoint.clone(), jobs: jobs.clone() }
    }
}

impl<S> Drop for Server<S> {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

impl<S: Service> ServerHandle<S> {
    /// Runs `job` on the network thread. When this returns, the keeper has had every note that the job caused. `None`
    /// if the thread has stopped.
    pub async fn with<T: Send + 'static>(&self, job: impl FnOnce(&mut S, Time) -> T + Send + 'static) -> Option<T> {
        let (sender, receiver) = oneshot::channel();
        let job: Job<S> = Box::new(move |service, now| {
            let result = job(service, now);
            Box::new(move || drop(sender.send(result)))
        });
        self.jobs.send(job).await.ok()?;
        receiver.await.ok()
    }

    /// Waits until the network thread has stopped, which it does by itself only at a fault.
    pub async fn stopped(&self) {
        self.jobs.closed().await;
    }

    pub async fn invite(&self, secret: PartySecret) -> Invite {
        Invite { venue: S::VENUE, ..self.config.invite(&self.endpoint, secret).await }
    }

    pub fn udp_port(&self) -> u16 {
        port_of(&self.endpoint)
    }
}

struct ServerDriver<S, K> {
    service: S,
    keeper: K,
    clock: Clock,
    outboxes: HashMap<u64, Outbox>,
}

enum Wake<S> {
    Job(Job<S>),
    Input(Input),
    Timer,
}

impl<S: Service, K: Keeper<S::Note>> ServerDriver<S, K> {
    async fn run(
        mut self,
        endpoint: Endpoint,
        mut jobs: mpsc::Receiver<Job<S>>,
        mut stop_wanted: oneshot::Receiver<()>,
    ) {
        let (inputs, mut input_queue) = mpsc::channel(INPUT_QUEUE);
        let mut connections = JoinSet::new();
        let mut callers = 0;
        spawn_local(listen(endpoint.clone(), inputs.clone()));
        self.flush();
        loop {
            let wake = tokio::select! {
                _ = &mut stop_wanted => break,
                Some(job) = jobs.recv() => Wake::Job(job),
                Some(input) = input_queue.recv() => Wake::Input(input),
                () = sleep_until(self.clock.instant(self.service.poll_timeout()).into()) => Wake::Timer,
            };
            let began = Instant::now();
            let now = self.clock.now();
            match wake {
                Wake::Job(job) => {
                    let reply = job(&mut self.service, now);
                    self.flush();
                    reply();
                }
                Wake::Input(Input::Incoming(incoming, ticket)) => {
                    callers += 1;
                    while connections.try_join_next().is_some() {}
                    connections.spawn_local(answer(*incoming, ticket, LinkId(callers), inputs.clone()));
                }
                Wake::Input(input) => self.take(now, input),
                Wake::Timer => {}
            }
            let tick_began = (now >= self.service.poll_timeout()).then(Instant::now);
            self.service.handle_timeout(now);
            self.flush();
            if let Some(began) = tick_began {
                self.keeper.ticked(began.elapsed());
            }
            self.keeper.worked(began.elapsed());
        }
        drop(input_queue);
        self.service.shut_down(self.clock.now());
        self.flush();
        // Closing the endpoint drops what has not been sent, so the links first deliver the reason for the stop.
        self.outboxes.clear();
        timeout(EXIT_WAIT, async { while connections.join_next().await.is_some() {} }).await.ok();
        timeout(EXIT_WAIT, endpoint.close()).await.ok();
    }

    fn take(&mut self, now: Time, input: Input) {
        match input {
            Input::Caller(link, key, address, outbox) => {
                self.outboxes.insert(link.0, outbox);
                self.service.connect(now, link, key, address);
            }
            Input::Packet(link, packet) => self.service.handle_packet(now, link, &packet),
            Input::Closed(link, _) => {
                self.outboxes.remove(&link.0);
                self.service.disconnect(now, link);
            }
            Input::Oversized(link) => {
                self.outboxes.remove(&link.0);
                self.service.reject(now, link, WireError::Oversized);
            }
            _ => {}
        }
    }

    fn flush(&mut self) {
        while let Some(output) = self.service.poll_output() {
            match output {
                ServerOutput::Send(link, packet) => {
                    if self.outboxes.get(&link.0).is_some_and(|outbox| !outbox.push(packet)) {
                        self.take(self.clock.now(), Input::Closed(link, CallError::Lost));
                    }
                }
                ServerOutput::Close(link) => drop(self.outboxes.remove(&link.0)),
                ServerOutput::Note(note) => self.keeper.note(note),
            }
        }
    }
}
