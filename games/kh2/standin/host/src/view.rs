//! The room from above, as coloured rectangles.

use kh2_standin::{Body, Status};

pub(crate) const WIDTH: i32 = 1280;
pub(crate) const HEIGHT: i32 = 720;

const PIXELS_PER_UNIT: f32 = 0.3;
const GRID_PIXELS: i32 = 120;
const NO_MENU: u8 = 0xFF;

type Colour = [f32; 4];
const LOADING: Colour = [0.0, 0.0, 0.0, 1.0];
const FLOOR: Colour = [0.09, 0.12, 0.17, 1.0];
const MENU: Colour = [0.1, 0.1, 0.35, 1.0];
const GAME_OVER: Colour = [0.3, 0.04, 0.04, 1.0];
const GRID: Colour = [0.16, 0.2, 0.27, 1.0];
const PLAYER: Colour = [1.0, 0.8, 0.2, 1.0];
const ALLY: Colour = [0.3, 0.65, 1.0, 1.0];
const ENEMY: Colour = [0.9, 0.25, 0.3, 1.0];
const HEALTH: Colour = [0.3, 0.9, 0.4, 1.0];

pub(crate) struct Patch {
    /// Left, top, right and bottom, within the window.
    pub(crate) edges: [i32; 4],
    pub(crate) colour: Colour,
}

/// Back to front, centred on the player.
pub(crate) fn draw(status: &Status) -> Vec<Patch> {
    let background = match status {
        Status { game_over: true, .. } => GAME_OVER,
        Status { menu, .. } if *menu != NO_MENU => MENU,
        Status { settled: false, .. } => LOADING,
        _ => FLOOR,
    };
    let mut patches = Vec::new();
    let mut fill = |[x, y]: [i32; 2], width: i32, height: i32, colour| {
        let edges = [x.max(0), y.max(0), (x + width).min(WIDTH), (y + height).min(HEIGHT)];
        if edges[0] < edges[2] && edges[1] < edges[3] {
            patches.push(Patch { edges, colour });
        }
    };
    fill([0, 0], WIDTH, HEIGHT, background);

    let centre = status.player.as_ref().map_or([0.0; 3], |player| player.position);
    // Through i16, which saturates, so that no position can overflow the sums.
    let pixels = |units: f32| i32::from((units * PIXELS_PER_UNIT) as i16);
    let project = |[x, _, z]: [f32; 3]| [WIDTH / 2 + pixels(x - centre[0]), HEIGHT / 2 + pixels(z - centre[2])];
    let [first_x, first_y] = project([0.0; 3]).map(|origin| origin.rem_euclid(GRID_PIXELS));
    for x in (first_x..WIDTH).step_by(GRID_PIXELS as usize) {
        fill([x, 0], 1, HEIGHT, GRID);
    }
    for y in (first_y..HEIGHT).step_by(GRID_PIXELS as usize) {
        fill([0, y], WIDTH, 1, GRID);
    }

    let groups: [(&[Body], Colour); 3] =
        [(&status.enemies, ENEMY), (&status.others, ALLY), (status.player.as_slice(), PLAYER)];
    for (bodies, colour) in groups {
        for body in bodies {
            let [x, y] = project(body.position);
            let (sine, cosine) = body.yaw.sin_cos();
            let health = (body.hp as f32 / body.max_hp as f32).clamp(0.0, 1.0);
            fill([x - 10, y - 10], 20, 20, colour);
            fill([x - 3 + (sine * 15.0) as i32, y - 3 + (cosine * 15.0) as i32], 6, 6, colour);
            fill([x - 15, y - 25], (health * 30.0) as i32, 4, HEALTH);
        }
    }
    patches
}
