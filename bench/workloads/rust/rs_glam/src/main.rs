// glam: a skeleton's matrices and quaternions, and points moved and snapped by them.
use std::hint::black_box;

use glam::{Mat4, Quat, Vec3, Vec3A, Vec4};

fn main() {
    let turn = |i: usize| Quat::from_xyzw(i as f32, 1.0, 2.0, 40.0).normalize();
    let mut poses: Vec<Quat> = (0..64).map(turn).collect();
    let points: Vec<Vec4> = (0..2048).map(|i| Vec4::new(i as f32, (i % 7) as f32, 0.5, 1.0)).collect();
    let mut moved = vec![Vec3A::ZERO; points.len()];
    let mut sum = Vec3A::ZERO;
    for frame in 0..60_000 {
        let mut world = Mat4::IDENTITY;
        for pose in black_box(&mut poses).iter_mut() {
            *pose = (*pose * turn(frame % 5)).normalize();
            world *= Mat4::from_rotation_translation(*pose, Vec3::X);
        }
        for (to, from) in moved.iter_mut().zip(black_box(&points)) {
            *to = Vec3A::from_vec4((world * *from).floor());
        }
        sum += black_box(&moved)[frame % points.len()];
    }
    println!("{sum:?}");
}
