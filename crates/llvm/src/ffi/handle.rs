//! How pointers and arrays cross to LLVM.

/// Declares a `Copy` wrapper around one of LLVM's pointers.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(transparent)]
        pub struct $name<'m>(pub(crate) $raw, std::marker::PhantomData<&'m ()>);

        #[allow(dead_code, reason = "not every handle comes both ways")]
        impl $name<'_> {
            pub(crate) fn new(raw: $raw) -> Self {
                debug_assert!(!raw.is_null());
                Self(raw, std::marker::PhantomData)
            }

            pub(crate) fn nullable(raw: $raw) -> Option<Self> {
                (!raw.is_null()).then(|| Self::new(raw))
            }
        }
    };
}
pub(crate) use handle;

/// Declares a handle to one kind of value, which dereferences to the more general `$base`.
macro_rules! value_kind {
    ($(#[$doc:meta])* $name:ident: $base:ident) => {
        $crate::ffi::handle!($(#[$doc])* $name(llvm_sys::prelude::LLVMValueRef));

        impl<'m> std::ops::Deref for $name<'m> {
            type Target = $base<'m>;

            fn deref(&self) -> &$base<'m> {
                // SAFETY: both types are transparent wrappers around the same pointer.
                unsafe { &*std::ptr::from_ref(self).cast() }
            }
        }

        impl<'m> From<$name<'m>> for Value<'m> {
            fn from(value: $name<'m>) -> Self {
                Self::new(value.0)
            }
        }
    };
}
pub(crate) use value_kind;

/// A length or index as LLVM's C interface takes it.
pub(crate) fn count(length: usize) -> u32 {
    u32::try_from(length).expect("LLVM holds fewer than 2^32 of anything")
}

/// A slice of handles as the array of pointers that LLVM's C interface reads.
pub(crate) fn raw_array<Handle, Raw>(handles: &[Handle]) -> *mut *mut Raw {
    const { assert!(size_of::<Handle>() == size_of::<*mut Raw>()) };
    handles.as_ptr().cast_mut().cast()
}

/// The name given to values that need none.
pub(crate) const UNNAMED: *const std::ffi::c_char = c"".as_ptr();
