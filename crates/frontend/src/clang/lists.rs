//! How sequences cross from C++.

use std::ffi::c_void;
use std::marker::PhantomData;

use tailor_llvm::ffi::{Str, contain};

use super::Place;

/// A closure that C++ calls with each item.
#[repr(C)]
pub struct Each<'a, T> {
    state: *mut c_void,
    call: extern "C" fn(*mut c_void, T),
    lifetime: PhantomData<&'a mut ()>,
}

impl<'a, T> Each<'a, T> {
    pub fn new<F: FnMut(T)>(visit: &'a mut F) -> Self {
        extern "C" fn call<T, F: FnMut(T)>(state: *mut c_void, item: T) {
            // SAFETY: `state` is the closure that `Each` borrows exclusively.
            contain(|| unsafe { (*state.cast::<F>())(item) })
        }
        Self { state: std::ptr::from_mut(visit).cast(), call: call::<T, F>, lifetime: PhantomData }
    }

    pub fn collect(call: impl FnOnce(Each<T>)) -> Vec<T> {
        let mut items = Vec::new();
        call(Each::new(&mut |item| items.push(item)));
        items
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
pub enum WordKind {
    /// The contents of a string literal, or of several in a row.
    String,
    Number,
    Other,
}

/// An argument of an attribute, or a token of a pragma.
#[repr(C)]
pub struct Word<'a> {
    pub kind: WordKind,
    pub text: Str<'a>,
    pub place: Place,
}

impl Word<'_> {
    /// Whether this is that identifier or punctuation.
    pub fn is(&self, token: &str) -> bool {
        self.kind == WordKind::Other && self.text.bytes() == token.as_bytes()
    }
}

#[repr(C)]
pub struct Words<'a> {
    data: *const Word<'a>,
    size: usize,
}

impl<'a> Words<'a> {
    pub fn all(&self) -> &'a [Word<'a>] {
        // SAFETY: C++ lends a `SmallVector`, whose data is never null.
        unsafe { std::slice::from_raw_parts(self.data, self.size) }
    }
}
