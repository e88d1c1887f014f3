//! The presets of the picture.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Graphics {
    /// High with a graphics card, and medium with a software renderer
    #[default]
    Auto,
    /// No shadows or outlines, and the scene drawn at half the window's width and height
    Low,
    /// No anti-aliasing, coarser shadows and simpler figures
    Medium,
    /// Everything
    High,
}

#[derive(Clone, Copy)]
pub(super) struct Quality {
    /// Of the window's width and height.
    pub(super) resolution: f32,
    pub(super) samples: u32,
    pub(super) shadow_texels: u32,
    /// A higher one keeps fine meshes further from the eye.
    pub(super) sharpness: f32,
    /// No shadows, no outlines, and no parts that are only a few pixels wide.
    pub(super) bare: bool,
    /// With more parts than this, the meshes get coarser.
    pub(super) part_budget: f32,
}

const MEDIUM: Quality =
    Quality { resolution: 1.0, samples: 1, shadow_texels: 1024, sharpness: 1.0, bare: false, part_budget: 1700.0 };

impl Graphics {
    pub(super) fn quality(self, device: &wgpu::Device) -> Quality {
        match self {
            Self::Low => Quality { resolution: 0.5, shadow_texels: 1, sharpness: 0.5, bare: true, ..MEDIUM },
            Self::Medium => MEDIUM,
            Self::Auto if device.adapter_info().device_type == wgpu::DeviceType::Cpu => MEDIUM,
            Self::Auto | Self::High => {
                Quality { samples: 4, shadow_texels: 2048, sharpness: 3.0, part_budget: 20_000.0, ..MEDIUM }
            }
        }
    }
}
