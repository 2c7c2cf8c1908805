//! A library with all that must exist once, or be the chosen copy's alone. The sections are those
//! that the crates `ctor`, `inventory` and `linkme` use.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

pub const LEVEL: &str = match (cfg!(target_feature = "avx2"), cfg!(target_feature = "avx512f")) {
    (_, true) => "v4",
    (true, _) => "v3",
    _ => "v1",
};

macro_rules! entry {
    ($section:literal, $word:literal) => {
        const _: () = {
            extern "C" fn run() {
                print!("{}:{LEVEL} ", $word);
                std::io::Write::flush(&mut std::io::stdout()).unwrap();
            }
            #[used]
            #[unsafe(link_section = $section)]
            static ENTRY: extern "C" fn() = run;
        };
    };
}

entry!(".init_array.00200", "early");
entry!(".init_array.00400", "late");
entry!(".fini_array", "end");

#[used]
#[unsafe(link_section = "plugins")]
static PLUGIN: &str = LEVEL;

#[allow(improper_ctypes)]
unsafe extern "C" {
    static __start_plugins: &'static str;
    static __stop_plugins: &'static str;
    fn twice_back(number: i32, expected: extern "C" fn(i32) -> i32) -> i32;
}

struct Counting(AtomicUsize);

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting(AtomicUsize::new(0));

#[unsafe(no_mangle)]
pub static COUNTER: AtomicI32 = AtomicI32::new(5);

#[unsafe(no_mangle)]
pub static GREETING: &[u8; 6] = b"hello\0";

#[unsafe(no_mangle)]
pub static HANDLER: extern "C" fn(i32) -> i32 = called_back;

#[unsafe(no_mangle)]
pub extern "C" fn called_back(number: i32) -> i32 {
    print!("back:{LEVEL} ");
    number + COUNTER.fetch_add(1, Relaxed)
}

#[inline(never)]
fn give_up() {
    panic!("on purpose");
}

#[unsafe(no_mangle)]
pub extern "C" fn report(a: f64, b: i64, c: i8, d: i8, e: i8, f: i8, g: i8, last: i8) -> f64 {
    let (start, stop) = (&raw const __start_plugins, &raw const __stop_plugins);
    let plugins = unsafe { std::slice::from_raw_parts(start, stop.offset_from(start) as usize) };
    let before = ALLOCATOR.0.load(Relaxed);
    // The standard library allocates this itself.
    std::hint::black_box(std::env::current_dir().unwrap());
    assert!(ALLOCATOR.0.load(Relaxed) > before && std::thread::spawn(give_up).join().is_err());
    let has_avx2 = env!("FEATURES").contains("avx2");
    println!("{plugins:?} {has_avx2} {}", unsafe { twice_back(1, called_back) });
    a * b as f64 + f64::from(c + d + e + f + g - last)
}
