//! A server's network thread: it drives a [`Hall`], and only ever takes calls.

use std::collections::HashMap;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use coop_core::{Hall, HallNote, HallOutput, LinkId, PartySecret, Time, WireError};
use iroh::Endpoint;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinSet, LocalSet, spawn_local};
use tokio::time::{sleep_until, timeout};

use crate::calls::{INPUT_QUEUE, Input, answer, listen};
use crate::endpoint::port_of;
use crate::pump::Outbox;
use crate::{Clock, Invite, NetConfig};

const EXIT_WAIT: Duration = Duration::from_millis(1500);
const MAX_JOBS: usize = 64;

type Job = Box<dyn FnOnce(&mut Hall, Time) + Send>;

/// The program around a [`Server`]. It is called on the network thread, and must not wait.
pub trait Keeper: Send + 'static {
    fn note(&mut self, note: HallNote);
    /// The hall has taken this long over a packet, and the ticks that were due with it.
    fn worked(&mut self, time: Duration);
}

/// Dropping it has every party stored and ends their links, which takes a moment.
pub struct Server {
    config: NetConfig,
    endpoint: Endpoint,
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub async fn start(config: NetConfig, clock: Clock, hall: Hall, keeper: impl Keeper) -> Result<Self, String> {
        let failed = |error: std::io::Error| format!("Could not start the network thread ({error}).");
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let ((jobs, receiver), (bound, endpoint), binding) =
            (mpsc::channel(MAX_JOBS), oneshot::channel(), config.clone());
        let work = async move || {
            let endpoint = binding.bind().await;
            bound.send(endpoint.clone()).ok();
            if let Ok(endpoint) = endpoint {
                Porter { hall, keeper, clock, outboxes: HashMap::new() }.run(endpoint, receiver).await;
            }
        };
        let thread = std::thread::Builder::new().name("network".into()).spawn(move || {
            LocalSet::new().block_on(&runtime, work());
            runtime.shutdown_background();
        });
        let thread = thread.map_err(failed)?;
        let endpoint = endpoint.await.map_err(|_| "The network thread stopped.")??;
        Ok(Self { config, endpoint, jobs: Some(jobs), thread: Some(thread) })
    }

    /// Runs `job` on the network thread. `None` if that has stopped.
    pub async fn with<T: Send + 'static>(&self, job: impl FnOnce(&mut Hall, Time) -> T + Send + 'static) -> Option<T> {
        let (sender, result) = oneshot::channel();
        self.jobs.as_ref()?.send(Box::new(move |hall, now| drop(sender.send(job(hall, now))))).await.ok()?;
        result.await.ok()
    }

    /// Waits until the network thread has stopped, which it does by itself only at a fault.
    pub async fn stopped(&self) {
        if let Some(jobs) = &self.jobs {
            jobs.closed().await;
        }
    }

    pub async fn invite(&self, secret: PartySecret) -> Invite {
        self.config.invite(&self.endpoint, secret).await
    }

    pub fn udp_port(&self) -> u16 {
        port_of(&self.endpoint)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

struct Porter<K> {
    hall: Hall,
    keeper: K,
    clock: Clock,
    outboxes: HashMap<u64, Outbox>,
}

impl<K: Keeper> Porter<K> {
    async fn run(mut self, endpoint: Endpoint, mut jobs: mpsc::Receiver<Job>) {
        let ((inputs, mut receiver), mut connections, mut callers) = (mpsc::channel(INPUT_QUEUE), JoinSet::new(), 0);
        spawn_local(listen(endpoint.clone(), inputs.clone()));
        loop {
            self.flush();
            let (mut job, mut input) = (None, None);
            tokio::select! {
                next = jobs.recv() => match next {
                    None => break,
                    next => job = next,
                },
                next = receiver.recv() => input = next,
                () = sleep_until(self.clock.instant(self.hall.poll_timeout()).into()) => {}
            }
            let (began, now) = (Instant::now(), self.clock.now());
            job.into_iter().for_each(|job| job(&mut self.hall, now));
            match input {
                Some(Input::Incoming(incoming, ticket)) => {
                    callers += 1;
                    while connections.try_join_next().is_some() {}
                    connections.spawn_local(answer(*incoming, ticket, LinkId(callers), inputs.clone()));
                }
                Some(input) => self.take(now, input),
                None => {}
            }
            self.hall.handle_timeout(now);
            self.flush();
            self.keeper.worked(began.elapsed());
        }
        drop(receiver);
        self.hall.shut_down(self.clock.now());
        self.flush();
        timeout(EXIT_WAIT, endpoint.close()).await.ok();
    }

    fn take(&mut self, now: Time, input: Input) {
        match input {
            Input::Caller(link, key, outbox) => {
                self.outboxes.insert(link.0, outbox);
                self.hall.connect(now, link, key);
            }
            Input::Packet(link, packet) => self.hall.handle_packet(now, link, &packet),
            Input::Closed(link, _) => {
                self.outboxes.remove(&link.0);
                self.hall.disconnect(now, link);
            }
            Input::Oversized(link) => {
                self.outboxes.remove(&link.0);
                self.hall.reject(now, link, WireError::Oversized);
            }
            _ => {}
        }
    }

    fn flush(&mut self) {
        while let Some(output) = self.hall.poll_output() {
            match output {
                HallOutput::Send(link, packet) => {
                    if self.outboxes.get(&link.0).is_some_and(|outbox| !outbox.push(packet)) {
                        self.take(self.clock.now(), Input::Closed(link, String::new()));
                    }
                }
                HallOutput::Close(link) => drop(self.outboxes.remove(&link.0)),
                HallOutput::Note(note) => {
                    if let HallNote::Store(party, revision, _) = note {
                        self.hall.handle_stored(self.clock.now(), party, revision, Ok(()));
                    }
                    self.keeper.note(note);
                }
            }
        }
    }
}
