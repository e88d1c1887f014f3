//! Reports are written on a thread of their own, so that no frame waits for the disk.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use coop_core::{Dossier, Event};
use coop_disk::{DiskError, write_report};

pub(crate) struct Reports {
    dossiers: Option<Sender<Dossier>>,
    results: Receiver<Event>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Reports {
    pub(crate) fn start(data: &Path) -> Result<Self, DiskError> {
        let ((dossiers, queue), (outcomes, results), folder) = (channel(), channel(), data.join("reports"));
        let work = move || {
            for dossier in queue {
                let event = match write_report(&folder, &dossier) {
                    Ok(path) => Event::report(path.display().to_string()),
                    Err(error) => Event::error(error.to_string()),
                };
                outcomes.send(event).ok();
            }
        };
        let thread = std::thread::Builder::new()
            .name("reports".into())
            .spawn(work)
            .map_err(DiskError::io("start writing", data))?;
        Ok(Self { dossiers: Some(dossiers), results, thread: Some(thread) })
    }

    pub(crate) fn write(&self, dossier: Dossier) {
        self.dossiers.as_ref().map(|dossiers| dossiers.send(dossier));
    }

    pub(crate) fn poll(&self) -> Option<Event> {
        self.results.try_recv().ok()
    }
}

impl Drop for Reports {
    fn drop(&mut self) {
        self.dossiers = None;
        self.thread.take().map(std::thread::JoinHandle::join);
    }
}
