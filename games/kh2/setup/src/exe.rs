//! The game's executable on disk, laid out as Windows would load it, so that the DLL's own checks can read it.

use data_encoding::HEXLOWER;
use kh2_adapter::{Address, Call, Machine, MachineError, Verified};
use object::LittleEndian;
use object::pe::IMAGE_SCN_MEM_EXECUTE;
use object::read::pe::{ImageOptionalHeader, PeFile64};
use sha2::{Digest, Sha256};

const BASE: u64 = 0x1_4000_0000;
const NOT_RUNNING: &str = "The game is not running.";

pub(crate) struct Exe<'a> {
    file: PeFile64<'a>,
}

impl<'a> Exe<'a> {
    /// `None` unless it is a 64-bit Windows program, and whole.
    pub(crate) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let file = PeFile64::parse(bytes).ok()?;
        file.section_table().iter().all(|section| section.pe_data(bytes).is_ok()).then_some(Self { file })
    }

    pub(crate) fn sha256(&self) -> String {
        HEXLOWER.encode(&Sha256::digest(self.file.data()))
    }

    /// The sections that can be run, each with the address at which it is loaded.
    pub(crate) fn code_sections(&self) -> Vec<(u32, &[u8])> {
        let mut code = Vec::new();
        for section in self.file.section_table().iter() {
            if section.characteristics.get(LittleEndian).contains(IMAGE_SCN_MEM_EXECUTE) {
                let bytes = section.pe_data(self.file.data()).unwrap_or_default();
                code.push((section.virtual_address.get(LittleEndian), bytes));
            }
        }
        code
    }

    fn bytes_at(&self, address: u64) -> Option<&[u8]> {
        let rva = u32::try_from(address.checked_sub(BASE)?).ok()?;
        if rva < self.file.nt_headers().optional_header.size_of_headers() {
            return self.file.data().get(rva as usize..);
        }
        self.file.section_table().pe_data_at(self.file.data(), rva)
    }
}

/// A file can only be read.
impl Machine for Exe<'_> {
    fn base(&self) -> u64 {
        BASE
    }

    fn read(&self, address: Address, bytes: &mut [u8]) -> bool {
        self.bytes_at(address.get()).and_then(|it| it.get(..bytes.len())).map(|it| bytes.copy_from_slice(it)).is_some()
    }

    fn write(&self, _: Address, _: &[u8]) -> bool {
        false
    }

    fn allocate(&self, _: usize) -> u64 {
        0
    }

    fn hook(&self, _: Verified) -> Result<(), MachineError> {
        Err(MachineError::new(NOT_RUNNING))
    }

    fn script_callback(&self, _: u16) -> Result<u64, MachineError> {
        Err(MachineError::new(NOT_RUNNING))
    }

    fn call(&self, _: Verified, _: Call) -> u64 {
        0
    }

    fn steam_interface(&self, _: u64, _: &std::ffi::CStr) -> Result<u64, MachineError> {
        Err(MachineError::new(NOT_RUNNING))
    }

    fn mute(&self, _: Address) -> Result<(), MachineError> {
        Err(MachineError::new(NOT_RUNNING))
    }
}
