// How a call from C is checked, and how it fails. A check throws a `FailedCall`, and `guarded` turns that
// into a status. No check is made with the engine's frames in between.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <formic/formic.h>
#include <formic/result.hpp>

namespace formic::c {

struct FailedCall {
    formic_status status;
    Error error;
};

[[noreturn]] void refuse(formic_status status, std::string text);
[[noreturn]] void refuse_null(const char* name);
/// Makes the error this thread's latest, and gives the status back.
formic_status report(formic_status status, const Error& error);
/// Reports the exception that is being handled.
formic_status report_exception() noexcept;

/// Set while the game's allocator runs, when the engine may be halfway through anything.
inline thread_local bool in_allocator = false;

/// This thread's `T`. Unlike a plain thread_local, it also serves the calls that `atexit` handlers make.
template <class T>
T& per_thread() {
    static thread_local T* own = nullptr;
    struct Reaper {
        ~Reaper() { delete std::exchange(own, nullptr); }
    };
    if (own == nullptr) {
        own = new T;
        static thread_local const Reaper reaper;
    }
    return *own;
}

/// Runs the body of a function of the API. It gives nothing or a `formic_status`.
template <class Body>
formic_status guarded(const Body& body) noexcept {
    try {
        if (in_allocator) refuse(FORMIC_BUSY, "an allocator cannot call Formic");
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return FORMIC_OK;
        } else {
            return body();
        }
    } catch (...) {
        return report_exception();
    }
}

inline formic_status status_of(const Status& outcome, formic_status failure = FORMIC_FAILED) {
    return outcome ? formic_status{FORMIC_OK} : report(failure, outcome.error());
}

template <class T>
T value_of(Result<T> result) {
    if (!result) throw FailedCall{FORMIC_FAILED, result.error()};
    return *std::move(result);
}

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) refuse_null(name);
    return *pointer;
}

template <class T>
std::span<T> required(T* first, std::size_t count, const char* name) {
    if (first == nullptr && count > 0) refuse_null(name);
    return {first, count};
}

inline std::string_view required_text(const char* text, const char* name) {
    return &required(text, name);
}

/// Copies as much of a struct that begins with its size as both sides know. `first_size` stands in for 0.
void copy_sized(const void* given, std::size_t first_size, std::span<std::byte> into);

/// `last_original` is the field that ended the struct when it first came out. Null gives all zeros.
template <class Struct, class Field>
Struct read_sized(const Struct* given, Field Struct::*last_original) {
    Struct copy{};
    if (given == nullptr) return copy;
    const std::span bytes = std::as_writable_bytes(std::span(&copy, 1));
    const auto* const end = reinterpret_cast<const std::byte*>(&(copy.*last_original) + 1);
    copy_sized(given, static_cast<std::size_t>(end - bytes.data()), bytes);
    return copy;
}

}  // namespace formic::c
