//! The colours of a reality, which change with its tier.

#[derive(Clone, Copy)]
pub(super) struct Palette {
    /// Pale, and never red, so that enemies and their warnings stand out on it.
    pub(super) floor: u32,
    pub(super) moss: u32,
    pub(super) rock: u32,
    pub(super) crystal: u32,
    pub(super) fungus: u32,
    /// The fog, and all that lies beyond the rock.
    pub(super) gloom: u32,
}

impl Palette {
    pub(super) fn of(tier: u8) -> Self {
        const PALETTES: [[u32; 6]; 5] = [
            [0x8494a8, 0x64a09c, 0x566488, 0x70d4ff, 0x80f0d0, 0x141c38],
            [0x8c9c7c, 0x6ca058, 0x546c60, 0xb0f070, 0xffd868, 0x10241c],
            [0x9c94b0, 0x8074bc, 0x645490, 0xe0a0ff, 0x78d8ff, 0x1e1238],
            [0x80a0c0, 0xc8dcf0, 0x6088b8, 0xc0f4ff, 0xc8a8ff, 0x1c3054],
            [0xa08c78, 0xb89858, 0x6c5458, 0xffb040, 0xffe890, 0x281414],
        ];
        let [floor, moss, rock, crystal, fungus, gloom] =
            PALETTES[usize::from(tier.saturating_sub(1)) % PALETTES.len()];
        Self { floor, moss, rock, crystal, fungus, gloom }
    }
}
