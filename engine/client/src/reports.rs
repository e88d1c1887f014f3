//! Reports are written in the background, so that no frame waits for the disk.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use coop_disk::{DiskError, Writer, write_report};
use coop_party::{DiagnosticReport, Event, Shelf};

pub(crate) struct Reports {
    writer: Writer<DiagnosticReport>,
    written: Receiver<PathBuf>,
}

impl Reports {
    pub(crate) fn start(data: &Path) -> Result<Self, DiskError> {
        let folder = data.join("reports");
        let (paths, written) = channel();
        let writer = Writer::with(folder.clone(), false, move |report| {
            paths.send(write_report(&folder, report)?).ok();
            Ok(())
        })?;
        Ok(Self { writer, written })
    }

    pub(crate) fn write(&mut self, report: DiagnosticReport) {
        self.writer.put(report);
    }

    pub(crate) fn poll(&mut self) -> Option<Event> {
        if let Some(Err(error)) = self.writer.poll() {
            return Some(Event::error(error));
        }
        let path = self.written.try_recv().ok()?;
        Some(Event::report(path.display().to_string()))
    }
}
