//! The crash record's memory.

use std::fs::File;
use std::io;

use kh2_adapter::TrailWords;
use memmap2::MmapOptions;

pub(crate) fn map_trail(file: &File) -> io::Result<&'static TrailWords> {
    let map = Box::leak(Box::new(MmapOptions::new().len(size_of::<TrailWords>()).map_raw(file)?));
    // SAFETY: the map starts a page, has this length and is never undone. Atomics hold any bits, whoever writes them.
    Ok(unsafe { &*map.as_mut_ptr().cast() })
}
