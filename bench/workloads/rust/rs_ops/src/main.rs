// tailor-ops against ordinary arithmetic. Prints each kernel's name, nanoseconds and checksum.
use std::hint::black_box;
use std::time::Instant;

use tailor_ops::Directed;

const COUNT: usize = 2048;

/// Starts a cache line, as the arrays of the C kernels do.
#[repr(align(64))]
struct Lines<T>([T; COUNT]);

macro_rules! kernels {
    ($float:ident) => {{
        type Kernel = fn(&mut [$float], &[$float], &[$float]);
        macro_rules! each {
            (|$out:ident, $a:ident, $b:ident| $body:expr) => {
                |out, a, b| {
                    for ((out, &$a), &$b) in out.iter_mut().zip(a).zip(b) {
                        let $out = *out;
                        *out = $body;
                    }
                }
            };
        }
        let pairs: [(&str, Kernel, Kernel); 5] = [
            ("blend", each!(|o, a, b| o * 0.5 + a * b), each!(|o, a, b| o.mul_up(0.5).add_up(a.mul_up(b)))),
            ("quotient", each!(|_o, a, b| a / b), each!(|_o, a, b| a.div_down(b))),
            (
                "width",
                each!(|_o, a, b| a * b - a * (b + 1.0)),
                each!(|_o, a, b| a.mul_up(b).sub_up(a.mul_down(b.add_down(1.0)))),
            ),
            ("sum", |out, a, _| out[0] = a.iter().sum(), |out, a, _| out[0] = tailor_ops::sum(a)),
            (
                "dot",
                |out, a, b| out[0] = a.iter().zip(b).map(|(a, b)| a * b).sum(),
                |out, a, b| out[0] = tailor_ops::dot(a, b),
            ),
        ];
        let [Lines(a), Lines(b)] = &[3.0, 7.0].map(|by| Lines(std::array::from_fn(|i| (i + 1) as $float / by)));
        for (name, plain, ours) in pairs {
            for kernel in [plain, ours] {
                let Lines(out) = &mut Lines([0.0; COUNT]);
                let mut time = || {
                    let start = Instant::now();
                    (0..50).for_each(|_| black_box(kernel)(out, a, b));
                    start.elapsed().as_nanos()
                };
                let best = (0..20).map(|_| time()).min().unwrap();
                let checksum = out.iter().fold(0_u64, |sum, x| sum.rotate_left(3) ^ u64::from(x.to_bits()));
                println!("{name}/{} {best} {checksum:x}", stringify!($float));
            }
        }
    }};
}

fn main() {
    kernels!(f32);
    kernels!(f64);
}
