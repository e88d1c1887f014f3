//! Follows what a prologue does to the registers and the stack, and writes the code that takes it back.

use std::collections::BTreeMap;

use iced_x86::Register::{
    self, R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, XMM0, XMM1, XMM2, XMM3, XMM4,
    XMM5, XMM6, XMM7,
};
use iced_x86::{Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind};

const ARGUMENTS: [Register; 8] = [RCX, RDX, R8, R9, XMM0, XMM1, XMM2, XMM3];
const SCRATCH: [Register; 5] = [RAX, R10, R11, XMM4, XMM5];
/// The callee-saved registers that published prologues touch.
const PRESERVED: [Register; 10] = [RBX, RBP, RSI, RDI, R12, R13, R14, R15, XMM6, XMM7];

#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// What this register held on entry.
    Entry(Register),
    /// An address, relative to the stack pointer on entry.
    Stack(i32),
    /// What the global at this RVA holds.
    Global(u32),
}

#[derive(Clone)]
pub(crate) struct Frame {
    name: &'static str,
    /// A register that is absent holds something of no interest.
    registers: BTreeMap<Register, Value>,
    stack: BTreeMap<i32, Value>,
    /// Takes back a decrement in memory, which the model's body makes itself.
    increment: Vec<u8>,
}

impl Frame {
    pub(crate) fn on_entry(name: &'static str) -> Self {
        let tracked = ARGUMENTS.into_iter().chain(PRESERVED).map(|register| (register, Value::Entry(register)));
        let registers = tracked.chain([(RSP, Value::Stack(0))]).collect();
        Self { name, registers, stack: BTreeMap::new(), increment: Vec::new() }
    }

    /// A call to another of the model's functions, whose dispatcher keeps only the integer argument registers.
    pub(crate) fn call(&mut self) {
        let lost =
            |register: &Register| SCRATCH.contains(register) || register.is_xmm() && ARGUMENTS.contains(register);
        self.registers.retain(|register, _| !lost(register));
    }

    /// The global that holds the pointer which this instruction reads through, if there is one.
    pub(crate) fn global_followed_by(&self, instruction: &Instruction) -> Option<u32> {
        match self.value(instruction.memory_base()) {
            Some(Value::Global(rva)) => Some(rva),
            _ => None,
        }
    }

    pub(crate) fn step(&mut self, instruction: &Instruction, bytes: &[u8]) {
        assert!(self.increment.is_empty(), "{}: a decrement can only be taken back if it comes last", self.name);
        let to = instruction.op0_register();
        let from = instruction.op1_register();
        let slot = match self.value(instruction.memory_base()) {
            Some(Value::Stack(offset)) => Some(offset + instruction.memory_displacement32() as i32),
            _ => None,
        };
        match (instruction.mnemonic(), instruction.op0_kind(), instruction.op1_kind(), slot) {
            (Mnemonic::Push, ..) => {
                self.grow(8);
                self.store(self.top(), to);
            }
            (Mnemonic::Sub, ..) if to == RSP => self.grow(instruction.immediate(1) as i32),
            (Mnemonic::Mov | Mnemonic::Movaps, OpKind::Memory, OpKind::Register, Some(slot)) => self.store(slot, from),
            (Mnemonic::Mov | Mnemonic::Movaps, OpKind::Register, OpKind::Register, _) => {
                // A copy of part of a register is still worth having: it is as wide as the argument.
                self.set(to, self.value(from));
            }
            (Mnemonic::Mov, OpKind::Register, ..) if instruction.is_ip_rel_memory_operand() => {
                self.set(to, Some(Value::Global(instruction.ip_rel_memory_address() as u32)));
            }
            (Mnemonic::Dec, OpKind::Memory, ..) if bytes[0] == 0xFF => {
                // `inc` is `dec` with another operation in the ModRM byte.
                self.increment = bytes.to_vec();
                self.increment[1] &= !0x38;
            }
            _ => self.forget_written(instruction),
        }
    }

    /// Code that puts the stack and registers back as they were on entry. An argument register that was overwritten
    /// with no copy kept stays lost, since the function itself cannot have wanted it.
    pub(crate) fn undo(&self) -> Vec<u8> {
        let mut code = self.increment.clone();
        // Arguments go first, because their copies are in the preserved registers.
        for register in ARGUMENTS.into_iter().chain(PRESERVED) {
            let wanted = Value::Entry(register);
            if self.value(register) == Some(wanted) {
                continue;
            }
            if let Some((slot, _)) = self.stack.iter().find(|(_, value)| **value == wanted) {
                code.extend(load(register, 0x84));
                code.push(0x24);
                code.extend((slot - self.top()).to_le_bytes());
                continue;
            }
            assert!(ARGUMENTS.contains(&register), "{}: {register:?} is not saved", self.name);
            if let Some(copy) = PRESERVED.into_iter().chain(SCRATCH).find(|&copy| self.value(copy) == Some(wanted)) {
                let mut instruction = load(register, 0xC0 | (copy.number() as u8 & 7));
                instruction[0] |= copy.number() as u8 >> 3;
                code.extend(instruction);
            }
        }
        code.extend([0x48, 0x81, 0xC4]); // add rsp
        code.extend((-self.top()).to_le_bytes());
        code
    }

    fn forget_written(&mut self, instruction: &Instruction) {
        let writes = |access| !matches!(access, OpAccess::Read | OpAccess::CondRead | OpAccess::NoMemAccess);
        for used in InstructionInfoFactory::new().info(instruction).used_registers() {
            if writes(used.access()) {
                self.set(used.register(), None);
            }
        }
    }

    fn value(&self, register: Register) -> Option<Value> {
        self.registers.get(&whole(register)).copied()
    }

    fn set(&mut self, register: Register, value: Option<Value>) {
        match value {
            Some(value) => self.registers.insert(whole(register), value),
            None => self.registers.remove(&whole(register)),
        };
    }

    fn store(&mut self, slot: i32, register: Register) {
        match self.value(register) {
            Some(value) => self.stack.insert(slot, value),
            None => self.stack.remove(&slot),
        };
    }

    fn top(&self) -> i32 {
        match self.value(RSP) {
            Some(Value::Stack(offset)) => offset,
            _ => panic!("{}: the stack pointer is lost", self.name),
        }
    }

    fn grow(&mut self, bytes: i32) {
        self.set(RSP, Some(Value::Stack(self.top() - bytes)));
    }
}

fn whole(register: Register) -> Register {
    if register.is_gpr() { register.full_register() } else { register }
}

/// The REX prefix, opcode and ModRM byte of a `mov` or `movups` into `register`.
fn load(register: Register, mode_and_source: u8) -> Vec<u8> {
    let number = register.number() as u8;
    let high = (number >> 3) << 2;
    let mod_rm = mode_and_source | ((number & 7) << 3);
    if register.is_xmm() { vec![0x40 | high, 0x0F, 0x10, mod_rm] } else { vec![0x48 | high, 0x8B, mod_rm] }
}
