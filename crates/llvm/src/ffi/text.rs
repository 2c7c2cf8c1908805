//! How text crosses between Rust and C++.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_void};
use std::marker::PhantomData;

use llvm_sys::core::LLVMDisposeMessage;

use super::contain;

/// Borrowed bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Str<'a> {
    data: *const c_char,
    size: usize,
    lifetime: PhantomData<&'a [u8]>,
}

impl<'a> Str<'a> {
    pub fn new(text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = text.as_ref();
        Self { data: bytes.as_ptr().cast(), size: bytes.len(), lifetime: PhantomData }
    }

    /// Wraps a function of LLVM's that returns a pointer and writes a length.
    pub(crate) fn returned_by(get: impl FnOnce(&mut usize) -> *const c_char) -> Self {
        let mut size = 0;
        let data = get(&mut size);
        Self { data, size, lifetime: PhantomData }
    }

    /// The same for the functions that write a 32-bit length.
    pub(crate) fn returned_by_u32(get: impl FnOnce(&mut u32) -> *const c_char) -> Self {
        let mut size = 0;
        let data = get(&mut size);
        Self { data, size: size as usize, lifetime: PhantomData }
    }

    pub fn bytes(self) -> &'a [u8] {
        if self.size == 0 {
            return &[];
        }
        // SAFETY: whoever made `self` promised `size` bytes at `data` for `'a`.
        unsafe { std::slice::from_raw_parts(self.data.cast(), self.size) }
    }

    pub fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

/// Receives any number of strings, which it copies.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sink<'a> {
    target: *mut c_void,
    put: unsafe extern "C" fn(*mut c_void, Str),
    lifetime: PhantomData<&'a mut ()>,
}

impl<'a> Sink<'a> {
    /// A sink for C++ to fill.
    pub fn new(strings: &'a mut Vec<String>) -> Self {
        unsafe extern "C" fn put(target: *mut c_void, text: Str) {
            // SAFETY: `target` is the vector that the sink borrows exclusively.
            contain(|| unsafe { &mut *target.cast::<Vec<String>>() }.push(text.text().into_owned()))
        }
        Self { target: std::ptr::from_mut(strings).cast(), put, lifetime: PhantomData }
    }

    /// A sink for C++ to fill with bytes, which are joined.
    pub(crate) fn of_bytes(bytes: &'a mut Vec<u8>) -> Self {
        unsafe extern "C" fn put(target: *mut c_void, part: Str) {
            // SAFETY: `target` is the vector that the sink borrows exclusively.
            contain(|| unsafe { &mut *target.cast::<Vec<u8>>() }.extend(part.bytes()))
        }
        Self { target: std::ptr::from_mut(bytes).cast(), put, lifetime: PhantomData }
    }

    /// Every string that C++ puts into a sink during a call.
    pub fn collect(call: impl FnOnce(Sink)) -> Vec<String> {
        let mut strings = Vec::new();
        call(Sink::new(&mut strings));
        strings
    }

    /// Fills a sink that C++ made.
    pub fn put(self, text: &str) {
        unsafe { (self.put)(self.target, Str::new(text)) }
    }
}

/// Runs a bridge function that returns whether it succeeded, and explains a failure to a sink.
pub(crate) fn checked(call: impl FnOnce(Sink) -> bool) -> Result<(), String> {
    let mut message = Vec::new();
    if call(Sink::new(&mut message)) { Ok(()) } else { Err(message.concat().trim().to_owned()) }
}

/// Text for the functions of LLVM's that want it terminated. They would stop at a NUL too.
pub(crate) fn terminated(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// Takes over a message that LLVM has allocated.
pub(crate) fn owned_message(message: *mut c_char) -> String {
    // SAFETY: LLVM returned a terminated string, which is ours to free.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}
