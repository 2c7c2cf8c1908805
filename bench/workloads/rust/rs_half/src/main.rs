// half without std, which then picks F16C by cfg(target_feature): weights that are widened, scaled and narrowed.
use std::hint::black_box;

use half::f16;
use half::slice::HalfFloatSliceExt;

fn main() {
    let mut weights: Vec<f16> = (0..4096).map(|i| f16::from_f32(i as f32 / 64.0)).collect();
    let mut wide = vec![0.0_f32; weights.len()];
    for round in 0..100_000 {
        black_box(&weights).convert_to_f32_slice(&mut wide);
        wide.iter_mut().for_each(|x| *x = *x * 0.75 + (round % 9) as f32);
        weights.convert_from_f32_slice(&wide);
    }
    println!("{:x}", weights.iter().fold(0_u64, |sum, x| sum.rotate_left(3) ^ u64::from(x.to_bits())));
}
