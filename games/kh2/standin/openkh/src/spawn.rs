//! Spawn entries, from their YAML. An unknown key, or a missing list, stops the real build too.

use serde::Deserialize;

use crate::Mistake;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "PascalCase")]
struct Group {
    r#type: u8,
    id: i16,
    teleport: Teleport,
    entities: Vec<Entity>,
    event_activators: Vec<Activator>,
    walk_path: [u8; 0],
    return_parameters: Vec<ReturnParameter>,
    signals: [u8; 0],
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
struct Teleport {
    place: u8,
    door: u8,
    world: u8,
    unknown: u8,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
struct Entity {
    object_id: i32,
    position_x: f32,
    position_y: f32,
    position_z: f32,
    spawn_type: u8,
    spawn_argument: u8,
    serial: i16,
    spawn_delay: i16,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
struct Activator {
    shape: i16,
    position_x: f32,
    position_y: f32,
    position_z: f32,
    scale_x: f32,
    scale_y: f32,
    scale_z: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "PascalCase")]
struct ReturnParameter {
    id: u8,
}

pub(crate) fn compile(text: &str) -> Result<Vec<u8>, Mistake> {
    let groups: Vec<Group> = serde_saphyr::from_str(text).map_err(|error| Mistake::SpawnYaml(error.to_string()))?;
    let mut bytes = [2, groups.len() as u32].map(u32::to_le_bytes).concat();
    let mut record = |size: usize, fields: &[(usize, &[u8])]| {
        let start = bytes.len();
        bytes.resize(start + size, 0);
        for (at, field) in fields.iter() {
            bytes[start + at..][..field.len()].copy_from_slice(field);
        }
    };
    let vector = |parts: [f32; 3]| parts.map(f32::to_le_bytes).concat();
    for it in groups {
        let counts = [
            it.entities.len(),
            it.event_activators.len(),
            it.walk_path.len(),
            it.return_parameters.len(),
            it.signals.len(),
        ];
        let counts = counts.map(|count| (count as i16).to_le_bytes()).concat();
        let to = it.teleport;
        let teleport = [to.place, to.door, to.world, to.unknown];
        record(0x2C, &[(0, &[it.r#type]), (2, &it.id.to_le_bytes()), (4, &counts), (0x1C, &teleport)]);
        for it in it.entities {
            let object = it.object_id.to_le_bytes();
            let position = vector([it.position_x, it.position_y, it.position_z]);
            let mode = [it.spawn_type, it.spawn_argument];
            let serial = it.serial.to_le_bytes();
            let delay = it.spawn_delay.to_le_bytes();
            record(0x40, &[(0, &object), (4, &position), (0x1C, &mode), (0x1E, &serial), (0x2A, &delay)]);
        }
        for it in it.event_activators {
            let position = vector([it.position_x, it.position_y, it.position_z]);
            let scale = vector([it.scale_x, it.scale_y, it.scale_z]);
            record(0x40, &[(0, &it.shape.to_le_bytes()), (4, &position), (0x10, &scale)]);
        }
        for it in &it.return_parameters {
            record(0x10, &[(0, &[it.id])]);
        }
    }
    Ok(bytes)
}
