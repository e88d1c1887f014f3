//! Makes a function's published first bytes run: every way out of them leads to the model's body.

use std::collections::BTreeMap;

use iced_x86::{Decoder, DecoderError, DecoderOptions, FlowControl, Instruction, Register};
use kh2_standin::{FUNCTIONS, Function};

use crate::frame::Frame;
use crate::text::{Code, Text};

const RETURN: u8 = 0xC3;
const LONGEST_INSTRUCTION: usize = 15;

/// Returns the globals that the first bytes follow as pointers.
pub(crate) fn place(text: &mut Text, function: &Function, dispatcher: u32) -> Vec<u32> {
    let Function { name, rva, first_bytes } = *function;
    let parse = |byte| u8::from_str_radix(byte, 16).unwrap_or_else(|_| panic!("{name}: {byte} is not a byte"));
    let bytes = completed(first_bytes.split_whitespace().map(parse).collect());
    text.place(rva, &bytes);

    let mut pointers = Vec::new();
    let mut exits = BTreeMap::new();
    let mut paths = vec![(rva, Frame::on_entry(name))];
    while let Some((at, mut frame)) = paths.pop() {
        let Some(rest) = bytes.get(at.wrapping_sub(rva) as usize..).filter(|rest| !rest.is_empty()) else {
            let undo = frame.undo();
            assert!(*exits.entry(at).or_insert(undo.clone()) == undo, "{name}: unlike paths meet at {at:#X}");
            continue;
        };
        let instruction = Decoder::with_ip(64, rest, at.into(), DecoderOptions::NONE).decode();
        let next = instruction.next_ip32();
        let target = instruction.near_branch_target() as u32;
        match instruction.flow_control() {
            // The function is published whole on this path, and needs no body.
            FlowControl::Return => continue,
            FlowControl::UnconditionalBranch => {
                paths.push((target, frame));
                continue;
            }
            FlowControl::ConditionalBranch => paths.push((target, frame.clone())),
            FlowControl::Call if is_function(target) => frame.call(),
            FlowControl::Call => text.place(target, &[RETURN]),
            FlowControl::Next => {
                pointers.extend(frame.global_followed_by(&instruction));
                frame.step(&instruction, &rest[..instruction.len()]);
            }
            other => panic!("{name}: cannot follow {other:?} at {at:#X}"),
        }
        paths.push((next, frame));
    }

    for (at, undo) in exits {
        // A thunk to another of the model's functions is complete as it is.
        if at != rva && is_function(at) {
            continue;
        }
        // Out of line, because the next function can be close. `B8` is `mov eax`.
        let tail = text.append(text.start().raw(&undo).raw(&[0xB8]).raw(&rva.to_le_bytes()).jump(dispatcher));
        text.put(&Code::at(at).jump(tail));
    }
    pointers
}

fn is_function(rva: u32) -> bool {
    FUNCTIONS.iter().any(|function| function.rva == rva)
}

/// Finishes the last instruction if it is cut off, in the way that does least.
fn completed(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut start = 0;
    while let Some(instruction) = whole_instruction(&bytes[start..]) {
        start += instruction.len();
    }
    let ending: &[u8] = match bytes[start..] {
        [] => return bytes,
        [0x0F] => &[0x1F, 0xC0],          // nop
        [0x48 | 0xF3] => &[0x90],         // nop, pause
        [0x48, 0x8B] => &[0xC0],          // mov rax, rax
        [0x4D, 0x85] => &[0xC0],          // test r8, r8
        [0xC6] => &[0xC0, 0x00],          // mov al, 0
        [0xC6, 0x05, _, _, _, _] => &[1], // The address is published, and it is a flag that the function sets.
        _ => &[0; LONGEST_INSTRUCTION],
    };
    bytes.extend(ending);
    let last = whole_instruction(&bytes[start..]).expect("the ending completes the instruction");
    // Zeros in place of a ModRM byte would make up a memory access.
    assert!(last.memory_base() != Register::RAX, "{:02X?} needs an ending of its own", &bytes[start..]);
    bytes.truncate(start + last.len());
    bytes
}

fn whole_instruction(bytes: &[u8]) -> Option<Instruction> {
    let mut decoder = Decoder::new(64, bytes, DecoderOptions::NONE);
    let instruction = decoder.decode();
    (decoder.last_error() == DecoderError::None).then_some(instruction)
}
