//! Prints a checksum of each of `tailor-ops`' results, and its answers about the CPU.

use std::hint::black_box;

use tailor_ops::{Directed, dot, sum, supports};

macro_rules! checksums {
    ($float:ident, $bits:ident) => {{
        let mut seed = 1_u64;
        let mut next = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let ends = [0.0, -0.0, 1.0, -1.0, $float::MAX, $float::MIN_POSITIVE, $float::INFINITY];
            match seed >> 61 {
                0 => ends[(seed >> 32) as usize % ends.len()],
                1 => $float::from_bits((seed >> (61 - $bits::BITS.min(61))) as $bits),
                _ => (seed >> 20) as i32 as $float / 1024.0,
            }
        };
        let [a, b, c]: [Vec<$float>; 3] = [(); 3].map(|()| (0..2000).map(|_| next()).collect());
        let mix = |all: u64, x: $float| all.rotate_left(5) ^ if x.is_nan() { 1 } else { x.to_bits().into() };
        macro_rules! each {
            (|$x:ident, $y:ident, $z:ident| $result:expr) => {
                let triples = a.iter().zip(&b).zip(&c);
                #[allow(unused_variables)]
                let results: Vec<_> = triples.map(|((&$x, &$y), &$z)| $result).collect();
                println!("{} {:x}", stringify!($result), black_box(results).into_iter().fold(0, mix));
            };
        }
        each!(|x, y, z| x.add_up(y));
        each!(|x, y, z| x.add_down(y));
        each!(|x, y, z| x.sub_up(y) + x.sub_down(x));
        each!(|x, y, z| x.sub_down(y));
        each!(|x, y, z| x.mul_up(y));
        each!(|x, y, z| x.mul_down(y) - x * y);
        each!(|x, y, z| x.div_up(y));
        each!(|x, y, z| x.div_down(3.0));
        each!(|x, y, z| x.mul_up(1e7).round().mul_up(y));
        each!(|x, y, z| x.mul_down(0.5).round_ties_even().mul_down(y));
        each!(|x, y, z| x.sqrt_up());
        each!(|x, y, z| x.sqrt_down());
        each!(|x, y, z| x.mul_add_up(y, z));
        each!(|x, y, z| x.mul_add_down(y, z));
        each!(|x, y, z| (1.0 as $float).div_up(3.0) + z);

        let tame = |all: &[$float]| all.iter().map(|x| x % 1000.0).filter(|x| x.is_finite()).collect::<Vec<_>>();
        let (a, b) = (tame(&a), tame(&b));
        let by_pointer = black_box(<$float>::add_down as fn($float, $float) -> $float);
        println!("{:e}", a.iter().fold(0.0, |s: $float, x| s.add_up(*x)) - by_pointer(a[0], 0.1));
        println!("{:x}", (0..1500).flat_map(|n| [sum(&a[..n]), dot(&a[..n], &b[..n])]).fold(0, mix));
    }};
}

#[inline(never)]
fn width(least: u32) -> u32 {
    if supports!("avx2") { least * 2 } else { least }
}

fn main() {
    checksums!(f32, u32);
    checksums!(f64, u64);
    eprintln!("{} {}", width(black_box(128)), include!("queries.rs"));
}
